"""Reads what the page sends, be it in a request or in an assistant's file."""

from typing import Any

from autograder.errors import CourseError
from autograder.gradebook.marks import LONGEST_COMMENT, Marking, Outcome

REFUSALS: dict[Outcome, str] = {
    "marked_since": "someone has changed its mark or comments meanwhile",
    "answer_changed": "the student has handed in another answer since",
    "rubric_changed": "a line has left the rubric since",
    "out_of_range": "the question does not have that many points",
    "too_long": f"the comments on one answer may have {LONGEST_COMMENT:,} characters",
    "gone": "the submission or the question is no longer in the gradebook",
}


def read_marking(sent: Any) -> Marking:
    match sent:
        case {
            "ticks": None | [*_] as ticks,
            "points": None | int() | float() as points,
            "comments": [*comments],
            "in_doubt": bool(in_doubt),
        } if None in (ticks, points) and all(isinstance(s, str) for s in comments + (ticks or [])):
            lines = None if ticks is None else tuple(sorted(set(ticks)))
            return Marking(lines, points, tuple(comments), in_doubt)
    raise CourseError("This is not a mark.")
