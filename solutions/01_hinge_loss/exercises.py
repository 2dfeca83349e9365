"""The exercises of lesson 01."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.reference import hinge_loss as reference

from . import cases

EXERCISES = [
    Exercise(
        reference.add_bias_column,
        section="Scores, and a trick for the bias",
        cases=cases.bias_cases,
        returns=["array"],
        parts=[Part("the array", 1, ["array"])],
        hints=[
            "Each sample is a row, so a new feature is a new column. What shape must it have?",
            "`np.ones(shape)` makes ones. `np.hstack` takes a list of two-dimensional arrays with "
            "equally many rows, and sets them side by side.",
        ],
        mistakes=[
            Mistake(
                "ones_first",
                "Your ones are in the first column. The bias is the last row of `W`, so they "
                "belong in the last.",
                edits={"[X, ones]": "[ones, X]"},
            ),
            Mistake(
                "zeros_for_ones",
                "Your new column holds zeros. The bias is multiplied by this feature, so it would "
                "never reach a score.",
                edits={"np.ones": "np.zeros"},
            ),
            Mistake(
                "row_for_column",
                "You added a row, which is a new sample. A new feature is a column: one more "
                "entry in every row.",
                body="return np.vstack([X, np.ones((1, X.shape[1]))])",
            ),
            Mistake(
                "flattened",
                "Your result is one flat list. Without an `axis`, `np.append` flattens its "
                "arguments, and the rows are lost.",
                body="return np.append(X, 1)",
                forms=[{"1)": "np.ones(len(X)))"}],
            ),
            Mistake(
                "shape_as_two_arguments",
                "`np.ones` is given two numbers, and takes the second for a type. A shape is one "
                "argument, so it needs brackets of its own.",
                edits={"((X.shape[0], 1))": "(X.shape[0], 1)"},
            ),
            Mistake(
                "flat_ones",
                "You join a two-dimensional array with a flat one. To stand beside `X`, the ones "
                "need the shape of a column, `(N, 1)`.",
                edits={"(X.shape[0], 1)": "X.shape[0]"},
                forms=[
                    {"(X.shape[0], 1)": "len(X)", "np.hstack([X, ones])": joined}
                    for joined in (
                        "np.concatenate([X, ones], axis=1)",
                        "np.append(X, ones, axis=1)",
                    )
                ],
            ),
        ],
    ),
    Exercise(
        reference.hinge_loss_single,
        section="The loss of one sample",
        cases=cases.hinge_cases,
        forbidden=["sklearn"],
        returns=["loss"],
        parts=[Part("the loss", 3, ["loss"])],
        hints=[
            "Redo the table of the worked example. It has one row for each class but the true one.",
            "Keep a running total. For each rival, find how far its score reaches above the line "
            "that lies `delta` below the true score. Negative amounts count as 0.",
            "`range(len(scores))` visits every class, so skip the one equal to `label`. Python's "
            "`max(0, a)` does the clipping.",
        ],
        mistakes=[
            Mistake(
                "true_class_counted",
                "Your loss is too large by exactly `delta`. That is what the true class adds if "
                "it is compared with itself. Leave it out of the sum.",
                edits={"j != label": "True"},
            ),
            Mistake(
                "delta_left_out",
                "You charge only for rivals that beat the true class. A rival that loses by less "
                "than `delta` must cost something too.",
                edits={" + delta": ""},
            ),
            Mistake(
                "delta_fixed",
                "Your loss is right when `delta` is 1, and only then. Use the argument.",
                edits={"+ delta": "+ 1"},
            ),
            Mistake(
                "delta_subtracted",
                "Your loss is what you get with the wrong sign on `delta`. Asking for a larger "
                "lead should raise the loss, but yours falls.",
                edits={"+ delta": "- delta"},
            ),
            Mistake(
                "scores_swapped",
                "Your loss grows when the true class pulls ahead. Which of the two scores should "
                "carry the minus sign?",
                edits={"scores[j] - scores[label]": "scores[label] - scores[j]"},
            ),
            Mistake(
                "lead_charged",
                "Your loss is the sum of the true class's leads over the rivals that are too "
                "close. A rival costs what that lead falls short of `delta`.",
                body="leads = np.delete(scores[label] - scores, label)\n"
                "return leads[leads < delta].sum()",
            ),
            Mistake(
                "not_clipped",
                "A rival that is far behind lowers your loss, and so hides one that is too close. "
                "No term may be below 0.",
                edits={"max(0.0, ": "("},
            ),
            Mistake(
                "clipped_after_summing",
                "Your loss is what you get by clipping only the total at 0. Clip each rival's "
                "term before adding it, or a distant rival cancels a close one.",
                edits={"max(0.0, ": "(", "return loss": "return max(0.0, loss)"},
            ),
            Mistake(
                "worst_rival_only",
                "You charge for the worst rival alone, which is Crammer and Singer's loss. "
                "Ours adds up every rival's term.",
                edits={"loss += max(0.0, ": "loss = max(loss, "},
            ),
            Mistake(
                "total_overwritten",
                "Only the last rival's term counts. Does each term replace the total, where it "
                "should be added to it?",
                edits={"loss +=": "loss ="},
            ),
            Mistake(
                "averaged_over_classes",
                "Your loss is the right one divided by the number of classes. One sample's loss "
                "is a plain sum; the mean comes later, over samples.",
                edits={"return loss": "return loss / len(scores)"},
            ),
            Mistake(
                "averaged_over_rivals",
                "You take the mean of the rivals' costs. One sample's loss is their sum.",
                edits={"return loss": "return loss / (len(scores) - 1)"},
            ),
            Mistake(
                "one_taken_off",
                "Your loss is off by `delta` − 1, as when the true class is let into the sum and "
                "1 is taken off afterwards. Its term is `delta`, which need not be 1.",
                edits={"j != label": "True", "return loss": "return loss - 1"},
            ),
            Mistake(
                "top_score_for_true",
                "You measure each rival against the highest score. The true class need not have "
                "the highest: its score is the one at index `label`.",
                edits={"scores[label]": "np.max(scores)"},
            ),
            Mistake(
                "label_for_score",
                "Your loss is what the label itself gives in the place of the true score. It is "
                "only an index, which says where to find the true class's score.",
                edits={"scores[label]": "label"},
            ),
            Mistake(
                "winners_only",
                "You charge only the rivals that beat the true class. One that loses by less than "
                "`delta` is a violation too.",
                edits={"j != label": "scores[j] > scores[label]"},
            ),
            Mistake(
                "returns_inside_loop",
                "Only the first rival counts. Is your `return` indented so that it is inside the "
                "loop?",
                edits={"    return loss": "            return loss"},
            ),
            Mistake(
                "np_max_for_maximum",
                "`np.max` finds the largest entry of one array, and takes its second argument for "
                "an axis. For the larger of two numbers, use `max` or `np.maximum`.",
                edits={"max(": "np.max("},
                forms=[{"max(0.0, scores[j]": "np.max(0.0, scores"}],
            ),
            Mistake(
                "skipped_by_value",
                "A rival whose score ties with the true class's goes free. It should cost "
                "`delta`: recognise the true class by its index, not by its score.",
                edits={"j != label": "scores[j] != scores[label]"},
            ),
            Mistake(
                "builtin_max_on_array",
                "A test for one number has been given a whole array. To work on every entry at "
                "once, use `np.maximum` or a mask.",
                body="return sum(max(0, scores - scores[label] + delta)) - delta",
            ),
        ],
    ),
    prediction(
        reference.prediction_tiny_weights,
        section="The loss of a data set",
        hints=[
            "With tiny weights every score is close to 0. Work out one rival's term.",
            "How many rivals does a sample have? And does a mean of equal losses depend on N?",
        ],
        mistakes=[
            Mistake(
                "ties_are_free",
                "Equal scores are not free. A rival costs nothing only when it trails by Δ.",
                body="return 0",
            ),
            Mistake(
                "one_rival",
                "That is one rival's term. A sample's loss adds up the terms of all its rivals.",
                body="return 1",
            ),
            Mistake("every_class", "Is the true class a rival of itself?", body="return 7"),
            Mistake(
                "summed_over_samples",
                "That is the total over all the samples. The data loss is their mean.",
                body="return 1200",
            ),
        ],
    ),
    Exercise(
        reference.l2_penalty,
        section="A penalty on large weights",
        cases=cases.penalty_cases,
        forbidden=["sklearn"],
        returns=["penalty"],
        parts=[Part("the penalty", 1, ["penalty"])],
        hints=[
            "There are three steps, in this order: square, add up, scale.",
            "`**` acts on each entry of an array, and `np.sum` with no axis adds up all of them.",
        ],
        mistakes=[
            Mistake(
                "half_penalty",
                "Your penalty is exactly half of ours. Some books put a ½ in front of it; this "
                "course does not.",
                edits={"reg *": "0.5 * reg *"},
            ),
            Mistake("reg_unused", "Your penalty is not scaled by `reg`.", edits={"reg * ": ""}),
            Mistake(
                "norm_not_squared",
                "Your penalty holds the square root of the sum of squares, which is what "
                "`np.linalg.norm` gives. The penalty is the sum of squares itself.",
                edits={"np.sum(W**2)": "np.linalg.norm(W)"},
            ),
            Mistake(
                "square_of_sum",
                "You add up the weights and then square, so opposite weights cancel. Square first.",
                edits={"np.sum(W**2)": "np.sum(W) ** 2"},
            ),
            Mistake(
                "mean_of_squares",
                "You average the squares. The penalty adds them up.",
                edits={"np.sum": "np.mean"},
            ),
            Mistake(
                "bias_spared",
                "You leave out the last row of `W`. With the bias trick, the bias is penalised "
                "like any other weight.",
                edits={"W**2": "W[:-1] ** 2"},
            ),
            Mistake(
                "reg_squared",
                "Your penalty grows with the square of `reg`. Is it squared along with the "
                "weights? It multiplies the finished sum.",
                edits={"reg *": "reg**2 *"},
            ),
            Mistake(
                "spectral_norm",
                "Your penalty is what `np.linalg.norm(W, 2)` leads to. For a matrix that is "
                "another kind of size, not made from the sum of squares. Square the entries "
                "yourself.",
                edits={"np.sum(W**2)": "np.linalg.norm(W, 2) ** 2"},
            ),
            Mistake(
                "caret_for_power",
                "In Python, `^` is not a power. Powers are written with `**`.",
                edits={"W**2": "W ^ 2"},
            ),
            Mistake(
                "builtin_sum",
                "Your penalty is one number per class. A sum down the columns leaves that, as "
                "Python's own `sum` does; `np.sum` with no axis adds up every entry.",
                edits={"np.sum": "sum"},
            ),
        ],
    ),
    Exercise(
        reference.softmax_loss_single,
        section="Hinge beside softmax",
        cases=cases.softmax_cases,
        returns=["loss"],
        parts=[Part("the loss", 2, ["loss"])],
        hints=[
            "First get it right for small scores, straight from the formula.",
            "Taking the same number from every score leaves the loss as it is. Which number "
            "makes sure that no exponent is above 0, and that one is exactly 0?",
        ],
        mistakes=[
            Mistake(
                "not_shifted",
                "Your loss is right for moderate scores, and fails when they are far from 0. "
                "Their exponentials then leave the range of a float. Do you shift the scores "
                "first, and towards 0?",
                edits={" - np.max(scores)": ""},
                forms=[
                    {
                        "shifted = scores - np.max(scores)": "import math; shifted = scores",
                        "np.sum(np.exp(shifted))": "sum(math.exp(score) for score in scores)",
                    }
                ],
            ),
            Mistake(
                "shifted_by_wrong_score",
                "Your loss becomes `inf` or `nan` when the scores lie far apart. An exponential "
                "overflows if its score is still large after a shift. Which shift leaves no score "
                "above 0?",
                edits={"np.max": "np.min"},
                forms=[{"np.max(scores)": other} for other in ("np.mean(scores)", "scores[0]")],
            ),
            Mistake(
                "shift_not_applied_throughout",
                "Your loss is too small by exactly the highest score. A shift cancels only if the "
                "scores inside the sum and the true class's score outside it both have it.",
                edits={"- shifted[label]": "- scores[label]"},
            ),
            Mistake(
                "probability_padded",
                "Your loss stops growing when the true class falls far behind. Is a small number "
                "added to the probability, or is it clipped? That hides the worst mistakes, and "
                "shifted scores need neither.",
                body="e = np.exp(scores - np.max(scores))\n"
                "return -np.log(e[label] / np.sum(e) + 1e-12)",
                forms=[{"1e-12": f"1e-{power}"} for power in (7, 8, 9, 10, 15)],
            ),
            Mistake(
                "log_probability",
                "Your loss is negative: it is log p. The loss is minus that, so that a small "
                "probability costs a lot.",
                edits={"return np.log": "return -np.log", "- shifted[label]": "+ shifted[label]"},
            ),
            Mistake(
                "probability_returned",
                "That is the probability of the true class. The loss is minus its logarithm.",
                body="e = np.exp(scores - np.max(scores))\nreturn e[label] / np.sum(e)",
            ),
            Mistake(
                "scores_shifted_in_place",
                "`scores -= m` would write into the caller's array, while `scores - m` makes a "
                "new one.",
                edits={"scores - np.max(scores)": "scores; scores -= np.max(scores)"},
                symptom=CHANGES_INPUTS,
            ),
        ],
    ),
]
