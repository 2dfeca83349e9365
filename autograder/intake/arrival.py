"""When a submission arrived, and what was noted as it was collected."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.errors import CourseError
from autograder.lms.records import TIMESTAMP_FILE, Record
from autograder.times import in_zone, parse_time


def read_arrival(folder: Path) -> tuple[datetime | None, list[str]]:
    """The time is in UTC without a zone, as nbgrader keeps it."""
    sent, notes = None, []
    try:
        if written := (folder / TIMESTAMP_FILE).read_text(encoding="utf-8-sig").strip():
            sent = in_zone(_time(written), UTC).replace(tzinfo=None)
    except FileNotFoundError:
        pass
    except (CourseError, OSError, ValueError, OverflowError) as error:
        notes.append(f"No late penalty was applied, because of {TIMESTAMP_FILE}: {error}"[:300])
    try:
        notes += record.notes if (record := Record.read(folder)) else []
    except (CourseError, OSError):
        notes.append("The record of how this was collected is damaged.")
    return sent, notes


def _time(written: str) -> datetime:
    try:
        # nbgrader's own form, which is much quicker to read like this.
        return datetime.strptime(written, "%Y-%m-%d %H:%M:%S.%f UTC")
    except ValueError:
        return parse_time(written[:100])
