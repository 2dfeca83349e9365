"""DualSVM beside LIBSVM (scikit-learn's SVC) and oneDAL, all at their default tolerance."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.datasets import (
    load_breast_cancer,
    load_digits,
    make_blobs,
    make_classification,
    make_moons,
)
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from course_lib.data import DataError, load_cifar10
from course_lib.models import DualSVM
from tests.benchmarks.measure import Row, timed


def clusters(N, D, seed=0):
    return make_classification(
        N, D, n_informative=D // 2, n_redundant=0, flip_y=0.03, random_state=seed
    )


def counts(N):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 4, (N, 5)).astype(float)
    return X, X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=N) > 3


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
    yield "moons", *make_moons(200, noise=0.25, random_state=0), "rbf", 1
    yield "moons", *make_moons(5000 // shrink, noise=0.3, random_state=0), "rbf", 100
    yield "breast cancer", scale(tumours), benign, "linear", 100
    yield "digits, odd or even", digits / 16, digit % 2, "rbf", 1
    yield "digits, odd or even", digits / 16, digit % 2, "linear", 100
    yield "clusters", *clusters(5000 // shrink, 20), "rbf", 1
    yield "clusters", *clusters(5000 // shrink, 20), "rbf", 100
    yield "clusters", *clusters(10_000 // shrink, 20), "linear", 1
    yield "clusters", *clusters(10_000 // shrink, 100), "linear", 0.01
    yield "counts, most of them repeated", *counts(3700 // shrink), "rbf", 10
    yield *wide_data(2000 // shrink), "linear", 0.1
    yield *wide_data(4000 // shrink), "rbf", 1


def dual_objective(model):
    signed = model.dual_coef_[0]
    kernel = model.decision_function(model.support_vectors_) - model.intercept_
    return np.abs(signed).sum() - signed @ kernel / 2


def fit_seconds(model, X, y):
    """The best of three fits, or of one if that is slow."""
    fit = partial(model.fit, X, y)
    seconds, _ = timed(fit)
    return seconds if seconds > 3 else min(seconds, timed(fit, repeats=2)[0])


def drawn(quick, seed):
    """Problems of the usual families, with sizes and settings that nobody chose."""
    rng = np.random.default_rng(seed)
    families = ["clusters"] * 6 + ["wide clusters"] * 3 + ["moons", "blobs", "images"] * 2
    for family in families * (1 if quick else 2):
        state, C = int(rng.integers(10**6)), float(rng.choice([0.1, 1, 10, 100]))
        kernel = str(rng.choice(["rbf", "linear", "poly"], p=[0.6, 0.25, 0.15]))
        N = int(np.exp(rng.uniform(*np.log([1500, 12_000])))) // (5 if quick else 1)
        if family == "images":
            family, X, y = wide_data(min(N, 3500))
        elif family == "moons":
            X, y = make_moons(N, noise=rng.uniform(0.15, 0.4), random_state=state)
        elif family == "blobs":
            X, y = make_blobs(N, 6, centers=8, cluster_std=5, random_state=state)
        else:
            wide = family.startswith("wide")
            D = int(rng.integers(150, 1000) if wide else rng.integers(8, 80))
            X, y = clusters(min(N, 5000) if wide else N, D, state)
        X, y = (X, y == y[0]) if X.shape[1] == 3072 else (scale(X), y % 2)
        # LIBSVM takes many minutes over a linear problem with a large C.
        yield family, X, y, kernel, min(C, 1.0) if kernel == "linear" else C


def peers():
    found = {"LIBSVM": SVC}
    try:
        from sklearnex.svm import SVC as OneDal
    except ImportError:
        print("Without oneDAL: install the extra `benchmark`.", file=sys.stderr)
    else:
        found["oneDAL"] = OneDal
    return found


def race(title, problems):
    """Each problem beside the faster peer, and the mean over those that take it over 15 ms."""
    rivals, counted = peers(), []
    for name, X, y, kernel, C in problems:
        ours = DualSVM(C, kernel)
        seconds = fit_seconds(ours, X, y)
        models = {peer: model(C=C, kernel=kernel) for peer, model in rivals.items()}
        times = {peer: fit_seconds(model, X, y) for peer, model in models.items()}
        best = min(times, key=times.get)
        lead = dual_objective(ours) / dual_objective(models["LIBSVM"]) - 1
        note = ", ".join(f"{peer} {time:.3g} s" for peer, time in times.items())
        work = f"{kernel}, C={C:g}: {name}, {len(X):,} × {X.shape[1]:,}"
        yield Row(work, seconds, times[best], best, note=f"{note}; objective {lead:+.0e}")
        if times[best] > 0.015:
            counted.append((seconds, times[best]))
    means = map(geometric_mean, zip(*counted, strict=True))
    note = f"the least ratio is {min(peer / ours for ours, peer in counted):.2f}×"
    work = f"Geometric mean of {len(counted)} {title}"
    yield Row(work, *means, "the faster", target="4×, and nowhere slower", note=note)


def run(quick: bool) -> Iterator[Row]:
    # The solver was tuned on seeds 0 to 3 as well.
    yield from race("problems that it was tuned on", problems(quick))
    yield from race("drawn problems", drawn(quick, int(os.environ.get("SOLVER_SEED", 10))))
