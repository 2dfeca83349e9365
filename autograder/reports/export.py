"""Results as CSV or JSON. Work without a score has none there either: it is never a zero."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from autograder.gradebook.entries import Mark
from autograder.grading.exercise_result import ExerciseResult
from autograder.grading.results import Result, WrittenResult

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
MARKED_LATE = "The LMS marks this as late but gives no time, so no late penalty was applied."
TIME_UNKNOWN = "This may be late. It is not final until `svm-course received` gives its time."
STATUS_WORDS = {
    "graded": "graded",
    "awaiting_marks": "awaiting marks",
    "needs_review": "needing review",
    "missing": "not handed in",
}


def as_json(results: Iterable[Result]) -> str:
    return "[" + ",\n ".join(json.dumps(_described(result)) for result in results) + "]\n"


def _described(result: Result) -> dict[str, Any]:
    """The scores of the exercises and the written answers, less the penalty, are the score."""
    lost = 0.0 if result.score is None else round(result.raw_score - result.score, 4)
    return {
        "student": result.student,
        "name": result.student_name,
        "section": result.section,
        "group": result.group,
        "lesson": result.lesson,
        "status": result.status,
        "score": result.score,
        "max_score": result.max_score,
        "late_penalty": lost,
        "exercises": {
            name: _part(result, part) | _feedback(part, result.marks.get(name))
            for name, part in result.exercises.items()
        },
        "written": {
            name: _part(result, part) | {"answer": part.answer}
            for name, part in result.written.items()
        },
        "notes": [f"The score is after a late penalty of {lost:g} points."] * bool(lost)
        + all_notes(result),
    }


def _part(result: Result, part: ExerciseResult | WrittenResult) -> dict[str, Any]:
    mark = result.marks.get(part.name, Mark())
    return {
        "score": part.score,
        "max_score": part.max_score,
        "automatic_score": mark.automatic,
        "manual_score": mark.manual,
        "extra_credit": mark.extra_credit or 0.0,
        "counted": part.counted,
        "comment": part.comment,
    }


def _feedback(part: ExerciseResult, mark: Mark | None) -> dict[str, str]:
    """The grader's words give its own score, so they step aside where a marker has changed it."""
    if mark is None or part.score == mark.automatic:
        return {"feedback": part.feedback}
    return {
        "feedback": f"{part.name}: {part.score:g} of {part.max_score:g} points, set by a marker.",
        "automatic_feedback": part.feedback,
    }


def as_csv(results: Iterable[Result]) -> str:
    header = ["student", "name", "lesson", "status", "score", "max_score", "late_penalty", "notes"]
    rows = (
        [
            *(result.student, result.student_name, result.lesson, result.status),
            *(result.score, result.max_score, result.late_penalty, " ".join(all_notes(result))),
            *(result.section, result.group),
        ]
        for result in results
    )
    return csv_text([*header, "section", "group"], rows)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    out = io.StringIO()
    # All text is quoted, since some spreadsheets also split at semicolons and tabs.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(out).writerow(header)
    for row in rows:
        writer.writerow(f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in row)
    return out.getvalue()


def tally(results: Iterable[Result]) -> str:
    counts = Counter(result.status for result in results)
    found = [f"{count} {STATUS_WORDS[status]}" for status, count in sorted(counts.items())]
    return ", ".join(found) or "no submissions"


def all_notes(result: Result) -> list[str]:
    """For the instructor."""
    notes = [*result.notes, *result.instructor_notes]
    if result.lateness.is_flagged:
        notes.append(MARKED_LATE)
    elif result.lateness.is_open:
        notes.append(TIME_UNKNOWN)
    return notes
