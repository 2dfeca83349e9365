"""A multiclass linear SVM that needs neither preprocessing nor a tuned step."""

import math
from collections.abc import Iterator
from itertools import islice
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from course_lib.models.minibatch import Minibatch, hinge_slopes
from course_lib.models.spread import Spread

# These and the numbers in _descend were chosen on held-out training images.
PASSES = 5
SHORTEST_SINGLE_PASS = 150
FEWEST_STEPS = 500


class LinearSVM(ClassifierMixin, BaseEstimator):
    """The multiclass hinge loss with an L2 penalty, minimised by minibatch SGD.

    It takes samples as they are: flat or as images, as uint8 or floats, in any units. Centring and
    scaling happen inside the algebra, so `X` is never copied. Steps are shortened along the few
    directions in which the samples vary most, which lets them be long in all the others.

    Parameters
    ----------
    reg : the penalty is `reg * sum((coef_ * scale_)**2)`. The intercept is not penalised.
    learning_rate : the first step, as a multiple of one that suits the data. It falls to zero.
    num_iters : steps to take. By default five passes over the data, and at least 500 steps.
        Large data in many overlapping classes, such as raw pixels, gets one pass, averaged.
    batch_size : samples in a step.
    random_state : the seed of the sampling. `None` gives a different fit each time.

    Attributes
    ----------
    coef_, intercept_ : (C, D) and (C,), for raw, flattened samples. Two classes have one row.
    scale_ : (D,), about each feature's standard deviation, without its outliers.
    n_iter_ : steps taken.
    """

    def __init__(
        self,
        reg: float = 0.01,
        *,
        learning_rate: float = 1.0,
        num_iters: int | None = None,
        batch_size: int = 256,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.reg = reg
        self.learning_rate = learning_rate
        self.num_iters = num_iters
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_settings()
        samples, y = validate_data(self, _flattened(X), y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y holds only one class, and a classifier needs two or more.")
        rng = check_random_state(self.random_state)
        size = min(self.batch_size, len(labels))

        with np.errstate(all="ignore"):
            spread = Spread(samples, rng)
            weights = self._descend(samples, labels, spread, size, rng).astype(np.float64)
        if not np.isfinite(weights).all():
            raise ValueError(
                "Training overflowed. Check reg and learning_rate, and rescale X if it exceeds "
                "about 1e30 or varies by less than 1e-30."
            )
        if len(self.classes_) == 2:
            weights = weights[1:] - weights[:1]
        self.scale_ = spread.scale
        self.coef_ = weights[:, :-1] / spread.scale
        self.intercept_ = weights[:, -1] - self.coef_ @ spread.mean
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Scores, (N, C). For two classes, (N,): the second class's lead over the first."""
        check_is_fitted(self)
        samples = validate_data(self, _flattened(X), reset=False)
        blocks = [samples[rows] @ self.coef_.T for rows in gen_batches(len(samples), 128)]
        scores = np.concatenate(blocks) + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def _check_settings(self) -> None:
        check_scalar(self.reg, "reg", Real, min_val=0)
        check_scalar(
            self.learning_rate, "learning_rate", Real, min_val=0, include_boundaries="neither"
        )
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        if self.num_iters is not None:
            check_scalar(self.num_iters, "num_iters", Integral, min_val=1)

    def _descend(
        self,
        X: np.ndarray,
        labels: np.ndarray,
        spread: Spread,
        size: int,
        rng: np.random.RandomState,
    ) -> np.ndarray:
        """Weights for standardised samples, (C, D + 1), with the intercept last."""
        classes = len(self.classes_)
        batch = Minibatch(X, spread.mean, size)
        unit = np.append(1 / spread.scale, 1).astype(np.float32)
        penalty = np.append(np.full(X.shape[1], 2 * self.reg), 0).astype(np.float32)
        variance = spread.ceiling + spread.total / size
        one_pass = len(X) // size
        steps = self.num_iters or max(PASSES * one_pass, FEWEST_STEPS)
        may_stop_early = self.num_iters is None and one_pass >= SHORTEST_SINGLE_PASS
        averaged = range(one_pass // 3, one_pass)

        # The squared slopes start with every margin violated. Good features bring them far down,
        # and gain from longer steps and more passes. Pixels leave them high, and gain only noise.
        squared_slopes = float(classes * (classes - 1))
        noisy = max(squared_slopes / 4, 20)
        weights, total = np.zeros((2, classes, len(unit)), np.float32)
        for step, indices in enumerate(islice(_shuffled_batches(len(X), size, rng), steps)):
            batch.load(indices)
            slopes = hinge_slopes(batch.scores(weights * unit), labels[indices])
            pull = (
                batch.combine(slopes * spread.trust(X, indices) / size) * unit + penalty * weights
            )
            curvature = variance * min(max(squared_slopes, 1) / 3, classes) + 2 * self.reg
            length = self.learning_rate * (1 - step / steps) / curvature
            weights -= np.float32(length) * spread.damp(pull)
            squared_slopes += 0.1 * (float(np.vdot(slopes, slopes)) / size - squared_slopes)
            self.n_iter_ = step + 1
            if may_stop_early and step in averaged:
                total += weights
                if step == averaged[-1] and squared_slopes > noisy:
                    return total / len(averaged)
        return weights


def _shuffled_batches(count: int, size: int, rng: np.random.RandomState) -> Iterator[np.ndarray]:
    while True:
        yield from rng.permutation(count)[: count - count % size].reshape(-1, size)


def _flattened(X: Any) -> Any:
    if isinstance(X, list | tuple):
        X = np.asarray(X)
    if isinstance(X, np.ndarray) and X.ndim > 2:
        return X.reshape(len(X), math.prod(X.shape[1:]))
    return X
