"""The exercises of lesson 05."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.checking.rules.sgd_cifar10 import BATCHES, LOSSES, UPDATE, Descent
from course_lib.reference import sgd_cifar10 as reference

from . import cases

_DRAW = "rng.integers(len(X), size=batch_size)"
_STEP = "W = W - learning_rate * dW"

_SGD_MISTAKES = [
    Mistake(
        "uphill",
        "Your steps go uphill. The gradient points the way in which the loss grows fastest.",
        edits={"W - learning": "W + learning"},
        symptom="uphill",
    ),
    Mistake(
        "rate_unused",
        "You step by the whole gradient. `learning_rate` says what fraction of it to take.",
        edits={"learning_rate * dW": "dW"},
        symptom="no_rate",
    ),
    Mistake(
        "averaged_again",
        "Your steps are `batch_size` times too short. The gradient from `loss_fn` is already a "
        "mean over the minibatch.",
        edits={"* dW": "* dW / batch_size"},
        symptom="averaged_again",
    ),
    Mistake(
        "summed_again",
        "Your steps are `batch_size` times too long. The gradient from `loss_fn` is ready to use "
        "as it is.",
        edits={"* dW": "* dW * batch_size"},
        symptom="summed_again",
    ),
    Mistake(
        "penalty_again",
        "Each of your steps applies the penalty once more. The gradient from `loss_fn` already "
        "includes the penalty's.",
        edits={"* dW": "* (dW + 2 * reg * W)"},
        symptom="penalty_again",
    ),
    Mistake(
        "weights_replaced",
        "Your step replaces the weights, so all earlier steps are forgotten. It should move them "
        "from where they are.",
        edits={_STEP: "W = -learning_rate * dW"},
        symptom="replaced",
    ),
    Mistake(
        "steps_by_the_loss",
        "You move every weight by the loss, which is one number. The direction comes "
        "from the gradient, the second thing that `loss_fn` returns.",
        edits={"* dW": "* loss"},
        symptom="by_loss",
    ),
    Mistake(
        "stands_still",
        "Every call of `loss_fn` gets the starting weights. Is the update inside the loop, and do "
        "you pass on the array that you updated?",
        edits={_STEP: "new_W = W - learning_rate * dW", "return W": "return new_W"},
        symptom="stands_still",
    ),
    Mistake(
        "other_weights_returned",
        "Your steps are right, but the weights that you return are not those after the last one.",
        edits={"losses = []": "losses, start = [], W", "return W": "return start"},
        symptom="other_result",
    ),
    Mistake(
        "restarted",
        "Your first step does not start from `W`. It should, so that a caller can carry on from "
        "an earlier run.",
        edits={"losses = []": "losses, W = [], 0.001 * rng.normal(size=W.shape)"},
        symptom="other_start",
    ),
    Mistake(
        "reg_not_passed",
        "`loss_fn` is not given the caller's `reg`. Pass it on as it is.",
        edits={"y[rows], reg": "y[rows], 0.0"},
        symptom="other_reg",
    ),
    Mistake(
        "step_count",
        "You take the wrong number of steps. `num_iters` counts minibatches, not passes over the "
        "data. Does your loop run that often, and does `return` come after it?",
        edits={"range(num_iters)": "range(1, num_iters)"},
        symptom="step_count",
    ),
    Mistake(
        "weights_changed_in_place",
        "`W -= step` changes the caller's `W`, so a second run would start where the first one "
        "ended. A shuffle in place does the same to `X` or `y`.",
        edits={_STEP: "W -= learning_rate * dW"},
        symptom=CHANGES_INPUTS,
    ),
    Mistake(
        "drawn_separately",
        "Your samples arrive with other samples' labels. Draw the row numbers once in each step, "
        "and use the same ones for `X` and for `y`.",
        edits={"y[rows]": f"y[{_DRAW}]"},
        symptom="unpaired",
    ),
    Mistake(
        "same_batch",
        "Every step gets the same minibatch. Is the draw inside the loop? And is a generator "
        "seeded or made there? The same seed gives the same draw.",
        edits={"rng.integers": "np.random.default_rng(0).integers"},
        symptom="one_batch",
    ),
    Mistake(
        "drawn_from_features",
        "You draw only from the first D rows, where D is the number of features. The samples are "
        "the rows of `X`, and there are N of them.",
        edits={"len(X)": "X.shape[1]"},
        symptom="from_features",
    ),
    Mistake(
        "end_left_out",
        "One sample at the end of the range is never drawn. Rows are numbered from 0, and "
        "`rng.integers` already leaves out its upper limit.",
        edits={"len(X)": "len(X) - 1"},
        symptom="end_left_out",
    ),
    Mistake(
        "rows_left_out",
        "Some samples are never drawn. Every step must draw from all N rows of the original `X`.",
        edits={"len(X)": "batch_size"},
        symptom="rows_left_out",
    ),
    Mistake(
        "index_too_large",
        "One of your row numbers runs past the end of `X`. They go from 0 to N − 1, where N is "
        "`X.shape[0]`.",
        edits={"len(X)": "len(X) + 1"},
    ),
    Mistake(
        "size_as_upper_limit",
        "The second argument of `rng.integers` is an upper limit. Give the number of "
        "draws by name, as `size=`.",
        edits={"size=batch_size": "batch_size"},
    ),
    Mistake(
        "one_row_number",
        "`loss_fn` is given a single sample. A minibatch needs an array of `batch_size` row "
        "numbers.",
        edits={", size=batch_size": ""},
        symptom="one_row",
    ),
    Mistake(
        "rows_run_out",
        "One of your minibatches is empty. If you take slices in turn, they may have run off the "
        "end of the data: when an epoch is used up, shuffle and start another.",
        edits={_DRAW: "rng.permutation(len(X))[_ * batch_size :][:batch_size]"},
        symptom="empty_batch",
    ),
    Mistake(
        "neighbours",
        "Your minibatches are runs of neighbouring rows. If the data is sorted by class, each then "
        "shows one class only. Draw the rows at random, or shuffle their order first.",
        edits={_DRAW: "(_ * batch_size + np.arange(batch_size)) % len(X)"},
        symptom="in_order",
    ),
    Mistake(
        "one_sample_repeated",
        "Each of your minibatches is one sample, repeated. Draw `batch_size` row numbers.",
        edits={_DRAW: "np.full(batch_size, rng.integers(len(X)))"},
        symptom="one_sample",
    ),
    Mistake(
        "whole_data",
        "You give `loss_fn` all N samples in every step. That is plain gradient descent: the "
        "point of SGD is to pass only the minibatch.",
        edits={"X[rows], y[rows]": "X, y"},
        symptom="whole_data",
    ),
    Mistake(
        "batch_size_unused",
        "Your minibatches do not have `batch_size` samples.",
        edits={"size=batch_size": "size=200"},
        symptom="batch_size",
    ),
    Mistake(
        "one_loss",
        "You return a single loss. Keep one from every step, in a list made before the loop.",
        edits={"losses.append(loss)": "losses = [loss]"},
        symptom="one_loss",
    ),
    Mistake(
        "loss_after_step",
        "Your losses are measured after the step, on the minibatch that the step was fitted to. "
        "That flatters it and doubles the work. Keep the loss that came with the gradient.",
        edits={"append(loss)": "append(loss_fn(W, X[rows], y[rows], reg)[0])"},
        symptom="late_loss",
    ),
    Mistake(
        "loss_on_all_samples",
        "You record the loss on all N samples, which costs the very work that SGD saves. "
        "Keep the minibatch's loss, which came with the gradient.",
        edits={"append(loss)": "append(loss_fn(W, X, y, reg)[0])"},
        symptom="full_loss",
    ),
    Mistake(
        "results_swapped",
        "You return the losses first. The order is `(W, losses)`.",
        edits={"return W, losses": "return losses, W"},
        symptom="swapped",
    ),
    Mistake(
        "loss_fn_unused",
        "Every step should take its loss and gradient from the argument `loss_fn`. The same loop "
        "can then train any model.",
        edits={"loss_fn(W, X[rows], y[rows], reg)": "0.0, 2 * reg * W"},
        symptom="never_called",
    ),
    Mistake(
        "randint_on_generator",
        "`randint` belongs to `np.random`. On a generator such as `rng` it is called `integers`.",
        edits={"rng.integers": "rng.randint"},
    ),
]

EXERCISES = [
    Exercise(
        reference.preprocess,
        section="From pixels to samples",
        cases=cases.preprocess_cases,
        returns=["array"],
        other_calls=["add_bias_column(X - mean)"],
        parts=[Part("the array", 1, ["array"])],
        hints=[
            "There are two steps, and their order matters. What would centring do to a column of "
            "ones?",
            "Broadcasting takes a `(P,)` array from every row of an `(N, P)` one. The column of "
            "ones is the one from lesson 1.",
        ],
        mistakes=[
            Mistake(
                "own_mean",
                "You centre these images on their own mean. An image's features would then depend "
                "on its company, and a lone image would become all zeros. Use the `mean` given.",
                edits={"X - mean": "X - X.mean(axis=0)"},
            ),
            Mistake("not_centred", "You do not subtract the mean.", edits={"X - mean": "X"}),
            Mistake(
                "one_mean_for_all_pixels",
                "You take one number from every pixel. Each pixel has its own entry in `mean`.",
                edits={"X - mean": "X - mean.mean()"},
            ),
            Mistake(
                "bytes_wrap",
                "Your results wrap round as arithmetic in uint8 does, which has no negative "
                "numbers: 10 − 20 comes out as 246. Leave `mean` as floats, and the result will "
                "be floats.",
                edits={"X - mean": "X - mean.astype(X.dtype)"},
            ),
            Mistake(
                "floats_into_bytes",
                "A subtraction fails here. `-=` cannot store floats in an array of whole numbers, "
                "so make a new array instead.",
                edits={"centred = X - mean": "X -= mean; centred = X"},
            ),
            Mistake(
                "pixels_rescaled",
                "Your pixels come out 255 times too small. Dividing by 255 is common elsewhere, "
                "but this lesson's learning rates are for pixels that are only centred.",
                edits={"X - mean": "(X - mean) / 255"},
            ),
            Mistake(
                "taken_from_the_mean",
                "You subtract each image from the mean, which gives its negative.",
                edits={"X - mean": "mean - X"},
            ),
            Mistake(
                "ones_before_centring",
                "An array with P + 1 columns meets one with P entries. `mean` has an entry for "
                "each pixel, so subtract it before you add the column of ones.",
                edits={"X - mean": "np.c_[X, np.ones(len(X))] - mean"},
            ),
            Mistake(
                "no_bias_feature",
                "The centring is right, but the column of ones is missing.",
                edits={"np.hstack([centred, ones])": "centred"},
            ),
        ],
    ),
    Exercise(
        reference.predict,
        section="From scores to labels",
        cases=cases.predict_cases,
        returns=["prediction"],
        parts=[Part("the labels", 2, ["prediction"])],
        hints=[
            "Start from the scores. What is their shape, and which axis runs over the classes?",
            "`np.argmax` gives the position of the largest entry. Its `axis` is the one that "
            "disappears from the shape.",
        ],
        mistakes=[
            Mistake(
                "best_sample_per_class",
                "You find the best sample for each class. We want the best class for each sample: "
                "look along the other axis.",
                edits={"axis=1": "axis=0"},
            ),
            Mistake(
                "no_axis",
                "You find the one largest score of the whole matrix. Each row needs a winner.",
                edits={", axis=1": ""},
            ),
            Mistake(
                "top_score_returned",
                "You return each sample's highest score. The label is that score's position.",
                edits={"argmax": "max"},
            ),
            Mistake(
                "lowest_score",
                "You choose the class with the lowest score. Losses are best when low, but scores "
                "are best when high.",
                edits={"argmax": "argmin"},
            ),
            Mistake(
                "scores_returned",
                "You return all the scores. Reduce each row to the class that wins it.",
                edits={"np.argmax(scores, axis=1)": "scores"},
            ),
            Mistake(
                "labels_as_column",
                "Your labels are right, but stand in a column. Comparing `(N, 1)` with the `(N,)` "
                "true labels would broadcast to `(N, N)`, and give a meaningless accuracy.",
                edits={"axis=1": "axis=1, keepdims=True"},
            ),
            Mistake(
                "negative_scores_ignored",
                "When all of a sample's scores are negative, you answer class 0. The highest "
                "score wins even then. Do you clip at 0, or start your search from it?",
                edits={"X @ W": "np.maximum(0, X @ W)"},
            ),
            Mistake(
                "largest_in_size",
                "You compare the sizes of the scores and ignore their signs. A score of −8 loses "
                "to −3.",
                edits={"X @ W": "np.abs(X @ W)"},
            ),
            Mistake(
                "classes_from_one",
                "Your labels are 1 too high. Classes are numbered from 0, like the columns of `W`.",
                edits={"axis=1)": "axis=1) + 1"},
            ),
            Mistake(
                "ranking_returned",
                "You return every class, in order of score. Keep only each row's winner.",
                edits={"argmax": "argsort"},
            ),
            Mistake(
                "product_misaligned",
                "Check the order of your product. Samples are `(N, D)` and weights `(D, C)`: the "
                "two D's must meet in the middle.",
                edits={"X @ W": "W @ X"},
                forms=[{"X @ W": other} for other in ("W.T @ X", "W @ X.T", "X @ W.T", "X.T @ W")],
            ),
            Mistake(
                "bias_added_again",
                "Your samples have one feature more than `W` has rows. Do you add one? `X` is "
                "already preprocessed, so it has its column of ones.",
                edits={"X @ W": "np.c_[X, np.ones(len(X))] @ W"},
            ),
        ],
    ),
    Exercise(
        reference.train_sgd,
        section="The training loop",
        cases=cases.sgd_cases,
        rule=Descent,
        returns=["W", "losses"],
        parts=[
            Part("the minibatches", 2, [BATCHES]),
            Part("the update", 3, [UPDATE]),
            Part("the losses", 1, [LOSSES]),
        ],
        hints=[
            "Write one step first: draw, measure, move. Then put a loop around it.",
            "Draw row numbers rather than rows. An array of row numbers can index both `X` and "
            "`y`, which keeps each sample with its label.",
            "`rng.integers(n, size=k)` draws k numbers from 0 to n − 1. To spare the caller's "
            "weights, copy them first, or let each update make a new array.",
        ],
        mistakes=_SGD_MISTAKES,
    ),
    prediction(
        reference.prediction_critical_rate,
        section="A step too far",
        hints=[
            "Each step multiplies the weights by one factor. For which factors do repeated "
            "multiplications grow without limit? Think of negative ones too.",
            "The factor starts at 1 and falls as the rate rises. At what rate does it reach −1?",
        ],
        mistakes=[
            Mistake(
                "factor_zero",
                "At that rate the factor is 0. A little above it the weights change sign in every "
                "step, but do they grow?",
                body="return 0.01",
            ),
            Mistake(
                "two_left_out",
                "That would be right if the penalty's gradient were `reg * W`. Look at the factor "
                "again.",
                body="return 0.04",
            ),
        ],
    ),
    Exercise(
        reference.best_setting,
        section="Choosing the settings",
        cases=cases.setting_cases,
        returns=["pair"],
        parts=[Part("the pair", 2, ["pair"])],
        hints=[
            "Two loops and a best-so-far will do. Note that every comparison with nan is false.",
            "Without loops: `np.nanargmax` gives a position in the flattened array, and "
            "`np.unravel_index` turns that into a row and a column.",
        ],
        mistakes=[
            Mistake(
                "nan_wins",
                "You choose a setting that diverged. `np.argmax` and `np.max` let a nan beat "
                "every number, so it has to be left out.",
                edits={"nanargmax": "argmax"},
            ),
            Mistake(
                "worst_setting",
                "You choose the lowest entry. These are accuracies, so higher is better.",
                edits={"nanargmax": "nanargmin"},
            ),
            Mistake(
                "positions_returned",
                "You return the best entry's row and column. Look up the settings that they stand "
                "for.",
                edits={"learning_rates[i], regs[j]": "i, j"},
            ),
            Mistake(
                "pair_swapped",
                "You return `reg` first. The order is `(learning_rate, reg)`.",
                edits={"learning_rates[i], regs[j]": "regs[j], learning_rates[i]"},
            ),
            Mistake(
                "all_winners_returned",
                "You return two arrays. Do they come from `np.where`? It lists every position "
                "that matches, even if there is only one: take one of them.",
                body="i, j = np.where(accuracies == np.nanmax(accuracies))\n"
                "return learning_rates[i], regs[j]",
            ),
            Mistake(
                "last_setting",
                "Your pair is the last one that did not diverge, whatever its accuracy. If you "
                "compare each entry with the best so far, is that best ever updated?",
                edits={"np.nanargmax(accuracies)": "np.flatnonzero(~np.isnan(accuracies))[-1]"},
            ),
            Mistake(
                "chosen_apart",
                "Your pair is the row and the column that are best on average. The two settings "
                "interact, so the best single entry may lie in neither.",
                body="i = np.nanmean(accuracies, axis=1).argmax()\n"
                "j = np.nanmean(accuracies, axis=0).argmax()\n"
                "return learning_rates[i], regs[j]",
            ),
        ],
    ),
]
