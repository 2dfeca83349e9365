"""Records a student's solver for lesson 08. Notebooks of release 0.1.0 also play it back."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib import display
from course_lib.plots.dual_solver import Recording, objective_bounds
from course_lib.plots.street import draw_points, draw_street
from course_lib.plots.style import INK, Drawing, figure
from course_lib.widgets.explorer import explore, slider


class _Enough(BaseException):
    """Cuts a run short, past any `except Exception` of the solver's own."""


def record_steps(
    solver: Callable[..., Any], K: np.ndarray, y: np.ndarray, C: float = np.inf, limit: int = 500
) -> Recording:
    """The multipliers at the start and after each of the solver's calls of `pair_step`.

    If it makes no such calls, they are those of scikit-learn's SMO.
    """
    # Try an easy problem first: a solver that takes no pair steps could not be cut short.
    if len(_record(solver, np.eye(2), np.array([1.0, -1.0]), np.inf, 1)) == 1:
        return _record_scikit_learn(K, y, C, limit)
    return _record(solver, K, y, C, limit)


def _record(
    solver: Callable[..., Any], K: np.ndarray, y: np.ndarray, C: float, limit: int
) -> Recording:
    history = Recording([np.zeros(len(y))])
    names = inspect.unwrap(solver).__globals__
    if "pair_step" not in names:
        return history
    step = names["pair_step"]

    def recorded_step(*args: Any, **kwargs: Any) -> Any:
        if len(history) > limit:
            raise _Enough
        alpha = step(*args, **kwargs)
        history.append(np.array(alpha, float).ravel())
        return alpha

    names["pair_step"] = recorded_step
    try:
        solver(K, y, C)
    except (_Enough, RuntimeError):
        history.finished = False
    finally:
        names["pair_step"] = step
    return history


def _record_scikit_learn(K: np.ndarray, y: np.ndarray, C: float, limit: int) -> Recording:
    """`SVC` shows only where it stops, so it is stopped after one step, after two, and so on."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    history = Recording([np.zeros(len(y))])
    history.solver = "scikit-learn"
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for steps in range(1, limit + 1):
            svc = SVC(kernel="precomputed", C=min(C, 1e12), max_iter=steps).fit(K, y)
            if svc.n_iter_[0] < steps:
                return history
            history.append(np.zeros(len(y)))
            history[-1][svc.support_] = np.abs(svc.dual_coef_[0])
    history.finished = False
    return history


def _explain(history: Recording) -> None:
    if history.solver != Recording.solver:
        display.note(
            "These pictures show scikit-learn's steps.",
            "They follow the calls that `solve_dual` makes to `pair_step`, and yours makes none. "
            "That is fine, and costs no points. scikit-learn's SMO stands in for it.",
        )
    if not history.finished:
        display.note(
            f"This run was cut off after {len(history) - 1} steps, before it had finished.",
            "Its last step need not be the optimum. The text describes a solver that always moves "
            "the highest floor and the lowest ceiling. Other choices can need many more steps.",
        )


def explore_steps(X: np.ndarray, y: np.ndarray, history: Sequence[np.ndarray]) -> None:
    dual, _ = objective_bounds(X, y, history)
    goal = ""
    if isinstance(history, Recording):
        _explain(history)
        goal = f" of {dual[-1]:.3f}" if history.finished else ""
    size = 260 / (np.max(history) or 1)

    def draw(step: int) -> Drawing:
        fig, axes = figure(size=(5, 4))
        # A fixed layout saves a second drawing, and keeps the axes still under the slider.
        fig.set_layout_engine("none")
        axes.set_position((0.12, 0.12, 0.8, 0.8))
        w = (history[step] * y) @ X
        draw_points(axes, X, y, history[step], size=size)
        draw_street(axes, w, -(min(X[y > 0] @ w) + max(X[y < 0] @ w)) / 2)
        moved = history[step] != history[max(step - 1, 0)]
        axes.scatter(*X[moved].T, 620, "none", edgecolors=INK, linestyles="--")
        axes.set_title(f"Step {step}: dual objective {dual[step]:.3f}{goal}")
        return fig, (
            f"Two classes of points and the street after step {step} of SMO. Points with a "
            "positive multiplier are filled and sized by it, and the pair that moved is ringed."
        )

    explore(draw, step=slider("step", 0, len(history) - 1, min(2, len(history) - 1), 1))
