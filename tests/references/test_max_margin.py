"""Lesson 06's references against outside oracles, its claims, and its rule for solvers."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, minimize, minimize_scalar
from sklearn.svm import SVC

from autograder.lessons.record import record
from course_lib.black_box import find_optimum
from course_lib.checking.notebook import run_check
from course_lib.reference.max_margin import (
    canonical_form,
    capacity_bound,
    geometric_margin,
    prediction_stretched_weights,
    signed_distances,
    solve_primal,
    street_from_hulls,
)
from tests.shipped import folder_of

LESSON = folder_of("06_max_margin")
street = LESSON.module("cases").street

streets = st.builds(
    street,
    st.integers(0, 10_000).map(np.random.default_rng),
    st.integers(1, 8),
    st.integers(1, 8),
    st.integers(1, 4),
    st.sampled_from([-2, 2, 25]),
)
X_TWO, Y_TWO = np.array([[0.0], [4.0]]), np.array([-1.0, 1.0])
X_XOR = np.array([[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]])
Y_XOR = np.array([1.0, 1.0, -1.0, -1.0])


def graded(solver):
    (exercise,) = (e for e in LESSON.exercises if e.name == "solve_primal")
    return run_check(record(LESSON, exercise), {"solve_primal": solver})


@given(streets)
def test_distance_is_that_to_the_nearest_point_of_the_boundary(problem):
    x = problem.X[0]
    step = np.linalg.lstsq(problem.w[None], [-problem.b - problem.w @ x], rcond=None)[0]
    distance = signed_distances(7 * problem.w, 7 * problem.b, problem.X)[0]
    assert distance == pytest.approx(problem.y[0] * np.linalg.norm(step))


@given(streets, st.floats(0.01, 100))
def test_canonical_form_undoes_any_scale(problem, k):
    w, b = canonical_form(k * problem.w, k * problem.b, problem.X, problem.y)
    assert [*w, b] == pytest.approx([*problem.w, problem.b])
    assert geometric_margin(w, b, problem.X, problem.y) == pytest.approx(1 / np.linalg.norm(w))


@given(streets)
def test_primal_finds_the_planted_optimum_as_libsvm_does(problem):
    w, b = solve_primal(problem.X, problem.y)
    assert problem.X @ w + b == pytest.approx(problem.X @ problem.w + problem.b, abs=0.01)
    peer = SVC(kernel="linear", C=1e4, tol=1e-6).fit(problem.X - problem.X.mean(axis=0), problem.y)
    assert w == pytest.approx(peer.coef_[0], abs=0.01)


def test_the_margin_is_one_over_the_length_and_not_its_square():
    w, b = solve_primal(X_TWO, Y_TWO)
    assert [*w, b] == pytest.approx([0.5, -1])
    assert geometric_margin(w, b, X_TWO, Y_TWO) == pytest.approx(2)
    p = 1 / (w @ w)
    assert p == pytest.approx(4)
    assert 2 + p * w == pytest.approx(X_TWO[1])


def test_prediction_comes_true():
    assert np.linalg.norm(solve_primal(X_TWO, Y_TWO)[0]) == pytest.approx(0.5)
    stretched = np.linalg.norm(solve_primal(10 * X_TWO, Y_TWO)[0])
    assert stretched == pytest.approx(prediction_stretched_weights())


def test_a_wider_margin_need_not_lower_the_bound_and_only_the_ratio_counts():
    assert capacity_bound(1, 0.5, 2) == capacity_bound(1, 0.01, 2) == 3
    assert (capacity_bound(1, 0.5, 3072), capacity_bound(1, 0.01, 3072)) == (5, 3073)
    assert capacity_bound(1, 0.3, 3072) == capacity_bound(100, 30, 3072) == 13


def test_the_triangle_is_shattered_with_a_margin_of_three_quarters():
    angles = np.radians([90, 210, 330])
    X = np.column_stack([np.cos(angles), np.sin(angles)])
    for y in map(np.array, product([-1.0, 1.0], repeat=3)):
        if abs(y.sum()) == 1:
            assert geometric_margin(*solve_primal(X, y), X, y) == pytest.approx(0.75, abs=1e-4)


@pytest.mark.parametrize(("bend", "valleys"), [(np.positive, 1), (np.tanh, 2)])
def test_local_optima_come_from_the_model_and_not_from_minimising_training_error(bend, valleys):
    def error(w):
        return (bend(0.5 * w) - 0.8) ** 2 + bend(5 * w) ** 2

    curve = error(np.linspace(-1, 5, 601))
    assert np.sum((curve[1:-1] < curve[:-2]) & (curve[1:-1] < curve[2:])) == valleys
    assert (np.diff(curve, 2) > 0).all() == (valleys == 1)
    if valleys == 2:
        assert minimize_scalar(error, bounds=(1, 5)).x == pytest.approx(2.2, abs=0.01)


def test_xor_needs_a_third_feature():
    with pytest.raises(ValueError, match="separates"):
        solve_primal(X_XOR, Y_XOR)
    w, b = solve_primal(np.column_stack([X_XOR, X_XOR.prod(axis=1)]), Y_XOR)
    assert [*w, b] == pytest.approx([0, 0, -1, 0], abs=1e-6)


@pytest.mark.parametrize("method", ["SLSQP", "trust-constr"])
def test_scipy_methods_pass_with_their_default_settings(method):
    def solver(X, y):
        limits = LinearConstraint(y[:, None] * np.c_[X, np.ones(len(y))], lb=1)
        start = np.random.default_rng(0).normal(size=X.shape[1] + 1)
        result = minimize(lambda v: v[:-1] @ v[:-1], start, method=method, constraints=limits)
        if not result.success:
            raise ValueError(result.message)
        return result.x[:-1], result.x[-1]

    report = graded(solver)
    assert report.score == report.max_score, report


def test_the_next_lessons_black_box_earns_nothing():
    assert graded(lambda X, y: find_optimum(X, y)[:2]).score == 0


def test_swapped_results_are_described():
    report = graded(lambda X, y: (0.0, np.ones(X.shape[1])))
    assert report.score == 0
    assert "`w` is a single number, but should be an array" in str(report)


@given(streets)
def test_the_hulls_nearest_points_give_the_street_that_was_built_in(problem):
    u, v, w, b = street_from_hulls(problem.X, problem.y)
    for point, label in ((u, 1), (v, -1)):
        own = problem.y == label
        expected = np.average(problem.X[own], axis=0, weights=problem.alpha[own])
        assert point == pytest.approx(expected, abs=0.01)
    assert np.append(w, b) == pytest.approx(np.append(problem.w, problem.b), rel=0.02, abs=0.02)


def test_the_hulls_by_hand():
    found = street_from_hulls(np.array([[5.0, 1], [1, 0], [1, 3]]), np.array([1.0, -1, -1]))
    assert np.hstack(found) == pytest.approx([5, 1, 1, 1, 0.5, 0, -1.5], abs=1e-3)
