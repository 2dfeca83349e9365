"""The folder that a book is written to. Only files that an earlier book put there are replaced."""

import json
from contextlib import suppress
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.holdings import Files, write_files

RECORD = ".svm-course-site.json"
_IN_A_FRESH_CHECKOUT = {".git", ".DS_Store", "CNAME"}


def earlier_files(course: Course, folder: Path) -> set[str]:
    """What the last book wrote there. Refuses a folder that has some other use."""
    if any(folder.is_relative_to(course.root / part) for part in ("solutions", "notebooks")):
        raise CourseError(f"{folder} lies among the lessons. Choose a folder outside them.")
    if (folder / RECORD).is_file():
        try:
            names = set(json.loads((folder / RECORD).read_bytes()))
            return {name for name in names if (folder / name).resolve().is_relative_to(folder)}
        except (ValueError, TypeError) as error:
            raise CourseError(f"Cannot read {folder / RECORD}. Choose a new folder.") from error
    if folder.exists() and {path.name for path in folder.iterdir()} - _IN_A_FRESH_CHECKOUT:
        raise CourseError(f"{folder} holds files that are not a book's. Choose a new folder.")
    return set()


def replace_book(course: Course, folder: Path, files: Files) -> None:
    earlier = earlier_files(course, folder)
    if taken := [name for name in files if name not in earlier and (folder / name).exists()]:
        raise CourseError(f"The book would replace your own {folder / taken[0]}. Move it away.")
    # Recorded first, so that a run that is cut short leaves nothing unaccounted for.
    write_files({RECORD: json.dumps(sorted({*earlier, *files})).encode()} | files, folder)
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    (folder / RECORD).write_text(json.dumps(sorted(files)), encoding="utf-8")
