"""Two classes in the plane, a boundary with its street, and support vectors sized by alpha."""

import numpy as np
from matplotlib.axes import Axes

from course_lib.plots.style import BLUE, INK, ORANGE, PALE, Drawing, figure, picture

CLASSES = ((1, BLUE, "o", "class +1"), (-1, ORANGE, "s", "class −1"))
# Left, right, bottom, top.
Window = tuple[float, float, float, float]


def draw_points(
    axes: Axes,
    X: np.ndarray,
    y: np.ndarray,
    alpha: np.ndarray | None = None,
    *,
    size: float | None = None,
    window: Window | None = None,
) -> None:
    """With `alpha`, only support vectors are filled, and each gains `size * alpha` of area."""
    areas, filled = np.full(len(y), 32.0), np.full(len(y), True)
    if alpha is not None:
        largest = max(alpha.max(), 1e-300)
        filled = alpha > 1e-8 * largest
        areas += filled * alpha * (size or 260 / largest)
    for label, colour, marker, name in CLASSES:
        own = y == label
        faces = [colour if solid else "white" for solid in filled[own]]
        axes.scatter(
            X[own, 0], X[own, 1], areas[own], faces, marker=marker, edgecolors=colour, zorder=3
        )
        axes.plot([], [], marker, color=colour, label=name)
    (left, bottom), (right, top) = X.min(axis=0) - 0.8, X.max(axis=0) + 0.8
    window = window or (left, right, bottom, top)
    axes.set(xlim=window[:2], ylim=window[2:], xlabel="x₁", ylabel="x₂", aspect=1)


def draw_street(axes: Axes, w: np.ndarray, b: float, edge: float = 1.0) -> None:
    """The line of score 0, and the street out to the scores ±edge. Draw the points first."""
    length = np.linalg.norm(w)
    if length == 0:
        return
    normal = np.asarray(w) / length
    corners = np.array([axes.get_xlim(), axes.get_ylim()])
    reach = np.outer([-1, 1], [-normal[1], normal[0]]) * np.linalg.norm(np.abs(corners).max(axis=1))
    low, middle, high = (reach + normal * (score - b) / length for score in (-edge, 0, edge))
    axes.plot(*middle.T, color=INK, linewidth=1.6)
    if edge > 0:
        axes.fill(*np.vstack([low, high[::-1]]).T, color=PALE, alpha=0.6, linewidth=0, zorder=0)
        for side in (low, high):
            axes.plot(*side.T, "--", color=INK, linewidth=0.9)


@picture
def plot_street(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, alpha: np.ndarray | None = None
) -> Drawing:
    """The street of a canonical (w, b)."""
    fig, axes = figure(size=(6.6, 4.2))
    draw_points(axes, X, y, alpha)
    draw_street(axes, w, b)
    margin = f"{1 / np.linalg.norm(w):.2f}"
    alt = f"Circles and squares on either side of a boundary, in a street of margin {margin}."
    if alpha is None:
        touching = np.abs(np.abs(X @ w + b) - 1) < 0.01
        rings = {"facecolors": "none", "edgecolors": INK, "label": "on an edge"}
        axes.scatter(X[touching, 0], X[touching, 1], 190, **rings)
        axes.set(title=f"The widest street has margin {margin}")
        alt += f" {touching.sum()} points, which are ringed, touch its edges."
    else:
        supports = np.flatnonzero(alpha > 1e-8 * alpha.max())
        for i in supports:
            # Labels go into the street, where there are no points to cover.
            offset = -y[i] * 27 * w / np.linalg.norm(w)
            place = {"textcoords": "offset points", "ha": "center", "va": "center"}
            axes.annotate(f"α = {alpha[i]:.3f}", X[i], offset, fontsize=9, **place)
        axes.set(title=f"{len(supports)} support vectors hold the street (hollow: α = 0)")
        alt += f" {len(supports)} support vectors on its edges are filled, and sized by alpha."
    fig.legend(loc="outside right center")
    return fig, alt
