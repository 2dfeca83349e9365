"""The exercises of lesson 02."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.rules.naive_loop import LossAndGradient
from course_lib.reference import naive_loop as reference

from . import cases
from .loop_mistakes import LOOP_MISTAKES
from .loss_cases import PARTS, loss_cases
from .loss_mistakes import KINK_MESSAGE, LOSS_MISTAKES

EXERCISES = [
    Exercise(
        reference.score_gradient_single,
        section="Step 1: the gradient with respect to the scores",
        forbidden=["sklearn"],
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
                "The true class's entry is 1 too low. Is it counted as a violation of its own "
                "margin?",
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
                "The true class's entry is what you get if the loop treats it as a rival too, and "
                "overwrites what it had collected so far. Skip it.",
                edits={"j != label and ": "", "[j] += 1": "[j] = 1"},
            ),
            Mistake(
                "count_used_early",
                "The true class's entry counts only the violations that come before it. Is it set "
                "before all the rivals have been looked at?",
                edits={"gradient[label] -= 1": "gradient[label] -= j < label"},
            ),
            Mistake(
                "boolean_array",
                "The true class gets +1 as soon as there is a violation. That happens in an array "
                "of `True` and `False`, as a comparison leaves it, which stores a negative count "
                "as `True`.",
                edits={"return gradient": "return gradient != 0"},
            ),
            Mistake(
                "inconsistent_at_kink",
                KINK_MESSAGE,
                edits={
                    "> 0:": ">= 0:",
                    "[label] -= 1": "[label] -= scores[j] - scores[label] + 1 > 0",
                },
                forms=[
                    {"return g": "gradient[label] -= sum(scores + 1 == scores[label]); return g"}
                ],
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
        forbidden=["sklearn"],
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
                "Your gradient holds multiples of the columns of `W`. The derivative of x·w with "
                "respect to w is x.",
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
                "An array with one entry per feature stands where one with an entry per class "
                "belongs. `x` has D entries, and the scores have C.",
                edits={"x @ W": "x"},
            ),
            Mistake(
                "product_does_not_fit",
                "A product has a (D, C) matrix on its left and D numbers on its right. For the "
                "scores, the sample goes on the left of `W`.",
                edits={"x @ W": "W @ x"},
            ),
            Mistake(
                "inner_for_outer",
                "You take the product of a flat array of D entries and one of C. Between flat "
                "arrays, a matrix product gives one number. You want a table of every pair.",
                edits={"np.outer(x, gradient)": "x @ gradient"},
            ),
            Mistake(
                "entrywise_product",
                "You combine an array of D entries with one of C entry by entry, which NumPy "
                "cannot do. You want every pair: D rows and C columns.",
                edits={"np.outer(x, gradient)": "x * gradient"},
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
        forbidden=["sklearn"],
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
        mistakes=[*LOSS_MISTAKES, *LOOP_MISTAKES],
        other_calls=[
            "for x, label in zip(X, y): weight_gradient_single(W, x, label)",
            "for x, label in zip(X, y): hinge_loss_single(x @ W, label)",
            "l2_penalty(W, reg), l2_penalty(W, 0)",
        ],
    ),
]
