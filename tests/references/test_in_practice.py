"""Lesson 11's answers against scikit-learn, and the numbers that its text works by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_classification
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics import recall_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from course_lib.reference import in_practice as reference

labels = st.lists(st.integers(-2, 3), min_size=6, max_size=40).map(np.array)
quick = settings(max_examples=25)


@pytest.fixture(scope="module")
def table():
    X, y = make_classification(60, 5, flip_y=0.2, weights=[0.65], random_state=0)
    return X * [1, 10, 100, 1, 0.1], 2 * y - 1, reference.deal_folds(y, 4)


@quick
@given(labels, st.integers(2, 6))
def test_folds_are_even_in_every_class_and_in_all(y, k):
    folds = reference.deal_folds(y, k)
    for rows in (folds, *(folds[y == label] for label in set(y))):
        assert np.ptp(np.bincount(rows, minlength=k)) <= 1


def test_held_out_scores_are_a_pipelines(table):
    X, y, folds = table
    scores = reference.held_out_scores(lambda X, y: SVC().fit(X, y).decision_function, *table)
    model, cv = make_pipeline(StandardScaler(), SVC()), PredefinedSplit(folds)
    assert_allclose(scores, cross_val_predict(model, X, y, cv=cv, method="decision_function"))


@quick
@given(labels)
def test_rare_classes_are_treated_as_in_scikit_learn(y):
    recall = recall_score(y, y[::-1], labels=np.unique(y), average="macro")
    assert_allclose(reference.balanced_accuracy(y, y[::-1]), recall)
    assert_allclose(reference.class_caps(y, 3), 3 * compute_sample_weight("balanced", y))


def test_a_class_that_wins_all_its_duels_wins_the_knock_out():
    X, y = load_iris(return_X_y=True)
    model = SVC(decision_function_shape="ovo").fit(X, y)
    assert_array_equal(reference.knock_out(model.decision_function(X), 3), model.predict(X))


def test_platts_loss_is_least_at_scikit_learns_sigmoid(table):
    X, y, folds = table
    cv = PredefinedSplit(folds)
    scores = cross_val_predict(SVC(gamma=1e-3), X, y, cv=cv, method="decision_function")
    A, B = minimize(lambda AB: reference.platt_loss(*AB, scores, y), [1, 0], tol=1e-8).x
    theirs = CalibratedClassifierCV(SVC(gamma=1e-3), cv=cv, ensemble=False).fit(X, y)
    ours = expit(A * SVC(gamma=1e-3).fit(X, y).decision_function(X) + B)
    assert_allclose(ours, theirs.predict_proba(X)[:, 1], atol=1e-3)


def test_nystroem_products_are_scikit_learns_even_with_repeated_landmarks():
    X = np.random.default_rng(0).normal(size=(20, 3))
    theirs = Nystroem(gamma=0.3, n_components=6).fit(X[:6]).transform(X)
    landmarks = X[[0, 1, 2, 3, 4, 5, 0, 0]]
    ours = reference.nystroem_features(*(rbf_kernel(Z, landmarks, 0.3) for Z in (X, landmarks)))
    assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-9)


def test_nesting_is_a_grid_search_inside_each_fold(table):
    X, y, folds = table
    gammas = [1e-5, 1e-3, 0.1]
    predicted, chosen = reference.nested_predictions(
        lambda X, y, gamma: SVC(gamma=gamma).fit(X, y).predict, *table, gammas
    )
    for fold, gamma in enumerate(chosen):
        rest = folds != fold
        search = GridSearchCV(SVC(), {"gamma": gammas}, cv=PredefinedSplit(folds[rest]))
        assert_array_equal(predicted[~rest], search.fit(X[rest], y[rest]).predict(X[~rest]))
        assert gamma == search.best_params_["gamma"]


def test_the_challenge_counts_its_fits_rightly():
    calls = []

    def train(X, y, setting):
        calls.append(setting)
        return lambda Z: np.ones(len(Z))

    reference.nested_predictions(train, np.eye(10), np.ones(10), np.arange(10) % 5, [1, 2, 3])
    assert len(calls) == 65


def test_the_examples_by_hand():
    ill = np.repeat([-1, 1], [90, 10])
    called = np.repeat([-1, 1, -1, 1], [81, 9, 3, 7])
    assert_allclose(reference.balanced_accuracy(ill, called), 0.8)
    assert_allclose(reference.class_caps(ill, 1)[[0, -1]], [5 / 9, 5])
    assert reference.knock_out(np.array([[-0.4, 1.1, 0.7]]), 3) == [1]
    features = reference.nystroem_features(np.array([[2.0], [6.0]]), np.array([[4.0]]))
    assert_allclose(np.abs(features), [[1], [3]])
    y, targets = np.repeat([1, -1], [3, 8]), np.repeat([4 / 5, 1 / 10], [3, 8])
    entropy = -np.mean(targets * np.log(targets) + (1 - targets) * np.log(1 - targets))
    assert_allclose(reference.platt_loss(1, 0, np.log(targets / (1 - targets)), y), entropy)
