"""Several classes, weights and precomputed kernels, against SVC."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from course_lib.models import DualSVM

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
MOONS = make_moons(60, noise=0.3, random_state=0)


@given(
    seed=st.integers(0, 10_000),
    classes=st.integers(2, 5),
    kernel=st.sampled_from(["linear", "rbf", "poly", "precomputed"]),
    class_weight=st.sampled_from([None, "balanced", {"b": 4.0}]),
    weighted=st.booleans(),
    shape=st.sampled_from(["ovr", "ovo"]),
)
def test_every_option_agrees_with_svc(seed, classes, kernel, class_weight, weighted, shape):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(15, 70, classes)
    X, y = make_blobs(sizes, 3, cluster_std=1, center_box=(-1.5, 1.5), random_state=seed)
    labels, new = np.array(list("ebdac"))[y], rng.normal(size=(40, 3))
    if kernel == "precomputed":
        X, new = rbf_kernel(X), rbf_kernel(new, X)
    weights = rng.uniform(0.05, 5, len(y)) if weighted else None
    options = {"class_weight": class_weight, "decision_function_shape": shape, "coef0": 1}
    ours, peer = (
        model(C=3, kernel=kernel, tol=1e-7, **options).fit(X, labels, weights)
        for model in (DualSVM, SVC)
    )
    np.testing.assert_allclose(ours.decision_function(new), peer.decision_function(new), atol=0.01)
    np.testing.assert_array_equal(ours.predict(new), peer.predict(new))
    np.testing.assert_allclose(ours.class_weight_, peer.class_weight_)
    assert ours.support_vectors_.ndim == peer.support_vectors_.ndim
    if kernel == "linear":
        np.testing.assert_allclose(ours.coef_, peer.coef_, atol=0.01)
    elif kernel != "poly":  # Only these two kernels make alpha unique.
        np.testing.assert_array_equal(ours.support_, peer.support_)
        np.testing.assert_allclose(ours.dual_coef_, peer.dual_coef_, atol=0.01)


def test_a_sample_without_weight_is_left_out_and_the_others_keep_their_indices():
    X, y = MOONS
    kept = np.flatnonzero(np.arange(60) % 3)
    weighted = DualSVM(np.inf, "rbf", gamma=30).fit(X, y, np.arange(60) % 3)
    without = DualSVM(np.inf, "rbf", gamma=30).fit(X[kept], y[kept])
    np.testing.assert_array_equal(weighted.support_, kept[without.support_])


def test_cross_validation_cuts_a_gram_matrix_both_ways():
    X, y = MOONS
    given = cross_val_predict(DualSVM(kernel="precomputed"), rbf_kernel(X, gamma=2), y)
    np.testing.assert_array_equal(given, cross_val_predict(DualSVM(kernel="rbf", gamma=2), X, y))


def test_the_smo_step_respects_each_points_own_cap(request):
    weights = np.random.default_rng(0).uniform(0.1, 4, 60)
    blockwise = DualSVM(kernel="rbf").fit(*MOONS, weights)
    request.getfixturevalue("idle_blocks")
    pairwise = DualSVM(kernel="rbf").fit(*MOONS, weights)
    assert (np.abs(pairwise.dual_coef_[0]) <= weights[pairwise.support_]).all()
    assert pairwise.objective_ == pytest.approx(blockwise.objective_, rel=1e-5)


@pytest.mark.parametrize(
    ("options", "X", "weights", "message"),
    [
        ({}, np.eye(3), [1, -1, 1], "not negative"),
        ({}, np.eye(3), [1, 1], "shape"),
        ({}, np.eye(3), [1, 0, 0], "class 'b' has a weight of zero"),
        ({"class_weight": {"a": np.nan}}, np.eye(3), None, "finite"),
        ({"class_weight": {"z": 2}}, np.eye(3), None, "class_weight"),
        ({"kernel": "precomputed"}, np.ones((3, 2)), None, "square"),
        ({"kernel": "precomputed"}, np.tri(3), None, "symmetric"),
    ],
)
def test_bad_weights_and_gram_matrices_are_named(options, X, weights, message):
    with pytest.raises(ValueError, match=message):
        DualSVM(**options).fit(X, ["a", "b", "b"], weights)


@pytest.mark.parametrize("C", [0.3, 30])
def test_repeated_samples_share_a_multiplier_within_their_own_caps(C):
    rng = np.random.default_rng(0)
    X, weights = rng.integers(0, 3, (400, 3)).astype(float), rng.uniform(0.1, 4, 400)
    y = X.sum(axis=1) + rng.normal(size=400) > 3
    options = {"C": C, "kernel": "rbf", "gamma": 0.5, "tol": 1e-6}
    ours, peer = (model(**options).fit(X, y, weights) for model in (DualSVM, SVC))
    assert (np.abs(ours.dual_coef_[0]) <= C * weights[ours.support_]).all()
    np.testing.assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-3)


def test_repeated_samples_leave_a_hard_margin_where_it_was():
    model = DualSVM(C=np.inf).fit([[0], [0], [0], [4], [4], [9]], [0, 0, 0, 1, 1, 1])
    assert model.decision_function([[0], [4], [9]]) == pytest.approx([-1, 1, 3.5], abs=1e-3)
