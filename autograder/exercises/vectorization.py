"""The exercises of lesson 03."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.loss_cases import PARTS, PENALTY_MISTAKES, loss_cases, problem
from autograder.exercises.spec import Case, Exercise, Mistake, Part, prediction
from course_lib.checking.judge import CHANGES_INPUTS, LOOPS
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import vectorization as reference

_NO_BROADCAST = "operands could not be broadcast"


def _scores(rng: np.random.Generator, N: int, C: int, classes: Any = None) -> dict[str, Any]:
    inputs = problem(rng, N, 3, C, classes)
    return {"scores": inputs["X"] @ inputs["W"], "y": inputs["y"]}


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four samples and three classes", _scores(rng, 4, 3))
    yield Case("as many samples as classes", _scores(rng, 5, 5, classes=[1, 3, 3]))
    yield Case("twelve classes, most without a sample", _scores(rng, 3, 12, classes=[10, 2]))
    yield Case("two classes", _scores(rng, 9, 2))
    yield Case("one sample", _scores(rng, 1, 15, classes=[6]))
    tied = _scores(rng, 6, 4)
    yield Case("all the scores of a sample tie", tied | {"scores": tied["scores"][:, [0] * 4]})


def _margins(inputs: dict[str, Any]) -> dict[str, Any]:
    return {"margins": reference.margin_matrix(**inputs), "y": inputs["y"]}


def _margin_cases(rng: np.random.Generator) -> Iterator[Case]:
    for case in _score_cases(rng):
        yield Case(case.description, _margins(case.inputs))
    margins = rng.uniform(0.001, 0.002, (4, 4)).round(4) * np.tri(4, k=-1)
    yield Case("tiny violations, and a sample with none", {"margins": margins, "y": np.arange(4)})


def _loops(message: str, body: str) -> Mistake:
    return Mistake("loops_over_samples", message, body=body, symptom=LOOPS)


# The whole computation in one place, so that a mistake can edit any step of it.
_IN_FULL = """
    N = len(X)
    rows, scores = np.arange(N), X @ W
    shortfalls = scores - scores[rows, y][:, None] + 1
    margins = np.maximum(0, shortfalls)
    margins[rows, y] = 0
    A = 1.0 * (margins > 0)
    A[rows, y] = -A.sum(axis=1)
    return margins.sum() / N + reg * np.sum(W**2), X.T @ A / N + 2 * reg * W
