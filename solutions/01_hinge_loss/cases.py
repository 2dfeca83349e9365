"""The cases of lesson 01."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case


def bias_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, shape in [
        ("two samples with three features", (2, 3)),
        ("more samples than features", (int(rng.integers(5, 9)), 2)),
        ("as many samples as features", (4, 4)),
        ("one sample", (1, 7)),
        ("one feature", (3, 1)),
    ]:
        yield Case(description, {"X": rng.uniform(-4, 4, shape).round(2)})
    X = np.c_[rng.integers(2, 9, (3, 2)), [1, 1, 1]]
    yield Case("whole numbers, and a last feature that happens to be 1", {"X": X})


def hinge_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        description: str, leads: list[float], label: int, delta: float | None, level: float = 0
    ) -> Case:
        """`leads` says how far the true class is ahead of each other class."""
        own = level + rng.uniform(2, 6)
        jitter = rng.uniform(-0.2, 0.2, len(leads)) * np.not_equal(leads, 0)
        scores = np.insert(own - np.add(leads, jitter), label, own).round(2)
        options = {} if delta is None else {"delta": delta}
        return Case(description, {"scores": scores, "label": label} | options)

    yield case("one rival is too close, the other is far behind", [0.5, 3], 1, 1.0)
    yield case("two rivals score above the true class", [-1, -2.5, 4], 0, 1.0)
    yield case("the true class leads all others by more than delta", [2, 3, 5], 3, 1.0)
    yield case("delta is not 1", [0.5, 1.5, -1, 6], 2, round(rng.uniform(2, 4), 1))
    yield case("delta is 0", [-1, 0.5, 2], 1, 0.0)
    yield case("delta is left at its default", [0.5, -1, 2, 0.3], 4, None)
    yield case("a rival ties with the true class", [0, 0, 2], 2, 1.0)
    yield case("twelve classes", [*rng.uniform(-2, 3, 10), -1], 5, 1.0)
    yield case("two classes", [-1], 1, 1.0)
    yield case("every score is negative", [-0.5, 0.5, 3], 1, 1.0, level=-20)
    yield case("scores in the thousands", [-3000, 4000, -500], 2, 1.0)
    scores = rng.integers(1, 5) + np.array([0, 1, -2]) + [2**-11, 0, 0]
    yield Case(
        "a rival only just violates the margin", {"scores": scores, "label": 1, "delta": 1.0}
    )


def penalty_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, shape, reg in [
        ("two features and three classes", (2, 3), rng.uniform(0.2, 0.8)),
        ("more features than classes", (6, 2), rng.uniform(1.5, 3)),
        ("a square W", (3, 3), rng.uniform(1.5, 3)),
        ("reg is 0", (4, 3), 0.0),
    ]:
        yield Case(description, {"W": rng.normal(0, 2, shape).round(1), "reg": round(reg, 2)})
    yield Case("one feature", {"W": rng.uniform(1, 3, (1, 3)).round(1), "reg": 0.5})
    yield Case("tiny weights and a huge reg", {"W": rng.uniform(1, 3, (3, 2)) * 1e-5, "reg": 3e9})
    yield Case("huge weights and a tiny reg", {"W": rng.uniform(1, 3, (3, 2)) * 1e5, "reg": 3e-10})


def softmax_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, scores: list[float], label: int) -> Case:
        # Eighths are exact in float32 too, however large the scores.
        jittered = np.add(scores, rng.integers(-3, 4, len(scores)) / 8)
        return Case(description, {"scores": jittered, "label": label})

    yield case("the true class has the top score", [1, 2, -1], 1)
    yield case("another class has the top score", [3, 0, 1, 2], 2)
    yield case("twelve classes", list(rng.normal(0, 2, 12).round()), 11)
    yield Case("two classes that tie", {"scores": np.full(2, rng.integers(1, 40) / 8), "label": 1})
    # A loss near 8 allows an error larger than float32's rounding of such scores.
    yield case("scores near +1000, whose exponentials overflow", [994, 1002, 999, 1001], 0)
    yield case("scores near -1000, whose exponentials round to 0", [-1000, -1005, -999, -997], 1)
    yield case("one rival is far behind", [1, 0, -5000, 2], 0)
    yield case("most rivals are far behind", [-3000, -5000, -2000, 1, 0, -4000], 4)
    yield case("the true class is far behind", [40, -39, 38], 1)
    yield case("the true class is far ahead", [0, 2000, 1000], 1)
