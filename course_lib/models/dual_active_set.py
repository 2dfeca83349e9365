"""The quick way to optimise a block: guess which multipliers are free, solve, and guess again.

Once the guess is right, the KKT conditions are linear equations: every free point wants the same
bias. A wrong guess shows itself. A free multiplier leaves its bounds, or a bound one pulls inwards.

Left to themselves the guesses can swing for ever. So a spring, the ridge, ties each multiplier to
where it was, and is slackened each time that the guess is nearly right.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lib.models.dual_blocks import Block

SLACKEN = 0.25
# A guess is nearly right if at most these shares of its free multipliers leave, and enter.
FEW_LEAVE, FEW_ENTER = 0.35, 0.08
MOST_RETREATS, MOST_IDLE = 4, 7
# So few doubtful points are left to the sure method, where the guesses fail.
HANDFUL = 200


@dataclass(frozen=True)
class Guess:
    """Where one solve led. Multipliers are signed here: alpha * y."""

    signed: np.ndarray
    wanted: np.ndarray
    bias: float
    free: np.ndarray
    # What the solve saw, before its multipliers were clipped to their bounds.
    pull: np.ndarray
    doubtful: np.ndarray
    left: int = 0
    entered: int = 0
    settled: bool = False

    @cached_property
    def worst(self) -> float:
        """The strongest pull on a point that is free, or is about to be."""
        return float(np.abs(self.pull[self.doubtful]).max(initial=0))


class ActiveSet:
    """`best` is the last guess that was nearly right. `scale` is the largest entry of K."""

    def __init__(
        self, block: Block, y: np.ndarray, C: np.ndarray, scale: float, tol: float
    ) -> None:
        self.best: Guess
        self.block, self.y, self.cap, self.scale, self.tol = block, y, float(C.max()), scale, tol
        self.low, self.high = np.minimum(y * C, 0), np.maximum(y * C, 0)

    def settle(self, alpha: np.ndarray, wanted: np.ndarray) -> bool:
        """Slacken the ridge until it no longer matters. False if the guesses fail before that."""
        least = max(1e-10, 20 * self.block.epsilon) * self.scale
        ridge = max(self._start(alpha, wanted), least)
        safe, retreats, idle = 100 * ridge, 0, 0
        while idle < MOST_IDLE:
            guess = self._follow(ridge)
            if guess is None:
                few = np.count_nonzero(self.best.doubtful) < HANDFUL + 1.5 * self.block.rank
                if few or retreats == MOST_RETREATS:
                    return False
                self.block.insist()
                ridge, retreats = (ridge * safe) ** 0.5, retreats + 1
                continue
            self.best = guess
            if guess.settled:
                return True
            wrong = (guess.left + guess.entered) / np.count_nonzero(guess.doubtful)
            bold = wrong < 0.03 and ridge * self.cap < 0.5
            # A spring that already lets the strongest pull cross the bounds is slack enough.
            enough = min(ridge, guess.worst / self.cap / 10)
            safe, ridge = ridge, max(ridge * (SLACKEN**2 if bold else SLACKEN), enough, least)
            idle += wrong == 0 or ridge == safe
        # Only rounding is in the way, or else a direction in which the objective never bends.
        return self.best.worst < 100 * self.tol

    def most_doubtful(self, count: int) -> np.ndarray:
        """The points that were free, and then those that hold to their bounds least firmly."""
        best = self.best
        firmness = np.where(best.signed > self.low, best.pull, -best.pull)
        firmness[best.doubtful] = -np.inf
        return np.sort(np.argpartition(firmness, count - 1)[:count])

    def _start(self, alpha: np.ndarray, wanted: np.ndarray) -> float:
        """Guess that every violator is free, and return a ridge that keeps most within bounds."""
        signed = self.y * alpha
        can_rise, can_fall = signed < self.high, signed > self.low
        floor, ceiling = wanted[can_rise].max(), wanted[can_fall].min()
        free = can_rise & can_fall
        bias = wanted[free].mean() if free.any() else (floor + ceiling) / 2
        free |= np.where(can_rise, wanted > bias, wanted < bias)
        self.total, self.best = signed.sum(), Guess(signed, wanted, bias, free, wanted - bias, free)
        ridge = min(floor - ceiling, 2) * max(1 / self.cap, self.block.stiffness / 8)
        return ridge / 3 if alpha.any() else ridge

    def _follow(self, ridge: float) -> Guess | None:
        """Correct the guess until it is nearly right for this ridge. None if it gets no better."""
        guess, fewest, setbacks = self.best, np.inf, 0
        while setbacks < 2 and (free := np.count_nonzero(guess.free)):
            try:
                guess = self._correct(guess, ridge)
            except np.linalg.LinAlgError:
                break
            if guess.worst > 2 * self.best.worst + 1:  # Rough steps have made things worse.
                self.block.insist()
            if guess.left <= FEW_LEAVE * free and guess.entered <= FEW_ENTER * free + 1:
                return guess
            wrong = guess.left + guess.entered
            setbacks, fewest = setbacks + (wrong >= fewest), min(wrong, fewest)
        return None

    def _correct(self, guess: Guess, ridge: float) -> Guess:
        """Solve for the free multipliers, clip those that overshoot, and free those that pull."""
        index, signed, tol = guess.free.nonzero()[0], guess.signed.copy(), self.tol
        spring = ridge * (signed - self.best.signed)
        error = (guess.wanted - spring)[index] - guess.bias
        step, shift = self.block.step(index, ridge, error, self.total - signed.sum())
        wanted, bias = guess.wanted - self.block.times(step, index), guess.bias + shift
        pull = wanted - bias
        entering = np.where(signed > self.low, pull < spring - tol, pull > spring + tol)
        doubtful = guess.free | entering
        entered = int(np.count_nonzero(doubtful)) - len(index)

        unclipped = signed[index] + step
        signed[index] = clipped = unclipped.clip(self.low[index], self.high[index])
        cut = clipped - unclipped
        outside = cut.nonzero()[0]
        jolt = self.block.times(cut[outside], index[outside])
        free, left, most = doubtful.copy(), len(outside), int(0.8 * len(index))
        # Some must stay free to carry the bias: those that overshot least.
        free[index[outside if left <= most else np.argsort(-np.abs(cut))[:most]]] = False

        settled = (
            not entered
            and np.abs(pull[index]).max() <= tol
            and np.abs(jolt).max() + abs(cut.sum()) * self.scale <= 10 * tol
        )
        return Guess(signed, wanted - jolt, bias, free, pull, doubtful, left, entered, settled)
