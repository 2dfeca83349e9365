"""Brings a lesson's generated files into line with its sources. If it fails, it writes nothing."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import ValidationError

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons import cells, outputs, script, usable
from autograder.lessons.folder import LessonFolder
from autograder.lessons.originals import read_originals
from autograder.lessons.recorded import record_files
from autograder.lessons.release import release
from autograder.notebooks.releases import stamp_release
from course_lib.checking.key import Key

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Built:
    stale: list[Path]  # The generated files that were out of date.
    notes: list[str]


def build(course: Course, lesson: str, *, write: bool, execute: bool | None = None) -> Built:
    """The lesson is run if `execute` is true, or if it is None and what it runs on has changed."""
    stored = script.stored_notebook(course, lesson)
    edited = script.edited_cells(course, lesson)
    completion = cells.complete(
        LessonFolder(course, lesson, edited), edited, _last_generated(course, lesson, stored)
    )
    cells.restate_points(lesson, edited, _released_cells(course, lesson))
    cells.assign_ids(edited)
    folder = LessonFolder(course, lesson, edited)
    recorded = record_files(folder)
    notes = [*completion.notes, *usable.remarks(folder, edited)]
    for cell in edited:
        if (name := script.grade_id(cell)) in completion.edited:
            usable.refuse_wrong_answer(folder, cell, Key.loads(recorded[f"{name}.json"]))
            notes.append(f"Kept your text of `{name}`. Empty its cell to have the reference's.")

    text = script.to_script(edited)
    notebook = nbformat.v4.new_notebook(cells=edited)
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": _KERNEL,
            "language_info": {"name": "python"},
            "svm_course": {
                "lesson": lesson,
                "built": script.cells_digest(edited),
                "script": script.digest(text),
                "generated": completion.generated,
            },
        }
    )
    _keep_attachments(stored, notebook)
    released = _release(course, lesson, notebook)
    usable.refuse_unusable(folder, edited, released)
    outputs.refresh(folder, notebook, stored, recorded, execute if write else False)

    files: dict[Path, str | None] = dict.fromkeys(_files_in(folder.key_folder))
    files |= {folder.key_folder / name: content for name, content in recorded.items()}
    files[course.source_notebook(lesson)] = nbformat.writes(notebook) + "\n"
    files[course.release_notebook(lesson)] = nbformat.writes(released) + "\n"
    files[course.source_script(lesson)] = text
    stale = [path for path, content in files.items() if content != _text_of(path)]
    if write and stale:
        if course.release_notebook(lesson) in stale:
            stamp_release(course, lesson, deepcopy(notebook))  # Now it will go out.
        for path in stale:
            _write(path, files[path])
        # Jupytext refuses to open a notebook that is newer than its script.
        course.source_script(lesson).touch()
    return Built(stale, notes)


def _last_generated(course: Course, lesson: str, stored: NotebookNode | None) -> dict[str, str]:
    record = stored.metadata.get("svm_course", {}) if stored else {}
    if "generated" in record:
        return record["generated"]
    original = read_originals(course, lesson).get(f"{lesson}.py", b"").decode()
    return {
        script.grade_id(c): script.digest(c.source.strip()) for c in script.from_script(original)
    }


def _released_cells(course: Course, lesson: str) -> list[NotebookNode]:
    try:
        return nbformat.read(course.release_notebook(lesson), 4).cells
    except (OSError, ValueError):
        return []


def _release(course: Course, lesson: str, notebook: NotebookNode) -> NotebookNode:
    try:
        return release(course, lesson, notebook)
    except (RuntimeError, ValidationError) as error:
        raise CourseError(f"nbgrader refuses {lesson}: {error}") from error


def _keep_attachments(stored: NotebookNode | None, notebook: NotebookNode) -> None:
    """A script has no place for the pictures that were pasted into the notebook."""
    pasted = [cell for cell in (stored.cells if stored else []) if cell.get("attachments")]
    for cell in notebook.cells:
        # Many pictures are called image.png, so the cell with the same text has the last word.
        for old in sorted(pasted, key=lambda old: old.source.strip() == cell.source.strip()):
            for name, picture in old.attachments.items():
                if cell.cell_type == "markdown" and f"attachment:{name}" in unquote(cell.source):
                    cell.setdefault("attachments", NotebookNode())[name] = picture


def _files_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)


def _text_of(path: Path) -> str | None:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else None


def _write(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink()
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
