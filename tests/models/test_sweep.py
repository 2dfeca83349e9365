import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from course_lib.models import sweep
from course_lib.models.sweep import train_grid


def prepared(X, mean):
    return np.column_stack([X - mean, np.ones(len(X))])


def one_at_a_time(X, y, rate, reg, factors, batch_size):
    """Plain float64 descent, a sample at a time, and how near it came to a kink."""
    X = prepared(X, X.mean(axis=0))
    W, nearest = np.zeros((X.shape[1], y.max() + 1)), np.inf
    picks = np.random.default_rng(0).integers(len(X), size=(len(factors), batch_size))
    for rows, factor in zip(picks, factors, strict=True):
        slope = 2 * reg * W
        for x, label in zip(X[rows], y[rows], strict=True):
            margins = x @ W - x @ W[:, label] + 1
            nearest = min(nearest, np.abs(margins).min())
            for rival in np.flatnonzero(margins > 0):
                slope[:, rival] += x / batch_size
                slope[:, label] -= x / batch_size
        W = W - factor * rate * slope
    return W, nearest


def problem(seed=0, classes=4, features=6):
    rng = np.random.default_rng(seed)
    return rng.integers(256, size=(40, features), dtype=np.uint8), np.arange(40) % classes


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 9), st.sampled_from([None, 0.0, 1e9]))
def test_each_model_is_what_plain_descent_gives(seed, classes, batch_size, origin):
    X, y = problem(seed, classes)
    X = X if origin is None else X + origin
    # With the larger rate, these shrink the weights by 1, nearly 0, exactly 0 and -0.5.
    rates, regs = [2.0**-15, 2.0**-12], [0, 2047, 2048, 3072]
    grid = train_grid(X, y, rates, regs, num_iters=12, batch_size=batch_size, schedule=(1, 0.5))
    for i, j in np.ndindex(2, 4):
        W, nearest = one_at_a_time(X, y, rates[i], regs[j], [1] * 6 + [0.5] * 6, batch_size)
        if nearest > 1e-4:
            np.testing.assert_allclose(grid.weights[i, j], W, atol=1e-4 * np.abs(W).max())


def test_accuracy_is_that_of_the_weights():
    X, y = problem()
    grid = train_grid(X.reshape(40, 2, 3), y, [1e-5, 1e-4], [0, 1, 10], num_iters=50)
    expected = ((prepared(X, grid.mean) @ grid.weights).argmax(axis=3) == y).mean(axis=2)
    np.testing.assert_array_equal(grid.accuracy(np.tile(X, (9, 1)), np.tile(y, 9)), expected)


@pytest.mark.filterwarnings("error")
def test_a_setting_that_diverges_harms_no_other():
    X, y = problem()
    both = train_grid(X, y, [1e-4], [1, 1e6], num_iters=150)
    alone = train_grid(X, y, [1e-4], [1], num_iters=150)
    np.testing.assert_array_equal(both.accuracy(X, y), [[alone.accuracy(X, y).item(), np.nan]])


def test_threads_share_the_work_without_changing_it(monkeypatch):
    X, y = problem()
    alone = train_grid(X, y, [1e-6, 1e-5, 1e-4], [0.5], num_iters=10)
    monkeypatch.setattr(sweep, "WEIGHTS_PER_THREAD", 1)
    monkeypatch.setattr(sweep, "STEPS_PER_ROUND", 4)
    with threadpool_limits(2):
        shared = train_grid(X, y, [1e-6, 1e-5, 1e-4], [0.5], num_iters=10)
    np.testing.assert_allclose(shared.weights, alone.weights, atol=1e-6)


def test_the_mean_of_bytes_does_not_overflow():
    X = np.full((1000, 2), 255, np.uint8)
    assert train_grid(X, np.arange(1000) % 2, [1], [0], num_iters=0).mean.tolist() == [255, 255]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": np.arange(3)}, "a row for each label"),
        ({"y": np.full(40, -1)}, "labels from 0"),
        ({"X": np.full((40, 2), np.nan)}, "NaN"),
        ({"regs": []}, "regs"),
        ({"learning_rates": [-1]}, "learning_rates"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_bad_input_is_named(change, cause):
    X, y = problem()
    with pytest.raises(ValueError, match=cause):
        train_grid(**{"X": X, "y": y, "learning_rates": [1], "regs": [1], **change})
