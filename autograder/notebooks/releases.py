"""Which exercises a student was given, once a lesson has gained some after its release.

A release lists its own cells in its metadata. For notebooks without that list, the course
remembers which cells all of a lesson's releases have had.
"""

import json
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.notebooks.notebook import STAMP, read_notebook


def stamp_release(course: Course, lesson: str, document: dict[str, Any]) -> None:
    """Call this on a new release before it replaces the old one."""
    labels = (cell["metadata"].get("nbgrader", {}) for cell in document["cells"])
    cells = [label["grade_id"] for label in labels if label.get("grade") or label.get("task")]
    document["metadata"][STAMP] = {"graded_cells": cells}
    added_later(course, lesson, set(cells))


def added_later(course: Course, lesson: str, cells: set[str]) -> frozenset[str]:
    """Those of a lesson's present graded cells that an earlier release lacked."""
    path = record_path(course, lesson)
    known = set(json.loads(path.read_bytes())) if path.is_file() else None
    always = cells if known is None else cells & known
    # A course begins with the shipped release, which students may also have from elsewhere.
    for source in (course, Course.bundled()):
        if (release := source.release_notebook(lesson)).is_file():
            always = always & {cell.grade_id for cell in read_notebook(release)}
    if always != known and course != Course.bundled():
        (course.private / path.parent.name).mkdir(exist_ok=True)
        path.write_text(json.dumps(sorted(always)), encoding="utf-8")
    return frozenset(cells - always)


def record_path(course: Course, lesson: str) -> Path:
    return course.root / ".svm-course" / "always_released" / f"{lesson}.json"
