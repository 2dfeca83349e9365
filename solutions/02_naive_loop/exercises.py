"""The exercises of lesson 02."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.judge import CHANGES_INPUTS
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import naive_loop as reference

# How far the true class leads each of its rivals.
from . import cases
from .loss_cases import PARTS, PENALTY_MISTAKES, loss_cases

_KINK_MESSAGE = (
    "You go wrong only where a shortfall is exactly 0. Such a rival may count as a violation or "
    "not, but the true class must be told the same. Look for a `>` in one place and a `>=` in "
    "another."
)

EXERCISES = [
    Exercise(
        reference.score_gradient_single,
        section="Step 1: the gradient with respect to the scores",
        cases=cases.score_cases,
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
                "true_class_always_once",
                "The true class always gets −1. It should get −1 for each violation, and so 0 "
                "when there is none.",
                edits={"return g": "gradient[label] = -1; return g"},
            ),
            Mistake(
                "true_class_as_rival",
                "Your loop treats the true class as a rival too, and overwrites what its entry "
                "had collected so far. Skip it.",
                edits={"j != label and ": "", "[j] += 1": "[j] = 1"},
            ),
            Mistake(
                "boolean_array",
                "Your array holds `True` and `False`, as a comparison leaves it, so a negative "
                "count stored in it becomes `True`. Turn it into numbers first.",
                edits={"return gradient": "return gradient != 0"},
            ),
            Mistake(
                "inconsistent_at_kink",
                _KINK_MESSAGE,
                edits={
                    "> 0:": ">= 0:",
                    "[label] -= 1": "[label] -= scores[j] - scores[label] + 1 > 0",
                },
                by_cases=True,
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
        cases=cases.weight_cases,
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
                "points_downhill",
                "Every sign is reversed. The gradient points uphill, so a violating rival's "
                "column gains x. The minus comes later, in the step.",
                edits={"return np": "return -np"},
            ),
            Mistake(
                "sample_for_scores",
                "An index ran off the end of an array. `x` has an entry per feature, not per "
                "class: did you use it where the scores belong?",
                edits={"x @ W": "x"},
                error="IndexError",
            ),
            Mistake(
                "product_does_not_fit",
                "The shapes around an `@` do not fit. For the scores, the sample goes on the left "
                "of `W`. And between two flat arrays, `@` gives one number, not a table.",
                edits={"x @ W": "W @ x"},
                error="matmul",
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
                "divided_by_classes",
                "You divide by the number of classes. The mean is over samples, which are the "
                "rows of `X`.",
                edits={"/ N": "/ C"},
            ),
            Mistake(
                "divided_inside_loop",
                "You divide the running totals by N inside the loop, so the early samples are "
                "divided again and again. Divide once, after it.",
                edits={
                    "    loss = loss / N": "        loss, dW = loss / N, dW / N\n    loss = loss",
                    "dW = dW / N +": "dW = dW +",
                },
            ),
            Mistake(
                "loss_overwritten",
                "Only the last sample reaches your loss. The total is being reset or replaced "
                "inside the loop.",
                edits={"scores = X[i] @ W": "scores = X[i] @ W; loss = 0.0"},
            ),
            Mistake(
                "stops_at_true_class",
                "Rivals that come after the true class are never reached. `break` leaves the "
                "loop; `continue` skips one turn of it.",
                edits={"j != y[i]": "j < y[i]"},
            ),
            Mistake(
                "scores_swapped",
                "Your loss grows when the true class pulls ahead. Which of the two scores should "
                "carry the minus sign?",
                edits={"scores[j] - scores[y[i]]": "scores[y[i]] - scores[j]"},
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
                "true_column_for_every_rival",
                "The true class's column loses x for safe rivals too. Is that line indented under "
                "the test for a violation?",
                edits={"    dW[:, y[i]] -= X[i]": "dW[:, y[i]] -= X[i] * (j != y[i])"},
            ),
            Mistake(
                "true_column_outside_loop",
                "The true class's column loses x exactly once per sample, violations or not. It "
                "should lose x once for each violation.",
                edits={"        dW[:, y[i]]": "dW[:, y[i]]"},
            ),
            Mistake(
                "counts_safe_rivals",
                "The true class's column loses x once for each rival whose cost is zero. Those "
                "terms are flat. It is the violations that count.",
                edits={"    dW[:, y[i]] -= X[i]": "dW[:, y[i]] -= X[i] * (shortfall <= 0)"},
            ),
            Mistake(
                "count_not_reset",
                "Your count of violations carries over from one sample to the next. Start it "
                "again for each sample.",
                edits={
                    "loss = 0.0": "loss = count = 0.0",
                    "dW[:, y[i]] -= X[i]": "count += 1\n        dW[:, y[i]] -= count * X[i]",
                },
            ),
            Mistake(
                "true_column_gains",
                "The true class's column gains x, where it should lose it. Its score enters each "
                "term with a minus sign.",
                edits={"-= X[i]": "+= X[i]"},
            ),
            Mistake(
                "cost_for_slope",
                "You scale x by the size of each violation. The hinge is equally steep however "
                "large the cost.",
                edits={"= X[i]\n": "= shortfall * X[i]\n"},
            ),
            Mistake(
                "gradient_starts_at_weights",
                "Your gradient starts as a copy of `W`. A running total starts at zero.",
                edits={"np.zeros(W.shape)": "W.copy()"},
            ),
            Mistake(
                "inconsistent_at_kink",
                _KINK_MESSAGE,
                edits={"shortfall > 0": "shortfall >= 0", "-= X[i]": "-= X[i] * (shortfall > 0)"},
                by_cases=True,
            ),
            Mistake(
                "results_swapped",
                "Your two results are in the wrong order. The loss comes first.",
                edits={"return loss, dW": "return dW, loss"},
            ),
            Mistake(
                "signs_swapped",
                "The data term of your gradient points downhill. A violating rival's column gains "
                "x, and the true class's loses it.",
                edits={"dW / N": "-dW / N"},
            ),
            Mistake(
                "data_gradient_missing",
                "The data term of your gradient is zero everywhere. Either the loop adds nothing "
                "to `dW`, or a later line replaces what it added.",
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
                "a column of `dW`, which has the shape of `W`. Check that shape, the axis that you "
                "index, and the order of a product.",
                edits={"dW[:, j]": "dW[j]"},
                error="could not be broadcast",
            ),
            Mistake(
                "product_does_not_fit",
                "The shapes around an `@` do not fit. The sample goes on the left of `W`, and it "
                "needs no extra feature: `X` already has all D of them.",
                edits={"X[i] @ W": "W @ X[i]"},
                error="matmul",
            ),
            Mistake(
                "all_labels_at_once",
                "An `if` or a `max` was given a whole array. Inside the loop, use one sample and "
                "its own label, not all of `X` or `y`.",
                edits={"j != y[i]": "j != y"},
                error="truth value of an array",
            ),
            Mistake(
                "weights_overwritten",
                "Your function changes an argument. `dW = W` and `x = X[i]` make no new array, so "
                "a later `+=` or `/=` writes into the caller's.",
                edits={"dW = dW / N + 2 * reg * W": "W *= 2 * reg; dW = dW / N + W"},
                symptom=CHANGES_INPUTS,
            ),
        ],
    ),
]
