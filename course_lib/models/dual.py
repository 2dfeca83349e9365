"""The SVM of lessons 06 to 09, as a scikit-learn estimator."""

import warnings
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from course_lib.models.dual_decomposition import NotSeparableError, Solution, maximise_dual
from course_lib.models.dual_gram import GivenGram, Gram, chunks
from course_lib.models.dual_kernel import Kernel
from course_lib.models.dual_repeats import Repeats
from course_lib.models.one_against_one import duel_columns, duels, tally
from course_lib.models.threads import own_threads

__all__ = ["DualSVM", "NotSeparableError"]

MEBIBYTE = 2**20
# On small matrices BLAS threads mostly wait for each other, and NumPy's and SciPy's compete. The
# solver uses as many threads of its own instead.
_BLAS = ThreadpoolController().select(user_api="blas")


class DualSVM(ClassifierMixin, BaseEstimator):
    """An SVM, trained through its dual. More than two classes go one against one.

    Args:
        C: the cap on each multiplier. `np.inf` is the hard margin.
        kernel: "linear", "poly", "rbf", or "precomputed" if X holds the kernel's values.
        gamma: the kernel's scale. "scale" is 1 / (D * X.var()), and "auto" is 1 / D.
        tol: the largest KKT violation that counts as converged.
        degree, coef0: the polynomial kernel is (gamma <x, z> + coef0) ** degree.
        class_weight: a factor on C for each class, as {label: factor}, or "balanced".
        decision_function_shape: "ovr" for a score for each class, "ovo" for each two.
        memory_mb: the most memory, in MiB, that kernel values may take at any time.
        max_iter: the most rounds. Each optimises a few hundred multipliers or more.

    Attributes:
        classes_, class_weight_, support_, support_vectors_, n_support_, dual_coef_, intercept_
            and, for the linear kernel, coef_: as in scikit-learn's SVC.
        objective_: the dual objective reached, summed over the pairs of classes.
        kkt_violation_: what is left of the KKT violation. Above `tol`, `fit` warns.
        n_iter_: the number of rounds, for the pair of classes that took most.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "linear",
        gamma: float | str = "scale",
        tol: float = 1e-3,
        *,
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        memory_mb: float = 1024,
        max_iter: int = 5000,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.tol = tol
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
        self.memory_mb = memory_mb
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on (N, D) points, or their (N, N) Gram matrix. A sample's weight scales its cap."""
        self.__dict__.pop("support_", None)  # A failed fit must not leave half of an older model.
        self._check_settings()
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, class_of = np.unique(labels, return_inverse=True)
        count = len(self.classes_)
        if count == 1:
            raise ValueError("y holds only one class, and a boundary needs points on both sides.")
        weights = self._weights_of(labels, class_of, sample_weight)
        prepared = self._settle_kernel(points)

        # As in SVC, a positive score means the second of two classes, but the first of a duel.
        first_sign = -1.0 if count == 2 else 1.0
        coefficients, solutions = np.zeros((count - 1, len(labels))), []
        for first, second in duels(count):
            index = np.flatnonzero(((class_of == first) | (class_of == second)) & (weights > 0))
            in_first = class_of[index] == first
            signs = np.where(in_first, first_sign, -first_sign)
            solution = self._solve(prepared, index, signs, self.C * weights[index])
            coefficients[np.where(in_first, second - 1, first), index] = solution.alpha * signs
            solutions.append(solution)

        support = np.flatnonzero(coefficients.any(axis=0))
        self.support_ = support[np.argsort(class_of[support], kind="stable")]
        given = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if given else points[self.support_]
        self.n_support_ = np.bincount(class_of[support], minlength=count)
        self.dual_coef_ = coefficients[:, self.support_]
        self.intercept_ = np.array([solution.bias for solution in solutions])
        if self.kernel == "linear":
            self._coef = duel_columns(self.dual_coef_, self.n_support_).T @ prepared[self.support_]
            self.intercept_ -= self._coef @ self._centre
        self._report(solutions)
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The weights, a row for each two classes, which only the linear kernel has."""
        check_is_fitted(self)
        if self._kernel.name != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._coef

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """For two classes, (N,) scores, where a positive one means `classes_[1]`.

        For more, each class's wins, with ties parted by less than 1/3, or each duel's score.
        """
        scores = self._duel_scores(X)
        if len(self.classes_) == 2:
            return scores[:, 0]
        if self.decision_function_shape == "ovo":
            return scores
        wins, leads = tally(scores, len(self.classes_))
        return wins + leads / (3 * (np.abs(leads) + 1))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The (N,) predicted labels. Of classes with equally many wins, the first is taken."""
        scores = self._duel_scores(X)
        if len(self.classes_) == 2:
            return self.classes_[(scores[:, 0] > 0).astype(int)]
        return self.classes_[tally(scores, len(self.classes_))[0].argmax(axis=1)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _duel_scores(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        if self._kernel.name == "linear":
            return points @ self.coef_.T + self.intercept_
        columns = duel_columns(self.dual_coef_, self.n_support_)
        if self._kernel.name == "precomputed":
            return points[:, self.support_] @ columns + self.intercept_
        support = self.support_vectors_ - self._centre
        # A kernel holds up to four arrays the size of its result.
        entries = min(int(self.memory_mb * MEBIBYTE) // 32, 2**20)
        scores = np.empty((len(points), len(self.intercept_)))
        for part in chunks(len(points), entries // max(len(support), 1)):
            scores[part] = self._kernel(points[part] - self._centre, support) @ columns
        return scores + self.intercept_

    def _weights_of(
        self, labels: np.ndarray, class_of: np.ndarray, sample_weight: ArrayLike | None
    ) -> np.ndarray:
        """Each sample's factor on C."""
        self.class_weight_ = (
            compute_class_weight(self.class_weight, classes=self.classes_, y=labels)
            if self.class_weight
            else np.ones(len(self.classes_))
        )
        weights = self.class_weight_[class_of]
        if sample_weight is not None:
            given = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
            if given.shape != labels.shape:
                raise ValueError(f"sample_weight has shape {given.shape}, and y {labels.shape}.")
            weights = weights * given
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError("Class and sample weights must be finite, and not negative.")
        if (weightless := self.classes_[np.bincount(class_of, weights) == 0]).size:
            raise ValueError(
                f"Every sample of the class {weightless.tolist()[0]!r} has a weight of zero. "
                "Give one a weight, or leave the class out."
            )
        return weights

    def _settle_kernel(self, points: np.ndarray) -> np.ndarray:
        """Fix gamma and the centre, and return the points as the kernel is to see them."""
        N, D = points.shape
        if self.kernel == "precomputed":
            if N != D or np.abs(points - points.T).max() > 1e-5 * np.abs(points).max():
                raise ValueError(
                    'With kernel="precomputed", X is the square and symmetric Gram matrix of '
                    f"the training points. This X, of shape {points.shape}, is not."
                )
            self._kernel = Kernel(self.kernel, 0.0, self.degree, self.coef0)
            return points
        with np.errstate(over="ignore", invalid="ignore"):
            mean = points.mean(axis=0)
            centred = points - mean
            variance = np.vecdot(centred, centred).sum() / centred.size + mean.var()
            scale = 1 / (D * variance) if variance else 1
        named: dict[Any, float] = {"scale": scale, "auto": 1 / D}
        gamma = float(named.get(self.gamma, self.gamma))
        self._kernel = Kernel(self.kernel, gamma, self.degree, self.coef0)
        # Centring changes neither a linear nor an RBF model, and saves their digits far from the
        # origin. It would change a polynomial one.
        self._centre, prepared = (0 * mean, points) if self.kernel == "poly" else (mean, centred)
        return prepared

    def _solve(
        self, prepared: np.ndarray, index: np.ndarray, signs: np.ndarray, caps: np.ndarray
    ) -> Solution:
        """One duel, between the points at `index`."""
        whole = len(index) == len(prepared)
        with own_threads(_BLAS) as threads:
            if self.kernel == "precomputed":
                K = prepared if whole else prepared[np.ix_(index, index)]
                return self._maximise(K, signs, caps, threads)
            X = prepared if whole else prepared[index]
            if (repeats := Repeats.among(X, signs)) is None:
                return self._maximise(X, signs, caps, threads)
            first = repeats.first
            solution = self._maximise(X[first], signs[first], repeats.summed(caps), threads)
            return replace(solution, alpha=repeats.shared(solution.alpha, caps))

    def _maximise(
        self, X: np.ndarray, signs: np.ndarray, caps: np.ndarray, threads: int
    ) -> Solution:
        budget = int(self.memory_mb * MEBIBYTE)
        # The solver mends an error of many times `tol`. Who asks for many digits gets them all.
        harmless = 300 * self.tol / (caps.max() * len(X) ** 0.5) if self.tol >= 1e-4 else 0.0
        gram: Gram | GivenGram
        if self.kernel == "precomputed":
            gram = GivenGram(X, budget)
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                gram = Gram(X, self._kernel, budget, harmless, threads)
        if not 1e-100 < gram.scale < 1e100:
            raise ValueError("The kernel's values overflow or vanish. Standardise the features.")
        return maximise_dual(gram, signs, caps, self.tol, self.max_iter)

    def _report(self, solutions: list[Solution]) -> None:
        self.objective_ = float(sum(solution.objective for solution in solutions))
        self.kkt_violation_ = float(np.max([solution.violation for solution in solutions]))
        self.n_iter_ = max(solution.rounds for solution in solutions)
        if not self.kkt_violation_ <= self.tol:
            more = "raise max_iter" if self.n_iter_ == self.max_iter else "raise tol"
            warnings.warn(
                f"DualSVM did not converge: after {self.n_iter_} rounds the KKT violation is "
                f"{self.kkt_violation_:.2g}, above tol={self.tol:g}. Standardise the features, "
                f"lower C or {more}.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _check_settings(self) -> None:
        def between(value: Any, low: float, high: float = 1e100, kind: Any = Real) -> bool:
            return isinstance(value, kind) and low <= value <= high

        rules = {
            "C": (
                between(self.C, 1e-100) or between(self.C, np.inf, np.inf),
                "positive, or np.inf",
            ),
            "kernel": (
                self.kernel in ("linear", "poly", "rbf", "precomputed"),
                '"linear", "poly", "rbf" or "precomputed"',
            ),
            "class_weight": (
                self.class_weight in (None, "balanced") or isinstance(self.class_weight, dict),
                'a dictionary, "balanced" or None',
            ),
            "decision_function_shape": (
                self.decision_function_shape in ("ovr", "ovo"),
                '"ovr" or "ovo"',
            ),
            "gamma": (
                self.gamma in ("scale", "auto") or between(self.gamma, 0),
                '"scale", "auto" or a number that is not negative',
            ),
            "tol": (between(self.tol, 1e-100, 1), "above 0 and at most 1"),
            "degree": (between(self.degree, 0, 100, Integral), "an integer from 0 to 100"),
            "coef0": (between(self.coef0, 0), "at least 0, or the dual may not be concave"),
            "memory_mb": (between(self.memory_mb, 1), "finite and at least 1"),
            "max_iter": (between(self.max_iter, 1, kind=Integral), "a positive integer"),
        }
        for name, (valid, requirement) in rules.items():
            if not valid:
                raise ValueError(f"{name} must be {requirement}, not {getattr(self, name)!r}.")
