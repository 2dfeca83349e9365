"""One number that stands for a result, so that a key can hold hundreds of wrong ones."""

import math
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from course_lib.checking.compare import in_shape
from course_lib.checking.plain import as_numbers

# Fingerprints are stored as float32.
_STORED = 4e-6
_NOT_FINITE = 7919.0


@dataclass(frozen=True)
class Fingerprint:
    """Results that agree to within a tolerance have a `value` that lies from `low` to `high`."""

    value: float
    low: float
    high: float
    # Whether it is too particular for unrelated code to give it by chance, as 0 or nan would be.
    telling: bool


def fingerprint(result: Any, expected: Any, tolerance: float) -> Fingerprint:
    array = None if isinstance(expected, str) else in_shape(result, np.shape(expected))
    array = as_numbers(result) if array is None else array
    if array is None:
        value = _scatter(result if isinstance(result, str) else type(result).__name__)
        return Fingerprint(value, value - 1e-7, value + 1e-7, telling=False)
    finite = np.isfinite(array)
    telling = bool(finite.all())
    if not telling:
        # Whether an overflow ends as inf or as nan is a matter of style.
        array = np.where(finite, array, _NOT_FINITE)
    entries = array.ravel().clip(-1e100, 1e100)
    weights, offset = _weights(array.shape)
    total = float(weights @ entries) + offset
    room = tolerance * float(np.abs(entries).max(initial=1.0)) + _STORED * abs(total)
    if entries.size > 2:
        telling = telling and bool(entries.min() < entries.max())
    else:
        telling = telling and bool((entries % 1).any())
    # The scale is bent so that a huge result does not swamp the others in a comparison of keys.
    value, low, high = map(math.asinh, (total, total - room, total + room))
    return Fingerprint(value, low, high, telling)


@lru_cache(maxsize=256)
def _weights(shape: tuple[int, ...]) -> tuple[np.ndarray, float]:
    """Weights of length 1 with no pattern in them, and an offset that tells shapes apart."""
    weights = np.cos(np.arange(1, math.prod(shape) + 1) ** 2.0 * 0.7548776662)
    return weights / (np.linalg.norm(weights) or 1), _scatter(str(shape))


def _scatter(text: str) -> float:
    return zlib.crc32(text.encode(errors="replace")) / 2**32
