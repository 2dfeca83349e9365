"""Lesson 08's loop, moving a working set of many multipliers in each round in place of two."""

from dataclasses import dataclass

import numpy as np

from course_lib.models.dual_gram import Gram
from course_lib.models.dual_newton import ThinBlock, active_set, compressed, interior_point
from course_lib.reference.dual_solver import choose_pair, floors_and_ceilings, pair_step

# A hard margin below this fraction of the data's radius is lost in rounding.
THINNEST_MARGIN = 3e-6
# How many rounds in a row may achieve nothing.
PATIENCE = 30


class NotSeparableError(ValueError):
    """A hard margin was asked for, and there is none."""


@dataclass(frozen=True)
class Solution:
    alpha: np.ndarray
    bias: float
    objective: float
    violation: float
    rounds: int


def maximise_dual(gram: Gram, y: np.ndarray, C: float, tol: float, max_rounds: int) -> Solution:
    """Improve alpha until the KKT violation is within `tol`, or no more can be done."""
    # The hard margin gets a cap so high that reaching it would prove the classes inseparable.
    cap = C if np.isfinite(C) else 1 / (THINNEST_MARGIN**2 * gram.scale)
    blocks = BlockOptimiser(gram, y, cap, tol)
    alpha, wanted = np.zeros(len(y)), y.copy()
    least_violation, idle, gain, rounds = np.inf, 0, np.inf, 0
    while True:
        objective = (alpha.sum() + (alpha * y) @ wanted) / 2
        # Weak duality: a hard margin rho has 1 / (2 rho²) >= objective.
        if cap != C and objective >= cap / 2:
            raise NotSeparableError(
                "C=inf asks for a hard margin, but this kernel cannot separate the two classes "
                f"(any margin is below {THINNEST_MARGIN:g} of the data's radius). Use a finite C, "
                "such as C=1. If the features differ widely in scale, standardise them too."
            )
        pair = np.array(choose_pair(alpha, wanted, y, cap))
        violation = wanted[pair[0]] - wanted[pair[1]]
        rounding = np.finfo(float).eps * gram.scale * np.linalg.norm(alpha)
        idle = 0 if violation < least_violation or gain > 1e-9 * objective else idle + 1
        least_violation = min(least_violation, violation)
        if violation <= max(tol / 2, rounding) or idle > PATIENCE or rounds == max_rounds:
            # Halfway between the highest floor and the lowest ceiling offends least.
            bias = wanted[pair].mean()
            return Solution(alpha, bias, objective, max(violation, rounding), rounds)

        index, new, gain = blocks.improve(alpha, wanted, pair)
        if not gain > 0:
            # Rounding spoilt the block. SMO's step on the worst pair always gains something.
            index = pair
            new = pair_step(alpha[pair], wanted[pair], gram.block(pair), y[pair], 0, 1, cap)
        change = (new - alpha[index]) * y[index]
        alpha[index] = new
        wanted -= gram.times(index[change != 0], change[change != 0])
        rounds += 1


class BlockOptimiser:
    """Chooses each round's working set and its method, by how the earlier rounds went."""

    def __init__(self, gram: Gram, y: np.ndarray, C: float, tol: float) -> None:
        self.gram, self.y, self.C, self.tol = gram, y, C, tol
        self.rng = np.random.default_rng(0)
        self.size = 256
        self.ill_conditioned = False
        self.rounds = self.last_with_all_free = 0

    def improve(
        self, alpha: np.ndarray, wanted: np.ndarray, pair: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """A working set that includes `pair`, its best multipliers, and the objective's gain."""
        self.rounds += 1
        gram, C = self.gram, self.C
        index = self._working_set(alpha, wanted, pair)
        alpha, wanted, y = alpha[index], wanted[index], self.y[index]
        if gram.thin and len(index) > min(2 * gram.X.shape[1], gram.largest_block):
            block = ThinBlock(gram.X[index])
            new = interior_point(alpha, wanted, block, y, C, gram.scale, self.tol / 100)
            self.ill_conditioned, times = True, block.times
        else:
            K = gram.block(index)
            guess = active_set(alpha, wanted, K, y, C, gram.scale, self.tol / 10)
            self.ill_conditioned, times = guess is None, K.dot
            if guess is None:
                error = max(self.tol / 100 / C, 1e-15 * gram.scale)
                dense = compressed(K, error)
                guess = interior_point(alpha, wanted, dense, y, C, gram.scale, self.tol / 100)
            new = guess
        change = (new - alpha) * y
        return index, new, change @ (wanted - wanted.mean() - times(change) / 2)

    def _working_set(self, alpha: np.ndarray, wanted: np.ndarray, pair: np.ndarray) -> np.ndarray:
        """The free multipliers, then a sample of the violators, then those nearest to violating."""
        is_floor, is_ceiling = floors_and_ceilings(alpha, self.y, self.C)
        free = is_floor & is_ceiling
        free_count = np.count_nonzero(free)
        excess = wanted - wanted[free if free_count else pair].mean()
        priority = np.where(free, np.abs(excess), np.where(is_floor, excess, -excess))
        violating = priority > 0
        violators = np.count_nonzero(violating)
        # In an ill-conditioned problem the worst violators are near copies of each other, and
        # an even sample of all violators achieves far more.
        if self.ill_conditioned:
            priority[violating] = 1
        priority[violating] *= self.rng.exponential(size=violators)

        # A thin block's cost is only linear in its size, so a hard problem soon takes all points.
        if (
            self.gram.thin
            and self.ill_conditioned
            and self.rounds > 2
            and (violators > self.size or self.rounds > 5)
        ):
            self.size = min(4 * self.size, len(alpha))
        size = self.size
        # With every free multiplier in it, one round can finish the job, at a cubic cost. Do
        # that when the cheap rounds since the last time have cost about as much.
        if self.rounds - self.last_with_all_free >= (free_count / 450) ** 3:
            self.last_with_all_free = self.rounds
            size = max(size, free_count + size // 2 + free_count // 4)
            if size <= self.gram.largest_block or self.gram.thin:
                priority[free] = np.inf
        if not self.gram.thin:
            size = min(size, self.gram.largest_block)
        if size >= len(alpha):
            return np.arange(len(alpha))
        priority[pair] = np.inf
        return np.argpartition(-priority, size)[:size]
