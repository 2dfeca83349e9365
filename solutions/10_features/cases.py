"""The cases of lesson 10."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.lessons.spec import Case
from course_lib.checking.compare import one_of

Inputs = dict[str, Any]

# (description, (N, height, width, channels), size, stride)
_WINDOWS = [
    ("one small array with one channel", (1, 3, 3, 1), 2, 1),
    ("several channels", (2, 4, 4, 3), 2, 1),
    ("windows that overlap, with stride 2", (2, 7, 7, 2), 3, 2),
    ("wider than high, with a border left over", (3, 6, 9, 2), 3, 2),
    ("higher than wide, with gaps between the windows", (2, 9, 5, 4), 2, 3),
    ("a window as large as the whole array", (2, 4, 4, 2), 4, 1),
    ("windows of one position", (1, 3, 4, 2), 1, 2),
]


def window_cases(array: str, rng: np.random.Generator) -> Iterator[Case]:
    """For patches and for pooling, whose first parameter is called `array`."""
    for description, shape, size, stride in _WINDOWS:
        values = rng.uniform(0, 99, shape).round(1)
        yield Case(description, {array: values, "size": size, "stride": stride})
    signed = rng.uniform(-999, 999, (1, 3, 4, 2)).round(1)
    yield Case("large values of both signs", {array: signed, "size": 2, "stride": 1})


def window_growth(rng: np.random.Generator, n: int) -> Inputs:
    return {"array": rng.random((n, 4, 4, 2)), "size": 2, "stride": 2}


def contrast_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, count: int, length: int, contrast: float = 4) -> Case:
        patches = rng.integers(5, 20, (count, 1)) + rng.normal(0, contrast, (count, length))
        return Case(description, {"patches": patches.round(1), "eps": round(rng.uniform(2, 5), 1)})

    yield case("two patches of four values", 2, 4)
    yield case("as many patches as values", 4, 4)
    yield case("more patches than values", 7, 3)
    yield case("one patch", 1, 12)
    yield case("faint patches, whose variance is below eps", 3, 6, contrast=0.5)
    yield case("blank patches", 3, 5, contrast=0)
    yield Case("tiny values and a tiny eps", {"patches": rng.normal(0, 1e-9, (2, 5)), "eps": 1e-18})


def contrast_growth(rng: np.random.Generator, n: int) -> Inputs:
    return {"patches": rng.random((n, 4)), "eps": 0.5}


def whitening_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, count, length, keep in [
        ("two of three directions", 6, 3, 2),
        ("every direction", 8, 4, 4),
        ("only the direction of greatest variance", 7, 4, 1),
        ("four of nine directions", 14, 9, 4),
    ]:
        # Variances that lie well apart leave no doubt about which directions are the greatest.
        spreads = np.linspace(0.5, 2.5, length) * rng.uniform(0.97, 1.03, length)
        noise = rng.normal(size=(count, length))
        white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(count)
        rotation = np.linalg.qr(rng.normal(size=(length, length)))[0]
        patches = ((white * spreads) @ rotation + rng.uniform(1, 4, length)).round(2)
        eps = round(rng.uniform(0.2, 0.7), 2)
        yield Case(description, {"patches": patches, "keep": keep, "eps": eps})


def whitening_growth(rng: np.random.Generator, n: int) -> Inputs:
    return {"patches": rng.random((n, 4)), "keep": 2, "eps": 0.5}


def _filters(rng: np.random.Generator, count: int, length: int) -> np.ndarray:
    filters = rng.normal(size=(count, length))
    return filters / np.linalg.norm(filters, axis=1, keepdims=True)


def dictionary_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, patches: np.ndarray, dictionary: np.ndarray) -> Case:
        return Case(description, {"patches": patches, "dictionary": dictionary})

    for description, count, filters, length in [
        ("six patches and two filters", 6, 2, 3),
        ("as many filters as values in a patch", 20, 4, 4),
        ("more filters than values in a patch", 30, 5, 2),
        ("more filters than patches, so that some get none", 3, 6, 5),
    ]:
        yield case(description, rng.normal(0, 2, (count, length)), _filters(rng, filters, length))
    yield case("faint patches", rng.normal(0, 0.02, (8, 3)), _filters(rng, 2, 3))
    yield case("tiny patches, and one filter", rng.normal(0, 1e-18, (8, 3)), _filters(rng, 1, 3))
    a, b, c = rng.permutation(8)[:3] + 2.0
    yield case("a patch whose responses are all negative", np.array([[-a - b, -b]]), np.eye(2))
    alone, shared = np.array([[c, 1], [1, c]]), np.array([a, a])
    sums = [alone + np.outer(joins, shared) for joins in np.eye(2)]
    either = one_of(total / np.linalg.norm(total, axis=1, keepdims=True) for total in sums)
    inputs = {"patches": np.vstack([alone, shared]), "dictionary": np.eye(2)}
    yield Case("a patch ties between two filters", inputs, accept={"dictionary": either})


def encode_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, count, filters, length in [
        ("two patches and three filters", 2, 3, 4),
        ("as many filters as values in a patch", 6, 3, 3),
        ("as many filters as patches", 5, 5, 2),
        ("one patch", 1, 12, 7),
    ]:
        patches = rng.normal(0, 2, (count, length)).round(1)
        dictionary = _filters(rng, filters, length).round(2)
        yield Case(description, {"patches": patches, "dictionary": dictionary})
    inputs = {"patches": rng.integers(50, 999, (3, 2)), "dictionary": np.array([[2.5, 1], [0, -3]])}
    yield Case("large patches, and filters whose length is not 1", inputs)


def dictionary_growth(rng: np.random.Generator, n: int) -> Inputs:
    return {"patches": rng.normal(size=(n, 4)), "dictionary": _filters(rng, 2, 4)}
