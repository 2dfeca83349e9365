"""Answers to lesson 12 as students might write them."""

import numpy as np

from autograder.lessons.gallery import Gallery

gallery = Gallery()


@gallery.right("tube_slacks")
def slacks_point_by_point(predictions, y, epsilon):
    above = [max(0, target - (f + epsilon)) for f, target in zip(predictions, y, strict=True)]
    below = [max(0, (f - epsilon) - target) for f, target in zip(predictions, y, strict=True)]
    return above, below


@gallery.right("tube_slacks")
def loss_sorted_by_side(predictions, y, epsilon):
    loss = (abs(y - predictions) - epsilon).clip(min=0)
    return np.vstack([loss * (y > predictions), loss * (y < predictions)])


@gallery.wrong("tube_slacks", "rows_swapped")
def prediction_above_target(predictions, y, epsilon):
    return np.stack([predictions - y - epsilon, y - predictions - epsilon]).clip(0)


@gallery.wrong("tube_slacks")
def slacks_in_an_integer_array(predictions, y, epsilon):
    xi = np.zeros_like([y, y])
    xi[0], xi[1] = (y - predictions - epsilon).clip(0), (predictions - y - epsilon).clip(0)
    return xi


@gallery.right("tube_lagrangian")
def four_terms_for_each_point(w, b, xi, alpha, mu, X, y, C, epsilon):
    total = 0.5 * np.linalg.norm(w) ** 2
    for i, x in enumerate(X):
        f = np.dot(w, x) + b
        total += C * (xi[0, i] + xi[1, i]) - mu[:, i] @ xi[:, i]
        total += alpha[0, i] * (y[i] - f - epsilon - xi[0, i])
        total += alpha[1, i] * (f - y[i] - epsilon - xi[1, i])
    return total


@gallery.right("tube_lagrangian")
def already_gathered(w, b, xi, alpha, mu, X, y, C, epsilon):
    up, down = alpha
    rest = ((C - alpha - mu) * xi).sum() - epsilon * alpha.sum()
    return (w**2).sum() / 2 + (up - down) @ (y - X @ w - b) + rest


@gallery.wrong("tube_lagrangian", "mu_left_out")
def two_constraints_only(w, b, xi, alpha, mu, X, y, C, epsilon):
    e = y - X @ w - b
    priced = alpha[0] @ (epsilon + xi[0] - e) + alpha[1] @ (epsilon + xi[1] + e)
    return 0.5 * w @ w + C * np.sum(xi) - priced


@gallery.right("tube_slopes")
def slopes_edge_by_edge(w, alpha, mu, X, C):
    dw = w - X.T @ alpha[0] + X.T @ alpha[1]
    return dw, sum(alpha[1]) - sum(alpha[0]), [C - alpha[k] - mu[k] for k in (0, 1)]


@gallery.wrong("tube_slopes", "db_sign", score=2)
def balance_for_slope(w, alpha, mu, X, C):
    return w + (alpha[1] - alpha[0]) @ X, np.sum(alpha[0] - alpha[1]), C - (alpha + mu)


@gallery.right("tube_dual")
def dual_of_twice_the_points(alpha, K, y, epsilon):
    a, Q = alpha.ravel(), np.block([[K, -K], [-K, K]])
    return a @ np.r_[y - epsilon, -y - epsilon] - 0.5 * a @ Q @ a


@gallery.wrong("tube_dual", "prices_cancelled")
def copied_from_further_down(alpha, K, y, epsilon):
    pulls = np.subtract(*alpha)
    return np.sum(pulls * y - epsilon * abs(pulls)) - 0.5 * np.sum(np.outer(pulls, pulls) * K)


@gallery.right("bias_limits")
def row_by_row(beta, K, y, C, epsilon):
    allowance, limits = 1e-8 * max(abs(beta)), []
    for pull, b in zip(beta, y - beta @ K, strict=True):
        if abs(pull) <= allowance:
            limits.append((b - epsilon, b + epsilon))
        elif pull >= C - allowance:
            limits.append((-np.inf, b - epsilon))
        elif pull <= -C + allowance:
            limits.append((b + epsilon, np.inf))
        else:
            limits.append((b - np.sign(pull) * epsilon,) * 2)
    return tuple(zip(*limits, strict=True))


def _limits(*problem):
    return np.array(row_by_row(*problem))


@gallery.wrong("bias_limits", "no_allowance")
def exact_comparisons(beta, K, y, C, epsilon):
    b = y - K @ beta
    floors, ceilings = (
        b - epsilon + 2 * epsilon * (beta < 0),
        b + epsilon - 2 * epsilon * (beta > 0),
    )
    floors[beta == C], ceilings[beta == -C] = -np.inf, np.inf
    return floors, ceilings


