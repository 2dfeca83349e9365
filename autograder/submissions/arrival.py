"""When a submission arrived, and what was noted as it was collected."""

from datetime import datetime
from pathlib import Path

from autograder.errors import CourseError
from autograder.submissions.records import TIMESTAMP_FILE, Record
from autograder.times import read_timestamp


def read_arrival(folder: Path) -> tuple[datetime | None, list[str]]:
    """The time is in UTC without a zone, as nbgrader keeps it."""
    sent, notes = None, []
    try:
        if written := (folder / TIMESTAMP_FILE).read_text(encoding="utf-8-sig").strip():
            sent = read_timestamp(written).replace(tzinfo=None)
    except FileNotFoundError:
        pass
    except (CourseError, OSError, ValueError, OverflowError) as error:
        notes.append(f"No late penalty was applied, because of {TIMESTAMP_FILE}: {error}"[:300])
    try:
        notes += record.notes if (record := Record.read(folder)) else []
    except (CourseError, OSError):
        notes.append("The record of how this was collected is damaged.")
    return sent, notes
