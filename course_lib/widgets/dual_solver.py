"""The widget of lesson 08, and the recording of a student's solver that it plays back."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib import display
from course_lib.plots.dual_solver import objective_bounds
from course_lib.plots.street import draw_points, draw_street
from course_lib.plots.style import INK, Drawing, figure
from course_lib.widgets.explorer import explore, slider


class _Enough(BaseException):
    """Cuts a run short, past any `except Exception` of the solver's own."""


def record_steps(
    solver: Callable[..., Any], K: np.ndarray, y: np.ndarray, C: float = np.inf, limit: int = 500
) -> list[np.ndarray]:
    """The multipliers at the start and after each of the solver's calls of `pair_step`."""
    # Try an easy problem first: a solver that takes no pair steps could not be cut short.
    if len(_record(solver, np.eye(2), np.array([1.0, -1.0]), np.inf, 1)) == 1:
        display.note(
            "There are no pair steps to show.",
            "This picture follows the calls that `solve_dual` makes to `pair_step`, and yours "
            "solves the dual in another way. That is fine, and costs no points.",
        )
        return []
    return _record(solver, K, y, C, limit)


def _record(
    solver: Callable[..., Any], K: np.ndarray, y: np.ndarray, C: float, limit: int
) -> list[np.ndarray]:
    history = [np.zeros(len(y))]
    step = solver.__globals__["pair_step"]

    def recorded_step(*args: Any, **kwargs: Any) -> Any:
        alpha = step(*args, **kwargs)
        history.append(np.array(alpha, float))
        if len(history) > limit:
            raise _Enough
        return alpha

    solver.__globals__["pair_step"] = recorded_step
    try:
        solver(K, y, C)
    except _Enough:
        pass
    finally:
        solver.__globals__["pair_step"] = step
    return history


def explore_steps(X: np.ndarray, y: np.ndarray, history: Sequence[np.ndarray]) -> None:
    dual, _ = objective_bounds(X, y, history)
    size = 260 / np.max(history)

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
        axes.set_title(f"Step {step}: dual objective {dual[step]:.3f} of {dual[-1]:.3f}")
        return fig, (
            f"Two classes of points and the street after step {step} of SMO. Points with a "
            "positive multiplier are filled and sized by it, and the pair that moved is ringed."
        )

    explore(draw, step=slider("step", 0, len(history) - 1, min(2, len(history) - 1), 1))
