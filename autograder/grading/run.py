"""A grading run: finds what is new or has changed, grades it, and saves it as it goes.

A verdict is saved in one transaction with the digests of what it was reached from. A run that is
killed therefore leaves each submission either graded or still due.
"""

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from filelock import FileLock

from autograder.course import PACKAGE_ROOT, Course
from autograder.gradebook.database import Gradebook, open_gradebook, register, transaction
from autograder.gradebook.deadlines import apply_late_penalties
from autograder.gradebook.entries import (
    GradedWork,
    Verdict,
    graded_from,
    graded_lessons,
    save_timestamps,
    save_verdict,
)
from autograder.gradebook.roster import Roster
from autograder.lessons import freshness
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.releases import releases_of
from autograder.notebooks.settings import read_settings
from autograder.submissions.credit import credit
from autograder.submissions.survey import Submission, Survey, survey_submitted

SECONDS_BETWEEN_SAVES = 0.5
# The parts of the grader on which a score can depend, besides the lesson's handout.
GRADER = (
    "notebooks/*.py",
    "submissions/choice.py",
    "execution/**/*.py",
    "grading/doubts.py",
    "grading/findings.py",
    "grading/scoring.py",
    "grading/verdicts.py",
)

Tracker = Callable[[Iterable[Verdict], str, int], Iterable[Verdict]]


@dataclass(frozen=True)
class Move:
    """A change in the sum of the automatic scores. None stands for `needs_review`."""

    student: str
    lesson: str
    before: float | None
    after: float | None


@dataclass
class RunSummary:
    survey: Survey
    graded: list[tuple[str, str]] = field(default_factory=list)  # Student and lesson.
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)


def grade(
    course: Course,
    lessons: Sequence[str] | None = None,
    *,
    students: Collection[str] | None = None,
    force: bool = False,
    sandbox: bool = True,
    scheduler: str | None = None,
    cell_seconds: float | None = None,
    track: Tracker = lambda verdicts, lesson, total: verdicts,
    on_wait: Callable[[], None] = lambda: None,
) -> RunSummary:
    """Grades what is due. A second run waits for the first, after calling `on_wait`."""
    seconds = cell_seconds or read_settings(course).cell_seconds
    lock = FileLock(course.private / "grading.lock")
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        on_wait()
        lock.acquire()
    try:
        with open_gradebook(course) as db:
            sources = Lesson.load_all(course)
            survey = survey_submitted(db, course, sources)
            roster, summary = Roster(db, course), RunSummary(survey)
            handed_in = {lesson for _, lesson in survey.submissions} | graded_lessons(db)
            must_probe = sandbox and not scheduler
            for name in sorted(handed_in.intersection(lessons or sources, sources)):
                submissions = _counted(db, roster, survey, name, students)
                summary.warnings += filter(None, [freshness.unbuilt(course, name)])
                register(db, sources[name])
                checks = checks_digest(course, sources[name])
                due = submissions if force else _due(db, course, name, submissions, checks, seconds)
                summary.unchanged += len(submissions) - len(due)
                if due:
                    verdicts = _verdicts(
                        course, name, due, checks, seconds, sandbox, scheduler, must_probe
                    )
                    _save(db, sources[name], track(verdicts, name, len(due)), summary)
                    must_probe = False
            apply_late_penalties(db, course, Roster(db, course))
    finally:
        lock.release()
    return summary


def _counted(
    db: Gradebook, roster: Roster, survey: Survey, lesson: str, students: Collection[str] | None
) -> list[Submission]:
    """A group's work once, and none of those who have dropped."""
    holders = {
        credited.holder
        for student, credited in credit(db, roster, survey, lesson).items()
        if credited.is_settled
        if students is None or student in students or credited.holder in students
    }
    return [s for s in survey.submissions.values() if s.lesson == lesson and s.student in holders]


def checks_digest(course: Course, lesson: Lesson) -> str:
    """Changes with whatever could change this lesson's scores, and not with other lessons."""
    paths = [path for part in GRADER for path in (PACKAGE_ROOT / "autograder").glob(part)]
    checks = freshness.checks_digest(course, lesson.name)
    always = set.intersection(*({*release.grade_ids} for release in releases_of(course, lesson)))
    later = sorted(lesson.graded_ids - always)
    digest = hashlib.sha256(f"{course.secret()} {lesson.digest} {checks} {later}".encode())
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _due(
    db: Gradebook,
    course: Course,
    lesson: str,
    submissions: list[Submission],
    checks: str,
    seconds: float | None,
) -> list[Submission]:
    """A time of arrival changes no score, so it is brought up to date without a regrade.

    A verdict that a time limit held has that limit after its digest, and waits for a higher one.
    """
    known = graded_from(db, lesson)
    due, times = [], {}
    for submission in submissions:
        student = submission.student
        copy = course.autograded / student / lesson / f"{lesson}.ipynb"
        files, reached_from = known.get(student, ("", ""))
        digest, _, limit = reached_from.partition(" ")
        has_more_time = limit and seconds and seconds > float(limit)
        if (files, digest) == (submission.digest, checks) and copy.exists() and not has_more_time:
            times[student] = submission.arrival.sent
        else:
            due.append(submission)
    with transaction(db):
        save_timestamps(db, lesson, times)
    return due


def _verdicts(
    course: Course,
    lesson: str,
    due: list[Submission],
    checks: str,
    seconds: float | None,
    sandbox: bool,
    scheduler: str | None,
    must_probe: bool,
) -> Iterator[Verdict]:
    # A run with nothing new does without these, and without NumPy.
    from concurrent.futures import ThreadPoolExecutor

    from autograder.execution import probe_sandbox

    with ThreadPoolExecutor(1) as thread:
        probing = thread.submit(lambda: must_probe and probe_sandbox((str(course.root),)))
        from autograder.grading.scoring import Scorer
        from autograder.grading.verdicts import reach_verdicts

        scorer = Scorer.prepare(course, lesson, course.secret(), seconds)
        probing.result()
    return reach_verdicts(course, scorer, due, checks, sandbox, scheduler)


def _save(db: Gradebook, lesson: Lesson, verdicts: Iterable[Verdict], summary: RunSummary) -> None:
    batch: list[Verdict] = []

    def flush() -> None:
        with transaction(db):
            for verdict in batch:
                before = save_verdict(db, lesson.name, verdict)
                summary.graded.append((verdict.student, lesson.name))
                if before and (old := _total(before)) != (new := _total(verdict)):
                    summary.moved.append(Move(verdict.student, lesson.name, old, new))
        batch.clear()

    last = time.monotonic()
    try:
        for verdict in verdicts:
            batch.append(verdict)
            if time.monotonic() - last > SECONDS_BETWEEN_SAVES:
                flush()
                last = time.monotonic()
    finally:
        flush()


def _total(graded: GradedWork | Verdict) -> float | None:
    if graded.details["review"]:
        return None
    return round(sum(result["score"] for result in graded.details["exercises"].values()), 4)
