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
