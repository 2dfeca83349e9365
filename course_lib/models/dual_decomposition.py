"""Lesson 08's loop, moving a working set of many multipliers in each round in place of two."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from course_lib.models.dual_gram import WIDE, GivenGram, Gram
from course_lib.models.dual_newton import DenseBlock, ThinBlock, active_set, interior_point
from course_lib.reference.dual_solver import choose_pair, floors_and_ceilings, pair_step

# A hard margin below this fraction of the data's radius is lost in rounding.
THINNEST_MARGIN = 3e-6
# How many rounds in a row may achieve nothing.
PATIENCE = 30

# On small matrices BLAS threads mostly wait for each other, and NumPy's and SciPy's compete.
_BLAS = ThreadpoolController().select(user_api="blas")


class NotSeparableError(ValueError):
    """A hard margin was asked for, and there is none."""


@dataclass(frozen=True)
class Solution:
    alpha: np.ndarray
    bias: float
    objective: float
    violation: float
    rounds: int


def positions(alpha: np.ndarray, C: np.ndarray) -> np.ndarray:
    """0 at zero, 1 if free and 2 at the cap.

    Lesson 08 takes a tiny multiplier for rounding error. Here bounds are met exactly, and with
    unscaled features a tiny multiplier can matter.
    """
    return np.sign(alpha) + (alpha >= C)


def maximise_dual(
    gram: Gram | GivenGram, y: np.ndarray, C: np.ndarray, tol: float, max_rounds: int
) -> Solution:
    """Improve alpha until the KKT violation is within `tol`. C holds each point's own cap."""
    # The hard margin gets a cap so high that reaching it would prove the classes inseparable.
    hard = np.isinf(C[0])
    cap = np.full(len(y), 1 / (THINNEST_MARGIN**2 * gram.scale)) if hard else C
    blocks = BlockOptimiser(gram, y, cap, tol)
    alpha, wanted = np.zeros(len(y)), y.copy()
    least_violation, idle, gain, rounds = np.inf, 0, np.inf, 0
    while True:
        objective = np.sum(alpha * (1 + y * wanted)) / 2
        # Weak duality: a hard margin rho has 1 / (2 rho²) >= objective.
        if hard and objective >= cap[0] / 2:
            raise NotSeparableError(
                "C=inf asks for a hard margin, but this kernel cannot separate the two classes "
                f"(any margin is below {THINNEST_MARGIN:g} of the data's radius). Use a finite C, "
                "such as C=1. If the features differ widely in scale, standardise them too."
            )
        pair = np.array(choose_pair(positions(alpha, cap), wanted, y, 2))
        violation = wanted[pair[0]] - wanted[pair[1]]
        rounding = np.finfo(float).eps * gram.scale * np.linalg.norm(alpha)
        idle = 0 if violation < least_violation or gain > 1e-9 * objective else idle + 1
        least_violation = min(least_violation, violation)
        if violation <= max(tol / 2, rounding) or idle > PATIENCE or rounds == max_rounds:
            # Halfway between the highest floor and the lowest ceiling offends least.
            bias = wanted[pair].mean()
            return Solution(alpha, bias, objective, max(violation, rounding), rounds)

        with _BLAS.limit(limits=1):
            index, new, gain = blocks.improve(alpha, wanted, pair)
        if not gain > 0:
            # Rounding spoilt the block. SMO's step on the worst pair always gains something.
            index = pair
            new = smo_step(alpha[pair], wanted[pair], gram.block(pair), y[pair], cap[pair])
        change = (new - alpha[index]) * y[index]
        alpha[index] = new
        with _BLAS.limit(limits=1 if gram.features < WIDE else None):
            wanted -= gram.times(index[change != 0], change[change != 0])
        rounds += 1


def smo_step(
    alpha: np.ndarray, wanted: np.ndarray, K: np.ndarray, y: np.ndarray, C: np.ndarray
) -> np.ndarray:
    """Lesson 08's step for two points, cut short where it would pass the lower of their caps."""
    new, low = pair_step(alpha, wanted, K, y, 0, 1, C.max()), C.argmin()
    if new[low] > C[low]:
        new = (alpha - y * y[low] * (C[low] - alpha[low])).clip(0, C)
        new[low] = C[low]
    return new


