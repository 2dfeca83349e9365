"""Runs a source notebook among the files that students get, and keeps the outputs worth storing."""

import hashlib
import subprocess
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import Files, own_files, write_files
from autograder.lessons.waiting import bar

# So that a lesson stores the same by-hand problem each time.
_AT_START = "from course_lib.checking import practice; practice.random.seed(0); del practice"
# Last, because a later cell may have spoilt an answer that passed its check.
_ALL_RIGHT = """\
from course_lib.checking.finding import visible_key as _key
from course_lib.checking.notebook import run_check as _run

for _name in {names!r}:
    _report = _run(_key(_name), globals())
    assert _report.share == 1, _report.text()"""


def refresh(
    lesson: LessonFolder,
    notebook: NotebookNode,
    stored: NotebookNode | None,
    recorded: dict[str, str],
    execute: bool | None,
) -> None:
    """Gives `notebook` outputs: the stored ones, or with `execute` or after a change, new ones."""
    files = own_files(lesson)
    ran = ""
    if stored is not None:
        _keep_outputs(stored, notebook)
        has_run = any(cell.get("execution_count") for cell in stored.cells)
        ran = stored.metadata.get("svm_course", {}).get("ran", has_run * _digest(stored, {}))
    now = _digest(notebook, files)
    if execute or (execute is None and ran != now):
        keys = {f"keys/{name}": text.encode() for name, text in recorded.items()}
        _execute(lesson, notebook, files | keys)
        ran = now
    notebook.metadata.svm_course.ran = ran


def _digest(notebook: NotebookNode, files: Files) -> str:
    """Of all that the outputs depend on, outside the library."""
    code = [
        (cell.source.strip(), float(cell.metadata.get("nbgrader", {}).get("points", 0)))
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]
    digest = hashlib.sha256(repr((code, list(files))).encode())
    for content in files.values():
        digest.update(content)
    return digest.hexdigest()[:16]


def _keep_outputs(stored: NotebookNode, notebook: NotebookNode) -> None:
    old, new = ([c for c in book.cells if c.cell_type == "code"] for book in (stored, notebook))
    unchanged = [cell.source for cell in old] == [cell.source for cell in new]
    by_source = {cell.source: cell for cell in old}
    for index, cell in enumerate(new):
        if twin := old[index] if unchanged else by_source.get(cell.source):
            cell.outputs, cell.execution_count = twin.outputs, twin.execution_count


def _execute(lesson: LessonFolder, notebook: NotebookNode, files: Files) -> None:
    from course_lib.widgets.live import WIDGET_VIEW  # Slow to import, and most builds run nothing.

    last = nbformat.v4.new_code_cell(_ALL_RIGHT.format(names=list(lesson.placed)))
    running = nbformat.v4.new_notebook(metadata=notebook.metadata.copy())
    running.cells = [*notebook.cells, last]
    with (
        tempfile.TemporaryDirectory(dir=lesson.course.private) as root,
        bar(None, lesson.name, "cells", len(running.cells)) as progress,
    ):
        # Laid out as a course is, which is how `check` finds a lesson's own keys.
        folder = Path(root, "solutions", lesson.name)
        (folder / "keys").mkdir(parents=True)
        write_files(files, folder)
        client = NotebookClient(
            running,
            extra_arguments=[f"--IPKernelApp.exec_lines={_AT_START}"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            on_cell_start=lambda **cell: progress.update(),
        )
        try:
            # A cell's errors arrive as outputs. The kernel's own stderr holds only its notices.
            client.execute(cwd=folder, stderr=subprocess.DEVNULL)
        except (CellExecutionError, DeadKernelError) as error:
            if last.outputs:
                failure = f"does not pass its own checks.\n{last.outputs[-1].evalue}"
            else:
                failure = f"does not run to its end.\n{strip_ansi(str(error))}"
            raise CourseError(f"The solution of {lesson.name} {failure}") from error
    for cell in notebook.cells:
        # Images from a data set are not ours to pass on, so only their alt text is stored.
        photographs = "photographs" in cell.metadata.get("tags", [])
        kept = ("text/plain",) if photographs else ("image/png", "text/plain")
        if "outputs" in cell:
            # A widget is dead without its kernel. Its still picture is an output of its own.
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                # The HTML repeats the picture.
                output.data = {kind: output.data[kind] for kind in kept}
