"""A course directory that release 0.1.0 wrote. See write_course.py for what is in it."""

import json
import shutil
from pathlib import Path

from autograder.course import Course


def old_course(folder):
    """Unpacks it, and returns the course and the rows of 0.1.0's JSON export."""
    shutil.unpack_archive(Path(__file__).with_name("course-0.1.0.zip"), folder)
    return Course((folder / "course").resolve()), json.loads((folder / "grades.json").read_bytes())
