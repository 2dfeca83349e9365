import math

import numpy as np
from scipy.optimize import LinearConstraint, linprog, minimize, nnls

from autograder.lessons.gallery import Gallery

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("signed_distances")
def point_by_point(w, b, X):
    return [(np.dot(w, x) + b) / math.hypot(*w) for x in X]


@right("signed_distances")
def from_a_point_of_the_boundary(w, b, X):
    foot = -b * w / (w @ w)
    return (X - foot) @ (w / np.sqrt(w @ w))


@wrong("signed_distances", "divided_by_squared_length")
def forgets_the_root(w, b, X):
    return (X.dot(w) + b) / np.sum(w**2)


@wrong("signed_distances")
def sums_absolute_weights(w, b, X):
    return (X @ w + b) / np.abs(w).sum()


@right("geometric_margin")
def class_by_class(w, b, X, y):
    scores = X @ w + b
    return min(scores[y > 0].min(), -scores[y < 0].max()) / np.linalg.norm(w)


@wrong("geometric_margin", "sides_ignored")
def nearest_point(w, b, X, y):
    return np.abs(X @ w + b).min() / np.linalg.norm(w)


@wrong("geometric_margin")
def half_the_gap(w, b, X, y):
    along = X @ w / np.linalg.norm(w)
    return (along[y > 0].min() - along[y < 0].max()) / 2


@wrong("geometric_margin")
def never_negative(w, b, X, y):
    return max(0, min(y * (X @ w + b))) / np.linalg.norm(w)


@right("canonical_form")
def by_absolute_score(w, b, X, y):
    k = 1 / np.abs(X @ w + b).min()
    return [k * w, k * b]


@wrong("canonical_form", "bias_not_scaled", score=0.5)
def weights_alone(w, b, X, y):
    return w / min(y * (X @ w + b)), b


@wrong("canonical_form")
def positives_alone(w, b, X, y):
    k = (X[y > 0] @ w + b).min()
    return w / k, b / k


def _rows(X, y):
    return y[:, None] * np.c_[X, np.ones(len(X))]


def _solve(X, y, objective=lambda v: v[:-1] @ v[:-1], **options):
    limits = LinearConstraint(_rows(X, y), lb=1)
    return minimize(objective, np.ones(X.shape[1] + 1), constraints=limits, **options)


def _split(result):
    if not result.success:
        raise ValueError(result.message)
    return result.x[:-1], result.x[-1:]


@right("solve_primal")
def centred_with_gradients(X, y):
    mean = X.mean(axis=0)
    w, b = _split(_solve(X - mean, y, jac=lambda v: np.append(2 * v[:-1], 0)))
    return list(w), b - w @ mean


@right("solve_primal")
def bias_first_and_tests_its_own_result(X, y):
    rows = np.roll(_rows(X, y), 1, axis=1)
    v = minimize(
        lambda v: (0.5 * sum(v[1:] ** 2), np.append(0, v[1:])),
        np.zeros(X.shape[1] + 1),
        jac=True,
        constraints=[{"type": "ineq", "fun": lambda v: rows @ v - 1, "jac": lambda v: rows}],
    ).x
    if min(rows @ v) < 0.999:
        raise ValueError
    return v[1:], v[0]


@wrong("solve_primal", "bias_penalised", score=1)
def with_the_bias_trick(X, y):
    return _split(_solve(X, y, lambda v: v @ v / 2, jac=lambda v: v))


@wrong("solve_primal", score=1)
def least_absolute_weights(X, y):
    rows, cost = _rows(X, y), np.append(np.ones(X.shape[1]), 0)
    result = linprog(np.tile(cost, 2), -np.c_[rows, -rows], -np.ones(len(y)))
    if not result.success:
        raise ValueError
    v = np.subtract(*np.split(result.x, 2))
    return v[:-1], v[-1]


@wrong("solve_primal", "failure_ignored", score=3)
def trusts_scipy(X, y):
    v = _solve(X, y, jac=lambda v: np.append(2 * v[:-1], 0)).x
    return v[:-1], v[-1]


@wrong("solve_primal", "weights_collapse", score=0)
def lambdas_in_a_loop(X, y):
    limits = [{"type": "ineq", "fun": lambda v: row @ v - 1} for row in _rows(X, y)]  # noqa: B023
    return _split(minimize(lambda v: v[:-1] @ v[:-1], np.zeros(X.shape[1] + 1), constraints=limits))


