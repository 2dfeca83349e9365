"""Trains a whole grid of settings at once, as one wide model.

Every setting sees the same minibatches. Their weights lie side by side, so that a step for all of
them is two large matrix products, which a processor does far faster than many thin ones.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from course_lib.models.minibatch import Minibatch, hinge_slopes
from course_lib.models.threads import own_threads
from course_lib.progress import progress

BLOCK_ROWS = 256
STEPS_PER_ROUND = 100
# A thread with fewer weights than this spends its time waiting for Python's lock.
WEIGHTS_PER_THREAD = 100_000
# Weights are held as a multiple of a scale, which is folded in before float32 runs short of range.
SCALE_LIMIT = 1e6


@dataclass(frozen=True, eq=False)
class Grid:
    """`weights[i, j]` was trained with `learning_rates[i]` and `regs[j]`.

    It is (D + 1, C), for samples that have had `mean` subtracted and a 1 appended.
    """

    learning_rates: np.ndarray
    regs: np.ndarray
    weights: np.ndarray
    mean: np.ndarray

    def accuracy(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each setting's accuracy on raw samples, (rates, regs). NaN where training overflowed."""
        X, y = _samples(X, y)
        if X.shape[1] != len(self.mean):
            raise ValueError(f"X has {X.shape[1]} features, but training had {len(self.mean)}.")
        rates, regs, width, classes = self.weights.shape
        wide = np.moveaxis(self.weights, 2, 0).reshape(width, -1)
        hits = np.zeros((rates, regs))
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(X), BLOCK_ROWS):
                rows = slice(start, start + BLOCK_ROWS)
                scores = (X[rows] - self.mean) @ wide[:-1] + wide[-1]
                winners = scores.reshape(-1, rates, regs, classes).argmax(axis=3)
                hits += (winners == y[rows, None, None]).sum(axis=0)
        return np.where(np.isfinite(self.weights).all(axis=(2, 3)), hits / len(X), np.nan)


