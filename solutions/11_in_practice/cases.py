"""The cases of lesson 11."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case


def _labels(rng: np.random.Generator, counts: dict[int, int]) -> np.ndarray:
    return rng.permutation(np.repeat(list(counts), list(counts.values())))


def fold_cases(rng: np.random.Generator) -> Iterator[Case]:
    low, high = sorted(rng.choice(50, 2, replace=False))
    yield Case("the classes take turns", {"y": np.tile([low, high], 3), "k": 2})
    yield Case("the rows are sorted by class", {"y": np.repeat([low, high], [7, 4]), "k": 3})
    for description, counts, k in [
        ("labels of -1 and +1", {-1: 15, 1: 10}, 5),
        ("every class leaves one row over", {0: 5, 1: 9, 2: 13}, 4),
        ("a class has fewer rows than there are folds", {3: 17, 7: 2, -2: 6}, 5),
        ("as many folds as rows", {0: 4, 1: 3}, 7),
        ("one class", {int(high): 8}, 3),
        ("two hundred rows", {0: 120, 1: 50, 2: 19, 3: 11}, 10),
    ]:
        yield Case(description, {"y": _labels(rng, counts), "k": k})


def held_out_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, X: np.ndarray, sizes: list[int]) -> Case:
        # The first and last rows share a fold, so the folds are never in order.
        folds = np.repeat(np.arange(len(sizes)), sizes)
        folds = np.array([0, *rng.permutation(folds[2:]), 0])
        y = _labels(rng, {1: len(X) // 2 + 1, -1: (len(X) - 1) // 2})
        return Case(description, {"X": X, "y": y, "folds": folds})

    def table(rows: int, features: int) -> np.ndarray:
        steps = np.array([rng.permutation(rows) for _ in range(features)]).T
        return ((steps + rng.uniform(1, 1.8, steps.shape)) * 2 ** np.arange(features)).round(1)

    yield case("six rows in two folds", table(6, 2), [3, 3])
    yield case("folds of different sizes", table(11, 3), [5, 2, 4])
    yield case("as many rows as features", table(6, 6), [2, 2, 2])
    yield case("seven folds, some of one row", table(12, 1), [3, 1, 2, 1, 2, 2, 1])
    yield case("features in tiny and huge units", table(9, 2) * [1e-9, 1e9], [3, 3, 3])
    yield case("X holds integers", (10 * table(8, 2)).astype(int), [3, 3, 2])
    yield case("a feature is constant", np.c_[table(8, 2), np.full(8, 4.0)], [4, 4])
    rare = np.r_[rng.integers(4, 9), np.full(8, 2.0)]
    yield case("a feature varies only in one fold", np.c_[table(9, 1), rare], [3, 3, 3])


def accuracy_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, outcomes in [
        ("a rare class", {(-1, -1): 3, (-1, 1): 2, (1, 1): 1}),
        ("the rare class is never predicted", {(-1, -1): 7, (1, -1): 2}),
        ("labels of 0 and 1", {(0, 0): 8, (0, 1): 1, (1, 1): 1, (1, 0): 2}),
        ("three classes", {(0, 0): 5, (0, 2): 1, (1, 1): 1, (1, 0): 3, (2, 2): 2, (2, 1): 1}),
        ("labels with gaps", {(3, 3): 4, (3, 10): 1, (10, 10): 1, (10, -4): 2, (-4, -4): 1}),
        ("a predicted class is not in y", {(0, 0): 4, (0, 2): 2, (1, 1): 1, (1, 0): 1}),
        ("one class", {(1, 1): 3, (1, -1): 1}),
    ]:
        counts = np.array(list(outcomes.values()))
        counts[0] += rng.integers(5)
        y, predicted = rng.permutation(np.repeat(list(outcomes), counts, axis=0)).T
        yield Case(description, {"y": y, "predicted": predicted})


def cap_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, counts in [
        ("one positive row in four", {-1: 3, 1: 1}),
        ("the negative class is the rare one", {-1: 2, 1: 7}),
        ("the classes are equally common", {0: 3, 1: 3}),
        ("three classes", {0: 6, 1: 1, 2: 4}),
        ("labels with gaps", {-3: 2, 2: 5, 7: 3, 40: 13}),
        ("one class", {1: 5}),
    ]:
        yield Case(description, {"y": _labels(rng, counts), "C": round(rng.uniform(2.1, 2.9), 2)})
    yield Case("C is a whole number", {"y": _labels(rng, {-1: 7, 1: 4}), "C": 3})


def duel_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, signs: np.ndarray, classes: int) -> Case:
        scores = (signs * rng.uniform(0.1, 2, signs.shape)).round(1) + 0.0
        return Case(description, {"scores": scores, "classes": classes})

    def every_outcome(duels: int) -> np.ndarray:
        return rng.permutation(2 * np.array(list(np.ndindex((2,) * duels))) - 1)

    yield case("two classes", every_outcome(1), 2)
    yield case("three classes beat each other in a ring", np.array([[1, -1, 1], [-1, 1, -1]]), 3)
    yield case("every outcome among three classes", every_outcome(3), 3)
    yield case("some scores are exactly 0", every_outcome(3).clip(0), 3)
    yield case("one row", np.array([[-1, 1, -1, 1, 1, -1]]), 4)
    yield case("every outcome among four classes", every_outcome(6), 4)
    yield case("ten classes", rng.choice([-1, 1], (12, 45)), 10)


def platt_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, positives: int, negatives: int, A: float, B: float) -> Case:
        y = _labels(rng, {1: positives, -1: negatives})
        scores = (y * rng.uniform(0.4, 2, len(y))).round(1)
        scores[3::4] *= -1
        return Case(description, {"A": A, "B": B, "scores": scores, "y": y})

    A, B = round(rng.uniform(1.5, 3), 1), round(rng.uniform(0.3, 0.9), 1)
    yield case("two positive rows and a negative one", 2, 1, A, B)
    yield case("the positive class is rare", 2, 9, A, -B)
    yield case("the classes are equally common", 4, 4, A, B)
    yield case("the slope is negative", 5, 2, -A, B)
    yield case("the slope is 0", 1, 5, 0.0, B)
    yield case("there is no negative row", 3, 0, A, B)
    yield case("the sigmoid is very steep", 4, 6, 2000 * A, B)


def nystroem_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, rows: int, landmarks: list[float], scale: float = 1.0) -> Case:
        shifts = rng.uniform(-0.1, 0.1, 20)
        L = np.array([place + shifts[int(place)] for place in landmarks])
        x = rng.uniform(0, max(landmarks) + 0.5, rows)
        K_rows, K = (scale * np.exp(-0.5 * (z[:, None] - L) ** 2) for z in (x, L))
        return Case(description, {"K_rows": K_rows, "K_landmarks": K})

    yield case("three rows and two landmarks", 3, [0, 1])
    yield case("one landmark", 4, [1], 3.0)
    yield case("as many rows as landmarks", 4, [0, 2, 1, 3.5])
    yield case("fewer rows than landmarks", 2, [3, 0, 1, 4.5, 2])
    yield case("two landmarks are close", 7, [0, 2, 2.02, 3.5])
    yield case("two landmarks are equal", 5, [0, 0, 1.5])
    yield case("huge kernel values, and repeated landmarks", 6, [1, 0, 1, 2] * 4, 1e12)
    # With values this small, only rows that are far longer than the landmarks have large products.
    tiny = case("the landmarks' kernel values are tiny", 5, [0, 1, 2.5])
    K_rows, K = tiny.inputs.values()
    yield Case(tiny.description, {"K_rows": K_rows * 1e-6, "K_landmarks": K * 1e-12})
