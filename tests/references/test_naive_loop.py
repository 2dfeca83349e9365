import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from course_lib.reference import naive_loop as reference
from course_lib.reference.hinge_loss import hinge_loss_single, l2_penalty
from tests.shipped import folder_of

problem = folder_of("02_naive_loop").module("loss_cases").problem

problems = st.builds(
    problem,
    st.integers(0, 10**6).map(np.random.default_rng),
    N=st.integers(4, 9),
    D=st.integers(2, 6),
    C=st.integers(3, 5),
)


@given(problems)
def test_loss_is_lesson_ones_and_gradient_is_its_slope(inputs):
    W, X, y, reg = inputs.values()

    def loss(flat):
        V = flat.reshape(W.shape)
        return np.mean(list(map(hinge_loss_single, X @ V, y))) + l2_penalty(V, reg)

    value, dW = reference.svm_loss_naive(W, X, y, reg)
    assert value == pytest.approx(loss(W))
    assert dW.ravel() == pytest.approx(approx_fprime(W.ravel(), loss), abs=1e-5)
    singles = [reference.weight_gradient_single(W, *sample) for sample in zip(X, y, strict=True)]
    assert np.mean(singles, axis=0) + 2 * reg * W == pytest.approx(dW)
    assert singles[0][0].sum() == pytest.approx(reference.prediction_row_sum())


def test_true_class_counts_violations_and_not_zero_costs():
    assert reference.score_gradient_single(np.array([0.0, 5, 5, 5]), 0).tolist() == [-3, 1, 1, 1]


def squared_hinge(W, x, label):
    return np.sum(np.delete(x @ W - (x @ W)[label] + 1, label).clip(0) ** 2)


@given(problems)
def test_squared_hinge_gradient_is_the_slope_of_its_loss(inputs):
    W, x, label = inputs["W"], inputs["X"][0], inputs["y"][0]
    slopes = approx_fprime(W.ravel(), lambda V: squared_hinge(V.reshape(W.shape), x, label))
    assert reference.squared_hinge_gradient(W, x, label).ravel() == pytest.approx(slopes, abs=1e-4)


def test_the_challenges_numbers():
    W, x = np.array([[1, 1, -1, 1.5], [1, 0.5, 1, 1]]), np.array([2.0, 1])
    assert squared_hinge(W, x, 0) == 4.25
    assert list(reference.squared_hinge_gradient(W, x, 0)[[0, 1], [0, 3]]) == [-10, 4]
