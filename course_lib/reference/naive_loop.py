"""Lesson 02: the gradient of the hinge loss, one sample at a time."""

import numpy as np


def score_gradient_single(scores: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's hinge loss with respect to its scores, with a margin of 1.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class.
    Returns a (C,) array.
    """
    ### BEGIN SOLUTION
    gradient = np.zeros(len(scores))
    for j in range(len(scores)):
        if j != label and scores[j] - scores[label] + 1 > 0:
            gradient[j] += 1
            gradient[label] -= 1
    return gradient
    ### END SOLUTION


def weight_gradient_single(W: np.ndarray, x: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's hinge loss with respect to the weights, with no penalty.

    W: (D, C) weights, as floats.
    x: (D,) floats, the sample.
    label: the index of its true class.
    Returns a (D, C) array.
    """
    ### BEGIN SOLUTION
    gradient = score_gradient_single(x @ W, label)
    return np.outer(x, gradient)
    ### END SOLUTION


def prediction_row_sum() -> float:
    """What the entries in the first row of that sample's weight gradient add up to."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


def svm_loss_naive(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    """The mean hinge loss (margin 1) plus the L2 penalty, and its gradient, by loops.

    W: (D, C) weights, as floats.
    X: (N, D) floats, one sample per row.
    y: (N,) labels, from 0 to C - 1.
    reg: the penalty's strength.
    Returns (loss, dW): a number and a (D, C) array. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    N, C = X.shape[0], W.shape[1]
    loss = 0.0
    dW = np.zeros(W.shape)
    for i in range(N):
        scores = X[i] @ W
        for j in range(C):
            shortfall = scores[j] - scores[y[i]] + 1
            if j != y[i] and shortfall > 0:
                loss += shortfall
                dW[:, j] += X[i]
                dW[:, y[i]] -= X[i]
    loss = loss / N + reg * np.sum(W**2)
    dW = dW / N + 2 * reg * W
    return loss, dW
    ### END SOLUTION


def squared_hinge_gradient(W: np.ndarray, x: np.ndarray, label: int) -> np.ndarray:
    """The gradient of one sample's squared hinge loss with respect to the weights.

    W: (D, C) weights, as floats.
    x: (D,) floats, the sample.
    label: the index of its true class.
    Returns a (D, C) array. The margin is 1, and there is no penalty.
    """
    ### BEGIN SOLUTION
    scores = x @ W
    slopes = np.zeros(len(scores))
    for j in range(len(scores)):
        shortfall = scores[j] - scores[label] + 1
        if j != label and shortfall > 0:
            slopes[j] += 2 * shortfall
            slopes[label] -= 2 * shortfall
    return np.outer(x, slopes)
    ### END SOLUTION
