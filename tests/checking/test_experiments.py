"""An answer that passes its check works in the experiments, or is told what to change."""

import numpy as np
import pytest

from course_lib.checking.waiting import gave_up
from course_lib.playground.guard import Trouble, call
from tests.checking.notebooks import card, edited, graded, notebook

AS_MATRIX = "def wanted_biases(alpha, K, y): return np.asmatrix(y - K @ (alpha * y))"
IMPORTS = "from course_lib.checking import check, ready"
K, Y = np.array([[1.0, 2.0], [2.0, 4.0]]), np.array([-1.0, 1.0])


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_an_experiment_gets_a_flat_array_and_a_check_the_students_own_function():
    names = notebook("wanted_biases", AS_MATRIX, IMPORTS)
    own = names["wanted_biases"]
    assert eval("ready('wanted_biases')", names)
    result = names["wanted_biases"](np.zeros(2), K, Y)
    assert type(result) is np.ndarray and result.tolist() == [-1, 1]
    exec("def recover_bias(*problem): return wanted_biases(*problem)", names)
    assert isinstance(names["recover_bias"](np.zeros(2), K, Y), np.matrix)
    assert eval("check('wanted_biases')", names).share == 1
    assert names["wanted_biases"] is own


def test_an_answer_with_plain_results_is_left_alone():
    names = notebook("wanted_biases", IMPORTS)
    own = names["wanted_biases"]
    assert eval("ready('wanted_biases')", names) and names["wanted_biases"] is own


def test_an_experiment_can_give_a_keyword_only_argument_by_position():
    cell = edited("hinge_loss_single", ("int, delta", "int, *, delta"))
    names = notebook("hinge_loss_single", cell, IMPORTS)
    assert eval("ready('hinge_loss_single')", names)
    assert names["hinge_loss_single"](np.zeros(2), 0, 3.0) == 3


@pytest.mark.parametrize(
    ("name", "limit", "ending", "share"),
    [
        ("solve_dual", "1000", "raise", 0.75),
        ("solve_dual", "MOST", "raise", 0.75),
        ("solve_dual", "50 * len(y)", "raise", 0.75),
        ("solve_dual", "10**3", "return alpha  #", 0.75),
        ("solve_dual", "20 + 10**4", "raise", 1),
        ("solve_regression_dual", "1000", "return beta  #", 0.75),
        ("solve_regression_dual", "20 + 10**4", "raise", 1),
    ],
)
def test_a_solver_needs_a_limit_that_will_do_for_the_experiments(name, limit, ending, share):
    old = f"{2 if name == 'solve_dual' else 5}_000 * len(y)"
    data = "MOST = 5000; C = np.float64(50)"
    cells = (data, edited(name, (old, limit), ("raise Runtime", f"{ending} Runtime")))
    for report in (card(name, *cells), graded(name, *cells)):
        assert (report.share, "100,000 steps" in report.text()) == (share, share < 1)


def test_a_solver_that_gives_up_in_an_experiment_is_told_to_raise_its_limit():
    names = notebook("solve_dual", edited("solve_dual", ("2_000 * len(y)", "100")))
    names["solve_dual"].__globals__["__name__"] = "__main__"
    X = np.random.default_rng(0).normal(size=(40, 2))
    with pytest.raises(Trouble, match="100,000 steps"):
        call(names["solve_dual"], X @ X.T, np.resize(Y, 40), 10.0, 1e-6, gives=(40,))
    assert gave_up(RuntimeError("of some other code")) is None
