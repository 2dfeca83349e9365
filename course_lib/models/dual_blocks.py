"""A working set's block of the Gram matrix, and the linear equations of a Newton step in it.

A step x of some signed multipliers, with a shift b of the bias, solves
(K + diagonal) x + b = error, where sum(x) = total.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg.blas import get_blas_funcs
from scipy.linalg.lapack import dpstrf, get_lapack_funcs

from course_lib.models.dual_gram import combination, submatrix

Solver = Callable[[np.ndarray], np.ndarray]
Step = tuple[np.ndarray, float]

QUICK_TO_FACTORISE = 400
FEWEST_LANDMARKS = 48
MOST_DESCENTS = 25
# The share of the error that conjugate gradients may leave.
ROUGH = 0.1


def cholesky(matrix: np.ndarray, diagonal: np.ndarray | float) -> np.ndarray:
    """L, in the lower triangle, with L Lᵀ = matrix + diag(diagonal). It overwrites the matrix."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    (factorise,) = get_lapack_funcs(("potrf",), dtype=matrix.dtype)
    L, singular = factorise(matrix.T, lower=True, clean=False, overwrite_a=True)
    if singular:
        raise np.linalg.LinAlgError("The block is singular to working precision.")
    return L


def cholesky_solver(matrix: np.ndarray, diagonal: np.ndarray | float) -> Solver:
    """A function that solves (matrix + diag(diagonal)) x = b."""
    L, (solve,) = cholesky(matrix, diagonal), get_blas_funcs(("trsv",), dtype=matrix.dtype)
    return lambda b: solve(L, solve(L, b, lower=1), lower=1, trans=1).astype(float, copy=False)


def whitened(F: np.ndarray, matrix: np.ndarray, diagonal: float) -> np.ndarray:
    """W, with W Wᵀ = F (matrix + diagonal)⁻¹ Fᵀ."""
    (invert,) = get_lapack_funcs(("trtri",), dtype=matrix.dtype)
    return F @ np.tril(invert(cholesky(matrix, diagonal), lower=True)[0]).T.astype(F.dtype)


def balanced_step(solve: Solver, per_bias: np.ndarray, error: np.ndarray, total: float) -> Step:
    """`per_bias` is solve(ones): how the step answers a shift of the bias."""
    step = solve(error)
    shift = (step.sum() - total) / per_bias.sum()
    return step - shift * per_bias, shift


