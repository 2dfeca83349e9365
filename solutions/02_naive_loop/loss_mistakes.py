"""The mistakes that the looped and the vectorised loss share.

Each edits one line of `IN_FULL`, so that any two can be made together. A loop and a matrix can give
the same wrong numbers, so each sentence says what the numbers show, and only asks about the code.
"""

from typing import Any

from autograder.lessons.spec import Mistake

IN_FULL = """
    N, (D, C) = len(X), W.shape
    rows, classes = np.arange(N), np.arange(C)
    truth = 1.0 * (classes == y[:, None])
    rivals = 1 - truth
    scores = X @ W
    own = scores[rows, y][:, None]
    shortfalls = scores - own + 1
    costs = rivals * np.maximum(0, shortfalls)
    marks = rivals * (shortfalls > 0)
    counts = marks.sum(axis=1)
    in_loss, in_gradient = np.ones(N), np.ones(N)
    samples = X.T * in_gradient
    pushes = samples @ marks
    pulls = samples @ (truth * counts[:, None])
    total = pushes - pulls
    data_loss = (in_loss @ costs).sum() / N
    data_gradient = total / N
    penalty = reg * np.sum(W**2)
    slope = 2 * reg * W
    return data_loss + penalty, data_gradient + slope
"""
TOTAL = "total = pushes - pulls"
KINK_MESSAGE = (
    "You go wrong only where a shortfall is exactly 0. Such a rival may count as a violation or "
    "not, but its own entry and the true class's must agree. Is there a `>` in one place and a "
    "`>=` in another?"
)


def slip(name: str, message: str, *forms: dict[str, str], **more: Any) -> Mistake:
    return Mistake(name, message, forms[0], IN_FULL, forms[1:], **more)


def rare(name: str, message: str, *forms: dict[str, str]) -> Mistake:
    return slip(name, message, *forms, rare=True)


def times(name: str, factor: str) -> dict[str, str]:
    """The edit that multiplies the line `name = ...`, whatever else has been done to it."""
    return {f" {name} = ": f" {name} = {factor} * "}


def _both(factor: str) -> list[dict[str, str]]:
    loss, gradient = times("data_loss", factor), times("data_gradient", factor)
    return [loss | gradient, loss, gradient]


_SQUARES, _SLOPE = "np.sum(W**2)", "2 * reg * W"
_COUNTS, _TEST = "marks.sum(axis=1)", "(shortfalls > 0)"

