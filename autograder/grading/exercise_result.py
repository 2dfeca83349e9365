"""What grading found for one exercise, and how that is read back from the gradebook."""

from dataclasses import dataclass, replace
from typing import Any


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
    counted: bool = True  # False if the student's release lacked it. It is then worth 0 of 0.
    # `Report.data()`: the feedback in parts. None for a test cell, and in 0.1.0's gradebooks.
    diagnosis: dict[str, Any] | None = None

    @classmethod
    def restore(cls, saved: dict[str, Any], **current: Any) -> "ExerciseResult":
        """From a verdict's details. `current` has the name and points that the gradebook gives."""
        result = cls(**saved | current)
        return replace(result, mistakes=tuple(result.mistakes))
