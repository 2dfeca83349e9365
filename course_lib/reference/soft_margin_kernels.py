"""The answers of lesson 09: the soft margin, and the kernels that DualSVM shares."""

import numpy as np


def slacks(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The least slack that each point needs.

    w: (D,) weights.
    b: the bias.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    Returns an (N,) array.
    """
    ### BEGIN SOLUTION
    return np.maximum(0, 1 - y * (X @ w + b))
    ### END SOLUTION


def soft_margin_objective(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> float:
    """The primal objective P of the soft margin.

    w: (D,) weights.
    b: the bias.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    C: the cost of one unit of slack, positive and finite.
    Returns a number.
    """
    ### BEGIN SOLUTION
    return 0.5 * (w @ w) + C * np.sum(slacks(w, b, X, y))
    ### END SOLUTION


def point_kinds(alpha: np.ndarray, C: float) -> np.ndarray:
    """The kind of each point: 0 if it is idle, 1 if it is free, 2 if it is capped.

    alpha: (N,) multipliers. One within 1e-8 * alpha.max() of 0 or of C counts as being on
        that bound.
    C: the cap on every multiplier, which may be np.inf.
    Returns an (N,) array of whole numbers.
    """
    ### BEGIN SOLUTION
    dust = 1e-8 * alpha.max()
    kinds = np.ones(len(alpha), dtype=int)
    kinds[alpha <= dust] = 0
    kinds[alpha >= C - dust] = 2
    return kinds
    ### END SOLUTION


def binary_hinge_gradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[np.ndarray, float]:
    """The gradient of J: the mean hinge loss, plus reg times the squared length of w.

    w: (D,) weights, as floats.
    b: the bias, which is not penalised.
    X: (N, D) points.
    y: (N,) labels, each -1 or +1.
    reg: the penalty's strength, 0 or more.
    Returns (dw, db): a (D,) array and a number. At a kink, any subgradient will do.
    """
    ### BEGIN SOLUTION
    short = np.asarray(slacks(w, b, X, y)) > 0
    slopes = -y * short / len(y)
    dw = slopes @ X + 2 * reg * w
    db = np.sum(slopes)
    return dw, db
    ### END SOLUTION


def polynomial_kernel(
    X: np.ndarray, Z: np.ndarray, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> np.ndarray:
    """The polynomial kernel between every row of X and every row of Z.

    X: (N, D) points.
    Z: (M, D) points.
    degree: the power, p.
    gamma: the scale of the dot product.
    coef0: the constant, c.
    Returns an (N, M) array: entry (i, j) compares X[i] with Z[j].
    """
    ### BEGIN SOLUTION
    return (gamma * (X @ Z.T) + coef0) ** degree
    ### END SOLUTION


def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float = 1.0) -> np.ndarray:
    """The RBF kernel between every row of X and every row of Z.

    X: (N, D) points.
    Z: (M, D) points.
    gamma: how fast the kernel falls with the squared distance.
    Returns an (N, M) array: entry (i, j) compares X[i] with Z[j].
    """
    ### BEGIN SOLUTION
    squared_distances = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * (X @ Z.T)
    # Rounding can leave the distance from a point to itself just below zero.
    return np.exp(-gamma * np.maximum(squared_distances, 0))
    ### END SOLUTION


def kernel_scores(
    alpha: np.ndarray,
    b: float,
    K_new: np.ndarray,
    y: np.ndarray,
) -> np.ndarray:
    """The scores of M new points, from a machine that was trained on N points.

    alpha: (N,) multipliers.
    b: the bias.
    K_new: (N, M) kernel values: entry (i, j) compares training point i with new point j.
    y: (N,) training labels, each -1 or +1.
    Returns an (M,) array of scores, not of labels.
    """
    ### BEGIN SOLUTION
    return (alpha * y) @ K_new + b
    ### END SOLUTION


def prediction_narrow_bumps() -> float:
    """A new point's score, after training on 30 positives and 10 negatives."""
    ### BEGIN SOLUTION
    return 0.5
    ### END SOLUTION


def mercer_witness(K: np.ndarray) -> np.ndarray | None:
    """A vector that proves that K is not the Gram matrix of any features, if there is one.

    K: (N, N) symmetric matrix. Its entries may be tiny or huge.
    Returns an (N,) vector v whose sum v @ K @ v is negative, or None if there is none.
    Rounding is no proof: for v of length 1, the sum must be below -1e-9 * abs(K).max().
    """
    ### BEGIN SOLUTION
    values, vectors = np.linalg.eigh(K)  # in ascending order
    return vectors[:, 0] if values[0] < -1e-9 * np.abs(K).max() else None
    ### END SOLUTION
