"""Mistakes in lesson 03's whole loss, and the messages that its single steps share with it."""

from typing import Any

from autograder.lessons.spec import Mistake
from course_lib.checking.judge import LOOPS

from ..naive_loop.loss_cases import PENALTY_MISTAKES

NO_BROADCAST = "operands could not be broadcast"

# These are made in the single steps, and again when the whole loss is written in one piece.
AS_ROW = (
    "The true scores have shape (N,), so NumPy lays them along a row. That fails when N "
    "differs from C, and is silently wrong when it does not. Stand them in a column."
)
COLUMNS_CLEARED = (
    "You clear the whole column of every label that occurs. Clear one entry in each row."
)
BY_VALUE = (
    "You find the true class by its value. A rival that ties with it has the same value, "
    "and should cost 1. Find it by its position."
)
NEGATIVE_COSTS = "Safe rivals have negative costs. The hinge charges them 0, and gives no refund."
REVERSED = "Your subtraction is the wrong way round. A cost should grow with the rival's score."
MARGIN_OUTSIDE = (
    "You add the 1 after cutting off at 0, so even a safe rival costs 1. The margin belongs "
    "inside the hinge."
)
NUMPY_MAX = (
    "`np.max` finds the largest entry, and takes its second argument for an axis. To work "
    "entry by entry, use `np.maximum`."
)
ONE_TRUTH = (
    "Python's own `max`, `if` and `and` want a single number, and you give one of them an array. "
    "`np.maximum` and masks work entry by entry."
)
WHOLE_BATCH = (
    "Every sample gets the count for the whole batch. Without an axis, a sum adds up all the "
    "entries."
)
NOT_NEGATED = "The true class's coefficient has the wrong sign. Raising its score lowers the loss."
ZEROS_MARKED = (
    "Every entry counts as a violation. The margin matrix has no negative entries, so `>= 0` is "
    "true everywhere."
)
COSTS_SUMMED = (
    "The true class gets minus the sum of the costs. It should get minus the number of "
    "violations, whatever they cost."
)
COLUMNS_WRITTEN = (
    "A colon writes each count down a whole column. Pair each label with its own row number."
)


def loops(message: str, body: str) -> Mistake:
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


LOSS_MISTAKES = [
    *PENALTY_MISTAKES,
    loops(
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
    _slip(
        "divided_by_classes",
        "You divide by the number of classes. The mean is over samples, the rows of `X`.",
        {"/ N": "/ W.shape[1]"},
    ),
    _slip(
        "ten_classes",
        "Your function works only when there are ten classes. The shape of `W` gives C.",
        {"(margins > 0)": "(margins > np.zeros((N, 10)))"},
        by_cases=True,
    ),
    _slip(
        "classes_from_labels",
        "Your function fails only when some class has no sample. The labels cannot tell you "
        "which classes there are, but the shape of `W` can.",
        {"(margins > 0)": "(margins > np.zeros(y.max() + 1))"},
        by_cases=True,
    ),
    _slip(
        "batch_of_one",
        "Your function fails only on one sample with a very slight violation. If it raises an "
        "error, look for a `squeeze`, which removes the samples' axis too when N is 1. If not, "
        "look for rounding or a threshold: any cost above 0 is a violation.",
        {"scores[rows, y]": "scores[rows, y].squeeze()"},
        by_cases=True,
    ),
    _slip("true_scores_as_row", AS_ROW, {"[:, None]": ""}),
    _slip("columns_cleared", COLUMNS_CLEARED, {"margins[rows, y]": "margins[:, y]"}),
    _slip("cleared_by_value", BY_VALUE, {"margins[rows, y]": "margins[margins == 1]"}),
    _slip("negative_costs", NEGATIVE_COSTS, {"np.maximum(0, ": "("}),
    _slip("lead_reversed", REVERSED, {"scores - scores": "-scores + scores"}),
    _slip("margin_outside_hinge", MARGIN_OUTSIDE, {"shortfalls)": "shortfalls - 1) + 1"}),
    _slip(
        "max_for_maximum",
        NUMPY_MAX,
        {"np.maximum": "np.max"},
        error="only integer scalar arrays can be converted",
    ),
    _slip("array_as_one_truth", ONE_TRUTH, {"np.maximum": "max"}, error="truth value of an array"),
    _slip("counted_over_batch", WHOLE_BATCH, {"axis=1": ""}),
    _slip("count_not_negated", NOT_NEGATED, {"-A.sum": "A.sum"}),
    _slip("zeros_marked", ZEROS_MARKED, {"> 0": ">= 0"}),
    _slip("costs_summed", COSTS_SUMMED, {"-A.sum": "-margins.sum"}),
    _slip("columns_written", COLUMNS_WRITTEN, {"A[rows, y]": "A[:, y]"}),
    _slip(
        "margins_reused",
        "Your data loss is always 0, as the sum of the coefficients is. `A = M` makes no copy, "
        "so writing the coefficients may have wiped out the costs before you added them up.",
        {"margins.sum()": "A.sum()"},
    ),
    _slip(
        "shapes_clash",
        "Arrays of different shapes meet. Check that the true scores stand in a column, and "
        "that your product has the shape of `W`, (D, C), and not (C, D).",
        {"X.T @ A": "A.T @ X"},
        error=NO_BROADCAST,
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
]
