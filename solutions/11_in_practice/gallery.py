from collections import Counter
from itertools import combinations

import numpy as np
from scipy.special import log_expit
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("deal_folds")
def to_the_emptiest_fold(y, k):
    folds, sizes = [0] * len(y), [0] * k
    for label in set(y):
        for row in np.flatnonzero(y == label):
            folds[row] = sizes.index(min(sizes))
            sizes[folds[row]] += 1
    return folds


@right("deal_folds")
def shuffled_and_as_floats(y, k):
    order = np.lexsort((np.random.default_rng(1).random(len(y)), y))
    folds = np.zeros(len(y))
    for fold in range(k):
        folds[order[fold::k]] = fold
    return folds


@wrong("deal_folds", "leftovers_pile_up", score=1)
def each_class_split_alone(y, k):
    folds = np.zeros(len(y), int)
    for label in np.unique(y):
        for fold, rows in enumerate(np.array_split(np.flatnonzero(y == label), k)):
            folds[rows] = fold
    return folds


@wrong("deal_folds", "classes_uneven", score=1)
def in_blocks(y, k):
    return np.arange(len(y)) * k // len(y)


@wrong("deal_folds", "no_such_fold", score=0)
def the_order_itself(y, k):
    return np.argsort(y)


@right("held_out_scores")
def with_a_scaler(train, X, y, folds):
    scores = np.empty(len(X))
    for fold in range(max(folds) + 1):
        seen, held = np.where(folds != fold)[0], np.where(folds == fold)[0]
        scaler = StandardScaler().fit(X[seen])
        scores[held] = train(scaler.transform(X[seen]), y[seen])(scaler.transform(X[held]))
    return scores


@right("held_out_scores")
def row_by_row(train, X, y, folds):
    machines = {}
    for fold in set(folds):
        rows = X[folds != fold]
        mu, sd = np.mean(rows, 0), np.std(rows, 0)
        sd[sd == 0] = 1
        machines[fold] = mu, sd, train(X=(rows - mu) / sd, y=y[folds != fold])
    chosen = (machines[fold] for fold in folds)
    return [score([(x - mu) / sd])[0] for x, (mu, sd, score) in zip(X, chosen, strict=True)]


@wrong("held_out_scores", "scaler_saw_everything")
def scaled_first(train, X, y, folds):
    X, scores = StandardScaler().fit_transform(X), np.zeros(len(y))
    for f in set(folds):
        scores[folds == f] = train(X[folds != f], y[folds != f])(X[folds == f])
    return scores


@wrong("held_out_scores", "fold_scaled_by_itself")
def fit_transform_twice(train, X, y, folds):
    scale, scores = StandardScaler().fit_transform, np.zeros(len(y))
    for f in set(folds):
        scores[folds == f] = train(scale(X[folds != f]), y[folds != f])(scale(X[folds == f]))
    return scores


@wrong("held_out_scores", "in_fold_order")
def appended(train, X, y, folds):
    scores = []
    for f in sorted(set(folds)):
        scale = StandardScaler().fit(X[folds != f]).transform
        scores.extend(train(scale(X[folds != f]), y[folds != f])(scale(X[folds == f])))
    return scores


@right("prediction_leak")
def as_a_list():
    return [100.0, 50.0]


@right("prediction_leak")
def with_per_cent_signs():
    return "100%", "50%"


@right("prediction_leak")
def as_shares():
    return 1.0, 0.5


@wrong("prediction_leak", "folds_trusted")
def a_coin_both_times():
    return 50, 50


@right("balanced_accuracy")
def by_weighting_rows(y, predicted):
    sizes = Counter(y)
    return np.average(y == predicted, weights=[1 / sizes[label] for label in y])


@wrong("balanced_accuracy", "plain_accuracy")
def hits_over_rows(y, predicted):
    return sum(y == predicted) / len(y)


@wrong("balanced_accuracy")
def only_plus_and_minus(y, predicted):
    return (np.mean(predicted[y == 1] == 1) + np.mean(predicted[y == -1] == -1)) / 2


@wrong("balanced_accuracy", score=0)
def from_the_library(y, predicted):
    return balanced_accuracy_score(y, predicted)


@right("class_caps")
def inverse_sizes_rescaled(y, C):
    caps = 1 / (y[:, None] == y).sum(axis=1)
    return C * caps / caps.mean()


@right("class_caps")
def with_a_counter(y, C):
    sizes = Counter(y.tolist())
    return [len(y) * C / len(sizes) / sizes[label] for label in y]


@wrong("class_caps", "classes_not_counted")
def over_the_share(y, C):
    return np.array([C / np.mean(y == label) for label in y])


@wrong("class_caps", "always_two_classes")
def half_each(y, C):
    return np.array([0.5 * C / np.mean(y == label) for label in y])


