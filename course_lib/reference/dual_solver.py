"""Lesson 08: sequential minimal optimisation (SMO), and the bias and margin from its answer."""

import numpy as np


def wanted_biases(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each point, the bias that would put it exactly on its own edge of the street.

    Args:
        alpha: (N,) multipliers.
        K: (N, N) Gram matrix, without labels.
        y: (N,) labels, each -1 or +1.

    Returns:
        (N,) array: entry i is the b that makes the score of point i equal y[i].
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
    """The best multipliers that can be reached by changing only alpha[i] and alpha[j].

    Args:
        alpha: (N,) feasible multipliers. Leave this array unchanged.
        wanted: (N,) each point's wanted bias at alpha.
        K: (N, N) Gram matrix, without labels.
        y: (N,) labels, each -1 or +1.
        i, j: two different indices, in either order: the best step may be negative.
        C: the cap on every multiplier, which may be np.inf.

    Returns:
        (N,) new feasible multipliers.
    """
    ### BEGIN SOLUTION
    curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    low_i, high_i = (-alpha[i], C - alpha[i]) if y[i] > 0 else (alpha[i] - C, alpha[i])
    low_j, high_j = (alpha[j] - C, alpha[j]) if y[j] > 0 else (-alpha[j], C - alpha[j])
    t = min(max((wanted[i] - wanted[j]) / curvature, low_i, low_j), high_i, high_j)
    new = alpha.astype(float)
    # The min mends rounding: alpha + (C - alpha) can land just above C.
    new[i] = min(alpha[i] + y[i] * t, C)
    new[j] = min(alpha[j] - y[j] * t, C)
    return new
    ### END SOLUTION


def floors_and_ceilings(
    alpha: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """Which points need b to be at least their wanted bias, and which need it at most that.

    Args:
        alpha: (N,) feasible multipliers.
        y: (N,) labels, each -1 or +1.
        C: the cap on every multiplier, which may be np.inf.

    Returns:
        is_floor: (N,) booleans, true where y[i] * alpha[i] has room to rise.
        is_ceiling: (N,) booleans, true where y[i] * alpha[i] has room to fall.
    """
    ### BEGIN SOLUTION
    above_zero, below_cap = alpha > 0, alpha < C
    return np.where(y > 0, below_cap, above_zero), np.where(y > 0, above_zero, below_cap)
    ### END SOLUTION


def choose_pair(
    alpha: np.ndarray, wanted: np.ndarray, y: np.ndarray, C: float = np.inf
) -> tuple[int, int]:
    """The two points that disagree most about the bias.

    Args:
        alpha: (N,) feasible multipliers.
        wanted: (N,) each point's wanted bias.
        y: (N,) labels, each -1 or +1. Both occur.
        C: the cap on every multiplier, which may be np.inf.

    Returns:
        i: the index of the highest floor.
        j: the index of the lowest ceiling. Break ties as you like.
    """
    ### BEGIN SOLUTION
    is_floor, is_ceiling = floors_and_ceilings(alpha, y, C)
    i = np.where(is_floor, wanted, -np.inf).argmax()
    j = np.where(is_ceiling, wanted, np.inf).argmin()
    return int(i), int(j)
    ### END SOLUTION


def solve_dual(K: np.ndarray, y: np.ndarray, C: float = np.inf, tol: float = 1e-3) -> np.ndarray:
    """Maximise the dual objective subject to 0 <= alpha <= C and alpha @ y == 0.

    Args:
        K: (N, N) Gram matrix, without labels.
        y: (N,) labels, each -1 or +1. Both occur.
        C: the cap on every multiplier; np.inf is the hard margin.
        tol: stop once the highest floor is no more than this above the lowest ceiling.

    Returns:
        (N,) optimal multipliers. Raise RuntimeError if 100,000 steps do not find them.
    """
    ### BEGIN SOLUTION
    alpha = np.zeros(len(y))
    for _ in range(100_000):
        wanted = wanted_biases(alpha, K, y)
        i, j = choose_pair(alpha, wanted, y, C)
        if wanted[i] - wanted[j] <= tol:
            return alpha
        alpha = pair_step(alpha, wanted, K, y, i, j, C)
    raise RuntimeError("No optimum after 100,000 steps. If the classes overlap, lower the cap C.")
    ### END SOLUTION


def recover_bias(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float = np.inf) -> float:
    """The bias b that goes with optimal multipliers.

    Args:
        alpha: (N,) optimal multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as
            being on that bound.
        K: (N, N) Gram matrix, without labels.
        y: (N,) labels, each -1 or +1. Both occur.
        C: the cap on every multiplier, which may be np.inf.

    Returns:
        b. Where a whole interval of biases is optimal, any number in it.
    """
    ### BEGIN SOLUTION
    wanted = wanted_biases(alpha, K, y)
    dust = 1e-8 * alpha.max()
    clean = np.where(alpha < dust, 0.0, np.where(alpha > C - dust, C, alpha))
    free = (clean > 0) & (clean < C)
    if free.any():
        return float(wanted[free].mean())
    i, j = choose_pair(clean, wanted, y, C)
    return float(wanted[i] + wanted[j]) / 2
    ### END SOLUTION


def margin_from_alpha(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> float:
    """The margin rho of the weights that alpha describes, with or without a cap.

    Args:
        alpha: (N,) multipliers whose weight vector is not zero.
        K: (N, N) Gram matrix, without labels.
        y: (N,) labels, each -1 or +1.

    Returns:
        The distance from the boundary to either edge of the street.
    """
    ### BEGIN SOLUTION
    signed = alpha * y
    return float(1 / np.sqrt(signed @ K @ signed))
    ### END SOLUTION
