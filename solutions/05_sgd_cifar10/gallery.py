# ruff: noqa: NPY002
import itertools
import random

import numpy as np

from autograder.lessons.gallery import Gallery
from course_lib.reference.hinge_loss import add_bias_column

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("preprocess")
def with_lesson_one(X, mean):
    return add_bias_column(X.astype(float) - mean[None, :])


@right("preprocess")
def filled_in_single_precision(X, mean):
    out = np.ones((len(X), len(mean) + 1), np.float32)
    out[:, :-1] = X
    out[:, :-1] -= mean
    return out


@wrong("preprocess", "own_mean")
def centres_on_itself(X, mean):
    return add_bias_column(X - np.mean(X, 0))


@wrong("preprocess")
def centres_the_ones_too(X, mean):
    return add_bias_column(X) - np.append(mean, 1)


@wrong("preprocess")
def copies_only_bytes(X, mean):
    X = np.asarray(X, float)
    X -= mean
    return add_bias_column(X)


@right("predict")
def float_labels(W, X):
    labels = np.zeros(X.shape[0])
    for i in range(len(X)):
        labels[i] = np.argmax(X[i].dot(W))
    return labels


@right("predict")
def by_sorting(W, X):
    return np.argsort(W.T @ X.T, axis=0)[-1].tolist()


@right("predict")
def with_matrices(W, X):
    return (np.matrix(X) * np.matrix(W)).argmax(1)


@wrong("predict")
def by_comparing(W, X):
    scores = (X @ W).astype(np.float32)
    return np.where(scores == scores.max(1, keepdims=True))[1]


@wrong("predict", "negative_scores_ignored")
def searches_from_zero(W, X):
    return [max([(0, 0), *((s, j) for j, s in enumerate(row))])[1] for row in X @ W]


@wrong("predict")
def ten_classes(W, X):
    return (X @ W)[:, :10].argmax(1)


@wrong("predict", "largest_in_size")
def largest_in_size(W, X):
    return np.abs(X @ W).argmax(1)


@wrong("predict")
def whole_scores(W, X):
    return (X @ W).astype(int).argmax(1)


@wrong("predict", "classes_from_one")
def counts_from_one(W, X):
    return (X @ W).argmax(1) + 1


@wrong("predict", "bias_added_again")
def adds_a_second_bias(W, X):
    return (add_bias_column(X) @ W).argmax(1)


@wrong("predict")
def leaves_out_the_bias(W, X):
    return (X[:, :-1] @ W[:-1]).argmax(1)


