"""The cases of lesson 12. They are small and well conditioned, so that slow methods finish too."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograder.lessons.spec import Case
from course_lib.checking.compare import span
from course_lib.reference import regression as reference

Inputs = dict[str, Any]
Generator = np.random.Generator

# As (N, D). The arrays of prices have two rows, so N = 2 and D = 2 hide mistakes of shape.
SHAPES = {
    "three points on a line": (3, 1),
    "five points with three features": (5, 3),
    "two points with two features": (2, 2),
    "one point": (1, 3),
}


def _tenths(rng: Generator, low: float, high: float, *shape: int) -> np.ndarray:
    return rng.uniform(low, high, shape).round(1)


def slack_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, errors: ArrayLike, epsilon: float, whole: bool = False) -> Case:
        predictions = rng.integers(-9, 10, np.size(errors)) * (1 if whole else 0.25)
        y = predictions + rng.permutation(errors)
        return Case(description, {"predictions": predictions, "y": y, "epsilon": epsilon})

    yield case("one point above the tube, one inside and one below", [2.5, 0.25, -1.25], 0.5)
    yield case("points exactly on the edges", [1.5, -1.5, 0, 1.75, -4], 1.5)
    yield case("epsilon is 0", [0.75, 0, -0.01, -2], 0.0)
    yield case("every point is inside", [1, -2], 3.0)
    yield case("one point", [-300], 0.25)
    yield case("predictions and targets are integers", [3, -1, 0, -4], 0.5, whole=True)


def _any_values(rng: Generator, N: int, D: int) -> Inputs:
    """Nothing is feasible or optimal, and the upper prices outweigh the lower."""
    signs = rng.permutation(np.resize([1, 1, -1], 2 * N)).reshape(2, N)
    return {
        "w": _tenths(rng, 0.3, 0.9, D) * np.resize([-1, 2], D),
        "b": float(_tenths(rng, 0.5, 2)),
        "xi": _tenths(rng, 0.2, 1.5, 2, N) * signs,
        "alpha": _tenths(rng, 0.2, 0.8, 2, N) + np.array([[1], [0]]),
        "mu": _tenths(rng, 0.2, 1.5, 2, N),
        "X": _tenths(rng, 0.5, 3, N, D) * np.resize([1, -1], D),
        "y": _tenths(rng, -3, 4, N),
        "C": float(_tenths(rng, 1.5, 3)),
        "epsilon": float(_tenths(rng, 0.2, 0.8)),
    }


def lagrangian_cases(rng: Generator) -> Iterator[Case]:
    for description, shape in SHAPES.items():
        yield Case(description, _any_values(rng, *shape))
    yield Case("epsilon is 0", _any_values(rng, 4, 3) | {"epsilon": 0.0})
    yield Case("every slack is 0", _any_values(rng, 4, 1) | {"xi": np.zeros((2, 4))})


def slope_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, values: Inputs) -> Case:
        return Case(description, {name: values[name] for name in ("w", "alpha", "mu", "X", "C")})

    for description, shape in SHAPES.items():
        yield case(description, _any_values(rng, *shape))
    values = _any_values(rng, 4, 3)
    yield case("the lower prices outweigh the upper", values | {"alpha": values["alpha"][::-1]})


def _line(rng: Generator, x: ArrayLike, y: ArrayLike) -> Inputs:
    """K and y of points on a line, moved and shuffled. Neither changes the pulls."""
    order = rng.permutation(np.size(x))
    points = np.array(x)[order] + rng.integers(1, 4) / 4
    return {"K": np.outer(points, points), "y": np.array(y)[order] + rng.integers(3, 20) / 2}


def _cloud(rng: Generator, N: int) -> Inputs:
    """Points in so many dimensions that a plane can follow them all."""
    X = np.hstack([rng.normal(0, 0.45, (N, 3)), np.diag(rng.uniform(0.8, 1.2, N))]).round(1)
    return {"K": X @ X.T, "y": (rng.permutation(np.linspace(-1, 3, N)) + rng.random()).round(1)}


def dual_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, alpha: ArrayLike, problem: Inputs, epsilon: float) -> Case:
        prices = np.array(alpha) * rng.integers(3, 8) / 4
        return Case(description, {"alpha": prices} | problem | {"epsilon": epsilon})

    single, double = [[0, 0.5, 1], [1.5, 0, 0]], [[0.5, 1, 0, 2], [1, 0.25, 2, 0.25]]
    yield case("one price for each point", single, _line(rng, [0, 1, 3], [0, 3, 2]), 0.5)
    yield case("some points have both prices", double, _cloud(rng, 4), 0.3)
    yield case("epsilon is 0", double, _cloud(rng, 4), 0.0)
    yield case("two points", [[1, 0.5], [0.25, 1.25]], _line(rng, [0, 3], [1, -9]), 1.5)
    yield case("every price is 0", np.zeros((2, 3)), _cloud(rng, 3), 0.5)


def limit_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, shares: ArrayLike, C: float, epsilon: float = 0.25) -> Case:
        beta = rng.permutation(shares) * C
        return Case(description, {"beta": beta} | _cloud(rng, len(beta)) | _settings(C, epsilon))

    def near(gap: float) -> list[float]:
        return [gap - 1, -gap, gap, 1 - gap]

    C, every_kind = float(rng.integers(2, 5)), [-1, -0.4, 0, 0.4, 1]
    yield case("every pull is 0", [0, 0], C)
    yield case("two pulls are free, and one is 0", [-0.25, 0, 0.25], C, 0.5)
    yield case("all five kinds of pull", every_kind, C)
    yield case("epsilon is 0", every_kind, C, 0.0)
    yield case("rounding has left pulls a little off -C, 0 and C", near(1e-15), C)
    yield case("pulls just within the allowance", near(3e-9), C)
    yield case("pulls just outside the allowance", near(3e-8), C)
    yield case("the largest pull is negative", [-1, 7e-9, -7e-9, 0.25, 0.35, 0.4], C)
    yield case("a tiny cap, so the allowance must be tiny too", every_kind, 1e-13)
    yield case("a cap far above every pull", [-1e-12, 0, 1e-12], 1e12)
    whole = {"K": np.outer([1, 2, 3], [1, 2, 3]), "y": rng.integers(-5, 6, 3)}
    yield Case("K and y hold integers", {"beta": np.array([-C, 0, C])} | whole | _settings(C, 0.5))


def _settings(C: float, epsilon: float) -> Inputs:
    return {"C": C, "epsilon": epsilon}


def _problems(rng: Generator) -> Iterator[tuple[str, Inputs]]:
    x = np.array([-1, 0, 2]) + rng.integers(0, 2)
    whole = {"K": np.outer(x, x), "y": np.array([0, 2, 4]) + rng.integers(1, 9)}
    # Equally far from each other, and far from the origin.
    triangle = {"K": np.eye(3) + rng.integers(3, 7)}
    peak = rng.permutation([0, 0, 6]) + rng.integers(1, 9) / 2
    for description, problem, C, epsilon in [
        ("two points", _line(rng, [-1, 1], [0, 3]), 5.0, 0.5),
        ("a point inside the tube", _line(rng, [-1, 0, 1], [4, 1.75, 0]), 5.0, 0.75),
        ("one pull against two", triangle | {"y": peak}, 9.0, 0.25),
        ("one pull against two reaches C", triangle | {"y": peak}, 3.0, 0.5),
        ("one pull against two reaches -C", triangle | {"y": -peak}, 3.0, 0.5),
        ("one point", _line(rng, [1], [2]), 1.0, 0.25),
        ("a tube wider than the targets", _line(rng, [-1, 0, 1, 2], [0, 0, 0.25, 3]), 1.0, 1.625),
        ("duplicate points", _line(rng, [-1, -1, 1, 1], [0, 0, 3, 3]), 5.0, 0.5),
        ("K and y hold integers", whole, 5, 1),
        ("epsilon is 0", _cloud(rng, 5), 20.0, 0.0),
        ("eight points", _cloud(rng, 8), 20.0, 0.4),
        ("no free point", _line(rng, [-1, -0.5, 0, 0.5, 1], [-9, 0, 0.5, 1, 30]), 0.25, 0.1),
        ("an outlier above the tube", _line(rng, [-2, -1, 0, 2], [0, 9, 2, 4]), 1.0, 0.5),
        ("an outlier below the tube", _line(rng, [-2, -1, 0, 2], [4, -5, 2, 0]), 1.0, 0.5),
        ("one place with two targets", _line(rng, [-1, 0, 0, 1], [0, -1, 3, 2.5]), 2.0, 0.25),
        ("eight points, some of them at the cap", _cloud(rng, 8), 0.6, 0.3),
    ]:
        yield description, problem | _settings(C, epsilon)


def solver_cases(rng: Generator) -> Iterator[Case]:
    yield from (Case(*described) for described in _problems(rng))
    # Steps that run through 0 overshoot here, and undo each other for ever.
    zigzag = _line(rng, [-1.5, -1, -0.5, 1.25], [1.75, 4.5, 0.5, 0.75]) | _settings(5.0, 1.5)
    yield Case("a pull that must return to 0", zigzag)
    # Two of them, since a solver that ignores tol can land on one optimum by luck.
    for N in (7, 8):
        inputs = _cloud(rng, N) | _settings(5.0, 0.2) | {"tol": 1e-6}
        yield Case(f"{N} points, and tol is 1e-6", inputs)


def bias_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, problem: Inputs, dust: float = 0, error: float = 0) -> Case:
        beta = reference.solve_regression_dual(**problem, tol=1e-9)
        if error:  # Stopping the solver early would give other pulls on another processor.
            beta[[beta.argmax(), beta.argmin()]] += [error, -error]
        inputs: Inputs = {"beta": np.where(beta == 0, dust, beta - np.sign(beta) * abs(dust))}
        inputs |= problem
        floors, ceilings = reference.bias_limits(**inputs)
        low, high = sorted([floors.max(), ceilings.min()])
        if high - low < 1e-8:
            return Case(description, inputs)
        return Case(description, inputs, accept={"bias": span(low, [high - low])})

    yield from (case(*described) for described in _problems(rng))
    for dust in (2e-15, -2e-15):
        problem = _line(rng, [-2, -1, 0, 1, 2], [0, 9, 2, 2.5, 4]) | _settings(1.0, 0.75)
        yield case(f"rounding has moved the pulls by {dust}", problem, dust)
    rough = _cloud(rng, 6) | _settings(5.0, 0.2)
    yield case("pulls that are optimal to 0.001", rough, error=-1e-4)