class ThinBlock:
    """The block F Fᵀ, kept as its factor F, which has few columns."""

    stiffness, epsilon = 0.0, float(np.finfo(float).eps)

    def __init__(self, F: np.ndarray) -> None:
        self.F, self.rank = F, F.shape[1]

    def times(self, vector: np.ndarray, index: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.F @ (vector @ self.F[index])

    def solver(self, diagonal: np.ndarray) -> Solver:
        """By the Woodbury identity, which factorises FᵀF in place of the far larger F Fᵀ."""
        root = diagonal**-0.5
        scaled = self.F * root[:, None]
        inner = cholesky_solver(scaled.T @ scaled, 1.0)
        return lambda b: root * (root * b - scaled @ inner((root * b) @ scaled))

    def step(self, index: np.ndarray, ridge: float, error: np.ndarray, total: float) -> Step:
        F = self.F if len(index) == len(self.F) else self.F.take(index, axis=0)
        inner = cholesky_solver(F.T @ F, ridge)

        def solve(b: np.ndarray) -> np.ndarray:
            return (b - F @ inner(b @ F)) / ridge

        return balanced_step(solve, solve(np.ones(len(index))), error, total)

    def insist(self) -> None:
        """Its steps are always exact."""

    def compressed(self, error: float) -> "ThinBlock":
        return self


class DenseBlock:
    """A square block of the Gram matrix, written out."""

    rank = 0

    def __init__(self, K: np.ndarray, most_to_factorise: int) -> None:
        self.K, self._most_to_factorise = K, most_to_factorise
        self.stiffness, self.epsilon = float(K.diagonal().mean()), float(np.finfo(K.dtype).eps)
        (self._symmetric_product,) = get_blas_funcs(("symv",), dtype=K.dtype)
        self._factorise_up_to = min(QUICK_TO_FACTORISE, most_to_factorise)

    def times(self, vector: np.ndarray, index: np.ndarray | None = None) -> np.ndarray:
        """K[:, index] @ vector."""
        if index is None:
            return self._symmetric_product(1, self.K.T, vector)
        if len(index) < len(self.K) / 8:
            return combination(self.K, index, vector.astype(self.K.dtype))
        spread = np.zeros(len(self.K), self.K.dtype)
        spread[index] = vector
        return self.times(spread)

    def solver(self, diagonal: np.ndarray) -> Solver:
        return cholesky_solver(self.K.copy(), diagonal)

    def step(self, index: np.ndarray, ridge: float, error: np.ndarray, total: float) -> Step:
        """An exact step for a few hundred multipliers, and a rough one for more."""
        if len(index) > self._factorise_up_to:
            return self._conjugate_gradients(index, ridge, error, total)
        solve = cholesky_solver(submatrix(self.K, index), ridge)
        return balanced_step(solve, solve(np.ones(len(index))), error, total)

    def insist(self) -> None:
        """Make later steps exact, as far as memory allows."""
        self._factorise_up_to = self._most_to_factorise

    def compressed(self, error: float) -> "Block":
        """A thin block that matches each entry to within `error`, if there is one."""
        factor, pivots, rank, _ = dpstrf(self.K.T, tol=error, lower=True)
        if not 0 < 2 * rank < len(self.K):
            return self
        return ThinBlock(np.tril(factor[:, :rank])[np.argsort(pivots)])

    @cached_property
    def _outline(self) -> tuple[np.ndarray, np.ndarray]:
        """F and d, such that F Fᵀ + diag(d) has the block's diagonal and its largest directions."""
        count = max(FEWEST_LANDMARKS, len(self.K) // 40)
        landmarks = np.linspace(0, len(self.K) - 1, count, dtype=int)
        rows = self.K[landmarks]
        F = whitened(rows.T, rows[:, landmarks].astype(float), 1e-4 * self.stiffness)
        rest = self.K.diagonal() - np.vecdot(F, F)
        return F, np.maximum(rest, max(rest.mean() / 2, 1e-2 * self.stiffness))

    def _conjugate_gradients(
        self, index: np.ndarray, ridge: float, error: np.ndarray, total: float
    ) -> Step:
        """Descent in which each direction comes from solving with the outline in place of K."""
        F, rest = self._outline
        ease = 1 / (rest[index] + float(ridge))
        eased = F[index] * ease[:, None]
        W = whitened(eased, eased.T @ F[index], 1.0)

        def solve(b: np.ndarray) -> np.ndarray:  # The Woodbury identity again.
            return ease * b - W @ (b @ W)

        def effect(step: np.ndarray) -> np.ndarray:
            return self.times(step, index)[index] + float(ridge) * step

        per_bias = solve(np.ones_like(ease))
        share = per_bias / per_bias.sum()
        step = share * float(total)
        error = (error - effect(step)).astype(ease.dtype)
        shift, direction, size, goal = 0.0, 0.0, np.inf, None
        for _ in range(MOST_DESCENTS):
            error -= (level := share @ error)
            shift += float(level)
            guess = solve(error)
            before, size = size, float(guess @ error)
            # The error must fall in both measures: the outline's overlooks its largest directions.
            sizes = np.abs([size, error @ error])
            goal = ROUGH**2 * sizes if goal is None else goal
            if (sizes <= goal).all():
                break
            direction = guess + size / before * direction
            change = effect(direction)
            length = size / (direction @ change)
            step += length * direction
            error -= length * change
        else:
            self.insist()
        return step, shift


Block = DenseBlock | ThinBlock
