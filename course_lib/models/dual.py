"""The binary SVM of lessons 06 to 09, as a scikit-learn estimator."""

import warnings
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from course_lib.models.dual_decomposition import NotSeparableError, maximise_dual
from course_lib.models.dual_gram import Gram, Kernel, chunks

__all__ = ["DualSVM", "NotSeparableError"]

MEBIBYTE = 2**20


class DualSVM(ClassifierMixin, BaseEstimator):
    """A binary SVM, trained through its dual.

    Args:
        C: the cap on each multiplier. `np.inf` is the hard margin.
        kernel: "linear", "poly" or "rbf".
        gamma: the kernel's scale. "scale" is 1 / (D * X.var()), and "auto" is 1 / D.
        tol: the largest KKT violation that counts as converged.
        degree, coef0: the polynomial kernel is (gamma <x, z> + coef0) ** degree.
        memory_mb: the most memory, in MiB, that kernel values may take at any time.
        max_iter: the most rounds. Each optimises a few hundred multipliers or more.

    Attributes:
        classes_, support_, support_vectors_, n_support_, dual_coef_, intercept_ and, for the
            linear kernel, coef_: as in scikit-learn's SVC.
        objective_: the dual objective reached.
        kkt_violation_: what is left of the KKT violation. Above `tol`, `fit` warns.
        n_iter_: the number of rounds.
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
        memory_mb: float = 1024,
        max_iter: int = 5000,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.tol = tol
        self.degree = degree
        self.coef0 = coef0
        self.memory_mb = memory_mb
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on (N, D) points and (N,) labels of two classes."""
        self.__dict__.pop("support_", None)  # A failed fit must not leave half of an older model.
        self._check_settings()
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, positive = np.unique(labels, return_inverse=True)
        if len(classes) == 1:
            raise ValueError("y holds only one class, and a boundary needs points on both sides.")
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, and y holds {len(classes)} classes. "
                "Wrap DualSVM in scikit-learn's OneVsOneClassifier, or use LinearSVM."
            )
        signs = 2.0 * positive - 1
        gram = self._gram(points)
        solution = maximise_dual(gram, signs, float(self.C), self.tol, self.max_iter)

        alpha = solution.alpha
        support = np.flatnonzero(alpha)
        self.classes_ = classes
        self.support_ = support[np.argsort(signs[support], kind="stable")]
        self.support_vectors_ = points[self.support_]
        self.n_support_ = np.bincount(positive[support], minlength=2)
        self.dual_coef_ = (alpha * signs)[None, self.support_]
        self.intercept_ = np.array([solution.bias])
        if self.kernel == "linear":
            self._weights = self.dual_coef_ @ gram.X[self.support_]
            self.intercept_ -= self._weights @ self._centre
        self.objective_ = float(solution.objective)
        self.kkt_violation_ = float(solution.violation)
        self.n_iter_ = solution.rounds
        if not solution.violation <= self.tol:
            more = "raise max_iter" if solution.rounds == self.max_iter else "raise tol"
            warnings.warn(
                f"DualSVM did not converge: after {solution.rounds} rounds the KKT violation is "
                f"{solution.violation:.2g}, above tol={self.tol:g}. Standardise the features, "
                f"lower C or {more}.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    @property
    def coef_(self) -> np.ndarray:
        """The (1, D) weights, which only the linear kernel has."""
        check_is_fitted(self)
        if self._kernel.name != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._weights

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The (N,) scores. A positive score means `classes_[1]`."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        if self._kernel.name == "linear":
            return points @ self.coef_[0] + self.intercept_[0]
        support = self.support_vectors_ - self._centre
        # A kernel holds up to four arrays the size of its result.
        entries = min(int(self.memory_mb * MEBIBYTE) // 32, 2**20)
        scores = np.empty(len(points))
        for part in chunks(len(points), entries // max(len(support), 1)):
            scores[part] = self._kernel(points[part] - self._centre, support) @ self.dual_coef_[0]
        return scores + self.intercept_[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The (N,) predicted labels."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _gram(self, points: np.ndarray) -> Gram:
        """Settle the kernel, and make its Gram matrix ready for use."""
        D = points.shape[1]
        with np.errstate(over="ignore", invalid="ignore"):
            mean = points.mean(axis=0)
            centred = points - mean
            variance = np.vdot(centred, centred) / centred.size + mean.var()
            named: dict[Any, float] = {
                "scale": 1 / (D * variance) if variance else 1,
                "auto": 1 / D,
            }
            gamma = float(named.get(self.gamma, self.gamma))
            self._kernel = Kernel(self.kernel, gamma, self.degree, self.coef0)
            # Centring changes neither a linear nor an RBF model, and saves their digits far
            # from the origin. It would change a polynomial one.
            self._centre, X = (0 * mean, points) if self.kernel == "poly" else (mean, centred)
            gram = Gram(X, self._kernel, int(self.memory_mb * MEBIBYTE), self.tol / self.C)
        if not 1e-100 < gram.scale < 1e100:
            raise ValueError("The kernel's values overflow or vanish. Standardise the features.")
        return gram

    def _check_settings(self) -> None:
        def between(value: Any, low: float, high: float = 1e100, kind: Any = Real) -> bool:
            return isinstance(value, kind) and low <= value <= high

        rules = {
            "C": (
                between(self.C, 1e-100) or between(self.C, np.inf, np.inf),
                "positive, or np.inf",
            ),
            "kernel": (self.kernel in ("linear", "poly", "rbf"), '"linear", "poly" or "rbf"'),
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