# These edit only the last three lines, so they suit any body that ends as `IN_FULL` does.
PENALTY_MISTAKES = [
    slip(
        "half_reg",
        "Your penalty is half of ours, in the loss and in the gradient alike, as in some notes. "
        "The two agree with each other, but this course's penalty has no ½.",
        times("penalty", "0.5") | times("slope", "0.5"),
    ),
    slip(
        "penalty_gradient_lacks_2",
        "The penalty's part of your gradient is exactly half of what it should be. What is the "
        "derivative of `reg * w**2`?",
        times("slope", "0.5"),
    ),
    slip(
        "penalty_gradient_missing",
        "Your gradient does not depend on `reg`. The penalty is part of the loss, so its "
        "derivative, scaled by that argument, is part of the gradient.",
        times("slope", "0"),
    ),
    slip(
        "penalty_missing",
        "Your loss does not depend on `reg`. The penalty, scaled by that argument, belongs in it.",
        times("penalty", "0"),
    ),
    slip(
        "penalty_halved_in_loss",
        "The penalty in your loss is exactly half of what it should be. Ours has no ½.",
        times("penalty", "0.5"),
    ),
    slip(
        "penalty_gradient_averaged",
        "The penalty's gradient is N times too small. The penalty is paid once, not once per "
        "sample, so add its gradient after averaging.",
        times("slope", "1 / N"),
    ),
    slip(
        "penalty_averaged",
        "The penalty in your loss is N times too small. Add it after taking the mean.",
        times("penalty", "1 / N"),
    ),
    rare(
        "penalty_per_sample",
        "The penalty counts N times over. It is paid once, not once per sample.",
        times("penalty", "N") | times("slope", "N"),
        times("penalty", "N"),
        times("slope", "N"),
    ),
    rare(
        "penalty_per_rival",
        "The penalty counts once for each class, or for each rival. It is paid once in all.",
        *(times(name, factor) for name in ("penalty", "slope") for factor in ("C", "(C - 1)")),
    ),
    rare(
        "penalty_divided_by_size",
        "The penalty is divided by the number of classes, features or weights. It is a plain sum "
        "over the weights, so nothing divides it or its gradient.",
        *(times("slope", f"1 / {size}") for size in ("C", "D", "W.size")),
        *(times("penalty", f"1 / {size}") for size in "CD"),
    ),
    rare(
        "penalty_doubled",
        "The penalty in your loss is exactly twice what it should be. The 2 belongs to its "
        "derivative alone.",
        times("penalty", "2"),
    ),
    rare(
        "penalty_gradient_quartered",
        "The penalty's part of your gradient is a quarter of what it should be. Our penalty has no "
        "½. What is the derivative of `reg * w**2`?",
        times("slope", "0.25"),
    ),
    rare(
        "penalty_gradient_doubled",
        "The penalty's part of your gradient is exactly twice what it should be. Is it added "
        "twice?",
        times("slope", "2"),
    ),
    rare(
        "penalty_spares_bias",
        "You leave the last row of `W` out of the penalty. With the bias trick, the bias is "
        "penalised like any other weight.",
        {"W**2": "W[:-1] ** 2", "reg * W\n": "reg * np.r_[W[:-1], 0 * W[-1:]]\n"},
    ),
    rare(
        "penalty_per_class",
        "The penalty in your loss is one number per class. A sum down the columns of a matrix "
        "leaves that, as Python's own `sum` does; `np.sum` with no axis adds up every entry.",
        {_SQUARES: "sum(W**2)"},
    ),
    rare(
        "penalty_not_summed",
        "The penalty in your loss is a whole matrix of squares. Add them up to one number.",
        {_SQUARES: "W**2"},
    ),
    rare(
        "penalty_not_squared",
        "The penalty in your loss adds up the weights without squaring them.",
        {_SQUARES: "np.sum(W)"},
        {_SQUARES: "np.abs(W).sum()"},
    ),
    rare(
        "penalty_is_norm",
        "The penalty in your loss is the square root of the sum of squares, which is what "
        "`np.linalg.norm` gives. It should be the sum of squares itself.",
        {_SQUARES: "np.linalg.norm(W)"},
    ),
    rare(
        "penalty_mixes_weights",
        "The penalty in your loss multiplies different weights with each other, as a matrix "
        "product or the square of a sum does. Square each entry by itself, and then add up.",
        {"W**2": "W.T @ W"},
        {"W**2": "W @ W.T"},
        {_SQUARES: "np.sum(W) ** 2"},
    ),
    rare(
        "penalty_is_mean",
        "The penalty in your loss is the mean of the squared weights. It should be their sum.",
        {_SQUARES: "np.mean(W**2)"},
    ),
    rare(
        "penalty_gradient_summed",
        "The penalty adds one and the same number to every entry of your gradient. A weight's "
        "derivative involves that weight alone, so there is no sum in it.",
        *(
            {_SLOPE: f"{factor} * reg * {summed}"}
            for summed in ("np.sum(W)", "(W * W).sum()")
            for factor in (2, 1, 0.5)
        ),
    ),
    rare(
        "penalty_gradient_summed_along",
        "The penalty's part of your gradient adds up a whole row or column of `W`. A weight's "
        "derivative involves that weight alone, so there is no sum in it.",
        *(
            {_SLOPE: f"{factor} * reg * W.sum({axis}, keepdims=True)"}
            for axis in (0, 1)
            for factor in (2, 1)
        ),
    ),
    rare(
        "penalty_gradient_constant",
        "The penalty's part of your gradient does not depend on the weights. The derivative of w² "
        "still has w in it.",
        {_SLOPE: "2 * reg"},
        {_SLOPE: "reg"},
    ),
    rare(
        "penalty_gradient_squared",
        "The penalty's part of your gradient holds the squares of the weights. It should hold "
        "the derivatives of those squares.",
        *({_SLOPE: f"{factor} * reg * W * W"} for factor in (2, 1, 0.5)),
    ),
    rare(
        "penalty_gradient_from_gradient",
        "`reg` scales the data's gradient in your result. The penalty's gradient is made from the "
        "weights, `W`, not from `dW`.",
        {_SLOPE: "2 * reg * data_gradient"},
        {_SLOPE: "reg * data_gradient"},
    ),
    rare(
        "penalty_gradient_without_reg",
        "Your gradient includes a multiple of `W` whatever `reg` is, even when it is 0. The "
        "penalty's gradient must be scaled by `reg`.",
        {_SLOPE: "2 * W"},
        {_SLOPE: "W"},
    ),
    rare(
        "penalty_without_reg",
        "Your loss includes the squared weights whatever `reg` is, even when it is 0. The penalty "
        "must be scaled by `reg`.",
        {f"reg * {_SQUARES}": _SQUARES},
    ),
    rare(
        "penalty_gradient_sign",
        "The penalty's gradient has the wrong sign. A gradient points uphill, and the penalty "
        "rises as a weight moves away from 0.",
        times("slope", "-1"),
    ),
    rare(
        "penalty_gradient_loses_sign",
        "The penalty's part of your gradient is positive even for a negative weight. The "
        "derivative of w² has the sign of w.",
        {_SLOPE: "2 * reg * abs(W)"},
        {_SLOPE: "reg * abs(W)"},
    ),
]

