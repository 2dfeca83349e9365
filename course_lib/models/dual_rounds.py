"""One round of the dual solver: which multipliers move together, and by which method."""

import numpy as np

from course_lib.models.dual_active_set import ActiveSet
from course_lib.models.dual_blocks import Block, DenseBlock, ThinBlock
from course_lib.models.dual_gram import DEAR, GivenGram, Gram
from course_lib.models.dual_interior import interior_point

# Sizes of working sets: the first, a usual one, and the fewest newcomers.
FIRST, USUAL, FEWEST = 400, 1200, 150
# After so many failures of the quick method, only the sure one is used.
MOST_FAILURES = 3


class Rounds:
    """Chooses each round's working set and its method, by how the earlier rounds went."""

    def __init__(self, gram: Gram | GivenGram, y: np.ndarray, C: np.ndarray, tol: float) -> None:
        self.gram, self.y, self.C, self.tol = gram, y, C, tol
        self.rng = np.random.default_rng(0)
        self.failures = 0
        # A thin block's cost is only linear in its size.
        self.most_for_sure = len(y) if gram.thin else gram.largest_factor

    @property
    def careful(self) -> bool:
        return self.failures >= MOST_FAILURES

    def improve(
        self,
        alpha: np.ndarray,
        wanted: np.ndarray,
        pair: np.ndarray,
        excess: np.ndarray,
        free: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """A working set that includes `pair`, its best multipliers, and the objective's gain."""
        violation = min(wanted[pair[0]] - wanted[pair[1]], 1)
        index = self._working_set(alpha, pair, excess, free, violation)
        # While much is wrong outside the working set, precision inside it is wasted.
        holds_all = np.count_nonzero(excess[index] > 0) == np.count_nonzero(excess > 0)
        maybe_last = len(index) == len(alpha) or (holds_all and violation < 1)
        tol = max(self.tol / 4, 0 if maybe_last else violation / 10)

        dust = alpha @ self.y
        alpha, wanted, y, C = alpha[index], wanted[index], self.y[index], self.C[index]
        # A block costs half as much in single precision, and later rounds mend its error.
        block = self._block(index, rough=not self.careful)
        if self.careful:
            new = self._surely(index, block, alpha, wanted)
        else:
            new = self._quickly(index, block, alpha, wanted, tol)
        new = rebalanced(new, y, dust + (new - alpha) @ y, C)
        change = (new - alpha) * y
        gain = change @ (wanted - wanted.mean() - block.times(change) / 2)
        self.failures += 0 if gain > 0 else 2
        return index, new, gain

    def _block(self, index: np.ndarray, rough: bool) -> Block:
        gram = self.gram
        long = len(index) > min(1.5 * gram.features, gram.largest_factor)
        if isinstance(gram, Gram) and gram.thin and long:
            return ThinBlock(gram.X if len(index) == len(gram.X) else gram.X[index])
        return DenseBlock(gram.block(index, rough), gram.largest_factor)

    def _quickly(
        self, index: np.ndarray, block: Block, alpha: np.ndarray, wanted: np.ndarray, tol: float
    ) -> np.ndarray:
        """By guessing the free set. If that fails, the sure method takes the points in doubt."""
        y, C = self.y[index], self.C[index]
        guesses = ActiveSet(block, y, C, self.gram.scale, tol)
        settled = guesses.settle(alpha, wanted)
        new = np.abs(guesses.best.signed)
        if not settled:
            self.failures += self.gram.thin
            count = int(1.1 * np.count_nonzero(guesses.best.doubtful)) + 80
            few = guesses.most_doubtful(min(count, len(y), self.most_for_sure))
            new = rebalanced(new, y, (new - alpha) @ y, C)
            wanted = wanted - block.times((new - alpha) * y)
            part = self._block(index[few], rough=False)
            new[few] = self._surely(index[few], part, new[few], wanted[few])
        return new

    def _surely(
        self, index: np.ndarray, block: Block, alpha: np.ndarray, wanted: np.ndarray
    ) -> np.ndarray:
        y, C, scale = self.y[index], self.C[index], self.gram.scale
        near = block.compressed(max(self.tol / 1000 / C.max(), 1e-15 * scale))
        return interior_point(alpha, wanted, near, y, C, scale, self.tol / 100)

    def _working_set(
        self,
        alpha: np.ndarray,
        pair: np.ndarray,
        excess: np.ndarray,
        free: np.ndarray,
        violation: float,
    ) -> np.ndarray:
        """The free points, a sample of the others that violate KKT, then those nearest to it."""
        N, kept = len(free), int(np.count_nonzero(free))
        largest = self.most_for_sure if self.careful or self.gram.thin else self.gram.largest_block
        newcomers = self._newcomers(excess[~free], violation, kept, first=not alpha.any())
        has_room = largest >= N or (self.gram.keeps_rows and not self.careful)
        if has_room and kept + newcomers >= 0.8 * N:
            return np.arange(N)

        # The worst violators are often near copies of each other. An even sample achieves more.
        chosen, chance = free.copy(), self.rng.random(N)
        priority = np.where(excess > 0, chance, excess)
        if kept + FEWEST > largest:  # Then the free points must take turns too.
            chosen[:], kept, newcomers, priority = False, 0, largest // 2, excess * chance
        newcomers = min(newcomers, largest - kept)
        # alpha @ y is fixed, so those that would raise it need partners that would lower it.
        raising = np.where(free, self.rng.random(N) < 0.5, (alpha > 0) != (self.y > 0))
        sides = sorted(((side & ~chosen).nonzero()[0] for side in (raising, ~raising)), key=len)
        for side, sides_left in zip(sides, (2, 1), strict=True):
            if count := min(newcomers // sides_left, len(side)):
                chosen[side[np.argpartition(-priority[side], count - 1)[:count]]] = True
            newcomers -= count
        chosen[pair] = True
        return chosen.nonzero()[0]

    def _newcomers(self, excess: np.ndarray, violation: float, free: int, first: bool) -> int:
        """How many points to take from their bounds: all, if a hard problem's block is cheap."""
        gram, N = self.gram, len(self.y)
        if self.careful:
            return N if gram.thin else 256
        if first:
            return N if (gram.thin and gram.features < DEAR) or N < 1.5 * FIRST else FIRST
        near = int(np.count_nonzero(excess > -violation / 5))
        if (gram.keeps_rows and near > N / 2) or (
            gram.thin and np.count_nonzero(excess > 0) > N / 5
        ):
            return N
        return min(max(near, FEWEST), max(USUAL - free, int(0.7 * free)))


def rebalanced(alpha: np.ndarray, y: np.ndarray, excess: float, C: np.ndarray) -> np.ndarray:
    """Take a small excess out of alpha @ y, through the free multipliers if they have room."""
    if abs(excess) <= 1e-13 * alpha.max():
        return alpha
    direction = -np.sign(excess) * y
    room = np.minimum(alpha, C - alpha)
    if room.sum() < abs(excess):
        room = np.where(direction > 0, C - alpha, alpha)
    return (alpha + direction * room * abs(excess) / room.sum()).clip(0, C)