def train_grid(
    X: np.ndarray,
    y: np.ndarray,
    learning_rates: Sequence[float] | np.ndarray,
    regs: Sequence[float] | np.ndarray,
    *,
    num_iters: int = 1500,
    batch_size: int = 200,
    schedule: Sequence[float] | np.ndarray = (1.0,),
    seed: int = 0,
    title: str = "",
) -> Grid:
    """One multiclass SVM, trained from zero by plain SGD, for each learning rate and `reg`.

    `X` holds raw samples, flat or as images, and `y` labels from 0. They are centred and given a
    bias column a minibatch at a time, so uint8 pixels are never converted as a whole. The steps
    are split into equal stages, one for each entry of `schedule`, which multiplies the rate.
    Given a `title`, it prints its progress under that.
    """
    X, y = _samples(X, y)
    rates, regs = _settings("learning_rates", learning_rates), _settings("regs", regs)
    schedule = _settings("schedule", schedule)
    if num_iters < 0 or batch_size < 1:
        raise ValueError("num_iters must be at least 0, and batch_size at least 1.")
    mean, classes = _column_means(X), int(y.max()) + 1
    pairs = np.array([(rate, reg) for rate in rates for reg in regs])
    factors = schedule[np.arange(num_iters) * len(schedule) // max(num_iters, 1)]
    rng = np.random.default_rng(seed)

    # Each core takes a share of the settings, which is faster than sharing each product.
    worthwhile = len(pairs) * classes * len(mean) // WEIGHTS_PER_THREAD
    blas = ThreadpoolController().select(user_api="blas")
    with own_threads(blas) as cores, ThreadPoolExecutor(cores) as pool:
        shares = np.array_split(pairs, max(1, min(cores, worthwhile, len(pairs))))
        stacks = [_Stack(Minibatch(X, mean, batch_size), s, classes, len(mean)) for s in shares]
        # Short rounds let an interrupt through.
        rounds = range(0, num_iters, STEPS_PER_ROUND)
        for start in progress(rounds, title) if title else rounds:
            stage = factors[start : start + STEPS_PER_ROUND]
            picks = rng.integers(len(X), size=(len(stage), batch_size))
            for job in [pool.submit(stack.advance, picks, y[picks], stage) for stack in stacks]:
                job.result()
    weights = np.concatenate([stack.weights() for stack in stacks])
    return Grid(rates, regs, weights.reshape(len(rates), len(regs), *weights.shape[1:]), mean)


class _Stack:
    """The weights of many models, held as `scale * free`.

    The penalty only shrinks a model's weights, so it acts on `scale` alone. The hinge's slopes sum
    to zero over the classes, so the last class is minus the sum of the others, and is left out.
    """

    def __init__(self, batch: Minibatch, pairs: np.ndarray, classes: int, features: int) -> None:
        self.batch = batch
        self.rate, self.reg = pairs.T
        self.free = np.zeros((max(classes - 1, 1), len(pairs), features + 1), np.float32)
        self.scale = np.ones(len(pairs))

    @np.errstate(over="ignore", invalid="ignore")
    def advance(self, picks: np.ndarray, labels: np.ndarray, factors: np.ndarray) -> None:
        wide = self.free.reshape(-1, self.free.shape[2])
        for indices, y, factor in zip(picks, labels, factors, strict=True):
            self.batch.load(indices)
            scores = self.batch.scores(wide).reshape(*self.free.shape[:2], len(y))
            scores *= self.scale.astype(np.float32)[:, None]
            slopes = hinge_slopes(_with_last_class(scores), y)[:-1]
            self._rescale(1 - 2 * factor * self.rate * self.reg)
            slopes *= (-factor * self.rate / self.scale / len(y)).astype(np.float32)[:, None]
            wide += self.batch.combine(slopes.reshape(len(wide), -1))

    def _rescale(self, by: np.ndarray) -> None:
        self.scale *= by
        size = np.abs(self.scale)
        for model in np.flatnonzero((size < 1 / SCALE_LIMIT) | (size > SCALE_LIMIT)):
            self.free[:, model] *= np.float32(self.scale[model])
            self.scale[model] = 1

    @np.errstate(over="ignore", invalid="ignore")
    def weights(self) -> np.ndarray:
        """(models, D + 1, C)."""
        scaled = self.free * self.scale.astype(np.float32)[:, None]
        return np.ascontiguousarray(_with_last_class(scaled).transpose(1, 2, 0))


def _with_last_class(free: np.ndarray) -> np.ndarray:
    return np.concatenate([free, -free.sum(axis=0, keepdims=True)])


def _column_means(X: np.ndarray) -> np.ndarray:
    if X.dtype == np.uint8:
        # 256 bytes sum to less than 2**16, and narrow sums are several times faster.
        sums = np.zeros(X.shape[1])
        for start in range(0, len(X), 256):
            sums += X[start : start + 256].sum(axis=0, dtype=np.uint16)
        return (sums / len(X)).astype(np.float32)
    mean = X.mean(axis=0, dtype=np.float64)
    if not np.isfinite(mean).all():
        raise ValueError("X holds NaN or infinity.")
    return mean.astype(np.result_type(X, np.float32))


def _samples(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    X, y = np.asarray(X), np.asarray(y)
    if X.ndim < 2 or X.size == 0 or y.shape != X.shape[:1]:
        raise ValueError(f"X needs a row for each label, but X is {X.shape} and y is {y.shape}.")
    if y.dtype.kind not in "iu" or y.min() < 0:
        raise ValueError("y must hold whole-number labels from 0.")
    return X.reshape(len(X), -1), y


def _settings(name: str, values: Sequence[float] | np.ndarray) -> np.ndarray:
    array = np.array(values, float, ndmin=1)
    if array.ndim > 1 or array.size == 0 or not (np.isfinite(array) & (array >= 0)).all():
        raise ValueError(f"{name} must be a list of finite numbers, none of them negative.")
    return array
