import math

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("slacks")
def one_by_one(w, b, X, y):
    return [max(0, 1 - label * (np.dot(w, x) + b)) for x, label in zip(X, y, strict=True)]


@right("slacks")
def from_the_rooms(w, b, X, y):
    return -np.minimum(y * (X.dot(w) + b) - 1, 0)


@wrong("slacks", "slack_from_boundary")
def perceptron_loss(w, b, X, y):
    return (-y * (X @ w + b)).clip(0)


@wrong("slacks", "slack_on_both_sides")
def to_the_edge_from_either_side(w, b, X, y):
    return np.abs(y - X @ w - b)


@wrong("slacks", "array_as_one_number")
def with_builtin_max(w, b, X, y):
    return max(1 - y * (X.dot(w) + b), 0)


@wrong("slacks")
def at_most_one(w, b, X, y):
    return np.clip(1 - y * (X @ w + b), 0, 1)


@right("soft_margin_objective")
def running_total(w, b, X, y, C):
    total = np.linalg.norm(w) ** 2 / 2
    for x, label in zip(X, y, strict=True):
        total += C * max(0, 1 - label * (x @ w + b))
    return total


@wrong("soft_margin_objective", "slack_averaged")
def mean_hinge(w, b, X, y, C):
    return (w**2).sum() / 2 + C * (1 - y * (X @ w + b)).clip(0).mean()


@wrong("soft_margin_objective")
def counts_violations(w, b, X, y, C):
    return w @ w / 2 + C * np.sum(y * (X @ w + b) < 1)


@right("point_kinds")
def by_adding_masks(alpha, C):
    allowance = alpha.max() / 1e8
    return 1.0 * (alpha > allowance) + (alpha > C - allowance)


@right("point_kinds")
def by_closeness(alpha, C):
    def near(bound):
        return np.isclose(alpha, bound, rtol=0, atol=1e-8 * max(alpha))

    return np.select([near(0), near(C)], [0, 2], 1).tolist()


@wrong("point_kinds", "bounds_compared_exactly")
def with_equality(alpha, C):
    return [0 if a == 0 else 2 if a == C else 1 for a in alpha]


@wrong("point_kinds")
def default_closeness(alpha, C):
    return np.where(np.isclose(alpha, 0), 0, np.where(np.isclose(alpha, C), 2, 1))


@wrong("point_kinds", "allowance_excludes_its_end")
def strictly_within(alpha, C):
    allowance = 1e-8 * alpha.max()
    return np.where(alpha < allowance, 0, np.where(alpha > C - allowance, 2, 1))


@wrong("point_kinds", "allowance_from_cap")
def allowance_from_the_cap(alpha, C):
    return 1 * (alpha > 1e-8 * C) + (alpha > C - 1e-8 * C)


@right("binary_hinge_gradient")
def kink_counts_as_violation(w, b, X, y, reg):
    dw, db = np.zeros_like(w), 0
    for x, label in zip(X, y, strict=True):
        if label * (x @ w + b) <= 1:
            dw -= label * x
            db -= label
    dw /= len(X)
    return dw + 2 * reg * w, db / len(X)


@right("binary_hinge_gradient")
def half_at_the_kink(w, b, X, y, reg):
    pulls = y * np.heaviside(1 - y * (X @ w + b), 0.5)
    return [2 * reg * w - (pulls[:, None] * X).mean(axis=0), -pulls.mean()]


@wrong("binary_hinge_gradient", "penalty_slope_halved", score=1)
def half_penalty(w, b, X, y, reg):
    short = y * (X @ w + b) <= 1
    return reg * w - X[short].T @ y[short] / len(y), -y[short].sum() / len(y)


@wrong("binary_hinge_gradient", "bias_shrunk", score=2)
def bias_trick(w, b, X, y, reg):
    X, w = np.c_[X, np.ones(len(X))], np.r_[w, b]
    gradient = 2 * reg * w - (y * (y * (X @ w) < 1)) @ X / len(X)
    return gradient[:-1], gradient[-1]


@wrong("binary_hinge_gradient", "mean_of_no_points", score=0)
def mean_of_the_selected(w, b, X, y, reg):
    short = y * (X @ w + b) < 1
    return 2 * reg * w - (y[short, None] * X[short]).mean(axis=0), -y[short].mean()


@wrong("binary_hinge_gradient", "penalty_slope_averaged", score=1)
def penalty_averaged_too(w, b, X, y, reg):
    pulls = y * (y * (X @ w + b) < 1)
    return (2 * reg * w - pulls @ X) / len(y), -pulls.mean()


@right("polynomial_kernel")
def pair_by_pair(X, Z, degree=3, gamma=1.0, coef0=1.0):
    return [[(coef0 + gamma * x.dot(z)) ** degree for z in Z] for x in X]


@right("polynomial_kernel")
def with_inner(A, B, p=3, g=1, c=1):
    return np.power(np.inner(g * A, B) + c, p)


