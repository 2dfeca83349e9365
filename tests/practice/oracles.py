"""Each kind of problem, solved from its given numbers by the references or by a library."""

import numpy as np
from scipy import optimize, stats
from sklearn.svm import SVC, SVR

from course_lib.reference import dual_solver as smo
from course_lib.reference import gradient_check as checks
from course_lib.reference import hinge_loss as hinge
from course_lib.reference import lagrangian_kkt as kkt
from course_lib.reference import max_margin as street
from course_lib.reference import naive_loop as loop
from course_lib.reference import regression as tube
from course_lib.reference import sgd_cifar10 as sgd
from course_lib.reference import soft_margin_kernels as soft
from course_lib.reference import vectorization as batch

POINTS = np.array([[1.0, 2], [-2, 1], [0.5, -1]])
SIGNS, CLASSES, W0 = np.array([1, -1, 1]), np.array([0, 1, 1]), np.array([[0.3, -1], [2, 0.7]])


def equivalent_strength(delta, reg):
    """The strength at which the two losses of the same classifier are in the ratio delta."""
    pairs = list(zip(POINTS @ W0, CLASSES, strict=True))
    wide = np.mean([hinge.hinge_loss_single(delta * s, label, delta) for s, label in pairs])
    unit = np.mean([hinge.hinge_loss_single(s, label) for s, label in pairs])
    return ((wide + hinge.l2_penalty(delta * W0, reg)) / delta - unit) / hinge.l2_penalty(W0, 1)


def weight_gradient(scores, label, x):
    return loop.weight_gradient_single(np.outer(x, scores) / (x @ x), x, int(label))[:, int(label)]


def gradient_entry(slopes, weight, reg):
    def loss(w):
        return np.mean(slopes * w) + hinge.l2_penalty(w, reg)

    return checks.numerical_gradient(loss, np.array([weight]))[0]


def descend(loss_fn, W, rate, reg):
    settings = {"learning_rate": rate, "reg": reg, "num_iters": 1, "batch_size": 1}
    return sgd.train_sgd(loss_fn, W, POINTS, CLASSES, **settings, rng=np.random.default_rng(0))[0]


def critical_rate(reg):
    """The rate at which a step with blank samples turns W into -W."""

    def penalty_alone(W, X, y, reg):
        return loop.svm_loss_naive(W, 0 * X, y, reg)

    return 2 / (1 - descend(penalty_alone, W0, 1.0, reg)[0, 0] / W0[0, 0])


def hard_margin_alpha(X, y):
    model, alpha = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y), np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha


def one_constraint(a, centre, bound):
    """The price is how fast the optimum rises with the bound."""

    def optimum(low):
        return optimize.lsq_linear([[a**0.5]], [a**0.5 * centre], (low, np.inf), "bvls").cost * 2

    return checks.numerical_gradient(optimum, np.array([bound]))[0]


def failing_condition(w, b, alpha, X, y):
    names = ["stationarity", "primal feasibility", "dual feasibility", "complementary slackness"]
    residuals = kkt.kkt_residuals(np.array([w]), b, alpha, X[:, None], y)
    (failing,) = (name for name, size in zip(names, residuals, strict=True) if size > 1e-9)
    return failing


def bias_with_a_cap(alpha, wanted, y, C):
    i, j = smo.choose_pair(alpha, wanted, y, C)
    assert wanted[i] <= wanted[j]
    assert alpha @ y == 0
    # Any matrix that gives these wanted biases will do.
    return smo.recover_bias(alpha, np.outer(y - wanted, alpha * y) / (alpha @ alpha), y, C)


def kind_of_point(w, b, x, label):
    if soft.slacks(w, b, x[None], np.array([label]))[0] > 0:
        return "it is capped"
    return "it is idle" if label * (w @ x + b) > 1 else "any kind is possible"


def cap_from_reg(N, reg):
    """The C at which the soft margin's gradient is parallel to that of the mean hinge loss."""
    X, y, w = np.resize(POINTS, (int(N), 2)), np.resize(SIGNS, int(N)), np.array([0.1, 0.05])
    slope = soft.binary_hinge_gradient(w, 0.0, X, y, reg)[0] / (2 * reg)
    unit = checks.numerical_gradient(lambda v: soft.soft_margin_objective(v, 0.0, X, y, 1.0), w)
    return (slope - w)[0] / (unit - w)[0]


def two_point_tube(x, y, epsilon):
    return SVR(kernel="linear", C=10, epsilon=epsilon, tol=1e-9).fit(x[:, None], y).dual_coef_[0, 1]


