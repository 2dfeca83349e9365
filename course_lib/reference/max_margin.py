"""Lesson 06: distances, the margin, the primal problem and the capacity bound."""

import numpy as np
from scipy.optimize import minimize


def signed_distances(w: np.ndarray, b: float, X: np.ndarray) -> np.ndarray:
    """How far each point is from the boundary: positive on the side that w points to.

    w: (D,) weights, not all zero. They must be left unchanged.
    b: the bias.
    X: (N, D) points, one per row.
    Returns an (N,) array.
    """
    ### BEGIN SOLUTION
    return (X @ w + b) / np.linalg.norm(w)
    ### END SOLUTION


def geometric_margin(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> float:
    """The margin of a boundary on a data set. It is negative if a point is on the wrong side.

    w: (D,) weights, not all zero.
    b: the bias.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return float(np.min(y * signed_distances(w, b, X)))
    ### END SOLUTION


def canonical_form(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    """The same classifier, scaled so that the smallest of label times score is exactly 1.

    w: (D,) weights, as floats. They must be left unchanged.
    b: the bias. With w, it classifies every point correctly.
    X: (N, D) points, one per row.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (w, b): the new (D,) weights and the new bias.
    """
    ### BEGIN SOLUTION
    smallest = np.min(y * (X @ w + b))
    return w / smallest, b / smallest
    ### END SOLUTION


def solve_primal(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The boundary with the widest street, in canonical form.

    X: (N, D) points, one per row. They must be left unchanged. If there is a street, its
        margin is between 0.001 and 25, which suits SciPy's default tolerances.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (w, b): the (D,) weights and the bias.
    Raises ValueError if no boundary separates the classes.
    """

    ### BEGIN SOLUTION
    def objective(v: np.ndarray) -> float:
        return v[:-1] @ v[:-1] / 2

    def room(v: np.ndarray) -> np.ndarray:
        return y * (X @ v[:-1] + v[-1]) - 1

    start = np.zeros(X.shape[1] + 1)
    result = minimize(
        objective, start, method="SLSQP", constraints={"type": "ineq", "fun": room}
    )
    if not result.success:
        raise ValueError("SciPy found no boundary that separates the classes.")
    return result.x[:-1], float(result.x[-1])
    ### END SOLUTION


def prediction_stretched_weights() -> float:
    """The length of the optimal w, which was 0.5, once every coordinate is multiplied by 10."""
    ### BEGIN SOLUTION
    return 0.05
    ### END SOLUTION


def capacity_bound(R: float, rho: float, D: int) -> int:
    """The upper bound on the VC dimension of classifiers that keep a margin of rho.

    R: the radius of a ball that holds the data.
    rho: the margin, above 0.
    D: the number of features.
    Returns a whole number.
    """
    ### BEGIN SOLUTION
    return int(min(np.ceil((R / rho) ** 2), D)) + 1
    ### END SOLUTION


def street_from_hulls(
    X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The nearest points of the two classes' convex hulls, and the street between them.

    X: (N, D) separable points, one per row. Only one pair of hull points is nearest, and
        they are between 0.4 and 10 apart.
    y: (N,) labels, each -1 or +1. Both occur.
    Returns (u, v, w, b): the (D,) nearest points of the positive and of the negative hull,
    and the widest street's (D,) weights and bias, in canonical form.
    """
    ### BEGIN SOLUTION
    classes = np.array([y > 0, y < 0], dtype=float)
    plus, minus = classes[:, :, None] * X
    shares = minimize(
        lambda shares: np.sum((shares @ (plus - minus)) ** 2),
        (classes / classes.sum(axis=1, keepdims=True)).sum(axis=0),
        method="SLSQP",
        bounds=[(0, None)] * len(y),
        constraints={"type": "eq", "fun": lambda shares: classes @ shares - 1},
    ).x
    u, v = shares @ plus, shares @ minus
    w = 2 * (u - v) / np.sum((u - v) ** 2)
    return u, v, w, float(-w @ (u + v) / 2)
    ### END SOLUTION
