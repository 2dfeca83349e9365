"""Finds each student's work in submitted/, and sorts it into lessons by its content."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.course import Course
from autograder.gradebook.database import Gradebook
from autograder.gradebook.entries import FileFacts, known_files, save_files
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import UnreadableNotebook, parse_notebook, read_bytes
from autograder.notebooks.recognise import Recogniser
from autograder.submissions.file_names import is_clutter, is_named_notebook, may_be_notebook
from autograder.submissions.records import BOOKKEEPING, Arrival, read_arrival

MOST_FOLDER_LEVELS = 12


@dataclass(frozen=True)
class SubmittedFile:
    folder: str  # Directly below the student's. Empty for a file that lies loose.
    name: str  # Below that folder.
    digest: str  # Empty for a file that is no notebook by its name.
    lesson: str | None


@dataclass
class Submission:
    student: str
    lesson: str
    home: Path  # The student's folder.
    files: list[SubmittedFile] = field(default_factory=list)

    @property
    def notebooks(self) -> list[SubmittedFile]:
        """Those of this lesson. Any in its own folder outrank those in another's."""
        found = [file for file in self.files if file.lesson == self.lesson]
        return [file for file in found if file.folder == self.lesson] or found

    @cached_property
    def arrival(self) -> Arrival:
        """From the folder in which the notebook lies."""
        return read_arrival(self.home / next((f.folder for f in self.notebooks), self.lesson))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self.files).encode()).hexdigest()

    def path(self, file: SubmittedFile) -> Path:
        return self.home / file.folder / file.name


class Survey:
    """Reads only the files that `known` does not describe. What it learns is in `learned`."""

    def __init__(
        self, course: Course, lessons: dict[str, Lesson], known: dict[bytes, FileFacts]
    ) -> None:
        self._lessons, self._known = lessons, known
        self._recogniser = Recogniser(lessons.values())
        self._signs = self._recogniser.digest()
        self.learned: dict[bytes, FileFacts] = {}
        self.submissions: dict[tuple[str, str], Submission] = {}
        self.unplaced: list[str] = []  # Paths below submitted/.
        for entry in _entries(course.submitted) if course.submitted.is_dir() else []:
            if entry.is_dir() and entry.name.isprintable():
                self._sort(Path(entry.path))
            else:
                self.unplaced.append(entry.name)

    def _sort(self, home: Path) -> None:
        student = home.name
        files: dict[str, list[SubmittedFile]] = defaultdict(list)
        for top in _entries(home):
            folder = top.name if top.is_dir() else ""
            if folder in self._lessons:
                files.setdefault(folder, [])
            for name, entry in _walk(top.path) if folder else [(top.name, top)]:
                if name in BOOKKEEPING:
                    continue
                file = self._describe(student, folder, name, entry)
                for lesson in {folder, file.lesson or ""} & self._lessons.keys():
                    files[lesson].append(file)
                if file.digest and not file.lesson and folder not in self._lessons:
                    self.unplaced.append(os.path.join(student, folder, name))
        for lesson, found in files.items():
            self.submissions[student, lesson] = Submission(student, lesson, home, found)

    def _describe(self, student: str, folder: str, name: str, entry: os.DirEntry) -> SubmittedFile:
        if not may_be_notebook(entry.name):
            return SubmittedFile(folder, name, "", None)
        key = os.fsencode(f"{student}/{folder}/{name}")
        stat = entry.stat(follow_symlinks=False)
        stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {self._signs}"
        facts = self._known.get(key)
        if facts is None or facts.stamp != stamp:
            digest, lesson = "unreadable", None
            try:
                data = read_bytes(Path(entry.path), follow_links=False)
                digest = hashlib.sha256(data).hexdigest()
                lesson = self._recogniser.lesson_of(parse_notebook(data), folder)
            except UnreadableNotebook:
                digest = digest if is_named_notebook(name) else ""
            facts = self.learned[key] = FileFacts(stamp, digest, lesson)
        return SubmittedFile(folder, name, facts.digest, facts.lesson)


def survey_submitted(db: Gradebook, course: Course, lessons: dict[str, Lesson]) -> Survey:
    survey = Survey(course, lessons, known_files(db))
    save_files(db, survey.learned)
    return survey


def _entries(folder: Path | str) -> list[os.DirEntry]:
    try:
        with os.scandir(folder) as found:
            wanted = [e for e in found if not is_clutter(e.name)]
    except PermissionError:
        return []
    return sorted(wanted, key=lambda entry: entry.name)


def _walk(folder: str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry]]:
    for entry in _entries(folder):
        if entry.is_dir(follow_symlinks=False) and prefix.count("/") < MOST_FOLDER_LEVELS:
            yield from _walk(entry.path, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry
