"""`check`, `hint` and `score_card` as a student meets them."""

import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from nbgrader.validator import Validator

from autograder.course import PACKAGE_ROOT
from course_lib.checking import check, hint, score_card
from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import run_check
from tests.checking.notebooks import edited, notebook

CELLS = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in [
    "from course_lib.checking import check",
    "check('l2_penalty')\\nx = 1",
    "check('add_bias_column'); check('hinge_loss_single');",
    "print(check('softmax_loss_single'))",
    "check('predict')",
    "check('svm_los')",
]:
    shell.run_cell(cell, store_history=True)
"""


def test_a_check_is_shown_once_wherever_it_stands_in_its_cell():
    run = subprocess.run([sys.executable, "-c", CELLS], capture_output=True, cwd=PACKAGE_ROOT)
    shown = run.stdout.decode(errors="replace")
    names = [line.split(":")[0] for line in shown.splitlines() if "not attempted" in line]
    assert names == ["l2_penalty", "add_bias_column", "hinge_loss_single", "softmax_loss_single"]
    assert 'check("svm_loss_naive")' in shown
    assert "Traceback" not in shown


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda: hint("svm_loss"), '`hint("svm_loss_naive")`, `hint("svm_loss_vectorized")`'),
        (lambda: hint(3), "An exercise goes by its function"),
        (lambda: hint("predict", "2"), "Hint 2 of 2"),
        (lambda: score_card("02"), "0 of 11 autograded points"),
        (lambda: score_card(2), "○ Challenge, "),
        (lambda: score_card("second"), '`score_card("02_naive_loop")`'),
    ],
)
def test_a_name_that_is_not_quite_right_gets_help(call, text, capsys):
    call()
    assert text in capsys.readouterr().out


def test_validate_does_not_call_an_untouched_exercise_partial_credit(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    score = repr(check("l2_penalty"))
    outputs = [
        nbformat.v4.new_output("stream", name="stderr", text=capsys.readouterr().err),
        nbformat.v4.new_output("execute_result", {"text/plain": score}),
    ]
    metadata = {"nbgrader": {"grade": True, "points": 1, "grade_id": "check"}}
    cell = nbformat.v4.new_code_cell("check", outputs=outputs, metadata=metadata)
    assert Validator()._extract_error(cell).startswith("l2_penalty: not attempted yet.")


@pytest.mark.parametrize(
    ("points", "headlines"),
    [(10, ["10 of 10 points.", "8.33 of 10 points."]), (0, ["right.", "not right yet."])],
)
def test_a_check_follows_the_lessons_points(points, headlines):
    name = "svm_loss_naive"
    key = replace(visible_key(name), points=points)
    cells = [edited(name), edited(name, ("2 * reg", "reg"))]
    found = [run_check(key, notebook(name, cell)).headline for cell in cells]
    assert found == [f"{name}: {text}" for text in headlines]
