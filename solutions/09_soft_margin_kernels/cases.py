"""The cases of lesson 09."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.lessons.spec import Case
from course_lib.checking.compare import span

# Values of label times score, well away from 0 and from the hinge's kink at 1.
_BEHIND, _INSIDE, _WRONG = 2.0, 0.5, -1.0


def _signed(rng: np.random.Generator, shape: Any, low: float, high: float) -> np.ndarray:
    return (rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)).round(1)


def _streets(rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any]]]:
    for description, places, labels, features in [
        ("one point of each class is in the street", [_INSIDE, _INSIDE, _BEHIND], [1, -1, -1], 2),
        ("some points are misclassified", [_WRONG, _BEHIND, _INSIDE, _WRONG], [1, -1, 1, 1], 3),
        ("every point is behind its edge", [_BEHIND] * 4, [1, 1, -1, 1], 2),
        ("as many points as features", [_INSIDE, _WRONG, _BEHIND], [-1, -1, 1], 3),
        ("more features than points", [_WRONG, _BEHIND], [-1, 1], 5),
        ("one feature", [_BEHIND, _WRONG, _INSIDE, _WRONG, _BEHIND], [1, 1, -1, -1, -1], 1),
        ("thirty points", [_BEHIND, _INSIDE, _WRONG] * 10, rng.choice([-1, 1], 30), 4),
    ]:
        y = np.array(labels, float)
        w, b = _signed(rng, features, 1.1, 2), float(_signed(rng, (), 0.6, 2))
        X = rng.normal(0, 1.5, (len(y), features))
        scores = y * (places + rng.uniform(-0.25, 0.25, len(y)))
        X += np.outer(scores - X @ w - b, w / (w @ w))
        yield description, {"w": w, "b": b, "X": X.round(2), "y": y}
    X, y = _signed(rng, (3, 2), 0.5, 3), np.array([1.0, -1.0, 1.0])
    yield "the weights and the bias are 0", {"w": np.zeros(2), "b": 0.0, "X": X, "y": y}
    # The scores end in a quarter, so none is near the kink.
    whole, y = rng.integers(1, 5, (3, 2)), np.array([1, -1, -1])
    yield "X and y hold integers", {"w": np.array([1.5, 2]), "b": 0.25, "X": whole, "y": y}
    X = np.array([[-1e7], [2e7]]) * rng.integers(1, 9)
    yield "points are far on the wrong side", {"w": np.ones(1), "b": 0.5, "X": X, "y": y[:2] * 1.0}
    X = np.array([[1 - 2e-4], [-1 - 2e-4], [rng.integers(2, 9)]])
    yield (
        "two points are very near their edges",
        {"w": np.ones(1), "b": 0.0, "X": X, "y": np.array([1.0, -1, 1])},
    )


def slack_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, inputs in _streets(rng):
        yield Case(description, inputs)


def objective_cases(rng: np.random.Generator) -> Iterator[Case]:
    for index, (description, inputs) in enumerate(_streets(rng)):
        C = rng.uniform(0.1, 0.4) if index % 2 else rng.uniform(2, 6)
        yield Case(description, inputs | {"C": round(C, 2)})


def gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, inputs in _streets(rng):
        yield Case(description, inputs | {"reg": round(rng.uniform(0.6, 0.9), 2)})
    yield Case("reg is 0", next(_streets(rng))[1] | {"reg": 0.0})
    # Point 0 lies exactly on its edge, and the other two are misclassified.
    X = np.column_stack([[2.0, -4.0, 3.0], _signed(rng, 3, 0.5, 3)])
    y, w = np.array([1.0, 1.0, -1.0]), np.array([1.0, 0.0])
    accept = {"dw": span((X[2] - X[1]) / 3 + 4 * w, [-X[0] / 3]), "db": span(0, [-1 / 3])}
    inputs = {"w": w, "b": -1.0, "X": X, "y": y, "reg": 2.0}
    yield Case("a point is exactly on its edge", inputs, accept=accept)


def kind_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, shares: list[float], scale: float, capped: bool = True) -> Case:
        scale *= round(rng.uniform(1.5, 4), 1)
        inputs = {"alpha": rng.permutation(shares) * scale, "C": scale if capped else np.inf}
        return Case(description, inputs)

    yield case("all three kinds", [0, 0.25, 1, 0.75], 1)
    yield case("no multiplier reaches the cap", [0, 0.5, 0.25, 0.25, 0], 1)
    yield case("no multiplier is free", [1, 0, 1, 0, 0], 0.1)
    yield case("every multiplier is 0", [0] * 5, 1)
    yield case("there is no cap", [0, 1, 0.5, 0.5, 1e-13], 10, capped=False)
    yield case("rounding has left dust near 0", [1e-13, -1e-13, 0.5, 1, 0, 0.5], 1)
    yield case("rounding has left dust near the cap", [1 - 1e-13, 1 + 1e-13, 0.5, 0, 1, 0.5], 1)
    yield case("free multipliers lie close to the bounds", [1e-4, 1 - 1e-4, 1, 0, 0.5, 0.5], 1)
    yield case("multipliers just within the allowance", [3e-9, 1 - 3e-9, 1, 0.5, 0.5], 1)
    yield case("multipliers just outside the allowance", [3e-8, 1 - 3e-8, 1, 0.5, 0.5], 1)
    far = {"alpha": rng.permutation([0, 0.5, 1.5, 2]), "C": 1e12}
    yield Case("the cap is far above every multiplier", far)
    yield case("the cap is tiny, so the allowance must be too", [0, 0.5, 1, 0.25, 0.25, 0], 1e-9)


def _point_sets(rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any]]]:
    for description, rows, columns, features in [
        ("two points against three", 2, 3, 2),
        ("every size differs", 5, 3, 4),
        ("all sizes are equal, but the points differ", 3, 3, 3),
        ("Z holds one point", 6, 1, 2),
        ("X holds one point", 1, 5, 3),
        ("one feature", 7, 5, 1),
    ]:
        X, Z = (_signed(rng, (count, features), 0.1, 1.2) for count in (rows, columns))
        yield description, {"X": X, "Z": Z}
    X = _signed(rng, (4, 2), 0.1, 1.2)[[0, 1, 2, 3, 0]]
    yield "a set with a repeated point, against itself", {"X": X, "Z": X.copy()}


def polynomial_cases(rng: np.random.Generator) -> Iterator[Case]:
    settings = [(2, 2.0), (3, 0.5), (2, 1.5), (1, 3.0), (4, 0.0), (3, -1.0), (5, 0.5)]
    for (description, inputs), (degree, coef0) in zip(_point_sets(rng), settings, strict=True):
        gamma = round(rng.uniform(0.3, 0.8), 2)
        yield Case(description, inputs | {"degree": degree, "gamma": gamma, "coef0": coef0})
    X, Z = _signed(rng, (4, 3), 0.1, 1.2), _signed(rng, (2, 3), 0.1, 1.2)
    yield Case("the settings are left at their defaults", {"X": X, "Z": Z})
    X, Z = rng.integers(1, 5, (2, 3)), rng.integers(1, 5, (3, 3))
    yield Case("X and Z hold integers", {"X": X, "Z": Z, "degree": 2, "gamma": 0.3, "coef0": 0.5})


def rbf_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, inputs in _point_sets(rng):
        yield Case(description, inputs | {"gamma": round(rng.uniform(0.2, 0.6), 2)})
    X, Z = _signed(rng, (4, 3), 0.1, 0.6), _signed(rng, (2, 3), 0.1, 0.6)
    yield Case("gamma is left at its default", {"X": X, "Z": Z})
    yield Case("gamma is above 1", {"X": X, "Z": Z, "gamma": round(rng.uniform(2, 3), 1)})
    yield Case("the points are far from the origin", {"X": X + 30, "Z": Z + 30, "gamma": 1.5})
    yield Case("tiny points and a huge gamma", {"X": X / 1e7, "Z": Z / 1e7, "gamma": 1e14})
    yield Case("huge points and a tiny gamma", {"X": X * 1e7, "Z": Z * 1e7, "gamma": 1e-14})
    X, Z = rng.integers(0, 3, (2, 3)), rng.integers(3, 5, (3, 3))
    yield Case("X and Z hold integers", {"X": X, "Z": Z, "gamma": 0.05})


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, labels, new in [
        ("three training points and two new ones", [1, -1, -1], 2),
        ("as many new points as training points", [-1, 1, 1, -1], 4),
        ("more new points than training points", [1, -1], 7),
        ("one new point", [1, -1, 1, 1, -1, -1, 1, 1], 1),
        ("twenty training points, some of them idle", [1, -1] * 10, 6),
    ]:
        y = np.array(labels, float)
        alpha = rng.uniform(0.2, 2, len(y)).round(1)
        alpha[4::3] = 0
        K_new = rng.uniform(-1, 3, (len(y), new)).round(1)
        b = float(_signed(rng, (), 0.5, 2))
        yield Case(description, {"alpha": alpha, "b": b, "K_new": K_new, "y": y})
    extreme = {"alpha": alpha / 1e12, "b": b, "K_new": K_new * 1e12, "y": y.astype(int)}
    yield Case("tiny multipliers and huge kernel values", extreme)
