"""Brings a course's lessons up to the installed release, and keeps the instructor's edits.

Nobody can tell which lessons students already hold, so no lesson's points change unless asked.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.course import CHECK_PREFIX, Course
from autograder.errors import CourseError
from autograder.lessons import script
from autograder.lessons.assign import assemble
from autograder.lessons.build import build
from autograder.lessons.cells import points_in_words, restate_points
from autograder.lessons.holdings import Files, write_files
from autograder.lessons.merging import MergedCells, merge_cells, merge_text
from autograder.lessons.originals import keep_originals, read_originals
from autograder.lessons.recipe import Recipe
from autograder.lessons.script import grade_id
from autograder.lessons.workspace import add_shipped_lesson, shipped_sources

Cells = list[NotebookNode]


@dataclass
class Upgrade:
    lesson: str
    changes: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # Where the instructor's version stands.
    held_points: bool = False
    backup: Path | None = None
    failure: str = ""


def upgradable(course: Course) -> list[str]:
    """Assignments come last, being made of the others. A lesson that was deleted stays so."""
    own = course.lessons()
    shipped = [n for n in Course.bundled().lessons() if n in own or not read_originals(course, n)]
    return shipped + [name for name in own if Recipe.of(course, name)]


def upgrade(course: Course, lesson: str, *, points: bool = False, write: bool = True) -> Upgrade:
    """With `points`, the release's points are taken wherever the instructor set none."""
    result = Upgrade(lesson)
    if lesson not in course.lessons():
        if write:
            add_shipped_lesson(course, lesson)
        result.changes.append("This lesson is new.")
        return result
    try:
        files, originals = _merged(course, result, points)
        if write:
            _apply(course, result, files, originals)
    except CourseError as error:
        return Upgrade(lesson, failure=str(error))
    return result


def _merged(course: Course, result: Upgrade, points: bool) -> tuple[Files, Files]:
    """The lesson's new files, and what is to count as their originals from now on."""
    lesson, name = result.lesson, f"{result.lesson}.py"
    originals, recipe = read_originals(course, lesson), Recipe.of(course, lesson)
    if recipe:
        new = {name: script.to_script(assemble(course, lesson, recipe)).encode()}
    else:
        new = shipped_sources(lesson)
    base, theirs = (script.from_script(f.get(name, b"").decode()) for f in (originals, new))
    before = script.edited_cells(course, lesson)
    if not points:
        theirs = _with_old_points(base, before, theirs, result)
    restate_points(lesson, theirs, [])
    merged = MergedCells(before)
    if script.cells_digest(base) != script.cells_digest(theirs):
        merged = merge_cells(base, _without_generated(course, lesson, base, before, theirs), theirs)
        restate_points(lesson, merged.cells, [])
    result.changes += _describe(before, merged.cells)
    result.kept += [
        f"Your version of {_title(c)}, which the release changes." for c in merged.clashes
    ]
    files = {name: script.to_script(merged.cells).encode()}
    changed = []
    for file in sorted(new.keys() - {name}):
        path = course.lesson_folder(lesson) / file
        ours = path.read_bytes() if path.is_file() else None
        files[file] = _merged_file(file, originals.get(file), ours, new[file], result)
        changed += [file] * (files[file] != ours)
    if changed:
        result.changes.append(f"New or changed: {', '.join(changed)}.")
    return files, new | {name: script.to_script(theirs).encode()}


def _without_generated(
    course: Course, lesson: str, base: Cells, ours: Cells, theirs: Cells
) -> Cells:
    """What `build` wrote into an answer cell is no edit of the instructor's."""
    stored, ours = script.stored_notebook(course, lesson), deepcopy(ours)
    generated = stored.metadata.get("svm_course", {}).get("generated", {}) if stored else {}
    sources = {grade_id(cell): cell.source for cell in (*theirs, *base)}
    for cell in ours:
        if generated.get(grade_id(cell)) == script.digest(cell.source.strip()):
            cell.source = sources.get(grade_id(cell), cell.source)
    return ours


def _with_old_points(base: Cells, ours: Cells, theirs: Cells, result: Upgrade) -> Cells:
    old, own, new = map(_points, (base, ours, theirs))
    for cell in theirs:
        name = grade_id(cell)
        if name in new and new[name] != old.get(name, 0):
            cell.metadata.nbgrader.points = old.get(name, 0)
            if own.get(name, None if name in old else 0) == old.get(name, 0):
                now = old.get(name, 0)
                result.kept.append(f"{_title(cell)} at {now:g} points, not {new[name]:g}.")
                result.held_points = True
    gone = sorted(name for name in old.keys() - new.keys() if own.get(name))
    if not gone:
        return theirs
    result.kept += [f"`{n.removeprefix(CHECK_PREFIX)}`, which the release drops." for n in gone]
    result.held_points = True
    labels = {grade_id(cell) for cell in theirs}
    for index, cell in enumerate(base):
        if grade_id(cell) and grade_id(cell) not in labels:
            earlier = {grade_id(other) for other in base[:index]} - {""}
            place = max((n for n, c in enumerate(theirs, 1) if grade_id(c) in earlier), default=0)
            theirs.insert(place, deepcopy(cell))
    return theirs


