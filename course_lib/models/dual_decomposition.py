"""Lesson 08's loop, moving a working set of many multipliers in each round in place of two."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib.models.dual_gram import GivenGram, Gram
from course_lib.models.dual_rounds import Rounds
from course_lib.reference.dual_solver import choose_pair, pair_step

# A hard margin below this fraction of the data's radius is lost in rounding.
THINNEST_MARGIN = 3e-6
# How many rounds in a row may achieve nothing.
PATIENCE = 30
EPSILON = float(np.finfo(float).eps)
# How far out a score may be after the leap.
LEAP_TOL = 0.01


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
    ascent = Ascent(gram, y, cap, np.zeros(len(y)), y.copy())
    if not hard:
        ascent.leap()
    ascent.run(tol, max_rounds, cap[0] / 2 if hard else np.inf)
    ascent.mend(tol, max_rounds)
    # Weak duality: a hard margin rho has 1 / (2 rho²) >= objective.
    if hard and ascent.objective >= cap[0] / 2:
        raise NotSeparableError(
            "C=inf asks for a hard margin, but this kernel cannot separate the two classes "
            f"(any margin is below {THINNEST_MARGIN:g} of the data's radius). Use a finite C, "
            "such as C=1. If the features differ widely in scale, standardise them too."
        )
    floor, ceiling = ascent.wanted[ascent.worst_pair()]
    # Halfway between the highest floor and the lowest ceiling offends least.
    bias, violation = (floor + ceiling) / 2, max(floor - ceiling, ascent.rounding)
    return Solution(ascent.alpha, bias, ascent.objective, violation, ascent.rounds)


@dataclass
class Ascent:
    """The multipliers and their wanted biases, on their way to the optimum."""

    gram: Gram | GivenGram
    y: np.ndarray
    C: np.ndarray
    alpha: np.ndarray
    wanted: np.ndarray
    rounds: int = 0
    # The typical error that single precision has put into a wanted bias.
    drift: float = 0.0

    @property
    def objective(self) -> float:
        return float(self.alpha @ (1 + self.y * self.wanted)) / 2

    @property
    def rounding(self) -> float:
        return EPSILON * self.gram.scale * float(self.alpha @ self.alpha) ** 0.5

    def worst_pair(self) -> np.ndarray:
        return np.array(choose_pair(positions(self.alpha, self.C), self.wanted, self.y, 2))

    def excess(self, pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By how much each point objects to the likeliest bias, and which points are free."""
        free = (self.alpha > 0) & (self.alpha < self.C)
        beyond = self.y * (self.wanted - self.wanted[free if free.any() else pair].mean())
        return np.where(free, np.abs(beyond), np.where(self.alpha > 0, -beyond, beyond)), free

    def run(self, tol: float, max_rounds: int, enough: float = np.inf) -> None:
        """Lesson 08's loop. It also ends at an objective of `enough`, or when progress does."""
        gram, y, C, alpha, wanted = self.gram, self.y, self.C, self.alpha, self.wanted
        rounds = Rounds(gram, y, C, tol)
        least_violation, idle, gain = np.inf, 0, np.inf
        while self.rounds < max_rounds and (objective := self.objective) < enough:
            pair = self.worst_pair()
            violation = wanted[pair[0]] - wanted[pair[1]]
            idle = 0 if violation < least_violation or gain > 1e-9 * abs(objective) else idle + 1
            least_violation = min(least_violation, violation)
            if violation <= max(tol / 2, self.rounding) or idle > PATIENCE:
                return
            excess, free = self.excess(pair)
            index, new, gain = rounds.improve(alpha, wanted, pair, excess, free)
            if not gain > 0:
                # Rounding spoilt the block. SMO's step on the worst pair always gains something.
                index = pair
                new = smo_step(alpha[pair], wanted[pair], gram.block(pair), y[pair], C[pair])
            self._move(index, new)

    def leap(self) -> None:
        """If the kernel is nearly linear in a few features, start from that problem's optimum."""
        gram, N = self.gram, len(self.y)
        if not isinstance(gram, Gram):
            return
        if (features := gram.few_features(LEAP_TOL / self.C.max())) is not None:
            linear = Ascent(gram.linear(features), self.y, self.C, np.zeros(N), self.y.copy())
            linear.run(LEAP_TOL, 2)
            self._move(np.arange(N), linear.alpha)

    def mend(self, tol: float, max_rounds: int) -> None:
        """Takes the error of single precision out of the wanted biases where it could matter."""
        gram, doubt = self.gram, 0.0
        for _ in range(PATIENCE):
            if self.drift < tol / 8 or not isinstance(gram, Gram):
                return
            doubt, self.drift = doubt + self.drift, 0.0
            near = np.flatnonzero(self.excess(self.worst_pair())[0] > -8 * doubt - tol)
            support = np.flatnonzero(self.alpha)
            scores = gram.exactly(near, support, (self.alpha * self.y)[support])
            self.wanted[near] = self.y[near] - scores
            self.run(tol, max_rounds)

    def _move(self, index: np.ndarray, new: np.ndarray) -> None:
        change = (new - self.alpha[index]) * self.y[index]
        self.alpha[index] = new
        self.wanted -= self.gram.times(index[change != 0], change[change != 0])
        self.drift = math.hypot(self.drift, self.gram.error * np.linalg.norm(change))
        self.rounds += 1


def smo_step(
    alpha: np.ndarray, wanted: np.ndarray, K: np.ndarray, y: np.ndarray, C: np.ndarray
) -> np.ndarray:
    """Lesson 08's step for two points, cut short where it would pass the lower of their caps."""
    new, low = pair_step(alpha, wanted, K, y, 0, 1, C.max()), C.argmin()
    if new[low] > C[low]:
        new = (alpha - y * y[low] * (C[low] - alpha[low])).clip(0, C)
        new[low] = C[low]
    return new
