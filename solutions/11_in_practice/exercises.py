"""The exercises of lesson 11."""

from dataclasses import replace

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.rules.in_practice import (
    CLASSES,
    PRODUCTS,
    SIZES,
    EvenFolds,
    HeldOut,
    Percentages,
    SameProducts,
)
from course_lib.reference import in_practice as reference

from . import cases

_FOLDS = Exercise(
    reference.deal_folds,
    section="Folds",
    cases=cases.fold_cases,
    rule=EvenFolds,
    returns=["folds"],
    parts=[Part("every class shared evenly", 1, [CLASSES]), Part("folds of one size", 1, [SIZES])],
    forbidden=["sklearn"],
    hints=[
        "Think of dealing cards round a table. In what order must the pack be, for every player "
        "to get a fair share of each suit?",
        "When one class runs out in mid-round, carry on with the next player, not with the first.",
        "`np.argsort(y)` lists the row numbers class by class. The remainder operator `%` turns "
        "a position in that list into a fold.",
    ],
    mistakes=[
        Mistake(
            "classes_uneven",
            "One fold has at least two more rows of a class than another has. Which fold a row "
            "goes to must depend on the labels, and not only on its place in the table.",
            body="return np.arange(len(y)) % k",
            symptom="uneven",
        ),
        Mistake(
            "leftovers_pile_up",
            "Each class is shared evenly here, but the rows that the classes leave over land in "
            "the same folds. If you deal the rows out, where does the second class begin?",
            body="return np.array([np.sum(y[:i] == y[i]) % k for i in range(len(y))])",
            symptom="leftovers_pile_up",
        ),
        Mistake(
            "no_such_fold",
            "Your result holds a value that is not a fold. Folds are numbered from 0 to k − 1.",
            edits={"% k": "% k + 1"},
            symptom="no_such_fold",
        ),
    ],
)

_FITTED = "X[~held].mean(axis=0), X[~held].std(axis=0)"
_HELD_OUT = Exercise(
    reference.held_out_scores,
    section="Folds",
    cases=cases.held_out_cases,
    rule=HeldOut,
    returns=["array of scores"],
    parts=[Part("the scores", 3, ["array of scores"])],
    hints=[
        "Loop over the folds. `folds == fold` marks the rows to hold out, and `~` turns that mask "
        "into the rows to learn from.",
        "Two things are learned in each round: the machine, and the mean and standard deviation. "
        "The held-out rows are standardised too, but with whose numbers?",
        "Start with an array of N zeros, and fill in each fold's scores through its mask. "
        "`train(...)` gives you a function, which you then call on the held-out rows.",
    ],
    mistakes=[
        Mistake(
            "scaler_saw_everything",
            "These are the scores that come when the mean or the standard deviation is taken from "
            "all the rows. The held-out fold has then helped to shape its own machine.",
            edits={_FITTED: "X.mean(axis=0), X.std(axis=0)"},
            forms=[{"X[~held].mean": "X.mean"}, {"X[~held].std": "X.std"}],
        ),
        Mistake(
            "fold_scaled_by_itself",
            "These are the scores that come when the held-out fold is standardised with its own "
            "mean and standard deviation. The machine knows only the training rows' units.",
            edits={
                "score(Z[held])": "score((X[held] - X[held].mean(0))"
                " / np.where(X[held].std(0) > 0, X[held].std(0), 1))"
            },
        ),
        Mistake(
            "fold_not_scaled",
            "These are the scores of held-out rows that were not standardised, from a machine "
            "whose training rows were.",
            edits={"score(Z[held])": "score(X[held])"},
        ),
        Mistake(
            "trained_on_everything",
            "These are the scores of machines that were trained on all the rows, the held-out "
            "fold among them.",
            edits={"train(Z[~held], y[~held])": "train(Z, y)"},
        ),
        Mistake(
            "in_fold_order",
            "Your scores are right, but listed fold by fold. Each belongs at its own row's place.",
            edits={"return scores": 'return scores[np.argsort(folds, kind="stable")]'},
        ),
        Mistake(
            "divided_by_zero",
            "Your scores are not finite where a feature is constant in the training rows. Its "
            "standard deviation is 0 there: see the docstring.",
            edits={"np.where(spread > 0, spread, 1)": "spread"},
        ),
        Mistake(
            "divided_by_variance",
            "These are the scores that come from dividing by the variance, which is the square of "
            "the standard deviation.",
            edits={".std(": ".var("},
            rare=True,
        ),
        Mistake(
            "other_standard_deviation",
            "These are the scores that come from a standard deviation with n − 1 below the line. "
            "`np.std` and `StandardScaler` divide by n.",
            edits={".std(axis=0)": ".std(axis=0, ddof=1)"},
            rare=True,
        ),
        Mistake(
            "scores_cut_to_integers",
            "Your scores have lost their fractions. An array made like `y` holds only integers.",
            edits={"np.zeros(len(y))": "np.zeros_like(y)"},
            rare=True,
        ),
    ],
)

