"""A slip costs once, on the card and in grading alike, and the second run gives nothing away."""

import pytest

from course_lib.checking import carry, plain
from course_lib.checking.finding import visible_key, visible_keys
from course_lib.checking.notebook import run_check, run_checks
from course_lib.checking.observe import observe
from tests.checking.notebooks import EXERCISES, card, edited, graded, notebook

WRONG_SCORES = "def true_class_scores(scores, y):\n    return scores.max(axis=1)"


def broken(name, body="return None"):
    return f"def {name}(*args, **kwargs):\n    {body}"


@pytest.mark.parametrize("body", ["return None", "raise NotImplementedError()"])
@pytest.mark.parametrize("name", [name for name in EXERCISES if visible_key(name).helper_calls])
def test_every_reference_keeps_its_points_whichever_helper_is_wrong(name, body):
    for helper in run_check(visible_key(name), notebook(name)).uses:
        for report in (card(name, broken(helper, body)), graded(name, broken(helper, body))):
            assert (report.share, report.waits_for) == (1, [helper])
            assert f"It calls `{helper}`" in report.text()


def test_one_slip_in_lesson_3_costs_its_own_point_alone():
    namespace = notebook("margin_matrix", WRONG_SCORES)
    own = dict(namespace)
    reports = run_checks(visible_keys("03_vectorization"), namespace)
    assert {name for name, report in reports.items() if report.share < 1} == {"true_class_scores"}
    assert namespace == own


SOLVERS = [
    """
    def solve_dual(K, y, C=np.inf, tol=1e-3):
        a = np.zeros_like(y)
        while True:
            b = wanted_biases(a, K, y)
            i, j = choose_pair(a, b, y, C=C)
            a = pair_step(alpha=a, wanted=b, K=K, y=y, i=i, j=j, C=C)
            if b[i] - b[j] < tol:
                return a
    """,
    """
    def solve_dual(K, y, C=np.inf, tol=1e-3):
        alpha, wanted = np.zeros(len(y)), y.astype(float)
        for _ in range(2000):
            i, j = choose_pair(alpha, wanted, y, C)
            if wanted[i] - wanted[j] <= tol:
                return alpha
            new = pair_step(alpha, wanted, K, y, i, j, C)
            alpha, wanted = new, wanted - K.dot((new - alpha) * y)
    """,
]
BY_SAMPLE = """
    def svm_loss_naive(W, X, y, reg):
        loss = sum(np.maximum(0, s - s[k] + 1).sum() - 1 for s, k in zip(X @ W, y))
        dW = sum(weight_gradient_single(W, X[i, :], int(y[i])) for i in range(len(y)))
        return loss / len(y) + reg * np.sum(W * W), dW / len(y) + 2 * reg * W
"""


@pytest.mark.parametrize(
    ("name", "helper", "cell"),
    [
        *(("solve_dual", h, cell) for cell in SOLVERS for h in ("pair_step", "choose_pair")),
        ("svm_loss_naive", "score_gradient_single", BY_SAMPLE),
    ],
)
def test_other_styles_are_carried_too(name, helper, cell):
    cells = (broken(helper), cell)
    assert card(name, *cells).share == graded(name, *cells).share == 1


def test_a_helpers_loop_is_not_charged_to_its_callers():
    loop = (
        "def true_class_scores(scores, y):\n    return np.array([s[k] for s, k in zip(scores, y)])"
    )
    assert (card("true_class_scores", loop).share, graded("margin_matrix", loop).share) == (0.5, 1)


def test_a_callers_own_slip_still_costs_and_is_named():
    name = "svm_loss_vectorized"
    cells = (WRONG_SCORES, edited(name, ("2 * reg", "reg")))
    for report in (card(name, *cells), graded(name, *cells)):
        assert (report.score, report.mistakes) == (5, ["penalty_gradient_lacks_2"])
        assert not report.undecided


def test_without_a_record_of_its_calls_a_caller_is_not_blamed():
    cells = (
        WRONG_SCORES,
        edited("margin_matrix", ("(scores, y)[:, None] + 1", "(scores - 1, y)[:, None]")),
    )
    for report in (card("margin_matrix", *cells), graded("margin_matrix", *cells)):
        assert (report.share, report.undecided, report.mistakes) == (0, True, [])
        assert "cannot tell whether" in report.text()


def test_a_caller_that_is_still_unwritten_leaves_no_doubt():
    cell = "def margin_matrix(s, y):\n    true_class_scores(s, y)\n    raise NotImplementedError"
    assert not card("margin_matrix", broken("true_class_scores", "1 / 0"), cell).undecided


def test_a_helper_earns_nothing_by_calling_its_caller():
    circular = "def true_class_scores(scores, y):\n    return margin_matrix(scores, y)[:, 0]"
    assert graded("true_class_scores", circular).share == 0


def test_nothing_that_the_second_run_says_reaches_the_report():
    leaky = """
        def margin_matrix(scores, y):
            own = true_class_scores(scores, y)
            if own is not None:
                print("LEAK", own)
                raise ValueError(f"LEAK {own}")
    """
    report = graded("margin_matrix", broken("true_class_scores"), leaky)
    assert report.share == 0
    assert "LEAK" not in report.text() + report.html()


def test_a_second_task_holds_no_result_in_the_clear():
    key = visible_key("margin_matrix")
    task = plain.dumps(carry.second_task(key)["stand_ins"])
    results = key.helper_calls["true_class_scores"]["results"]
    assert results
    assert "$array" not in task
    assert not any(digest in task for digest in results)


@pytest.mark.parametrize("forged", [None, 3, {"stopped": "LEAK"}, {"calls": [7], "unrecorded": []}])
def test_a_forged_second_observation_earns_nothing(forged):
    keys = {key.name: key for key in visible_keys("03_vectorization")}
    namespace = notebook("margin_matrix", WRONG_SCORES)
    reports = {
        name: run_check(keys[name], namespace) for name in ("true_class_scores", "margin_matrix")
    }
    report = carry.settle(keys, reports, {"margin_matrix": forged})["margin_matrix"]
    assert report.share == 0
    assert "LEAK" not in report.text()
    assert "unrecorded" not in observe(keys["margin_matrix"].task(), namespace)
