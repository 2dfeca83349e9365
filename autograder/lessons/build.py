"""Regenerates a lesson's answer cells, its keys and its release."""

import hashlib
import json
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader.nbgraderformat import ValidationError

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons import cells, outputs
from autograder.lessons.folder import LessonFolder
from autograder.lessons.record import record
from autograder.lessons.release import release
from course_lib.checking import plain
from course_lib.checking.compare import same
from course_lib.checking.finding import KEY_FOLDER

_SCRIPT_FORMAT = {
    "extension": ".py",
    "format_name": "percent",
    "notebook_metadata_filter": "-all",
}
_ROUNDING = 1e-8
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def build(course: Course, lesson: str, *, write: bool, execute: bool | None = None) -> list[Path]:
    """The generated files that were out of date. With `write` they are brought up to date.

    The lesson is run if `execute` is true, or if it is None and the lesson's code has changed.
    """
    stale = []
    # Keys come first, since running the lesson needs them.
    for path, text in _generated(course, lesson, execute if write else False):
        if text == (path.read_text(encoding="utf-8") if path.exists() else None):
            continue
        stale.append(path)
        if write and text is None:
            path.unlink()
        elif write and text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
    if write and stale:
        # Jupytext refuses to open a notebook that is newer than its script.
        course.source_script(lesson).touch()
    return stale


def _generated(
    course: Course, lesson: str, execute: bool | None
) -> Iterator[tuple[Path, str | None]]:
    # Keys belong to the package, which only a checkout may change.
    if course.root == PACKAGE_ROOT:
        yield from _keys(LessonFolder(course, lesson))
    path = course.source_notebook(lesson)
    stored = nbformat.read(path, 4) if path.exists() else None
    notebook = nbformat.v4.new_notebook(cells=_edited_cells(course, lesson, stored))
    cells.complete(LessonFolder(course, lesson), notebook.cells)
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": _KERNEL,
            "language_info": {"name": "python"},
            "svm_course": {"lesson": lesson, "built": _digest(notebook)},
        }
    )
    try:
        released = release(course, notebook)
    except (RuntimeError, ValidationError) as error:
        raise CourseError(f"nbgrader refuses {lesson}: {error}") from error
    unchanged = stored is not None and _keep_outputs(stored, notebook)
    if execute or (execute is None and not unchanged):
        outputs.execute(lesson, notebook)
    yield course.source_script(lesson), _script(notebook)
    yield path, nbformat.writes(notebook) + "\n"
    yield course.release_notebook(lesson), nbformat.writes(released) + "\n"


def _edited_cells(course: Course, lesson: str, stored: NotebookNode | None) -> list[NotebookNode]:
    """The cells of whichever of the pair was edited since the last build."""
    script = course.source_script(lesson)
    if stored is not None and not script.exists():
        return _from_script(_script(stored)).cells
    scripted = _from_script(script.read_text(encoding="utf-8-sig"))
    built = stored.metadata.get("svm_course", {}).get("built") if stored else None
    if stored is None or _digest(stored) in (built, _digest(scripted)):
        return scripted.cells
    if _digest(scripted) == built:
        return _from_script(_script(stored)).cells
    raise CourseError(
        f"Both {lesson}.py and {lesson}.ipynb were edited, and they differ. "
        "Move your changes into one, delete the other, and build again."
    )


def _from_script(text: str) -> NotebookNode:
    notebook = jupytext.reads(text, "py:percent")
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
    return nbformat.from_dict(notebook)


def _script(notebook: NotebookNode) -> str:
    bare = nbformat.v4.new_notebook(cells=notebook.cells)
    return jupytext.writes(bare, dict(_SCRIPT_FORMAT))


def _digest(notebook: NotebookNode) -> str:
    content = [
        (
            cell.cell_type,
            cell.source.strip(),
            cell.metadata.get("nbgrader"),
            cell.metadata.get("tags"),
        )
        for cell in notebook.cells
    ]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _keep_outputs(stored: NotebookNode, notebook: NotebookNode) -> bool:
    """Carries outputs over to the cells whose code is the same, and says whether all are."""
    old, new = ([c for c in book.cells if c.cell_type == "code"] for book in (stored, notebook))
    unchanged = [cell.source for cell in old] == [cell.source for cell in new]
    by_source = {cell.source: cell for cell in old}
    for index, cell in enumerate(new):
        if twin := old[index] if unchanged else by_source.get(cell.source):
            cell.outputs, cell.execution_count = twin.outputs, twin.execution_count
    return unchanged


def _keys(lesson: LessonFolder) -> Iterator[tuple[Path, str | None]]:
    folder = KEY_FOLDER / lesson.name
    obsolete = set(folder.glob("*.json"))
    for exercise in lesson.exercises:
        path = folder / f"{exercise.name}.json"
        obsolete.discard(path)
        text = record(lesson, exercise).dumps()
        stored = path.read_text(encoding="utf-8") if path.exists() else "null"
        # Another processor or SciPy rounds differently, which is no reason to rewrite a key.
        precision = max(_ROUNDING, exercise.tolerance / 100)
        yield path, stored if _alike(plain.loads(stored), plain.loads(text), precision) else text
    yield from ((path, None) for path in sorted(obsolete))


def _alike(old: Any, new: Any, precision: float) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        settings_agree = old.keys() == new.keys() and old.get("tolerance") == new.get("tolerance")
        return settings_agree and all(
            _alike(old[name], new[name], _ROUNDING if name == "inputs" else precision)
            for name in old
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new, repeat(precision)))
    if isinstance(new, np.ndarray | float):
        return same(old, new, precision)
    return type(old) is type(new) and old == new
