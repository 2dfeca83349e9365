import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der

from course_lib.reference import gradient_check as reference
from course_lib.reference.naive_loop import svm_loss_naive
from course_lib.suspects import SUSPECTS, svm_loss

generators = st.integers(0, 2**32).map(np.random.default_rng)


def problem(rng, weight_size=1.0):
    return weight_size * rng.normal(size=(6, 4)), rng.normal(size=(20, 6)), rng.integers(4, size=20)


@given(generators, st.sampled_from([(2,), (2, 3), (3, 1, 2)]))
def test_differences_agree_with_scipys_derivative(rng, shape):
    def f(x):
        return rosen(x.ravel())

    x, v = rng.normal(size=(2, *shape))
    exact = rosen_der(x.ravel()).reshape(shape)
    assert reference.numerical_gradient(f, x) == pytest.approx(exact, abs=1e-4)
    assert reference.directional_derivative(f, x, v) == pytest.approx(np.vdot(exact, v), abs=1e-3)


def test_the_worked_examples():
    def f(x):
        return x[0] ** 2 * x[1]

    x = np.array([3, 2])
    assert reference.numerical_gradient(f, x, 0.1) == pytest.approx([12, 9])
    assert reference.directional_derivative(f, x, np.array([1, -2]), 0.1) == pytest.approx(-6.02)
    errors = reference.relative_error(np.array([1000.001, 0.002, 0]), np.array([1000, 0.001, 0]))
    assert errors == pytest.approx(1 / 3)


def test_the_prediction_comes_true():
    slope = reference.numerical_gradient(lambda x: np.float32(x[0]) ** 3, np.array([2.0]), 1e-8)
    assert slope[0] == reference.prediction_tiny_step()


@given(generators)
def test_a_difference_is_exact_just_when_it_crosses_no_kink(rng):
    (W, X, y), V = problem(rng), rng.normal(size=(6, 4))
    measured = reference.directional_derivative(lambda W: svm_loss_naive(W, X, y, 1)[0], W, V, 0.03)
    exact = abs(measured - np.vdot(svm_loss_naive(W, X, y, 1)[1], V)) < 1e-11
    assert exact == (reference.count_kinks(W, V, X, y, 0.03) == 0)


@pytest.mark.parametrize(
    ("weight_size", "reg", "exposed"),
    [(1e-4, 1e-5, ""), (1, 0, "C"), (0.01, 1, "BF"), (1, 1, reference.wrong_suspects())],
)
def test_which_settings_expose_which_suspects(weight_size, reg, exposed):
    inputs = (*problem(np.random.default_rng(2), weight_size), reg)
    dW = svm_loss_naive(*inputs)[1]
    wrong = [name for name, f in SUSPECTS.items() if not np.allclose(f(*inputs), dW, atol=1e-7)]
    assert "".join(wrong) == exposed


@pytest.mark.parametrize("weight_size", [0, 1e-4, 0.1, 3, 1000])
def test_the_hunts_loss_and_right_suspects_are_lesson_twos(weight_size):
    inputs = (*problem(np.random.default_rng(3), weight_size), 0.3)
    loss, dW = svm_loss_naive(*inputs)
    assert svm_loss(*inputs) == pytest.approx(loss, rel=1e-12)
    for letter in sorted(SUSPECTS.keys() - set(reference.wrong_suspects())):
        assert SUSPECTS[letter](*inputs) == pytest.approx(dW, abs=1e-7)


@given(generators, st.booleans())
def test_the_checker_knows_lesson_twos_gradient_on_and_off_kinks(rng, whole_numbers):
    W, X, y = problem(rng)
    W, X, y = (
        (W[:2].round(), X[:6, :2].round(), y[:6]) if whole_numbers else (W[:2], X[:6, :2], y[:6])
    )

    def f(W):
        return svm_loss_naive(W, X, y, 0.5)[0]

    dW = svm_loss_naive(W, X, y, 0.5)[1]
    assert reference.gradient_is_right(f, W, dW)
    # A weight is in at most three hinges of each sample, which limits its jump at a kink.
    dW[1, 2] += rng.choice([-1, 1]) * (0.01 + whole_numbers * 3 * np.abs(X[:, 1]).mean())
    assert not reference.gradient_is_right(f, W, dW)


def test_the_challenges_numbers():
    def f(x):
        return max(0, x[0]) + 3 * max(0, x[0] + x[1])

    beside, on = np.array([1e-7, 1]), np.array([0.0, 1])
    assert reference.numerical_gradient(f, beside) == pytest.approx([3.505, 3])
    assert reference.gradient_is_right(f, beside, np.array([4, 3]))
    claims = np.array([[3, 3], [3.2, 3], [4, 3], [4.1, 3], [3.5, 2.9]])
    assert [reference.gradient_is_right(f, on, c) for c in claims] == [True] * 3 + [False] * 2