_MEAN = [
    slip(
        "gradient_not_averaged",
        "The data term of your gradient is N times too large. The loss is a mean over samples, so "
        "its gradient is a mean too.",
        times("data_gradient", "N"),
    ),
    slip(
        "loss_not_averaged",
        "Your data loss is the sum over the samples. It should be their mean.",
        times("data_loss", "N"),
    ),
    rare(
        "averaged_twice",
        "The data term is N times too small, as when a mean is divided by N once more.",
        *_both("1 / N"),
    ),
    rare(
        "divided_by_wrong_size",
        "The data term is divided by D, the number of features. The mean is over samples, which "
        "are the rows of `X`.",
        *_both("N / D"),
    ),
    rare(
        "divided_by_classes",
        "The data term is divided by C, the number of classes. The mean is over samples, which "
        "are the rows of `X`.",
        *_both("N / C"),
    ),
    rare(
        "mean_over_entries",
        "The data term is C times too small. The mean of a matrix divides by all N·C entries, but "
        "only the samples are averaged: one sample's loss is a sum over its rivals.",
        *_both("1 / C"),
    ),
]

_HINGE = [
    slip(
        "true_class_in_loss",
        "Your data loss is too large by exactly 1. That is what each true class pays if it is "
        "counted as a rival of itself.",
        {"costs = rivals * ": "costs = truth + rivals * "},
    ),
    rare(
        "true_class_removed_twice",
        "Your data loss is too small by exactly 1. Do you leave out the true class's term, and "
        "then take its 1 off as well?",
        {"costs = rivals * ": "costs = -truth + rivals * "},
    ),
    rare(
        "true_class_removed_once",
        "Your data loss is too large by 1 − 1/N. Every sample's true class adds 1 if it is counted "
        "as a rival, so taking 1 off the total is not enough.",
        {"costs = rivals * ": "costs = truth * (1 - 1 / N) + rivals * "},
    ),
    slip(
        "margin_left_out",
        "The margin of 1 is missing, so only rivals that beat the true class count as violations.",
        {"own + 1": "own"},
    ),
    rare(
        "winners_only",
        "Only rivals that beat the true class are charged, though each of them pays its full cost. "
        "One that trails by less than the margin of 1 is a violation too.",
        {"    costs = ": "    rivals = rivals * (shortfalls > 1)\n    costs = "},
    ),
    rare(
        "margin_subtracted",
        "The margin has the wrong sign, so a rival counts only once it leads by more than 1. It "
        "should count unless it trails by 1.",
        {"own + 1": "own - 1"},
    ),
    rare(
        "margin_outside_hinge",
        "Even a safe rival costs 1 in your loss, as when the 1 is added after cutting off at 0. "
        "The margin belongs inside the hinge.",
        {"np.maximum(0, shortfalls)": "np.maximum(1, shortfalls)", _TEST: "(shortfalls < np.inf)"},
        {"np.maximum(0, shortfalls)": "np.maximum(1, shortfalls)"},
    ),
    rare(
        "scores_swapped",
        "Your costs are those of the two scores subtracted the wrong way round. A rival's cost "
        "should grow with its own score, and fall as the true class pulls ahead.",
        {"scores - own": "own - scores"},
    ),
    rare(
        "top_score_for_true",
        "You measure each rival against the sample's highest score. The true class need not have "
        "the highest: its label says where to find its score.",
        {"scores[rows, y]": "scores.max(axis=1)"},
    ),
    rare(
        "label_for_score",
        "Your loss is what the label itself gives in the place of the true score. It is only an "
        "index, which says where to find the true class's score.",
        {"scores[rows, y]": "y"},
    ),
    rare(
        "negative_costs",
        "Safe rivals lower your loss. The hinge charges them 0, and gives no refund.",
        {"np.maximum(0, shortfalls)": "shortfalls"},
    ),
    rare(
        "violations_counted",
        "Your data loss counts the violations, where it should add up their costs. Are the costs "
        "replaced by ones before you add them up? `A = M` makes no copy.",
        {"@ costs": "@ marks"},
    ),
    rare(
        "worst_rival_only",
        "Your loss charges each sample for its worst rival alone. Ours adds up every rival's cost.",
        {"@ costs": "@ costs.max(axis=1)"},
    ),
    rare(
        "loss_per_class",
        "Your data loss is one number per class. A sum down the columns of a matrix leaves that, "
        "as Python's own `sum` does; `np.sum` with no axis adds up every entry.",
        {"(in_loss @ costs).sum()": "(in_loss @ costs)"},
    ),
    rare(
        "data_loss_missing",
        "With `reg=0` your loss is 0 in every case, so the rivals' costs never reach it. Is the "
        "total replaced later, or are the costs overwritten before you add them up?",
        times("data_loss", "0"),
    ),
    rare(
        "cleared_by_value",
        "A rival that ties with the true class goes free, as when the true class is found by its "
        "value. Such a rival costs 1: find the true class by its position.",
        {"    costs = ": "    rivals = rivals * (shortfalls != 1)\n    costs = "},
    ),
    rare(
        "rivals_from_labels",
        "A class that has no sample is never a rival in your function. `W` has a column for every "
        "class, and each of them can violate a margin.",
        {"1 - truth": "(1 - truth) * truth.any(axis=0)"},
    ),
]