def _points(cells: Cells) -> dict[str, float]:
    labels = (cell.metadata.get("nbgrader", {}) for cell in cells)
    return {label["grade_id"]: label["points"] for label in labels if "points" in label}


def _describe(before: Cells, after: Cells) -> Iterator[str]:
    old, new = _points(before), _points(after)
    for name in dict.fromkeys([*new, *old]):
        title = f"`{name.removeprefix(CHECK_PREFIX)}`"
        if name not in old:
            yield f"{title} is new ({points_in_words(new[name])})."
        elif name not in new:
            yield f"{title} is dropped."
        elif old[name] != new[name]:
            yield f"{title} goes from {old[name]:g} to {new[name]:g} points."
    for kind, word in (("markdown", "prose"), ("code", "code")):
        was, now = ([c.source for c in cells if c.cell_type == kind] for cells in (before, after))
        if count := max(len({*now} - {*was}), len({*was} - {*now})):
            yield f"{count} {'cells' if count > 1 else 'cell'} of {word} changed."


def _title(cell: NotebookNode) -> str:
    if name := grade_id(cell):
        return f"`{name.removeprefix(CHECK_PREFIX)}`"
    return f"the cell “{' '.join(cell.source.split()[:8])} …”"


def _merged_file(
    name: str, base: bytes | None, ours: bytes | None, theirs: bytes, result: Upgrade
) -> bytes:
    if ours is None or ours in (base, theirs):
        merged = theirs
    elif base is None or not name.endswith(".py"):
        merged = ours
        result.kept += [f"Your {name}, in place of the release's."] * (base != theirs)
    else:
        texts = (text.decode("utf-8-sig").replace("\r\n", "\n") for text in (base, ours, theirs))
        text, clash = merge_text(*texts)
        merged = text.encode() if base != theirs else ours
        result.kept += [f"Your lines in {name}, where the release changes them."] * clash
    return merged


def _apply(course: Course, result: Upgrade, files: Files, originals: Files) -> None:
    lesson = result.lesson
    with _undone_on_error(course, lesson) as backup:
        if result.changes:
            _take_shipped_outputs(course, lesson)
            write_files(files, course.lesson_folder(lesson))
        # A file that the release no longer has goes too, unless it was edited.
        for name, content in read_originals(course, lesson).items():
            path = course.lesson_folder(lesson) / name
            if name not in originals and path.is_file() and path.read_bytes() == content:
                path.unlink()
        keep_originals(course, lesson, originals)
        built = build(course, lesson, write=True)
        if built.stale and not result.changes:
            result.changes.append("It was built again.")
        if result.changes:
            result.backup = course.private / "before-upgrade" / time.strftime("%Y-%m-%d-%H%M%S")
            shutil.copytree(backup / "0", result.backup / lesson, dirs_exist_ok=True)


def _take_shipped_outputs(course: Course, lesson: str) -> None:
    """They spare a run of the lesson, unless the instructor changed its code."""
    old = script.stored_notebook(course, lesson)
    notebook = script.stored_notebook(Course.bundled(), lesson) or old
    if notebook is not None:
        for cell in old.cells if old and old is not notebook else []:
            if cell.get("attachments"):
                notebook.cells.append(new_markdown_cell(cell.source, attachments=cell.attachments))
        # So that the script counts as the one of the pair that was edited.
        notebook.metadata.setdefault("svm_course", {})["built"] = script.cells_digest(
            notebook.cells
        )
        course.source_notebook(lesson).write_text(nbformat.writes(notebook), encoding="utf-8")


@contextmanager
def _undone_on_error(course: Course, lesson: str) -> Iterator[Path]:
    release = course.release_notebook(lesson).parent
    folders = [course.lesson_folder(lesson), release, course.originals(lesson)]
    with tempfile.TemporaryDirectory(dir=course.private) as name:
        copies = {folder: Path(name, str(n)) for n, folder in enumerate(folders)}
        for folder in filter(Path.is_dir, folders):
            shutil.copytree(folder, copies[folder])
        try:
            yield Path(name)
        except BaseException:
            for folder, copy in copies.items():
                shutil.rmtree(folder, ignore_errors=True)
                if copy.is_dir():
                    shutil.move(copy, folder)
            raise
