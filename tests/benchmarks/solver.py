"""DualSVM beside LIBSVM (scikit-learn's SVC), both at their default tolerance."""

import warnings
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_classification, make_moons
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC

from course_lib.data import DataError, load_cifar10
from course_lib.models import DualSVM
from tests.benchmarks.measure import Row, timed

TENFOLD, KEEP_UP = "10×", "at most 50 ms slower"


def clusters(N, D):
    return make_classification(
        N, D, n_informative=D // 2, n_redundant=0, flip_y=0.03, random_state=0
    )


def wide_data(N):
    """Cats and dogs from CIFAR-10, or generated points of the same shape."""
    try:
        data = load_cifar10()
    except DataError:
        return "generated (no CIFAR-10)", *clusters(N, 3072)
    chosen = np.flatnonzero(np.isin(data.train_labels, (3, 5)))[:N]
    X = data.train_images[chosen].reshape(N, -1) / 255
    return "CIFAR-10 cats and dogs", X, data.train_labels[chosen]


def problems(quick):
    shrink = 5 if quick else 1
    digits, digit = load_digits(return_X_y=True)
    tumours, benign = load_breast_cancer(return_X_y=True)
    yield "moons", *make_moons(200, noise=0.25, random_state=0), "rbf", 1, KEEP_UP
    yield "moons", *make_moons(5000 // shrink, noise=0.3, random_state=0), "rbf", 100, KEEP_UP
    yield "breast cancer", scale(tumours), benign, "linear", 100, KEEP_UP
    yield "digits, odd or even", digits / 16, digit % 2, "rbf", 1, KEEP_UP
    yield "digits, odd or even", digits / 16, digit % 2, "linear", 100, KEEP_UP
    yield "clusters", *clusters(5000 // shrink, 20), "rbf", 1, KEEP_UP
    yield "clusters", *clusters(5000 // shrink, 20), "rbf", 100, KEEP_UP
    yield "clusters", *clusters(10_000 // shrink, 20), "linear", 1, TENFOLD
    yield "clusters", *clusters(10_000 // shrink, 100), "linear", 0.01, TENFOLD
    yield *wide_data(2000 // shrink), "linear", 0.1, TENFOLD
    yield *wide_data(4000 // shrink), "rbf", 1, TENFOLD


def dual_objective(model):
    signed = model.dual_coef_[0]
    kernel = model.decision_function(model.support_vectors_) - model.intercept_
    return np.abs(signed).sum() - signed @ kernel / 2


def primal_objective(model, X, y):
    margins = np.where(y == model.classes_[1], 1, -1) * model.decision_function(X)
    return (model.coef_**2).sum() / 2 + model.C * np.maximum(0, 1 - margins).sum()


def fit_seconds(model, X, y):
    """The best of three fits, or of one if that is slow."""
    fit = partial(model.fit, X, y)
    seconds, _ = timed(fit)
    return seconds if seconds > 3 else min(seconds, timed(fit, repeats=2)[0])


def run(quick: bool) -> Iterator[Row]:
    times = []
    for name, X, y, kernel, C, target in problems(quick):
        work = f"DualSVM, {kernel}, C={C:g}: {name}, {len(X):,} × {X.shape[1]:,}"
        ours, peer = DualSVM(C, kernel), SVC(C=C, kernel=kernel)
        seconds = fit_seconds(ours, X, y), fit_seconds(peer, X, y)
        times.append(seconds)
        lead = dual_objective(ours) / dual_objective(peer) - 1
        note = f"dual objective {lead:+.0e} relative to SVC's ({'worse' if lead < 0 else 'better'})"
        yield Row(work, *seconds, "SVC", target="" if quick else target, note=note)
        if kernel == "linear":
            linear = LinearSVC(C=C, loss="hinge", random_state=0)
            with warnings.catch_warnings(action="ignore"):
                linear_seconds = fit_seconds(linear, X, y)
            excess = primal_objective(linear, X, y) / primal_objective(ours, X, y) - 1
            note = f"LinearSVC's primal objective is {excess:+.2%} from ours; it also penalises b"
            if linear.n_iter_ >= linear.max_iter:
                note += ", and stopped unconverged"
            yield Row(work, seconds[0], linear_seconds, "LinearSVC", note=note)
    means = map(geometric_mean, zip(*times, strict=True))
    work = f"DualSVM, geometric mean of {len(times)} problems"
    yield Row(work, *means, "SVC", target="" if quick else "3×")
