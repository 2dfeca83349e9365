"""nbgrader's own commands say what `svm-course` says."""

import json
import re

import pytest
from nbgrader.apps.validateapp import ValidateApp
from nbgrader.validator import Validator

from tests import commands
from tests.classroom.helpers import ONE, work
from tests.grading.test_nbgrader import api_of


def test_nbgraders_feedback_never_gives_an_unmarked_answer_a_zero(course, graded):
    graded({"ann/a.ipynb": work()})
    assert api_of(course).generate_feedback(ONE)["success"]
    page = (course.feedback / "ann" / ONE / f"{ONE}.html").read_text(encoding="utf-8")
    assert "not marked yet" in page and "so far, not final" in page
    assert not re.search(r"0(\.0)? / 2", page)


@pytest.mark.parametrize(
    ("names", "code"),
    [(["right[1].ipynb"], 0), (["wrong.ipynb", "right*"], 1), (["right*", "lost.ipynb"], 1)],
)
def test_validate_fails_when_a_notebook_does(course, monkeypatch, names, code):
    (course.root / "right[1].ipynb").write_bytes(work())
    wrong = json.loads(work())
    error = {"output_type": "error", "ename": "AssertionError", "evalue": "", "traceback": []}
    wrong["cells"][2]["outputs"] = [error]
    (course.root / "wrong.ipynb").write_text(json.dumps(wrong))
    monkeypatch.chdir(course.root)
    # The saved outputs spare a kernel.
    monkeypatch.setattr(Validator, "_preprocess", lambda self, notebook: notebook)
    app = ValidateApp(config=course.config(), extra_args=names)
    try:
        app.start()
    except SystemExit as stop:
        assert stop.code == code
    else:
        assert code == 0


@pytest.mark.thorough
def test_validate_from_the_command_line(course):
    (course.root / "wrong.ipynb").write_bytes(work().replace(b"return 2 * x", b"return x"))
    assert "FAILED" in commands.run("nbgrader", "validate", "wrong.ipynb", cwd=course.root, code=1)
