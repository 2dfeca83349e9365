"""Lesson 04: gradients measured by finite differences, and compared with derived ones."""

from collections.abc import Callable

import numpy as np


def numerical_gradient(f: Callable, x: np.ndarray, h: float = 1e-5) -> np.ndarray:
    """The gradient of f at x, estimated by one central difference per entry.

    f: takes an array shaped like x, and returns a number.
    x: an array with one axis or more, of float64 or of integers. You may change it while
        you work, but it must hold its original values when you return.
    h: the step. Each entry in turn moves h up and h down, while the others stay put.
    Returns an array of floats, shaped like x.
    """
    ### BEGIN SOLUTION
    point = x.astype(float)
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        centre = point[index]
        point[index] = centre + h
        above = f(point)
        point[index] = centre - h
        below = f(point)
        point[index] = centre
        gradient[index] = (above - below) / (2 * h)
    return gradient
    ### END SOLUTION


def prediction_tiny_step() -> float:
    """The central difference of x³ at x = 2, with h = 1e-8, when x is stored as float32."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


def relative_error(a: np.ndarray, b: np.ndarray) -> float:
    """The largest relative error between an entry of a and the same entry of b.

    a, b: arrays of floats, of one shape. Entries may be as tiny as 1e-200.
        They must be left unchanged.
    Returns a number from 0 to 1. A pair of entries that are both 0 has error 0.
    """
    ### BEGIN SOLUTION
    size = np.abs(a) + np.abs(b)
    errors = np.abs(a - b) / np.where(size == 0, np.inf, size)
    return np.max(errors)
    ### END SOLUTION


def directional_derivative(f: Callable, x: np.ndarray, v: np.ndarray, h: float = 1e-5) -> float:
    """The slope of f at x along v, by a central difference that calls f only twice.

    f: takes an array shaped like x, and returns a number.
    x: an array of floats, of any shape. It must hold its original values when you return.
    v: the direction, shaped like x. Use it as it is, whatever its length.
    h: the step. The two points lie h times v to either side of x.
    Returns a number.
    """
    ### BEGIN SOLUTION
    ahead, behind = f(x + h * v), f(x - h * v)
    return (ahead - behind) / (2 * h)
    ### END SOLUTION


def count_kinks(W: np.ndarray, V: np.ndarray, X: np.ndarray, y: np.ndarray, h: float) -> int:
    """How many hinges a central difference at W, along V, crosses at their kink (Δ = 1).

    W, V: (D, C) weights, and a direction. They must be left unchanged.
    X, y: (N, D) samples and (N,) labels.
    h: the step. The two ends lie h times V to either side of W.
    Returns the number of (sample, rival) pairs that are a violation at one end only.
    A rival that is exactly at its kink may count as a violation, or not.
    """
    ### BEGIN SOLUTION
    rows = np.arange(len(y))
    ends = [X @ (W + h * V), X @ (W - h * V)]
    # A true class is marked at both ends, so it is never counted.
    ahead, behind = (np.maximum(0, s - s[rows, y, None] + 1) > 0 for s in ends)
    return int(np.sum(ahead != behind))
    ### END SOLUTION


def wrong_suspects() -> str:
    """The letters of all the suspects whose gradient is wrong, in one string."""
    ### BEGIN SOLUTION
    return "BCF"
    ### END SOLUTION


def gradient_is_right(f: Callable, x: np.ndarray, claimed: np.ndarray) -> bool:
    """Whether every entry of `claimed` is a slope, or at a kink a subgradient, of f at x.

    f: a convex function, which takes an array shaped like x and returns a number below 1000.
        Any number of its kinks may lie on x, or as close beside it as you can imagine.
    x: an array of floats, with one axis or more. It must hold its original values on return.
    claimed: an array shaped like x, with entries from -10 to 10. If it is right, it is
        accurate to 1e-9. If not, then some entry is nan, or misses by more than 0.01 every
        slope that f has while that entry of x moves by up to 0.001.
    Returns True or False.
    """
    ### BEGIN SOLUTION
    # The slope of a convex function never falls, so it lies between the chords on either side.
    h, slack = 1e-5, 1e-6
    middle = f(x)
    for index in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[index] = h
        backward = (middle - f(x - step)) / h
        forward = (f(x + step) - middle) / h
        if not backward - slack <= claimed[index] <= forward + slack:
            return False
    return True
    ### END SOLUTION
