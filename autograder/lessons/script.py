"""A lesson's two forms, a script and a notebook, and which of them was edited last."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.freshness import short_digest

_FORMAT = {"extension": ".py", "format_name": "percent", "notebook_metadata_filter": "-all"}
_MARKER = re.compile(r"^# %%.*\bnbgrader *=.*", re.MULTILINE)


def read_script(path: Path) -> list[NotebookNode]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path.name} is not in UTF-8. Save it again as that.") from error
    cells = from_script(text)
    # Jupytext takes a marker that it cannot read for a title, which would ungrade the cell.
    markers = list(_MARKER.finditer(text))
    for marker in markers if sum(map(_is_labelled, cells)) < len(markers) else []:
        if not _is_labelled(from_script(marker[0])[0]):
            line = text.count("\n", 0, marker.start()) + 1
            raise CourseError(
                f"{path.name}, line {line}: cannot read the cell's marker. Write it as in "
                '`# %% nbgrader={"grade_id": "check_predict", "points": 2.5}`.'
            )
    return cells


def _is_labelled(cell: NotebookNode) -> bool:
    return isinstance(cell.metadata.get("nbgrader"), dict)


def from_script(text: str) -> list[NotebookNode]:
    return nbformat.from_dict(_parsed(text))


@lru_cache(maxsize=8)
def _parsed(text: str) -> list[NotebookNode]:
    """Jupytext is slow, and one command meets the same text several times. Callers get a copy."""
    cells = jupytext.reads(text, "py:percent").cells
    for cell in cells:
        cell.metadata.pop("lines_to_next_cell", None)
    return cells


def to_script(cells: Sequence[NotebookNode]) -> str:
    bare = nbformat.v4.new_notebook()
    bare.cells = list(cells)
    return jupytext.writes(bare, dict(_FORMAT))


def stored_notebook(course: Course, lesson: str) -> NotebookNode | None:
    path = course.source_notebook(lesson)
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), 4) if path.exists() else None
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(
            f"{path.name} is damaged. Delete it, and `svm-course build` makes it from the script."
        ) from error


def edited_cells(course: Course, lesson: str) -> list[NotebookNode]:
    """The cells of whichever of the pair was edited since the last build."""
    script, stored = course.source_script(lesson), stored_notebook(course, lesson)
    if stored is None:
        return read_script(script)
    if not script.exists():
        return from_script(to_script(stored.cells))
    scripted = read_script(script)
    built = stored.metadata.get("svm_course", {}).get("built")
    if cells_digest(stored.cells) in (built, cells_digest(scripted)):
        return scripted
    if cells_digest(scripted) == built:
        return from_script(to_script(stored.cells))
    raise CourseError(
        f"Both {lesson}.py and {lesson}.ipynb were edited, and they differ. "
        "Move your changes into one, delete the other, and build again."
    )


def cells_digest(cells: Sequence[NotebookNode]) -> str:
    return digest(json.dumps(list(map(content, cells)), sort_keys=True))


def content(cell: NotebookNode) -> tuple[Any, ...]:
    """All of a cell that an author writes."""
    return cell.cell_type, cell.source.strip(), *map(cell.metadata.get, ("nbgrader", "tags"))


def grade_id(cell: Mapping[str, Any]) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


def digest(text: str) -> str:
    return short_digest(text.encode())
