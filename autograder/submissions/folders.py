"""Whose file is whose when no LMS named them: each student has a folder, a notebook or a zip."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from autograder.errors import CourseError
from autograder.submissions.archives import MB, DownloadedFile, Unreadable
from autograder.submissions.records import BOOKKEEPING, TIMESTAMP_FILE, Owned, Record
from autograder.times import read_timestamp

WORK = (".ipynb", ".zip")


def plain_reader(
    entries: list[DownloadedFile], lessons: list[str], zipped: bool
) -> Callable[[DownloadedFile], Owned | None]:
    lesson_names = re.compile("|".join(map(re.escape, lessons)), re.IGNORECASE)
    owner_at = partial(_owner_at, lesson_names)
    depth = _class_depth([entry for entry in entries if entry.suffix in WORK], owner_at, zipped)
    stamps = {e.parts[:-1]: _stamp(e) for e in entries if e.parts[-1] == TIMESTAMP_FILE}

    def owner_of(entry: DownloadedFile) -> Owned | None:
        if not (owner := owner_at(entry, depth)):
            return None
        record = Record("folder", owner, owner, sent=stamps.get(entry.parts[:-1], ""))
        return record, "" if entry.parts[-1] in BOOKKEEPING else entry.parts[-1]

    return owner_of


def _owner_at(lesson_names: re.Pattern[str], entry: DownloadedFile, depth: int) -> str:
    for folder in entry.parts[depth:-1]:
        if not lesson_names.fullmatch(folder):
            return folder
    stem = re.sub(r"\s*\(\d+\)$", "", PurePosixPath(entry.parts[-1]).stem)
    return lesson_names.sub("", stem).strip(" _-.") if entry.suffix in WORK else ""


def _class_depth(
    work: list[DownloadedFile], owner_at: Callable[[DownloadedFile, int], str], zipped: bool
) -> int:
    """How many folders lie around the whole class. One student's own folder is not among them."""
    shared: list[str] = []
    for level in zip(*(entry.parts[:-1] for entry in work), strict=False):
        if len(set(level)) > 1:
            break
        shared.append(level[0].casefold())
    depth = len(shared)
    named = [entry for entry in work if zipped or len(entry.parts) > depth + 1]
    if len({owner_at(entry, depth) for entry in named} - {""}) > 1:
        return depth
    return next((i for i, name in enumerate(shared, 1) if name in ("submitted", "submissions")), 0)


def _stamp(entry: DownloadedFile) -> str:
    """The time in a timestamp.txt of nbgrader's, which is in UTC unless it says otherwise."""
    try:
        return read_timestamp(entry.read(MB).decode("utf-8-sig")).isoformat()
    except (Unreadable, CourseError, UnicodeDecodeError):
        return ""
