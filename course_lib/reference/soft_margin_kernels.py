"""Lesson 09: the soft margin and kernels."""

import numpy as np


def linear_kernel(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """The inner product of every row of X with every row of Z.

    Args:
        X: (N, D) points.
        Z: (M, D) points.

    Returns:
        (N, M) kernel values.
    """
    ### BEGIN SOLUTION
    return X @ Z.T
    ### END SOLUTION


def polynomial_kernel(
    X: np.ndarray, Z: np.ndarray, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> np.ndarray:
    """The kernel (gamma <x, z> + coef0) ** degree, for every row x of X and z of Z.

    Args:
        X: (N, D) points.
        Z: (M, D) points.
        degree: the highest power.
        gamma: the scale of the inner product.
        coef0: the constant, which brings in the lower powers.

    Returns:
        (N, M) kernel values.
    """
    ### BEGIN SOLUTION
    return (gamma * (X @ Z.T) + coef0) ** degree
    ### END SOLUTION


def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float = 1.0) -> np.ndarray:
    """The kernel exp(-gamma ||x - z||^2), for every row x of X and z of Z.

    Args:
        X: (N, D) points.
        Z: (M, D) points.
        gamma: how fast the kernel falls with the squared distance.

    Returns:
        (N, M) kernel values.
    """
    ### BEGIN SOLUTION
    squared_distances = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * (X @ Z.T)
    # Rounding can leave the distance from a point to itself just below zero.
    return np.exp(-gamma * np.maximum(squared_distances, 0))
    ### END SOLUTION
