import numpy as np
from scipy import sparse, special

from autograder.lessons.gallery import Gallery
from course_lib.reference.naive_loop import svm_loss_naive

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong
LOSS = "svm_loss_vectorized"


@right("true_class_scores")
def chosen(scores, y):
    return np.choose(y, scores.T)


@right("true_class_scores")
def taken(scores, y):
    return np.take_along_axis(scores, y[:, None], 1).ravel()


@right("true_class_scores")
def by_range(s, labels):
    return s[range(len(s)), list(labels)]


@wrong("true_class_scores", "whole_columns")
def takes_columns(scores, y):
    return scores.take(y, axis=1)


@wrong("true_class_scores", "loops_over_samples", score=0.5)
def mapped(scores, y):
    return np.array(list(map(lambda i: scores[i, y[i]], range(len(y)))))  # noqa: C417


@right("prediction_square_batch")
def worked_out():
    return 2.0 - 7.0


@wrong("prediction_square_batch", "what_we_meant")
def as_intended():
    return 2 - 5


@right("margin_matrix")
def times_a_mask(scores, y):
    true = np.eye(scores.shape[1], dtype=bool)[y]
    return (scores.T - scores[true] + 1).T.clip(0) * ~true


@right("margin_matrix")
def class_by_class(scores, y):
    own = np.choose(y, scores.T)
    return np.column_stack([(s - own + 1).clip(0) * (y != c) for c, s in enumerate(scores.T)])


@wrong("margin_matrix", "true_scores_as_row")
def transposes_a_flat_array(scores, y):
    margins = (scores - np.choose(y, scores.T).T + 1).clip(0)
    margins[range(len(y)), y] = 0
    return margins


@wrong("margin_matrix", "cleared_by_value")
def clears_equal_scores(scores, y):
    own = np.choose(y, scores.T)[:, None]
    return np.where(scores == own, 0, (scores - own + 1).clip(0))


@right("coefficient_matrix")
def by_signs(margins, y):
    signs = np.sign(margins)
    return signs - np.eye(margins.shape[1])[y] * signs.sum(1, keepdims=True)


@right("coefficient_matrix")
def as_integers(margins, y):
    A = np.where(margins, 1, 0)
    A[range(len(y)), y] -= np.count_nonzero(margins, axis=1)
    return A


@wrong("coefficient_matrix", "margins_overwritten", score=1.5)
def in_place(margins, y):
    margins[margins > 0] = 1
    margins[range(len(y)), y] = -margins.sum(1)
    return margins


@wrong("coefficient_matrix", "counts_in_a_column")
def stands_the_counts_up(margins, y):
    A = np.sign(margins)
    A[range(len(y)), y] = -A.sum(1)[:, None]
    return A


@wrong("coefficient_matrix")
def rounds_up(margins, y):
    A = np.ceil(margins)
    A[range(len(y)), y] = -A.sum(1)
    return A


def pieces(W, X, y):
    """The one-hot labels, and every rival's term before the hinge, with −1 for a true class."""
    hot, scores = np.eye(W.shape[1])[y], X @ W
    return hot, scores - (scores * hot).sum(1, keepdims=True) + 1 - 2 * hot


def finished(W, X, reg, total, dW):
    return total / len(X) + reg * (W * W).sum(), dW / len(X) + 2 * reg * W


def with_slopes(W, X, y, reg, slopes_of):
    hot, z = pieces(W, X, y)
    slopes = slopes_of(z)
    return finished(W, X, reg, z[z > 0].sum(), X.T @ (slopes - hot * slopes.sum(1)[:, None]))


def data_terms(W, X, y):
    return with_slopes(W, X, y, 0, lambda z: z > 0)


@right(LOSS)
def reuses_one_array(W, X, y, reg):
    n = X.shape[0]
    m = X.dot(W)
    m -= m[range(n), list(y)].reshape(-1, 1)
    m += 1.0
    m[m < 0] = 0
    m[range(n), y] = 0
    loss = m.sum()
    loss /= n
    m[m > 0] = 1
    m[range(n), y] -= m.sum(axis=1)
    dW = X.T.dot(m)
    dW /= n
    return loss + reg * np.linalg.norm(W) ** 2, dW + reg * 2 * W


@right(LOSS)
def subtracts_delta(W, X, y, reg):
    scores = X @ W
    costs = np.fmax(scores - np.choose(y, scores.T)[:, None] + 1, 0)
    A = (costs > 0).astype(int)
    A[np.arange(len(y)), y] -= A.sum(1)
    return costs.sum(1).mean() - 1 + reg * np.vdot(W, W), X.T @ A / len(y) + 2 * reg * W


@right(LOSS)
def counts_the_kink(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: z >= 0)


@right(LOSS)
def halves_the_kink(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: np.heaviside(z, 0.5))


@right(LOSS)
def with_matrices(W, X, y, reg):
    hot, z = pieces(W, X, y)
    marks = np.matrix(z > 0, float)
    dW = np.matrix(X).T * (marks - np.multiply(hot, marks.sum(1)))
    return finished(W, X, reg, np.matrix(z.clip(0)).sum(0).sum(1), dW)


