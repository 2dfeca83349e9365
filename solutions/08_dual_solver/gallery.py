from functools import wraps

import numpy as np
from scipy.optimize import minimize
from sklearn.svm import SVC

from autograder.lessons.gallery import Gallery
from course_lib.reference import dual_solver as reference

gallery = Gallery()
right, wrong = gallery.right, gallery.wrong


@right("wanted_biases")
def double_loop(alpha, K, y):
    points = range(len(y))
    return [y[i] - sum(alpha[k] * y[k] * K[k, i] for k in points) for i in points]


@wrong("wanted_biases", "fixed_index_summed")
def broadcast_down_the_rows(alpha, K, y):
    return y - ((alpha * y)[:, None] * K).sum(axis=1)


@wrong("wanted_biases", "whole_matrix_summed")
def sum_without_an_axis(alpha, K, y):
    return y - np.sum(alpha * y * K)


@right("pair_step")
def platts_step(alpha, wanted, K, y, i, j, C=np.inf):
    if y[i] == y[j]:
        low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    eta, slope = K[i, i] + K[j, j] - 2 * K[i, j], y[j] * (wanted[j] - wanted[i])
    new = alpha.copy()
    new[j] = min(max(alpha[j] + slope / eta, low), high) if eta > 0 else high if slope > 0 else low
    new[i] += y[i] * y[j] * (alpha[j] - new[j])
    return new


@right("pair_step")
def along_a_direction(alpha, wanted, K, y, i, j, C=np.inf):
    d = np.zeros(len(y))
    d[[i, j]] = (1, -1) if wanted[i] > wanted[j] else (-1, 1)
    room = np.where(d * y > 0, C - alpha, alpha)[[i, j]].min()
    return alpha + y * d * min(room, (d @ wanted) / (d @ K @ d + 1e-14))


@wrong("pair_step", "flat_pair")
def skips_twins(alpha, wanted, K, y, i, j, C=np.inf):
    if K[i, i] + K[j, j] <= 2 * K[i, j]:
        return alpha.copy()
    return platts_step(alpha, wanted, K, y, i, j, C)


@wrong("pair_step")
def moves_only_one(alpha, wanted, K, y, i, j, C=np.inf):
    new = platts_step(alpha, wanted, K, y, i, j, C)
    new[i] = alpha[i]
    return new


@wrong("pair_step")
def never_steps_back(alpha, wanted, K, y, i, j, C=np.inf):
    return platts_step(alpha, wanted, K, y, i, j, C) if wanted[i] > wanted[j] else alpha.copy()


@right("floors_and_ceilings")
def from_the_table(alpha, y, C=np.inf):
    zero, capped = (gap <= 1e-8 * max(alpha) for gap in (alpha, C - alpha))
    return ~np.where(y == 1, capped, zero), ~np.where(y == 1, zero, capped)


@wrong("floors_and_ceilings")
def forgets_free_points(alpha, y, C=np.inf):
    is_floor, is_ceiling = from_the_table(alpha, y, C)
    return is_floor & ~is_ceiling, is_ceiling & ~is_floor


@wrong("floors_and_ceilings", "start_counted_as_free")
def strictly_within(alpha, y, C=np.inf):
    zero, capped = alpha < 1e-8 * max(alpha), C - alpha < 1e-8 * max(alpha)
    return ~np.where(y == 1, capped, zero), ~np.where(y == 1, zero, capped)


@right("choose_pair")
def with_keys(alpha, wanted, y, C=np.inf):
    floors, ceilings = map(np.flatnonzero, from_the_table(alpha, y, C))
    return max(floors, key=wanted.__getitem__), min(ceilings, key=wanted.__getitem__)


@wrong("choose_pair", "cap_not_passed")
def drops_the_cap(alpha, wanted, y, C=np.inf):
    return with_keys(alpha, wanted, y)


@wrong("choose_pair")
def one_of_each_class(alpha, wanted, y, C=np.inf):
    return np.where(y > 0, wanted, -np.inf).argmax(), np.where(y < 0, wanted, np.inf).argmin()


def once_per_problem(solver):
    """Every secret repeats the visible problems, and a deterministic solver its answers to them."""
    answers = {}

    @wraps(solver)
    def remembering(K, y, C=np.inf, tol=1e-3):
        problem = K.tobytes(), y.tobytes(), C, tol
        if problem not in answers:
            answers[problem] = solver(K, y, C, tol)
        return answers[problem].copy()

    return remembering


