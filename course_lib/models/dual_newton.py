"""Two ways to optimise a block of multipliers at once, both Newton's method on the KKT conditions.

Each takes the block's multipliers, wanted biases (lesson 08) and caps C, holds alpha @ y fixed,
and returns new multipliers. `scale` is the largest entry of the Gram matrix, so a change of d in a
multiplier moves a score by at most d * scale.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import get_blas_funcs
from scipy.linalg.lapack import dpstrf, get_lapack_funcs

from course_lib.models.dual_gram import submatrix

Solver = Callable[[np.ndarray], np.ndarray]


def cholesky_solver(matrix: np.ndarray, diagonal: np.ndarray | float) -> Solver | None:
    """A function that solves (matrix + diag(diagonal)) x = b, or None if that is singular."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    (factorise,) = get_lapack_funcs(("potrf",), dtype=matrix.dtype)
    (solve,) = get_blas_funcs(("trsv",), dtype=matrix.dtype)
    L, failed = factorise(matrix.T, lower=True, clean=False, overwrite_a=True)
    if failed:
        return None
    return lambda b: solve(L, solve(L, b, lower=1), lower=1, trans=1).astype(float)


@dataclass(frozen=True)
class DenseBlock:
    """A square block of the Gram matrix, written out."""

    K: np.ndarray

    def times(self, vector: np.ndarray) -> np.ndarray:
        return self.K @ vector.astype(self.K.dtype)

    def solver(self, diagonal: np.ndarray) -> Solver | None:
        return cholesky_solver(self.K.copy(), diagonal)

    def compressed(self, error: float) -> "DenseBlock | ThinBlock":
        """A thin block that matches each entry to within `error`, if there is one."""
        factor, pivots, rank, _ = dpstrf(self.K.T, tol=error, lower=True)
        if not 0 < 2 * rank < len(self.K):
            return self
        return ThinBlock(np.tril(factor[:, :rank])[np.argsort(pivots)])


@dataclass(frozen=True)
class ThinBlock:
    """The block F Fᵀ, kept as its factor F, which has few columns."""

    F: np.ndarray

    def times(self, vector: np.ndarray) -> np.ndarray:
        return self.F @ (vector @ self.F)

    def solver(self, diagonal: np.ndarray) -> Solver | None:
        """By the Woodbury identity, which factorises FᵀF in place of the far larger F Fᵀ."""
        root = diagonal**-0.5
        scaled = self.F * root[:, None]
        inner = cholesky_solver(scaled.T @ scaled, 1.0)
        if inner is None:
            return None
        return lambda b: root * (root * b - scaled @ inner((root * b) @ scaled))

    def compressed(self, error: float) -> "ThinBlock":
        return self


def active_set(
    alpha: np.ndarray,
    wanted: np.ndarray,
    block: DenseBlock,
    y: np.ndarray,
    C: np.ndarray,
    scale: float,
    tol: float,
) -> np.ndarray | None:
    """Guess which multipliers are free, solve for those exactly, and correct the guess.

    A few solves suffice if the block is well conditioned. If not, the guesses may never settle,
    and the result is None.
    """
    new, now_wanted = alpha.copy(), wanted
    free = (alpha > 0) & (alpha < C)
    bias = wanted[free].mean() if free.any() else wanted.mean()
    free |= np.where(alpha > 0, -y, y) * (wanted - bias) > 0
    # The ridge lets duplicate points through.
    ridge = max(1e-10, 20 * float(np.finfo(block.K.dtype).eps)) * scale
    fewest_wrong, setbacks = len(y) + 1, 0
    while setbacks < 3 and free.any():
        index = np.flatnonzero(free)
        solve = cholesky_solver(submatrix(block.K, index), ridge)
        if solve is None:
            return None
        step, per_bias = solve(now_wanted[index]), solve(np.ones(len(index)))
        bias = (step.sum() + (new - alpha) @ y) / per_bias.sum()
        new[index] += y[index] * (step - bias * per_bias)
        pull_inwards = np.where(new > 0, -y, y) * (wanted - block.times((new - alpha) * y) - bias)
        wrong = np.where(free, (new < 0) | (new > C), pull_inwards > tol)
        count = int(wrong.sum())
        if count == 0:
            return rebalanced(new, y, (new - alpha) @ y, C)
        setbacks += count >= fewest_wrong
        fewest_wrong = min(fewest_wrong, count)
        free ^= wrong
        new = new.clip(0, C)
        now_wanted = wanted - block.times((new - alpha) * y)
    return None


def interior_point(
    alpha: np.ndarray,
    wanted: np.ndarray,
    block: DenseBlock | ThinBlock,
    y: np.ndarray,
    C: np.ndarray,
    scale: float,
    tol: float,
) -> np.ndarray:
    """Mehrotra's predictor-corrector method: 10 to 30 solves, however the block is conditioned.

    Row 0 of `room` is the distance to the bound 0, and row 1 to the bound C. `price` holds those
    bounds' own Lagrange multipliers. Both stay positive while room * price is driven to zero,
    which is complementary slackness.
    """
    side = np.array([[1.0], [-1.0]])
    room = np.full((2, len(y)), C / 2)
    slope = y * (wanted - block.times((room[0] - alpha) * y))
    price = np.maximum(-side * slope, 0) + np.abs(slope).mean() + 1
    bias, ridge, weight = 0.0, 1e-14 * scale, np.maximum(scale, 1 / C)
    for _ in range(80):
        moved = (room[0] - alpha) * y
        residual = wanted - block.times(moved) - bias
        if np.minimum(room * weight, price).max() < tol:
            rounding = 1e-15 * scale * np.linalg.norm(moved)
            if np.abs(residual + y * (price[0] - price[1])).max() < tol + rounding:
                break
        stiffness = price / room
        solve = block.solver(stiffness[0] + stiffness[1] + ridge)
        if solve is None:
            ridge *= 100
            continue
        per_bias = solve(np.ones(len(y)))
        target = np.zeros_like(room)
        for predicting in (True, False):
            push = target / room
            step = solve(residual + y * (push[0] - push[1]))
            d_bias = (step.sum() + moved.sum()) / per_bias.sum()
            d_room = side * (y * (step - d_bias * per_bias))
            d_price = push - price - stiffness * d_room
            length = 0.995 / max(0.995, -(d_room / room).min(), -(d_price / price).min())
            if predicting:
                gap = np.vdot(room, price)
                predicted = np.vdot(room + length * d_room, price + length * d_price)
                target = (predicted / gap) ** 3 * gap / room.size - d_room * d_price
        room += length * d_room
        price += length * d_price
        bias += length * d_bias
    at_zero, at_cap = (room * weight < price) & (room <= room[::-1])
    new = np.where(at_zero, 0.0, np.where(at_cap, C, room[0].clip(0, C)))
    return rebalanced(new, y, (new - alpha) @ y, C)


def rebalanced(alpha: np.ndarray, y: np.ndarray, excess: float, C: np.ndarray) -> np.ndarray:
    """Take a small excess out of alpha @ y, through the free multipliers if they have room."""
    if abs(excess) <= 1e-13 * alpha.max():
        return alpha
    direction = -np.sign(excess) * y
    room = np.minimum(alpha, C - alpha)
    if room.sum() < abs(excess):
        room = np.where(direction > 0, C - alpha, alpha)
    return (alpha + direction * room * abs(excess) / room.sum()).clip(0, C)