@right(LOSS)
def classes_in_rows(W, X, y, reg):
    at = (y, np.arange(len(y)))
    S = W.T @ X.T
    M = np.maximum(S - S[at] + 1, 0)
    M[at] = 0
    A = np.sign(M)
    A[at] = -A.sum(0)
    return M.sum(0).mean() + reg * np.trace(W.T @ W), (A @ X / len(y) + 2 * reg * W.T).T


@right(LOSS)
def loops_over_classes(W, X, y, reg):
    _, z = pieces(W, X, y)
    dW = np.zeros_like(W)
    for c in range(W.shape[1]):
        dW[:, c] = X[z[:, c] > 0].sum(0) - (z[y == c] > 0).sum(1) @ X[y == c]
    return finished(W, X, reg, z.clip(0).sum(), dW)


@right(LOSS)
def scatters_with_add_at(W, X, y, reg):
    _, z = pieces(W, X, y)
    samples, rivals = np.nonzero(z > 0)
    dW = np.zeros(W.shape)
    np.add.at(dW.T, rivals, X[samples])
    np.subtract.at(dW.T, y[samples], X[samples])
    return list(finished(W, X, reg, z[samples, rivals].sum(), dW))


@right(LOSS)
def through_square_arrays(W, X, y, reg):
    hot, scores = np.eye(W.shape[1])[y], X @ W
    z = (scores - np.diag(scores[:, y])[:, None] + 1) * (1 - hot)
    A = (z > 0) - np.diag((z > 0).sum(1)) @ hot
    return finished(W, X, reg, sum(sum(z * (z > 0))), (X[:, :, None] * A[:, None]).sum(0))


@right(LOSS)
def with_sparse_labels(W, X, y, reg):
    _, z = pieces(W, X, y)
    counts = sparse.csr_array(((z > 0).sum(1), (np.arange(len(y)), y)), shape=z.shape)
    return finished(W, X, reg, z.clip(0).sum(), np.einsum("nd,nc", X, z > 0).T - X.T @ counts)


@right(LOSS)
def single_precision_and_prints(W, X, y, reg):
    print(W.shape, np.log(0))
    loss, dW = with_slopes(W, X, y, reg, lambda z: z > 0)
    return np.float32(loss), dW.astype(np.float32)


@right(LOSS)
def loss_from_the_gradient(W, X, y, reg):
    _, dW = data_terms(W, X, y)
    violations = np.sum(pieces(W, X, y)[1] > 1e-12)
    return np.vdot(dW + reg * W, W) + violations / len(y), dW + 2 * reg * W


@right(LOSS)
def sinks_the_true_scores(W, X, y, reg):
    at, scores = (np.arange(len(y)), y), X @ W
    own = scores[at].reshape(-1, 1)
    scores[at] = -np.inf
    costs = np.maximum(scores - own + 1, 0)
    A = (costs > 0).astype(np.int8)
    A[at] = -A.sum(1)
    return finished(W, X, reg, costs.sum(), np.tensordot(X, A, (0, 0)))


@wrong(LOSS, score=4)
def overlooks_small_violations(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: z.round(2) > 0)


@wrong(LOSS)
def squeezes_the_mask(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: np.squeeze(z > 0))


@wrong(LOSS, "classes_from_labels")
def counts_distinct_labels(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: (z > 0) @ np.eye(len(set(y))))


