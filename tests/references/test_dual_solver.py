"""Lesson 08's references against outside oracles, and the numbers in its prose."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

from autograder.lessons.record import record
from course_lib.black_box import find_optimum
from course_lib.checking.calling import by_position
from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import run_check
from course_lib.checking.rules.dual_solver_challenge import STEP_BUDGET
from course_lib.plots.dual_solver import describe, objective_bounds
from course_lib.reference import dual_solver as smo
from course_lib.reference.max_margin import solve_primal
from course_lib.widgets.dual_solver import explore_steps, record_steps
from tests.shipped import folder_of

LESSON = folder_of("08_dual_solver")
platts_step, violation = LESSON.module("gallery").platts_step, LESSON.module("gallery").violation

seeds = st.integers(0, 2**32)


def on_a_line(x, y):
    return np.outer(x, x).astype(float), np.array(y, float)


LINE = on_a_line([0, 4, 6], [-1, 1, 1])
MIXED = on_a_line([0, 1, 2, 4], [-1, 1, -1, 1])


def cloud(seed, apart=0.5):
    rng = np.random.default_rng(seed)
    y = np.append([1.0, -1.0], rng.choice([1, -1], 10))
    X = rng.uniform(-1, 1, (12, 3))
    X[:, 0] += apart * y
    return X, X @ X.T, y


def objective(alpha, K, y):
    return alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2


@settings(max_examples=30)
@given(seeds, st.sampled_from([0.05, 1, 10, np.inf]))
def test_solver_agrees_with_libsvm(seed, C):
    X, K, y = cloud(seed, apart=1.3 if np.isinf(C) else 0.5)
    peer = SVC(kernel="linear", C=min(C, 1e6), tol=1e-7, max_iter=10**6).fit(X, y)
    alpha = smo.solve_dual(K, y, C, tol=1e-6)
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert alpha @ y == pytest.approx(0, abs=1e-10)
    assert (alpha * y) @ X == pytest.approx(peer.coef_[0], abs=1e-3)
    assert smo.recover_bias(alpha, K, y, C) == pytest.approx(peer.intercept_[0], abs=1e-3)
    if (norm := np.linalg.norm(peer.coef_)) > 0.01:
        assert 1 / smo.margin_from_alpha(alpha, K, y) == pytest.approx(norm, abs=1e-3)


@given(seeds)
def test_pair_step_is_the_best_feasible_point_of_its_line(seed):
    _, K, y = cloud(seed)
    rng = np.random.default_rng(seed)
    alpha, (i, j) = rng.uniform(0, 1, 12), rng.choice(12, 2, replace=False)
    direction = y * (np.eye(12)[i] - np.eye(12)[j])
    ends = np.sort([np.array([-alpha[k], 1 - alpha[k]]) / direction[k] for k in (i, j)])
    best = minimize_scalar(
        lambda t: -objective(alpha + t * direction, K, y),
        bounds=(ends[:, 0].max(), ends[:, 1].min()),
    )
    new = smo.pair_step(alpha, smo.wanted_biases(alpha, K, y), K, y, i, j, 1.0)
    assert new == pytest.approx(alpha + best.x * direction, abs=1e-4)


def test_the_three_steps_by_hand():
    K, y = LINE
    alpha = np.zeros(3)
    for pair, wanted, after in [
        ((2, 0), [-1, 1, 1], [1 / 18, 0, 1 / 18]),
        ((1, 2), [-1, -1 / 3, -1], [1 / 18, 1 / 18, 0]),
        ((1, 0), [-1, 1 / 9, -1 / 3], [1 / 8, 1 / 8, 0]),
    ]:
        wanted = np.array(wanted)
        assert smo.wanted_biases(alpha, K, y) == pytest.approx(wanted)
        assert wanted[list(smo.choose_pair(alpha, wanted, y))] == pytest.approx(wanted[list(pair)])
        alpha = smo.pair_step(alpha, wanted, K, y, *pair)
        assert alpha == pytest.approx(after)
    assert smo.wanted_biases(alpha, K, y) == pytest.approx([-1, -1, -2])


def test_misconception_average_b_over_all_support_vectors():
    alpha = smo.solve_dual(*MIXED, C=1, tol=1e-9)
    assert alpha == pytest.approx([3 / 8, 1, 1, 3 / 8])
    assert smo.recover_bias(alpha, *MIXED, C=1) == pytest.approx(-1)
    assert smo.wanted_biases(alpha, *MIXED)[alpha > 0].mean() == pytest.approx(-0.875)
    hard = smo.solve_dual(*LINE)
    assert smo.wanted_biases(hard, *LINE)[hard > 0].mean() == pytest.approx(-1)


def test_without_a_free_support_vector_b_lies_in_an_interval():
    K, y = MIXED
    alpha = smo.solve_dual(K, y, C=0.1)
    assert alpha == pytest.approx([0.1] * 4)
    assert smo.recover_bias(alpha, K, y, C=0.1) == pytest.approx(-0.6)
    biases = np.array([-1.01, -1, -0.6, -0.2, -0.19])
    losses = np.maximum(0, 1 - y * (K @ (alpha * y) + biases[:, None])).sum(axis=1)
    assert list(np.isclose(losses, losses.min())) == [False, True, True, True, False]


def test_misconception_squared_norm_is_always_the_sum_of_alpha():
    capped, hard = smo.solve_dual(*MIXED, C=1, tol=1e-9), smo.solve_dual(*LINE)
    assert smo.margin_from_alpha(capped, *MIXED) ** -2 == pytest.approx(0.25)
    assert capped.sum() == pytest.approx(2.75)
    assert smo.margin_from_alpha(hard, *LINE) ** -2 == pytest.approx(hard.sum())


def test_the_prediction():
    margin = smo.margin_from_alpha(smo.solve_dual(*LINE, C=0.1), *LINE)
    assert margin == pytest.approx(smo.prediction_capped_margin())


def test_the_written_question():
    X, y = np.array([[0, 0], [0, 1], [2, 0], [2, 1.0]]), np.array([-1, -1, 1, 1.0])
    for alpha, wanted, gap in [
        (np.array([0.4, 0.1, 0.4, 0.1]), [-1, -1, -1, -1], 0),
        (np.array([0.5, 0, 0, 0.5]), [-1, -1.5, -1, -1.5], 0.5),
    ]:
        assert smo.wanted_biases(alpha, X @ X.T, y) == pytest.approx(wanted)
        i, j = smo.choose_pair(alpha, np.array(wanted), y)
        assert wanted[i] - wanted[j] == gap


def test_on_xor_alpha_grows_until_the_solver_gives_up_or_meets_a_cap():
    X, y = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1.0]]), np.array([-1, -1, 1, 1.0])
    assert smo.solve_dual(X @ X.T, y, C=3) == pytest.approx([3] * 4)
    history = record_steps(smo.solve_dual, X @ X.T, y, limit=40)
    assert len(history) == 41
    assert history[-1].min() > 19
    with pytest.raises(RuntimeError, match="cap C"):
        smo.solve_dual(X @ X.T, y)


def test_recording_leaves_the_notebook_alone_and_the_gap_closes():
    X, K, y = cloud(0, apart=1.3)
    step = smo.pair_step
    dual, primal = objective_bounds(X, y, record_steps(smo.solve_dual, K, y))
    assert smo.pair_step is step
    assert (np.diff(dual) > 0).all()
    assert dual[-1] <= primal.min() + 1e-12 < dual[-1] * 1.01


def test_recording_takes_a_solver_whose_cap_is_keyword_only():
    names = {"pair_step": lambda: np.ones(2)}
    exec("def solve_dual(K, y, *, C, tol=1e-3): pair_step()", names)
    solver = by_position(names["solve_dual"], visible_key("solve_dual").parameters)
    assert np.array_equal(record_steps(solver, np.eye(2), np.array([1, -1])), [[0, 0], [1, 1]])


def test_recording_does_not_run_a_solver_that_it_could_not_stop():
    names = {"pair_step": None, "sizes": []}
    exec("def solve_dual(K, y, C): sizes.append(len(y))", names)
    record_steps(names["solve_dual"], *MIXED, limit=3)
    assert names["sizes"] == [2]


def test_scikit_learns_steps_stand_in_for_a_solver_with_its_step_written_inline():
    X, K, y = cloud(0, apart=1.3)
    history = record_steps(lambda K, y, C: np.zeros(len(y)), K, y)
    dual, primal = objective_bounds(X, y, history)
    assert describe(history) == f"scikit-learn, {len(history) - 1} steps"
    assert (np.count_nonzero(np.diff(history, axis=0), axis=1) == 2).all()
    assert dual[-1] == pytest.approx(primal.min(), rel=0.01)


def test_a_recording_says_whether_it_was_cut_off(monkeypatch):
    X, K, y = cloud(0, apart=1.3)
    steps = len(record_steps(smo.solve_dual, K, y)) - 1
    whole, cut = (record_steps(smo.solve_dual, K, y, limit=n) for n in (steps, steps - 1))
    assert describe(whole) == f"your solver, {steps} steps"
    assert describe(cut) == f"your solver, cut off after {steps - 1} steps"
    notes = []
    monkeypatch.setattr("course_lib.display.note", lambda title, *text: notes.append(title))
    monkeypatch.setattr("course_lib.widgets.dual_solver.explore", lambda draw, **controls: None)
    for history in (whole, cut):
        explore_steps(X, y, history)
    assert notes == [f"This run was cut off after {steps - 1} steps, before it had finished."]


@pytest.mark.parametrize("seed", range(4))
def test_the_second_order_path_starts_with_the_best_gain_and_ends_at_libsvms_optimum(seed):
    X, K, y = cloud(seed)
    path = smo.second_order_path(K, y, 2.0)
    peer = SVC(kernel="linear", C=2.0, tol=1e-6).fit(X, y)
    assert (path[-1] * y) @ X == pytest.approx(peer.coef_[0], abs=0.01)
    # From the start, the first positive point gains most with the negative one nearest to it.
    distances = np.where(y < 0, np.linalg.norm(X - X[0], axis=1), np.inf)
    assert list(np.flatnonzero(path[1])) == [0, distances.argmin()]


def test_the_challenges_gains_by_hand():
    X, y = np.array([[4.0], [0], [3]]), np.array([1.0, -1, -1])
    steps = [smo.pair_step(np.zeros(3), y, X @ X.T, y, 0, j) for j in (1, 2)]
    assert list(objective_bounds(X, y, steps)[0]) == [1 / 8, 2]


@pytest.mark.parametrize("seed", range(10))
def test_the_budget_of_steps_parts_the_two_rules_however_ties_are_broken(seed):
    rng, steepest = np.random.default_rng(seed), []
    for _, coordinates, C in LESSON.module("challenge").ZIGZAGS:
        order = rng.permutation(len(coordinates[0]))
        X, y = np.transpose(coordinates)[order], np.resize([1.0, -1.0], len(order))[order]
        assert len(smo.second_order_path(X @ X.T, y, C)) - 1 < 0.9 * STEP_BUDGET
        steepest.append(len(record_steps(smo.solve_dual, X @ X.T, y, C, limit=100)) - 1)
    assert max(steepest) > 2 * STEP_BUDGET


def checked(name, answer, secret=None):
    (exercise,) = [exercise for exercise in LESSON.exercises if exercise.name == name]
    return run_check(record(LESSON, exercise, secret), {name: answer})


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (lambda old, new, y: new + y, "balance is lost"),
        (lambda old, new, y: old - 1000 * (new - old), "has left [0, C]"),
        (lambda old, new, y: (old + new) / 2, "another step gains more"),
    ],
)
def test_an_unnamed_wrong_step_is_told_what_it_breaks(spoil, sentence):
    def pair_step(alpha, wanted, K, y, *rest):
        return spoil(alpha, smo.pair_step(alpha, wanted, K, y, *rest), y)

    assert sentence in str(checked("pair_step", pair_step))


def random_partners_in_loops(K, y, C=np.inf, tol=1e-3):
    points, alpha = range(len(y)), np.zeros(len(y))
    while violation(alpha, K, y, C) > tol:
        for i in points:
            j = random.choice([k for k in points if k != i])
            wanted = [y[p] - sum(alpha[k] * y[k] * K[p][k] for k in points) for p in points]
            alpha = platts_step(alpha, wanted, K, y, i, j, C)
    return alpha


def gradient_with_bisection(K, y, C=np.inf, tol=1e-3):
    Q, alpha = K * np.outer(y, y), np.zeros(len(y))
    while violation(alpha, K, y, C) > tol:
        point = alpha + (1 - Q @ alpha) / np.linalg.norm(Q, 2)
        low, high = -np.abs(point).max(), np.abs(point).max()
        for _ in range(40):
            shift = (low + high) / 2
            alpha = np.clip(point - shift * y, 0, C)
            low, high = (shift, high) if alpha @ y > 0 else (low, shift)
    return alpha


@pytest.mark.parametrize("solver", [random_partners_in_loops, gradient_with_bisection])
def test_methods_too_slow_for_the_gallery_earn_every_point(solver):
    report = checked("solve_dual", solver, "a secret")
    assert report.score == report.max_score


@pytest.mark.parametrize("lender", [solve_primal, find_optimum])
def test_help_from_an_earlier_lessons_solver_earns_nothing(lender):
    def solve_dual(K, y, C=np.inf, tol=1e-3):
        lender(np.eye(2), np.array([1.0, -1.0]))
        return random_partners_in_loops(K, y, C, tol)

    assert "costs all the points" in str(checked("solve_dual", solve_dual))


def test_handing_the_problem_to_dual_svm_earns_nothing():
    from course_lib.models import DualSVM

    def solve_dual(K, y, C=np.inf, tol=1e-3):
        values, vectors = np.linalg.eigh(K)
        model = DualSVM(C, tol=tol).fit(vectors * values.clip(0) ** 0.5, y)
        return np.bincount(model.support_, np.abs(model.dual_coef_[0]), len(y))

    report = checked("solve_dual", solve_dual)
    assert all(report.parts.values())
    assert report.score == 0
