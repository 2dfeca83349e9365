"""Lesson 01: scores, the hinge loss of one sample, the penalty, and softmax beside them."""

import numpy as np


def add_bias_column(X: np.ndarray) -> np.ndarray:
    """Give every sample one more feature, which is always 1.

    X: (N, D) samples, one per row. It must be left unchanged.
    Returns an (N, D + 1) array whose last column is the new feature.
    """
    ### BEGIN SOLUTION
    ones = np.ones((X.shape[0], 1))
    return np.hstack([X, ones])
    ### END SOLUTION


def hinge_loss_single(scores: np.ndarray, label: int, delta: float = 1.0) -> float:
    """The multiclass hinge loss of one sample.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class, from 0 to C - 1.
    delta: the lead that the true class should have over every other, 0 or more.
    Returns a number.
    """
    ### BEGIN SOLUTION
    loss = 0.0
    for j in range(len(scores)):
        if j != label:
            loss += max(0.0, scores[j] - scores[label] + delta)
    return loss
    ### END SOLUTION


def prediction_tiny_weights() -> float:
    """The mean hinge loss, to the nearest whole number, with 7 classes and tiny weights."""
    ### BEGIN SOLUTION
    return 6
    ### END SOLUTION


def l2_penalty(W: np.ndarray, reg: float) -> float:
    """The penalty on large weights.

    W: (D, C) weights, as floats.
    reg: the penalty's strength, 0 or more.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return reg * np.sum(W**2)
    ### END SOLUTION


def softmax_loss_single(scores: np.ndarray, label: int) -> float:
    """The softmax loss of one sample, which stays finite even for scores in the thousands.

    scores: (C,) floats, the sample's score for each class. They must be left unchanged.
    label: the index of its true class, whose score is at most 80 below the highest.
    Returns a number.
    """
    ### BEGIN SOLUTION
    shifted = scores - np.max(scores)
    return np.log(np.sum(np.exp(shifted))) - shifted[label]
    ### END SOLUTION


def worst_rival_loss(scores: np.ndarray, label: int, deltas: np.ndarray) -> float:
    """The loss of one sample when each confusion has its own margin, and the worst rival pays.

    scores: (C,) floats, the sample's score for each class.
    label: the index of its true class.
    deltas: (C, C) floats, 0 or more. The row is the true class and the column is the rival.
        The diagonal means nothing, and may hold any number.
    Returns a number. The arguments must be left unchanged.
    """
    ### BEGIN SOLUTION
    loss = 0.0
    for j in range(len(scores)):
        if j != label:
            loss = max(loss, scores[j] - scores[label] + deltas[label, j])
    return loss
    ### END SOLUTION
