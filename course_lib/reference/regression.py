"""The answers of lesson 12: support vector regression, from its slacks to its solver."""

import numpy as np


def tube_slacks(predictions: np.ndarray, y: np.ndarray, epsilon: float) -> np.ndarray:
    """The least slacks that each point needs.

    predictions: (N,) values of f.
    y: (N,) targets.
    epsilon: how far the tube reaches to either side of f, 0 or more.
    Returns a (2, N) array: in row 0 how far each target is above the tube, and in row 1 how
    far below it. No entry is negative.
    """
    ### BEGIN SOLUTION
    errors = y - predictions
    return np.maximum(0, np.array([errors, -errors]) - epsilon)
    ### END SOLUTION


def tube_lagrangian(
    w: np.ndarray,
    b: float,
    xi: np.ndarray,
    alpha: np.ndarray,
    mu: np.ndarray,
    X: np.ndarray,
    y: np.ndarray,
    C: float,
    epsilon: float,
) -> float:
    """The Lagrangian of the regression problem, whether or not its constraints hold.

    w: (D,) weights. b: the bias.
    xi: (2, N) slacks, which may be any numbers. Row 0 is for the upper edge, row 1 the lower.
    alpha: (2, N) prices of the edges. mu: (2, N) prices of the constraints xi >= 0.
    X: (N, D) points. y: (N,) targets.
    C: the cost of one unit of slack. epsilon: the tube's reach to either side.
    Returns a number.
    """
    ### BEGIN SOLUTION
    errors = y - (X @ w + b)
    rooms = epsilon + xi - np.array([errors, -errors])
    return float(w @ w / 2 + C * xi.sum() - np.sum(alpha * rooms) - np.sum(mu * xi))
    ### END SOLUTION


def tube_slopes(
    w: np.ndarray, alpha: np.ndarray, mu: np.ndarray, X: np.ndarray, C: float
) -> tuple[np.ndarray, float, np.ndarray]:
    """The derivatives of that Lagrangian with respect to w, b and the slacks.

    w: (D,) weights.
    alpha, mu: (2, N) prices. Row 0 is for the upper edge, and row 1 for the lower.
    X: (N, D) points.
    C: the cost of one unit of slack.
    Returns (dw, db, dxi): a (D,) array, a number and a (2, N) array.
    """
    ### BEGIN SOLUTION
    beta = alpha[0] - alpha[1]
    return w - beta @ X, -beta.sum(), C - alpha - mu
    ### END SOLUTION


def tube_dual(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, epsilon: float) -> float:
    """The lowest value of that Lagrangian over w, b and the slacks.

    alpha: (2, N) prices at which there is a lowest value. Row 0 is for the upper edge, and
        row 1 for the lower. Both prices of a point may be positive.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    epsilon: the tube's reach to either side.
    Returns a number.
    """
    ### BEGIN SOLUTION
    beta = alpha[0] - alpha[1]
    return float(beta @ y - epsilon * alpha.sum() - beta @ K @ beta / 2)
    ### END SOLUTION


def bias_limits(
    beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest bias that each point accepts, given its pull.

    beta: (N,) feasible pulls. One within 1e-8 * abs(beta).max() of -C, 0 or C counts as
        being exactly there.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    Returns (floors, ceilings), two (N,) arrays. A point that sets no floor has -np.inf, and
    one that sets no ceiling has np.inf.
    """
    ### BEGIN SOLUTION
    wanted = y - K @ beta
    dust = 1e-8 * np.abs(beta).max()
    floors = np.where(beta < -dust, wanted + epsilon, wanted - epsilon)
    ceilings = np.where(beta > dust, wanted - epsilon, wanted + epsilon)
    can_rise, can_fall = beta < C - dust, beta > dust - C
    return np.where(can_rise, floors, -np.inf), np.where(can_fall, ceilings, np.inf)
    ### END SOLUTION


def solve_regression_dual(
    K: np.ndarray, y: np.ndarray, C: float, epsilon: float, tol: float = 1e-3
) -> np.ndarray:
    """Maximise the dual of regression subject to -C <= beta <= C and beta.sum() == 0.

    K: (N, N) Gram matrix. Points may coincide.
    y: (N,) targets, which may be integers.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    tol: the largest KKT violation that counts as solved.
    Returns the (N,) optimal pulls, beta. Raises RuntimeError if it has to give up.
    """
    ### BEGIN SOLUTION
    beta = np.zeros(len(y))
    for _ in range(5_000 * len(y)):
        floors, ceilings = bias_limits(beta, K, y, C, epsilon)
        i, j = np.argmax(floors), np.argmin(ceilings)
        violation = floors[i] - ceilings[j]
        if violation <= tol:
            return beta
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        rise = -beta[i] if beta[i] < 0 else C - beta[i]
        fall = beta[j] if beta[j] > 0 else C + beta[j]
        t = min(violation / curvature, rise, fall)
        beta[i] += t
        beta[j] -= t
    raise RuntimeError("SMO found no optimum. Try a lower cap C, or a larger tol.")
    ### END SOLUTION


def regression_bias(
    beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float
) -> float:
    """The bias b that goes with optimal pulls.

    beta: (N,) pulls that are optimal, to within a solver's tol. One within
        1e-8 * abs(beta).max() of -C, 0 or C counts as being exactly there.
    K: (N, N) Gram matrix.
    y: (N,) targets.
    C: the cap, positive and finite. epsilon: the tube's reach to either side, 0 or more.
    Returns a number. Where a whole interval of biases is optimal, any of them will do.
    """
    ### BEGIN SOLUTION
    floors, ceilings = bias_limits(beta, K, y, C, epsilon)
    return float(np.max(floors) + np.min(ceilings)) / 2
    ### END SOLUTION


def prediction_flat_epsilon() -> float:
    """The smallest epsilon at which the targets 1, 3.5 and 5 have no support vector."""
    ### BEGIN SOLUTION
    return 2.0
    ### END SOLUTION


def novelty_ball(
    K: np.ndarray, K_new: np.ndarray, k_self: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Fit the ball that may leave points out, and measure new points against it.

    K: (N, N) Gram matrix of the training points, which may coincide.
    K_new: (N, M) kernel values between the training points and M new ones.
    k_self: (M,) kernel values of each new point with itself.
    C: the cost of one unit of slack, with 1 / N < C < 1.
    Returns (distances, s): the new points' (M,) squared distances from the centre, and the
    squared radius, each right to within 0.001. Where a whole interval of s is optimal, any of
    them will do.
    """
    ### BEGIN SOLUTION
    alpha = np.full(len(K), 1 / len(K))
    for _ in range(2_000 * len(K)):
        centre = alpha @ K @ alpha
        # Each point wants the s that would put it on the rim.
        wanted = np.diag(K) - 2 * K @ alpha + centre
        floors = np.where(alpha < C - 1e-12, wanted, -np.inf)
        ceilings = np.where(alpha > 1e-12, wanted, np.inf)
        i, j = floors.argmax(), ceilings.argmin()
        violation = floors[i] - ceilings[j]
        if violation <= 1e-6:
            return k_self - 2 * alpha @ K_new + centre, float(floors[i] + ceilings[j]) / 2
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        t = min(violation / (2 * curvature), C - alpha[i], alpha[j])
        alpha[i] += t
        alpha[j] -= t
    raise RuntimeError("SMO found no smallest ball.")
    ### END SOLUTION
