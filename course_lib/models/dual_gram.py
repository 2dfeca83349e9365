"""The Gram matrix as the dual solver uses it: products and blocks, within a memory budget."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from course_lib.models.dual_kernel import Kernel

# From this many features on, the inner products cost more than all else in a kernel value.
WIDE = 256
# Reading a row back beats computing it again from this many features on, or up to so many points.
DEAR, FEW = 64, 3000
MOST_LANDMARKS = 100
# So many entries stay in the processor's cache.
TILE = 2**17
SINGLE = float(np.finfo(np.float32).eps)


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover range(count), each of `size` entries but at least one."""
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def _largest_block(budget_bytes: int) -> int:
    return int((budget_bytes / 4 / 32) ** 0.5)


class Gram:
    """The Gram matrix of X. Its rows are kept, while there is room, if they are dear to compute.

    Three quarters of the budget hold rows. The rest is for one block and its working copies.
    Single precision is twice as fast, and is used if it errs by less than `harmless` in an entry.
    """

    def __init__(self, X: np.ndarray, kernel: Kernel, budget_bytes: int, harmless: float) -> None:
        self.X, self.kernel, self._budget, self._harmless = X, kernel, budget_bytes, harmless
        N, self.features = X.shape
        self.thin = kernel.name == "linear" and 2 * self.features < N
        self._direct = kernel.name == "linear" and (self.thin or self.features < WIDE)
        self.largest_block = _largest_block(budget_bytes)

        norms = np.einsum("ij,ij->i", X, X)
        furthest = X[[norms.argmax()]]
        self.scale = float(kernel(furthest, furthest)[0, 0]) or 1.0
        magnifier = {"rbf": 1 + kernel.gamma * norms.max(), "poly": kernel.degree}
        error = SINGLE * self.scale * magnifier.get(kernel.name, 1)
        single = error < harmless and 1e-9 < self.scale < 1e9 and not self._direct
        # How far an entry may be out, beyond the rounding of double precision.
        self.error = error if single else 0.0
        self._dtype = np.dtype(np.float32 if single else np.float64)
        if not self._direct:
            self._points = kernel.extended(X, self._dtype.type)

        self.keeps_rows = not self._direct and (self.features >= DEAR or N <= FEW)
        capacity = budget_bytes * 3 // 4 // (N * self._dtype.itemsize) * self.keeps_rows
        self._rows = np.empty((min(capacity, N), N), self._dtype)
        self._slot = np.full(N, -1)
        self._kept = 0
        self._complete = False

    def subset(self, index: np.ndarray) -> "Gram":
        return Gram(self.X[index], self.kernel, self._budget, self._harmless)

    def few_features(self, error: float) -> np.ndarray | None:
        """Nyström's features F, if a few give F Fᵀ within `error` of K on a sample of points."""
        N = len(self.X)
        if (
            self.kernel.name == "linear"
            or self.features > 10
            or self.largest_block**2 < N * MOST_LANDMARKS
        ):
            return None
        sample = np.random.default_rng(0).permutation(N)[: 3 * MOST_LANDMARKS]
        error = max(error, 1e-10 * self.scale)
        L, order, rank, _ = dpstrf(self.block(sample), tol=error, lower=True)
        if not 0 < rank <= MOST_LANDMARKS:
            return None
        landmarks = self.X[sample[order[:rank] - 1]]
        return solve_triangular(L[:rank, :rank], self.kernel(landmarks, self.X), lower=True).T

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        """K[index][:, index], in double precision or, if `rough`, in that of the rows."""
        if self._complete and (rough or not self.error):
            return submatrix(self._rows, index)
        dtype = self._dtype.type if rough else np.float64
        points = self.kernel.extended(self.X[index], dtype)
        return self.kernel.finish(points @ self.kernel.partners(points).T)

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K[:, index] @ weights."""
        if self._direct:
            return self.X @ (weights @ self.X[index])
        weights = weights.astype(self._dtype)
        self._keep(index[self._slot[index] < 0])
        known = self._slot[index] >= 0
        total = _combination(self._rows, self._slot[index[known]], weights[known])
        if not known.all():
            total += self._afresh(self._points, self._points[index[~known]], weights[~known])
        return total

    def exactly(self, rows: np.ndarray, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K[rows][:, index] @ weights, in double precision."""
        if self.kernel.name == "linear":
            spread = np.zeros(len(self.X))
            spread[index] = weights
            return (self.X @ (spread @ self.X))[rows]
        left, right = (self.kernel.extended(self.X[part], np.float64) for part in (rows, index))
        return self._afresh(left, right, weights)

    def _afresh(self, left: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K(left, right) @ weights, by tiles that stay in the processor's cache."""
        total = np.zeros(len(left))
        for columns in chunks(len(right), 256):
            partners = self.kernel.partners(right[columns]).T
            for rows in chunks(len(left), min(TILE, self._budget // 64) // partners.shape[1]):
                total[rows] += self.kernel.finish(left[rows] @ partners) @ weights[columns]
        return total

    def _keep(self, index: np.ndarray) -> None:
        N = len(self.X)
        if self._kept + len(index) > N / 12 and self.features >= WIDE and len(self._rows) == N:
            if not self._complete:
                self._fill()
            return
        index = index[: len(self._rows) - self._kept]
        for part in chunks(len(index), self.largest_block**2 // N):
            start, partners = self._kept, self.kernel.partners(self._points[index[part]])
            self._kept += len(partners)
            rows = self._rows[start : self._kept]
            self.kernel.finish(np.matmul(partners, self._points.T, out=rows))
            self._slot[index[part]] = np.arange(start, self._kept)

    def _fill(self) -> None:
        """Compute every row. By symmetry that is half the work of computing them on demand."""
        N = len(self.X)
        for part in chunks(N, min(self.largest_block**2 // N, 384)):
            rest, partners = slice(part.start, None), self.kernel.partners(self._points[part])
            strip = self.kernel.finish(self._points[rest] @ partners.T)
            self._rows[rest, part] = strip
            for piece in chunks(len(strip), 128):  # A long strip is slow to transpose.
                self._rows[part, rest][:, piece] = strip[piece].T
        self._slot, self._kept, self._complete = np.arange(N), N, True


class GivenGram:
    """A Gram matrix that the caller has worked out."""

    thin, keeps_rows, features, error = False, True, 0, 0.0

    def __init__(self, K: np.ndarray, budget_bytes: int) -> None:
        self._K = np.ascontiguousarray(K)
        self.scale = float(np.abs(K.diagonal()).max()) or 1.0
        self.largest_block = _largest_block(budget_bytes)

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        return submatrix(self._K, index)

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return _combination(self._K, index, weights)


def submatrix(K: np.ndarray, index: np.ndarray) -> np.ndarray:
    block = np.empty((len(index), len(index)), K.dtype)
    for part in chunks(len(index), TILE // len(K)):
        K[index[part]].take(index, axis=1, out=block[part], mode="clip")
    return block


def _combination(rows: np.ndarray, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """weights @ rows[index], a few rows at a time so that their copies stay in the cache."""
    total = np.zeros(rows.shape[1])
    for part in chunks(len(index), 32):
        total += weights[part] @ rows[index[part]]
    return total