def drawing(draw):
    """A right loop around `draw(N, batch_size, rng)`, which yields each step's rows."""

    def train_sgd(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
        W, losses = W.copy(), []
        for rows in itertools.islice(draw(len(X), batch_size, rng), num_iters):
            loss, dW = loss_fn(W, X[rows], y[rows], reg)
            W -= learning_rate * dW
            losses.append(loss)
        return W, np.array(losses)

    train_sgd.__name__ = draw.__name__
    return train_sgd


@right("train_sgd")
@drawing
def global_without_replacement(N, size, rng):
    while True:
        yield np.random.choice(N, min(size, N), replace=False)


@right("train_sgd")
@drawing
def standard_library_sorted(N, size, rng):
    while True:
        yield sorted(random.sample(range(N), size))


@right("train_sgd")
@drawing
def shuffled_passes(N, size, rng):
    while True:
        yield from np.split(rng.permutation(N), range(size, N, size))


@right("train_sgd")
@drawing
def shuffled_once_and_evenly_split(N, size, rng):
    return itertools.cycle(np.array_split(rng.permutation(N), N // size))


@right("train_sgd")
@drawing
def fresh_unseeded_generator(N, size, rng):
    while True:
        yield np.random.default_rng().choice(N, size)


@right("train_sgd")
@drawing
def mask_without_repeats(N, size, rng):
    while True:
        yield rng.permutation(N) < size


@wrong("train_sgd", "rows_left_out", score=4)
@drawing
def shuffles_the_first_rows(N, size, rng):
    while True:
        yield rng.permutation(size)


@wrong("train_sgd", "rows_run_out")
@drawing
def one_epoch_only(N, size, rng):
    order = rng.permutation(N)
    for start in itertools.count(0, size):
        yield order[start : start + size]


@wrong("train_sgd", "same_batch", score=4)
@drawing
def reseeds_in_the_loop(N, size, rng):
    while True:
        np.random.seed(231)
        yield np.random.choice(N, size)


@wrong("train_sgd", "neighbours")
@drawing
def random_slice(N, size, rng):
    while True:
        yield (rng.integers(N) + np.arange(size)) % N


@wrong("train_sgd", "end_left_out")
@drawing
def counts_rows_from_one(N, size, rng):
    while True:
        yield np.random.randint(1, N, size)


@wrong("train_sgd", "batch_size_unused")
@drawing
def mask_drops_repeats(N, size, rng):
    while True:
        yield np.isin(np.arange(N), rng.integers(N, size=size))


@wrong("train_sgd")
@drawing
def favours_the_first_row(N, size, rng):
    while True:
        yield [0, *rng.integers(N, size=size - 1)]


@right("train_sgd")
def chatty(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    losses = np.zeros(num_iters)
    X_batch, y_batch = np.empty((batch_size, X.shape[1]), np.float32), np.empty(batch_size, int)
    for it in range(num_iters):
        rows = rng.choice(len(y), batch_size)
        X_batch[:], y_batch[:] = X[rows, :], y[rows]
        losses[it] = loss_fn(W, X_batch, y_batch, reg=reg)[0]
        step = loss_fn(W=W, X_batch=X_batch, y_batch=y_batch, reg=reg)[1]
        step *= -learning_rate
        W = W + step
        if it % (num_iters // 2) == 0:
            print("on all the data:", loss_fn(W, X, y, reg)[0])
    return [W, losses]


@wrong("train_sgd", "uphill", "drawn_separately", score=1)
def two_mistakes(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    losses = []
    for _ in range(num_iters):
        loss, dW = loss_fn(W, rng.choice(X, batch_size), rng.choice(y, batch_size), reg)
        W, losses = W + dW * learning_rate, [*losses, loss]
    return W, losses


@wrong("train_sgd")
def draws_from_its_last_batch(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    losses = []
    for _ in range(num_iters):
        rows = rng.choice(len(X), batch_size)
        X, y = X[rows], y[rows]
        loss, dW = loss_fn(W, X, y, reg)
        W, losses = W - dW * learning_rate, [*losses, loss]
    return W, losses


@wrong("train_sgd", score=3)
def decays_unasked(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    losses = []
    for it in range(num_iters):
        rows = rng.choice(len(X), batch_size)
        loss, dW = loss_fn(W, X[rows], y[rows], reg)
        W, losses = W - dW * learning_rate * 0.95 ** (it // 100), [*losses, loss]
    return W, losses


@wrong("train_sgd")
def samples_as_columns(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    rows = rng.choice(X.shape[1], batch_size)
    return loss_fn(W, X[:, rows], y[rows], reg)


@wrong("train_sgd", "step_count")
def returns_inside_the_loop(loss_fn, W, X, y, *, learning_rate, reg, num_iters, batch_size, rng):
    for _ in range(num_iters):
        rows = rng.choice(len(X), batch_size)
        loss, dW = loss_fn(W, X[rows], y[rows], reg)
        return W - learning_rate * dW, [loss]


@right("prediction_critical_rate")
def from_the_factor():
    return 2 / (2 * 50)


@wrong("prediction_critical_rate", "factor_zero")
def where_the_sign_flips():
    return 1 / (2 * 50)


@right("best_setting")
def last_of_the_best(accuracies, learning_rates, regs):
    best, chosen = -1, None
    for (i, j), accuracy in np.ndenumerate(accuracies):
        if accuracy >= best:
            best, chosen = accuracy, [learning_rates[i], regs[j]]
    return chosen


@right("best_setting")
def nan_as_zero(accuracies, learning_rates, regs):
    i, j = divmod(np.nan_to_num(accuracies).argmax(), len(regs))
    return float(learning_rates[i]), float(regs[j])


@wrong("best_setting")
def builtin_max_keeps_a_leading_nan(accuracies, learning_rates, regs):
    pairs = itertools.product(learning_rates, regs)
    return max(zip(accuracies.flat, pairs, strict=True))[1]


@wrong("best_setting")
def divides_by_the_rows(accuracies, learning_rates, regs):
    i, j = divmod(np.nanargmax(accuracies), len(learning_rates))
    return learning_rates[i], regs[j]


@wrong("preprocess")
def widens_the_bytes_to_integers(X, mean):
    return add_bias_column(X.astype(int) - mean)


@wrong("predict")
def adds_up_the_winners(W, X):
    scores = X @ W
    return ((scores == scores.max(1, keepdims=True)) @ np.arange(1, W.shape[1] + 1)) - 1


@wrong("predict")
def through_probabilities(W, X):
    return np.exp(X @ W).argmax(1)


@wrong("predict")
def searches_from_a_low_number(W, X):
    return [max([(-1e9, 0), *((s, j) for j, s in enumerate(row))])[1] for row in X @ W]


@wrong("predict")
def squeezes_the_scores(W, X):
    return np.squeeze(X @ W).argmax(-1)


@wrong("best_setting")
def row_by_row(accuracies, learning_rates, regs):
    columns = np.nanargmax(accuracies, axis=1)
    i = accuracies[range(len(columns)), columns].argmax()
    return learning_rates[i], regs[columns[i]]


@wrong("best_setting")
def takes_close_for_equal(accuracies, learning_rates, regs):
    i, j = np.argwhere(np.isclose(accuracies, np.nanmax(accuracies)))[0]
    return learning_rates[i], regs[j]


BUDGET = "descend_on_budget"


def path_of(gradient, W, rates):
    W, path = W.copy(), []
    for rate in rates:
        W -= rate * gradient(W)
        path.append(W.copy())
    return np.array(path)


def falling(reg, steps):
    return 0.5 / reg / np.arange(1, steps + 1)


@right(BUDGET)
def later_weights_count_more(gradient, W, reg, steps):
    return np.average(path_of(gradient, W, falling(reg, steps)), axis=0, weights=range(steps))


@right(BUDGET)
def mean_of_the_last_tenth(gradient, W, reg, steps):
    return path_of(gradient, W, falling(reg, steps))[-steps // 10 :].mean(axis=0).tolist()


@right(BUDGET)
def fading_mean_of_the_pushes(gradient, W, reg, steps):
    pushes, smoothed = 0, 0
    for t in range(1, steps + 1):
        pushes = pushes + gradient(W) - 2 * reg * W
        W = -pushes / (2 * reg * t)
        smoothed = 0.98 * smoothed + 0.02 * W
    return smoothed


@right(BUDGET)
def twice_the_rate_and_a_weighted_mean(gradient, W, reg, steps):
    mean = W
    for t in range(steps):
        W = W - gradient(W) / (reg * (t + 2))
        mean = mean + 2 / (t + 2) * (W - mean)
    return mean


@wrong(BUDGET, "last_weights", score=2)
def schedule_alone(gradient, W, reg, steps):
    return path_of(gradient, W, falling(reg, steps))[-1]


@wrong(BUDGET, "mean_of_all", score=2)
def averages_everything(gradient, W, reg, steps):
    return path_of(gradient, W, falling(reg, steps)).mean(axis=0)


@wrong(BUDGET, "constant_rate", score=0)
def one_small_rate(gradient, W, reg, steps):
    return path_of(gradient, W, [0.5 / reg / steps] * steps)[steps // 2 :].mean(axis=0)


@wrong(BUDGET, score=0)
def stages_that_suit_one_problem(gradient, W, reg, steps):
    return path_of(gradient, W, np.repeat([0.3, 0.03, 0.003], steps // 3))[-50:].mean(axis=0)


@wrong(BUDGET, "over_budget", score=0)
def asks_twice_in_each_step(gradient, W, reg, steps):
    return later_weights_count_more(lambda W: (gradient(W) + gradient(W)) / 2, W, reg, steps)