_LEAK = replace(
    prediction(
        reference.prediction_leak,
        section="Break it: a leak",
        hints=[
            "Take the new rows first. Can any method foretell the toss of a coin?",
            "Among 5,000 columns of noise, some agree with these 100 labels by luck. Does that "
            "luck extend to the rows of a held-out fold, given how the columns were picked?",
        ],
        mistakes=[
            Mistake(
                "folds_trusted",
                "That is what a sound cross-validation would give. Which rows' labels were used to "
                "pick the 50 columns?",
                body="return 50, 50",
            ),
            Mistake(
                "noise_has_signal",
                "The first is right. But the label of a new row is a fresh toss of the coin.",
                body="return 100, 100",
            ),
            Mistake(
                "always_wrong",
                "The first is right. But to be always wrong about a coin is as hard as to be "
                "always right.",
                body="return 100, 0",
            ),
        ],
    ),
    rule=Percentages,
)

_BALANCED_ACCURACY = Exercise(
    reference.balanced_accuracy,
    section="Rare classes",
    cases=cases.accuracy_cases,
    parts=[Part("the balanced accuracy", 1, ["result"])],
    forbidden=["sklearn"],
    hints=[
        "Copying every row of one class would make it commoner, but not change the share of its "
        "rows that are predicted rightly. Work out that share for each class.",
        "`np.unique(y)` lists the classes. If all are equally common, each share counts alike.",
    ],
    mistakes=[
        Mistake(
            "plain_accuracy",
            "That is the plain accuracy, in which a class counts by its number of rows.",
            body="return np.mean(predicted == y)",
        ),
        Mistake(
            "grouped_by_prediction",
            "That is the mean *precision*, which groups the rows by their predicted label. Group "
            "them by their true one.",
            edits={"predicted[y == label]": "y[predicted == label]"},
            forms=[
                {"predicted[y == label]": "y[predicted == label]", "unique(y)": "unique(predicted)"}
            ],
        ),
        Mistake(
            "recalls_summed",
            "That is the sum of the classes' recalls, which can exceed 1.",
            edits={"np.mean(recalls)": "np.sum(recalls)"},
        ),
        Mistake(
            "always_two_classes",
            "That is half the sum of the recalls, which is right only for two classes.",
            edits={"np.mean(recalls)": "np.sum(recalls) / 2"},
        ),
    ],
)