@wrong("polynomial_kernel")
def constant_always_one(X, Z, degree=3, gamma=1.0, coef0=1.0):
    return (1 + gamma * X @ Z.T) ** degree


@wrong("polynomial_kernel")
def transposed(X, Z, degree=3, gamma=1.0, coef0=1.0):
    return (coef0 + gamma * Z @ X.T) ** degree


@right("rbf_kernel")
def by_broadcasting(X, Z, gamma=1.0):
    return np.exp(-gamma * ((X[:, None] - Z) ** 2).sum(-1))


@right("rbf_kernel")
def with_math(X, Z, gamma=1.0):
    return [[math.exp(-gamma * math.dist(x, z) ** 2) for z in Z] for x in X]


@right("rbf_kernel")
def with_cdist(X, Z, gamma=1.0):
    return np.exp(-gamma * cdist(X, Z, "sqeuclidean"))


@wrong("rbf_kernel", "distance_not_squared")
def plain_cdist(X, Z, gamma=1.0):
    return np.exp(-gamma * cdist(X, Z))


@wrong("rbf_kernel", "rows_paired_off")
def subtracts_the_arrays(X, Z, gamma=1.0):
    return np.exp(-gamma * np.sum((X - Z) ** 2, axis=1))


@wrong("rbf_kernel", "differences_summed_first")
def squares_after_summing(X, Z, gamma=1.0):
    return np.exp(-gamma * (X[:, None] - Z).sum(-1) ** 2)


@wrong("rbf_kernel", "kernel_overflows")
def three_factors(X, Z, gamma=1.0):
    left, right = (np.exp(-gamma * (A**2).sum(1)) for A in (X, Z))
    return np.outer(left, right) * np.exp(2 * gamma * X @ Z.T)


@wrong("rbf_kernel", score=0)
def borrowed(X, Z, gamma=1.0):
    return pairwise.rbf_kernel(X, Z, gamma)


@right("kernel_scores")
def support_vectors_only(alpha, b, K_new, y):
    return sum(alpha[i] * y[i] * K_new[i] for i in np.flatnonzero(alpha)) + b


@right("kernel_scores")
def with_einsum(alpha, b, K_new, y):
    return b + np.einsum("i,i,ij->j", alpha, y, K_new)


@wrong("kernel_scores", "bias_in_every_vote")
def bias_inside_the_sum(alpha, b, K_new, y):
    return ((alpha * y)[:, None] * K_new + b).sum(axis=0)


@wrong("kernel_scores")
def guesses_the_layout(alpha, b, K_new, y):
    return (K_new if K_new.shape[1] == len(y) else K_new.T) @ (alpha * y) + b


@right("prediction_narrow_bumps")
def mean_label():
    return (30 - 10) / 40


@wrong("prediction_narrow_bumps", "bias_favours_minority")
def sign_lost():
    return -0.5


@right("mercer_witness")
def by_completing_squares(K):
    """Each vector in turn is made K-orthogonal to the earlier ones."""
    shifted = K + 1e-9 * abs(K).max() * np.eye(len(K))
    vectors = list(np.eye(len(K)))
    while vectors and K.any():
        v = vectors.pop()
        if v @ shifted @ v < 0:
            return list(v)
        vectors = [u - v * (u @ shifted @ v) / (v @ shifted @ v) for u in vectors]
    return None


@right("mercer_witness")
def with_the_general_eigensolver(K):
    values, vectors = np.linalg.eig(K / (abs(K).max() or 1))
    k = np.argmin(values.real)
    return -5 * vectors[:, k].real if values[k].real < -1e-9 else None


@wrong("mercer_witness", "needs_many_points", score=1)
def tries_pairs(K):
    for i, j in np.ndindex(K.shape):
        v = np.zeros(len(K))
        v[j], v[i] = -1, 1
        if v.dot(K).dot(v) < -1e-9 * abs(K).max():
            return v
    return None


@wrong("mercer_witness", score=1)
def tries_random_vectors(K):
    vectors = np.random.default_rng(0).normal(size=(2000, len(K)))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sums = np.einsum("ni,ij,nj->n", vectors, K, vectors)
    return vectors[sums.argmin()] if sums.min() < -1e-9 * abs(K).max() else None


@wrong("mercer_witness", "kernel_accused", score=0)
def with_a_fixed_allowance(K):
    values, vectors = np.linalg.eigh(K)
    return vectors.T[0] if min(values) < -1e-9 else None


@wrong("slacks")
def fills_an_array_like_y(w, b, X, y):
    result = np.zeros_like(y)
    result[:] = (1 - y * (X @ w + b)).clip(0)
    return result


@wrong("point_kinds")
def allowance_from_a_finite_cap(alpha, C):
    dust = 1e-8 * (C if np.inf > C else alpha.max())
    return (alpha > dust) * (1 + (alpha >= C - dust))


@wrong("rbf_kernel")
def raises_to_gamma(X, Z, gamma=1.0):
    return np.exp(-cdist(X, Z, "sqeuclidean")) ** gamma