@gallery.right("solve_regression_dual")
def twice_the_points(K, y, C, epsilon, tol=1e-3):
    """Lesson 08's solver, on one signed price for each edge."""
    N = len(y)
    G, targets = np.tile(K, (2, 2)), np.r_[y - epsilon, y + epsilon]
    low, high, signed = np.repeat([0, -C], N), np.repeat([C, 0], N), np.zeros(2 * N)
    while True:
        wanted = targets - G @ signed
        i = np.where(signed < high - 1e-12, wanted, -np.inf).argmax()
        j = np.where(signed > low + 1e-12, wanted, np.inf).argmin()
        if wanted[i] - wanted[j] <= tol:
            return signed[:N] + signed[N:]
        eta = max(G[i, i] + G[j, j] - 2 * G[i, j], 1e-12)
        t = min((wanted[i] - wanted[j]) / eta, high[i] - signed[i], signed[j] - low[j])
        signed[[i, j]] += t, -t


@gallery.right("solve_regression_dual")
def best_of_the_candidates(K, y, C, epsilon, tol=1e-3):
    """An exact search along the pair's line, which may pass through 0."""
    beta, unit = np.zeros(len(y)), np.eye(len(y))
    while True:
        floors, ceilings = _limits(beta, K, y, C, epsilon)
        if max(floors) - min(ceilings) < tol:
            return list(beta)
        i, j = np.argmax(floors), np.argmin(ceilings)
        d = unit[i] - unit[j]
        slope, eta = d @ (y - K @ beta), max(d @ K @ d, 1e-12)
        steps = [-beta[i], beta[j], *((slope + k * epsilon) / eta for k in (-2, 0, 2))]
        t = np.clip(steps, 0, min(C - beta[i], C + beta[j]))
        sizes = abs(beta[i] + t) + abs(beta[j] - t)
        beta = beta + d * t[np.argmax(t * slope - eta * t**2 / 2 - epsilon * sizes)]


@gallery.wrong("solve_regression_dual", "gives_up")
def runs_through_zero(K, y, C, epsilon, tol=1e-3):
    beta = np.zeros(len(y))
    for _ in range(500):
        floors, ceilings = _limits(beta, K, y, C, epsilon)
        i, j = floors.argmax(), ceilings.argmin()
        if floors[i] - ceilings[j] <= tol:
            return beta
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        t = min((floors[i] - ceilings[j]) / eta, C - beta[i], C + beta[j])
        beta[[i, j]] += t, -t
    raise RuntimeError("no optimum")


@gallery.wrong("solve_regression_dual", "unbalanced")
def one_pull_at_a_time(K, y, C, epsilon, tol=1e-3):
    beta = np.zeros(len(y))
    for i in list(range(len(y))) * 20:
        rest = y[i] - K[i] @ beta + K[i, i] * beta[i]
        beta[i] = np.clip(np.sign(rest) * max(abs(rest) - epsilon, 0) / (K[i, i] + 1e-9), -C, C)
    return beta


@gallery.right("regression_bias")
def highest_floor(beta, K, y, C, epsilon):
    return max(_limits(beta, K, y, C, epsilon)[0])


@gallery.right("regression_bias")
def mean_of_the_free_points(beta, K, y, C, epsilon):
    floors, ceilings = _limits(beta, K, y, C, epsilon)
    free = (abs(beta) > 1e-9) & (abs(beta) < C - 1e-9)
    return floors[free].mean() if free.any() else ceilings.min()


@gallery.right("regression_bias")
def least_total_slack(beta, K, y, C, epsilon):
    wanted = y - K @ beta
    return np.median(np.r_[wanted - epsilon, wanted + epsilon])


@gallery.wrong("regression_bias", "mean_error")
def as_in_least_squares(beta, K, y, C, epsilon):
    return y.mean() - (K @ beta).mean()


@gallery.wrong("regression_bias", "no_free_point")
def needs_a_free_point(beta, K, y, C, epsilon):
    free = np.flatnonzero((abs(beta) > 1e-9) & (abs(beta) < C - 1e-9))
    biases = [y[i] - K[i] @ beta - np.sign(beta[i]) * epsilon for i in free]
    return np.mean(biases) if biases else 0


@gallery.right("prediction_flat_epsilon")
def half_the_range():
    return (5 - 1) / 2


@gallery.wrong("prediction_flat_epsilon", "whole_range")
def the_range():
    return 5 - 1


def _ball_prices(K, C):
    """Sweeps over all pairs, from a start that fills the first prices to the cap."""
    alpha = np.clip(1 - C * np.arange(len(K)), 0, C)
    for _ in range(60):
        for i, j in zip(*np.triu_indices(len(K), 1), strict=True):
            slope = K[i, i] - K[j, j] - 2 * (K[i] - K[j]) @ alpha
            t = slope / max(2 * (K[i, i] + K[j, j] - 2 * K[i, j]), 1e-12)
            t = min(max(t, -alpha[i], alpha[j] - C), C - alpha[i], alpha[j])
            alpha[[i, j]] += t, -t
    return alpha


@gallery.right("novelty_ball")
def radius_by_rank(K, K_new, k_self, C):
    a = _ball_prices(K, C)
    own = np.sort(K.diagonal() - 2 * a @ K + a @ K @ a)
    return k_self - 2 * K_new.T @ a + a @ K @ a, own[-int(1 / C) - 1]


@gallery.wrong("novelty_ball", "capped_averaged", score=3)
def dual_value_for_radius(K, K_new, k_self, C):
    a = _ball_prices(K, C)
    return k_self - 2 * K_new.T @ a + a @ K @ a, a @ K.diagonal() - a @ K @ a