_GRADIENT = [
    slip(
        "mask_ignored",
        "Every rival counts in your gradient, even one that is safely behind. Its hinge is flat, "
        "so it should add nothing. (A cost that has been cut off at 0 is always `>= 0`.)",
        {_TEST: "(shortfalls < np.inf)"},
    ),
    rare(
        "zeros_marked",
        "Every entry counts as a violation in your gradient, the true class's too. Costs that "
        "have been cut off at 0 are all `>= 0`.",
        {_TEST: "(shortfalls < np.inf)", _COUNTS: "np.full(N, C)"},
    ),
    slip(
        "true_class_as_violation",
        "Each sample takes its x from the true class's column once too often. Is the true class "
        "counted among its own violations?",
        {_COUNTS: f"{_COUNTS} + 1"},
    ),
    rare(
        "true_class_count_short",
        "Each sample takes its x from the true class's column once too few times. Does the true "
        "class gain x as a violation of its own margin, or is 1 taken off a count that never had "
        "it?",
        {_COUNTS: f"{_COUNTS} - 1"},
    ),
    rare(
        "margin_left_out_of_gradient",
        "Your gradient counts only rivals that beat the true class. One that trails by less than "
        "the margin of 1 is a violation too.",
        {_TEST: "(shortfalls > 1)"},
    ),
    rare(
        "mask_from_scores",
        "Your gradient counts a rival when its score is positive. What matters is whether its "
        "shortfall is.",
        {_TEST: "(scores > 0)"},
    ),
    rare(
        "mask_reversed",
        "Your gradient counts the rivals that are safely behind, and leaves out the violations.",
        {_TEST: "(shortfalls <= 0)"},
    ),
    rare(
        "cost_for_slope",
        "Your gradient scales each violation by its cost. The hinge is equally steep however "
        "large the cost.",
        {_TEST: "shortfalls.clip(0)"},
    ),
    rare(
        "costs_for_rivals",
        "A violating rival's column gains x times its cost. It should gain just x: the hinge is "
        "equally steep however large the cost.",
        {"samples @ marks": "samples @ costs"},
    ),
    rare(
        "weights_for_features",
        "Your gradient adds up columns of `W`. The derivative of a score x·w with respect to w is "
        "x.",
        {"pushes - pulls": "W * (marks.sum(axis=0) - counts @ truth)"},
    ),
    rare(
        "features_left_out",
        "Every row of your gradient's data term is the same. A weight moves its score by as much "
        "as its own feature, so x has to appear, entry by entry.",
        {"X.T * in_gradient": "np.ones((D, N)) * in_gradient"},
        {"X.T * in_gradient": "np.ones((D, 1)) * X.sum(axis=1) * in_gradient"},
    ),
    slip(
        "true_class_forgotten",
        "The rivals' columns gain x, but the true class's column never loses it. Raising the true "
        "score lowers every violated term.",
        times("pulls", "0"),
    ),
    rare(
        "rivals_forgotten",
        "The true class's column loses x, but the columns of the violating rivals never gain it.",
        times("pushes", "0"),
    ),
    rare(
        "half_averaged",
        "Only one of the two shares in your gradient is averaged: what the rivals' columns gain, "
        "or what the true class's loses. Both are divided by N.",
        times("pushes", "N"),
        times("pulls", "N"),
    ),
    slip(
        "true_class_once",
        "The true class's column loses x just once for a sample. It should lose x once for each of "
        "that sample's violations, and so not at all if there is none.",
        {_COUNTS: "np.ones(N)"},
        {_COUNTS: "marks.any(axis=1)"},
    ),
    rare(
        "true_class_for_every_rival",
        "The true class's column loses x for safe rivals too. It should lose x only for "
        "violations.",
        {_COUNTS: "rivals.sum(axis=1)"},
    ),
    rare(
        "counts_safe_rivals",
        "The true class's column loses x once for each rival whose cost is zero. Those terms are "
        "flat. It is the violations that count.",
        {_COUNTS: f"C - 1 - {_COUNTS}"},
    ),
    rare(
        "costs_summed",
        "The true class's column loses x times the sum of the costs. It should lose x times the "
        "number of violations, whatever they cost.",
        {_COUNTS: "costs.sum(axis=1)"},
    ),
    rare(
        "true_class_gains",
        "The true class's column gains x, where it should lose it. Its score enters each term "
        "with a minus sign.",
        times("pulls", "-1"),
    ),
    rare(
        "rivals_lose",
        "A violating rival's column loses x, where it should gain it. Its score enters its term "
        "with a plus sign.",
        times("pushes", "-1"),
    ),
    rare(
        "safe_rivals_lose",
        "A safe rival's column loses x. Its hinge is flat, so that column should not change at "
        "all.",
        {"samples @ marks": "samples @ (2 * marks - rivals)"},
        {"samples @ marks": "samples @ (2 * marks - rivals)", _COUNTS: "np.ones(N)"},
    ),
    rare(
        "signs_swapped",
        "The data term of your gradient points downhill. A violating rival's column gains x, and "
        "the true class's loses it.",
        times("data_gradient", "-1"),
    ),
    rare(
        "still_booleans",
        "The true class's column gains x once, where it should lose it for each violation. That "
        "happens in an array of booleans, which stores a negative count as `True`.",
        {_COUNTS: "-1.0 * marks.any(axis=1)"},
    ),
    rare(
        "true_class_like_a_rival",
        "The true class's column gains x from every sample, as if it were a violation of its own "
        "margin. It should lose x, once for each real violation.",
        {_COUNTS: "-np.ones(N)"},
    ),
    rare(
        "data_gradient_missing",
        "With `reg=0` your gradient is zero everywhere. Does the data's share ever reach `dW`, and "
        "does a later `=` replace it?",
        times("data_gradient", "0"),
    ),
    rare(
        "gradient_truncated",
        "Your gradient is summed in whole numbers, so the fractions are lost. Does `dW` hold "
        "integers?",
        # A sum that is whole but for rounding must be cut alike on every processor.
        {"data_gradient = total": "data_gradient = np.trunc(np.round(total, 9))"},
    ),
    rare(
        "inconsistent_at_kink",
        KINK_MESSAGE,
        {_COUNTS: "(rivals * (shortfalls >= 0)).sum(axis=1)"},
        {"samples @ marks": "samples @ (rivals * (shortfalls >= 0))"},
    ),
]

