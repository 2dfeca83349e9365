"""The widget of lesson 04."""

import numpy as np

from course_lib.plots.style import BLUE, INK, PALE, RED, Drawing, figure
from course_lib.widgets.explorer import explore, slider


def explore_kink() -> None:
    explore(
        _draw, z=slider("point z", -0.95, 0.95, 0.25, 0.1), h=slider("step h", 0.1, 1, 0.5, 0.1)
    )


def _draw(z: float, h: float) -> Drawing:
    fig, axes = figure(size=(6, 3.2))
    ends = np.array([z - h, z + h])
    heights = ends.clip(0)
    measured, true = np.ptp(heights) / np.ptp(ends), int(z > 0)
    axes.axvspan(*ends, color=PALE)
    axes.plot([-2, 0, 2], [0, 0, 2], color=INK, label="max(0, z)")
    axes.plot(ends, heights, "s--", color=RED, label="chord")
    axes.plot(z, max(z, 0), "o", color=BLUE, label="the point")
    title = f"True slope {true}, central difference {measured:.2f}"
    axes.set(xlim=(-2, 2), xlabel="z", ylabel="cost", title=title, xticks=[-2, -1, 0, 1, 2])
    axes.legend(loc="upper left")
    return fig, f"A hinge with a chord from z = {ends[0]:.2f} to {ends[1]:.2f}. {title}."
