"""The cases of lesson 06, and separable problems whose optimum is known by construction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from autograder.lessons.spec import Case


@dataclass
class Street:
    X: np.ndarray
    y: np.ndarray
    w: np.ndarray
    b: float
    alpha: np.ndarray


def street(
    rng: np.random.Generator, negatives: int, positives: int, features: int, offset: float = 2.0
) -> Street:
    """A problem with its optimum. The boundary lies about `offset` from the origin.

    One negative point faces a positive one across the street, or the middle of two if there are
    two and the space has room. All other points stand well back.
    """
    margin = rng.uniform(0.4, 0.7)
    y = np.repeat([-1.0, 1.0], [negatives, positives])
    X = rng.uniform(-2, 2, (len(y), features))
    X[:, 0] = y * (margin + rng.uniform(0.5, 2, len(y)))
    alpha = np.zeros(len(y))
    facing = [0, negatives, negatives + 1] if min(positives, features) > 1 else [0, negatives]
    X[facing] = 0
    X[facing, 0] = y[facing] * margin
    alpha[facing] = 1 / (2 * margin**2)
    if len(facing) == 3:
        share = rng.uniform(0.25, 0.4)
        X[facing[1:], 1] = 1 - share, -share
        alpha[facing[1:]] *= share, 1 - share
    centre = offset * rng.uniform(0.8, 1.2, features)
    turn = np.linalg.qr(rng.normal(size=(features, features)))[0]
    order = rng.permutation(len(y))
    w, b = turn[0] / margin, -centre[0] / margin
    return Street(((X + centre) @ turn)[order], y[order], w, b, alpha[order])


def _weights(rng: np.random.Generator, features: int) -> np.ndarray:
    return (rng.uniform(1.2, 3, features) * np.resize([1, -1], features)).round(1)


def distance_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, count, features, bias in [
        ("three points in the plane", 3, 2, 2),
        ("more features than points", 2, 5, -2),
        ("as many features as points", 4, 4, 3),
        ("points on a line", 5, 1, -1),
        ("one point", 1, 3, 1),
    ]:
        w, b = _weights(rng, features), round(bias * rng.uniform(0.8, 1.2), 1)
        X = rng.uniform(-3, 3, (count, features))
        X[-1] = -2 * w
        yield Case(description, {"w": w, "b": b, "X": X.round(1)})
    whole = rng.integers(-9, 9, (4, 3))
    yield Case(
        "X holds integers, and a weight is 0", {"w": np.array([0, 1.5, -2]), "b": 0.3, "X": whole}
    )
    yield Case("tiny weights", {"w": 1e-18 * _weights(rng, 3), "b": 1e-18, "X": whole / 2})


def _boundary_case(
    rng: np.random.Generator, description: str, labels: list[int], leads: list[float], features: int
) -> Case:
    """`leads` gives each point's label times its score, roughly."""
    w, b = _weights(rng, features), round(rng.uniform(1, 3), 1)
    y = np.array(labels, float)
    X = rng.uniform(-3, 3, (len(y), features))
    scores = y * leads * rng.uniform(0.9, 1.1, len(y))
    X += np.outer(scores - X @ w - b, w) / (w @ w)
    return Case(description, {"w": w, "b": b, "X": X.round(2), "y": y})


def _scaled(case: Case, **factors: float) -> Case:
    scaled = {name: case.inputs[name] * factor for name, factor in factors.items()}
    return replace(case, inputs=case.inputs | scaled)


def canonical_cases(rng: np.random.Generator) -> Iterator[Case]:
    layouts: list[tuple[str, list[int], list[float], int]] = [
        ("the nearest point is positive", [-1, 1, 1], [4, 2, 7], 2),
        ("the nearest point is negative", [1, -1, -1, 1], [5, 8, 3, 6], 3),
        ("the nearest point scores less than 1", [1, 1, -1, 1, -1], [2, 3, 4, 0.4, 1.5], 2),
        ("as many features as points", [-1, 1, -1, 1], [2, 5, 4, 7], 4),
    ]
    for layout in layouts:
        yield _boundary_case(rng, *layout)
    yield _scaled(_boundary_case(rng, "tiny weights", [1, -1, 1], [3, 2, 5], 2), w=1e-18, b=1e-18)


def margin_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from canonical_cases(rng)
    yield _boundary_case(rng, "two points are on the wrong side", [1, -1, 1, -1], [1, -2, -5, 3], 2)
    yield _scaled(_boundary_case(rng, "a huge margin", [1, -1, 1], [3, 2, 5], 2), X=1e12, b=1e12)
    X = np.array([[1, 1], [5, 2], [-3, 0]]) + np.array([1, -1]) * rng.integers(1, 9)
    inputs = {"w": np.array([2.0, 2.0]), "b": -4.0, "X": X, "y": np.array([1, 1, -1])}
    yield Case("a point lies on the boundary", inputs)


def primal_cases(rng: np.random.Generator) -> Iterator[Case]:
    def separable(description: str, problem: Street, copies: int = 1, scale: float = 1) -> Case:
        inputs = {"X": np.tile(problem.X * scale, (copies, 1)), "y": np.tile(problem.y, copies)}
        optimum = np.append(problem.w / scale, problem.b)
        return Case(description, inputs, facts={"optimum": optimum})

    yield separable("two points on a line", street(rng, 1, 1, 1))
    yield separable("three features", street(rng, 4, 3, 3, offset=-2))
    yield separable("one negative point against fifteen positive", street(rng, 1, 15, 2))
    yield separable("every point occurs twice", street(rng, 2, 2, 2), copies=2)
    yield separable("a boundary far from the origin", street(rng, 3, 3, 2, offset=25))
    yield separable("a narrow street", street(rng, 1, 1, 1), scale=0.01)
    yield separable("a wide street", street(rng, 2, 2, 2), scale=20)
    x = np.array([[0], [1], [2], [7]]) + rng.integers(-9, 9)
    yield Case("classes that overlap on a line", {"X": x, "y": np.array([-1, 1, -1, 1])})
    corners = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]) * rng.uniform(0.5, 2, 2).round(2)
    yield Case("XOR, which no line separates", {"X": corners, "y": np.array([-1.0, -1, 1, 1])})


def capacity_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, ratio_squared: float, features: int) -> Case:
        rho = round(rng.uniform(1.5, 3), 2)
        radius = round(rho * ratio_squared**0.5, 3)
        return Case(description, {"R": radius, "rho": rho, "D": features})

    yield case("the margin sets the bound", rng.integers(5, 30) + 0.25, 100)
    yield case(
        "the number of features sets the bound", rng.uniform(50, 90), int(rng.integers(2, 20))
    )
    yield case("the margin is almost the radius", rng.uniform(1.6, 1.9), 10)
    # Halving is exact, so every way of writing the ratio gives the same whole number.
    yield Case("R²/ρ² is a whole number", {"R": rng.integers(3, 40) / 2, "rho": 0.5, "D": 3072})
    yield Case(
        "R²/ρ² is just above a whole number", {"R": rng.integers(2, 9) + 1e-6, "rho": 1.0, "D": 99}
    )
    yield Case("a tiny margin", {"R": float(rng.integers(2, 9)), "rho": 1e-12, "D": 3072})
    yield Case("tiny data", {"R": (rng.integers(2, 9) + 0.5) * 1e-9, "rho": 1e-9, "D": 3072})
