"""The challenge of lesson 11: nested cross-validation."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.in_practice import Nested
from course_lib.reference import in_practice as reference


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    """The labels are noise, so that the winner of a search changes with the rows that it sees."""

    def case(description: str, sizes: list[int], settings: list[int]) -> Case:
        folds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        X, y = rng.normal(size=(len(folds), 2)).round(4), rng.choice([-1, 1], len(folds))
        return Case(
            f"{description}. `train` lets nearest neighbours vote, and `setting` is how many",
            {"X": X, "y": y, "folds": folds, "settings": settings},
        )

    yield case("three folds of three rows", [3, 3, 3], [3, 1])
    yield case("one setting", [5, 5, 5], [3])
    # A vote among more neighbours than there are rows is a vote among all of them.
    yield case("the settings always tie", [4, 4, 4], [15, 19, 13, 17])
    yield case("five folds", [6, 6, 6, 6, 6], [5, 1, 7, 3])
    for sizes in ([2, 14, 1, 9, 3], [12, 1, 2, 10], [1, 1, 16, 2, 8], [15, 2, 1, 1, 7]):
        yield case(f"folds of {sizes} rows", sizes, [1, 7, 3, 5])


EXERCISES = [
    Exercise(
        reference.nested_predictions,
        section="Challenge",
        challenge=True,
        cases=_cases,
        rule=Nested,
        returns=["array of predictions", "list of settings"],
        parts=[
            Part("the settings", 2, ["list of settings"]),
            Part("the predictions", 1, ["array of predictions"]),
        ],
        hints=[
            "Write the whole recipe as if one fold did not exist: search, choose, fit. Then let "
            "each fold in turn be that one.",
            "While fold 0 is set aside, the search holds out fold 1 and trains on the folds from "
            "2 on, then holds out fold 2, and so on. That makes three loops, one inside another.",
            "Count the rows that are right over all the inner folds together. Then train once "
            "more, with the winner, on everything but the fold that was set aside.",
        ],
        mistakes=[
            Mistake(
                "one_search_for_all",
                "These are the results of one search over all the folds. Every row has then "
                "helped to choose the setting that it is judged with.",
                edits={"rows_right(setting, rest)": "rows_right(setting, folds >= 0)"},
            ),
            Mistake(
                "search_trains_on_outer_fold",
                "These are the results if the search trains on the fold that was set aside. That "
                "fold must be missing from its training rows too.",
                edits={"X[allowed & ~held], y[allowed & ~held]": "X[~held], y[~held]"},
            ),
            Mistake(
                "chosen_by_outer_fold",
                "These are the settings that do best on the very fold that they are to predict.",
                edits={
                    "rows_right(setting, rest)": "np.sum(train(X[rest], y[rest], setting)"
                    "(X[~rest]) == y[~rest])"
                },
            ),
            Mistake(
                "folds_count_alike",
                "These are the winners by the mean of the folds' accuracies. The docstring counts "
                "rows, which differs when the folds are not of one size.",
                edits={"np.sum(predict": "np.mean(predict"},
            ),
            Mistake(
                "tie_goes_to_last",
                "Where settings tie, you take the last of them. The docstring asks for the first.",
                edits={"settings[np.argmax(results)]": "settings[::-1][np.argmax(results[::-1])]"},
            ),
            Mistake(
                "final_fit_on_everything",
                "These are the predictions of a final machine that was trained on all the rows, "
                "among them those that it predicts.",
                edits={"train(X[rest], y[rest], best)": "train(X, y, best)"},
            ),
        ],
    )
]
