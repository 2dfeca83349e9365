"""A notebook file as plain, checked values, whichever program saved it.

nbformat takes over a second to import and refuses files that Jupyter opens, so it is used only
to convert the formats from before version 4.
"""

import hashlib
import json
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.errors import CourseError

MAX_BYTES = 100 << 20
MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 1_000_000
STAMP = "svm_course"  # The key in a release's metadata.
TOO_LARGE = f"is larger than {MAX_BYTES >> 20} MB"


class UnreadableNotebook(CourseError):
    """The message completes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class NotebookCell:
    kind: str  # "code", "markdown" or "raw".
    source: str
    id: str = ""
    grade_id: str = ""
    tags: tuple[str, ...] = ()
    is_untouched: bool = False  # It is just as some release had it, perhaps an older one.
    execution_count: int = 0  # Of its saved run.
    # As saved: untrusted and of any shape.
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)


class Notebook(list[NotebookCell]):
    # The graded cells that it was released with, if it still says so.
    released_with: frozenset[str] | None = None


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(read_bytes(path))


def read_bytes(path: Path, follow_links: bool = True) -> bytes:
    """A student's link is not followed, since it could lead to the solutions."""
    try:
        status = path.stat(follow_symlinks=follow_links)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableNotebook("is a link or a folder, and not a file")
        if status.st_size > MAX_BYTES:
            raise UnreadableNotebook(TOO_LARGE)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableNotebook(f"cannot be opened ({error.strerror})") from error


def parse_notebook(data: bytes) -> Notebook:
    if len(data) > MAX_BYTES:
        raise UnreadableNotebook(TOO_LARGE)
    if not data:
        raise UnreadableNotebook("is empty")
    try:
        document = mapping(json.loads(data, strict=False))
    except (ValueError, RecursionError) as error:
        raise UnreadableNotebook(f"is damaged or is not a notebook ({error})") from error
    cells = (_upgraded(document) if "worksheets" in document else document).get("cells")
    if not isinstance(cells, list):
        raise UnreadableNotebook("is not a notebook: it has no list of cells")
    if len(cells) > MAX_CELLS:
        raise UnreadableNotebook(f"has more than {MAX_CELLS:,} cells")
    notebook = Notebook(map(parse_cell, cells))
    stamp = mapping(mapping(document.get("metadata")).get(STAMP))
    if isinstance(listed := stamp.get("graded_cells"), list):
        notebook.released_with = frozenset(map(text, listed))
    if sum(len(cell.source) for cell in notebook if cell.kind == "code") > MAX_CODE_CHARACTERS:
        raise UnreadableNotebook(f"has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return notebook


def parse_cell(cell: Any) -> NotebookCell:
    if not isinstance(cell, dict) or not isinstance(cell.get("source", ""), str | list):
        raise UnreadableNotebook("is damaged: one of its cells cannot be read")
    metadata = mapping(cell.get("metadata"))
    kind = cell.get("cell_type")
    source = text(cell.get("source")).replace("\r\n", "\n").replace("\r", "\n")
    # Colab keeps a cell's id in its metadata.
    cell_id, label = text(cell.get("id") or metadata.get("id")), mapping(metadata.get("nbgrader"))
    count = cell.get("execution_count")
    return NotebookCell(
        kind=kind if kind in ("code", "markdown") else "raw",
        source=source,
        id=cell_id,
        grade_id=text(label.get("grade_id")),
        is_untouched=_is_untouched(source, text(kind), cell_id, label),
        execution_count=count if isinstance(count, int) else 0,
        tags=tuple(text(tag) for tag in sequence(metadata.get("tags"))),
        outputs=sequence(cell.get("outputs")),
        attachments=mapping(cell.get("attachments")),
    )


def content_id(source: str) -> str:
    """The id that a build gives to a cell with no grade id."""
    return hashlib.sha256(source.encode()).hexdigest()[:10]


def _is_untouched(source: str, kind: str, cell_id: str, label: dict[str, Any]) -> bool:
    """By its id, or by the checksum of `nbgrader.utils`, which takes a second to import."""
    if "checksum" not in label or label.get("solution"):
        return cell_id[:10] == content_id(source)
    graded, points = label.get("grade") is True, label.get("points")
    parts = [
        source,
        kind,
        graded,
        False,
        graded or label.get("locked"),
        text(label.get("grade_id")),
    ]
    parts += (
        [float(points)] if graded and isinstance(points, int | float) and abs(points) < 1e9 else []
    )
    summed = "".join(map(str, parts)).encode(errors="replace")
    return hashlib.md5(summed, usedforsecurity=False).hexdigest() == label["checksum"]


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any) -> str:
    """A notebook's string, which may be saved as a list of lines, made fit to write as UTF-8."""
    parts = value if isinstance(value, list) else [value]
    joined = "".join(part for part in parts if isinstance(part, str))
    return joined.encode("utf-8", "replace").decode("utf-8")


def _upgraded(document: dict[str, Any]) -> dict[str, Any]:
    import nbformat

    try:
        return nbformat.convert(nbformat.reader.reads(json.dumps(document)), 4)
    except Exception as error:  # The converter trusts its input, and so can fail in any way.
        raise UnreadableNotebook(f"is in an old format and is damaged ({error})") from error
