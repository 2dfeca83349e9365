"""The challenge of lesson 03: the softmax loss and its gradient, with no loop."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import vectorization as reference

from ..naive_loop.loss_cases import PARTS, problem
from ..naive_loop.loss_mistakes import PENALTY_MISTAKES


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def with_scores(description: str, scores: list[list[int]], y: list[int]) -> Case:
        # Eighths are exact in float32 too, however large the scores.
        W = np.add(scores, rng.integers(-3, 4, np.shape(scores)) / 8) / 1024
        return Case(description, {"W": W, "X": 1024 * np.eye(len(W)), "y": np.array(y), "reg": 9.0})

    yield Case("four samples, two features and three classes", problem(rng, 4, 2, 3))
    yield Case("fewer samples than features", problem(rng, 5, 7, 4) | {"reg": 1.7})
    yield Case("samples, features and classes all number five", problem(rng, 5, 5, 5))
    yield Case("two classes, and reg is 0", problem(rng, 7, 3, 2) | {"reg": 0.0})
    yield Case("twelve classes, most without a sample", problem(rng, 5, 3, 12, classes=[1, 3, 3]))
    yield Case("one sample", problem(rng, 1, 4, 15, classes=[6]))
    yield Case("one feature", problem(rng, 6, 1, 3))
    yield Case("W is 0, so all scores tie", problem(rng, 7, 4, 3) | {"W": np.zeros((4, 3))})
    yield with_scores(
        "one sample's scores are near +1000, and another's near -1000",
        [[992, 1002, 1001], [-1000, -1008, -999]],
        [0, 1],
    )
    yield with_scores(
        "some rivals are thousands behind, and a true class is far behind",
        [[-3000, -5000, 1, 0, -4000], [40, -39, 38, 0, 0], [0, 0, 0, 1000, 2000]],
        [3, 1, 4],
    )


_SHIFT = "scores.max(axis=1, keepdims=True)"
_PENALTY_APART = f"""
    N, (D, C) = len(X), W.shape
    scores, truth = X @ W, np.eye(C)[y]
    shifted = scores - {_SHIFT}
    logs = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    data_loss, data_gradient = -np.sum(truth * logs) / N, X.T @ (np.exp(logs) - truth) / N
    penalty = reg * np.sum(W**2)
    slope = 2 * reg * W
    return data_loss + penalty, data_gradient + slope
"""

EXERCISES = [
    Exercise(
        reference.softmax_loss_vectorized,
        section="Challenge",
        cases=_cases,
        returns=["loss", "dW"],
        rule=LossAndGradient,
        parts=PARTS,
        growth=lambda rng, n: problem(rng, n, 4, 3),
        other_calls=["true_class_scores(X @ W, y)"],
        challenge=True,
        hints=[
            "Follow the lesson's plan: a matrix of what the loss is made from, a coefficient "
            "matrix of slopes, one product. Only the first two change. Work out one row on paper.",
            "One sample's loss is log(total) minus its true score, where the total adds up the "
            "exponentials. Differentiate both terms in one score. The first gives a ratio that "
            "has a name in lesson 1, and the second matters for just one class.",
            "Each sample needs a shift and a total of its own. `keepdims=True` makes `max` and "
            "`sum` return them as a column. Your rows of slopes should again add up to 0.",
        ],
        mistakes=[
            Mistake(
                "not_shifted",
                "Your results are right until the scores are far from 0, and then they are what "
                "unshifted exponentials give. Shift each sample's scores first.",
                edits={f" - {_SHIFT}": ""},
            ),
            Mistake(
                "one_shift_for_all",
                "Your results are what one shift for the whole batch gives. A sample whose scores "
                "are all far below that shift has a total of 0. Give each row its own.",
                edits={_SHIFT: "scores.max()"},
            ),
            Mistake(
                "shifted_by_column",
                "Your results are what you get by shifting each column by its largest score. A "
                "shift cancels only if all the scores of one sample share it.",
                edits={"max(axis=1": "max(axis=0"},
            ),
            Mistake(
                "true_score_left_out",
                "Your gradient is that of the logarithm of the total alone. The loss has a second "
                "term, which only the true class's score is in.",
                edits={"y] -= 1": "y] -= 0"},
            ),
            Mistake(
                "true_slope_is_minus_one",
                "Your gradient is what you get with a slope of −1 at each true class. The true "
                "score is in the total as well, so it has a slope from both terms.",
                edits={"y] -= 1": "y] = -1"},
            ),
            Mistake(
                "whole_columns",
                "Your gradient is what you get by changing the whole column of each class that "
                "occurs. Pair each row with its own label.",
                edits={"slopes[rows, y]": "slopes[:, y]"},
            ),
            Mistake(
                "total_left_out",
                "Your gradient is made from the shifted exponentials themselves. What does the "
                "derivative of a logarithm divide by?",
                edits={" / totals": ""},
            ),
            Mistake(
                "gradient_sign",
                "The data loss's gradient has the wrong sign. Raising a rival's score raises the "
                "loss.",
                edits={"X.T @ slopes": "-X.T @ slopes"},
            ),
            Mistake(
                "loss_not_averaged",
                "Your data loss is N times too large: it is the sum of the samples' losses.",
                edits={"losses.sum() / N": "losses.sum()"},
            ),
            Mistake(
                "gradient_not_averaged",
                "The data loss's gradient is N times too large. The loss is a mean, so its "
                "gradient is one too.",
                edits={"slopes / N": "slopes"},
            ),
            *(replace(mistake, body=_PENALTY_APART) for mistake in PENALTY_MISTAKES),
        ],
    )
]
