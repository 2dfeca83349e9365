"""A multiclass linear SVM that needs no preprocessing and no tuning of the step."""

import math
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

SAMPLE_ROWS = 1024
RANK = 48
BLOCK_VALUES = 2**18


class LinearSVM(ClassifierMixin, BaseEstimator):
    def __init__(self, reg=1e-2, learning_rate=1.0, epochs=5, batch_size=256, random_state=0):
        self.reg = reg
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X, y):
        X, y = validate_data(self, _flattened(X), y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        rng = check_random_state(self.random_state)
        N, D = X.shape
        C = len(self.classes_)
        sample = X[rng.permutation(N)[:SAMPLE_ROWS]].astype(np.float32)
        mean = sample.mean(0)
        sample -= mean
        var = np.einsum("ij,ij->j", sample, sample) / len(sample)
        inv = 1 / np.sqrt(var + 0.1 * np.median(var) + 1e-30)
        inv[var == 0] = 0
        sample *= inv
        from sklearn.utils.extmath import randomized_svd

        _, s, U = randomized_svd(sample, min(RANK, *sample.shape), n_iter=1, random_state=rng)
        lam = s**2 / len(sample)
        B = min(self.batch_size, N)
        floor = max(lam[-1], 1.0)
        shrink = (1 - floor / np.maximum(lam, floor)).astype(np.float32)
        trace = np.minimum(lam, floor).sum() + max(np.count_nonzero(inv) - lam.sum(), 0)
        lr = self.learning_rate / (floor + trace / B + 2 * self.reg) / C
        steps = max(math.ceil(self.epochs * N / B), 300 if N < 20000 else 0)
        W = np.zeros((C, D), np.float32)
        b = np.zeros(C, np.float32)
        order = np.concatenate([rng.permutation(N) for _ in range(steps * B // N + 1)])
        buf = np.empty((B, D), np.float32)
        r = np.arange(B)
        for t in range(steps):
            rows = order[t * B : (t + 1) * B]
            np.subtract(X[rows], mean, out=buf, casting="unsafe")
            S = buf @ (W * inv).T + b
            yb = labels[rows]
            G = (S - S[r, yb][:, None] > -1).astype(np.float32)
            G[r, yb] -= G.sum(1)
            G /= B
            g = (G.T @ buf) * inv + np.float32(2 * self.reg) * W
            g -= ((g @ U.T) * shrink) @ U
            step = np.float32(lr * (1 - t / steps))
            W -= step * g
            b -= step * floor * G.sum(0)
        self.coef_ = W * inv
        self.intercept_ = b - self.coef_ @ mean
        return self

    def decision_function(self, X):
        check_is_fitted(self)
        X = validate_data(self, _flattened(X), reset=False)
        return (
            np.concatenate([X[rows] @ self.coef_.T for rows in gen_batches(len(X), 256)])
            + self.intercept_
        )

    def predict(self, X):
        best = self.decision_function(X).argmax(1)
        return self.classes_[best]


def _flattened(X):
    return X.reshape(len(X), -1) if isinstance(X, np.ndarray) and X.ndim > 2 else X