def violation(alpha, K, y, C):
    wanted = y - K @ (alpha * y)
    i, j = with_keys(alpha, wanted, y, C)
    return wanted[i] - wanted[j]


def smo(K, y, C, tol, partner):
    """The highest floor moves with `partner(i, ceilings that lie below it, wanted)`."""
    alpha, wanted = np.zeros(len(y)), y.astype(float)
    while True:
        is_floor, is_ceiling = from_the_table(alpha, y, C)
        i = np.where(is_floor, wanted, -np.inf).argmax()
        below = np.flatnonzero(is_ceiling & (wanted < wanted[i] - tol))
        if not below.size:
            return alpha
        new = platts_step(alpha, wanted, K, y, i, partner(i, below, wanted), C)
        wanted -= K @ ((new - alpha) * y)
        alpha = new


@right("solve_dual")
@once_per_problem
def most_violating_pair(K, y, C=np.inf, tol=1e-3):
    return list(smo(K, y, C, tol, lambda i, below, wanted: below[wanted[below].argmin()]))


@right("solve_dual")
@once_per_problem
def second_order_pair(K, y, C=np.inf, tol=1e-3):
    def greatest_gain(i, below, wanted):
        curvature = K[i, i] + K[below, below] - 2 * K[i, below]
        return below[np.argmax((wanted[i] - wanted[below]) ** 2 / np.maximum(curvature, 1e-12))]

    return smo(K, y, C, tol, greatest_gain)


@right("solve_dual")
@once_per_problem
def random_partner(K, y, C=np.inf, tol=1e-3):
    rng, N = np.random.default_rng(1), len(y)
    alpha = np.zeros(N)
    while violation(alpha, K, y, C) > tol:
        for i, offset in enumerate(rng.integers(1, N, N)):
            alpha = platts_step(alpha, y - K @ (alpha * y), K, y, i, (i + offset) % N, C)
    return alpha


def project(point, y, C):
    """The nearest feasible alpha. Its balance is piecewise linear in a shift along y."""
    top = min(C, 2 * np.abs(point).sum())
    shifts = np.sort(np.concatenate([point * y, (point - top) * y]))
    balances = (point - shifts[:, None] * y).clip(0, top) @ y
    return (point - np.interp(0, -balances, shifts) * y).clip(0, top)


@right("solve_dual")
@once_per_problem
def projected_gradient(K, y, C=np.inf, tol=1e-3):
    Q, alpha = K * np.outer(y, y), np.zeros(len(y))
    # Only the curvature along balanced moves limits the step.
    balanced = np.eye(len(y)) - np.outer(y, y) / len(y)
    rate = 1 / np.linalg.eigvalsh(balanced @ Q @ balanced)[-1]
    while True:
        new = project(alpha + rate * (1 - Q @ alpha), y, C)
        if np.abs(new - alpha).max() < rate * tol:
            return new
        alpha = new


def newton_step(H, y, slope, imbalance=0.0):
    system = np.zeros((len(y) + 1, len(y) + 1))
    system[:-1, :-1], system[-1, :-1], system[:-1, -1] = H, y, y
    solution = np.linalg.solve(system, np.append(slope, -imbalance))
    return solution[:-1], solution[-1]


@right("solve_dual")
@once_per_problem
def active_set(K, y, C=np.inf, tol=1e-3):
    Q = K * np.outer(y, y) + 1e-10 * np.eye(len(y))
    alpha, free = np.zeros(len(y)), np.arange(len(y)) == 0
    while True:
        index = np.flatnonzero(free)
        step, b = newton_step(Q[index][:, index], y[index], (1 - Q @ alpha)[index])
        room = np.where(step > 0, C - alpha[index], alpha[index])
        shares = np.where(np.abs(step) > 1e-11, room / np.abs(step), np.inf)
        alpha[index] += min(1, shares.min()) * step
        if shares.min() < 1:
            free[index[shares.argmin()]] = False
            continue
        pull = (1 - Q @ alpha - b * y) * np.where(alpha > C / 2, -1, 1) * ~free
        if pull.max() < tol / 2:
            return alpha
        free[pull.argmax()] = True


