"""Lesson 09's answers against scikit-learn and finite differences, and the claims of its text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import hinge_loss, pairwise
from sklearn.svm import SVC

from course_lib.plots.soft_margin_kernels import moons
from course_lib.reference import soft_margin_kernels as reference
from course_lib.reference.dual_solver import recover_bias, solve_dual
from course_lib.reference.gradient_check import numerical_gradient
from course_lib.reference.lagrangian_kkt import dual_objective
from course_lib.reference.vectorization import svm_loss_vectorized

seeds = st.integers(0, 10_000)


def overlapping(seed):
    y = np.repeat([1.0, -1.0], 20)
    return np.random.default_rng(seed).normal(size=(40, 2)) + np.outer(y, [1.0, 0.6]), y


def fit(K, y, C):
    alpha = solve_dual(K, y, C, 1e-7)
    return alpha, recover_bias(alpha, K, y, C)


def mean_hinge_and_penalty(w, b, X, y, reg):
    return hinge_loss(y, X @ w + b) + reg * w @ w


@given(seeds, st.integers(1, 5), st.floats(0.01, 3), st.floats(0, 2))
def test_kernels_agree_with_scikit_learn(seed, degree, gamma, coef0):
    X, Z = np.split(np.random.default_rng(seed).normal(size=(9, 3)), [4])
    assert_allclose(reference.rbf_kernel(X, Z, gamma), pairwise.rbf_kernel(X, Z, gamma))
    assert_allclose(
        reference.polynomial_kernel(X, Z, degree, gamma, coef0),
        pairwise.polynomial_kernel(X, Z, degree, gamma, coef0),
    )


def test_rounding_never_lifts_the_rbf_kernel_above_one():
    X = np.random.default_rng(0).normal(1e4, 1, (50, 7))
    assert reference.rbf_kernel(X, X, 1e6).max() <= 1


@given(seeds, st.floats(0.01, 2))
def test_objective_and_gradient_are_those_of_the_penalised_hinge(seed, reg):
    X, y = overlapping(seed)
    v = np.random.default_rng(seed + 1).normal(size=3)
    objective = reference.soft_margin_objective(v[:2], v[2], X, y, 1 / (2 * reg * len(y)))
    assert 2 * reg * objective == pytest.approx(mean_hinge_and_penalty(v[:2], v[2], X, y, reg))
    slopes = numerical_gradient(lambda u: mean_hinge_and_penalty(u[:2], u[2], X, y, reg), v, 1e-7)
    dw, db = reference.binary_hinge_gradient(v[:2], v[2], X, y, reg)
    assert_allclose([*dw, db], slopes, atol=1e-6)


@given(seeds, st.sampled_from([0.01, 0.25, 2.0]))
def test_the_gap_closes_and_each_kind_stands_in_its_place(seed, C):
    X, y = overlapping(seed)
    alpha, b = fit(X @ X.T, y, C)
    w = (alpha * y) @ X
    primal = reference.soft_margin_objective(w, b, X, y, C)
    assert primal == pytest.approx(dual_objective(alpha, X @ X.T, y), rel=1e-5)
    kinds, beyond = reference.point_kinds(alpha, C), y * (X @ w + b) - 1
    assert (beyond[kinds < 2] > -1e-5).all()
    assert (beyond[kinds > 0] < 1e-5).all()


def test_descent_reaches_the_optimum_of_libsvm():
    (X, y), reg = overlapping(3), 0.05
    w, b = np.zeros(2), 0.0
    for step in range(5000):
        dw, db = reference.binary_hinge_gradient(w, b, X, y, reg)
        w, b = w - 10 / (step + 10) * dw, b - 10 / (step + 10) * db
    svc = SVC(kernel="linear", C=1 / (2 * reg * len(y)), tol=1e-8).fit(X, y)
    assert_allclose([*w, b], [*svc.coef_[0], *svc.intercept_], atol=5e-4)


def test_two_columns_need_twice_the_reg():
    (X, y), w = overlapping(0), np.array([0.7, -0.4])
    loss, _ = svm_loss_vectorized(np.column_stack([-w, w]) / 2, X, (y > 0).astype(int), 0.6)
    assert loss == pytest.approx(mean_hinge_and_penalty(w, 0, X, y, 0.3))


@pytest.mark.parametrize(("C", "gamma"), [(1, 0.1), (1, 1), (100, 30)])
def test_scores_agree_with_libsvm(C, gamma):
    (X, y), (Z, _) = moons(80, 0), moons(30, 1)
    alpha, b = fit(reference.rbf_kernel(X, X, gamma), y, C)
    scores = reference.kernel_scores(alpha, b, reference.rbf_kernel(X, Z, gamma), y)
    assert_allclose(
        scores, SVC(C=C, gamma=gamma, tol=1e-8).fit(X, y).decision_function(Z), atol=1e-4
    )


def test_the_hand_example():
    X, y = np.array([[0.0], [1], [2], [4]]), np.array([-1.0, 1, -1, 1])
    assert reference.slacks(np.array([0.5]), -1, X, y).tolist() == [0, 1.5, 1, 0]
    assert reference.soft_margin_objective(np.array([0.5]), -1, X, y, 1) == 2.625
    assert reference.point_kinds(fit(X @ X.T, y, 1)[0], 1).tolist() == [1, 2, 2, 1]


def test_narrow_bumps_make_nearly_every_moon_point_a_support_vector():
    X, y = moons(80, 0)
    alpha, _ = fit(reference.rbf_kernel(X, X, 100), y, 3)
    assert np.count_nonzero(alpha) >= 75


def test_the_prediction_comes_true():
    X, Z = np.split(np.random.default_rng(0).normal(size=(45, 2)), [40])
    svc = SVC(C=10, gamma=1e6, tol=1e-8).fit(X, np.repeat([1, -1], [30, 10]))
    assert_allclose(svc.decision_function(Z), reference.prediction_narrow_bumps(), atol=1e-6)


@given(seeds, st.integers(1, 9), st.sampled_from([1e-12, 1, 1e12]))
def test_a_witness_exists_exactly_where_choleskys_factorisation_fails(seed, size, scale):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(size, size))
    K = scale * (X @ X.T - rng.uniform(0, 0.2) * np.eye(size))
    v = reference.mercer_witness(K)
    try:
        np.linalg.cholesky(K)
    except np.linalg.LinAlgError:
        assert v @ K @ v < 0
    else:
        assert v is None


def test_the_witness_by_hand():
    K = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]])
    guess, v = np.array([1, -1, 1]), reference.mercer_witness(K)
    assert (guess @ K @ guess, v @ K @ v) == pytest.approx((-1, 1 - 2**0.5))
