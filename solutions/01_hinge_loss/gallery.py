import math

import numpy as np
from scipy.special import logsumexp

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("add_bias_column")
def with_c(X):
    return np.c_[X, np.ones(len(X))]


@right("add_bias_column")
def as_lists(X):
    return [[*row, 1] for row in X]


@right("add_bias_column")
def padded(X):
    return np.pad(X, ((0, 0), (0, 1)), constant_values=1)


@wrong("add_bias_column", "ones_first")
def inserted_in_front(X):
    return np.insert(X, 0, 1, axis=1)


@wrong("add_bias_column", "flat_ones")
def flat(X):
    return np.concatenate([X, np.ones(len(X))], axis=1)


@wrong("add_bias_column")
def rounds_to_whole_numbers(X):
    out = np.ones((len(X), X.shape[1] + 1), int)
    out[:, :-1] = X
    return out


@right("hinge_loss_single")
def subtracts_delta(scores, label, delta=1.0):
    return np.maximum(0, scores - scores[label] + delta).sum() - delta


@right("hinge_loss_single")
def renames_and_prints(s, y, margin=1):
    print("scores", s, np.float64(1) / 0)
    return sum(max(0, rival - s[y] + margin) for rival in np.delete(s, y))


@right("hinge_loss_single")
def single_precision(scores, label, delta=1.0):
    terms = (scores - scores[label] + delta).astype(np.float32).clip(0)
    terms[label] = 0
    return terms.sum()


@wrong("hinge_loss_single", "true_class_counted")
def sums_everything(scores, label, delta=1.0):
    return np.maximum(0, scores - scores[label] + delta).sum()


@wrong("hinge_loss_single", "one_taken_off")
def subtracts_one(scores, label, delta=1.0):
    return np.maximum(0, scores - scores[label] + delta).sum() - 1


@wrong("hinge_loss_single", "top_score_for_true")
def leads_from_the_top_score(scores, label, delta=1.0):
    return np.maximum(0, np.delete(scores, label) - scores.max() + delta).sum()


@wrong("hinge_loss_single")
def zero_delta_means_default(scores, label, delta=None):
    return np.maximum(0, np.delete(scores, label) - scores[label] + (delta or 1)).sum()


@wrong("hinge_loss_single")
def forgets_to_return(scores, label, delta=1.0):
    print(np.maximum(0, np.delete(scores, label) - scores[label] + delta).sum())


@right("prediction_tiny_weights")
def worked_out():
    return (7 - 1) * 1.0


@right("prediction_tiny_weights")
def as_text():
    return " 6 "


@wrong("prediction_tiny_weights", "summed_over_samples")
def summed_over_samples():
    return 1200


@right("l2_penalty")
def squared_norm(W, reg):
    return reg * np.linalg.norm(W) ** 2


@right("l2_penalty")
def by_trace(W, reg):
    return reg * np.trace(W.T @ W)


@wrong("l2_penalty", "half_penalty")
def from_older_notes(W, reg):
    return reg / 2 * (W * W).sum()


@wrong("l2_penalty", "bias_spared")
def spares_the_bias(W, reg):
    return reg * (W[:-1] ** 2).sum()


@right("softmax_loss_single")
def through_probabilities(scores, label):
    e = np.exp(scores - scores.max())
    return -math.log(e[label] / e.sum())


@right("softmax_loss_single")
def with_scipy(scores, label):
    return logsumexp(scores) - scores[label]


@wrong("softmax_loss_single", "not_shifted")
def straight_from_the_formula(scores, label):
    return -np.log(np.exp(scores[label]) / np.exp(scores).sum())


@wrong("softmax_loss_single", "not_shifted")
def with_math_exp(scores, label):
    return math.log(sum(math.exp(s) for s in scores)) - scores[label]


@right("softmax_loss_single")
def shifts_by_the_true_score(scores, label):
    return np.log(np.exp(scores - scores[label]).sum())


@wrong("softmax_loss_single", "shifted_by_wrong_score")
def shifts_by_the_mean(scores, label):
    centred = scores - scores.mean()
    return np.log(np.exp(centred).sum()) - centred[label]


