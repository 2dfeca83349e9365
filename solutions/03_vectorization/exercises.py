"""The exercises of lesson 03."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS, LOOPS
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import vectorization as reference

from ..naive_loop.loss_cases import PARTS, loss_cases, problem
from ..naive_loop.loss_mistakes import LOSS_MISTAKES
from . import cases
from . import matrix_mistakes as shared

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
            "You get whole columns, N by N, as when a colon takes every row for each label. Pair "
            "each label with its own row number.",
            body="return scores[:, y]",
        ),
        Mistake("labels_pick_rows", shared.LABELS_PICK_ROWS, body="return scores[y]"),
        Mistake("rows_miscounted", shared.ROWS_MISCOUNTED, edits={"len(y)": "scores.shape[1]"}),
        Mistake(
            "indices_swapped", shared.INDICES_SWAPPED, body="return scores[y, np.arange(len(y))]"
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
        Mistake(
            "loops_over_samples",
            "So something picks the scores one by one, as a loop or a comprehension does. Index "
            "with two arrays, and NumPy picks them all.",
            body="return [row[label] for row, label in zip(scores, y)]",
            symptom=LOOPS,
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
            "That is what the subtraction gives the other way round. Here `own` is subtracted "
            "from `square`.",
            body="return 5",
        ),
    ],
)

_MARGIN_MATRIX = Exercise(
    reference.margin_matrix,
    section="The margin matrix",
    forbidden=["sklearn"],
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
        Mistake("true_scores_as_row", shared.AS_ROW, edits={"[:, None]": ""}),
        Mistake(
            "true_class_costs_one",
            "Every true class holds a 1, which is what comparing its score with itself gives. It "
            "is not a rival, so its entry should be 0.",
            edits={"y] = 0": "y] = 1"},
        ),
        Mistake(
            "columns_cleared",
            shared.COLUMNS_CLEARED,
            edits={"margins[np.arange(len(y)), y]": "margins[:, y]"},
        ),
        Mistake(
            "cleared_by_value",
            "A rival that ties with the true class goes free, as when the true class is found by "
            "its value. Such a rival costs 1: find the true class by its position.",
            edits={"margins[np.arange(len(y)), y]": "margins[margins == 1]"},
        ),
        Mistake(
            "negative_costs",
            "Safe rivals have negative costs. The hinge charges them 0, and gives no refund.",
            edits={"np.maximum(0, ": "("},
        ),
        Mistake(
            "margin_left_out",
            "The margin of 1 is missing. A rival costs something until it trails by 1.",
            edits={" + 1)": ")"},
        ),
        Mistake(
            "lead_reversed",
            "Your costs are those of the two scores subtracted the wrong way round. A cost should "
            "grow with the rival's score.",
            edits={"scores - true": "-scores + true"},
        ),
        Mistake("max_for_maximum", shared.NUMPY_MAX, edits={"np.maximum": "np.max"}),
        Mistake("array_as_one_truth", shared.ONE_TRUTH, edits={"np.maximum": "max"}),
        Mistake(
            "axis_for_floor",
            "An array with one entry per class is indexed as if it were the whole matrix. Has a "
            "step removed the samples' axis? `np.max(a, 0)` does, while `np.maximum` keeps the "
            "shape.",
            edits={"np.maximum(0, ": "np.max(", " + 1)": " + 1, 0)"},
        ),
        Mistake(
            "margin_outside_hinge",
            "Even a safe rival costs 1, as when the 1 is added after cutting off at 0. The margin "
            "belongs inside the hinge.",
            edits={" + 1)": ") + 1"},
        ),
        Mistake(
            "scores_overwritten",
            "An assignment makes no copy, and `-=` changes the array that it is given. Build the "
            "result in a new array.",
            edits={"return margins": "scores[:] = margins; return margins"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_COEFFICIENT_MATRIX = Exercise(
    reference.coefficient_matrix,
    section="The coefficient matrix",
    forbidden=["sklearn"],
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
            "The true class gets +1 as soon as there is a violation. That happens in a matrix of "
            "booleans, which stores any count other than 0 as `True`. Convert it to numbers "
            "before you write the counts.",
            edits={".astype(margins.dtype)": ""},
        ),
        Mistake(
            "counts_in_a_column",
            shared.COUNTS_IN_A_COLUMN,
            edits={"axis=1": "axis=1, keepdims=True"},
        ),
        Mistake("counted_down_columns", shared.COUNTS_PER_CLASS, edits={"axis=1": "axis=0"}),
        Mistake("counted_over_batch", shared.WHOLE_BATCH, edits={"axis=1": ""}),
        Mistake(
            "true_class_once",
            "The true class gets −1 whatever happens. It should lose 1 for each violation.",
            edits={"-coefficients.sum(axis=1)": "-1"},
        ),
        Mistake(
            "count_not_negated",
            "The true class's coefficient has the wrong sign. Raising its score lowers the loss.",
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
            "Every entry counts as a violation. The margin matrix has no negative entries, so `>= "
            "0` is true everywhere.",
            edits={"> 0": ">= 0"},
        ),
        Mistake(
            "costs_for_slopes",
            "Your entries are costs. A violation has slope 1, however large or small its cost.",
            edits={"(margins > 0)": "margins"},
        ),
        Mistake(
            "costs_summed",
            "The true class gets minus the sum of the costs. It should get minus the number of "
            "violations, whatever they cost.",
            edits={"-coefficients": "-margins"},
        ),
        Mistake("columns_written", shared.COLUMNS_WRITTEN, edits={"np.arange(len(y))": ":"}),
        Mistake(
            "margins_overwritten",
            "The loss is made from the same margin matrix, so build the coefficients in a new "
            "array.",
            edits={"return c": "margins[:] = coefficients; return c"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_LOSS = Exercise(
    reference.svm_loss_vectorized,
    section="One product gives the gradient",
    cases=loss_cases,
    forbidden=["sklearn"],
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
    mistakes=[*LOSS_MISTAKES, *shared.MATRIX_MISTAKES],
    other_calls=["l2_penalty(W, reg), l2_penalty(W, 0)"],
)

EXERCISES = [_TRUE_CLASS_SCORES, _SQUARE_BATCH, _MARGIN_MATRIX, _COEFFICIENT_MATRIX, _LOSS]
