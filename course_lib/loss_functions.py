"""Fits a loss function to any training loop that passes the check of lesson 05."""

from collections.abc import Callable
from typing import Any

import numpy as np

LossFunction = Callable[..., tuple[float, np.ndarray]]
_BLOCK_ROWS = 1000


def as_loss_fn(loss: Callable[[np.ndarray, np.ndarray, np.ndarray, float], Any]) -> LossFunction:
    """`loss`, behaving as the check's own does.

    It takes arguments by name too, as `X` or as `X_batch`, and returns a float and a plain array.
    """

    def plain(W: Any, X: Any, y: Any, reg: float) -> tuple[float, np.ndarray]:
        value, dW = loss(np.asarray(W), np.asarray(X), np.asarray(y), reg)
        return np.asarray(value).item(), np.asarray(dW)

    def loss_fn(*args: Any, **named: Any) -> tuple[float, np.ndarray]:
        return plain(*args, **{name.removesuffix("_batch"): v for name, v in named.items()})

    return loss_fn


def by_row_numbers(loss: LossFunction, samples: np.ndarray) -> tuple[LossFunction, np.ndarray]:
    """A loss that fetches its own samples, and the (N, 1) row numbers to give it in their place.

    A loop that has only those can neither copy nor convert the data set. `loss` must be a mean
    over its samples, plus terms that do not depend on them. A large batch, such as a loop asks for
    to report its progress, is worked through in blocks.
    """

    def fetching(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[Any, np.ndarray]:
        rows = np.ravel(X).astype(int)
        mean, dW = 0.0, np.zeros(W.shape)
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            share = len(rows[block]) / len(rows)
            block_loss, block_dW = loss(W, samples[rows[block]], y[block], reg)
            mean += share * block_loss
            dW += share * block_dW
        return mean, dW

    return as_loss_fn(fetching), np.arange(len(samples))[:, None]
