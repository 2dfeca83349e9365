"""The exact optimum of a small hard-margin problem, for lesson 07 to test its identities on.

scikit-learn does the solving, so that this file holds no exercise's answer.
"""

import numpy as np
from scipy.optimize import linprog


def find_optimum(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Returns (w, b, alpha), or raises ValueError if the classes cannot be separated."""
    from sklearn.svm import SVC

    rows = np.column_stack([X, np.ones(len(y))])
    # With so high a cap, SVC would take very long to give up.
    separable = linprog(0 * rows[0], -y[:, None] * rows, -np.ones(len(y)), bounds=(None, None))
    if not separable.success:
        raise ValueError("No boundary separates the classes.")
    centre = X.mean(axis=0)
    svc = SVC(kernel="linear", C=1e12, tol=1e-6, max_iter=1_000_000).fit(X - centre, y)

    # SVC keeps its dot products in single precision. One correction puts its support vectors
    # exactly on their edges.
    support, points = svc.support_, X[svc.support_] - centre
    ones = np.ones((len(points), 1))
    system = np.block([[points @ points.T, ones], [ones.T, 0]])
    found = np.append(svc.dual_coef_, svc.intercept_)
    found += np.linalg.lstsq(system, np.append(y[support], 0) - system @ found, rcond=1e-10)[0]
    alpha = np.zeros(len(y))
    alpha[support] = np.abs(found[:-1])
    w = found[:-1] @ points
    return w, float(found[-1] - w @ centre), alpha


def optimum_with_newcomer(
    X: np.ndarray, y: np.ndarray, is_old: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    """With a newcomer just on its edge, many prices are optimal. These leave it at 0."""
    if len(set(y[is_old])) == 2:
        alpha = np.zeros(len(y))
        w, b, alpha[is_old] = find_optimum(X[is_old], y[is_old])
        if np.all(y * (X @ w + b) > 1 - 1e-9):
            return w, b, alpha
    return find_optimum(X, y)