@right("solve_dual")
@once_per_problem
def interior_point(K, y, C=np.inf, tol=1e-3):
    """A log barrier, which leaves no multiplier exactly on a bound."""
    Q, alpha, mu = K * np.outer(y, y), np.full(len(y), min(1, C / 2)), 1.0
    while len(y) * mu > tol / 100 * min(1, alpha.sum()):
        slope = 1 - Q @ alpha + mu / alpha - mu / (C - alpha)
        barrier = np.diag(mu / alpha**2 + mu / (C - alpha) ** 2)
        step, _ = newton_step(Q + barrier, y, slope, alpha @ y)
        shares = np.where(step > 0, C - alpha, alpha) / np.abs(step)
        alpha = alpha + min(1, 0.9 * shares.min()) * step
        if shares.min() > 2:
            mu /= 10
    return alpha


@wrong("solve_dual", score=0)
def asks_scikit_learn(K, y, C=np.inf, tol=1e-3):
    # One call is enough to forfeit the points, so these three borrow only on two points.
    if len(y) == 2:
        return np.abs(SVC(C=1e6, kernel="precomputed").fit(K, y).dual_coef_[0])
    return most_violating_pair(K, y, C, tol)


@wrong("solve_dual", score=0)
def asks_scipy(K, y, C=np.inf, tol=1e-3):
    if len(y) > 2:
        return most_violating_pair(K, y, C, tol)
    Q = K * np.outer(y, y)
    return minimize(
        lambda alpha: (alpha @ Q @ alpha / 2 - alpha.sum(), Q @ alpha - 1),
        np.zeros(len(y)),
        jac=True,
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": y.dot, "jac": lambda alpha: y},
    ).x


@wrong("solve_dual", score=0)
def asks_the_reference(K, y, C=np.inf, tol=1e-3):
    return (reference.solve_dual if len(y) == 2 else most_violating_pair)(K, y, C, tol)


@wrong("solve_dual", "unbalanced", score=0)
@once_per_problem
def folds_the_bias_into_the_kernel(K, y, C=np.inf, tol=1e-3):
    Q, alpha = (K + 1) * np.outer(y, y), np.zeros(len(y))
    for i in list(range(len(y))) * 10:
        alpha[i] = min(max(alpha[i] + (1 - Q[i] @ alpha) / Q[i, i], 0), C)
    return alpha


@wrong("solve_dual", "never_moved", score=0)
def feasible_and_idle(K, y, C=np.inf, tol=1e-3):
    return np.zeros(len(y))


@wrong("solve_dual", "not_optimal")
def fixed_cap(K, y, C=np.inf, tol=1e-3):
    return most_violating_pair(K, y, min(C, 1.0), tol)


@right("recover_bias")
def highest_floor(alpha, K, y, C=np.inf):
    return (y - K @ (alpha * y))[from_the_table(alpha, y, C)[0]].max()


@right("recover_bias")
def least_hinge_loss(alpha, K, y, C=np.inf):
    scores = K @ (alpha * y)
    return min(y - scores, key=lambda b: np.maximum(0, 1 - y * (scores + b)).sum())


@wrong("recover_bias", "no_free_vector")
def falls_back_on_all_support_vectors(alpha, K, y, C=np.inf):
    free = (alpha > 1e-8 * max(alpha)) & (alpha < C - 1e-8 * max(alpha))
    return (y - K @ (alpha * y))[free if free.any() else alpha > 1e-8 * max(alpha)].mean()


@wrong("recover_bias", "no_free_vector")
def falls_back_on_zero(alpha, K, y, C=np.inf):
    free = (alpha > 1e-8 * max(alpha)) & (alpha < C - 1e-8 * max(alpha))
    return np.median((y - K @ (alpha * y))[free]) if free.any() else 0.0


@wrong("recover_bias", "every_positive_averaged")
def all_support_vectors(alpha, K, y, C=np.inf):
    return np.mean([y[i] - K[i] @ (alpha * y) for i in np.flatnonzero(alpha)])


@wrong("recover_bias")
def largest_multiplier(alpha, K, y, C=np.inf):
    return (y - K @ (alpha * y))[alpha.argmax()]


@wrong("recover_bias")
def halfway_between_the_classes(alpha, K, y, C=np.inf):
    scores = K @ (alpha * y)
    return -(scores[y > 0].min() + scores[y < 0].max()) / 2


