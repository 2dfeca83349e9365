"""The cases of lesson 07. Few are optima, where so many terms vanish that mistakes would hide."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.lessons.spec import Case

from ..max_margin.cases import Street, street

_SHAPES = [
    ("three points in the plane", 3, 2),
    ("more features than points", 2, 5),
    ("as many features as points", 4, 4),
    ("seven points on a line", 7, 1),
]


def _anything(rng: np.random.Generator, count: int, features: int) -> dict[str, Any]:
    """Weights and multipliers that have nothing to do with each other or with the points."""
    return {
        "w": (rng.uniform(1.2, 2.5, features) * np.resize([1, -1], features)).round(1),
        "b": round(rng.uniform(0.6, 2), 1),
        "alpha": rng.uniform(0.2, 1.8, count).round(2),
        "X": rng.uniform(-3, 3, (count, features)).round(1),
        "y": np.resize([-1.0, 1.0, 1.0], count),
    }


def _inputs(problem: Street, **changes: Any) -> dict[str, Any]:
    return {name: getattr(problem, name) for name in ("w", "b", "alpha", "X", "y")} | changes


def _common_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, count, features in _SHAPES:
        yield Case(description, _anything(rng, count, features))
    whole = {"X": rng.integers(1, 9, (3, 2)), "y": np.array([1, -1, 1])}
    yield Case("X and y hold integers", _anything(rng, 3, 2) | whole)
    extreme = _anything(rng, 3, 2)
    extreme |= {"alpha": extreme["alpha"] * 1e-13, "X": extreme["X"] * 1e13}
    yield Case("tiny multipliers and huge points", extreme)
    problem = street(rng, 2, 3, 2)
    yield Case("every point is on the wrong side", _inputs(problem, w=-problem.w, b=-problem.b))


def lagrangian_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from _common_cases(rng)
    inputs = _anything(rng, 3, 2)
    inputs["alpha"][0] *= -1
    yield Case("a multiplier is negative", inputs)


def weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in _common_cases(rng):
        yield Case(
            case.description if case.inputs["alpha"].all() else "some multipliers are 0",
            {name: case.inputs[name] for name in ("alpha", "X", "y")},
        )


def dual_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in weight_cases(rng):
        alpha, X, y = case.inputs.values()
        yield Case(case.description, {"alpha": alpha, "K": X @ X.T, "y": y})


def _balanced(rng: np.random.Generator, y: np.ndarray) -> np.ndarray:
    alpha = rng.uniform(0.2, 1, len(y))
    alpha[y > 0] *= alpha[y < 0].sum() / alpha[y > 0].sum()
    return alpha


def gap_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, sizes in [
        ("neither side is optimal", (1, 2, 2)),
        ("as many features as points", (2, 2, 4)),
    ]:
        problem, k = street(rng, *sizes), rng.uniform(1.3, 2)
        inputs = _inputs(problem, w=k * problem.w, b=k * problem.b, alpha=_balanced(rng, problem.y))
        yield Case(description, inputs)
    yield Case("every multiplier is 0", _inputs(street(rng, 3, 2, 2), alpha=np.zeros(5)))
    problem = street(rng, 2, 2, 2)
    close = _inputs(problem, w=1.0001 * problem.w, b=1.0001 * problem.b)
    yield Case("the gap is small, but not 0", close)
    yield Case("both sides are optimal", _inputs(street(rng, 2, 4, 3)))


def kkt_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, count, features in _SHAPES[:3]:
        yield Case(description, _anything(rng, count, features))
    yield Case("the optimum", _inputs(street(rng, 2, 3, 2)))

    problem, k = street(rng, 2, 3, 3), rng.uniform(1.5, 2.5)
    w, b, alpha, y = problem.w, problem.b, problem.alpha, problem.y
    yield Case("every point has room to spare", _inputs(problem, w=k * w, b=k * b, alpha=k * alpha))
    yield Case("support vectors are inside the street", _inputs(problem, w=w / k, b=b / k))
    yield Case("several multipliers are negative", _inputs(problem, alpha=-_balanced(rng, y)))
    yield Case("every multiplier is 0", _inputs(problem, w=w / k, alpha=0 * alpha))
    yield Case("almost the optimum", _inputs(problem, b=b + 3e-4))
    for sign in (1, -1):
        lopsided = rng.uniform(0.2, 0.5, len(y)) + (y == sign)
        inputs = _inputs(problem, w=(lopsided * y) @ problem.X, alpha=lopsided)
        yield Case(f"w matches alpha, but class {sign:+} has too much of it", inputs)
    for direction, shift in (("large", 1), ("small", -1)):
        yield Case(f"every weight is too {direction}", _inputs(problem, w=w + shift * k))