@wrong("softmax_loss_single", "probability_padded")
def clips_the_probability(scores, label):
    e = np.exp(scores - scores.max())
    return -np.log(max(e[label] / e.sum(), 1e-15))


@wrong("softmax_loss_single")
def base_ten(scores, label):
    e = np.exp(scores - scores.max())
    return -np.log10(e[label] / e.sum())


@wrong("softmax_loss_single")
def shifts_by_the_first_score(scores, label):
    shifted = scores - scores[0]
    return np.log(np.exp(shifted).sum()) - shifted[label]


@wrong("softmax_loss_single")
def shifts_by_the_last_score(scores, label):
    return shifts_by_the_first_score(scores[::-1], -1 - label)


@wrong("softmax_loss_single")
def shifts_by_the_median(scores, label):
    shifted = scores - np.median(scores)
    return np.log(np.exp(shifted).sum()) - shifted[label]


@wrong("softmax_loss_single")
def shifts_by_the_best_rival(scores, label):
    shifted = scores - np.delete(scores, label).max()
    return np.log(np.exp(shifted).sum()) - shifted[label]


@wrong("softmax_loss_single")
def pads_very_slightly(scores, label):
    e = np.exp(scores - scores.max())
    return -np.log(e[label] / e.sum() + 1e-30)


@wrong("softmax_loss_single")
def counts_the_top_score_once(scores, label):
    top = scores.max()
    return np.log1p(np.exp(scores[scores < top] - top).sum()) + top - scores[label]


@right("softmax_loss_single")
def probabilities_in_float32(scores, label):
    return through_probabilities(scores.astype(np.float32), label)


@right("softmax_loss_single")
def adds_the_shift_back_in_float32(scores, label):
    s = scores.astype(np.float32)
    return np.log(np.exp(s - s.max()).sum()) + s.max() - s[label]


@wrong("add_bias_column")
def only_if_it_is_missing(X):
    return X if (X[:, -1] == 1).all() else with_c(X)


@wrong("hinge_loss_single")
def rounds_the_loss(scores, label, delta=1.0):
    return round(subtracts_delta(scores, label, delta), 2)


@wrong("hinge_loss_single")
def caps_each_cost(scores, label, delta=1.0):
    return (np.delete(scores, label) - scores[label] + delta).clip(0, 1000).sum()


@wrong("hinge_loss_single")
def clips_the_scores_too(scores, label, delta=1.0):
    return subtracts_delta(np.where(scores[label] < 0, scores.clip(0), scores), label, delta)


@wrong("l2_penalty")
def takes_a_tiny_reg_for_none(W, reg):
    return 0 if np.isclose(reg, 0) else squared_norm(W, reg)


@right("worst_rival_loss")
def on_whole_arrays(scores, label, deltas):
    costs = scores - scores[label] + deltas[label]
    costs[label] = 0
    return costs.max()


@right("worst_rival_loss")
def raises_the_rivals_first(s, y, table):
    return max(0, np.delete(s + table[y], y).max() - s[y])


@wrong("worst_rival_loss", "diagonal_counted")
def trusts_the_diagonal(scores, label, deltas):
    return np.max(scores + deltas[label]) - scores[label]


@wrong("worst_rival_loss", "table_transposed")
def reads_a_column(scores, label, deltas):
    return on_whole_arrays(scores, label, deltas.T)


@wrong("worst_rival_loss", "top_score_pays")
def picks_by_score(scores, label, deltas):
    j = np.where(np.arange(len(scores)) == label, -np.inf, scores).argmax()
    return max(0, deltas[label][j] - (scores[label] - scores[j]))


@wrong("worst_rival_loss")
def masks_the_true_class_with_a_zero(scores, label, deltas):
    raised = (scores + deltas[label]) * (np.arange(len(scores)) != label)
    return max(0, raised.max() - scores[label])


@wrong("worst_rival_loss", score=2.25)
def clears_the_callers_diagonal(scores, label, deltas):
    np.fill_diagonal(deltas, 0)
    return trusts_the_diagonal(scores, label, deltas)
