"""The cases of lesson 02."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case
from course_lib.checking.compare import span

from .loss_cases import HAIR

# How far the true class leads each of its rivals.
_LEADS: dict[str, list[float]] = {
    "two violations, and one safe rival": [-1.5, 0.75, 1.5],
    "no violation": [1.5, 3, 2, 4],
    "every rival is a violation": [-2, 0.25, -0.5, -4, 0.5],
    "a rival ties with the true class": [0, 3, -1, 2],
    "twelve classes": [-1, 2, 0.5, 3, -2, 4, 1.5, 0.25, 5, 2.5, -3],
    "two classes": [0.5],
    "one rival only just violates the margin, and one is only just safe": [1 - HAIR, 1 + HAIR],
    "scores in the thousands": [-3000, 4000, 0.5],
}


# Some slips in a loop show only when the true class comes first, or last.
_LABELS = {"a rival ties with the true class": 0, "every rival is a violation": 5}
_AT_KINK = "a rival is exactly at its kink, where any subgradient is accepted"
# With these leads and label 2, the gradient of the scores is _CORNER plus a share of _EDGE.
_KINK_LEADS, _CORNER, _EDGE = [1, -2, 0, 3, 2], [0, 1, -1, 0, 0], [1, 0, -1, 0, 0]


def _scores(rng: np.random.Generator, description: str) -> tuple[np.ndarray, int]:
    leads, own = _LEADS[description], rng.integers(4, 24) / 4
    label = _LABELS.get(description, int(rng.integers(len(leads) + 1)))
    return np.insert(own - rng.permutation(leads), label, own), label


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description in _LEADS:
        scores, label = _scores(rng, description)
        yield Case(description, {"scores": scores, "label": label})
    scores = rng.integers(4, 24) / 4 - np.array(_KINK_LEADS)
    yield Case(
        _AT_KINK, {"scores": scores, "label": 2}, accept={"gradient": span(_CORNER, [_EDGE])}
    )


def _sample_with(rng: np.random.Generator, scores: np.ndarray, D: int) -> dict[str, np.ndarray]:
    x = np.append(rng.choice([-3, -2, -1.5, 0.5, 2, 2.5], D - 1), 1)
    W = rng.integers(-8, 9, (D, len(scores))) / 4
    # The last feature is 1, so the last row of W can make the scores come out as chosen.
    W[-1] += scores - x @ W
    return {"W": W, "x": x}


def weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, D in zip(_LEADS, (2, 3, 6, 7, 3, 4, 2, 2), strict=True):
        scores, label = _scores(rng, description)
        yield Case(description, _sample_with(rng, scores, D) | {"label": label})
    scores, label = _scores(rng, "two violations, and one safe rival")
    yield Case("one feature", {"W": -scores[None] / 2, "x": np.array([-2.0]), "label": label})
    W = rng.integers(-8, 9, (3, 4)) / 4
    yield Case(
        "small features, and some that are 0", {"W": W, "x": np.array([0, 2**-7, 0]), "label": 1}
    )
    sample = _sample_with(rng, rng.integers(4, 24) / 4 - np.array(_KINK_LEADS), 3)
    subgradients = span(np.outer(sample["x"], _CORNER), [np.outer(sample["x"], _EDGE)])
    yield Case(_AT_KINK, sample | {"label": 2}, accept={"gradient": subgradients})
