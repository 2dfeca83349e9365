"""What `collect` leaves beside a submission: where it came from, and when."""

import glob
import json
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.deadlines import Deadline, Lateness
from autograder.gradebook.identities import Person, is_plain_id
from autograder.times import loaded, nbgrader_timestamp, read_timestamp, shown

RECORD_FILE = "collected.json"
TIMESTAMP_FILE = "timestamp.txt"
# When work in the exchange was last changed, if that was after the time that it claims.
CHANGED_FILE = "last_changed.txt"
BOOKKEEPING = (RECORD_FILE, TIMESTAMP_FILE, CHANGED_FILE)
# The exchange files feedback under this, which only the student and the instructor know.
SECRET_FILE = "submission_secret.txt"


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
    resent: str = ""  # The last time that the same work was sent.
    received: str = ""  # The instructor's word on the time, which overrules the rest.
    is_draft: bool = False  # Moodle's student has uploaded it, and has not pressed Submit.
    packed: float = 0.0  # The time that its download gives the file.
    downloaded: float = 0.0  # When that download reached this computer.
    is_tied: bool = False  # Other work came in another download, and neither is the later.
    collected: str = ""
    download_lesson: str = ""  # The download's last lesson. Empty if this one came by mistake.
    digest: str = ""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Record | None":
        path = folder / RECORD_FILE
        try:
            record = cls(**json.loads(path.read_text(encoding="utf-8")))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Delete it, and collect again.") from error
        # Release 0.1.0 kept lateness here as sentences.
        record.notes = [note for note in record.notes if "no late penalty was" not in note]
        # It kept the instructor's time in `sent`, where an LMS's never has an offset.
        if not record.downloaded and record.lms != "folder" and record.sent.endswith("+00:00"):
            record.sent, record.received = "", record.received or record.sent
        return record

    @property
    def time(self) -> str:
        return self.received or self.sent

    @property
    def person(self) -> Person:
        is_an_id = self.lms == "folder" and is_plain_id(self.lms_id)
        email = self.lms_id.casefold() if is_an_id and "@" in self.lms_id else self.email
        name = "" if is_an_id else self.name
        return Person(self.lms, self.lms_id, name, email, lesson=self.download_lesson)

    def stamp(self, folder: Path, zone: tzinfo) -> datetime | None:
        """Saves the record, and its time where nbgrader looks for it. Returns the time."""
        self.write(folder)
        if sent := loaded(self.time, zone) if self.time else None:
            write_timestamp(folder, sent)
        return sent

    def write(self, folder: Path) -> None:
        text = json.dumps(asdict(self), indent=1, ensure_ascii=False)
        _replace(folder / RECORD_FILE, text + "\n")


Owned = tuple[Record, str]  # Whose a file is, and their name for it. A receipt has no name.


@dataclass(frozen=True)
class Arrival:
    sent: datetime | None = None  # In UTC without a zone, as nbgrader keeps it.
    record: Record | None = None
    problems: tuple[str, ...] = ()  # For the instructor.
    changed: datetime | None = None

    def lateness(self, deadline: Deadline, student: str) -> Lateness:
        if self.record and self.record.collected:
            collected = loaded(self.record.collected)
            return deadline.lateness(student, self.sent, collected, self.record.late)
        known = deadline.lateness(student, self.sent)
        at_most = deadline.penalty(student, self.changed, 100)
        return replace(known, is_open=at_most > deadline.penalty(student, self.sent, 100))


def read_arrival(folder: Path) -> Arrival:
    record, problems = None, []

    def time_in(name: str) -> datetime | None:
        try:
            if written := (folder / name).read_text(encoding="utf-8-sig").strip():
                return read_timestamp(written)
        except FileNotFoundError:
            pass
        except (CourseError, OSError, ValueError, OverflowError) as error:
            problems.append(f"No late penalty was applied, because of {name}: {error}"[:300])
        return None

    sent, changed = time_in(TIMESTAMP_FILE), time_in(CHANGED_FILE)
    if changed:
        problems.append(f"Its files in the exchange were last changed {shown(changed, UTC)}.")
    try:
        record = Record.read(folder)
    except (CourseError, OSError):
        problems.append("The record of how this was collected is damaged.")
    return Arrival(sent and sent.replace(tzinfo=None), record, tuple(problems), changed)


def read_records(course: Course, lesson: str = "") -> dict[tuple[str, str], Record]:
    """The record of every collected submission, by student and lesson."""
    pattern = f"*/{glob.escape(lesson) if lesson else '*'}/{RECORD_FILE}"
    folders = sorted(path.parent for path in course.submitted.glob(pattern))
    return {(f.parent.name, f.name): record for f in folders if (record := Record.read(f))}


def write_timestamp(folder: Path, time: datetime, name: str = TIMESTAMP_FILE) -> None:
    _replace(folder / name, nbgrader_timestamp(time))


def now() -> str:
    return datetime.now(UTC).isoformat()


def _replace(path: Path, text: str) -> None:
    if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text:
        draft = path.with_name(f".{path.name}.part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
