"""A lesson's questions that a person marks, each with the rubric in its mark scheme."""

import re
from dataclasses import dataclass, replace
from typing import Any

from autograder.notebooks.lesson import Lesson, Role

# `- 1 point: ...`, also as `* **0.5 pts** - ...` or `2. (-1 mark) ...`.
POINTS_LINE = re.compile(
    r" ?(?:[-*+]|\d+[.)])\s+[*(\[]*(?P<points>[-+−]?(?:\d*[.,]\d\d?|\d+))\s*"
    r"(?:points?|pts?|marks?)\b[*)\]]*\s*[:.–—-]?\**\s*(?P<text>.*)",
    re.IGNORECASE,
)
FEEDBACK_LINE = re.compile(r"\s*(?:[-*+]\s+)?\**feedback\**:\**\s*(?P<text>.*)", re.IGNORECASE)


@dataclass(frozen=True)
class RubricLine:
    points: float
    text: str  # For the marker. It may give the answer away.
    feedback: str = ""  # For the student.


@dataclass(frozen=True)
class Question:
    """The texts are Markdown."""

    name: str
    points: float
    text: str
    lines: tuple[RubricLine, ...]
    guidance: str  # The rest of the mark scheme.
    model: str
    is_code: bool
    attachments: dict[str, Any]  # The pictures of its text.


def questions(lesson: Lesson) -> list[Question]:
    found = []
    text = scheme = ""
    pictures: dict[str, Any] = {}
    for cell in lesson.cells:
        if cell.kind == "markdown" and cell.role is Role.PROSE:
            text = cell.released if cell.mark_scheme or not scheme else f"{text}\n\n{cell.released}"
            pictures = pictures | cell.attachments
        scheme = cell.mark_scheme or scheme
        if not cell.has_points:
            continue
        if not cell.is_autograded:
            is_code = cell.kind == "code"
            model = f"```python\n{cell.solution}\n```" if is_code else cell.solution
            lines, guidance = parse_scheme(scheme)
            found.append(
                Question(
                    cell.grade_id, cell.points, text, lines, guidance, model, is_code, pictures
                )
            )
        text = scheme = ""
    return found


def parse_scheme(scheme: str) -> tuple[tuple[RubricLine, ...], str]:
    """The lines that carry points, and whatever else the scheme says."""
    lines: list[RubricLine] = []
    rest = []
    goes_on = False
    for row in scheme.split("\n"):
        if match := POINTS_LINE.fullmatch(row):
            points = float(match["points"].replace(",", ".").replace("−", "-"))
            lines.append(RubricLine(points, match["text"].strip()))
        elif lines and (match := FEEDBACK_LINE.fullmatch(row)):
            lines[-1] = replace(lines[-1], feedback=match["text"].strip())
        elif goes_on and row.strip() and row[0].isspace():
            last, more = lines[-1], f" {row.strip()}"
            # A further bullet is the marker's, and must not join the student's wording.
            if last.feedback and not re.match(r" [-*+] ", more):
                lines[-1] = replace(last, feedback=last.feedback + more)
            else:
                lines[-1] = replace(last, text=last.text + more)
                goes_on = not last.feedback
            continue
        else:
            rest.append(row)
        goes_on = bool(match)
    return tuple(lines), "\n".join(rest).strip()
