"""The widget of lesson 03."""

from functools import partial

import numpy as np

from course_lib.plots.style import Drawing, figure
from course_lib.plots.vectorization import draw_matrix
from course_lib.widgets.explorer import explore, slider


def explore_product(X: np.ndarray, A: np.ndarray) -> None:
    X, A = np.asarray(X, float), np.asarray(A, float)
    explore(
        partial(_draw, X, A),
        d=slider("feature d", 0, X.shape[1] - 1, 1, 1),
        j=slider("class j", 0, A.shape[1] - 1, 1, 1),
    )


def _draw(X: np.ndarray, A: np.ndarray, d: int, j: int) -> Drawing:
    fig, panels = figure(1, 3, size=(8, 3), width_ratios=[len(X), A.shape[1], A.shape[1]])
    # Fixed margins spare each redraw the cost of working out a layout.
    fig.set_layout_engine(None)
    fig.subplots_adjust(left=0.07, right=0.98, bottom=0.15, top=0.78, wspace=0.35)
    samples, product = range(len(X)), X.T @ A
    draw_matrix(panels[0], X.T, "Xᵀ", [(d, i) for i in samples], ("feature", "sample"))
    draw_matrix(panels[1], A, "A", [(i, j) for i in samples])
    draw_matrix(panels[2], product, "XᵀA", [(d, j)], ("feature", "class"))
    terms = " + ".join(f"({X[i, d]:g})({A[i, j] + 0.0:g})" for i in samples)
    working = f"One term per sample: {terms} = {product[d, j] + 0.0:g}".replace("-", "−")
    fig.suptitle(working)
    return fig, f"Row {d} of X transposed and column {j} of A are framed. {working}."
