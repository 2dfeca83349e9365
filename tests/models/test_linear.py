import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from course_lib import models
from course_lib.data import DataError, load_cifar10, load_digits
from course_lib.models.linear import LinearSVM


@parametrize_with_checks([LinearSVM()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_the_package_exposes_it_lazily():
    assert models.LinearSVM is LinearSVM
    assert not hasattr(models, "QuadraticSVM")


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 80), st.sampled_from([0.01, 0.1, 1.0]))
def test_comes_close_to_libsvms_optimum(seed, features, reg):
    X, y = datasets.make_blobs(300, features, centers=2, cluster_std=15, random_state=seed)
    ours = LinearSVM(reg, num_iters=1500).fit(X, y)
    # Two rows of weights, w/2 and -w/2, have half the penalty of w.
    exact = SVC(kernel="linear", C=1 / (reg * len(y))).fit(X / ours.scale_, y)

    def objective(scores, w):
        return np.maximum(0, 1 - (2 * y - 1) * scores).mean() + reg / 2 * np.sum(w**2)

    best = objective(exact.decision_function(X / ours.scale_), exact.coef_)
    reached = objective(ours.decision_function(X), ours.coef_ * ours.scale_)
    assert reached == pytest.approx(best, rel=0.02, abs=1e-3)


def test_images_bytes_and_floats_give_one_model():
    data = load_digits()
    images, flat = data.train_images, data.train_images.reshape(1500, -1)
    forms = (images, list(images), flat, flat.astype(np.float32), np.asfortranarray(flat, float))
    fits = [LinearSVM().fit(X, data.train_labels) for X in forms]
    assert fits[0].score(data.test_images, data.test_labels) > 0.94
    np.testing.assert_array_equal(fits[0].coef_, fits[2].coef_)
    for fit in fits[1:]:
        assert np.mean(fit.predict(data.test_images) == fits[0].predict(data.test_images)) > 0.99


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-20, 0), (1e20, 0), (1, 1e10)])
def test_units_origin_and_constant_features_do_not_matter(unit, origin):
    X, y = datasets.load_breast_cancer(return_X_y=True)
    X = np.column_stack([X, np.full((len(X), 40), 0.1)]) * unit + origin
    assert LinearSVM().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.94


def test_featureless_samples_get_the_commonest_class():
    model = LinearSVM().fit(np.ones((10, 3)), list("aabbbbbbbc"))
    assert model.predict([[1, 1, 1]]).tolist() == ["b"]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_samples_are_neither_copied_nor_changed(dtype):
    rng = np.random.default_rng(0)
    X, y = rng.integers(256, size=(60_000, 200)).astype(dtype), rng.integers(3, size=60_000)
    X.flags.writeable = False
    tracemalloc.start()
    LinearSVM(num_iters=20).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.size / 2


@pytest.mark.parametrize(
    "setting",
    [{"reg": -1}, {"reg": np.nan}, {"learning_rate": 0}, {"batch_size": 0}, {"num_iters": 0}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        LinearSVM(**setting).fit([[0], [1]], [0, 1])


def test_overflow_is_an_error():
    with pytest.raises(ValueError, match="overflowed"):
        LinearSVM().fit([[0], [1e100]], [0, 1])


def test_defaults_reach_39_percent_on_pixels(monkeypatch):
    monkeypatch.setenv("SVM_COURSE_OFFLINE", "1")
    try:
        data = load_cifar10()
    except DataError:
        pytest.skip("needs CIFAR-10")
    model = LinearSVM().fit(data.train_images, data.train_labels)
    assert model.score(data.test_images, data.test_labels) >= 0.39


@pytest.mark.parametrize(("spread", "steps"), [(0.5, 800), (50, 160)])
def test_only_overlapping_classes_get_a_single_pass(spread, steps):
    X, y = datasets.make_blobs(160 * 16, 10, centers=10, cluster_std=spread, random_state=0)
    assert LinearSVM(batch_size=16).fit(X, y).n_iter_ == steps
    assert LinearSVM(batch_size=16, num_iters=300).fit(X, y).n_iter_ == 300


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10_000),
    rows=st.sampled_from([120, 2000, 10_000]),
    features=st.integers(2, 12),
    outliers=st.sampled_from([0, 1, 3]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_matches_a_standardised_linear_svc_in_any_units(seed, rows, features, outliers, dtype):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows + 2000, features))
    y = X[:, 0] + rng.uniform(0, 1) * X[:, 1] + 0.2 * rng.normal(size=len(X)) > rng.uniform(0, 0.7)
    X = ((X + rng.uniform(-50, 50, features)) * 10 ** rng.uniform(-6, 4, features)).astype(dtype)
    train, test = slice(rows), slice(rows, None)
    # The peer is spared the outliers, which would spoil its scaling.
    peer = make_pipeline(StandardScaler(), LinearSVC()).fit(X[train], y[train])
    X[rng.integers(rows, size=outliers), rng.integers(2, size=outliers)] = 999_999
    ours = LinearSVM().fit(X[train], y[train])
    assert ours.score(X[test], y[test]) > peer.score(X[test], y[test]) - 0.03


def test_a_feature_that_the_sampled_rows_never_show_is_learned_in_any_unit():
    y = np.arange(40_000) % 4000 == 0
    for unit in (1e-9, 1e9):
        X = np.column_stack([y * unit, np.arange(len(y)) % 7])
        assert LinearSVM(reg=1e-5).fit(X, y).predict(X[y]).all()
