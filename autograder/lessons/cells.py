"""Completes a lesson's cells: the text of answers and checks, nbgrader's metadata, and ids."""

import hashlib
from collections import Counter

from nbformat import NotebookNode

from autograder.course import CHECK_PREFIX
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.variants import marked_source

_PLAIN = {"grade": False, "locked": False, "schema_version": 3, "solution": False, "task": False}
_CHECK = """\
check("{name}")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("{name}")
### END HIDDEN TESTS"""


def complete(lesson: LessonFolder, cells: list[NotebookNode]) -> None:
    graded = [cell for cell in cells if "nbgrader" in cell.metadata]
    by_id = {cell.metadata.nbgrader.get("grade_id"): cell for cell in graded}
    if len(by_id) < len(graded) or None in by_id:
        raise CourseError(f"In {lesson.name}, each nbgrader cell needs a grade_id of its own.")

    def fill(grade_id: str, source: str, **metadata: object) -> None:
        if grade_id not in by_id:
            marker = f'# %% nbgrader={{"grade_id": "{grade_id}"}}'
            raise CourseError(f"{lesson.name} lacks the cell `{marker}`.")
        by_id[grade_id].source = source
        by_id[grade_id].metadata.nbgrader.update(metadata)

    for exercise in lesson.exercises:
        fill(exercise.name, marked_source(exercise), solution=True)
        check = _CHECK.format(name=exercise.name)
        fill(CHECK_PREFIX + exercise.name, check, grade=True, points=lesson.points(exercise))
    for cell in graded:
        given = cell.metadata.nbgrader
        cell.metadata.nbgrader = dict(
            sorted((_PLAIN | {"locked": not given.get("solution")} | given).items())
        )
    _assign_ids(cells)


def _assign_ids(cells: list[NotebookNode]) -> None:
    """Ids follow from content, so that builds repeat and an edit leaves other cells' ids alone."""
    seen: Counter[str] = Counter()
    for cell in cells:
        digest = hashlib.sha256(cell.source.encode()).hexdigest()[:10]
        name = cell.metadata.get("nbgrader", {}).get("grade_id", digest)[:60]
        seen[name] += 1
        cell.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
