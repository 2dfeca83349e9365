"""Lesson 03: the loss and its gradient for a whole batch, one matrix at a time."""

import numpy as np


def true_class_scores(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The score that each sample gives to its own true class, without a loop over samples.

    scores: (N, C) one row of scores per sample.
    y: (N,) labels, from 0 to C - 1.
    Returns an array of shape (N,).
    """
    ### BEGIN SOLUTION
    return scores[np.arange(len(y)), y]
    ### END SOLUTION


def prediction_square_batch() -> float:
    """The entry in row 0, column 2 of `square - own`."""
    ### BEGIN SOLUTION
    return -5
    ### END SOLUTION


def margin_matrix(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What each rival costs each sample, with Δ = 1, without a loop over samples.

    scores: (N, C) floats, one row per sample. They must be left unchanged.
    y: (N,) labels, from 0 to C - 1.
    Returns an (N, C) array: a violation holds its cost, and every other entry is 0.
    """
    ### BEGIN SOLUTION
    margins = np.maximum(0, scores - true_class_scores(scores, y)[:, None] + 1)
    margins[np.arange(len(y)), y] = 0
    return margins
    ### END SOLUTION


def coefficient_matrix(margins: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of each sample's loss with respect to its scores, with no loop over samples.

    margins: (N, C) a margin matrix, as `margin_matrix` returns it. It must be left unchanged.
    y: (N,) labels, from 0 to C - 1.
    Returns an (N, C) array, not divided by N.
    """
    ### BEGIN SOLUTION
    coefficients = (margins > 0).astype(margins.dtype)
    coefficients[np.arange(len(y)), y] = -coefficients.sum(axis=1)
    return coefficients
    ### END SOLUTION


def svm_loss_vectorized(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The SVM loss and its gradient, with Δ = 1, without a loop over samples.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row.
    y: (N,) labels, from 0 to C - 1. Some classes may not occur.
    reg: the strength of the penalty, which is reg times the sum of the squared weights.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N = X.shape[0]
    margins = margin_matrix(X @ W, y)
    loss = margins.sum() / N + reg * np.sum(W**2)
    dW = X.T @ coefficient_matrix(margins, y) / N
    dW += 2 * reg * W
    return loss, dW
    ### END SOLUTION


def softmax_loss_vectorized(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The mean softmax loss plus the L2 penalty, and its gradient, without a loop over samples.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row. Scores may be in the thousands, of either sign, but
        a true class's score is at most 80 below its sample's highest.
    y: (N,) labels, from 0 to C - 1. Some classes may not occur.
    reg: the strength of the penalty.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N, rows = len(X), np.arange(len(X))
    scores = X @ W
    shifted = scores - scores.max(axis=1, keepdims=True)
    totals = np.exp(shifted).sum(axis=1, keepdims=True)
    losses = np.log(totals[:, 0]) - shifted[rows, y]
    # The slope in score j is the probability of class j, less 1 if that is the true class.
    slopes = np.exp(shifted) / totals
    slopes[rows, y] -= 1
    return losses.sum() / N + reg * np.sum(W**2), X.T @ slopes / N + 2 * reg * W
    ### END SOLUTION
