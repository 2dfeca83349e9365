import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.special import log_softmax
from sklearn.metrics import hinge_loss
from sklearn.preprocessing import add_dummy_feature

from course_lib.reference import hinge_loss as reference

scores = st.lists(st.floats(-2000, 2000), min_size=2, max_size=12).map(np.array)


def test_worked_example():
    assert reference.hinge_loss_single(np.array([13, -7, 11]), 0, delta=10) == 8


@given(scores)
def test_hinge_adds_up_scikit_learns_binary_hinges(s):
    leads = s[0] - s[1:]
    # scikit-learn needs both labels, so each lead is given once with each sign.
    labels, decisions = np.repeat([1, -1], len(leads)), np.r_[leads, -leads]
    expected = hinge_loss(labels, decisions) * len(leads)
    assert reference.hinge_loss_single(s, 0) == pytest.approx(expected, abs=1e-9)


@given(scores)
def test_softmax_agrees_with_scipy(s):
    assert reference.softmax_loss_single(s, 1) == pytest.approx(-log_softmax(s)[1], abs=1e-9)


def test_bias_column_and_penalty():
    X = np.random.default_rng(0).normal(size=(4, 3))
    assert (reference.add_bias_column(X) == np.roll(add_dummy_feature(X), -1, axis=1)).all()
    assert reference.l2_penalty(X, 3) == pytest.approx(3 * np.linalg.norm(X) ** 2)


def test_prediction_comes_true():
    tiny = 1e-4 * np.random.default_rng(0).normal(size=7)
    assert round(reference.hinge_loss_single(tiny, 3)) == reference.prediction_tiny_weights()


@given(scores)
def test_with_margins_of_1_the_worst_rival_is_scikit_learns_multiclass_hinge(s):
    s = np.append(s, 0)
    expected = hinge_loss([1], s[None], labels=range(len(s)))
    ones = np.ones((len(s), len(s)))
    assert reference.worst_rival_loss(s, 1, ones) == pytest.approx(expected, abs=1e-9)


@given(scores, st.integers(0, 10**6).map(np.random.default_rng))
def test_the_worst_rivals_cost_is_the_least_rise_that_meets_every_margin(s, rng):
    deltas = rng.uniform(0, 900, (len(s), len(s)))
    leads = s[0] - s[1:]
    rise = linprog([1], A_ub=-np.ones((len(leads), 1)), b_ub=leads - deltas[0, 1:])
    assert reference.worst_rival_loss(s, 0, deltas) == pytest.approx(rise.fun, abs=1e-6)


def test_the_challenges_numbers():
    s, deltas = np.array([13.0, -7, 11]), np.array([[0.0, 25, 4], [12, 0, 12], [6, 25, 0]])
    assert [reference.worst_rival_loss(s, label, deltas) for label in (0, 2)] == [5, 8]