_CAPS = Exercise(
    reference.class_caps,
    section="Rare classes",
    cases=cases.cap_cases,
    parts=[Part("the caps", 2, ["result"])],
    forbidden=["sklearn"],
    hints=[
        "If N caps have the mean C, what is their sum? How much of that does each class get?",
        "A class shares its total equally among its own rows. `np.sum(y == label)` counts them.",
    ],
    mistakes=[
        Mistake(
            "classes_not_counted",
            "Your classes have equal totals, but each has as much as all should have together.",
            edits={" / len(labels)": ""},
        ),
        Mistake(
            "always_two_classes",
            "Each of your classes gets half of the whole, which is right only for two classes.",
            edits={"len(labels)": "2"},
        ),
        Mistake(
            "caps_sum_to_C",
            "Your caps add up to C. It is their mean that should be C.",
            edits={" * len(y)": ""},
        ),
        Mistake(
            "common_class_favoured",
            "Your caps grow with the size of the class. The rarer a class, the harder each of its "
            "rows must be allowed to push.",
            edits={"total / counts[class_of]": "C * counts[class_of] * len(labels) / len(y)"},
            forms=[{"total / counts[class_of]": "C * counts[class_of] / len(y)"}],
        ),
        Mistake(
            "largest_class_keeps_C",
            "Your classes have equal totals, but the commonest keeps the cap C, so the mean is "
            "above C.",
            edits={"len(y) / len(labels)": "counts.max()"},
        ),
        Mistake(
            "C_left_out",
            "Your caps have the mean 1, whatever C is.",
            edits={"C * len(y)": "len(y)"},
        ),
    ],
)

_KNOCK_OUT = Exercise(
    reference.knock_out,
    section="More than two classes",
    cases=cases.duel_cases,
    parts=[Part("the winners", 2, ["result"])],
    hints=[
        "Take one row at a time. The classes that are left are always a run of neighbours, so two "
        "numbers describe them: the lowest and the highest.",
        "You need the column of a duel (i, j). No formula is called for: list the pairs in the "
        "docstring's order, and look the pair up.",
        "While the two numbers differ, read their duel's score, and move the loser's end inwards.",
    ],
    mistakes=[
        Mistake(
            "loser_stays",
            "These are the classes that are left if the winner of each duel leaves. A score above "
            "0 is a win for the lower class, so the higher one goes.",
            edits={"] > 0": "] <= 0"},
            forms=[{"] > 0": "] < 0"}],
        ),
        Mistake(
            "zero_wins_for_lower",
            "You differ only where a score is exactly 0. That is a win for the higher class.",
            edits={"] > 0": "] >= 0"},
        ),
        Mistake(
            "columns_in_other_order",
            "These are the winners if the columns ran (0, 1), (0, 2), (1, 2), (0, 3), … In fact "
            "all the duels of class 0 come first.",
            edits={
                "for i in range(classes) for j in range(i + 1, classes)": "for j in range(classes)"
                " for i in range(j)"
            },
        ),
        Mistake(
            "votes_counted",
            "These are the classes with the most wins. A knock-out reads only the duels between "
            "the lowest and the highest class that are still in.",
            body="first, second = np.triu_indices(classes, 1)\n"
            "winners = np.where(scores > 0, first, second)\n"
            "return np.array([np.bincount(row).argmax() for row in winners])",
        ),
        Mistake(
            "one_duel_short",
            "These are the results of stopping while two classes are left, and taking the lower.",
            edits={"low < high": "low < high - 1"},
        ),
    ],
)

