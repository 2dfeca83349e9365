"""Finds the notebooks among what a student handed in, inside their own zips too."""

import hashlib
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.notebook import MAX_BYTES, Notebook, UnreadableNotebook, parse_notebook
from autograder.notebooks.recognise import Recogniser
from autograder.submissions import archives
from autograder.submissions.archives import MB, DownloadedFile, Unreadable
from autograder.submissions.conventions import Attempt, is_lms_download
from autograder.submissions.file_names import is_named_notebook, may_be_notebook
from autograder.submissions.records import Record


@dataclass(frozen=True)
class Found:
    name: str
    origin: str
    copy: Path
    digest: str
    lesson: str | None
    readable: bool
    untouched: bool


@dataclass
class Unpacked:
    record: Record
    notebooks: list[Found] = field(default_factory=list)
    others: list[tuple[str, str]] = field(default_factory=list)  # Each path, and what it is.
    allowance: int = archives.MAX_PER_STUDENT


class Unpacker:
    def __init__(self, course: Course, scratch: Path, expected: str | None) -> None:
        self.lessons = Lesson.load_all(course)
        self._recogniser = Recogniser(self.lessons.values())
        self._expected = expected
        self._copies = (scratch / str(number) for number in count())
        self._allowance = archives.MAX_DOWNLOAD

    def unpack(self, attempt: Attempt) -> Unpacked:
        unpacked = Unpacked(attempt.record)
        files = [entry for _, entry in attempt.files]
        attempt.record.packed = max((entry.packed for entry in files), default=0)
        attempt.record.downloaded = max((entry.downloaded for entry in files), default=1)
        for name, entry in attempt.files:
            self._look_at(name, entry, unpacked, depth=0)
        self._allowance -= sum(found.copy.stat().st_size for found in unpacked.notebooks)
        if self._allowance < 0:
            raise CourseError(
                f"The students' own zips unpack to over {archives.MAX_DOWNLOAD // MB:,} MB. "
                "Nothing was collected. Download the class in parts."
            )
        return unpacked

    def _look_at(self, name: str, entry: DownloadedFile, unpacked: Unpacked, depth: int) -> None:
        try:
            if entry.suffix == ".zip":
                self._open_zip(entry, unpacked, depth)
            elif not self._take_notebook(name, entry, unpacked) and depth == 0:
                unpacked.others.append((entry.path, "is not a notebook"))
        except Unreadable as error:
            unpacked.others.append((entry.path, str(error)))

    def _open_zip(self, entry: DownloadedFile, unpacked: Unpacked, depth: int) -> None:
        if depth == archives.MAX_NESTING:
            raise Unreadable(f"lies more than {archives.MAX_NESTING} zips deep")
        inner = archives.inner_entries(entry)
        wanted = [e for e in inner if e.suffix == ".zip" or ".ipynb" in e.parts[-1].lower()]
        # Each file costs something however small it is, so that a swarm of them is refused too.
        size = sum(max(e.size, MB) for e in wanted if e.size <= archives.MAX_INNER_ZIP)
        if size > unpacked.allowance:
            raise Unreadable("holds too many notebooks and zips, or too large ones")
        names = [replace(e, parts=e.parts[len(entry.parts) :]) for e in wanted]
        if unpacked.record.lms == "folder" and is_lms_download(names):
            raise Unreadable("is a whole class's download: collect it by itself")
        unpacked.allowance -= size
        before = len(unpacked.notebooks) + len(unpacked.others)
        for member in wanted:
            self._look_at(member.parts[-1], member, unpacked, depth + 1)
        if len(unpacked.notebooks) + len(unpacked.others) == before:
            raise Unreadable("holds no notebook")

    def _take_notebook(self, name: str, entry: DownloadedFile, unpacked: Unpacked) -> bool:
        if not may_be_notebook(entry.parts[-1]):
            return False
        content = entry.read(MAX_BYTES)
        try:
            notebook = parse_notebook(content)
        except UnreadableNotebook:
            if not is_named_notebook(entry.parts[-1]):
                return False
            notebook = None
        lesson = self._recogniser.lesson_of(notebook, self._expected) if notebook else None
        untouched = bool(notebook and lesson and _is_untouched(notebook, self.lessons[lesson]))
        copy, digest = next(self._copies), hashlib.sha256(content).hexdigest()
        copy.write_bytes(content)
        found = Found(name, entry.path, copy, digest, lesson, notebook is not None, untouched)
        unpacked.notebooks.append(found)
        return True


def _is_untouched(notebook: Notebook, lesson: Lesson) -> bool:
    sources = {cell.source.strip() for cell in notebook}
    return len(notebook) <= len(lesson.cells) and all(
        cell.released.strip() in sources for cell in lesson.having(Role.ANSWER, Role.WRITTEN)
    )
