"""The Gram matrix as the dual solver uses it: products and blocks, within a memory budget."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from course_lib.models.dual_kernel import Kernel

# From this many features on, reading a row back beats computing it again.
DEAR = 100
# With more features than this, no kernel is nearly linear in so few Nyström features.
MOST_FEATURES, MOST_LANDMARKS = 10, 300
# So many entries stay in the processor's cache.
TILE = 2**17
# Threads take about as long to start as so many multiplications.
WORTH_SHARING = 2**29
SINGLE = float(np.finfo(np.float32).eps)


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover range(count), each of `size` entries but at least one."""
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def _largest_factor(budget_bytes: int) -> int:
    return int((budget_bytes / 4 / 32) ** 0.5)


class Gram:
    """The Gram matrix of X. Its rows are kept if they are dear to compute, and all have room.

    Two thirds of the budget hold those rows, or else one block with a side of `largest_block`. The
    rest is for a block to factorise, with a side of `largest_factor`, and its working copies.
    Single precision is twice as fast, and is used if it errs by less than `harmless` in an entry.
    """

    def __init__(
        self, X: np.ndarray, kernel: Kernel, budget_bytes: int, harmless: float, threads: int = 1
    ) -> None:
        norms = np.vecdot(X, X)
        self.X, self._budget = X, budget_bytes
        self.kernel = replace(kernel, narrow=kernel.gamma * norms.max() > 12)
        N, self.features = X.shape
        self.thin = kernel.name == "linear" and 2 * self.features < N
        self._direct = kernel.name == "linear" and (self.thin or self.features < DEAR)
        self.largest_factor = _largest_factor(budget_bytes)
        self._threads = threads
        # Long rows need larger tiles to keep a matrix product at full speed.
        self._tile = min(max(TILE, 2048 * self.features), budget_bytes // 512 // threads)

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

        self.largest_block = int((budget_bytes * 2 / 3 / self._dtype.itemsize) ** 0.5)
        self.keeps_rows = not self._direct and self.features >= DEAR and self.largest_block >= N
        if self.keeps_rows:
            self.largest_block = 2 * self.largest_factor
        self._rows = np.empty((N * self.keeps_rows, N), self._dtype)
        self._slot = np.full(N, -1)
        self._kept = 0

    def linear(self, features: np.ndarray) -> "Gram":
        """The Gram matrix of other features under the linear kernel, within the same budget."""
        return Gram(features, replace(self.kernel, name="linear"), self._budget, 0.0)

    def few_features(self, error: float) -> np.ndarray | None:
        """Nyström's features F, if a few give F Fᵀ within `error` of K on a sample of points."""
        N = len(self.X)
        most = min(N // 16, MOST_LANDMARKS, self.largest_factor**2 // N)
        if self.kernel.name == "linear" or self.features > MOST_FEATURES or most < 50:
            return None
        sample = np.random.default_rng(0).permutation(N)[: 2 * most]
        error = max(error, 1e-10 * self.scale)
        L, order, rank, _ = dpstrf(self.block(sample), tol=error, lower=True)
        if not 0 < rank <= most:
            return None
        landmarks = sample[order[:rank] - 1]
        inverse = solve_triangular(L[:rank, :rank], np.eye(rank), lower=True)
        return self._table(self._precise(slice(None)), self._precise(landmarks)) @ inverse.T

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        """K[index][:, index], in double precision or, if `rough`, in that of the rows."""
        if self._direct or (self.error and not rough):
            points = self._precise(index)
            return self._table(points, points)
        if self.keeps_rows and len(index) == len(self.X):
            self._keep(index)
        if self._kept == len(self.X):
            return self._rows if len(index) == len(self.X) else submatrix(self._rows, index)
        return self._table(self._points[index], self._points[index])

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K[:, index] @ weights."""
        if self._direct:
            return self.X @ (weights @ self.X[index])
        weights = weights.astype(self._dtype)
        if not self.keeps_rows:
            return self._afresh(self._points, self._points[index], weights)
        self._keep(index)
        return combination(self._rows, self._slot[index], weights)

    def exactly(self, rows: np.ndarray, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K[rows][:, index] @ weights, in double precision."""
        if self.kernel.name == "linear":
            spread = np.zeros(len(self.X))
            spread[index] = weights
            return (self.X @ (spread @ self.X))[rows]
        return self._afresh(self._precise(rows), self._precise(index), weights)

    def _precise(self, index: np.ndarray | slice) -> np.ndarray:
        return self.kernel.extended(self.X[index], np.float64)

    def _share_out(self, work: Callable[[slice], None], parts: Iterable[slice], size: int) -> None:
        """Works out `size` entries, on every core if that pays. An `exp` costs 32 products."""
        if self._threads == 1 or size * (self.features + 32) < WORTH_SHARING:
            for part in parts:
                work(part)
        else:
            with ThreadPoolExecutor(self._threads) as threads:
                list(threads.map(work, parts))

    def _table(
        self, left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None
    ) -> np.ndarray:
        """K(left, right), for extended points."""
        table = np.empty((len(left), len(right)), left.dtype) if out is None else out
        partners = self.kernel.partners(right).T

        def fill(rows: slice) -> None:
            self.kernel.finish(np.matmul(left[rows], partners, out=table[rows]))

        step = min(2 * self._tile // len(right), -(-len(left) // self._threads))
        self._share_out(fill, chunks(len(left), step), table.size)
        return table

    def _afresh(self, left: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K(left, right) @ weights, by tiles that stay in the processor's cache."""
        total, partners = np.zeros(len(left)), self.kernel.partners(right).T
        height = min(512, self._tile // 16)

        def add_up(rows: slice) -> None:
            for columns in chunks(len(right), self._tile // height):
                tile = self.kernel.finish(left[rows] @ partners[:, columns])
                total[rows] += tile @ weights[columns]

        self._share_out(add_up, chunks(len(left), height), len(left) * len(right))
        return total

    def _keep(self, index: np.ndarray) -> None:
        N, missing = len(self.X), index[self._slot[index] < 0]
        if len(missing) and self._kept + len(missing) > N / 3:
            self._fill()
        elif len(missing):
            start, self._kept = self._kept, self._kept + len(missing)
            self._table(self._points[missing], self._points, self._rows[start : self._kept])
            self._slot[missing] = np.arange(start, self._kept)

    def _fill(self) -> None:
        """Compute every row. By symmetry that is half the work of computing them on demand."""
        N, side = len(self.X), min(384, int(self._tile**0.5))

        def fill(columns: slice) -> None:
            partners = self.kernel.partners(self._points[columns]).T
            for start in range(columns.start, N, side):
                rows = slice(start, start + side)
                square = self.kernel.finish(self._points[rows] @ partners)
                self._rows[rows, columns], self._rows[columns, rows] = square, square.T

        self._share_out(fill, chunks(N, side), N * N // 2)
        self._slot, self._kept = np.arange(N), N


class GivenGram:
    """A Gram matrix that the caller has worked out."""

    thin, keeps_rows, features, error = False, True, 0, 0.0

    def __init__(self, K: np.ndarray, budget_bytes: int) -> None:
        self._K = np.ascontiguousarray(K)
        self.scale = float(np.abs(K.diagonal()).max()) or 1.0
        self.largest_factor = _largest_factor(budget_bytes)
        self.largest_block = 2 * self.largest_factor

    def block(self, index: np.ndarray, rough: bool = False) -> np.ndarray:
        return self._K if len(index) == len(self._K) else submatrix(self._K, index)

    def times(self, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return combination(self._K, index, weights)


def submatrix(K: np.ndarray, index: np.ndarray) -> np.ndarray:
    block = np.empty((len(index), len(index)), K.dtype)
    for part in chunks(len(index), TILE // len(K)):
        K[index[part]].take(index, axis=1, out=block[part], mode="clip")
    return block


def combination(rows: np.ndarray, index: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """weights @ rows[index], a few rows at a time so that their copies stay in the cache."""
    total = np.zeros(rows.shape[1])
    for part in chunks(len(index), TILE // rows.shape[1]):
        total += weights[part] @ rows[index[part]]
    return total