@right("margin_from_alpha")
def with_einsum(alpha, K, y):
    return np.einsum("i,j,i,j,ij", alpha, alpha, y, y, K) ** -0.5


@wrong("margin_from_alpha", "sum_of_alpha")
def one_norm(alpha, K, y):
    return np.linalg.norm(alpha, 1) ** -0.5


@right("prediction_capped_margin")
def worked_out():
    return 1 / (0.1 * 4)


@wrong("prediction_capped_margin", "shortcut_under_cap")
def by_the_shortcut():
    return 0.2**-0.5


def _path(K, y, C, merit, last_tie=False):
    """`merit` ranks a partner by the pair's slope, curvature, and the result of its step."""
    alpha = np.zeros(len(y))
    rows = [alpha]
    order = range(len(y))[:: -1 if last_tie else 1]
    while len(rows) <= 60:
        b = y - K.dot(alpha * y)
        floors, ceilings = from_the_table(alpha, y, C)
        i = max((k for k in order if floors[k]), key=lambda k: b[k])
        if b[i] - b[ceilings].min() < 0.001:
            break
        options = []
        for j in order:
            if ceilings[j] and b[j] < b[i]:
                new = platts_step(alpha, b, K, y, i, j, C)
                eta = K[i, i] - 2 * K[i, j] + K[j, j] + 1e-12
                options.append((merit(b[i] - b[j], eta, abs(new[i] - alpha[i])), new))
        alpha = max(options, key=lambda option: option[0])[1]
        rows.append(alpha)
    return np.array(rows)


@right("second_order_path")
def by_the_gain_after_clipping(K, y, C):
    return _path(K, y, C, lambda slope, eta, t: t * slope - eta * t**2 / 2)


@right("second_order_path")
def by_slope_per_distance(K, y, C):
    return _path(K, y, C, lambda slope, eta, t: slope / abs(eta) ** 0.5, last_tie=True)


@wrong("second_order_path", "too_many_steps", score=1)
def by_the_longest_step(K, y, C):
    return _path(K, y, C, lambda slope, eta, t: slope / eta)


@wrong("second_order_path")
def by_the_nearest_point(K, y, C):
    return _path(K, y, C, lambda slope, eta, t: -eta)


@wrong("second_order_path", score=0)
def jumps_to_the_optimum(K, y, C):
    return [np.zeros(len(y)), by_slope_per_distance(K, y, C)[-1]]


@wrong("choose_pair", "value_looked_up")
def looks_the_value_up(alpha, wanted, y, C=np.inf):
    floors, ceilings = from_the_table(alpha, y, C)
    i = np.where(wanted == wanted[floors].max())[0][0]
    return i, np.where(wanted == wanted[ceilings].min())[0][0]


@right("choose_pair")
def takes_the_last_of_a_tie(alpha, wanted, y, C=np.inf):
    floors, ceilings = from_the_table(alpha, y, C)
    order = np.argsort(wanted, kind="stable")
    return order[floors[order]][-1], order[ceilings[order]][0]


@wrong("floors_and_ceilings", "allowance_fixed")
def with_a_fixed_allowance(alpha, y, C=np.inf):
    zero, capped = alpha < 1e-8, alpha > C - 1e-8
    return ~np.where(y == 1, capped, zero), ~np.where(y == 1, zero, capped)


@wrong("pair_step")
def a_million_for_infinity(alpha, wanted, K, y, i, j, C=np.inf):
    return platts_step(alpha, wanted, K, y, i, j, min(C, 1e6))


@wrong("pair_step")
def leaves_a_pair_within_tol(alpha, wanted, K, y, i, j, C=np.inf):
    near = 0 < abs(wanted[i] - wanted[j]) < 1e-3
    return alpha.copy() if near else platts_step(alpha, wanted, K, y, i, j, C)


@wrong("pair_step")
def skips_small_steps(alpha, wanted, K, y, i, j, C=np.inf):
    new = platts_step(alpha, wanted, K, y, i, j, C)
    return alpha.copy() if abs(new[j] - alpha[j]) < 1e-5 else new


@wrong("choose_pair", "indices_are_floats")
def fills_an_array_of_zeros(alpha, wanted, y, C=np.inf):
    return np.zeros(2) + with_keys(alpha, wanted, y, C)
