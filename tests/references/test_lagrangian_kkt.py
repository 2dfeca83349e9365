"""Lesson 07's references against outside oracles, and every identity that the lesson derives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, minimize
from sklearn.svm import SVC

from course_lib.black_box import find_optimum
from course_lib.plots.lagrangian_kkt import draw_newcomer
from course_lib.plots.style import figure
from course_lib.reference.lagrangian_kkt import (
    ball_dual,
    dual_objective,
    duality_gap,
    kkt_residuals,
    lagrangian,
    prediction_third_multiplier,
    weights_from_alpha,
)
from tests.references.test_max_margin import X_TWO, X_XOR, Y_TWO, Y_XOR, streets

HOLD = pytest.approx([0, 0, 0, 0], abs=1e-6)
Y_THREE = np.array([-1.0, 1.0, 1.0])
X_TOWNS = np.array([(3, 1), (0, 5), (1, 3), (5, 5), (7, 4), (3.5, 8)])
Y_TOWNS = np.repeat([-1.0, 1.0], 3)


def balanced(y, seed):
    alpha = np.random.default_rng(seed).uniform(0.1, 1, len(y))
    return alpha / np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())


@given(streets)
def test_libsvm_and_the_black_box_meet_the_conditions(problem):
    X, y = problem.X - problem.X.mean(axis=0), problem.y
    peer = SVC(kernel="linear", C=1e4, tol=1e-8).fit(X, y)
    alpha = np.zeros(len(y))
    alpha[peer.support_] = np.abs(peer.dual_coef_[0])
    assert weights_from_alpha(alpha, X, y) == pytest.approx(peer.coef_[0])
    assert max(kkt_residuals(peer.coef_[0], peer.intercept_[0], alpha, X, y)) < 1e-3
    optimum = find_optimum(problem.X, y)
    assert kkt_residuals(*optimum, problem.X, y) == HOLD
    assert optimum[2] == pytest.approx(problem.alpha, abs=1e-6)
    assert duality_gap(*optimum, problem.X, y) == pytest.approx(0, abs=1e-6)


@given(streets)
def test_the_lagrangians_slopes(problem):
    X, y, alpha = problem.X, problem.y, np.linspace(0.1, 1, len(problem.y))
    at = np.append(problem.w, problem.b)
    slopes = approx_fprime(at, lambda v: lagrangian(v[:-1], v[-1], alpha, X, y), 1e-6)
    expected = [*(problem.w - weights_from_alpha(alpha, X, y)), -alpha @ y]
    assert slopes == pytest.approx(expected, abs=1e-4)


@given(streets, st.integers(0, 99), st.floats(1, 5))
def test_substitution_weak_duality_and_the_two_parts_of_the_gap(problem, seed, k):
    X, y, w, b = problem.X, problem.y, k * problem.w, k * problem.b
    alpha = balanced(y, seed)
    reply, floor = weights_from_alpha(alpha, X, y), dual_objective(alpha, X @ X.T, y)
    assert lagrangian(reply, b, alpha, X, y) == pytest.approx(floor, abs=1e-8)
    assert floor - 1e-8 <= lagrangian(w, b, alpha, X, y) <= w @ w / 2 + 1e-8
    parts = np.sum((w - reply) ** 2) / 2 + alpha @ (y * (X @ w + b) - 1)
    assert duality_gap(w, b, alpha, X, y) == pytest.approx(parts, abs=1e-8)


def test_the_examples_by_hand():
    guess = (np.array([1.0]), -0.5, np.array([1.0, 0.5]), X_TWO, Y_TWO)
    assert lagrangian(*guess) == -0.25
    assert kkt_residuals(*guess) == (1, 0.5, 0, 1.25)
    assert np.hstack(find_optimum(X_TWO, Y_TWO)) == pytest.approx([0.5, -1, 1 / 8, 1 / 8])


def test_a_multiplier_and_its_room_may_both_be_zero():
    X = np.array([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0]])
    w, b, alpha = find_optimum(X, Y_THREE)
    assert alpha == pytest.approx([0.5, 0.5, prediction_third_multiplier()])
    assert X[2] @ w + b == pytest.approx(1)


@pytest.mark.parametrize("alpha", [[0.5, 0, 0.5, 0], [0.25] * 4])
def test_different_multipliers_give_the_same_optimal_weights(alpha):
    X, y = np.array([[0.0, 0], [0, 1], [2, 0], [2, 1]]), np.array([-1.0, -1, 1, 1])
    assert kkt_residuals(np.array([1.0, 0]), -1, np.array(alpha), X, y) == HOLD


def test_the_bias_sums_over_the_other_index_and_any_support_vector_gives_it():
    _, b, alpha = find_optimum(X_TOWNS, Y_TOWNS)
    K, signed, support = X_TOWNS @ X_TOWNS.T, alpha * Y_TOWNS, alpha > 1e-9
    biases = Y_TOWNS - K @ signed
    assert b == pytest.approx(-2.5)
    assert biases[support] == pytest.approx([b] * 3)
    assert np.abs(biases[~support] - b).min() > 0.1
    assert 1 - signed @ np.diag(K) == pytest.approx(-3.25)


@given(streets)
def test_the_squared_length_is_the_sum_of_alpha_at_the_optimum_and_not_elsewhere(problem):
    w, _, alpha = find_optimum(problem.X, problem.y)
    assert w @ w == pytest.approx(alpha.sum())
    doubled = weights_from_alpha(2 * alpha, problem.X, problem.y)
    assert doubled @ doubled == pytest.approx(2 * np.sum(2 * alpha))


@pytest.mark.parametrize(
    ("broken", "w", "b", "alpha"),
    [
        (0, [1, 0], -1, [0, 0, 0]),
        (1, [0, 0], 0, [0, 0, 0]),
        (2, [1, -1], -1, [1, 2, -1]),
        (3, [2, 0], -2, [1, 1, 0]),
    ],
)
def test_no_condition_follows_from_the_other_three(broken, w, b, alpha):
    X = np.array([[0.0, 0.0], [2.0, 0.0], [3.0, 1.0]])
    assert kkt_residuals(np.array(w), b, np.array(alpha), X, Y_THREE) == tuple(np.eye(4)[broken])


@pytest.mark.parametrize("t", [1.0, 1000.0])
def test_xor_is_stationary_but_infeasible_and_its_dual_has_no_top(t):
    assert dual_objective(np.full(4, t), X_XOR @ X_XOR.T, Y_XOR) == 4 * t
    assert kkt_residuals(np.zeros(2), 0, np.full(4, t), X_XOR, Y_XOR) == (0, 1, 0, t)
    with pytest.raises(ValueError, match="separates"):
        find_optimum(X_XOR, Y_XOR)


@pytest.mark.parametrize("across", [3, 4, 6, 7.75, 8, 8.25, 10])
def test_a_newcomer_changes_nothing_until_it_passes_the_edge(across):
    X, y = np.vstack([X_TOWNS, [across, 1]]), np.append(Y_TOWNS, 1)
    if across <= 3:
        with pytest.raises(ValueError, match="separates"):
            find_optimum(X, y)
    else:
        assert np.allclose(find_optimum(X, y)[0], [0.4, 0.3]) == (across >= 8)


@pytest.mark.parametrize("place", [(8, 1), (6.5, 3), (5, 5), (2.75, 8), (10, 1)])
def test_the_slider_gives_no_price_to_a_newcomer_on_or_behind_the_edge(place):
    assert draw_newcomer(figure()[1], X_TOWNS, Y_TOWNS, place) == "its α = 0.000, margin 2.00"


@pytest.mark.parametrize("seed", range(5))
def test_the_balls_dual_is_the_lowest_lagrangian_and_meets_the_primal(seed):
    rng = np.random.default_rng(seed)
    X, alpha = rng.normal(2, 1, (7, 3)), rng.dirichlet(np.ones(7))

    def rooms(v):
        return v[-1] - np.sum((X - v[:-1]) ** 2, axis=1)

    lowest = minimize(lambda v: v[-1] - alpha @ rooms(v), np.zeros(4))
    assert ball_dual(alpha, X @ X.T) == pytest.approx(lowest.fun)
    primal = minimize(lambda v: v[-1], np.ones(4), constraints={"type": "ineq", "fun": rooms})
    dual = minimize(lambda v: -ball_dual(v / v.sum(), X @ X.T), alpha, bounds=[(1e-9, 1)] * 7)
    assert -dual.fun == pytest.approx(primal.fun, rel=1e-4)


def test_the_ball_by_hand():
    K = np.outer([1, 5], [1, 5])
    prices = np.array([(0.75, 0.25), (0.5, 0.5), (1, 1)])
    assert [ball_dual(alpha, K) for alpha in prices] == [3, 4, -np.inf]
