"""The cases of lesson 04."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case
from course_lib.checking.rules import gradient_check as rules


def _entries(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Numbers of both signs, none of them near 0."""
    signs = np.resize([1, -1, 1], shape)
    return signs * rng.uniform(0.5, 2, shape).round(2)


def gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    with_zero = _entries(rng, 2, 2) * np.tri(2)
    for description, f, x, h in [
        ("two entries and a large step", rules.CUBES, _entries(rng, 2), 0.5),
        ("entries that affect each other, and a large step", rules.COUPLED, _entries(rng, 3), 0.25),
        ("a wide matrix", rules.WAVES, _entries(rng, 2, 3), 0.1),
        ("a tall matrix and a small step", rules.CORNER, _entries(rng, 3, 2), 1e-6),
        ("a square matrix with a zero in it", rules.COUPLED, with_zero, 0.2),
        ("three axes", rules.CORNER, _entries(rng, 2, 2, 2), 0.3),
        ("four axes, two of length 1", rules.COUPLED, _entries(rng, 1, 2, 1, 2), 0.01),
        ("a long vector of large entries", rules.CUBES, 20 * _entries(rng, 11), 1.5),
        ("an array of integers", rules.WAVES, rng.integers(1, 9, 4) * [1, -1, 1, 1], 0.01),
    ]:
        yield Case(description, {"f": f, "x": x, "h": h})
    yield Case("the default step", {"f": rules.WAVES, "x": _entries(rng, 3)})


def error_cases(rng: np.random.Generator) -> Iterator[Case]:
    def pair(*factors: float) -> dict[str, np.ndarray]:
        a = _entries(rng, len(factors))
        return {"a": a, "b": a * factors}

    yield Case("two pairs", pair(1.5, 1.1))
    yield Case("the worst pair is negative", pair(1.1, rng.uniform(0.2, 0.4), 1.2))
    yield Case("the worst pair is a little too large", pair(1, 1, rng.uniform(1.01, 1.02)))
    yield Case("opposite signs", pair(1.2, 1, -0.5))
    a, b = pair(1.05, 1.1, 1, 1, 2, 0.9).values()
    sizes = np.array([100, 1, 1, 1, 0.01, 1])
    matrices = {"a": (a * sizes).reshape(2, 3), "b": (b * sizes).reshape(2, 3)}
    yield Case("a matrix whose worst pair is its smallest", matrices)
    yield Case("tiny entries", {name: 1e-6 * v for name, v in pair(3, 1, 1.1).items()})
    yield Case("a pair of zeros", {name: v * [1, 0, 1] for name, v in pair(1.3, 1, 1).items()})
    yield Case("one entry of a pair is zero", pair(1, 0, 1.1))
    yield Case("nothing but zeros", {"a": np.zeros(3), "b": np.zeros(3)})


def direction_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, f, shape, h in [
        ("two entries and a large step", rules.CUBES, (2,), 0.5),
        ("a matrix", rules.COUPLED, (2, 3), 0.25),
        ("three axes and a small step", rules.WAVES, (3, 2, 2), 1e-4),
    ]:
        x, v = _entries(rng, *shape), _entries(rng, *shape)
        yield Case(description, {"f": f, "x": x, "v": v, "h": h})
    inputs = {"f": rules.CORNER, "x": _entries(rng, 4), "v": _entries(rng, 4)}
    yield Case("the default step", inputs)


def kink_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The first rival's term rises through 0 and the second's falls, so their total stays put.
    X = rng.uniform(0.9, 1.1, (1, 1))
    W, V = np.array([[1.0, 0, 0]]), np.array([[0.0, 1, -1]])
    inputs = {"W": W, "V": V, "X": X, "y": np.array([0]), "h": 0.5}
    yield Case("one violation appears and another goes", inputs)
    for description, (N, D, C), h in [
        ("a step too small to cross anything", (4, 2, 3), 1e-9),
        ("many samples", (60, 3, 5), 0.3),
        ("as many samples as classes", (12, 4, 12), 0.15),
        ("a long step", (30, 2, 4), 2.0),
    ]:
        W, V = rng.normal(size=(2, D, C))
        X, y = rng.normal(size=(N, D)), rng.integers(C, size=N)
        yield Case(description, {"W": W, "V": V, "X": X, "y": y, "h": h})
