"""Several classes as duels between each two, in the order and layout of scikit-learn's SVC.

A support vector of class c has one coefficient for each other class: row r of `dual_coef_` is for
its duel with class r if r < c, and with class r + 1 otherwise.
"""

from itertools import combinations

import numpy as np


def duels(class_count: int) -> list[tuple[int, int]]:
    return list(combinations(range(class_count), 2))


def duel_columns(dual_coef: np.ndarray, n_support: np.ndarray) -> np.ndarray:
    """(support vectors, duels) coefficients, with zeros where a point takes no part."""
    members = np.split(np.arange(dual_coef.shape[1]), np.cumsum(n_support)[:-1])
    columns = np.zeros((dual_coef.shape[1], len(duels(len(n_support)))))
    for column, (first, second) in zip(columns.T, duels(len(n_support)), strict=True):
        column[members[first]] = dual_coef[second - 1, members[first]]
        column[members[second]] = dual_coef[first, members[second]]
    return columns


def tally(scores: np.ndarray, class_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each class's wins and its summed score, (N, classes), from (N, duels) scores."""
    first, second = np.eye(class_count)[np.transpose(duels(class_count))]
    return (scores > 0) @ first + (scores <= 0) @ second, scores @ (first - second)
