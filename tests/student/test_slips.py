"""What a beginner types around the checks, in IPython itself."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib import display
from course_lib.checking.lesson_files import source
from tests.student.notebooks import RIGHT, WRONG, cell, release

STUB = "def add_bias_column(X):\n    raise NotImplementedError()"
NOT_CHECKED = "Your latest `add_bias_column` has not been checked"


@pytest.fixture
def shell(tmp_path):
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path), user_ns={})
    shell.run_cell("import numpy as np\nfrom course_lib.checking import *", store_history=True)
    return shell


@pytest.mark.parametrize("before", ["", STUB, WRONG, RIGHT])
@pytest.mark.parametrize(
    "broken", [RIGHT[:-1], RIGHT.replace("    ", ""), f"{RIGHT}; break", RIGHT.replace(":", "")]
)
def test_a_cell_that_python_refused_is_not_taken_for_the_one_before(
    shell, monkeypatch, before, broken
):
    shown = []
    monkeypatch.setattr(display, "publish", lambda bundle: shown.append(bundle["text/plain"]))

    def told(*cells):
        for text in (*cells, "told = check('add_bias_column').text(); score_card('01')"):
            shell.run_cell(text, store_history=True)
        return shell.user_ns["told"], shown[-1]

    check, card = told(before, broken)
    assert NOT_CHECKED in check and NOT_CHECKED in card and "Replace the line" not in check
    assert ("the version before" in check) == (before in (WRONG, RIGHT))
    check, card = told(f"%pwd\n{RIGHT}\nreturn", "an unrelated ( slip")
    assert check == "add_bias_column: 1 of 1 point." and NOT_CHECKED not in card


@pytest.mark.parametrize("typed", ["", "1", '"exercise 1"', '"the_function_name"'])
def test_hint_offers_this_lessons_exercises_before_any_has_run(notebook, run, typed):
    shown = run(f"hint({typed})")
    assert 'hint("hinge_loss_single")' in shown and "ball_dual" not in shown


def test_practice_says_when_a_lesson_has_none(run):
    assert "has no problems" in run('practice("10")')
    assert "Which lesson" in run('practice("99")')


def test_lesson_two_may_call_lesson_ones_penalty(run):
    given = release("02_naive_loop")
    answer = """
from course_lib.reference.naive_loop import weight_gradient_single
def svm_loss_naive(W, X, y, reg):
    loss = np.mean([hinge_loss_single(x @ W, label) for x, label in zip(X, y)])
    dW = np.mean([weight_gradient_single(W, x, label) for x, label in zip(X, y)], axis=0)
    return loss + l2_penalty(W, reg), dW + 2 * reg * W
"""
    shown = run(source(cell(given, "setup")), answer, "score_card('02')")
    assert "svm_loss_naive: 6 of 6" in shown