def step_to_zero(beta, wanted, eta, C, epsilon):
    """The best step of a fine grid, among those that keep both pulls on their sides of 0."""
    K = np.diag([eta, 0])
    line = beta + np.outer(np.arange(0, 20, 0.25), [1, -1])
    allowed = line[((line * beta >= 0) & (abs(line) <= C)).all(axis=1)]
    return max(
        allowed,
        key=lambda new: tube.tube_dual(
            np.array([new, -new]).clip(0), K, wanted + K @ beta, epsilon
        ),
    )


def tube_bias(beta, wanted, C, epsilon):
    problem = beta, np.eye(4), wanted + beta, C, epsilon
    floors, ceilings = tube.bias_limits(*problem)
    assert floors.max() == ceilings.min()
    assert beta.sum() == 0
    return tube.regression_bias(*problem)


def ints(values):
    return values.astype(int)


ORACLES = {
    "class_scores": lambda x, W: (hinge.add_bias_column(x[None]) @ W)[0],
    "hinge_loss": lambda scores, label, delta: hinge.hinge_loss_single(scores, int(label), delta),
    "total_loss": lambda losses, W, reg: losses.mean() + hinge.l2_penalty(W, reg),
    "equivalent_strength": equivalent_strength,
    "score_gradient": lambda scores, label: loop.score_gradient_single(scores, int(label)),
    "weight_gradient": weight_gradient,
    "gradient_entry": gradient_entry,
    "descent_step": lambda w, gradient, rate: descend(lambda *_: (0, gradient), w, rate, 0),
    "broadcast_shape": lambda first, second: np.broadcast_shapes(ints(first), ints(second)),
    "fancy_index": lambda S, y: batch.true_class_scores(S, ints(y)).ravel(),
    "margin_sum": lambda S, y: batch.svm_loss_vectorized(S, np.eye(2), ints(y), 0)[0],
    "product_entry": lambda x, y, M, c: (x @ batch.coefficient_matrix(M, ints(y)))[int(c)],
    "central_difference": lambda x, h, c: checks.directional_derivative(
        lambda t: t**3 + c * t, x, 1, h
    ),
    "largest_relative_error": checks.relative_error,
    "slope_along": lambda gradient, V: checks.directional_derivative(
        lambda W: np.vdot(gradient, W), W0, V
    ),
    "across_a_kink": lambda z, h, k: checks.directional_derivative(
        lambda t: k * max(0, t), z, 1, h
    ),
    "centred_sample": lambda train, x: sgd.preprocess(x[None], train.mean(axis=0))[0],
    "critical_rate": critical_rate,
    "batch_for_noise": lambda size, before, after: (before * size**0.5 / after) ** 2,
    "accuracy_error": lambda p, N: 100 * stats.binom.std(int(N), p) / N,
    "signed_distance": lambda w, b, x: street.signed_distances(w, b, x[None])[0],
    "margin_of_points": street.geometric_margin,
    "canonical_scale": lambda **given: np.append(*street.canonical_form(**given)),
    "capacity": street.capacity_bound,
    "one_constraint": one_constraint,
    "weights_from_prices": kkt.weights_from_alpha,
    "two_point_dual": lambda X, y: smo.solve_dual(X @ X.T, y, tol=1e-9)[1],
    "three_point_dual": hard_margin_alpha,
    "dual_value": lambda alpha, X, y: kkt.dual_objective(alpha, X @ X.T, y),
    "failing_condition": failing_condition,
    "wanted_bias": lambda alpha, K, y, i: smo.wanted_biases(alpha, K, y)[int(i)],
    "clipped_step": lambda **given: smo.pair_step(**given, i=0, j=1),
    "worst_pair": smo.choose_pair,
    "bias_with_a_cap": bias_with_a_cap,
    "soft_objective": soft.soft_margin_objective,
    "kind_of_point": kind_of_point,
    "cap_from_reg": cap_from_reg,
    "polynomial_value": lambda x, z, degree, gamma, c: soft.polynomial_kernel(
        x[None], z[None], int(degree), gamma, c
    )[0, 0],
    "rbf_value": lambda x, z: soft.rbf_kernel(x[None], z[None], np.log(2))[0, 0],
    "kernel_score": lambda alpha, y, k, b: soft.kernel_scores(alpha, b, k[:, None], y)[0],
    "tube_objective": lambda w, b, x, y, C, epsilon: (
        w**2 / 2 + C * tube.tube_slacks(w * x + b, y, epsilon).sum()
    ),
    "two_point_tube": two_point_tube,
    "step_to_zero": step_to_zero,
    "tube_bias": tube_bias,
}
