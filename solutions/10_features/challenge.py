"""The challenge of lesson 10. Only the judge of new features is checked, never their accuracy."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.reference import features as reference

_VARIANCE = "differences.var()"
_DIFFERENCES = "new_right.astype(float) - old_right"


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    # How many images both get right, only the new, only the old, and neither.
    for description, counts in [
        ("the new classifier is better", [rng.integers(2, 4), 3, 1, 1]),
        ("the new classifier is worse", [5, 1, rng.integers(4, 8), 3]),
        ("equal accuracies, with different errors", [rng.integers(3, 9), 2, 2, 1]),
        ("the same errors", [rng.integers(5, 9), 0, 0, 3]),
        ("one image", [0, 1, 0, 0]),
        ("three hundred images", [150, rng.integers(30, 50), 20, 90]),
    ]:
        outcomes = np.array([[1, 1], [1, 0], [0, 1], [0, 0]], bool)
        new_right, old_right = rng.permutation(outcomes.repeat(np.array(counts), axis=0)).T
        yield Case(description, {"new_right": new_right, "old_right": old_right})


EXERCISES = [
    Exercise(
        reference.paired_gain,
        section="Challenge",
        challenge=True,
        cases=_cases,
        returns=["gain", "standard error"],
        parts=[Part("the gain", 1, ["gain"]), Part("its standard error", 2, ["standard error"])],
        hints=[
            "An accuracy is a mean of n values, one for each image. So is the gain. What is the "
            "value of an image that only the new classifier gets right? Only the old? Both?",
            "The standard error of a mean of n values is the root of their variance over n. "
            "These values are not all 0 or 1, so their variance is not p (1 − p).",
            "NumPy will not subtract booleans, so turn them into numbers first.",
        ],
        mistakes=[
            Mistake(
                "taken_as_independent",
                "Your standard error is that of two accuracies measured on different images. "
                "Here an image that both get right, or both wrong, adds nothing to the gain.",
                edits={_VARIANCE: "(new_right.var() + old_right.var())"},
            ),
            Mistake(
                "error_of_one_accuracy",
                "Your standard error is that of the new accuracy alone. The gain is a mean of "
                "other values: one difference for each image.",
                edits={_VARIANCE: "new_right.var()"},
            ),
            Mistake(
                "mean_not_subtracted",
                "Your variance is the share of images on which the two disagree. That is the "
                "mean square of the differences, and a variance is measured from their mean.",
                edits={_VARIANCE: "np.mean(differences**2)"},
            ),
            Mistake(
                "error_of_one_image",
                "You return the spread of a single image's difference. The mean of n of them is "
                "steadier.",
                edits={" / len(differences)": ""},
            ),
            Mistake(
                "root_missing",
                "You return the variance of the gain. The standard error is its square root.",
                edits={"np.sqrt": ""},
            ),
            Mistake(
                "old_minus_new",
                "Your gain has the wrong sign. It is positive when the new classifier is better.",
                edits={_DIFFERENCES: "old_right.astype(float) - new_right"},
            ),
            Mistake(
                "losses_counted_as_gains",
                "You count every disagreement as a gain. An image that only the old classifier "
                "gets right counts against the new one.",
                edits={_DIFFERENCES: "(new_right != old_right).astype(float)"},
            ),
        ],
    )
]