@wrong("solve_primal", score=0)
def between_the_means(X, y):
    plus, minus = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
    w = 2 * (plus - minus) / np.sum((plus - minus) ** 2)
    return w, -w @ (plus + minus) / 2


@wrong("solve_primal", "separable_refused", score=0)
def always_refuses(X, y):
    raise ValueError("not separable")


@wrong("solve_primal", score=0)
def not_a_number(X, y):
    return np.full(X.shape[1], np.nan), np.nan


@right("prediction_stretched_weights")
def through_the_margin():
    return 1 / (10 * 2)


@wrong("prediction_stretched_weights", "squared_length_scaled")
def divided_twice():
    return 0.005


@right("capacity_bound")
def with_math(R, rho, D):
    return min(math.ceil(R**2 / rho**2) + 1, D + 1)


@right("capacity_bound")
def as_a_float(R, rho, D):
    return np.minimum(np.ceil(R * R / rho / rho), D) + 1.0


@wrong("capacity_bound", "rounded_down")
def floor_division(R, rho, D):
    return min(R**2 // rho**2, D) + 1


@wrong("capacity_bound", "whole_number_raised")
def always_one_up(R, rho, D):
    return min(int(R**2 / rho**2) + 1, D) + 1


def _nearest_by_differences(X, y):
    """The point of least length in the hull of all differences, by non-negative least squares."""
    plus, minus = X[y > 0], X[y < 0]
    differences = (plus[:, None] - minus).reshape(-1, X.shape[1])
    system = np.vstack([differences.T, np.ones(len(differences))])
    shares = nnls(system, np.eye(len(system))[-1])[0].reshape(len(plus), len(minus))
    return shares.sum(1).dot(plus) / shares.sum(), shares.sum(0).dot(minus) / shares.sum()


@right("street_from_hulls")
def by_least_squares(X, y):
    u, v = _nearest_by_differences(X, y)
    rho = math.dist(u, v) / 2
    w = (u - v) / (2 * rho) / rho
    return list(u), list(v), w, 1 - w.dot(u)


@right("street_from_hulls")
def from_zeros_with_constraints_only(X, y):
    def ends(s):
        return s[y == 1].dot(X[y == 1]), s[y == -1].dot(X[y == -1])

    limits = [
        {"type": "ineq", "fun": lambda s: s},
        {"type": "eq", "fun": lambda s: [s[y == 1].sum() - 1, s[y == -1].sum() - 1]},
    ]
    found = minimize(lambda s: math.dist(*ends(s)) ** 2 / 2, 0 * y, constraints=limits)
    u, v = ends(found.x)
    k, b = np.linalg.solve([[(u - v) @ u, 1], [(u - v) @ v, 1]], [1, -1])
    return u, v, k * (u - v), b


@wrong("street_from_hulls", "distance_for_margin", score=2)
def width_taken_for_margin(X, y):
    u, v = _nearest_by_differences(X, y)
    w = (u - v) / math.dist(u, v) ** 2
    return u, v, w, -np.dot(w, u + v) / 2


@wrong("street_from_hulls", "nearest_data_points", score=0)
def corners_only(X, y):
    distances = np.linalg.norm(X[y > 0][:, None] - X[y < 0], axis=2)
    i, j = np.unravel_index(distances.argmin(), distances.shape)
    u, v = X[y > 0][i], X[y < 0][j]
    w = 2 * (u - v) / distances[i, j] ** 2
    return u, v, w, 1 - w @ u


@wrong("signed_distances", "length_guarded")
def guards_the_length(w, b, X):
    return (X.dot(w) + b) / (np.linalg.norm(w) + 1e-12)


@wrong("signed_distances")
def fills_a_column_of_x(w, b, X):
    distances = X[:, 0].copy()
    distances[:] = (X @ w + b) / math.hypot(*w)
    return distances


@wrong("geometric_margin")
def starts_from_a_big_number(w, b, X, y):
    return min(1e9, *(y * (X @ w + b) / math.hypot(*w)))


@wrong("capacity_bound")
def adds_almost_one(R, rho, D):
    return min(int(R**2 / rho**2 + 0.999), D) + 1
