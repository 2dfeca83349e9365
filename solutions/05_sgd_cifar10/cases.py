"""The cases of lesson 05."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case
from course_lib.checking.compare import one_of


def preprocess_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, (count, pixels), dtype in [
        ("two images of three uint8 pixels", (2, 3), np.uint8),
        ("more images than pixels, as floats", (6, 2), np.float64),
        ("as many images as pixels", (4, 4), np.uint8),
        ("one image", (1, 9), np.uint8),
    ]:
        X = rng.permutation(np.linspace(0, 245, count * pixels)) + rng.integers(10)
        mean = rng.choice(np.arange(90, 160), pixels, replace=False) + 0.25
        yield Case(description, {"X": X.round().reshape(count, -1).astype(dtype), "mean": mean})
    X, mean = rng.uniform(0.1, 0.9, (3, 1)).round(2), rng.uniform(0.3, 0.7, 1).round(2)
    yield Case("one pixel, as a float from 0 to 1", {"X": X, "mean": mean})
    X, mean = np.array([[0, 255], [255, 0]], np.uint8), np.array([255, rng.uniform(0, 9)]).round(2)
    yield Case("black and white", {"X": X, "mean": mean})


def predict_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, N: int, D: int, C: int, scale: float = 1, shift: float = 0) -> Case:
        while True:
            W, X = rng.normal(size=(D, C)).round(1), rng.normal(size=(N, D)).round(1)
            if shift:
                W[-1], X[:, -1] = W[-1] + shift, 1
            scores = X @ W
            # No near tie, which rounding could decide; the first and last classes both win.
            clear = np.diff(np.sort(scores)[:, -2:]).min() > 0.025
            if clear and {0, C - 1} <= set(scores.argmax(axis=1)):
                return Case(description, {"W": scale * W, "X": X})

    yield case("two samples and three classes", 2, 2, 3)
    yield case("as many samples as features and classes", 4, 4, 4)
    yield case("every score is negative", 8, 3, 4, shift=-15)
    yield case("more features than samples, and two classes", 5, 9, 2)
    yield case("tiny weights", 9, 4, 3, scale=1e-20)
    yield case("huge weights, and every score is negative", 5, 3, 4, scale=1e20, shift=-15)
    yield case("twelve classes", 30, 5, 12)
    several = case("", 4, 3, 5).inputs
    yield Case("one sample", several | {"X": several["X"][:1]})
    W, X = np.array([[2.0, 0, 2], [0, 3, 1]]), np.diag(rng.integers(1, 30, 2) / 2)
    tied = {"prediction": one_of([[0, 1], [2, 1]])}
    yield Case("two classes tie, and either is accepted", {"W": W, "X": X}, tied)


def sgd_cases(rng: np.random.Generator) -> Iterator[Case]:
    # batch_size stays below N: drawing without replacement is sound, and impossible beyond it.
    for description, (N, D, C), batch_size, num_iters, reg in [
        ("eight samples, four in a batch", (8, 2, 3), 4, 10, rng.uniform(0.3, 0.9)),
        ("many steps, on samples sorted by class", (20, 7, 2), 5, 104, rng.uniform(0.1, 0.2)),
        ("more features than samples, and reg is 0", (11, 15, 4), 3, 12, 0.0),
        ("one sample in a batch", (13, 3, 3), 1, 11, rng.uniform(1, 2)),
    ]:
        inputs = {
            "W": rng.normal(size=(D, C)).round(1),
            "X": rng.normal(size=(N, D)).round(3),
            "y": np.arange(N) * C // N,
            "learning_rate": round(rng.uniform(0.03, 0.08), 3),
            "reg": round(reg, 2),
            "num_iters": num_iters,
            "batch_size": batch_size,
            "seed": rng.integers(2**31),
        }
        yield Case(description, inputs)


def setting_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        description: str,
        shape: tuple[int, int],
        best: list[tuple[int, int]],
        diverged: tuple[int | slice, int | slice] | None = None,
    ) -> Case:
        accuracies = rng.choice(np.arange(200, 300), shape, replace=False) / 1000
        # The best entry lies in the row and the column that are worst on average.
        row, column = best[0]
        accuracies[row] -= 0.15
        accuracies[np.arange(shape[0]) != row, column] -= 0.15
        accuracies[tuple(np.transpose(best))] = rng.integers(301, 310) / 1000
        if diverged:
            accuracies[diverged] = np.nan
        rates = (rng.uniform(0.01, 0.03) * 3.0 ** np.arange(shape[0])).round(3)
        regs = (rng.uniform(4, 8) * 2.0 ** np.arange(shape[1])).round(1)
        inputs = {"accuracies": accuracies.round(3), "learning_rates": rates, "regs": regs}
        tied = {"pair": one_of((rates[i], regs[j]) for i, j in best)}
        return Case(description, inputs, tied if len(best) > 1 else {})

    yield case("two rates and three strengths", (2, 3), [(0, 1)])
    yield case("a square grid", (3, 3), [(2, 1)])
    yield case("the last setting diverged", (4, 2), [(1, 0)], diverged=(3, 1))
    yield case("the first setting diverged", (3, 4), [(2, 3)], diverged=(0, 0))
    yield case("two settings tie for best", (3, 5), [(0, 3), (2, 1)])
    yield case("one rate", (1, 3), [(0, 2)])
    yield case("one strength, and the first setting is best", (3, 1), [(0, 0)])
    yield case("every setting of one rate diverged", (3, 2), [(1, 1)], diverged=np.s_[0, :])
    yield case("every setting of one strength diverged", (2, 3), [(1, 1)], diverged=np.s_[:, 0])
    close = case("the best wins by a hair", (2, 3), [(1, 0)])
    close.inputs["accuracies"][[0, 1], [1, 2]] = close.inputs["accuracies"][1, 0] - 1e-6
    yield close
