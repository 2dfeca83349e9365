import re

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import CourseError
from autograder.execution import launch
from autograder.grading.one_notebook import check_notebook
from tests.execution.notebooks import write_notebook


@pytest.fixture(autouse=True)
def outside_any_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(path):
    result = CliRunner().invoke(app, ["check", str(path)])
    score, most = re.search(r"([\d.]+) of ([\d.]+) autograded", result.output).groups()
    return result.exit_code, float(score) / float(most), result.output


@pytest.mark.parametrize("can_fork", {False, launch.CAN_FORK})
def test_right_answers_exit_with_0_and_leave_nothing_behind(tmp_path, monkeypatch, can_fork):
    monkeypatch.setattr(launch, "CAN_FORK", can_fork)
    path = write_notebook(tmp_path / "my work (1).ipynb")
    before = path.read_bytes()
    assert check(path)[:2] == (0, 1)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_untouched_release_earns_nothing(tmp_path):
    code, share, output = check(write_notebook(tmp_path / "a.ipynb", solved=False))
    assert (code, share) == (1, 0)
    assert "not attempted" in output


def test_one_wrong_answer_exits_with_1_and_is_diagnosed(tmp_path):
    wrong = "def hinge_loss_single(scores, label, delta=1.0):\n    return 1 // 0"
    code, share, output = check(write_notebook(tmp_path / "a.ipynb", wrong))
    assert code == 1 and 0 < share < 1
    assert "`ZeroDivisionError` at `return 1 // 0`" in output


@pytest.mark.parametrize(
    ("content", "message"), [("{", "is damaged"), ('{"cells": []}', "does not look like")]
)
def test_what_is_no_lesson_is_named(tmp_path, content, message):
    path = tmp_path / "a.ipynb"
    path.write_text(content)
    with pytest.raises(CourseError, match=f"a.ipynb {message}"):
        check_notebook(path)
