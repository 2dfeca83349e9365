"""The exact optimum of a small hard-margin problem, for lesson 07 to test its identities on."""

import numpy as np
from scipy.optimize import nnls


def find_optimum(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Returns (w, b, alpha), or raises ValueError if the classes cannot be separated.

    This is Lawson and Hanson's least-distance method, with one unknown for each pair of opposite
    points. That suits a few dozen points, and no more.
    """
    plus, minus = X[y > 0], X[y < 0]
    halves = (plus[:, None] - minus).reshape(-1, X.shape[1]) / 2
    system = np.vstack([halves.T, np.ones(len(halves))])
    target = np.append(np.zeros(X.shape[1]), 1)
    pairs, distance = nnls(system, target)
    if distance < 1e-6:
        raise ValueError("No boundary separates the classes.")
    w = (system @ pairs)[:-1] / distance**2
    shares = pairs.reshape(len(plus), len(minus)) / (2 * distance**2)
    alpha = np.empty(len(y))
    alpha[y > 0], alpha[y < 0] = shares.sum(axis=1), shares.sum(axis=0)
    return w, float(1 - min(plus @ w)), alpha
