"""The hunt of lesson 04: the SVM's loss, and six functions that claim to give its gradient.

Students hold this file, so it spells out no answer. The loss is scikit-learn's, and its slopes
are measured by SciPy. That is slow, and meant for small problems.
"""

from collections.abc import Callable
from itertools import permutations

import numpy as np
from scipy.optimize import approx_fprime


def svm_loss(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> float:
    """The loss of lesson 1, without its gradient."""
    # Importing scikit-learn takes a second, which the lesson's first cell need not wait for.
    from sklearn.metrics import hinge_loss
    from sklearn.utils.extmath import squared_norm

    classes = range(W.shape[1])
    duels = np.concatenate([X[y == a] @ (W[:, a] - W[:, b]) for a, b in permutations(classes, 2)])
    # The two-class hinge wants to see both labels, so each duel is given from both sides.
    mean = hinge_loss(np.repeat([1, -1], len(duels)), np.r_[duels, -duels])
    return mean * len(duels) / len(X) + reg * squared_norm(W)


def _slopes(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The data loss is straight between its kinks, so only rounding limits a short step."""
    step = 1e-6 * max(1, np.abs(W).max())
    slopes = approx_fprime(W.ravel(), lambda V: svm_loss(V.reshape(W.shape), X, y, 0), step)
    return slopes.reshape(W.shape)


def _a(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    return (len(X) * _slopes(W - W[:, :1], X, y) + 2 * len(X) * reg * W) / len(X)


def _b(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    return (len(X) * _slopes(W - W[:, -1:], X, y) + 2 * reg * W) / len(X)


def _c(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    return _slopes(W - W[:, :], X, y) + reg * (W + W)


def _d(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    return 2 * reg * W - _slopes(-W, -X, y)


def _e(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    return 2 * (_slopes(2 * W, X / 2, y) + reg * np.sign(W) * np.abs(W))


def _f(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    rows = np.arange(len(W), 0, -1).clip(0, 2)[:, None] * 2 - 2
    return _slopes(W, X[::-1], y[::-1]) + reg * rows * W


SUSPECTS: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]] = dict(
    zip("ABCDEF", [_a, _b, _c, _d, _e, _f], strict=True)
)
