import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from course_lib.models.sweep import train_grid
from course_lib.reference import sgd_cifar10 as reference
from course_lib.reference.vectorization import svm_loss_vectorized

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
