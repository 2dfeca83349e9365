"""Repeated samples act as one, whose cap is the sum of theirs. Tables of counts have many."""

from dataclasses import dataclass

import numpy as np

# Wider rows are seldom repeated, and dear to compare.
WIDEST = 100


@dataclass(frozen=True)
class Repeats:
    """`first` has one sample of each group, and `group` says which group each sample is in."""

    first: np.ndarray
    group: np.ndarray

    @classmethod
    def among(cls, X: np.ndarray, y: np.ndarray) -> "Repeats | None":
        """None unless a twentieth of the samples repeat another, with its label."""
        if X.shape[1] > WIDEST:
            return None
        # Sorting one mixture of the features is far quicker than sorting whole rows.
        mixture = X @ np.random.default_rng(0).random(X.shape[1])
        if np.count_nonzero(np.diff(np.sort(mixture)) == 0) < len(y) / 20:
            return None
        _, first, group = np.unique(np.c_[X, y], axis=0, return_index=True, return_inverse=True)
        return cls(first, group)

    def summed(self, caps: np.ndarray) -> np.ndarray:
        return np.bincount(self.group, caps)

    def shared(self, alpha: np.ndarray, caps: np.ndarray) -> np.ndarray:
        """Each group's multiplier, divided among its samples in proportion to their caps."""
        shares = np.ones(len(caps)) if np.isinf(caps[0]) else caps
        return (alpha / self.summed(shares))[self.group] * shares
