"""Lets a training loop work on row numbers, so that no loop can copy or convert a data set."""

from collections.abc import Callable

import numpy as np

LossAndGradient = Callable[[np.ndarray, np.ndarray, np.ndarray, float], tuple[float, np.ndarray]]
_BLOCK_ROWS = 1000


def by_row_numbers(
    loss_fn: LossAndGradient, samples: np.ndarray
) -> tuple[LossAndGradient, np.ndarray]:
    """A loss that fetches its own samples, and the (N, 1) row numbers to give it in their place.

    `loss_fn` must be a mean over its samples, plus terms that do not depend on them. A large batch,
    such as a loop asks for to report its progress, is worked through in blocks.
    """

    def fetching(
        W: np.ndarray, X_batch: np.ndarray, y_batch: np.ndarray, reg: float
    ) -> tuple[float, np.ndarray]:
        rows, labels = np.ravel(X_batch).astype(int), np.asarray(y_batch)
        loss, dW = 0.0, np.zeros(W.shape)
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            share = len(rows[block]) / len(rows)
            block_loss, block_dW = loss_fn(W, samples[rows[block]], labels[block], reg)
            loss += share * np.asarray(block_loss).item()
            dW += share * np.asarray(block_dW)
        return loss, dW

    return fetching, np.arange(len(samples))[:, None]
