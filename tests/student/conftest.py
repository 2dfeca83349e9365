import pytest

from autograder.student.work_folder import copy_lessons
from course_lib import display
from tests.student.notebooks import HINGE


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """The first lesson in a fresh work folder, as JupyterLab runs it."""
    copy_lessons(tmp_path / "work")
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("JPY_SESSION_NAME", f"{HINGE}.ipynb")
    return tmp_path / "work" / f"{HINGE}.ipynb"


@pytest.fixture
def run(monkeypatch):
    """Runs cells in one namespace, and returns the text that the last one showed."""
    shown, names = [], {}
    monkeypatch.setattr(display, "publish", lambda bundle: shown.append(bundle["text/plain"]))
    exec("import numpy as np\nfrom course_lib.checking import *", names)

    def run(*cells):
        for text in cells:
            shown.clear()
            exec(text, names)
        return "\n".join(shown)

    return run
