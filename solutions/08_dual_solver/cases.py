"""The cases of lesson 08. They are small and well conditioned, so that slow methods finish too."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograder.lessons.spec import Case
from course_lib.checking.compare import one_of, span
from course_lib.reference import dual_solver as reference

Inputs = dict[str, Any]
Generator = np.random.Generator

OVERLAP = [0, 1, 2, 4], "-+-+"
TRIANGLE = [(0, 0), (1.5, 1), (1.5, -0.7), (3, 0.5)], "-+++"


def _cap(C: float | None) -> Inputs:
    """None leaves C at its default."""
    return {} if C is None else {"C": C}


def _layout(
    rng: Generator, points: ArrayLike, signs: str, shift: float = 0, stretch: float | None = None
) -> Inputs:
    """K and y of a fixed arrangement of points, stretched, moved and shuffled."""
    X = np.array(points, float).reshape(len(signs), -1)
    y = np.array([1.0 if sign == "+" else -1.0 for sign in signs])
    # Whole tenths keep K short in a report, and keep coincidences exact.
    X = X * (stretch or rng.choice([0.9, 1.0, 1.1, 1.2])) + rng.integers(2, 7, X.shape[1]) / 10
    X[:, 0] += shift
    order = rng.permutation(len(y))
    return {"K": (X @ X.T)[np.ix_(order, order)], "y": y[order]}


def _integers(rng: Generator, points: list[int], signs: str) -> Inputs:
    x = np.array(points) + rng.integers(-2, 3)
    return {"K": np.outer(x, x), "y": np.array([1 if sign == "+" else -1 for sign in signs])}


def _magnified(problem: Inputs, factor: float) -> Inputs:
    """Its optimal multipliers are `factor` times smaller, if the cap is too."""
    return problem | {"K": problem["K"] * factor}


def _cloud(rng: Generator, N: int) -> Inputs:
    """Points in so many dimensions that most of them are support vectors."""
    X = np.hstack([rng.normal(0, 0.45, (N, 3)), np.diag(rng.uniform(0.8, 1.2, N))]).round(1)
    return {"K": X @ X.T, "y": rng.permutation(np.where(np.arange(N) < N // 2 - 1, 1.0, -1.0))}


def _solved(problem: Inputs, C: float | None) -> Inputs:
    return {"alpha": reference.solve_dual(**problem, **_cap(C), tol=1e-9)} | problem


def wanted_cases(rng: Generator) -> Iterator[Case]:
    for description, problem in [
        ("three points on a line", _layout(rng, [0, 2, 3], "-++")),
        ("six points", _cloud(rng, 6)),
    ]:
        alpha = rng.uniform(0.2, 1.5, len(problem["y"])).round(2)
        yield Case(description, {"alpha": alpha} | problem)
    yield Case("every multiplier is 0", {"alpha": np.zeros(4)} | _layout(rng, *OVERLAP))
    alpha = rng.uniform(0.2, 0.4, 4).round(3)
    yield Case("K and y hold integers", {"alpha": alpha} | _integers(rng, *OVERLAP))
    huge = _magnified(_layout(rng, *OVERLAP), 1e12)
    yield Case("tiny multipliers and huge points", {"alpha": alpha / 1e12} | huge)


def _step(rng: Generator, signs: tuple[int, int], stop: tuple[int, bool] | None) -> Inputs:
    """A pair with these labels. `stop` says which of the two meets a bound, and if that is C."""
    while True:
        C = round(rng.uniform(1.5, 3), 1)
        y = np.array([*signs, -signs[0], -signs[1]], float)
        alpha = rng.uniform(0.1, C - 0.1, 4).round(1)
        alpha[3] = round(-y[3] * (alpha[:3] @ y[:3]), 1)
        X = rng.normal(0, 1, (4, 2)).round(1)
        distance = ((X[0] - X[1]) ** 2).sum()
        if not 0 <= alpha[3] <= C or distance < 0.2 or abs(X[0] @ X[1]) < 0.105:
            continue
        wanted = reference.wanted_biases(alpha, X @ X.T, y)
        direction = y[:2] * [1, -1] * (wanted[0] - wanted[1]) / distance
        # The share of the unclipped step at which each multiplier meets its bound.
        shares = np.where(direction > 0, C - alpha[:2], alpha[:2]) / (abs(direction) + 1e-12)
        if stop is None:
            suits = 1.2 < shares.min() < 8
        else:
            which, at_cap = stop
            first = shares[which] < 0.8 * min(1, shares[1 - which])
            suits = first and (direction[which] > 0) == at_cap
        if suits:
            order = rng.permutation(4)
            i, j = map(int, np.argsort(order)[:2])
            arrays = {"alpha": alpha[order], "wanted": wanted[order], "K": X[order] @ X[order].T}
            return arrays | {"y": y[order], "i": i, "j": j, "C": C}


def step_cases(rng: Generator) -> Iterator[Case]:
    yield Case("opposite labels, and no bound is met", _step(rng, (-1, 1), None))
    yield Case("equal labels, and no bound is met", _step(rng, (-1, -1), None))
    for which, label, at_cap in product((0, 1), (1, -1), (False, True)):
        other = label if which == at_cap else -label
        signs = (other, label) if which else (label, other)
        description = f"alpha[{'ij'[which]}], with label {label:+}, reaches {'0C'[at_cap]}"
        yield Case(description, _step(rng, signs, (which, at_cap)))

    def twins(y: list[int], distance: float, C: float | None) -> Inputs:
        x = np.array([0, distance, 2]) + rng.integers(1, 4)
        labels, K = np.array(y, float), np.outer(x, x)
        alpha = rng.uniform(0.2, 0.5, 3).round(2)
        alone = 2 if y[0] == y[1] else 0
        alpha[alone] = alpha.sum() - alpha[alone]
        wanted = reference.wanted_biases(alpha, K, labels)
        return {"alpha": alpha, "wanted": wanted, "K": K, "y": labels, "i": 0, "j": 1} | _cap(C)

    yield Case("no cap, and two points that are close together", twins([1, -1, -1], 0.25, None))
    yield Case("the two points coincide, with opposite labels", twins([1, -1, -1], 0, 2.0))
    rounded = twins([1, -1, -1], 0, 2.0)
    rounded["K"][[0, 1], [1, 0]] = np.nextafter(rounded["K"][0, 1], np.inf)
    yield Case("the two points coincide, and rounding makes the curvature negative", rounded)

    def two_points(distance: float, start: float) -> Inputs:
        """`start` is the share of their optimal multipliers that they have already."""
        K, y = np.diag([0, distance**2]), np.array([1.0, -1.0])
        alpha = np.full(2, start * 2 / distance**2)
        wanted = reference.wanted_biases(alpha, K, y)
        return {"alpha": alpha, "wanted": wanted, "K": K, "y": y, "i": 0, "j": 1}

    yield Case("no cap, and a huge step", two_points(rng.integers(60, 90) / 1e5, 0))
    yield Case("tiny multipliers", two_points(rng.integers(5, 15) * 1e3, 0))
    yield Case("the pair nearly agrees", two_points(rng.integers(5, 15) / 10, 1 - 2e-4))
    flat = twins([1, 1, -1], 0, 2.0)
    first, second, third = flat["alpha"]
    segment = span([0, first + second, third], [[third, -third, 0]])
    yield Case("the two points coincide, with equal labels", flat, accept={"alpha": segment})


def _every_kind(rng: Generator, C: float | None, dust: float = 0) -> Inputs:
    """For each label: a multiplier at 0, two free ones, and one at the cap if there is one."""
    levels = [dust, *rng.uniform(0.2, 0.8, 2).round(2) * (C or 30), *([C - dust] if C else [])]
    order = rng.permutation(2 * len(levels))
    return {"alpha": np.tile(levels, 2)[order], "y": np.repeat([1.0, -1.0], len(levels))[order]}


def floor_cases(rng: Generator) -> Iterator[Case]:
    C = float(rng.integers(2, 6))
    start = {"alpha": np.zeros(3), "y": rng.permutation([1.0, -1.0, -1.0]), "C": C}
    yield Case("every multiplier is 0", start)
    yield Case("no cap", _every_kind(rng, None))
    yield Case("multipliers at 0, at C and in between", _every_kind(rng, C) | {"C": C})
    yield Case("a small cap", _every_kind(rng, 0.01) | {"C": 0.01})
    dusty = _every_kind(rng, C, dust=2e-15) | {"C": C}
    yield Case("rounding has left multipliers 2e-15 away from their bounds", dusty)
    for description, gap in (("within", 3e-9), ("outside", 3e-8)):
        inputs = _every_kind(rng, C, dust=gap * C) | {"C": C}
        yield Case(f"multipliers just {description} the allowance", inputs)
    tiny = _every_kind(rng, 1e-13) | {"C": 1e-13}
    yield Case("a tiny cap, so the allowance must be tiny too", tiny)
    yield Case("a cap far above every multiplier", _every_kind(rng, None) | {"C": 1e12})


def pair_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, C: float | None, centre: float, free_win: bool) -> Case:
        alpha, y = _every_kind(rng, C).values()
        is_floor, is_ceiling = reference.floors_and_ceilings(alpha, y, **_cap(C))
        # The extremes of all belong to points that cannot move that way.
        spread = rng.permutation(len(y)) / 10
        wanted = np.where(is_floor & is_ceiling, spread, (is_ceiling - 0.5) * (6 + spread))
        if not free_win:
            for only, value in [(is_floor & ~is_ceiling, 2), (is_ceiling & ~is_floor, -2)]:
                wanted[np.argmax(only * (1 + alpha))] = value
        inputs = {"alpha": alpha, "wanted": (wanted + centre).round(2), "y": y}
        return Case(description, inputs | _cap(C))

    yield case("no cap, and the pair is free", None, 0, True)
    yield case("no cap, and the pair is at 0", None, 0, False)
    yield case("the pair is at the cap", 2.0, 0, False)
    yield case("every wanted bias is negative", 0.5, -rng.uniform(5, 9), True)
    yield case("every wanted bias is positive", 3.0, rng.uniform(5, 9), True)
    yield case("the wanted biases are huge", 3.0, 1e12, True)

    def listed(description: str, alpha: list[float], y: list[int], wanted: list[int]) -> Case:
        shifted = np.array(wanted) + rng.integers(-20, 20) / 4
        inputs = {"alpha": np.array(alpha, float), "wanted": shifted, "y": np.array(y), "C": 2.0}
        return Case(description, inputs)

    # Each winner stands between its doubles, so neither the first nor the last match is right.
    description = "the best wanted biases also belong to points that cannot move that way"
    yield listed(description, [0] * 6, [-1, 1, 1, -1, -1, 1], [2, -1, 2, -1, 2, -1])
    tied = listed("several floors and ceilings tie", [0] * 4, [1, -1, -1, 1], [1, -1, -1, 1])
    yield replace(tied, accept={"i": one_of([0, 3]), "j": one_of([1, 2])})
    yield listed("every floor is below every ceiling", [0, 2, 2, 0], [1, 1, -1, -1], [-3, 1, -1, 4])
    dusty = "rounding has left multipliers 2e-15 away from 0"
    yield listed(dusty, [2e-15, 2e-15, 1, 1], [1, -1, 1, -1], [-5, 5, 1, -1])


def solver_cases(rng: Generator) -> Iterator[Case]:
    square = [(0, 0), (0, 1), (2, 0), (2, 1)], "--++"
    crowd = [(0, 0), (2, 1), (2, -1), (3, 0), (2.5, 1), (2.5, -1)], "+-----"
    yield Case("two points, with C and tol left at their defaults", _layout(rng, [0, 1], "-+"))
    for description, problem in [
        ("a point that is not a support vector", _layout(rng, *TRIANGLE)),
        ("a rectangle, for which many alphas are optimal", _layout(rng, *square)),
        ("duplicate points", _layout(rng, [-1, -1, 0.5, 0.5, 2], "--+++")),
        ("one point against five", _layout(rng, *crowd)),
        ("a boundary far from the origin", _layout(rng, [0, 2, 4], "-++", shift=5)),
        ("K and y hold integers", _integers(rng, [0, 3, 5], "-++")),
        ("huge multipliers", _magnified(_layout(rng, [0, 1], "-+"), 1e-7)),
        ("tiny multipliers", _magnified(_layout(rng, [0, 1], "-+"), 1e7)),
        ("eight points, most of them support vectors", _cloud(rng, 8)),
    ]:
        yield Case(description, problem | {"C": np.inf})
    for description, problem, C in [
        ("overlapping classes", _layout(rng, *OVERLAP, shift=-2), 1.0),
        ("two points coincide, with opposite labels", _layout(rng, [-2, 0, 0, 1], "--++"), 2.0),
        ("no free support vector", _layout(rng, [-1, -0.5, 0.5, 1, 2], "--+++"), 0.1),
        ("eight points, some of them at the cap", _cloud(rng, 8), 0.8),
    ]:
        yield Case(description, problem | {"C": C})
    # Two of them, since a solver that ignores tol can land on one optimum by luck.
    for N in (7, 8):
        yield Case(f"{N} points, and tol is 1e-5", _cloud(rng, N) | {"C": 5.0, "tol": 1e-5})


def bias_cases(rng: Generator) -> Iterator[Case]:
    def case(description: str, problem: Inputs, C: float | None, dust: float = 0) -> Case:
        inputs = _solved(problem, C) | _cap(C)
        alpha, K, y = inputs["alpha"], inputs["K"], inputs["y"]
        inputs["alpha"] = alpha.clip(dust, (C or np.inf) - dust)
        is_floor, is_ceiling = reference.floors_and_ceilings(alpha, y, **_cap(C))
        if (is_floor & is_ceiling).any():
            return Case(description, inputs)
        wanted = reference.wanted_biases(alpha, K, y)
        low, high = wanted[is_floor].max(), wanted[is_ceiling].min()
        return Case(description, inputs, accept={"bias": span(low, [high - low])})

    spread = [-3, 0, 1, 2, 4, 9], "--+-++"
    yield case(
        "no cap, and one point is not a support vector", _layout(rng, [0, 2, 5], "-++"), None
    )
    yield case("one point against three", _layout(rng, *TRIANGLE), np.inf)
    yield case("a boundary far from the origin", _layout(rng, [0, 1, 3], "++-", 50), np.inf)
    yield case("two multipliers are at the cap", _layout(rng, *OVERLAP), 1.0)
    yield case("small multipliers", _layout(rng, np.multiply(spread[0], 10), spread[1]), 0.01)
    dusty = "rounding has left multipliers 2e-15 away from their bounds"
    yield case(dusty, _layout(rng, *spread), 1.0, dust=2e-15)
    yield case("tiny multipliers", _magnified(_layout(rng, *spread), 1e12), 1e-12)
    idle = _layout(rng, [-1, 1, 2], "-++", stretch=1)
    yield case("no free support vector, and a point with multiplier 0 limits b", idle, 0.2)
    # A capped point deep in the wrong class drags any average out of the interval.
    for signs in ("--+-++", "++-+--"):
        problem = _layout(rng, [0, 1, -6, 2, 9, 10], signs, int(rng.integers(15, 30)), stretch=1)
        yield case(f"no free support vector, with {signs[-1]}1 on the right", problem, 0.017)


def margin_cases(rng: Generator) -> Iterator[Case]:
    yield Case("the hard margin of two points", _solved(_layout(rng, [0, 3], "-+"), None))
    yield Case("the hard margin of six points", _solved(_cloud(rng, 6), None))
    yield Case("multipliers found with a cap", _solved(_layout(rng, *OVERLAP), 1.0))
    huge = _magnified(_layout(rng, [0, 3], "-+"), 1e12)
    yield Case("tiny multipliers and huge points", _solved(huge, None))
