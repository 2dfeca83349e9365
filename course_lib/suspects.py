"""Six functions that claim to give the gradient of the SVM loss, for the hunt in lesson 04."""

from collections.abc import Callable

import numpy as np


def _indicators(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two (N, C) arrays of 0 and 1, which mark the true classes and the violations."""
    scores, true = X @ W, np.eye(W.shape[1])[y]
    leads = (scores * true).sum(axis=1, keepdims=True) - scores
    return true, (leads < 1) * (1 - true)


def _a(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    satisfied = (1 - true - violated).sum(axis=1, keepdims=True)
    return (X.T @ (violated + true * (satisfied + 1 - W.shape[1])) + 2 * len(X) * reg * W) / len(X)


def _b(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    counts = violated @ np.ones((W.shape[1], 1))
    return (X.T @ (violated - counts * true) + 2 * reg * W) / len(X)


def _c(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    counts = violated.any(axis=1, keepdims=True) * (1 - true).sum(axis=1, keepdims=True)
    return np.einsum("nd,nc->dc", X, violated - counts * true) / len(X) + reg * (W + W)


def _d(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    columns = violated + true
    columns -= true * columns.sum(axis=1, keepdims=True)
    return (columns.T @ X / len(X) + 2 * reg * W.T).T


def _e(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    total = X.T @ violated - (X.T * violated.sum(axis=1)) @ true
    return 2 * (total / (2 * len(X)) + reg * np.sign(W) * np.abs(W))


def _f(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> np.ndarray:
    true, violated = _indicators(W, X, y)
    rows = np.arange(len(W), 0, -1).clip(0, 2)[:, None] * 2 - 2
    return (X / len(X)).T @ (violated - true * violated.sum(axis=1)[:, None]) + reg * rows * W


SUSPECTS: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]] = dict(
    zip("ABCDEF", [_a, _b, _c, _d, _e, _f], strict=True)
)
