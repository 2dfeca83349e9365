"""The answers of lesson 07: the Lagrangian, the dual, and two tests of an optimum."""

import numpy as np


def lagrangian(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> float:
    """The Lagrangian of the hard-margin problem, at any w, b and alpha.

    w: (D,) weights, as floats.
    b: the bias.
    alpha: (N,) multipliers, one per point.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    room = y * (X @ w + b) - 1
    return float(w @ w / 2 - alpha @ room)
    ### END SOLUTION


def weights_from_alpha(alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weights at which the Lagrangian is lowest, for the given multipliers.

    alpha: (N,) multipliers. They must be left unchanged.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a (D,) array.
    """
    ### BEGIN SOLUTION
    return (alpha * y) @ X
    ### END SOLUTION


def dual_objective(alpha: np.ndarray, K: np.ndarray, y: np.ndarray) -> float:
    """The value that the dual problem maximises.

    alpha: (N,) multipliers. They must be left unchanged.
    K: (N, N) Gram matrix, without labels.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    signed = alpha * y
    return float(alpha.sum() - signed @ K @ signed / 2)
    ### END SOLUTION


def duality_gap(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> float:
    """The primal objective of (w, b) minus the dual objective of alpha.

    w: (D,) weights. They need not be the weights that alpha describes.
    b: the bias. With w, it meets every constraint of the primal.
    alpha: (N,) multipliers that meet the constraints of the dual.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return w @ w / 2 - dual_objective(alpha, X @ X.T, y)
    ### END SOLUTION


def kkt_residuals(
    w: np.ndarray, b: float, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[float, float, float, float]:
    """The size of the worst violation of each KKT condition, or 0 where it holds.

    w: (D,) any weights.
    b: any bias.
    alpha: (N,) any multipliers, even negative ones.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1.
    Returns four numbers, none below 0, in this order:
    (stationarity, primal feasibility, dual feasibility, complementary slackness).
    """
    ### BEGIN SOLUTION
    room = y * (X @ w + b) - 1
    in_w = np.abs(w - weights_from_alpha(alpha, X, y)).max()
    in_b = abs(alpha @ y)
    stationarity = max(in_w, in_b)
    primal = max(0.0, -room.min())
    dual = max(0.0, -alpha.min())
    slackness = np.abs(alpha * room).max()
    return float(stationarity), float(primal), float(dual), float(slackness)
    ### END SOLUTION


def prediction_third_multiplier() -> float:
    """The multiplier of (2, 1), when it and (2, 0) are positive and (0, 0) is negative."""
    ### BEGIN SOLUTION
    return 0
    ### END SOLUTION


def ball_dual(alpha: np.ndarray, K: np.ndarray) -> float:
    """The dual objective of the smallest ball: the lowest L over every c and every s.

    alpha: (N,) prices, none below 0. If they have to meet an equation, then either they
        meet it but for rounding, to within 1e-9, or they miss it by more than 0.001.
    K: (N, N) Gram matrix of the points.
    Returns a number, which is -np.inf if L has no lowest value at these prices.
    """
    ### BEGIN SOLUTION
    # The slope of L in s is 1 - sum(alpha). Where that is 0, the best centre is alpha @ X.
    if abs(alpha.sum() - 1) > 1e-9:
        return -np.inf
    return float(alpha @ np.diag(K) - alpha @ K @ alpha)
    ### END SOLUTION
