"""The exercises of lesson 03."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.judge import CHANGES_INPUTS
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import vectorization as reference

from ..naive_loop.loss_cases import PARTS, loss_cases, problem
from . import cases
from . import shared_mistakes as shared

_TRUE_CLASS_SCORES = Exercise(
    reference.true_class_scores,
    section="Picking one score from each row",
    cases=cases.score_cases,
    growth=lambda rng, n: cases.random_scores(rng, n, 3),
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
            "rows_miscounted",
            "Your two index arrays differ in length, so they cannot be paired off. You need one "
            "row number for each sample.",
            edits={"len(y)": "scores.shape[1]"},
            error="indexing arrays could not be broadcast",
        ),
        Mistake(
            "indices_swapped",
            "An index is out of range. The first array holds the rows, 0 to N − 1, and the second "
            "holds the column to take from each.",
            body="return scores[y, np.arange(len(y))]",
            error="is out of bounds for axis",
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
        shared.loops(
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
            "Check the order: `own` is subtracted from `square`.",
            body="return 5",
        ),
    ],
)

_MARGIN_MATRIX = Exercise(
    reference.margin_matrix,
    section="The margin matrix",
    cases=cases.score_cases,
    growth=lambda rng, n: cases.random_scores(rng, n, 3),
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
            shared.AS_ROW,
            edits={"[:, None]": ""},
            error=shared.NO_BROADCAST,
        ),
        Mistake(
            "true_class_costs_one",
            "Every true class holds a 1, from comparing its score with itself. It is not a rival, "
            "so its entry should be 0.",
            edits={"y] = 0": "y] = 1"},
        ),
        Mistake(
            "columns_cleared",
            shared.COLUMNS_CLEARED,
            edits={"margins[np.arange(len(y)), y]": "margins[:, y]"},
        ),
        Mistake(
            "cleared_by_value",
            shared.BY_VALUE,
            edits={"margins[np.arange(len(y)), y]": "margins[margins == 1]"},
        ),
        Mistake(
            "negative_costs",
            shared.NEGATIVE_COSTS,
            edits={"np.maximum(0, ": "("},
        ),
        Mistake(
            "margin_left_out",
            "The margin of 1 is missing. A rival costs something until it trails by 1.",
            edits={" + 1)": ")"},
        ),
        Mistake(
            "lead_reversed",
            shared.REVERSED,
            edits={"scores - true": "-scores + true"},
        ),
        Mistake(
            "max_for_maximum",
            shared.NUMPY_MAX,
            edits={"np.maximum": "np.max"},
            error="only integer scalar arrays can be converted",
        ),
        Mistake(
            "array_as_one_truth",
            shared.ONE_TRUTH,
            edits={"np.maximum": "max"},
            error="truth value of an array",
        ),
        Mistake(
            "axis_for_floor",
            "An array has fewer axes than you index. `np.max(a, 0)` removes axis 0; to cut off "
            "at 0 entry by entry, use `np.maximum`.",
            edits={"np.maximum(0, ": "np.max(", " + 1)": " + 1, 0)"},
            error="array is 1-dimensional, but 2 were indexed",
        ),
        Mistake(
            "margin_outside_hinge",
            shared.MARGIN_OUTSIDE,
            edits={" + 1)": ") + 1"},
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
    cases=cases.margin_cases,
    growth=lambda rng, n: cases.random_margins(cases.random_scores(rng, n, 3)),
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
            "counts_in_a_column",
            "Your counts stand in a column, (N, 1). Two index arrays pick out a flat array of "
            "shape (N,), so what you write there must be flat too.",
            edits={"axis=1": "axis=1, keepdims=True"},
            error=",1) could not be broadcast to indexing result",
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
            shared.WHOLE_BATCH,
            edits={"axis=1": ""},
        ),
        Mistake(
            "true_class_once",
            "The true class gets −1 whatever happens. It should lose 1 for each violation.",
            edits={"-coefficients.sum(axis=1)": "-1"},
        ),
        Mistake(
            "count_not_negated",
            shared.NOT_NEGATED,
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
            shared.ZEROS_MARKED,
            edits={"> 0": ">= 0"},
        ),
        Mistake(
            "costs_for_slopes",
            "Your entries are costs. A violation has slope 1, however large or small its cost.",
            edits={"(margins > 0)": "margins"},
        ),
        Mistake("costs_summed", shared.COSTS_SUMMED, edits={"-coefficients": "-margins"}),
        Mistake("columns_written", shared.COLUMNS_WRITTEN, edits={"np.arange(len(y))": ":"}),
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
    mistakes=shared.LOSS_MISTAKES,
)

EXERCISES = [_TRUE_CLASS_SCORES, _SQUARE_BATCH, _MARGIN_MATRIX, _COEFFICIENT_MATRIX, _LOSS]
