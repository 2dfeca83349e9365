import numpy as np

from autograder.lessons.gallery import Gallery
from course_lib.reference.hinge_loss import hinge_loss_single

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("score_gradient_single")
def slopes(scores, label, at_kink=0.0):
    g = np.heaviside(scores - scores[label] + 1, at_kink)
    g[label] -= g.sum()
    return g


@right("score_gradient_single")
def half_way_at_the_kink(scores, label):
    return slopes(scores, label, 0.5)


@right("score_gradient_single")
def whole_numbers_in_a_list(scores, label):
    g = [int(s >= scores[label] - 1) for s in scores]
    g[label] = 1 - sum(g)
    return g


@wrong("score_gradient_single", "inconsistent_at_kink")
def inconsistent_at_the_kink(scores, label):
    g = slopes(scores, label, 1.0)
    g[label] = slopes(scores, label)[label]
    return g


@wrong("score_gradient_single", "counts_itself")
def minus_the_whole_mask(scores, label):
    g = (scores - scores[label] + 1 > 0) * 1.0
    g[label] = -g.sum()
    return g


@wrong("score_gradient_single", "boolean_array")
def stays_a_mask(scores, label):
    g = scores - scores[label] + 1 > 0
    g[label] = 1 - g.sum()
    return g


@right("weight_gradient_single")
def counts_the_kink(W, x, label):
    return np.column_stack([g * x for g in whole_numbers_in_a_list(x @ W, label)])


@wrong("weight_gradient_single")
def passes_on_the_inconsistency(W, x, label):
    return np.outer(x, inconsistent_at_the_kink(x @ W, label))


@right("weight_gradient_single")
def by_broadcasting(W, x, label):
    return x[:, None] * slopes(W.T @ x, label)


@wrong("weight_gradient_single", "transposed")
def a_row_per_class(W, x, label):
    return np.array([g * x for g in slopes(x @ W, label)])


@right("prediction_row_sum")
def cancels():
    return 4 * 5 - 20.0


@wrong("prediction_row_sum", "rivals_only")
def four_fives():
    return 4 * 5


def data_term(W, X, y, classes=None):
    """Sums over the samples, counting each one's violations before it touches the true class."""
    loss, dW = 0.0, np.zeros_like(W)
    for x, label in zip(X, y, strict=True):
        scores, count = x.dot(W), 0
        for j in range(classes or W.shape[1]):
            if j == label:
                continue
            if scores[j] + 1 >= scores[label]:
                loss += scores[j] + 1 - scores[label]
                dW.T[j] += x
                count += 1
        dW.T[label] -= count * x
    return loss, dW


@right("svm_loss_naive")
def counts_and_divides_in_place(W, X, y, reg):
    loss, dW = data_term(W, X, y)
    dW /= len(y)
    dW += reg * W * 2
    return loss / len(y) + reg * np.sum(W * W), dW


@right("svm_loss_naive")
def from_the_earlier_steps(W, X, y, reg):
    samples = list(zip(X, y, strict=True))
    loss = np.mean([hinge_loss_single(x @ W, label) for x, label in samples])
    dW = np.mean([by_broadcasting(W, x, label) for x, label in samples], axis=0)
    return [loss + reg * np.linalg.norm(W) ** 2, dW + 2 * reg * W]


@right("svm_loss_naive")
def as_matrices(W, X, y, reg):
    loss, dW = counts_and_divides_in_place(W, X, y, reg)
    return np.array([[loss]]).view(np.matrix), dW.view(np.matrix)


@right("svm_loss_naive")
def column_major_and_single_precision(W, X, y, reg):
    loss, dW = counts_and_divides_in_place(W.astype("f4"), X.astype("f4"), y, reg)
    return loss, np.asfortranarray(dW)


@right("svm_loss_naive")
def prints_and_warns(W, X, y, reg):
    print(W.shape, np.log(0 * W))
    return counts_and_divides_in_place(W, X, y, reg)


@right("svm_loss_naive")
def pays_a_share_of_the_penalty_per_sample(W, X, y, reg):
    loss, dW = 0, 0
    for i in range(len(y)):
        loss += (hinge_loss_single(X[i] @ W, y[i]) + reg * np.vdot(W, W)) / len(y)
        dW = dW + (by_broadcasting(W, X[i], y[i]) + 2 * reg * W) / len(y)
    return loss, dW


@right("svm_loss_naive")
def lets_the_true_class_cancel_itself(W, X, y, reg):
    loss, rows = 0.0, np.zeros(W.T.shape)
    for i, j in np.ndindex(len(X), len(rows)):
        if (shortfall := X[i] @ (W[:, j] - W[:, y[i]]) + 1) > 1e-12:
            loss += shortfall
            rows[j] += X[i]
            rows[y[i]] -= X[i]
    return loss / len(X) - 1 + reg * (W**2).sum(), (rows.T / len(X) + 2 * reg * W).tolist()


@wrong("svm_loss_naive")
def squeezes_the_samples(W, X, y, reg):
    return counts_and_divides_in_place(W, X.squeeze(), y, reg)


@wrong("svm_loss_naive", score=4)
def rounds_the_scores_for_the_gradient(W, X, y, reg):
    G = [slopes(s, label) for s, label in zip((X @ W).round(3), y, strict=True)]
    return counts_and_divides_in_place(W, X, y, reg)[0], X.T @ G / len(X) + 2 * reg * W


