"""The answers of lesson 11."""

from collections.abc import Callable

import numpy as np


def deal_folds(y: np.ndarray, k: int) -> np.ndarray:
    """Each row's fold, with every class shared out as evenly as it can be.

    y: (N,) labels, which are any whole numbers, in any order. A class may have under k rows.
    k: the number of folds, from 2 to N.
    Returns an (N,) array of whole numbers from 0 to k - 1. Any two folds differ by at most
    one row of each class, and by at most one row in all.
    """
    ### BEGIN SOLUTION
    # Sort the pack by class, and deal it round the table without a pause.
    folds = np.empty(len(y), dtype=int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % k
    return folds
    ### END SOLUTION


def held_out_scores(
    train: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """Each row's score, from a scaler and a machine that were fitted without its fold.

    train: `train(X, y)` takes standardised rows, and returns a function that takes (M, D)
        standardised rows and gives their (M,) scores.
    X: (N, D) rows, not yet standardised. Use the standard deviation that `np.std` gives.
        Where that is 0, centre the feature but do not divide it.
    y: (N,) labels, each -1 or +1.
    folds: (N,) each row's fold, from 0 to k - 1. None is empty, and k is at least 2.
    Returns an (N,) array, in the order of the rows of X.
    """
    ### BEGIN SOLUTION
    scores = np.zeros(len(y))
    for fold in np.unique(folds):
        held = folds == fold
        mean, spread = X[~held].mean(axis=0), X[~held].std(axis=0)
        Z = (X - mean) / np.where(spread > 0, spread, 1)
        score = train(Z[~held], y[~held])
        scores[held] = score(Z[held])
    return scores
    ### END SOLUTION


def prediction_leak() -> tuple[int, int]:
    """Two accuracies, each 0, 50 or 100: by this cross-validation, and on new rows."""
    ### BEGIN SOLUTION
    return 100, 50
    ### END SOLUTION


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """The accuracy to expect if every class that occurs in y were equally common.

    y: (N,) true labels, which are any whole numbers.
    predicted: (N,) predicted labels. They may miss a class, or name one that is not in y.
    Returns a number from 0 to 1.
    """
    ### BEGIN SOLUTION
    recalls = [np.mean(predicted[y == label] == label) for label in np.unique(y)]
    return float(np.mean(recalls))
    ### END SOLUTION


def class_caps(y: np.ndarray, C: float) -> np.ndarray:
    """A cap for each row, such that every class has the same total.

    y: (N,) labels, which are any whole numbers. There may be more than two classes.
    C: what the mean of the N caps must be.
    Returns an (N,) array, in which rows of one class have one cap.
    """
    ### BEGIN SOLUTION
    labels, class_of, counts = np.unique(y, return_inverse=True, return_counts=True)
    total = C * len(y) / len(labels)
    return total / counts[class_of]
    ### END SOLUTION


def knock_out(scores: np.ndarray, classes: int) -> np.ndarray:
    """The class that is left, when the lowest and the highest keep duelling for their place.

    scores: (N, classes * (classes - 1) / 2), with a column for each duel, in the order
        (0, 1), (0, 2), ..., (1, 2), (1, 3), ... A score above 0 is a win for the lower
        class of the two, and any other score is a win for the higher.
    classes: how many there are, 2 or more.
    Returns an (N,) array of labels, from 0 to classes - 1.
    """
    ### BEGIN SOLUTION
    duels = [(i, j) for i in range(classes) for j in range(i + 1, classes)]
    winners = []
    for row in scores:
        low, high = 0, classes - 1
        while low < high:
            if row[duels.index((low, high))] > 0:
                high -= 1
            else:
                low += 1
        winners.append(low)
    return np.array(winners)
    ### END SOLUTION


def platt_loss(A: float, B: float, scores: np.ndarray, y: np.ndarray) -> float:
    """The mean cross-entropy between Platt's targets and the sigmoid of A * scores + B.

    A, B: the sigmoid's slope and offset. A * scores + B may run into the thousands.
    scores: (N,) held-out scores.
    y: (N,) labels, each -1 or +1.
    Returns a finite number.
    """
    ### BEGIN SOLUTION
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    z = A * scores + B
    # -log(p) is log(1 + exp(-z)), and -log(1 - p) is log(1 + exp(z)).
    losses = targets * np.logaddexp(0, -z) + (1 - targets) * np.logaddexp(0, z)
    return float(np.mean(losses))
    ### END SOLUTION


def nystroem_features(K_rows: np.ndarray, K_landmarks: np.ndarray) -> np.ndarray:
    """Features whose dot products are Nyström's approximation of the kernel.

    K_rows: (N, M) kernel values between N rows and M landmarks. A row must get the same
        features whichever other rows come with it.
    K_landmarks: (M, M) Gram matrix of the landmarks, some of which may be equal. An
        eigenvalue below 1e-10 times the largest counts as 0.
    Returns an array of N rows and at most M columns. Many are right.
    """
    ### BEGIN SOLUTION
    values, vectors = np.linalg.eigh(K_landmarks)
    keep = values > 1e-10 * values.max()
    return K_rows @ vectors[:, keep] / np.sqrt(values[keep])
    ### END SOLUTION


def nested_predictions(
    train: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray, settings: list
) -> tuple[np.ndarray, list]:
    """Each row's label, from a search and a final fit that both did without its fold.

    train: `train(X, y, setting)` returns a function from (M, D) rows to their (M,) labels.
        It does its own scaling.
    X: (N, D) rows.
    y: (N,) labels.
    folds: (N,) each row's fold, from 0 to k - 1. None is empty, and k is at least 3.
        Make no new folds: a search cross-validates over those that it is allowed to see.
    settings: what to try. A search picks the one that gets the most held-out rows right,
        and in a tie the earliest.
    Returns (predicted, chosen): an (N,) array, and the setting used for each of the k folds.
    """

    ### BEGIN SOLUTION
    def rows_right(setting: object, allowed: np.ndarray) -> int:
        right = 0
        for inner in np.unique(folds[allowed]):
            held = folds == inner
            predict = train(X[allowed & ~held], y[allowed & ~held], setting)
            right += np.sum(predict(X[held]) == y[held])
        return right

    predicted, chosen = np.empty_like(y), []
    for outer in np.unique(folds):
        rest = folds != outer
        results = [rows_right(setting, rest) for setting in settings]
        best = settings[np.argmax(results)]
        predicted[~rest] = train(X[rest], y[rest], best)(X[~rest])
        chosen.append(best)
    return predicted, chosen
    ### END SOLUTION
