"""What the gradebook says now, marks made in formgrader included."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.entries import Entry, Mark, graded_lessons, read_entries, survey_submitted
from autograder.grading.exercise_result import ExerciseResult
from autograder.notebooks.lesson import Lesson
from autograder.submissions.survey import Submission, Survey

Status = Literal["graded", "awaiting_marks", "needs_review", "missing"]

NOT_GRADED = "This has not been graded yet. Run `svm-course grade`."
CHANGED = "The submission has changed since it was graded. Run `svm-course grade`."
LESSON_CHANGED = "The lesson has changed since this was graded. Run `svm-course grade`."
GONE = "The notebook is no longer in submitted/. Its last grade stands."
CHANGED_AND_GONE = "The lesson has changed, and the notebook is no longer in submitted/."


@dataclass(frozen=True)
class WrittenResult:
    """One answer that a person marks. The texts are Markdown, and the answer is untrusted."""

    name: str
    score: float | None  # None until it is marked. An answer left blank scores 0 unmarked.
    max_score: float
    question: str = ""  # Without the rubric.
    answer: str = ""
    comment: str = ""


@dataclass(frozen=True)
class Result:
    """One student's standing in one lesson."""

    student: str
    lesson: str
    status: Status
    score: float | None  # After the late penalty. None for `needs_review` and `missing`.
    max_score: float
    late_penalty: float = 0.0  # In points.
    timestamp: datetime | None = None  # In UTC without a zone, as nbgrader keeps it.
    notes: tuple[str, ...] = ()  # Reasons for review first, then repairs.
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    written: dict[str, WrittenResult] = field(default_factory=dict)
    student_name: str = ""

    @property
    def raw_score(self) -> float:
        """Before the late penalty."""
        parts: list[ExerciseResult | WrittenResult] = [
            *self.exercises.values(),
            *self.written.values(),
        ]
        return round(sum(part.score or 0.0 for part in parts), 4)


def read_results(
    course: Course, lessons: Sequence[str] | None = None, survey: Survey | None = None
) -> list[Result]:
    """One result per student and lesson, sorted by student and then by lesson.

    Students are those in the gradebook or in submitted/. Lessons default to those that anyone
    has handed in. Work that is new or has changed since it was graded is `needs_review`.
    A run that has just looked through submitted/ can pass its `survey`.
    """
    sources = Lesson.load_all(course)
    with open_gradebook(course) as db:
        survey = survey or survey_submitted(db, course, sources)
        db.execute("BEGIN")  # One moment's gradebook, even while a run writes to it.
        names = {
            student: " ".join(filter(None, name))
            for student, *name in db.execute("SELECT id, first_name, last_name FROM student")
        }
        handed_in = {lesson for _, lesson in survey.submissions} | graded_lessons(db)
        chosen = [sources[name] for name in sorted({*(lessons or handed_in)} & sources.keys())]
        entries = {lesson.name: read_entries(db, lesson.name) for lesson in chosen}
    return [
        replace(
            _result(
                student,
                lesson,
                entries[lesson.name].get(student),
                survey.submissions.get((student, lesson.name)),
            ),
            student_name=names.get(student, ""),
        )
        for student in sorted({*names, *survey.students})
        for lesson in chosen
    ]


def _result(
    student: str, lesson: Lesson, entry: Entry | None, submission: Submission | None
) -> Result:
    cells = [cell for cell in lesson.cells if cell.has_points]
    blank = Result(student, lesson.name, "missing", None, sum(cell.points for cell in cells))
    # Work that could not be graded, and was then taken away, was in effect never handed in.
    if submission is None and (entry is None or not entry.has_scores):
        return blank
    sent, arrival_notes = submission.arrival if submission else (None, [GONE])
    if entry is None or (submission and submission.digest != entry.files):
        reason = NOT_GRADED if entry is None else CHANGED
        return replace(blank, status="needs_review", timestamp=sent, notes=(reason, *arrival_notes))

    details = entry.details
    marks = {cell.grade_id: entry.marks.get(cell.grade_id, Mark()) for cell in cells}
    blank = replace(blank, timestamp=sent if submission else entry.timestamp)
    notes = (*arrival_notes, *details["notes"])
    if any(cell.is_autograded and marks[cell.grade_id].score is None for cell in cells):
        notes = tuple(note for note in notes if note != GONE)
        reasons = details["review"] or [LESSON_CHANGED if submission else CHANGED_AND_GONE]
        return replace(blank, status="needs_review", notes=(*reasons, *notes))

    exercises, written = {}, {}
    for place, cell in enumerate(lesson.cells):
        if not cell.has_points:
            continue
        score = marks[cell.grade_id].score
        comment = entry.comments.get(cell.name, "")
        if cell.is_autograded:
            saved = details["exercises"].get(cell.name, {})
            exercises[cell.name] = ExerciseResult.restore(
                saved, name=cell.name, score=score, max_score=cell.points, comment=comment
            )
        else:
            question = cell if cell.flags.get("task") else lesson.cells[max(place - 1, 0)]
            answer = details["answers"].get(cell.grade_id, "")
            written[cell.name] = WrittenResult(
                cell.name, score, cell.points, question.released, answer, comment
            )
    doubts = [
        f"`{name}` changed after it was marked. The mark is kept: confirm it in formgrader."
        for name in details["recheck"]
        if name in marks and marks[name].needs_marking
    ]
    is_open = doubts or any(mark.score is None for mark in marks.values())
    total = sum(mark.score or 0.0 for mark in marks.values())
    return replace(
        blank,
        status="awaiting_marks" if is_open else "graded",
        score=round(max(0.0, total - entry.late_penalty), 4),
        late_penalty=entry.late_penalty,
        notes=(*doubts, *(f"Marked by hand: {reason}" for reason in details["review"]), *notes),
        exercises=exercises,
        written=written,
    )
