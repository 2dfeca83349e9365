"""`python -m tests.colab PYTHON [LESSON ...]` runs solved handouts in a kernel of that Python.

.ci/colab calls it with an environment that has Colab's versions, and not the course.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from autograder.course import Course
from autograder.lessons.handout import gather_handout
from course_lib.widgets.live import WIDGET_VIEW
from tests.shipped import LESSONS

# A widget only logs what goes wrong in its callbacks, so here they are called directly.
USE_THE_WIDGETS = """
import gc, os, course_lib, ipywidgets

assert os.path.samefile(course_lib.__path__[0], "course_lib")
for thing in [thing for thing in gc.get_objects() if issubclass(type(thing), ipywidgets.Widget)]:
    if isinstance(thing, ipywidgets.SelectionSlider):
        thing.index = 0
    elif isinstance(thing, (ipywidgets.IntSlider, ipywidgets.FloatSlider)):
        thing.value = thing.min
    elif hasattr(thing, "scene"):
        events = [{"do": kind} for kind in thing.frame["buttons"]] + [{"do": "delete", "point": 0}]
        thing._answer(thing, {"ticket": "t", "events": events}, [])
        assert not thing.frame["trouble"], thing.frame["sentence"]
"""


def solved(lesson):
    notebook = nbformat.read(Course.bundled().source_notebook(lesson), 4)
    for cell in notebook.cells:
        cell.source = cell.source.partition("### BEGIN HIDDEN TESTS")[0]
    return notebook


def faults(python, lesson):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gather_handout(Course.bundled(), lesson).write_zip(folder / "handout.zip")
        with zipfile.ZipFile(folder / "handout.zip") as handout:
            handout.extractall(folder)
        for earlier in LESSONS[: LESSONS.index(lesson)]:
            nbformat.write(solved(earlier), folder / f"{earlier}.ipynb")
        notebook = solved(lesson)
        notebook.cells.append(nbformat.v4.new_code_cell(USE_THE_WIDGETS, id="widgets"))
        execute(notebook, python, folder)
        return [*unmet_requirements(python, folder), *faulty_outputs(notebook)]


def execute(notebook, python, folder):
    kernel = AsyncKernelManager(transport="ipc", ip=str(folder / "kernel"))
    kernel.kernel_spec.argv = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    # With no CIFAR-10, the lessons use the digits.
    settings = {"SVM_COURSE_DATA": str(folder), "SVM_COURSE_OFFLINE": "1", "PYTHONPATH": ""}
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    NotebookClient(notebook, kernel, allow_errors=True, store_widget_state=False).execute(
        cwd=folder, env=os.environ | settings | threads, stderr=subprocess.DEVNULL, cleanup_kc=True
    )


def unmet_requirements(python, folder):
    command = [python, "-m", "pip", "install", "--dry-run", "--no-index", "-r", "requirements.txt"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode or "Would install" in done.stdout:
        yield f"requirements.txt does not allow these versions: {done.stderr or done.stdout}"


def faulty_outputs(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        texts = [output.get("data", {}).get("text/plain", "") for output in cell.outputs]
        for output, text in zip(cell.outputs, texts, strict=True):
            if output.output_type == "error":
                yield f"cell {cell.id}: {output.ename}: {output.evalue}"
            elif output.get("name") == "stderr" or "is waiting for" in text:
                yield f"cell {cell.id}: {text or output.text}"
        points = cell.metadata.get("nbgrader", {}).get("points")
        if points and texts[-1:] not in ([f"{points:g}"], [str(float(points))]):
            yield f"cell {cell.id}: {texts[-1:]} is not {points} points"
    if not any(WIDGET_VIEW in out.get("data", {}) for cell in cells for out in cell.outputs):
        yield "no widget was shown"


def main(python, *wanted):
    lessons = [lesson for lesson in LESSONS if lesson.startswith(wanted or "")]
    failed = not lessons
    with ProcessPoolExecutor() as pool:
        for lesson, found in zip(lessons, pool.map(partial(faults, python), lessons), strict=True):
            print(f"{lesson}: {'FAILED' if found else 'ok'}", *found, sep="\n    ", flush=True)
            failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
