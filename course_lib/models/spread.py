"""How samples vary: each feature's centre and scale, its outliers, and the main directions."""

import numpy as np

# These were chosen on held-out training images.
SAMPLE_ROWS = 1024
DAMPED_DIRECTIONS = 64
# In units of a feature's scale. Beyond it, a sample pulls the less the further out it lies.
FAR = 12
# A feature that hardly ever varies has this share of its usual step as its scale, at least.
LEAST_SCALE = 0.2


class Spread:
    """Each feature is measured by itself, so that its unit and the others' do not matter."""

    def __init__(self, X: np.ndarray, rng: np.random.RandomState) -> None:
        sample = X[rng.permutation(len(X))[:SAMPLE_ROWS]]
        # Measuring from one of the samples makes a constant feature exactly zero.
        origin = sample[0].astype(np.float64)
        shifted = np.subtract(sample, sample[0], dtype=np.result_type(sample, np.float32))
        offset, variance = _moments(shifted)
        extremes = np.array([X.min(axis=0), X.max(axis=0)], np.float64) - origin
        reach = np.abs(extremes - offset).max(axis=0)

        # Where a few values lie far out, the mean and variance may speak of those alone.
        uneven = np.flatnonzero(reach**2 > min(16, len(sample) / 8) * variance)
        origin[uneven], shifted[:, uneven], steps = _tamed(sample[:, uneven], reach[uneven])
        offset[uneven], variance[uneven] = _moments(shifted[:, uneven])
        least = np.zeros(len(variance))
        least[uneven] = LEAST_SCALE * steps

        self.mean = origin + offset
        self.scale = np.where(reach > 0, np.maximum(np.sqrt(variance), least), 1.0)
        self._wild = np.flatnonzero(reach > FAR * self.scale)
        # With many features that have long tails, most samples are far out in one of them.
        self._far = max(FAR, 2 * float(np.median(self._distances(sample[:, self._wild]))))
        shifted -= offset.astype(shifted.dtype)
        shifted /= self.scale.astype(shifted.dtype)

        variances, directions = _leading_directions(shifted.astype(np.float32, copy=False), rng)
        self.ceiling = max(float(variances[0]), 1.0)
        excess = np.maximum(variances - self.ceiling, 0)
        self.total = float((variance / self.scale**2).sum() - excess.sum())
        self._directions = directions
        self._removed = (excess / (excess + self.ceiling))[:, None] * directions

    def trust(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The weight of each of these samples: 1, or less for an outlier."""
        distances = self._distances(X[np.ix_(rows, self._wild)])
        return np.square(self._far / np.maximum(distances, self._far)).astype(np.float32)

    def _distances(self, values: np.ndarray) -> np.ndarray:
        wild = self._wild
        return (np.abs(values - self.mean[wild]) / self.scale[wild]).max(axis=1, initial=0)

    def damp(self, pull: np.ndarray) -> np.ndarray:
        """Rescales a step, in place, as if no direction had more variance than `ceiling`."""
        pull[:, :-1] -= (self._directions @ pull[:, :-1].T).T @ self._removed
        pull[:, -1] *= self.ceiling
        return pull


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = values.mean(axis=0)
    centred = values - mean
    variance = np.einsum("ij,ij->j", centred, centred, dtype=np.float64) / len(values)
    return mean.astype(np.float64), variance


def _tamed(sample: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's median, its values from there with outliers drawn in, and its usual step.

    The usual step is the median of the distances that are not zero, or `reach` if all are.
    """
    columns = sample.T.astype(np.float64, order="C")
    median = np.sort(columns)[:, len(sample) // 2]
    columns -= median[:, None]
    distances = np.sort(np.abs(columns))
    zeros = (distances == 0).sum(axis=1)
    steps = distances[np.arange(len(columns)), (zeros + len(sample) - 1) // 2]
    steps = np.where(steps > 0, steps, reach)
    return median, columns.T.clip(-FAR * steps, FAR * steps), steps


def _leading_directions(
    centred: np.ndarray, rng: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """The largest variances, ascending, and their directions, by a randomised SVD.

    scikit-learn's own alternates between NumPy's and SciPy's BLAS, whose threads then compete.
    """
    probes = rng.standard_normal((centred.shape[1], DAMPED_DIRECTIONS)).astype(np.float32)
    basis, _ = np.linalg.qr(np.nan_to_num(centred @ probes))
    basis, _ = np.linalg.qr(np.nan_to_num(centred @ (centred.T @ basis)))
    _, sizes, directions = np.linalg.svd(np.nan_to_num(basis.T @ centred), full_matrices=False)
    return sizes[::-1] ** 2 / len(centred), directions[::-1].copy()