@wrong(LOSS, "ten_classes")
def fills_ten_columns(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    total = np.zeros((len(W), 10))
    total += dW
    return loss + reg * (W * W).sum(), total + 2 * reg * W


@wrong(LOSS, "half_reg", score=4)
def older_convention(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    return loss + reg * (W * W).sum() / 2, dW + reg * W


@wrong(LOSS, "penalty_gradient_lacks_2", score=5)
def lacks_the_2(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    return loss + reg * (W * W).sum(), dW + reg * W


@wrong(LOSS, "penalty_gradient_missing", "gradient_not_averaged", score=3)
def stops_at_the_product(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    return loss + reg * (W * W).sum(), dW * len(X)


@wrong(LOSS, score=4)
def spares_the_bias_row(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    dW[:-1] += 2 * reg * W[:-1]
    return loss + reg * (W[:-1] ** 2).sum(), dW


@wrong(LOSS, "loops_over_samples", score=3)
def calls_the_loop(W, X, y, reg):
    return svm_loss_naive(W, X, y, reg)


@wrong(LOSS, "loops_over_samples", score=3)
def applies_along_an_axis(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: np.apply_along_axis(lambda row: row > 0, 1, z))


@wrong(LOSS, "mask_ignored")
def tests_after_clipping(W, X, y, reg):
    hot, _ = pieces(W, X, y)
    return with_slopes(W, X, y, reg, lambda z: (z.clip(0) >= 0) * (1 - hot))


@wrong(LOSS)
def clips_for_a_mask(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: z.clip(0, 1))


@wrong(LOSS)
def drops_ties(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: (z > 0) & (z != 1))


@wrong(LOSS, "gradient_overwritten")
def repeats_an_index(W, X, y, reg):
    _, z = pieces(W, X, y)
    dW = X.T @ (z > 0)
    dW.T[y] -= (z > 0).sum(1)[:, None] * X
    return finished(W, X, reg, z.clip(0).sum(), dW)


@wrong(LOSS, "columns_written")
def writes_whole_columns(W, X, y, reg):
    _, z = pieces(W, X, y)
    A = 1.0 * (z > 0)
    A[:, y] = -A.sum(1)
    return finished(W, X, reg, z.clip(0).sum(), X.T @ A)


@wrong(LOSS)
def reshapes_for_a_transpose(W, X, y, reg):
    loss, dW = data_terms(W, X, y)
    return loss + reg * (W * W).sum(), dW.T.reshape(W.shape) + 2 * reg * W


@wrong(LOSS, "ten_classes")
def tiles_ten_times(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: z > np.tile(0, (len(y), 10)))


@wrong(LOSS)
def loops_over_present_classes(W, X, y, reg):
    loss, full = data_terms(W, X, y)
    dW = 2 * reg * W
    for c in np.unique(y):
        dW[:, c] += full[:, c]
    return loss + reg * (W * W).sum(), dW


@wrong(LOSS, "true_class_in_loss", "true_class_as_violation")
def never_clears_the_true_class(W, X, y, reg):
    hot, z = pieces(W, X, y)
    z += 2 * hot
    A = 1.0 * (z > 0)
    A[range(len(y)), y] = -A.sum(1)
    return finished(W, X, reg, z.clip(0).sum(), X.T @ A)


@wrong("true_class_scores")
def keeps_what_a_mask_leaves(scores, y):
    masked = scores * np.eye(scores.shape[1])[y]
    return masked[masked != 0]


@wrong("margin_matrix")
def caps_the_costs(scores, y):
    z = scores - np.choose(y, scores.T)[:, None] + 1 - np.eye(scores.shape[1])[y]
    return z.clip(0, 1000)


@wrong("coefficient_matrix")
def allows_for_rounding(margins, y):
    return by_signs(margins * (margins > 1e-12), y)


@wrong("coefficient_matrix")
def divides_by_a_padded_cost(margins, y):
    A = margins / (margins + 1e-12)
    A[range(len(y)), y] = -A.sum(1)
    return A


@wrong(LOSS, score=4)
def takes_nearly_for_exactly(W, X, y, reg):
    return with_slopes(W, X, y, reg, lambda z: z > 1e-6)


SOFTMAX = "softmax_loss_vectorized"


def from_probabilities(W, X, y, reg, P):
    hot = np.eye(W.shape[1])[y]
    return finished(W, X, reg, -np.log(P[hot == 1]).sum(), X.T.dot(P - hot))


def normalised(scores):
    return np.exp(scores) / np.exp(scores).sum(1)[:, None]


@right(SOFTMAX)
def through_probabilities(W, X, y, reg):
    scores = X.dot(W)
    scores -= scores.max(1).reshape(-1, 1)
    return from_probabilities(W, X, y, reg, normalised(scores))


@right(SOFTMAX)
def with_scipys_softmax(W, X, y, reg):
    return from_probabilities(W, X, y, reg, special.softmax(X @ W, axis=1))


@right(SOFTMAX)
def shifts_by_the_true_scores(W, X, y, reg):
    scores = X @ W
    return from_probabilities(W, X, y, reg, normalised(scores - chosen(scores, y)[:, None]))


@right(SOFTMAX)
def scores_in_float32(W, X, y, reg):
    scores = (X @ W).astype(np.float32)
    return from_probabilities(W, X, y, reg, normalised(scores - scores.max(1)[:, None]))


@wrong(SOFTMAX)
def shifts_by_the_top_of_the_batch(W, X, y, reg):
    return from_probabilities(W, X, y, reg, normalised(X @ W - np.max(X @ W)))


@wrong(SOFTMAX)
def shifts_by_the_mean(W, X, y, reg):
    scores = X @ W
    return from_probabilities(W, X, y, reg, normalised(scores - scores.mean(1)[:, None]))


@wrong(SOFTMAX, score=4)
def pads_the_probabilities(W, X, y, reg):
    return from_probabilities(W, X, y, reg, special.softmax(X @ W, axis=1) + 1e-15)


@wrong(SOFTMAX, "true_score_left_out", "penalty_gradient_lacks_2", score=3)
def differentiates_only_the_total(W, X, y, reg):
    dW = X.T @ special.softmax(X @ W, axis=1) / len(X) + reg * W
    return through_probabilities(W, X, y, reg)[0], dW


@wrong(SOFTMAX, score=3)
def one_sample_at_a_time(W, X, y, reg):
    return from_probabilities(W, X, y, reg, np.array([special.softmax(x @ W) for x in X]))
