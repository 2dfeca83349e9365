"""The sliders that lesson 02 calls in notebooks of release 0.1.0."""

from collections.abc import Sequence

import numpy as np

from course_lib.plots.naive_loop import draw_regions
from course_lib.plots.style import INK, Drawing, figure
from course_lib.widgets.explorer import explore, slider


def explore_descent(path: Sequence[np.ndarray], X: np.ndarray, y: np.ndarray) -> None:
    def draw(step: int) -> Drawing:
        fig, axes = figure(size=(5, 4.6))
        draw_regions(axes, path[step], X, y)
        scores = X @ path[step]
        is_true = np.eye(scores.shape[1], dtype=bool)[y]
        pulling = scores[is_true] - np.where(is_true, -np.inf, scores).max(axis=1) < 1
        axes.plot(*X[pulling, :2].T, "o", color=INK, markersize=9, fillstyle="none")
        axes.set_title(f"Step {step}: {pulling.sum()} of {len(X)} have a violation (ringed)")
        return fig, (
            f"The three clouds and the decision regions at step {step}. Rings mark the "
            f"{pulling.sum()} samples that have a violation."
        )

    explore(draw, step=slider("step", 0, len(path) - 1, 4, 1))
