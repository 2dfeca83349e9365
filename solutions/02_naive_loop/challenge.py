"""The challenge of lesson 02: the gradient of the squared hinge."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.reference import naive_loop as reference

from .cases import weight_cases


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in weight_cases(rng):
        # Squaring smooths the corner away, so only one gradient is right there.
        description = "a rival's shortfall is exactly 0" if case.accept else case.description
        yield Case(description, case.inputs)


EXERCISES = [
    Exercise(
        reference.squared_hinge_gradient,
        section="Challenge",
        cases=_cases,
        returns=["gradient"],
        parts=[Part("the gradient", 3, ["gradient"])],
        other_calls=["score_gradient_single(x @ W, label)"],
        challenge=True,
        hints=[
            "Redo step 1 for the example. Drop each max, write out what it picks, and square it. "
            "The result is no longer linear in the scores.",
            "A violation's term depends on a score only through its shortfall z. By the chain "
            "rule, multiply the rate at which z² changes with z by the rate at which z changes "
            "with that score.",
            "The true score is in every violation's term, so the slopes still add up to 0. Step 2 "
            "never used the form of the loss, so it holds as it is.",
        ],
        mistakes=[
            Mistake(
                "plain_hinge",
                "That is the gradient of the plain hinge, in which every violation has slope 1. "
                "Is a square equally steep everywhere?",
                edits={"2 * shortfall": "1"},
            ),
            Mistake(
                "lacks_2",
                "Your gradient is exactly half of what it should be. What is the derivative of z²?",
                edits={"2 * shortfall": "shortfall"},
            ),
            Mistake(
                "cost_for_slope",
                "Your gradient holds each violation's cost, z², where its slope belongs.",
                edits={"2 * shortfall": "shortfall**2"},
            ),
            Mistake(
                "total_squared",
                "That is the gradient of the square of the whole hinge loss. Here each rival's "
                "cost is squared before they are added.",
                edits={"2 * shortfall": "2 * ((scores - scores[label] + 1).clip(0).sum() - 1)"},
            ),
            Mistake(
                "true_class_counts",
                "The rivals' columns are right, but the true class's is that of the plain hinge. "
                "It no longer just counts the violations.",
                edits={"[label] -= 2 * shortfall": "[label] -= 1"},
            ),
            Mistake(
                "true_class_left_out",
                "The true class's column is 0, although its score is in every violation's term.",
                edits={"[label] -= 2 * shortfall": "[label] -= 0"},
            ),
            Mistake(
                "true_class_overwritten",
                "The true class's column answers only the last violation. It needs them all.",
                edits={"[label] -= 2": "[label] = -2"},
            ),
            Mistake(
                "true_class_as_rival",
                "The true class's column is off by twice the sample, as if the true class were a "
                "violation with a shortfall of 1.",
                edits={"return np": "slopes[label] -= 2; return np"},
            ),
            Mistake(
                "safe_rivals_pull",
                "Safe rivals have slopes in your gradient, as if the shortfall were squared "
                "without the max. A safe rival costs 0, and still does after a nudge.",
                edits={" and shortfall > 0": ""},
            ),
            Mistake(
                "margin_left_out_of_slope",
                "Your slopes are what you get from the difference of the two scores alone. The "
                "shortfall includes the margin, and squaring keeps it in the slope.",
                edits={"2 * shortfall": "2 * (shortfall - 1)"},
            ),
        ],
    )
]
