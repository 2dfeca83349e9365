"""When a submission arrived, and what to say where nobody knows."""

from datetime import datetime
from pathlib import Path

from autograder.gradebook.deadlines import Deadline
from autograder.grading.results import Result
from autograder.submissions.records import TIMESTAMP_FILE, Record, write_timestamp
from autograder.times import loaded

MARKED_LATE = "The LMS marks this as late but gives no time, so no late penalty was applied."
TIME_UNKNOWN = "This may be late, but no time is recorded, so no late penalty was applied."


def stamp(folder: Path, student: str, record: Record, deadline: Deadline) -> datetime | None:
    """Saves the record with its time, or with a note that it has none. Returns the time."""
    sent = loaded(record.sent, deadline.zone) if record.sent else None
    record.notes = [note for note in record.notes if note not in (MARKED_LATE, TIME_UNKNOWN)]
    if sent:
        write_timestamp(folder, sent)
    elif not (folder / TIMESTAMP_FILE).exists():
        if record.late and not _surely_on_time(student, record, deadline):
            record.notes.append(MARKED_LATE)
        elif _penalty_is_unknown(student, record, deadline):
            record.notes.append(TIME_UNKNOWN)
    record.write(folder)
    return sent


def lateness_is_open(result: Result, record: Record | None, deadline: Deadline) -> bool:
    """Whether the score lacks a late penalty that may be due."""
    if result.timestamp or record is None:
        return False
    return _penalty_is_unknown(result.student, record, deadline)


def _penalty_is_unknown(student: str, record: Record, deadline: Deadline) -> bool:
    if not (deadline.due and deadline.percent_per_day):
        return False
    return record.late is not False and not _surely_on_time(student, record, deadline)


def _surely_on_time(student: str, record: Record, deadline: Deadline) -> bool:
    """Work that was collected before it was due is on time. An extension overrules the LMS."""
    if record.late and student not in deadline.extended:
        return False
    return not deadline.days_late(student, loaded(record.collected))
