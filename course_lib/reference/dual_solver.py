"""The answers of lesson 08: sequential minimal optimisation (SMO), the bias and the margin."""

import numpy as np


def wanted_biases(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each point, the bias that would put it exactly on its own edge of the street.

    alpha: (N,) multipliers.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns an (N,) array: entry i is the b that makes the score of point i equal y[i].
    """
    ### BEGIN SOLUTION
    return y - K @ (alpha * y)
    ### END SOLUTION


def pair_step(
    alpha: np.ndarray,
    wanted: np.ndarray,
    K: np.ndarray,
    y: np.ndarray,
    i: int,
    j: int,
    C: float = np.inf,
) -> np.ndarray:
    """The best feasible multipliers that differ from alpha only at i and j.

    alpha: (N,) feasible multipliers, as floats. They must be left unchanged.
    wanted: (N,) each point's wanted bias at alpha.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    i, j: two different indices. The best step may be negative, and the points may coincide.
    C: the cap on every multiplier, which may be np.inf.
    Returns the (N,) new multipliers.
    """
    ### BEGIN SOLUTION
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    t = (wanted[i] - wanted[j]) / curvature
    low_i, high_i = (-alpha[i], C - alpha[i]) if y[i] > 0 else (alpha[i] - C, alpha[i])
    low_j, high_j = (alpha[j] - C, alpha[j]) if y[j] > 0 else (-alpha[j], C - alpha[j])
    t = min(max(t, low_i, low_j), high_i, high_j)
    new = alpha.astype(float)
    # alpha + (C - alpha) can round to just above C.
    new[i] = min(alpha[i] + y[i] * t, C)
    new[j] = min(alpha[j] - y[j] * t, C)
    return new
    ### END SOLUTION


def floors_and_ceilings(
    alpha: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """Which points need b to be at least their wanted bias, and which at most.

    alpha: (N,) feasible multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as
        being on that bound.
    y: (N,) labels, each -1 or +1.
    C: the cap on every multiplier, which may be np.inf.
    Returns (is_floor, is_ceiling), two (N,) arrays of booleans.
    """
    ### BEGIN SOLUTION
    dust = 1e-8 * alpha.max()
    can_grow, can_shrink = alpha < C - dust, alpha > dust
    is_floor = np.where(y > 0, can_grow, can_shrink)
    is_ceiling = np.where(y > 0, can_shrink, can_grow)
    return is_floor, is_ceiling
    ### END SOLUTION


def choose_pair(
    alpha: np.ndarray, wanted: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[int, int]:
    """The two points that disagree most about the bias.

    alpha: (N,) feasible multipliers.
    wanted: (N,) each point's wanted bias.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns (i, j): the indices of the highest floor and of the lowest ceiling. Break ties as
    you like.
    """
    ### BEGIN SOLUTION
    is_floor, is_ceiling = floors_and_ceilings(alpha, y, C)
    i = np.where(is_floor, wanted, -np.inf).argmax()
    j = np.where(is_ceiling, wanted, np.inf).argmin()
    return int(i), int(j)
    ### END SOLUTION


def solve_dual(
    K: np.ndarray, y: np.ndarray, C: float = np.inf, tol: float = 1e-3
) -> np.ndarray:
    """Maximise the dual objective subject to 0 <= alpha <= C and alpha @ y == 0.

    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier; np.inf is the hard margin.
    tol: the largest KKT violation that counts as solved.
    Returns the (N,) optimal multipliers. Raises RuntimeError if it has to give up.
    """
    ### BEGIN SOLUTION
    alpha = np.zeros(len(y))
    for _ in range(2_000 * len(y)):
        wanted = wanted_biases(alpha, K, y)
        i, j = choose_pair(alpha, wanted, y, C)
        if wanted[i] - wanted[j] <= tol:
            return alpha
        alpha = pair_step(alpha, wanted, K, y, i, j, C)
    raise RuntimeError("SMO found no optimum. If the classes overlap, use a lower cap C.")
    ### END SOLUTION


def recover_bias(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float = np.inf) -> float:
    """The bias b that goes with optimal multipliers.

    alpha: (N,) optimal multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as
        being on that bound.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns a number. Where a whole interval of biases is optimal, any of them will do.
    """
    ### BEGIN SOLUTION
    wanted = np.asarray(wanted_biases(alpha, K, y))
    is_floor, is_ceiling = floors_and_ceilings(alpha, y, C)
    free = is_floor & is_ceiling
    if free.any():
        return float(wanted[free].mean())
    return float(wanted[is_floor].max() + wanted[is_ceiling].min()) / 2
    ### END SOLUTION


def margin_from_alpha(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> float:
    """The margin of the weights that alpha describes, with or without a cap.

    alpha: (N,) multipliers whose weight vector is not zero.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns rho, the distance from the boundary to either edge of the street.
    """
    ### BEGIN SOLUTION
    signed = alpha * y
    return float(1 / np.sqrt(signed @ K @ signed))
    ### END SOLUTION


def prediction_capped_margin() -> float:
    """The margin, to two decimals, of the points 0 (-), 4 (+) and 6 (+) when C = 0.1."""
    ### BEGIN SOLUTION
    return 2.5
    ### END SOLUTION


def second_order_path(K: np.ndarray, y: np.ndarray, C: float) -> list[np.ndarray]:
    """Every step of SMO, when the highest floor takes the partner that promises most gain.

    K: (N, N) Gram matrix, without labels. Points may coincide.
    y: (N,) labels, each -1 or +1. Both occur.
    C: the cap on every multiplier, which may be np.inf.
    Returns a list of (N,) multipliers: all zeros, and then the result of each pair step. It
    ends once the KKT violation is at most 0.001, or after 200 steps.
    """
    ### BEGIN SOLUTION
    path = [np.zeros(len(y))]
    for _ in range(200):
        wanted = np.asarray(wanted_biases(path[-1], K, y))
        i, lowest = choose_pair(path[-1], wanted, y, C)
        slopes = wanted[i] - wanted
        if slopes[lowest] <= 1e-3:
            break
        curvatures = np.maximum(K[i, i] + np.diag(K) - 2 * K[i], 1e-12)
        gains = slopes**2 / (2 * curvatures)
        is_ceiling = np.asarray(floors_and_ceilings(path[-1], y, C)[1], dtype=bool)
        j = int(np.where(is_ceiling & (slopes > 0), gains, -np.inf).argmax())
        path.append(np.asarray(pair_step(path[-1], wanted, K, y, i, j, C)))
    return path
    ### END SOLUTION