@right("knock_out")
def all_rows_at_once(scores, classes):
    i, j = np.zeros(len(scores), int), np.full(len(scores), classes - 1)
    for _ in range(classes - 1):
        column = i * classes - i * (i + 1) // 2 + j - i - 1
        lower_wins = scores[np.arange(len(scores)), column] > 0
        i, j = i + ~lower_wins, j - lower_wins
    return i


@right("knock_out")
def popping_a_list(scores, classes):
    winners = []
    for row in scores:
        result = dict(zip(combinations(range(classes), 2), row, strict=True))
        left = list(range(classes))
        while len(left) > 1:
            left.pop(-1 if result[left[0], left[-1]] > 0 else 0)
        winners += left
    return winners


@wrong("knock_out")
def winner_meets_the_next(scores, classes):
    winners, pairs = [], list(combinations(range(classes), 2))
    for row in scores:
        best = 0
        for other in range(1, classes):
            best = best if row[pairs.index((best, other))] > 0 else other
        winners.append(best)
    return winners


@wrong("knock_out", "zero_wins_for_lower")
def higher_needs_a_negative(scores, classes):
    winners, pairs = [], list(combinations(range(classes), 2))
    for row in scores:
        left = list(range(classes))
        while len(left) > 1:
            left.pop(0 if row[pairs.index((left[0], left[-1]))] < 0 else -1)
        winners += left
    return winners


@right("platt_loss")
def with_one_logarithm(A, B, scores, y):
    total = 0
    for f, label in zip(scores, y, strict=True):
        t = ((label == 1) * np.sum(y == label) + 1) / (np.sum(y == label) + 2)
        z = A * f + B
        total += max(z, 0) + np.log1p(np.exp(-abs(z))) - t * z
    return total / len(y)


@right("platt_loss")
def with_log_expit(A, B, scores, y):
    doubt = 1 / (np.where(y == 1, sum(y == 1), sum(y == -1)) + 2)
    z = y * (A * scores + B)
    return -np.mean((1 - doubt) * log_expit(z) + doubt * log_expit(-z))


@wrong("platt_loss", "hard_targets")
def logistic_regression(A, B, scores, y):
    return np.logaddexp(0, -y * (A * scores + B)).mean()


@wrong("platt_loss", "overflow")
def as_on_the_page(A, B, scores, y):
    t = np.where(y == 1, 1 - 1 / (sum(y == 1) + 2), 1 / (sum(y == -1) + 2))
    p = 1 / (1 + np.exp(-A * scores - B))
    return -np.mean(t * np.log(p) + (1 - t) * np.log(1 - p))


@right("nystroem_features")
def symmetric_root(K_rows, K_landmarks):
    U, s, Vt = np.linalg.svd(K_landmarks)
    roots = [value**-0.5 if value >= 1e-10 * s[0] else 0 for value in s]
    return K_rows @ U @ np.diag(roots) @ Vt


@right("nystroem_features")
def cholesky_with_a_ridge(K_rows, K_landmarks):
    ridge = 1e-12 * K_landmarks.max() * np.eye(len(K_landmarks))
    return np.linalg.solve(np.linalg.cholesky(K_landmarks + ridge), K_rows.T).T


@wrong("nystroem_features", "no_square_root")
def the_coefficients(K_rows, K_landmarks):
    return K_rows @ np.linalg.pinv(K_landmarks, 1e-10)


@wrong("nystroem_features", "depends_on_company")
def factorises_the_result(K_rows, K_landmarks):
    U, s, _ = np.linalg.svd(K_rows @ np.linalg.pinv(K_landmarks, 1e-10) @ K_rows.T)
    return (U * s**0.5)[:, : len(K_landmarks)]


@wrong("nystroem_features")
def with_a_fixed_threshold(K_rows, K_landmarks):
    values, V = np.linalg.eigh(K_landmarks)
    return K_rows @ V / np.sqrt(np.maximum(values, 1e-10))


@right("nested_predictions")
def cross_validation_of_a_search(train, X, y, folds, settings):
    def held_out(fit, X, y, folds):
        labels = np.zeros(len(y))
        for f in sorted(set(folds)):
            labels[folds == f] = fit(X[folds != f], y[folds != f], folds[folds != f])(X[folds == f])
        return labels

    def search(X, y, folds):
        def accuracy(s):
            return np.mean(held_out(lambda X, y, _: train(X, y, s), X, y, folds) == y)

        chosen.append(max(settings, key=accuracy))
        return train(X, y, chosen[-1])

    chosen = []
    return held_out(search, X, y, folds), chosen


@wrong("nested_predictions", "one_search_for_all")
def not_nested(train, X, y, folds, settings):
    table = np.zeros((len(settings), len(y)))
    for row, setting in zip(table, settings, strict=True):
        for f in set(folds):
            row[folds == f] = train(X[folds != f], y[folds != f], setting)(X[folds == f])
    best = (table == y).sum(axis=1).argmax()
    return table[best], [settings[best]] * len(set(folds))
