"""One round of the dual solver: which multipliers move together, and by which method."""

import numpy as np

from course_lib.models.dual_gram import GivenGram, Gram
from course_lib.models.dual_newton import DenseBlock, ThinBlock, active_set, interior_point


class BlockOptimiser:
    """Chooses each round's working set and its method, by how the earlier rounds went."""

    def __init__(self, gram: Gram | GivenGram, y: np.ndarray, C: np.ndarray, tol: float) -> None:
        self.gram, self.y, self.C, self.tol = gram, y, C, tol
        self.rng = np.random.default_rng(0)
        self.size = 280
        self.ill_conditioned = self.low_rank = False
        self.rounds = self.slow_rounds = 0
        self.milestone = np.inf

    def improve(
        self,
        alpha: np.ndarray,
        wanted: np.ndarray,
        pair: np.ndarray,
        excess: np.ndarray,
        free: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """A working set that includes `pair`, its best multipliers, and the objective's gain."""
        gram = self.gram
        violation = wanted[pair[0]] - wanted[pair[1]]
        self.rounds += 1
        self.slow_rounds += 1
        if violation < self.milestone / 2:
            self.milestone, self.slow_rounds = violation, 1
        index = self._working_set(excess, free, pair)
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
            # A block costs half as much in single precision, and later rounds mend its error.
            block = DenseBlock(gram.block(index, not self.ill_conditioned))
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

    def _working_set(self, priority: np.ndarray, free: np.ndarray, pair: np.ndarray) -> np.ndarray:
        """A sample of the points that violate the KKT conditions, then those nearest to it."""
        violating = priority > 0
        size, all_free = self._plan(int(free.sum()), int((violating & ~free).sum()))
        if size >= len(free):
            return np.arange(len(free))
        # In an ill-conditioned problem the worst violators are near copies of each other, and
        # an even sample of all violators achieves far more.
        if self.ill_conditioned:
            priority[violating] = 1
        priority[violating] *= self.rng.exponential(size=violating.sum())
        if all_free:
            priority[free] = 1e200
        priority[pair] = np.inf
        return np.sort(np.argpartition(-priority, size)[:size])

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
        if size <= largest and self.slow_rounds >= (free / (750 if settled else 380)) ** 3:
            self.slow_rounds = 0
            return min(max(size, self.size), largest), True
        return min(self.size, largest), False
