"""Reads what students have put in the exchange. Every name and file there is a student's word."""

import os
import stat
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from autograder.errors import CourseError
from autograder.lessons.holdings import Files
from autograder.submissions.file_names import is_clutter
from autograder.submissions.records import BOOKKEEPING, TIMESTAMP_FILE
from autograder.submissions.survey import MOST_FOLDER_LEVELS
from autograder.times import read_timestamp

MOST_BYTES = 100 << 20  # What `nbgrader submit` allows.
MOST_FILES = 2000


@dataclass(frozen=True)
class Contents:
    files: Files
    left_out: list[str]  # Links and the like, which would be read with the instructor's rights.
    changed: datetime  # By the file system's clock, which a student cannot set.


@dataclass(frozen=True)
class HandIn:
    folder: Path
    login: str
    sent: datetime
    owner: int

    @classmethod
    def at(cls, folder: Path, lesson: str) -> "HandIn":
        """From a name of the form LOGIN+LESSON+TIME+RANDOM."""
        login, _, rest = folder.name.rpartition(f"+{lesson}+")
        status = folder.lstat()
        if not (login and login.isprintable()) or is_clutter(login) or login.startswith("."):
            raise CourseError("It names no student.")
        if not stat.S_ISDIR(status.st_mode) or not os.path.lexists(folder / TIMESTAMP_FILE):
            raise CourseError("`nbgrader submit` has not finished writing it.")
        sent = read_timestamp(rest.partition("+")[0])
        return cls(folder, login, sent, status.st_uid)

    def read(self) -> Contents:
        files: Files = {}
        left_out: list[str] = []
        changed, room = 0.0, MOST_BYTES
        for path, folders, names, descriptor in os.fwalk(self.folder):
            here = Path(path).relative_to(self.folder)
            folders[:] = [name for name in folders if not is_clutter(name) and name != "feedback"]
            if len(here.parts) >= MOST_FOLDER_LEVELS:
                folders.clear()
            for name in names:
                if is_clutter(name) or name in BOOKKEEPING:
                    continue
                if (found := self._own_file(name, descriptor, room)) is None:
                    left_out.append(str(here / name))
                else:
                    files[str(here / name)] = found[0]
                    changed, room = max(changed, found[1]), room - len(found[0])
                if room < 0 or len(files) + len(left_out) > MOST_FILES:
                    raise CourseError(f"It has over {MOST_BYTES >> 20} MB or {MOST_FILES} files.")
        return Contents(files, left_out, datetime.fromtimestamp(changed, UTC))

    def _own_file(self, name: str, folder: int, room: int) -> tuple[bytes, float] | None:
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            return None
        with open(descriptor, "rb") as file:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode) or status.st_uid != self.owner:
                return None
            return file.read(min(status.st_size, room + 1)), status.st_ctime
