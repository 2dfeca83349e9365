import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import log_softmax

from course_lib.reference import vectorization as reference
from course_lib.reference.hinge_loss import hinge_loss_single
from course_lib.reference.naive_loop import score_gradient_single, svm_loss_naive


@st.composite
def problems(draw):
    N, D, C = draw(st.integers(1, 8)), draw(st.integers(1, 8)), draw(st.integers(2, 8))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return rng.normal(size=(D, C)), rng.normal(size=(N, D)), rng.integers(C, size=N)


@given(problems(), st.floats(0, 3))
def test_loss_and_gradient_equal_the_loops(problem, reg):
    loss, dW = reference.svm_loss_vectorized(*problem, reg)
    expected_loss, expected_dW = svm_loss_naive(*problem, reg)
    assert loss == pytest.approx(expected_loss)
    assert dW == pytest.approx(expected_dW)


@given(problems())
def test_each_row_is_one_samples_result(problem):
    W, X, y = problem
    margins = reference.margin_matrix(X @ W, y)
    coefficients = reference.coefficient_matrix(margins, y)
    for i, scores in enumerate(X @ W):
        assert margins[i].sum() == pytest.approx(hinge_loss_single(scores, y[i]))
        assert coefficients[i] == pytest.approx(score_gradient_single(scores, y[i]))


@pytest.mark.parametrize("reg", [0.5, np.float64(0.5)])
def test_float32_stays_float32(reg):
    W, X = np.ones((2, 3), np.float32), np.ones((4, 2), np.float32)
    assert reference.svm_loss_vectorized(W, X, np.arange(4) % 3, reg)[1].dtype == np.float32


def test_the_worked_example():
    X, y = np.array([[2.0, 1], [1, 3], [-1, 1], [2, 0]]), np.array([0, 1, 1, 2])
    W = np.array([[1, 0, -1], [0, 0.5, 1]])
    margins = reference.margin_matrix(X @ W, y)
    assert margins.tolist() == [[0, 0, 0], [0.5, 0, 1.5], [0, 0, 2.5], [5, 3, 0]]
    coefficients = reference.coefficient_matrix(margins, y)
    assert coefficients.tolist() == [[0, 0, 0], [1, -2, 1], [0, -1, 1], [1, 1, -2]]
    loss, dW = reference.svm_loss_vectorized(W, X, y, 0.5)
    assert (loss, dW[1, 1]) == (4.75, -1.25)


def test_the_true_class_gets_minus_the_number_of_violations():
    y = np.array([0])
    margins = reference.margin_matrix(np.array([[0.0, 5, 5, 5]]), y)
    assert reference.coefficient_matrix(margins, y)[0, 0] == -3


def test_the_prediction_comes_true():
    square = np.array([[5, 1, 2], [0, 3, 1], [4, 2, 7]])
    own = reference.true_class_scores(square, np.arange(3))
    assert (square - own)[0, 2] == reference.prediction_square_batch()


@given(problems(), st.floats(0, 3), st.sampled_from([1, 1000]))
def test_softmax_is_scipys_and_its_gradient_is_its_slope(problem, reg, size):
    W, X, y = problem
    X = size * X

    def loss(flat):
        return (
            -np.choose(y, log_softmax(X @ flat.reshape(W.shape), axis=1).T).mean()
            + reg * flat @ flat
        )

    value, dW = reference.softmax_loss_vectorized(W, X, y, reg)
    assert value == pytest.approx(loss(W.ravel()))
    assert dW.ravel() == pytest.approx(approx_fprime(W.ravel(), loss), abs=1e-4 * size)


def test_the_challenges_numbers():
    W, X = np.array([[1, 0, -1], [0, 0.5, 1]]), np.array([[2.0, 1], [1, 3], [-1, 1], [2, 0]])
    loss, dW = reference.softmax_loss_vectorized(W, X, np.array([0, 1, 1, 2]), 0)
    assert (round(loss, 3), round(dW[1, 1], 3)) == (1.826, -0.682)