class BlockOptimiser:
    """Chooses each round's working set and its method, by how the earlier rounds went."""

    def __init__(self, gram: Gram | GivenGram, y: np.ndarray, C: np.ndarray, tol: float) -> None:
        self.gram, self.y, self.C, self.tol = gram, y, C, tol
        self.rng = np.random.default_rng(0)
        self.size = 200
        self.ill_conditioned = self.low_rank = False
        self.rounds = self.slow_rounds = 0
        self.milestone = np.inf

    def improve(
        self, alpha: np.ndarray, wanted: np.ndarray, pair: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """A working set that includes `pair`, its best multipliers, and the objective's gain."""
        gram = self.gram
        violation = wanted[pair[0]] - wanted[pair[1]]
        self.rounds += 1
        self.slow_rounds += 1
        if violation < self.milestone / 2:
            self.milestone, self.slow_rounds = violation, 1
        index = self._working_set(alpha, wanted, pair)
        # While much is wrong outside the working set, precision inside it is wasted.
        tol = self.tol if len(index) == len(alpha) else max(self.tol, min(violation, 1))
        alpha, wanted, y, C = alpha[index], wanted[index], self.y[index], self.C[index]

        block: DenseBlock | ThinBlock
        new = None
        if (
            isinstance(gram, Gram)
            and gram.thin
            and len(index) > min(2 * gram.features, gram.largest_block)
        ):
            block = ThinBlock(gram.X[index])
        else:
            # A large block costs half as much in single precision, and later rounds mend its error.
            block = DenseBlock(gram.block(index, len(index) > 400 and not self.ill_conditioned))
            if not self.low_rank:
                new = active_set(alpha, wanted, block, y, C, gram.scale, tol / 10)
            if new is None and block.K.dtype != float:
                block = DenseBlock(gram.block(index))
        self.ill_conditioned = new is None
        if new is None:
            near = block.compressed(max(tol / 1000 / C.max(), 1e-15 * gram.scale))
            self.low_rank = isinstance(near, ThinBlock)
            new = interior_point(alpha, wanted, near, y, C, gram.scale, tol / 100)
        change = (new - alpha) * y
        return index, new, change @ (wanted - wanted.mean() - block.times(change) / 2)

    def _working_set(self, alpha: np.ndarray, wanted: np.ndarray, pair: np.ndarray) -> np.ndarray:
        """A sample of the points that violate the KKT conditions, then those nearest to it."""
        is_floor, is_ceiling = floors_and_ceilings(positions(alpha, self.C), self.y, 2)
        free = is_floor & is_ceiling
        excess = wanted - wanted[free if free.any() else pair].mean()
        priority = np.where(free, np.abs(excess), np.where(is_floor, excess, -excess))
        violating = priority > 0
        size, all_free = self._plan(int(free.sum()), int((violating & ~free).sum()))
        if size >= len(alpha):
            return np.arange(len(alpha))
        # In an ill-conditioned problem the worst violators are near copies of each other, and
        # an even sample of all violators achieves far more.
        if self.ill_conditioned:
            priority[violating] = 1
        priority[violating] *= self.rng.exponential(size=violating.sum())
        if all_free:
            priority[free] = 1e200
        priority[pair] = np.inf
        return np.argpartition(-priority, size)[:size]

    def _plan(self, free: int, on_wrong_bound: int) -> tuple[int, bool]:
        """The working set's size, and whether it holds every free multiplier."""
        gram = self.gram
        # A thin block's cost is only linear in its size, so a hard problem soon takes all points.
        hard = self.rounds > (2 if on_wrong_bound > len(self.y) / 8 else 6)
        if gram.thin and self.ill_conditioned and hard:
            self.size = min(4 * max(self.size, on_wrong_bound), len(self.y))
        largest = len(self.y) if gram.thin else gram.largest_block
        # A round with every free multiplier can finish the job, at a cubic cost. It pays once
        # cheap rounds are slow to halve the violation, and sooner if few bounds are wrong.
        settled = on_wrong_bound < free / 8
        size = free + (free // 8 + 32 if settled else 128)
        if size <= largest and self.slow_rounds >= (free / (650 if settled else 300)) ** 3:
            self.slow_rounds = 0
            return min(max(size, self.size), largest), True
        return min(self.size, largest), False
