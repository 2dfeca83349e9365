"""The two matrix products of a hinge-loss step, on samples that stay in their own type.

Classes and models run along the first axes here and samples along the last, which keeps NumPy's
inner loops long.
"""

import numpy as np

from course_lib.reference.vectorization import coefficient_matrix, margin_matrix


class Minibatch:
    """A few rows of `X` at a time, as float32, centred and with a 1 appended."""

    def __init__(self, X: np.ndarray, mean: np.ndarray, size: int) -> None:
        self._X = X
        self._mean = mean.astype(np.result_type(X, np.float32))
        # (x - mean) @ w is x @ w - mean @ w, so one extra row that holds the mean centres them all.
        # Only bytes go that way: other types may lie so far from zero that every digit cancels.
        self._rows = np.ones((size + 1, X.shape[1] + 1), np.float32)
        self._rows[-1] = 0
        if X.dtype == np.uint8:
            self._rows[-1, :-1] = mean

    def load(self, indices: np.ndarray) -> None:
        if self._X.dtype == np.uint8:
            self._rows[:-1, :-1] = self._X[indices]
        else:
            np.subtract(self._X[indices], self._mean, out=self._rows[:-1, :-1])

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """(M, D + 1) weights give (M, size) scores."""
        raw = (self._rows @ weights.T).T
        return np.subtract(raw[:, :-1], raw[:, -1:], order="C")

    def combine(self, coefficients: np.ndarray) -> np.ndarray:
        """(M, size) coefficients give (M, D + 1) weighted sums of the samples."""
        of_mean = -coefficients.sum(axis=1, keepdims=True)
        return np.concatenate([coefficients, of_mean], axis=1) @ self._rows


def hinge_slopes(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Lesson 03's coefficient matrix, for scores of shape (C, ..., size)."""
    rows = scores.T.reshape(-1, len(scores))
    y = np.repeat(labels, len(rows) // len(labels))
    slopes = np.asarray(coefficient_matrix(margin_matrix(rows, y), y), np.float32)
    return np.ascontiguousarray(slopes.reshape(scores.T.shape).T)
