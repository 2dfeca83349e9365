"""What the looped and the vectorised loss share: their cases and their parts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.lessons.spec import Case, Part
from course_lib.checking.compare import span
from course_lib.checking.rules.naive_loop import (
    DATA_GRADIENT,
    DATA_LOSS,
    PENALTY,
    PENALTY_GRADIENT,
)

# About a millionth. Small scores that differ by this much are still exact in float32.
HAIR = 2.0**-20

PARTS = [
    Part("the data loss", 2, [DATA_LOSS]),
    Part("the data loss's gradient", 2, [DATA_GRADIENT]),
    Part("the penalty", 1, [PENALTY]),
    Part("the penalty's gradient", 1, [PENALTY_GRADIENT]),
]


def problem(
    rng: np.random.Generator, N: int, D: int, C: int, classes: Any = None
) -> dict[str, Any]:
    """Inputs with weights of order 1, and no rival near its kink.

    There is always a rival that wins, one that loses too narrowly, and one that is far behind.
    Each of `classes` (by default, all C) has a sample, and some class has more than one.
    """
    while True:
        W, X = rng.normal(0, 1.2 / D**0.5, (D, C)).round(2), rng.normal(0, 1.5, (N, D)).round(1)
        y = rng.permutation(np.resize(np.arange(C) if classes is None else classes, N))
        scores = X @ W
        leads = (scores[np.arange(N), y, None] - scores)[np.arange(C) != y[:, None]]
        # Leads are whole thousandths. A limit between two is never decided by rounding.
        clear = min(np.abs(leads - 1).min(), np.abs(leads).min()) > 0.0025
        if clear and len(np.unique(np.digitize(leads, [0, 1]))) == 3:
            return {"W": W, "X": X, "y": y, "reg": round(rng.uniform(0.2, 0.4), 2)}


def loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four samples, two features and three classes", problem(rng, 4, 2, 3))
    yield Case("fewer samples than features", problem(rng, 5, 7, 4) | {"reg": 1.7})
    yield Case("as many samples as classes", problem(rng, 4, 3, 4, classes=[1, 2, 3, 0]))
    yield Case("samples, features and classes all number five", problem(rng, 5, 5, 5))
    yield Case("two classes, and reg is 0", problem(rng, 7, 3, 2) | {"reg": 0.0})
    yield Case("ten classes", problem(rng, 13, 4, 10))
    yield Case("twelve classes", problem(rng, 14, 3, 12))
    yield Case("some classes have no sample", problem(rng, 5, 3, 6, classes=[1, 3, 3]))
    yield Case("W is 0, so all scores tie", problem(rng, 7, 4, 3) | {"W": np.zeros((4, 3))})
    yield Case("one feature", problem(rng, 6, 1, 3))
    yield _like_pixels(rng)
    yield _one_sample(rng)
    yield _all_safe(rng)
    yield _at_a_kink(rng)


def _like_pixels(rng: np.random.Generator) -> Case:
    inputs = problem(rng, 5, 2, 3)
    scaled = {"W": inputs["W"] / 128, "X": inputs["X"] * 128, "reg": 5000.0}
    return Case("features in the hundreds, small weights and a large reg", inputs | scaled)


def _one_sample(rng: np.random.Generator) -> Case:
    """Squeezing axes loses N = 1, and rounding or a loose threshold loses the slight violation."""
    x = np.append(rng.choice([-2, -1.5, 0.5, 2.5], 3), 1)
    W = rng.integers(-4, 5, (4, 5)) / 8
    leads = np.insert(rng.permutation([-0.75, 0.375, 1 - HAIR, 2.25]), 1, 0)
    # The last feature is 1, so the last row of W can make the leads come out as chosen.
    W[-1] -= leads + x @ W
    return Case(
        "one sample, with a rival that only just violates the margin",
        {"W": W, "X": x[None], "y": np.array([1]), "reg": 0.3},
    )


def _all_safe(rng: np.random.Generator) -> Case:
    y = rng.permutation([0, 1, 2, 2, 1])
    X = (3 * np.eye(4)[y] + rng.uniform(-0.3, 0.3, (5, 4))).round(1)
    W = (2 * np.eye(4, 3) + rng.uniform(-0.2, 0.2, (4, 3))).round(1)
    return Case("no sample has a violation", {"W": W, "X": X, "y": y, "reg": 0.6})


def _at_a_kink(rng: np.random.Generator) -> Case:
    """One rival trails by exactly 1. Eighths are exact in binary, so every route agrees on that."""
    N, D, C = 6, 4, 3
    while True:
        W, X = rng.integers(-8, 9, (D, C)) / 8, rng.integers(-2, 3, (N, D)).astype(float)
        y = rng.permutation(np.arange(N) % C)
        scores, truth = X @ W, np.eye(C)[y]
        shortfalls = scores - scores[np.arange(N), y, None] + 1
        kinks = np.argwhere(shortfalls == 0)
        if len(kinks) == 1:
            break
    ((sample, rival),) = kinks
    violations = (shortfalls > 0) - truth
    without_it = X.T @ (violations - truth * violations.sum(axis=1, keepdims=True)) / N
    its_share = np.outer(X[sample], np.eye(C)[rival] - truth[sample]) / N
    return Case(
        "a rival is exactly at its kink, where any subgradient is accepted",
        {"W": W, "X": X, "y": y, "reg": 0.5},
        accept={DATA_GRADIENT: span(without_it, [its_share])},
    )
