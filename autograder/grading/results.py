"""What the gradebook says now, marks made in formgrader included."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from autograder.course import Course

Status = Literal["graded", "awaiting_marks", "needs_review", "missing"]


@dataclass(frozen=True)
class ExerciseResult:
    """One autograded exercise. A marker's score, where there is one, replaces the automatic one."""

    name: str
    score: float
    max_score: float
    feedback: str = ""  # Plain text that is safe to show to the student. It is not HTML.
    attempted: bool = True
    mistakes: tuple[str, ...] = ()  # The ids of the named mistakes that were recognised.
    section: str = ""  # The part of the lesson to reread.
    comment: str = ""  # The marker's.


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


def read_results(course: Course, lessons: Sequence[str] | None = None) -> list[Result]:
    """One result per student and lesson, sorted by student and then by lesson.

    Students are those in the gradebook or in submitted/. Lessons default to those that anyone
    has handed in. Work that is new or has changed since it was graded is `needs_review`.
    """
    raise NotImplementedError