@wrong("svm_loss_naive", "divided_inside_loop", score=2)
def division_indented_too_far(W, X, y, reg):
    loss, dW = 0.0, np.zeros(W.shape)
    for x, label in zip(X, y, strict=True):
        loss = (loss + hinge_loss_single(x @ W, label)) / len(X)
        dW = (dW + by_broadcasting(W, x, label)) / len(X)
    return loss + reg * (W**2).sum(), dW + 2 * reg * W


@wrong("svm_loss_naive", "half_reg", score=4)
def from_older_notes(W, X, y, reg):
    return counts_and_divides_in_place(W, X, y, reg / 2)


@wrong("svm_loss_naive", "penalty_gradient_lacks_2", "gradient_not_averaged", score=3)
def two_mistakes_at_once(W, X, y, reg):
    loss, dW = data_term(W, X, y)
    return loss / len(X) + reg * (W**2).sum(), dW + reg * W


@wrong("svm_loss_naive", "penalty_gradient_missing", score=5)
def penalty_in_the_loss_only(W, X, y, reg):
    loss, dW = data_term(W, X, y)
    return loss / len(X) + reg * (W**2).sum(), dW / len(X)


@wrong("svm_loss_naive", "ten_classes", score=0)
def made_for_cifar(W, X, y, reg):
    loss, dW = data_term(W, X, y, classes=10)
    return loss / len(X) + reg * (W**2).sum(), dW.reshape(-1, 10) / len(X) + 2 * reg * W


@wrong("svm_loss_naive", "penalty_spares_bias", score=4)
def spares_the_bias_row(W, X, y, reg):
    loss, dW = data_term(W, X, y)
    penalised = np.vstack([W[:-1], 0 * W[-1:]])
    return loss / len(X) + reg * (penalised**2).sum(), dW / len(X) + 2 * reg * penalised


@wrong("svm_loss_naive")
def finds_the_true_class_by_its_score(W, X, y, reg):
    loss, dW = 0.0, np.zeros(W.shape)
    for x, label in zip(X, y, strict=True):
        shortfalls = x @ W - (x @ W)[label] + 1
        shortfalls[shortfalls == 1] = 0
        loss += shortfalls.clip(0).sum()
        dW += np.outer(x, shortfalls > 0)
        dW[:, label] -= x * (shortfalls > 0).sum()
    return loss / len(X) + reg * (W**2).sum(), dW / len(X) + 2 * reg * W


@wrong("svm_loss_naive", score=0)
def results_swapped(W, X, y, reg):
    return counts_and_divides_in_place(W, X, y, reg)[::-1]


@wrong("svm_loss_naive", score=3)
def gradient_not_written_yet(W, X, y, reg):
    return counts_and_divides_in_place(W, X, y, reg)[0], None


@wrong("svm_loss_naive", score=0)
def calls_the_reference(W, X, y, reg):
    from course_lib.reference.naive_loop import svm_loss_naive

    return svm_loss_naive(W, X, y, reg)


@wrong("score_gradient_single")
def takes_nearly_for_exactly(scores, label):
    z = scores - scores[label] + 1
    g = 1.0 * ((z > 0) & ~np.isclose(z, 0, atol=1e-6))
    g[label] -= g.sum()
    return g


@wrong("score_gradient_single")
def nudges_each_score(scores, label):
    ends = [
        [hinge_loss_single(scores + h * e, label) for e in np.eye(len(scores))] for h in (1e-5, 0)
    ]
    return np.subtract(*ends) / 1e-5


@wrong("weight_gradient_single")
def squeezes_the_product(W, x, label):
    return np.squeeze(by_broadcasting(W, x, label))


@wrong("weight_gradient_single")
def takes_the_last_feature_for_1(W, x, label):
    return np.outer([*x[:-1], 1], slopes(x @ W, label))


@wrong("svm_loss_naive", score=4)
def wants_a_clear_violation(W, X, y, reg):
    G = [takes_nearly_for_exactly(s, label) for s, label in zip(X @ W, y, strict=True)]
    return counts_and_divides_in_place(W, X, y, reg)[0], X.T @ G / len(X) + 2 * reg * W


@wrong("svm_loss_naive")
def clips_the_gradient(W, X, y, reg):
    loss, dW = counts_and_divides_in_place(W, X, y, reg)
    return loss, dW.clip(-50, 50)


@right("squared_hinge_gradient")
def from_the_costs(W, x, label):
    costs = np.maximum(0, x.dot(W) - x.dot(W[:, label]) + 1)
    costs[label] -= costs.sum()
    return 2 * x[:, None] * costs


@right("squared_hinge_gradient")
def column_by_column(W, x, label):
    dW = np.zeros_like(W)
    for j in set(range(W.shape[1])) - {label}:
        pull = 2 * max(0, 1 - x @ (W[:, label] - W[:, j])) * x
        dW[:, j] += pull
        dW[:, label] -= pull
    return dW


@wrong("squared_hinge_gradient", "lacks_2")
def as_if_halved(W, x, label):
    return from_the_costs(W, x, label) / 2


@wrong("squared_hinge_gradient", "total_squared")
def squares_the_sum(W, x, label):
    return 2 * hinge_loss_single(x @ W, label) * by_broadcasting(W, x, label)


@wrong("squared_hinge_gradient", "true_class_as_rival")
def leaves_the_true_class_in(W, x, label):
    g = 2 * np.maximum(0, x @ W - (x @ W)[label] + 1)
    g[label] = -g.sum()
    return np.outer(x, g)
