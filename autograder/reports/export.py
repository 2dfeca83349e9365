"""Results as CSV or JSON. Work without a score has none there either: it is never a zero."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from autograder.grading.results import Result

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
MARKED_LATE = "The LMS marks this as late but gives no time, so no late penalty was applied."
TIME_UNKNOWN = "This may be late, but no time is recorded, so no late penalty was applied."
STATUS_WORDS = {
    "graded": "graded",
    "awaiting_marks": "awaiting marks",
    "needs_review": "needing review",
    "missing": "not handed in",
}


def as_json(results: Iterable[Result]) -> str:
    objects = [
        {
            "student": result.student,
            "lesson": result.lesson,
            "status": result.status,
            "score": result.score,
            "max_score": result.max_score,
            "exercises": {
                name: {"score": part.score, "max_score": part.max_score, "feedback": part.feedback}
                for name, part in result.exercises.items()
            },
            "notes": [*_penalty_note(result), *all_notes(result)],
        }
        for result in results
    ]
    return "[" + ",\n ".join(map(json.dumps, objects)) + "]\n"


def as_csv(results: Iterable[Result]) -> str:
    header = ["student", "name", "lesson", "status", "score", "max_score", "late_penalty", "notes"]
    rows = (
        [
            *(result.student, result.student_name, result.lesson, result.status),
            *(result.score, result.max_score, result.late_penalty, " ".join(all_notes(result))),
        ]
        for result in results
    )
    return csv_text(header, rows)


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


def _penalty_note(result: Result) -> list[str]:
    if not result.late_penalty:
        return []
    return [f"The score is after a late penalty of {result.late_penalty:g} points."]