_SHAPES = [
    rare(
        "results_swapped",
        "Your two results are in the wrong order. The loss comes first.",
        {"return data": "return (data", "+ slope": "+ slope)[::-1]"},
    ),
    rare(
        "gradient_transposed",
        "Your gradient has a row per class. It should have the shape of `W`: a row per feature and "
        "a column per class.",
        {"data_gradient + slope": "(data_gradient + slope).T"},
    ),
    rare(
        "shapes_transposed",
        "An array of shape (C, D) meets one of shape (D, C). The gradient has the shape of `W`: a "
        "row per feature and a column per class.",
        {"data_gradient + slope": "data_gradient.T + slope"},
    ),
    rare(
        "penalty_as_product",
        "You take the matrix product of two arrays of the shape of `W`. To square the weights, "
        "multiply entry by entry.",
        {"W**2": "W @ W"},
    ),
    slip(
        "ten_classes",
        "Your function takes the number of classes to be 10. Read it from the shape of `W`.",
        {"np.arange(C)": "np.arange(10)"},
        written=["10"],
        size=lambda inputs: inputs["W"].shape[1],
    ),
    slip(
        "classes_from_labels",
        "Your number of classes goes by the labels in `y`, but a class may have no sample and "
        "still be a rival. `W` has a column for every class.",
        {"np.arange(C)": "np.arange(y.max() + 1)"},
        written=[
            *(f"{top} + 1" for top in ("y.max()", "np.max(y)", "np.amax(y)", "max(y)")),
            *("len(np.unique(y))", "len(set(y))", "np.unique(y).size", "np.unique(y).shape[0]"),
        ],
        size=lambda inputs: inputs["W"].shape[1],
    ),
    slip(
        "classes_from_features",
        "You take the number of features for the number of classes. `W` has a row for each "
        "feature, and a column for each class.",
        {"np.arange(C)": "np.arange(W.shape[0])"},
        written=["W.shape[0]", "len(W)"],
        size=lambda inputs: inputs["W"].shape[1],
    ),
    slip(
        "samples_from_features",
        "You take the number of features for the number of samples. `X` has a row for each "
        "sample, and a column for each feature.",
        {"= len(X),": "= X.shape[1],"},
        written=["X.shape[1]"],
        size=lambda inputs: len(inputs["X"]),
    ),
    slip(
        "batch_size_fixed",
        "Your function takes the number of samples to be a fixed number. Read it from the shape "
        "of `X`.",
        {"= len(X),": "= 500,"},
        written=["100", "200", "500", "1000", "49000"],
        size=lambda inputs: len(inputs["X"]),
    ),
    slip(
        "features_fixed",
        "Your function takes the number of features to be CIFAR-10's. Read it from the shape of "
        "`W`.",
        {"total / N": "total.reshape(3073, C) / N"},
        written=["3072", "3073"],
        size=lambda inputs: len(inputs["W"]),
    ),
]

LOSS_MISTAKES = [*PENALTY_MISTAKES, *_MEAN, *_HINGE, *_GRADIENT, *_SHAPES]