_LOSSES = "targets * np.logaddexp(0, -z) + (1 - targets) * np.logaddexp(0, z)"
_TARGETS = "(positives + 1) / (positives + 2), 1 / (negatives + 2)"
_PLATT = Exercise(
    reference.platt_loss,
    section="Scores are not probabilities",
    cases=cases.platt_cases,
    parts=[Part("the loss", 2, ["result"])],
    hints=[
        "Take the positive rows, add one imagined positive and one imagined negative, and ask what "
        "share is positive. Then ask the very same of the negative rows.",
        "With z = A f + B, show that −log p = log(1 + exp(−z)). Then simplify −log(1 − p) in the "
        "same way, so that p itself is never computed.",
        "`np.logaddexp(0, z)` is log(1 + exp(z)), without overflow.",
    ],
    mistakes=[
        Mistake(
            "hard_targets",
            "That is the loss for targets of 1 and 0. Platt's lie a little inside them.",
            edits={_TARGETS: "1, 0"},
        ),
        Mistake(
            "all_rows_counted",
            "That is the loss if both targets are worked out from all N rows. Each comes from the "
            "size of its own class.",
            edits={"np.sum(y > 0), np.sum(y < 0)": "len(y), len(y)"},
        ),
        Mistake(
            "negative_target_mirrored",
            "That is the loss if the two targets add up to 1. They do so only when the classes "
            "are equally common.",
            edits={"1 / (negatives + 2)": "1 / (positives + 2)"},
            rare=True,
        ),
        Mistake(
            "negative_target_high",
            "That is the loss if negative rows have a target near 1. A target is a probability of "
            "being *positive*.",
            edits={"1 / (negatives + 2)": "(negatives + 1) / (negatives + 2)"},
            rare=True,
        ),
        Mistake(
            "sigmoid_reversed",
            "That is the loss for 1 − p in the place of p. Our p rises with A f + B.",
            edits={"A * scores + B": "-(A * scores + B)"},
        ),
        Mistake(
            "summed",
            "That is the sum over the rows, not the mean.",
            edits={"np.mean(losses)": "np.sum(losses)"},
        ),
        Mistake(
            "overflow",
            "Your loss is not finite when the sigmoid is steep. There an exponential overflows, "
            "or p rounds to 0 or 1. Simplify log p and log(1 − p) on paper first.",
            edits={
                _LOSSES: "-targets * np.log(1 / (1 + np.exp(-z)))"
                " - (1 - targets) * np.log(1 - 1 / (1 + np.exp(-z)))"
            },
        ),
    ],
)

_NYSTROEM = Exercise(
    reference.nystroem_features,
    section="Too many rows for a Gram matrix",
    cases=cases.nystroem_cases,
    rule=SameProducts,
    returns=[PRODUCTS],
    parts=[Part("the features", 2, [PRODUCTS])],
    forbidden=["sklearn"],
    hints=[
        "Try features of the form `K_rows @ R`. Their dot products hold R Rᵀ in the middle. What "
        "must that equal?",
        "The inverse is V diag(1/λ) Vᵀ. Split it into a matrix times its own transpose, by giving "
        "each side the same share of 1/λ.",
        "`values, V = np.linalg.eigh(K_landmarks)` has an eigenvector in each column of `V`. Keep "
        "the columns whose value passes the docstring's test, and rescale each.",
    ],
    mistakes=[
        Mistake(
            "no_square_root",
            "Your dot products hold the inverse twice, once from each side. Each side should "
            "bring half of it.",
            edits={"np.sqrt(values[keep])": "values[keep]"},
        ),
        Mistake(
            "not_inverted",
            "Your dot products hold the landmarks' Gram matrix in the middle, where its inverse "
            "belongs.",
            edits={"/ np.sqrt": "* np.sqrt"},
        ),
        Mistake(
            "plain_likenesses",
            "Your dot products are those of `K_rows` itself. Landmarks that are alike are then "
            "counted twice, which the inverse in the middle is there to undo.",
            body="return K_rows",
        ),
        Mistake(
            "not_finite",
            "Some of your features are not numbers. Do you take the root of, or divide by, an "
            "eigenvalue that should count as 0? Rounding can leave one just below 0.",
            edits={"1e-10 * values.max()": "-np.inf"},
            symptom="not_finite",
        ),
        Mistake(
            "depends_on_company",
            "A row's features change with the rows that come with it, so a new row would not be "
            "measured like the training rows. Work out the map from `K_landmarks` alone.",
            edits={"return K_rows": "return (K_rows - K_rows.mean(axis=0))"},
            symptom="depends_on_company",
        ),
    ],
)

EXERCISES = [_FOLDS, _HELD_OUT, _LEAK, _BALANCED_ACCURACY, _CAPS, _KNOCK_OUT, _PLATT, _NYSTROEM]