"""


def _slip(name: str, message: str, edits: dict[str, str], **recognition: Any) -> Mistake:
    return Mistake(name, message, edits, _IN_FULL, **recognition)


_TRUE_CLASS_SCORES = Exercise(
    reference.true_class_scores,
    section="Picking one score from each row",
    cases=_score_cases,
    growth=lambda rng, n: _scores(rng, n, 3),
    returns=["result"],
    parts=[Part("the scores", 1, ["result"])],
    hints=[
        "Write down the (row, column) pairs that you want from the worked example.",
        "The columns are the labels. The rows simply count upwards, and `np.arange` counts.",
    ],
    mistakes=[
        Mistake(
            "whole_columns",
            "A colon takes every row for each label, so you get whole columns, N by N. Pair each "
            "label with its own row number.",
            body="return scores[:, y]",
        ),
        Mistake(
            "labels_pick_rows",
            "You use the labels as row numbers. Rows are samples, and a label names a column.",
            body="return scores[y]",
        ),
        Mistake(
            "highest_score",
            "That is the score of the predicted class. The true class need not be winning.",
            body="return scores.max(axis=1)",
        ),
        Mistake(
            "kept_as_column",
            "The numbers are right, but they stand in a column. Return shape (N,) here.",
            edits={", y]": ", y][:, None]"},
        ),
        _loops(
            "You pick the scores one by one, in a loop or a comprehension. Index with two arrays, "
            "and NumPy picks them all.",
            "return [row[label] for row, label in zip(scores, y)]",
        ),
    ],
)

_SQUARE_BATCH = prediction(
    reference.prediction_square_batch,
    section="Broadcasting",
    hints=[
        "Line up the shapes (3, 3) and (3,) from the right. Does `own` act as a row or a column?",
        "Write out the stretched copy of `own` in full, and look at its row 0, column 2.",
    ],
    mistakes=[
        Mistake(
            "what_we_meant",
            "That is what we meant. NumPy goes by the shapes alone: along which axis does it lay "
            "an array of shape (3,)?",
            body="return -3",
        ),
        Mistake(
            "subtracted_backwards",
            "Check the order: `own` is taken from `square`.",
            body="return 5",
        ),
    ],
)

_MARGIN_MATRIX = Exercise(
    reference.margin_matrix,
    section="The margin matrix",
    cases=_score_cases,
    growth=lambda rng, n: _scores(rng, n, 3),
    returns=["margin matrix"],
    parts=[Part("the matrix", 2, ["margin matrix"])],
    hints=[
        "Follow the three panels of the figure, and print the shape after each step.",
        "The true scores must stand in a column before you subtract them. The index that read "
        "them can also write to the same places in another matrix.",
    ],
    mistakes=[
        Mistake(
            "true_scores_as_row",
            "The true scores have shape (N,), so NumPy lays them along a row. That fails when N "
            "differs from C, and is silently wrong when it does not. Stand them in a column.",
            edits={"[:, None]": ""},
            error=_NO_BROADCAST,
        ),
        Mistake(
            "true_class_costs_one",
            "Every true class holds a 1, from comparing its score with itself. It is not a rival, "
            "so its entry should be 0.",
            edits={"y] = 0": "y] = 1"},
        ),
        Mistake(
            "columns_cleared",
            "You clear the whole column of every label that occurs. Clear one entry in each row.",
            edits={"margins[np.arange(len(y)), y]": "margins[:, y]"},
        ),
        Mistake(
            "cleared_by_value",
            "You find the true class by its value. A rival that ties with it has the same value, "
            "and should cost 1. Find it by its position.",
            edits={"margins[np.arange(len(y)), y]": "margins[margins == 1]"},
        ),
        Mistake(
            "negative_costs",
            "Safe rivals have negative entries. The hinge charges them 0, and gives no refund.",
            edits={"np.maximum(0, ": "("},
        ),
        Mistake(
            "margin_left_out",
            "The margin of 1 is missing. A rival costs something until it trails by 1.",
            edits={" + 1)": ")"},
        ),
        Mistake(
            "lead_reversed",
            "Your subtraction is the wrong way round. A cost should grow with the rival's score.",
            edits={"scores - true": "-scores + true"},
        ),
        Mistake(
            "max_for_maximum",
            "`np.max` finds the largest entry, and takes its second argument for an axis. To work "
            "entry by entry, use `np.maximum`.",
            edits={"np.maximum": "np.max"},
            error="only integer scalar arrays can be converted",
        ),
        Mistake(
            "scores_overwritten",
            "You build the result inside the caller's `scores`. An assignment makes no copy, and "
            "`-=` changes the array that it is given.",
            edits={"return margins": "scores[:] = margins; return margins"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_COEFFICIENT_MATRIX = Exercise(
    reference.coefficient_matrix,
    section="The coefficient matrix",
    cases=_margin_cases,
    growth=lambda rng, n: _margins(_scores(rng, n, 3)),
    returns=["coefficient matrix"],
    parts=[Part("the matrix", 2, ["coefficient matrix"])],
    hints=[
        "Mark the violations with 1, in a new array of numbers. Then see to the true classes.",
        "You need one count per sample, N in all. Which axis must the sum remove?",
    ],
    mistakes=[
        Mistake(
            "still_booleans",
            "Your matrix holds booleans, which store any count other than 0 as `True`. Convert it "
            "to numbers before you write the counts.",
            edits={".astype(margins.dtype)": ""},
        ),
        Mistake(
            "counted_down_columns",
            "You have one count per class, where you need one per sample. Check the axis of your "
            "sum: it is the one that disappears.",
            edits={"axis=1": "axis=0"},
            error="could not be broadcast to indexing result",
        ),
        Mistake(
            "counted_over_batch",
            "Every sample gets the count for the whole batch. Without an axis, a sum adds up all "
            "the entries.",
            edits={"axis=1": ""},
        ),
        Mistake(
            "true_class_once",
            "The true class gets −1 whatever happens. It should lose 1 for each violation.",
            edits={"-coefficients.sum(axis=1)": "-1"},
        ),
        Mistake(
            "count_not_negated",
            "The true class's entry has the wrong sign. Raising its score lowers the loss.",
            edits={"-coefficients": "coefficients"},
        ),
        Mistake(
            "zeros_counted",
            "The true class gets minus the number of rivals that cost 0. Those are the safe ones: "
            "count the violations.",
            edits={"-coefficients.sum(axis=1)": "1 - (margins == 0).sum(axis=1)"},
        ),
        Mistake(
            "zeros_marked",
            "Every entry counts as a violation. The margin matrix has no negative entries, so "
            "`>= 0` is true everywhere.",
            edits={"> 0": ">= 0"},
        ),
        Mistake(
            "costs_for_slopes",
            "Your entries are costs. A violation has slope 1, however large or small its cost.",
            edits={"(margins > 0)": "margins"},
        ),
        Mistake(
            "margins_overwritten",
            "You turn the caller's `margins` into coefficients, but the loss still needs them. "
            "Build a new array.",
            edits={"return c": "margins[:] = coefficients; return c"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_LOSS = Exercise(
    reference.svm_loss_vectorized,
    section="One product gives the gradient",
    cases=loss_cases,
    growth=lambda rng, n: problem(rng, n, 4, 3),
    returns=["loss", "dW"],
    rule=LossAndGradient,
    parts=PARTS,
    hints=[
        "Go from scores to margins to coefficients with your own functions. The loss needs the "
        "second matrix, and the gradient the third.",
        "`dW` has shape (D, C). Only one product of an (N, D) and an (N, C) array gives that.",
        "Both results are a mean over samples, and then gain a term from the penalty.",
    ],
    mistakes=[
        *PENALTY_MISTAKES,
        _loops(
            "Your function still loops over the samples, itself or in a function that it calls. A "
            "comprehension or `np.apply_along_axis` is a loop too. The product with Xᵀ does the "
            "adding up for you.",
            _IN_FULL.replace("X.T @ A", "sum(np.outer(x, a) for x, a in zip(X, A))"),
        ),
        _slip(
            "gradient_not_averaged",
            "Your gradient is N times too large. The product adds up the samples' gradients, and "
            "the loss is their mean.",
            {"A / N": "A"},
        ),
        _slip(
            "loss_not_averaged",
            "Your data loss is the total of the margin matrix. It should be the mean per sample.",
            {"sum() / N": "sum()"},
        ),
        _slip(
            "mean_over_entries",
            "Your data loss is C times too small. The mean of a matrix divides by all N·C entries, "
            "but a sample's loss is the sum of its row.",
            {"sum() / N": "mean()"},
        ),
        _slip(
            "divided_by_wrong_size",
            "You divide by the number of features. The mean is over samples, the rows of `X`.",
            {"/ N": "/ len(W)"},
        ),
        # Two of the cases have seven samples, and neither has any size of 10.
        _slip(
            "ten_classes",
            "You build an array with ten columns, whatever the number of classes. The shape of "
            "`W` gives C.",
            {"A = 1.0 * ": "A = np.ones((N, 10)) * "},
            error="(7,10)",
        ),
        _slip(
            "shapes_clash",
            "Arrays of different shapes meet. Check that the true scores stand in a column, and "
            "that your product has the shape of `W`, (D, C), and not (C, D).",
            {"X.T @ A": "A.T @ X"},
            error=_NO_BROADCAST,
        ),
        _slip(
            "product_misaligned",
            "The inner sizes of a matrix product do not match. Write down both shapes: the axis "
            "that is summed over must be last on the left and first on the right.",
            {"X.T @ A": "X @ A"},
            error="matmul: Input operand 1 has a mismatch",
        ),
        _slip(
            "counts_misshapen",
            "The counts do not fit the entries that you write them to. There should be one for "
            "each sample, in shape (N,). Check the axis of your sum.",
            {"axis=1": "axis=0"},
            error="could not be broadcast to indexing result",
        ),
        _slip(
            "true_class_in_loss",
            "Your data loss is too large by exactly 1: each true class pays the margin to itself.",
            {"sum() / N": "sum() / N + 1"},
        ),
        _slip(
            "true_class_as_violation",
            "The true class is counted among its own violations, so its coefficient is 1 too low.",
            {"-A.sum(axis=1)": "-A.sum(axis=1) - 1"},
        ),
        _slip(
            "margin_left_out",
            "The margin of 1 is missing, so a rival that trails narrowly goes free.",
            {"None] + 1": "None]"},
        ),
        _slip(
            "margin_left_out_of_gradient",
            "Your gradient counts only rivals that beat the true class. It needs the same "
            "violations as the loss, margin included.",
            {"margins > 0": "margins > 1"},
        ),
        _slip(
            "mask_ignored",
            "Every rival counts in your gradient, even those that are safely behind. Once costs "
            "are cut off at 0, a test for `>= 0` is true everywhere.",
            {"margins > 0": "np.arange(W.shape[1]) != y[:, None]"},
        ),
        _slip(
            "costs_for_slopes",
            "Your gradient scales each violation by its cost. The hinge's slope is always 1.",
            {"(margins > 0)": "margins"},
        ),
        _slip(
            "true_class_forgotten",
            "The rivals' coefficients are right, but each true class's is 0.",
            {"-A.sum(axis=1)": "0"},
        ),
        _slip(
            "true_class_once",
            "Each true class has the coefficient −1. It should be minus the number of violations.",
            {"-A.sum(axis=1)": "-1"},
        ),
        _slip(
            "still_booleans",
            "Your coefficients are booleans, so a negative count is stored as `True`, which is 1.",
            {"1.0 * ": ""},
        ),
        _slip(
            "gradient_overwritten",
            "Each true column loses only one sample's share. When an index array repeats a label, "
            "`-=` keeps only the last write. Let a matrix product do the adding.",
            {
                "A[rows, y] = -A.sum(axis=1)": "G = X.T @ A; G[:, y] -= X.T * A.sum(axis=1)",
                "X.T @ A / N": "G / N",
            },
        ),
        _slip(
            "signs_swapped",
            "The data term of your gradient points downhill. A violation's coefficient is +1.",
            {"X.T @ A": "-X.T @ A"},
        ),
        _slip(
            "data_gradient_missing",
            "With `reg=0` your gradient is zero everywhere. The coefficients never reach `dW`.",
            {"X.T @ A": "X.T @ (0 * A)"},
        ),
        _slip(
            "only_ten_classes",
            "Your function works only when there are ten classes. The shape of `W` gives C.",
            {"(margins > 0)": "(margins > 0)[:, range(10)]"},
            by_cases=True,
        ),
    ],
)

EXERCISES = [_TRUE_CLASS_SCORES, _SQUARE_BATCH, _MARGIN_MATRIX, _COEFFICIENT_MATRIX, _LOSS]
