import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC, LinearSVR

from course_lib.checking.rules.sgd_cifar10_challenge import Budget, objective
from course_lib.loss_functions import by_row_numbers
from course_lib.models.sweep import train_grid
from course_lib.reference import sgd_cifar10 as reference
from course_lib.reference.vectorization import svm_loss_vectorized
from tests.shipped import exercises_of

seeds = st.integers(0, 10_000)


def train(loss_fn, W, X, y, learning_rate, reg, num_iters, batch_size=16):
    settings = {"reg": reg, "num_iters": num_iters, "batch_size": batch_size}
    rng = np.random.default_rng(0)
    return reference.train_sgd(loss_fn, W, X, y, learning_rate=learning_rate, rng=rng, **settings)


def pixels(seed=0):
    return np.random.default_rng(seed).integers(256, size=(30, 5), dtype=np.uint8), np.arange(
        30
    ) % 3


@given(seeds)
def test_preprocess_centres_as_scikit_learn_does(seed):
    X, _ = pixels(seed)
    scaler = StandardScaler(with_std=False).fit(X[:20])
    samples = reference.preprocess(X[20:], X[:20].mean(axis=0))
    np.testing.assert_allclose(samples, np.c_[scaler.transform(X[20:]), np.ones(10)], atol=1e-9)


def test_predict_agrees_with_scikit_learn():
    X, y = np.random.default_rng(0).normal(size=(60, 7)), np.arange(60) % 4
    model = LinearSVC(fit_intercept=False).fit(X, y)
    np.testing.assert_array_equal(reference.predict(model.coef_.T, X), model.predict(X))


def test_sgd_finds_the_minimum_of_ridge_regression():
    def ridge(w, X, y, reg):
        errors = X @ w - y
        return np.mean(errors**2) + reg * w @ w, 2 * X.T @ errors / len(X) + 2 * reg * w

    X = np.random.default_rng(1).normal(size=(50, 3))
    y, w = X @ [1, -2, 3], np.zeros(3)
    for rate in (0.1, 0.01, 0.001):
        w, _ = train(ridge, w, X, y, rate, 0.5, 500, batch_size=200)
    exact = Ridge(alpha=0.5 * 50, fit_intercept=False).fit(X, y).coef_
    np.testing.assert_allclose(w, exact, atol=0.02)


def test_the_sweep_takes_the_same_steps():
    X, y = pixels()
    grid = train_grid(X, y, [1e-5], [300], num_iters=40, batch_size=16)
    samples = reference.preprocess(X, X.mean(axis=0))
    W, losses = train(svm_loss_vectorized, np.zeros((6, 3)), samples, y, 1e-5, 300, 40)
    np.testing.assert_allclose(grid.weights[0, 0], W, atol=1e-6)
    assert (len(losses), losses[0]) == (40, 2)


@pytest.mark.parametrize(("multiple", "diverges"), [(0.5, False), (0.98, False), (1.02, True)])
def test_the_predicted_rate_is_where_divergence_begins(multiple, diverges):
    X, y = pixels()
    rate = multiple * reference.prediction_critical_rate()
    W, _ = train(svm_loss_vectorized, np.zeros((5, 3)), X / 255, y, rate, 50, 600)
    assert (np.abs(W).max() > 1000) == diverges


@given(seeds, st.integers(1, 5), st.integers(2, 5))
def test_no_setting_beats_the_best(seed, rates, regs):
    rng = np.random.default_rng(seed)
    accuracies = rng.uniform(size=(rates, regs))
    accuracies.flat[rng.integers(accuracies.size)] = np.nan
    i, j = reference.best_setting(accuracies, np.arange(rates), 10 + np.arange(regs))
    assert accuracies[i, j - 10] == np.nanmax(accuracies)


@pytest.mark.parametrize("count", [1, 1000, 2300])
def test_a_loss_on_row_numbers_is_the_loss_on_those_rows(count):
    rng = np.random.default_rng(0)
    W, X, y = rng.normal(size=(4, 3)), rng.normal(size=(50, 4)), rng.integers(3, size=50)
    loss_fn, numbers = by_row_numbers(svm_loss_vectorized, X)
    rows = rng.integers(50, size=count)
    loss, dW = loss_fn(W, numbers[rows].astype(np.float32), y[rows], 0.5)
    expected_loss, expected_dW = svm_loss_vectorized(W, X[rows], y[rows], 0.5)
    assert loss == pytest.approx(expected_loss)
    assert dW == pytest.approx(expected_dW)


def test_the_challenges_numbers():
    pushes, visited = iter([4, -2, 7, 0]), []

    def gradient(W):
        visited.append(W.item())
        return next(pushes) + 2 * 0.25 * W

    reference.descend_on_budget(gradient, np.array([123.0]), 0.25, 4)
    assert visited[1:] == pytest.approx([-8, -2, -6])


def budget_cases(seed):
    (exercise,) = (e for e in exercises_of("05_sgd_cifar10") if e.name == "descend_on_budget")
    return exercise.cases(np.random.default_rng(seed))


def test_the_lowest_losses_are_liblinears_and_the_reference_has_room_to_spare():
    for case in budget_cases(0):
        X, Y, reg = (case.inputs[name] for name in ("X", "Y", "reg"))
        solver = LinearSVR(C=1 / (2 * reg * len(X)), fit_intercept=False, tol=1e-6, max_iter=10**6)
        best = np.transpose([solver.fit(X, column).coef_ for column in Y.T])
        assert objective(best, case.inputs) == pytest.approx(case.facts["lowest"], abs=1e-3)
        W = Budget(["W"]).observe(reference.descend_on_budget, case.inputs)["W"]
        assert objective(W, case.inputs) < 1.03 * case.facts["lowest"]


def test_a_descent_ends_at_the_same_loss_under_every_secret():
    def losses(seed):
        for case in budget_cases(seed):
            W = Budget(["W"]).observe(reference.descend_on_budget, case.inputs)["W"]
            yield objective(W, case.inputs)

    assert list(losses(1)) == pytest.approx(list(losses(2)), rel=1e-9)
