"""Lesson 12's references against outside oracles, and the numbers in its prose."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import approx_fprime, minimize
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR, OneClassSVM

from course_lib.reference import regression as tube

seeds = st.integers(0, 2**32)
caps, reaches = st.sampled_from([0.02, 0.5, 4.0]), st.sampled_from([0.0, 0.25, 1.0, 5.0])
quick = settings(max_examples=25, deadline=None, derandomize=True)

X_LINE, Y_LINE = np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.5, 5.0])
K_LINE = X_LINE @ X_LINE.T


def on_a_grid(seed):
    """Few enough values that points coincide and targets tie."""
    rng = np.random.default_rng(seed)
    N = rng.integers(1, 9)
    return rng.integers(-2, 3, (N, 2)) / 2, rng.integers(-4, 5, N) / 2


def least(objective, rooms, start):
    constraints = {"type": "ineq", "fun": rooms}
    return minimize(objective, start, method="SLSQP", constraints=constraints, tol=1e-11)


@quick
@given(seeds, caps, reaches)
def test_the_dual_and_the_bias_reach_the_optimum_of_the_primal(seed, C, epsilon):
    X, y = on_a_grid(seed)

    def rooms(v):
        errors, xi = y - X @ v[:2] - v[2], v[3:]
        return np.r_[epsilon + xi - errors, epsilon + xi + errors, xi]

    start = np.r_[0, 0, 0, abs(y)]
    best = least(lambda v: v[:2] @ v[:2] / 2 + C * v[3:].sum(), rooms, start)
    K = X @ X.T
    beta = tube.solve_regression_dual(K, y, C, epsilon, 1e-8)
    w, b = beta @ X, tube.regression_bias(beta, K, y, C, epsilon)
    assert beta.sum() == approx(0, abs=1e-12)
    assert abs(beta).max() <= C + 1e-12
    assert w == approx(best.x[:2], abs=1e-3)
    primal = w @ w / 2 + C * tube.tube_slacks(X @ w + b, y, epsilon).sum()
    dual = tube.tube_dual(np.array([beta, -beta]).clip(0), K, y, epsilon)
    assert [primal, dual] == approx([best.fun] * 2, abs=1e-5)
    assert beta[abs(y - X @ w - b) < epsilon - 1e-6] == approx(0, abs=1e-7)


@quick
@given(seeds, caps, reaches)
def test_predictions_agree_with_svr(seed, C, epsilon):
    rng = np.random.default_rng(seed)
    X, new = rng.normal(size=(2, 20, 2))
    y, K = np.sin(2 * X[:, 0]) + rng.normal(0, 0.3, 20), rbf_kernel(X, gamma=1)
    beta = tube.solve_regression_dual(K, y, C, epsilon, 1e-6)
    ours = beta @ rbf_kernel(X, new, gamma=1) + tube.regression_bias(beta, K, y, C, epsilon)
    svr = SVR(C=C, epsilon=epsilon, gamma=1, tol=1e-6).fit(X, y)
    assert ours == approx(svr.predict(new), abs=1e-3)


@quick
@given(seeds)
def test_the_slopes_and_the_dual_are_those_of_the_lagrangian(seed):
    rng, (X, y) = np.random.default_rng(seed), on_a_grid(seed)
    alpha, mu = rng.random((2, 2, len(y)))

    def L(v):
        return tube.tube_lagrangian(v[:2], v[2], v[3:].reshape(2, -1), alpha, mu, X, y, 2, 0.3)

    v = rng.normal(size=3 + alpha.size)
    dw, db, dxi = tube.tube_slopes(v[:2], alpha, mu, X, 2)
    assert np.r_[dw, db, dxi.ravel()] == approx(approx_fprime(v, L), abs=1e-5)
    alpha /= alpha.sum(axis=1, keepdims=True)
    mu = 2 - alpha
    assert tube.tube_dual(alpha, X @ X.T, y, 0.3) == approx(minimize(L, v).fun, abs=1e-5)


def test_the_derivations_numbers():
    w, xi = np.array([0.5]), tube.tube_slacks(X_LINE[:, 0] / 2 + 2, Y_LINE, 1)
    assert xi.tolist() == [[0, 0, 0.5], [0.5, 0, 0]]
    alpha, mu = np.array([[0.0, 1, 1], [1, 0, 0]]), np.full((2, 3), 0.5)
    assert tube.tube_lagrangian(w, 2, xi, alpha, mu, X_LINE, Y_LINE, 2, 1) == 1.125
    dw, db, dxi = tube.tube_slopes(w, alpha, mu, X_LINE, 2)
    assert (dw[0], db, dxi[0, 0]) == (-3.5, -1, 1.5)
    for shared, value in [(0.25, 0), (0, 0.5)]:
        alpha = np.array([[0, shared, 0.5], [0.5, shared, 0]])
        assert tube.tube_dual(alpha, K_LINE, Y_LINE, 1) == value


@pytest.mark.parametrize(
    ("beta", "C", "floors", "ceilings"),
    [
        ([0, 0, 0], 2, [0, 2.5, 4], [2, 4.5, 6]),
        ([-0.5, 0, 0.5], 2, [1, 0.5, 1], [1, 2.5, 1]),
        ([-0.5, 0, 0.5], 0.5, [1, 0.5, -np.inf], [np.inf, 2.5, 1]),
        ([-0.25, 0.25, 0], 2, [1.75, 2, 3.25], [1.75, 2, 5.25]),
    ],
)
def test_the_worked_limits(beta, C, floors, ceilings):
    limits = tube.bias_limits(np.array(beta), K_LINE, Y_LINE, C, 1)
    assert np.array(limits).tolist() == [floors, ceilings]


def test_a_step_through_zero_loses():
    pulls = [np.array([-0.25, 0.25 - t, t]) for t in (0, 0.25, 1.25)]
    values = [tube.tube_dual(np.array([beta, -beta]).clip(0), K_LINE, Y_LINE, 1) for beta in pulls]
    assert np.subtract(values[1:], values[0]).tolist() == [0.28125, -1.21875]


def test_the_predicted_tube_is_the_narrowest_with_no_support_vector():
    epsilon = tube.prediction_flat_epsilon()
    assert not tube.solve_regression_dual(K_LINE, Y_LINE, 2, epsilon, 1e-9).any()
    assert tube.solve_regression_dual(K_LINE, Y_LINE, 2, epsilon - 1e-4, 1e-9).any()


def test_the_written_answer():
    X = np.linspace(-3, 3, 15)[:, None]
    K, y = rbf_kernel(X), np.sin(X[:, 0]) + 3 * np.eye(15)[4]

    def curve(y, C, epsilon):
        beta = tube.solve_regression_dual(K, y, C, epsilon, 1e-7)
        return K @ beta + tube.regression_bias(beta, K, y, C, epsilon)

    fitted = curve(y, 1, 0.1)
    assert curve(y + 100 * np.eye(15)[4], 1, 0.1) == approx(fitted, abs=1e-5)
    assert curve(1000 * y, 1000, 100) / 1000 == approx(fitted, abs=1e-5)
    assert curve(1000 * y, 1, 100) / 1000 != approx(fitted, abs=0.1)


def test_the_challenges_example():
    x = np.array([0.0, 2, 3, 10])
    distances, s = tube.novelty_ball(np.outer(x, x), 7 * x[:, None], np.array([49.0]), 0.4)
    assert (distances[0], s) == approx((6.76, 5.76))


@quick
@given(seeds, st.sampled_from([0.15, 0.25, 0.9]))
def test_the_ball_reaches_the_optimum_of_its_primal(seed, C):
    X = np.random.default_rng(seed).integers(-2, 3, (8, 2)) / 2

    def rooms(v):
        return np.r_[v[2] + v[3:] - ((X - v[:2]) ** 2).sum(axis=1), v[3:]]

    best = least(lambda v: v[2] + C * v[3:].sum(), rooms, np.r_[0, 0, 3, np.zeros(8)])
    distances, s = tube.novelty_ball(X @ X.T, X @ X.T, (X**2).sum(axis=1), C)
    assert s + C * (distances - s).clip(0).sum() == approx(best.fun, abs=1e-4)


def test_the_rbf_ball_is_the_one_class_svm():
    X, new = np.random.default_rng(0).normal(size=(2, 40, 2))
    K, C = rbf_kernel(X, gamma=0.5), 0.15
    distances, s = tube.novelty_ball(K, rbf_kernel(X, new, gamma=0.5), np.ones(40), C)
    theirs = OneClassSVM(gamma=0.5, nu=1 / (40 * C), tol=1e-8).fit(X).decision_function(new)
    assert s - distances == approx(2 * C * theirs, abs=1e-4)
