"""Takes submissions through intake, execution and scoring. One that fails never stops the rest."""

from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, replace

from autograder.course import Course
from autograder.gradebook.entries import Verdict
from autograder.grading.marker_copy import write_marker_copy
from autograder.grading.scoring import Scorer, Scores, surprise
from autograder.markup import LONGEST_TEXT, lift_pictures
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.rebuild import Rebuilt
from autograder.submissions.choice import Choice, choose
from autograder.submissions.survey import Submission

TRY_AGAIN = ""  # In place of the checks' digest, so that the next run takes it up again.


def reach_verdicts(
    course: Course,
    scorer: Scorer,
    submissions: list[Submission],
    checks: str,
    sandbox: bool,
    scheduler: str | None,
) -> Iterator[Verdict]:
    """Each marker's copy is written before its verdict is given. Few notebooks are held at once."""
    lesson = scorer.lesson
    running: dict[str, tuple[Submission, Choice]] = {}
    settled: deque[Verdict] = deque()

    def conclude(submission: Submission, choice: Choice, scores: Scores) -> None:
        scores = replace(
            scores,
            notes=(*choice.notes, *scores.notes),
            instructor_notes=(*choice.instructor_notes, *scores.instructor_notes),
        )
        try:
            write_marker_copy(course, submission.student, lesson, choice.rebuilt, scores)
        except OSError:
            raise  # A full disk is the whole run's problem.
        except Exception as error:
            scores = Scores(notes=scores.notes, review=(surprise(error),))
            write_marker_copy(course, submission.student, lesson, None, scores)
        reached_from = TRY_AGAIN if scores.may_pass_later else checks
        if reached_from and any(doubt.cause == "time" for doubt in scores.held.values()):
            reached_from += f" {scorer.shared.limits.statement_seconds}"
        settled.append(_verdict(lesson, submission, choice.rebuilt, scores, reached_from))

    def notebooks() -> Iterator[tuple[str, Rebuilt]]:
        for submission in submissions:
            try:
                choice = choose(lesson, submission)
            except Exception as error:
                choice = Choice(review=(surprise(error),))
            if choice.rebuilt is None or choice.review:
                notes = choice.rebuilt.notes if choice.rebuilt else ()
                conclude(submission, choice, Scores(notes=notes, review=choice.review))
            else:
                running[submission.student] = submission, choice
                yield submission.student, choice.rebuilt

    for student, scores in scorer.score_all(notebooks(), sandbox=sandbox, scheduler=scheduler):
        conclude(*running.pop(student), scores)
        while settled:
            yield settled.popleft()
    yield from settled


def _verdict(
    lesson: Lesson, submission: Submission, rebuilt: Rebuilt | None, scores: Scores, checks: str
) -> Verdict:
    points: dict[str, float | None] = {}
    answers, blank = {}, set()
    for place, cell in enumerate(lesson.cells):
        if rebuilt and cell.role in (Role.ANSWER, Role.WRITTEN):
            answer = _answer(lesson, rebuilt, place)
            if not answer:
                blank.add(cell.grade_id)
            elif cell.has_points:
                answers[cell.grade_id] = answer[:LONGEST_TEXT]
        if not cell.has_points:
            continue
        if rebuilt is None or (scores.review and not scores.held) or cell.name in scores.held:
            points[cell.grade_id] = None
        elif cell.is_autograded:
            points[cell.grade_id] = scores.exercises[cell.name].score
        else:
            surely_blank = cell.grade_id in blank and place not in rebuilt.absent
            is_settled = surely_blank or not cell.points or cell.grade_id in scores.not_counted
            points[cell.grade_id] = 0.0 if is_settled else None
    details = {
        "review": scores.review,
        "notes": scores.notes,
        "instructor_notes": scores.instructor_notes,
        "not_counted": scores.not_counted,
        "exercises": {name: asdict(result) for name, result in scores.exercises.items()},
        "answers": answers,
    }
    sent = submission.arrival.sent
    return Verdict(
        submission.student, submission.digest, checks, sent, points, frozenset(blank), details
    )


def _answer(lesson: Lesson, rebuilt: Rebuilt, place: int) -> str:
    cell = lesson.cells[place]
    if cell.role is Role.WRITTEN:
        written = rebuilt.written.get(place)
        return lift_pictures(written.source, written.attachments)[0] if written else ""
    typed = [copy.source for copy in rebuilt.copies.get(place, [])]
    changed = [source for source in typed if source.strip() != cell.released.strip()]
    elsewhere = [name for name in rebuilt.program.attempted if lesson.answer_places[name] == place]
    return "\n\n".join(changed or sorted(elsewhere))
