"""Finds notebook files for the running one: its last save, and its lesson as it was first given."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Document = dict[str, Any]

LIBRARY = Path(__file__).resolve().parent.parent
# Each holds the notebooks as they were given: in a work folder, and in a handout.
WORK_ORIGINALS, HANDOUT_ORIGINALS = ".originals", "course_lib/originals"
# Neither .ipynb nor .json, so that one in a zipped folder is never taken for the student's work.
ORIGINAL = ".given"
_NO_WRITTEN_ANSWER = re.compile(r"\W*(your answer here)?\W*", re.IGNORECASE)


def course_root() -> Path | None:
    """The course directory around the notebook, or else the installed one. None in a handout."""
    here = Path.cwd()
    shipped = (LIBRARY.parent / "autograder" / "material", LIBRARY.parent)
    installed = next((root for root in shipped if (root / "solutions").is_dir()), None)
    if not (LIBRARY.parent / "autograder").is_dir() or (LIBRARY / "originals").is_dir():
        return None
    around = (root for root in here.parents[:3] if (root / "solutions" / here.name).is_dir())
    return next(around, installed)


def lesson_documents(part: str) -> dict[str, Path]:
    """By lesson, the course's "solutions", or its releases in "notebooks"."""
    root = course_root()
    paths = sorted(root.glob(f"{part}/*/*.ipynb")) if root else []
    return {path.stem: path for path in paths if path.stem == path.parent.name}


def originals() -> dict[str, Path]:
    given = (Path.cwd() / WORK_ORIGINALS, LIBRARY.parent / HANDOUT_ORIGINALS)
    kept = {path.stem: path for folder in given for path in sorted(folder.glob(f"*{ORIGINAL}"))}
    return lesson_documents("notebooks") | kept


def read(path: Path) -> Document | None:
    """None unless it is a notebook whose cells can be read."""
    try:
        document = json.loads(path.read_bytes())
        for cell in document["cells"]:
            source(cell), grade_id(cell), cell["cell_type"]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return document


def last_save(names: Mapping[str, Any]) -> Document | None:
    """Where the front end does not name the file, it is the one that has the cells that ran."""
    told = (names.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME"))
    for path in (Path.cwd() / Path(name).name for name in told if isinstance(name, str)):
        if path.suffix == ".ipynb" and (document := read(path)):
            return document
    ran = {text.strip() for text in names.get("_ih", [])} - {""}
    documents = list(filter(None, map(read, Path.cwd().glob("*.ipynb"))))
    return _clear_best(documents, [len(ran & _sources(each)) for each in documents])


def lesson_of(
    lessons: Mapping[str, Path], saved: Document | None, names: Mapping[str, Any]
) -> Document | None:
    """The one of `lessons` that the running notebook is, if that is clear."""
    signs = {grade_id(cell) for cell in saved["cells"]} - {""} if saved else set(names)
    documents = list(filter(None, map(read, lessons.values())))
    shared = [len(signs & {grade_id(cell) for cell in each["cells"]}) for each in documents]
    return _clear_best(documents, shared)


def _clear_best(documents: list[Document], scores: list[int]) -> Document | None:
    best = max(scores, default=0)
    return documents[scores.index(best)] if scores.count(best) == 1 else None


def _sources(document: Document) -> set[str]:
    return {source(cell).strip() for cell in document["cells"]}


def source(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def label(cell: Cell) -> dict[str, Any]:
    return cell.get("metadata", {}).get("nbgrader") or {}


def grade_id(cell: Cell) -> str:
    return str(label(cell).get("grade_id", ""))


def is_written_in(cell: Cell) -> bool:
    return not _NO_WRITTEN_ANSWER.fullmatch(source(cell))


def answer_cells(document: Document) -> dict[str, Cell]:
    """By the name that a student types: a function's, or "question 1" for a written answer."""
    cells, written = {}, 0
    for cell in document["cells"]:
        if label(cell).get("solution"):
            written += cell["cell_type"] != "code"
            cells[grade_id(cell) if cell["cell_type"] == "code" else f"question {written}"] = cell
    return cells


def typed_name(typed: Any) -> str:
    """What a student may pass for an exercise: its name, however spaced, or the function."""
    name = " ".join(str(getattr(typed, "__name__", typed)).split()).removesuffix("()")
    return re.sub(r"(?i)^question[ _]?(?=\d+$)", "question ", name)
