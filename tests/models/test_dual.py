"""DualSVM against LIBSVM and CVXOPT, and on input that has no answer."""

import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, make_classification, make_moons
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from course_lib.models import DualSVM, dual_gram
from course_lib.models.dual_blocks import DenseBlock, ThinBlock
from course_lib.models.dual_gram import Gram
from course_lib.models.dual_kernel import Kernel

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
KERNELS = ["linear", "poly", "rbf"]
XOR = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([-1, -1, 1, 1])


@st.composite
def problems(draw, largest):
    """Points, labels and settings, with duplicates and unbalanced classes among them."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    N, D = rng.integers(2, largest), draw(st.sampled_from([1, 2, 5, 30, 300]))
    y = np.where(rng.random(N) < draw(st.sampled_from([0.1, 0.5])), 1.0, -1.0)
    y[:2] = 1, -1
    X = rng.normal(size=(N, D)) + draw(st.sampled_from([0, 1, 3])) * y[:, None] / D**0.5
    if draw(st.booleans()):
        X[rng.integers(N, size=N // 4)] = X[rng.integers(N, size=N // 4)]
    C, kernel = draw(st.sampled_from([0.01, 1, 30])), draw(st.sampled_from(KERNELS))
    return X, y, {"C": C, "kernel": kernel, "gamma": 0.5 / D, "degree": 2, "coef0": 1.0}


def gram_matrix(X, options):
    return pairwise_kernels(X, metric=options["kernel"], filter_params=True, **options)


def dual_objective(model):
    signed = model.dual_coef_[0]
    scores = model.decision_function(model.support_vectors_) - model.intercept_
    return np.abs(signed).sum() - signed @ scores / 2


def assert_optimal(model, X, y):
    """The KKT conditions, worked out afresh from the public attributes."""
    y = np.where(y == model.classes_[1], 1, -1)
    alpha = np.zeros(len(y))
    alpha[model.support_] = model.dual_coef_[0] * y[model.support_]
    margins = y * model.decision_function(X)
    assert 0 <= alpha.min() <= alpha.max() <= model.C
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    assert (margins[alpha < model.C] >= 1 - model.tol).all()
    assert (margins[alpha > 0] <= 1 + model.tol).all()


# With gamma="scale" a repeated sample changes the kernel, and a weighted one does not, as in SVC.
@parametrize_with_checks([DualSVM(tol=1e-9), DualSVM(kernel="rbf", gamma=0.5, tol=1e-9)])
def test_estimator_checks(estimator, check):
    check(estimator)


@settings(max_examples=60, deadline=None)
@given(problems(largest=600))
def test_agrees_with_libsvm(problem):
    X, y, options = problem
    ours = DualSVM(tol=1e-5, **options).fit(X, y)
    assert_optimal(ours, X, y)
    assert ours.objective_ == pytest.approx(dual_objective(ours), rel=1e-6)
    # LIBSVM keeps its kernel in single precision, and on a few problems never converges.
    with warnings.catch_warnings(action="ignore"):
        peer = SVC(tol=1e-4, max_iter=200_000, **options).fit(X, y)
    assert ours.objective_ >= dual_objective(peer) * (1 - 1e-7)
    assume(peer.fit_status_ == 0)
    assert ours.objective_ == pytest.approx(dual_objective(peer), rel=1e-5)
    # Without a free support vector, b is any number in an interval.
    unique_bias = (np.abs(ours.dual_coef_) < 0.999 * ours.C).any()
    difference = ours.decision_function(X + 0.1) - peer.decision_function(X + 0.1)
    assert np.abs(difference - (0 if unique_bias else difference.mean())).max() < 0.02


@settings(max_examples=60)
@given(problems(largest=900), st.sampled_from([1e-3, 1e-4]))
def test_single_precision_never_costs_the_tolerance(problem, tol):
    X, y, options = problem
    assert_optimal(DualSVM(tol=tol, **options).fit(X, y), X, y)


@settings(max_examples=60, deadline=None)
@given(problems(largest=60))
def test_agrees_with_cvxopt(problem):
    cvxopt = pytest.importorskip("cvxopt")
    X, y, options = problem
    K, N = gram_matrix(X, options), len(y)
    box = np.vstack([-np.eye(N), np.eye(N)]), np.repeat([0.0, options["C"]], N)
    answer = cvxopt.solvers.qp(
        *map(cvxopt.matrix, (K * np.outer(y, y), -np.ones(N), *box, y[None], np.zeros(1))),
        options={"show_progress": False, "abstol": 1e-10, "reltol": 1e-10},
    )
    ours = DualSVM(tol=1e-6, **options).fit(X, y)
    assert ours.objective_ == pytest.approx(-answer["primal objective"], rel=1e-6)
    scores = K @ (np.ravel(answer["x"]) * y)
    assert ours.decision_function(X) - ours.intercept_ == pytest.approx(scores, abs=1e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_attributes_match_svc(kernel):
    X, y = make_moons(80, noise=0.2, random_state=0)
    labels = np.array(["dog", "cat"])[y]
    ours, peer = (model(kernel=kernel, tol=1e-7).fit(X, labels) for model in (DualSVM, SVC))
    for name in ["classes_", "support_", "n_support_", "support_vectors_"]:
        np.testing.assert_array_equal(getattr(ours, name), getattr(peer, name))
    for name in ["dual_coef_", "intercept_", *["coef_"] * (kernel == "linear")]:
        np.testing.assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-3, strict=True)
    assert hasattr(ours, "coef_") == (kernel == "linear")
    np.testing.assert_array_equal(ours.predict(X), peer.predict(X))


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_hard_margin_by_hand(unit, offset):
    X = (np.array([[0.0], [4.0], [9.0]]) + offset) * unit
    model = DualSVM(C=np.inf).fit(X, [-1, 1, 1])
    assert model.dual_coef_[0] * unit**2 == pytest.approx([-1 / 8, 1 / 8], rel=1e-4)
    assert model.decision_function(X) == pytest.approx([-1, 1, 3.5], abs=1e-3)


@pytest.mark.parametrize("margin", [1e-1, 1e-3, 1e-4])
def test_a_thin_hard_margin_is_found(margin):
    X = np.random.default_rng(0).uniform(-1, 1, size=(3000, 4))
    y = np.sign(X[:, 0])
    X[:, 0] += margin * y
    model = DualSVM(C=np.inf).fit(X, y)
    assert_optimal(model, X, y)
    assert 1 / np.linalg.norm(model.coef_) >= margin


@pytest.mark.parametrize(
    ("kernel", "X", "y"),
    [
        ("linear", *XOR),
        ("linear", np.zeros((2, 1)), [0, 1]),
        ("linear", *make_classification(5000, 20, random_state=0)),
        ("linear", *make_classification(900, 300, flip_y=0.8, random_state=0)),
        ("poly", *make_moons(1000, noise=0.4, random_state=0)),
        ("rbf", *make_moons(3000, noise=0.4, random_state=0)),
        ("rbf", [[0, 1], [0, 1], [2, 2]], [0, 1, 1]),
    ],
)
def test_no_hard_margin_is_an_error_within_a_few_rounds(kernel, X, y):
    with pytest.raises(ValueError, match=r"cannot separate.*finite C"):
        DualSVM(C=np.inf, kernel=kernel, max_iter=15).fit(X, y)


def test_single_precision_still_meets_tol_with_many_free_multipliers():
    X, y = make_classification(1500, 12, n_informative=8, n_redundant=0, random_state=0)
    model = DualSVM(C=100, kernel="rbf", gamma=0.1).fit(X, y)
    assert len(model.support_) > 500
    assert_optimal(model, X, y)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (make_moons(3500, noise=0.3, random_state=1), {"C": 100, "kernel": "rbf"}),
        (make_moons(3500, noise=0.3, random_state=1), {"C": 3, "kernel": "poly", "coef0": 1}),
        (make_classification(4000, 12, random_state=1), {"C": 300, "kernel": "rbf", "gamma": 0.02}),
        (make_classification(4000, 12, random_state=1), {"C": 1, "kernel": "poly", "tol": 1e-4}),
        (make_classification(600, 400, random_state=1), {"C": 10, "kernel": "linear"}),
        (make_classification(600, 400, random_state=1), {"C": 1, "kernel": "rbf", "tol": 1e-4}),
    ],
)
def test_the_short_cuts_for_large_problems_still_meet_tol(data, options):
    assert_optimal(DualSVM(**options).fit(*data), *data)


def test_a_kernel_separates_xor():
    assert_optimal(DualSVM(C=np.inf, kernel="rbf").fit(*XOR), *XOR)


@pytest.mark.parametrize("C", [1e-6, 1, 1e3])
@pytest.mark.parametrize("kernel", KERNELS)
def test_features_of_very_different_scales(kernel, C):
    X, y = load_breast_cancer(return_X_y=True)
    assert_optimal(DualSVM(C, kernel).fit(X, y), X, y)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [1]], [1, 1], "one class"),
        ([[0], [np.nan]], [0, 1], "NaN"),
        ([[0], [1]], [0, np.nan], "NaN"),
        ([[0], [1]], [0, 1, 1], "inconsistent numbers of samples"),
        ([[0], [1e200]], [0, 1], "overflow"),
    ],
)
def test_bad_data_is_named(X, y, message):
    model = DualSVM().fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("C", 0), ("C", np.nan), ("C", "1"), ("kernel", "sigmoid"), ("gamma", -1), ("tol", 0)],
        *[("degree", 1.5), ("coef0", -1), ("memory_mb", 0), ("max_iter", 0)],
        *[("class_weight", "auto"), ("decision_function_shape", "all")],
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        DualSVM(**{name: value}).fit(*XOR)


@pytest.mark.parametrize("options", [{"max_iter": 1}, {"tol": 1e-30}, {"C": 1e18}])
def test_an_unconverged_answer_warns(options):
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        model = DualSVM(**options).fit(*make_classification(900, 120, random_state=0))
    assert model.kkt_violation_ > model.tol
    assert model.n_iter_ < 100


def test_smo_takes_over_when_a_block_gains_nothing(idle_blocks):
    X, y = make_moons(40, noise=0.2, random_state=0)
    assert_optimal(DualSVM(kernel="rbf").fit(X, y), X, y)


@pytest.mark.parametrize("kernel", KERNELS)
def test_memory_stays_within_the_budget(kernel):
    X, y = make_classification(2500, 6, random_state=0)  # Its Gram matrix takes 48 MiB.
    tracemalloc.start()
    try:
        model = DualSVM(kernel=kernel, memory_mb=4).fit(X, y)
        assert_optimal(model, X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * 2**20 + 8 * X.nbytes


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("budget", [2**18, 2**26])
@pytest.mark.parametrize("D", [3, 300])
@pytest.mark.parametrize("name", KERNELS)
def test_every_route_through_the_gram_matrix_equals_the_reference(
    name, D, budget, threads, monkeypatch
):
    monkeypatch.setattr(dual_gram, "WORTH_SHARING", 0)
    rng = np.random.default_rng(0)
    X, kernel = rng.normal(size=(560, D)), Kernel(name, 1 / D, 3, 1.0)
    gram, K = Gram(X, kernel, budget, harmless=0, threads=threads), kernel(X, X)
    for count in (20, 20, 300, 20, 560):
        index, weights = np.sort(rng.choice(560, count, replace=False)), rng.normal(size=count)
        np.testing.assert_allclose(gram.times(index, weights), K[:, index] @ weights, atol=1e-9)
        np.testing.assert_allclose(gram.block(index), K[np.ix_(index, index)], atol=1e-9)


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([30, 600]), st.sampled_from([1e-2, 1, 100]))
def test_a_step_solves_its_equations_exactly_or_for_many_multipliers_mostly(seed, free, ridge):
    rng = np.random.default_rng(seed)
    X, error = rng.normal(size=(700, 20)), rng.normal(size=free)
    index, K = np.sort(rng.choice(700, free, replace=False)), Kernel("rbf", 0.05, 3, 0)(X, X)
    rough = 1e-9 if free < 100 else 0.3
    for block, matrix, left in (DenseBlock(K, 700), K, rough), (ThinBlock(X), X @ X.T, 1e-8):
        step, shift = block.step(index, ridge, error, total=2.0)
        effect = matrix[:, index] @ step
        assert step.sum() == pytest.approx(2.0)
        np.testing.assert_allclose(block.times(step, index), effect, atol=1e-8)
        rest = error - effect[index] - ridge * step - shift
        assert np.linalg.norm(rest) < left * np.linalg.norm(error)


@pytest.mark.parametrize(
    ("N", "D", "options"),
    [
        (1600, 30, {"C": 0.1, "kernel": "rbf"}),  # The violators are all of one class.
        (1600, 200, {"C": 0.1, "kernel": "poly"}),  # All multipliers reach the cap at once.
        (3000, 30, {"C": 100, "kernel": "rbf"}),  # Most support vectors are free.
        (4000, 10, {"C": 1000, "kernel": "poly"}),  # The kernel has 220 features.
        (4000, 20, {"C": 1, "kernel": "linear"}),
    ],
)
def test_each_kind_of_problem_takes_few_rounds(N, D, options):
    X, y = make_classification(N, D, n_informative=D // 2, n_redundant=0, random_state=0)
    model = DualSVM(**options).fit(X, y)
    assert_optimal(model, X, y)
    assert model.n_iter_ <= 12


@pytest.mark.parametrize("D", [12, 150])
def test_points_sorted_by_class_still_meet_tol(D):
    X, y = make_classification(2500, D, flip_y=0.2, random_state=0)
    X, y = X[y.argsort()], np.sort(y)
    assert_optimal(DualSVM(C=100, kernel="rbf").fit(X, y), X, y)


def test_a_narrow_kernel_has_no_value_so_small_that_its_square_underflows():
    X, y = make_classification(700, 20, random_state=0)
    gram = Gram(X, Kernel("rbf", 2.0, 3, 0), 2**26, harmless=1)
    assert gram.block(np.arange(700), rough=True).min() ** 2 > np.finfo(np.float32).tiny
    assert_optimal(DualSVM(kernel="rbf", gamma=2.0).fit(X, y), X, y)
