"""The sliders that lesson 06 calls in notebooks of release 0.1.0."""

from collections.abc import Callable

import numpy as np

from course_lib.plots.street import draw_points, draw_street
from course_lib.plots.style import Drawing, figure
from course_lib.widgets.explorer import explore, slider


def explore_boundaries(margin_of: Callable[..., float], X: np.ndarray, y: np.ndarray) -> None:
    """`margin_of` is the student's `geometric_margin`."""

    def draw(angle: int, distance: float) -> Drawing:
        w = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        margin = np.asarray(margin_of(w, -distance, X, y)).item()
        fig, axes = figure(size=(5.2, 4.2))
        draw_points(axes, X, y)
        draw_street(axes, w, -distance, edge=margin)
        verdict = f"Margin {margin:.2f}" + (": a point is on the wrong side" if margin < 0 else "")
        axes.set(title=verdict)
        return fig, (
            f"Two classes and a boundary, {distance:.1f} from the origin, whose w points at "
            f"{angle} degrees. Its street reaches to the nearest point. {verdict}."
        )

    explore(
        draw,
        angle=slider("direction of w (°)", -10, 100, 15, 1),
        distance=slider("distance from origin", 2, 8, 4.4, 0.1),
    )
