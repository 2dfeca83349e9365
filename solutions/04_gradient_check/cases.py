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
        ("one entry", rules.CUBES, _entries(rng, 1), 0.4),
        ("a single row of zeros", rules.CUBES, np.zeros((1, 3)), round(rng.uniform(0.4, 0.9), 2)),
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
    yield Case("a single pair", pair(0.5))
    # Far below any floor or padding of the denominator, so that all of them give the same result.
    sizes = np.array([1e-200, 1])
    yield Case("the worst pair is tiny", {name: sizes * v for name, v in pair(3, 1).items()})
    yield Case("huge entries", {name: 1e30 * v for name, v in pair(1, 1.5).items()})
    yield Case("equal arrays", pair(1, 1, 1))
    yield Case("a pair of zeros", {name: v * [1, 0, 1] for name, v in pair(1.3, 1, 1).items()})
    yield Case("an entry of b is zero", pair(1, 0, 1.1))
    b, a = pair(1.1, 1, 0).values()
    yield Case("an entry of a is zero", {"a": a, "b": b})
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
    for description, v in [
        ("a direction of whole numbers, along one entry", np.array([0, -2, 0])),
        ("a direction of length 0", np.zeros(2)),
        ("one entry", _entries(rng, 1)),
    ]:
        yield Case(description, {"f": rules.CUBES, "x": _entries(rng, len(v)), "v": v, "h": 0.25})


def kink_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The first rival's term rises through 0 and the second's falls, so their total stays put.
    X = rng.uniform(0.9, 1.1, (1, 1))
    W, V = np.array([[1.0, 0, 0]]), np.array([[0.0, 1, -1]])
    inputs = {"W": W, "V": V, "X": X, "y": np.array([0]), "h": 0.5}
    yield Case("one violation appears and another goes", inputs)
    # The samples' shortfalls are 0, 1e-9 and 1e-7 at W, and move by 1e-8 to either side.
    X = rng.permutation(1 - np.array([0, 1e-9, 1e-7]))[:, None]
    inputs = {"W": W[:, :2], "V": V[:, :2], "X": X, "y": np.zeros(3, int), "h": 1e-8}
    yield Case("a tiny step, with rivals on and beside their kinks", inputs)
    for description, (N, D, C), h in [
        ("a step too small to cross anything", (4, 2, 3), 1e-9),
        ("many samples", (60, 3, 5), 0.3),
        ("as many samples as classes", (12, 4, 12), 0.15),
        ("a long step", (30, 2, 4), 2.0),
    ]:
        W, V = rng.normal(size=(2, D, C))
        X, y = rng.normal(size=(N, D)), rng.integers(C, size=N)
        yield Case(description, {"W": W, "V": V, "X": X, "y": y, "h": h})
