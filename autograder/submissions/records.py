"""What `collect` leaves beside a submission: where it came from, and when."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.times import nbgrader_timestamp

RECORD_FILE = "collected.json"
TIMESTAMP_FILE = "timestamp.txt"


@dataclass
class Record:
    lms: str
    lms_id: str  # Canvas's user id, Moodle's participant id, a user name or a folder's name.
    name: str = ""
    email: str = ""
    upload_prefix: str = ""  # How a file's name must start for the LMS to take it back.
    attachment: int = 0  # Canvas numbers uploads in the order of their arrival.
    late: bool | None = None  # The LMS's own word, where it gives one.
    sent: str = ""  # In ISO form. With no offset, it is on the clocks of the deadline's zone.
    collected: str = ""
    download_lesson: str = ""  # The download's last lesson. Empty if this one came by mistake.
    digest: str = ""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Record | None":
        path = folder / RECORD_FILE
        try:
            return cls(**json.loads(path.read_text(encoding="utf-8")))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Delete it, and collect again.") from error

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), indent=1, ensure_ascii=False)
        _replace(folder / RECORD_FILE, text + "\n")


Owned = tuple[Record, str]  # Whose a file is, and their name for it. A receipt has no name.


def read_records(course: Course, lesson: str = "*") -> dict[tuple[str, str], Record]:
    """The record of every collected submission, by student and lesson."""
    folders = sorted(path.parent for path in course.submitted.glob(f"*/{lesson}/{RECORD_FILE}"))
    return {(f.parent.name, f.name): record for f in folders if (record := Record.read(f))}


def write_timestamp(folder: Path, time: datetime) -> None:
    _replace(folder / TIMESTAMP_FILE, nbgrader_timestamp(time))


def now() -> str:
    return datetime.now(UTC).isoformat()


def _replace(path: Path, text: str) -> None:
    if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text:
        draft = path.with_name(f".{path.name}.part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
