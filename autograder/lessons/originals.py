"""The files of each lesson as they came, against which an instructor's edits are told."""

import shutil
import zipfile
from pathlib import Path

from autograder.course import Course
from autograder.lessons.holdings import Files, write_files

# Release 0.1.0 gave a course the scripts alone, and kept no record of them.
_FIRST_RELEASE = Path(__file__).with_name("scripts-0.1.0.zip")


def read_originals(course: Course, lesson: str) -> Files:
    if (folder := course.originals(lesson)).is_dir():
        return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    with zipfile.ZipFile(_FIRST_RELEASE) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name == f"{lesson}.py"}


def keep_originals(course: Course, lesson: str, files: Files) -> None:
    shutil.rmtree(course.originals(lesson), ignore_errors=True)
    write_files(files, course.originals(lesson))
