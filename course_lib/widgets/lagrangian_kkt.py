"""The sliders that lesson 07 calls in notebooks of release 0.1.0."""

import numpy as np

from course_lib.plots.lagrangian_kkt import draw_newcomer
from course_lib.plots.style import Drawing, figure
from course_lib.widgets.explorer import explore, slider


def explore_newcomer(X: np.ndarray, y: np.ndarray) -> None:
    def draw(across: float, up: float) -> Drawing:
        fig, axes = figure(size=(5.4, 4.2))
        summary = draw_newcomer(axes, X, y, (across, up))
        axes.set(title=f"The ringed point: {summary}")
        return fig, (
            f"The two classes, and an extra positive point at ({across:g}, {up:g}): {summary}. "
            "Support vectors are filled, and sized by alpha."
        )

    explore(draw, across=slider("x₁", -1, 10, 10, 0.25), up=slider("x₂", 0, 8, 1, 0.25))
