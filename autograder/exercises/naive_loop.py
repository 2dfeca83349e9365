"""The exercises of lesson 02."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.loss_cases import PARTS, PENALTY_MISTAKES, loss_cases
from autograder.exercises.spec import Case, Exercise, Mistake, Part, prediction
from course_lib.checking.compare import span
from course_lib.checking.judge import CHANGES_INPUTS
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import naive_loop as reference

# How far the true class leads each of its rivals.
_LEADS = {
    "two violations, and one safe rival": [-1.5, 0.75, 1.5],
    "no violation": [1.5, 3, 2, 4],
    "every rival is a violation": [-2, 0.25, -0.5, -4, 0.5],
    "a rival ties with the true class": [0, 3, -1, 2],
    "twelve classes": [-1, 2, 0.5, 3, -2, 4, 1.5, 0.25, 5, 2.5, -3],
}


def _scores(rng: np.random.Generator, leads: list[float]) -> tuple[np.ndarray, int]:
    own, label = rng.integers(4, 24) / 4, int(rng.integers(len(leads) + 1))
    return np.insert(own - rng.permutation(leads), label, own), label


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, leads in _LEADS.items():
        scores, label = _scores(rng, leads)
        yield Case(description, {"scores": scores, "label": label})
    own = rng.integers(4, 24) / 4
    yield Case(
        "a rival is exactly at its kink, where any subgradient is accepted",
        {"scores": np.array([own - 1, own + 2, own, own - 3, own - 2]), "label": 2},
        accept={"gradient": span([0, 1, -1, 0, 0], [[1, 0, -1, 0, 0]])},
    )


def _weight_cases(rng: np.random.Generator) -> Iterator[Case]:
    for (description, leads), D in zip(_LEADS.items(), (2, 3, 6, 7, 3), strict=True):
        scores, label = _scores(rng, leads)
        x = np.append(rng.choice([-3, -2, -1.5, 0.5, 2, 2.5], D - 1), 1)
        W = rng.integers(-8, 9, (D, len(scores))) / 4
        # The last feature is 1, so the last row of W can make the scores come out as chosen.
        W[-1] += scores - x @ W
        yield Case(description, {"W": W, "x": x, "label": label})


EXERCISES = [
    Exercise(
        reference.score_gradient_single,
        section="Step 1: the gradient with respect to the scores",
        cases=_score_cases,
        returns=["gradient"],
        parts=[Part("the gradient", 2, ["gradient"])],
        hints=[
            "Start from C zeros, and go through the rivals as you did for the loss.",
            "A violation changes two entries of the gradient, and a safe rival changes none. The "
            "true class's entry may be changed several times.",
        ],
        mistakes=[
            Mistake(
                "true_class_once",
                "The true class gets −1 however many rivals violate the margin. Its score appears "
                "in every one of their terms, so it loses 1 for each.",
                edits={"[label] -= 1": "[label] = -1"},
            ),
            Mistake(
                "true_class_forgotten",
                "The rivals' entries are right, but the true class's is 0. Raising its score "
                "lowers every violated term.",
                edits={"[label] -= 1": "[label] -= 0"},
            ),
            Mistake(
                "counts_safe_rivals",
                "The true class gets minus the number of rivals whose cost is zero. Those terms "
                "are flat. It is the violations that count.",
                edits={"return g": "gradient[label] = 1 - len(scores) - gradient[label]; return g"},
            ),
            Mistake(
                "counts_itself",
                "The true class's entry is 1 too low. It has been counted as a violation of its "
                "own margin.",
                edits={"return g": "gradient[label] -= 1; return g"},
            ),
            Mistake(
                "margin_left_out",
                "You count a rival only if it beats the true class. One that trails by less than 1 "
                "is a violation too.",
                edits={" + 1 > 0": " > 0"},
            ),
            Mistake(
                "cost_for_slope",
                "Your entries are the rivals' costs. The gradient holds slopes, and the hinge is "
                "equally steep however large the cost.",
                edits={"= 1\n": "= scores[j] - scores[label] + 1\n"},
            ),
            Mistake(
                "points_downhill",
                "Every sign is reversed. The gradient points uphill: raising a violating rival's "
                "score raises the loss.",
                edits={"return g": "return -g"},
            ),
        ],
    ),
    Exercise(
        reference.weight_gradient_single,
        section="Step 2: from scores to weights",
        cases=_weight_cases,
        returns=["gradient"],
        parts=[Part("the gradient", 2, ["gradient"])],
        hints=[
            "You are given weights, not scores. Get the scores, and let exercise 1 do its part.",
            "Column j of the answer is `x` times one number. `dW[:, j]` is column j of `dW`; "
            "`np.outer` makes all the columns at once.",
        ],
        mistakes=[
            Mistake(
                "transposed",
                "Your gradient has a row per class. It should have the shape of `W`: a row per "
                "feature and a column per class.",
                edits={"(x, gradient)": "(gradient, x)"},
            ),
            Mistake(
                "feature_forgotten",
                "Every row of your gradient is the gradient of the scores. A weight moves its "
                "score by as much as its feature, so `x` has to appear.",
                edits={"outer(x,": "outer(np.ones(len(x)),"},
            ),
            Mistake(
                "weights_for_features",
                "You scale the columns of `W`. The derivative of x·w with respect to w is x.",
                edits={"np.outer(x, gradient)": "W * gradient"},
            ),
            Mistake(
                "entrywise_product",
                "You combine an array of D entries with one of C entry by entry, which NumPy "
                "cannot do. You want every pair: D rows and C columns.",
                edits={"np.outer(x, gradient)": "x * gradient"},
                error="operands could not be broadcast",
            ),
        ],
    ),
    prediction(
        reference.prediction_row_sum,
        section="Step 2: from scores to weights",
        hints=[
            "The first row is the first feature times the gradient of the scores.",
            "What does a single violation add to that row, in all of its columns together?",
        ],
        mistakes=[
            Mistake(
                "rivals_only",
                "That is what the rivals' columns add up to. The row has one more entry.",
                body="return 20",
            ),
            Mistake(
                "true_class_only",
                "That is the true class's entry. The rivals have entries in the row too.",
                body="return -20",
            ),
            Mistake(
                "true_class_once",
                "The true class's column does not lose x once, but once for each violation.",
                body="return 15",
            ),
        ],
    ),
    Exercise(
        reference.svm_loss_naive,
        section="Step 3: the mean and the penalty",
        cases=loss_cases,
        returns=["loss", "dW"],
        rule=LossAndGradient,
        parts=PARTS,
        hints=[
            "Keep two running totals through a loop over the samples: a number, and an array in "
            "the shape of `W`. You may call your earlier functions.",
            "Get `reg=0` right first. Whatever you do to the total loss, do to the total gradient.",
            "After the loop there are two steps, in this order: take the mean, then add the "
            "penalty. Each applies to both results.",
        ],
        mistakes=[
            *PENALTY_MISTAKES,
            Mistake(
                "gradient_not_averaged",
                "Your gradient is N times too large. The loss is a mean over samples, so its "
                "gradient is a mean too.",
                edits={"dW / N": "dW"},
            ),
            Mistake(
                "loss_not_averaged",
                "Your data loss is the sum over the samples. It should be their mean.",
                edits={"loss / N": "loss"},
            ),
            Mistake(
                "divided_by_wrong_size",
                "You divide by the number of features or of rows of `W`. The mean is over samples, "
                "which are the rows of `X`.",
                edits={"/ N": "/ X.shape[1]"},
            ),
            Mistake(
                "true_class_in_loss",
                "Your data loss is too large by exactly 1. The true class is being counted as a "
                "violation of its own margin.",
                edits={"j != y[i] and ": ""},
            ),
            Mistake(
                "margin_left_out",
                "The margin of 1 is missing, so only rivals that beat the true class are charged.",
                edits={" + 1\n": "\n"},
            ),
            Mistake(
                "mask_ignored",
                "Every rival changes your gradient, even those that are safely behind. Their hinge "
                "is flat, so they should add nothing.",
                edits={" and shortfall > 0": "", "+= shortfall": "+= max(0, shortfall)"},
            ),
            Mistake(
                "gradient_overwritten",
                "Each sample replaces columns of your gradient, where it should add to them. Look "
                "for an `=` that should accumulate.",
                edits={"j] += X[i]": "j] = X[i]", "-= X[i]": "= -X[i]"},
            ),
            Mistake(
                "last_sample_only",
                "Only the last sample reaches your gradient. The total is being reset or replaced "
                "inside the loop.",
                edits={"scores = X[i] @ W": "scores = X[i] @ W; dW = np.zeros(W.shape)"},
            ),
            Mistake(
                "true_column_forgotten",
                "The rivals' columns gain x, but the true class's column never loses it.",
                edits={"-= X[i]": "-= 0"},
            ),
            Mistake(
                "true_column_once",
                "The true class's column loses x once per sample. It should lose x once for each "
                "of that sample's violations.",
                edits={
                    "-= X[i]": "-= X[i] / (np.sum(scores - scores[y[i]] + 1 > 0) - 1)",
                },
            ),
            Mistake(
                "signs_swapped",
                "The data term of your gradient points downhill. A violating rival's column gains "
                "x, and the true class's loses it.",
                edits={"dW / N": "-dW / N"},
            ),
            Mistake(
                "data_gradient_missing",
                "The data term of your gradient is zero everywhere: the loop adds to the loss, but "
                "nothing reaches `dW`.",
                edits={"dW / N": "0 * dW"},
            ),
            Mistake(
                "returns_inside_loop",
                "Only the first sample counts. Is your `return` indented so that it is inside the "
                "loop?",
                edits={"in range(N)": "in range(1)"},
            ),
            Mistake(
                "ten_classes",
                "Your function is right for ten classes and for no other number. Read C from the "
                "shape of `W`.",
                edits={"W.shape[1]": "10"},
                by_cases=True,
            ),
            Mistake(
                "classes_from_labels",
                "You count the classes from `y`, but a class may have no sample and still be a "
                "rival. `W` has a column for every class.",
                edits={"W.shape[1]": "y.max() + 1"},
                by_cases=True,
            ),
            Mistake(
                "row_for_column",
                "An array with one entry per feature meets one with an entry per class. A class is "
                "a column of `dW`, so check the axis that you index, and the order of a product.",
                edits={"dW[:, j]": "dW[j]"},
                error="could not be broadcast",
            ),
            Mistake(
                "weights_overwritten",
                "Your function changes an argument. `dW = W` makes no new array, and `W *= …` "
                "writes into the caller's weights.",
                edits={"dW = dW / N + 2 * reg * W": "W *= 2 * reg; dW = dW / N + W"},
                symptom=CHANGES_INPUTS,
            ),
        ],
    ),
]
