"""Lesson 05: preparing pixels, predicting, minibatch SGD, and choosing its settings."""

from collections.abc import Callable

import numpy as np


def preprocess(X: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Turn raw pixels into samples for the classifier: centred, and with the bias feature.

    X: (N, P) pixels, one image per row, as uint8 or floats. It must be left unchanged.
    mean: (P,) floats, the mean of the training images.
    Returns an (N, P + 1) array of floats whose last column is all ones.
    """
    ### BEGIN SOLUTION
    centred = X - mean
    ones = np.ones((len(X), 1))
    return np.hstack([centred, ones])
    ### END SOLUTION


def predict(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The class that the classifier chooses for each sample.

    W: (D, C) weights.
    X: (N, D) samples, already preprocessed.
    Returns (N,) labels, from 0 to C - 1. In a tie, any one of the best classes.
    """
    ### BEGIN SOLUTION
    scores = X @ W
    return np.argmax(scores, axis=1)
    ### END SOLUTION


def train_sgd(
    loss_fn: Callable,
    W: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    *,
    learning_rate: float,
    reg: float,
    num_iters: int,
    batch_size: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[float]]:
    """Minibatch stochastic gradient descent. W, X and y must be left unchanged.

    loss_fn: `loss_fn(W, X_batch, y_batch, reg)` returns `(loss, dW)`, penalty included.
    W: the weights to start from.
    X, y: (N, D) samples and (N,) labels. They may be in any order, even sorted by class.
    learning_rate: what multiplies the gradient in each step.
    num_iters: the number of steps, ten or more.
    batch_size: the number of samples that are drawn at random for each step, below N.
    rng: a NumPy generator to draw them with.
    Returns `(W, losses)`: the final weights, and the loss that `loss_fn` gave in each step.
    """
    ### BEGIN SOLUTION
    losses = []
    for _ in range(num_iters):
        rows = rng.integers(len(X), size=batch_size)
        loss, dW = loss_fn(W, X[rows], y[rows], reg)
        W = W - learning_rate * dW
        losses.append(loss)
    return W, losses
    ### END SOLUTION


def prediction_critical_rate() -> float:
    """The learning rate above which the weights grow without limit, when reg is 50."""
    ### BEGIN SOLUTION
    return 0.02
    ### END SOLUTION


def best_setting(
    accuracies: np.ndarray, learning_rates: np.ndarray, regs: np.ndarray
) -> tuple[float, float]:
    """The pair of settings with the highest validation accuracy. In a tie, any of the best.

    accuracies: (R, S), where entry [i, j] is for `learning_rates[i]` and `regs[j]`.
        It is nan where training diverged. At least one entry is above 0.
        It must be left unchanged.
    learning_rates: (R,) the rates that were tried.
    regs: (S,) the strengths of the penalty that were tried.
    Returns `(learning_rate, reg)`.
    """
    ### BEGIN SOLUTION
    position = np.nanargmax(accuracies)
    i, j = np.unravel_index(position, accuracies.shape)
    return learning_rates[i], regs[j]
    ### END SOLUTION


def descend_on_budget(gradient: Callable, W: np.ndarray, reg: float, steps: int) -> np.ndarray:
    """Weights with as low a loss as you can reach, with no learning rate given.

    gradient: `gradient(W)` draws a fresh minibatch, and returns its dW, penalty included.
        The loss is a data loss with kinks, like ours, plus reg times the sum of W's squares.
    W: the weights to start from, as floats. They must be left unchanged.
    reg: the penalty's strength, above 0. It may be tiny or huge, as may the features.
    steps: how many times you may call `gradient`, 100 or more.
    Returns an array shaped like W.
    """
    ### BEGIN SOLUTION
    # With this rate, W after t steps is minus the mean of the t pushes, divided by 2 * reg.
    total, count = np.zeros(W.shape), 0
    for t in range(1, steps + 1):
        rate = 1 / (2 * reg * t)
        W = W - rate * gradient(W)
        # The first half is still on its way. The second jitters about the minimum.
        if t > steps // 2:
            total, count = total + W, count + 1
    return total / count
    ### END SOLUTION
