"""nbval runs each solution notebook, and compares what it prints with what is stored."""

from pathlib import Path

import nbformat
import pytest

from autograder.course import Course
from course_lib.data import DataError, load_cifar10
from tests.commands import run
from tests.shipped import LESSONS

SLOW = ("05_sgd_cifar10", "10_features")
MASKS = Path(__file__).with_name("nbval.cfg")


def has_cifar10():
    try:
        load_cifar10()
    except DataError:
        return False
    return True


def nbval(notebook, folder, code=0):
    for cell in notebook.cells:
        if "dataset" in cell.metadata.get("tags", []) and not has_cifar10():
            cell.metadata.tags.append("nbval-ignore-output")
        for output in cell.get("outputs", []):
            # A fresh figure also comes as HTML, which is not stored.
            if "image/png" in output.get("metadata", {}):
                output.data["text/html"] = "FIGURE"
    nbformat.write(notebook, folder / "lesson.ipynb")
    options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", MASKS]
    return run(
        "pytest", "-q", "-p", "no:cacheprovider", *options, "lesson.ipynb", cwd=folder, code=code
    )


def stored(lesson):
    return nbformat.read(Course.bundled().source_notebook(lesson), 4)


@pytest.mark.parametrize(
    "lesson", [pytest.param(n, marks=[pytest.mark.thorough] * (n in SLOW)) for n in LESSONS]
)
def test_outputs_are_as_stored(lesson, tmp_path):
    notebook = stored(lesson)
    cells = sum(cell.cell_type == "code" for cell in notebook.cells)
    assert f"{cells} passed" in nbval(notebook, tmp_path)


def test_a_changed_reference_fails(tmp_path):
    notebook = stored("01_hinge_loss")
    (cell,) = (cell for cell in notebook.cells if cell.id == "l2_penalty")
    cell.source = cell.source.replace("reg * np.sum", "0.5 * reg * np.sum")
    assert "Cell outputs differ" in nbval(notebook, tmp_path, code=1)
