"""The cases of lesson 03."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.lessons.spec import Case
from course_lib.reference import vectorization as reference

from ..naive_loop.loss_cases import problem


def random_scores(rng: np.random.Generator, N: int, C: int, classes: Any = None) -> dict[str, Any]:
    inputs = problem(rng, N, 3, C, classes)
    return {"scores": inputs["X"] @ inputs["W"], "y": inputs["y"]}


def score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four samples and three classes", random_scores(rng, 4, 3))
    yield Case("as many samples as classes", random_scores(rng, 5, 5, classes=[1, 3, 3]))
    yield Case("twelve classes, most without a sample", random_scores(rng, 3, 12, classes=[10, 2]))
    yield Case("two classes", random_scores(rng, 9, 2))
    yield Case("one sample", random_scores(rng, 1, 15, classes=[6]))
    tied = random_scores(rng, 6, 4)
    yield Case("all the scores of a sample tie", tied | {"scores": tied["scores"][:, [0] * 4]})
    wide = random_scores(rng, 4, 3)
    yield Case("scores in the thousands", wide | {"scores": (4000 * wide["scores"]).round()})
    y = rng.permutation([0, 1, 1])
    rivals = np.array([[2**-11 - 1], [-1], [-rng.integers(2, 30)]])
    scores = np.where(np.eye(2)[y], 0, rivals)
    yield Case("true scores of 0, with rivals beside and at the kink", {"scores": scores, "y": y})


def random_margins(inputs: dict[str, Any]) -> dict[str, Any]:
    return {"margins": reference.margin_matrix(**inputs), "y": inputs["y"]}


def margin_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in score_cases(rng):
        yield Case(case.description, random_margins(case.inputs))
    margins = rng.uniform(1, 2, (4, 4)).round(1) * np.tri(4, k=-1) * [1e-3, 1e-15, 1e-9, 0]
    yield Case("tiny violations, and a sample with none", {"margins": margins, "y": np.arange(4)})
