"""The Gram matrix as the dual solver uses it: products and blocks, within a memory budget."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_lib.reference.soft_margin_kernels import linear_kernel, polynomial_kernel, rbf_kernel

# From this many features on, the inner products cost more than all else in a kernel value.
WIDE = 256

Index = np.ndarray | slice


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover range(count), each of `size` entries but at least one."""
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def _largest_block(budget_bytes: int) -> int:
    return int((budget_bytes / 4 / 32) ** 0.5)


@dataclass(frozen=True)
class Kernel:
    """One of lesson 09's kernels, with its settings."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if self.name == "rbf":
            return rbf_kernel(X, Z, self.gamma)
        if self.name == "poly":
            return polynomial_kernel(X, Z, self.degree, self.gamma, self.coef0)
        return linear_kernel(X, Z)

    def from_products(
        self, products: np.ndarray, left: np.ndarray, right: np.ndarray, dtype: type = np.float64
    ) -> np.ndarray:
        """The same values from <x, z>, ||x||² and ||z||², in place, for training's inner loop."""
        if self.name == "rbf":
            products *= 2 * self.gamma
            products -= self.gamma * left
            products -= self.gamma * right
            values: np.ndarray = products.astype(dtype, copy=False)
            return np.exp(values, out=values)
        if self.name == "poly":
            base = self.gamma * products + self.coef0
            products.fill(1)
            for _ in range(self.degree):  # Many times faster than a floating-point power.
                products *= base
        return products


class Gram:
    """The Gram matrix of X. Rows are computed when first needed, and kept while there is room.

    Three quarters of the budget hold rows. The rest is for one block and its working copies.
    `harmless` is the error in a score that the caller can ignore, per unit of a multiplier.
    """

    def __init__(self, X: np.ndarray, kernel: Kernel, budget_bytes: int, harmless: float) -> None:
        self.X, self.kernel = X, kernel
        N, D = X.shape
        self.norms = np.einsum("ij,ij->i", X, X)
        diagonal = kernel.from_products(self.norms.copy(), self.norms, self.norms)
        self.scale = float(diagonal.max()) or 1.0
        self.thin = kernel.name == "linear" and 2 * D < N
        self.features = D
        self.largest_block = _largest_block(budget_bytes)
        self._chunk = min(self.largest_block**2 // N, 512 if D >= WIDE else max(2**16 // N, 16))
        # Single precision halves the memory and makes exp several times faster.
        single = kernel.name == "rbf" and D < WIDE and np.finfo(np.float32).eps * N**0.5 < harmless
        self._dtype = np.float32 if single else np.float64
        self._direct = kernel.name == "linear" and (self.thin or D < WIDE)
        capacity = 0 if self._direct else budget_bytes * 3 // 4 // (N * (4 if single else 8))
        self._rows = np.empty((min(capacity, N), N), self._dtype)
        self._slot = np.full(N, -1)
        self._kept = 0
        self._complete = False

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        """K[index][:, index], in double precision or, if `rough`, in that of the rows."""
        if self._complete:
            return self._rows[np.ix_(index, index)]
        return self._compute(index, index, self._dtype if rough else np.float64)

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K[:, index] @ weights."""
        N, D = self.X.shape
        if self._direct:
            return self.X @ (weights @ self.X[index])
        many_needed = self._kept + len(index) > N / 12
        if D >= WIDE and many_needed and len(self._rows) == N and not self._complete:
            self._fill()
        total = np.zeros(N)
        known = self._slot[index] >= 0
        slots, slot_weights = self._slot[index[known]], weights[known]
        for part in chunks(len(slots), min(self._chunk, 16)):
            total += slot_weights[part] @ self._rows[slots[part]].astype(float, copy=False)
        index, weights = index[~known], weights[~known]
        for part in chunks(len(index), self._chunk):
            rows = self._compute(index[part], slice(None), self._dtype)
            total += weights[part] @ rows.astype(float, copy=False)
            end = self._kept + len(rows)
            if end <= len(self._rows):
                self._rows[self._kept : end] = rows
                self._slot[index[part]] = np.arange(self._kept, end)
                self._kept = end
        return total

    def _compute(self, rows: Index, columns: Index, dtype: type = np.float64) -> np.ndarray:
        left = self.X[rows]
        products = left @ (left if columns is rows else self.X[columns]).T
        norms = self.norms[rows, None], self.norms[columns]
        return self.kernel.from_products(products, *norms, dtype)

    def _fill(self) -> None:
        """Compute every row. By symmetry that is half the work of computing them on demand."""
        N = len(self.X)
        for part in chunks(N, self._chunk):
            rest = slice(part.stop, None)
            self._rows[part, part] = self._compute(part, part)
            self._rows[part, rest] = strip = self._compute(part, rest)
            self._rows[rest, part] = strip.T
        self._slot, self._kept, self._complete = np.arange(N), N, True


class GivenGram:
    """A Gram matrix that the caller has worked out."""

    thin, features = False, 0

    def __init__(self, K: np.ndarray, budget_bytes: int) -> None:
        self._K = K
        self.scale = float(np.abs(K.diagonal()).max()) or 1.0
        self.largest_block = _largest_block(budget_bytes)

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        return self._K[np.ix_(index, index)]

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        parts = (weights[part] @ self._K[index[part]] for part in chunks(len(index), 16))
        return sum(parts, np.zeros(len(self._K)))
