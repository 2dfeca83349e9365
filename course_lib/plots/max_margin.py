"""The figures of lesson 06."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from course_lib.plots.street import CLASSES, draw_points, draw_street, plot_street
from course_lib.plots.style import BLUE, GREEN, GREY, INK, PURPLE, RED, Drawing, figure, picture

__all__ = [
    "plot_bound",
    "plot_candidates",
    "plot_distance",
    "plot_hulls",
    "plot_shattering",
    "plot_street",
    "plot_valleys",
]


@picture
def plot_candidates(
    X: np.ndarray, y: np.ndarray, candidates: dict[str, tuple[np.ndarray, float]]
) -> Drawing:
    fig, axes = figure(size=(6.6, 4.2))
    draw_points(axes, X, y)
    heights = np.array(axes.get_ylim())
    styles = [(PURPLE, ":"), (GREEN, "-"), (RED, "--")]
    for (name, (w, b)), (colour, dashes) in zip(candidates.items(), styles, strict=True):
        axes.plot(-(b + w[1] * heights) / w[0], heights, dashes, color=colour, label=f"line {name}")
    axes.set(title="Three boundaries, and no training error")
    fig.legend(loc="outside right center")
    return fig, (
        "Seven squares at lower left, seven circles at upper right, and three lines that separate "
        "them. Lines A and C pass close to some of the points, while B keeps well clear."
    )


@picture
def plot_distance() -> Drawing:
    """The worked example: w = (3, 4), b = -10 and x = (5, 5)."""
    fig, axes = figure(size=(5.6, 4))
    axes.set(xlim=(-1, 8), ylim=(-1, 6), xlabel="x₁", ylabel="x₂", aspect=1)
    draw_street(axes, np.array([3.0, 4.0]), -10, edge=0)
    arrow = {"arrowstyle": "-|>", "color": GREEN, "linewidth": 2, "shrinkB": 5}
    axes.annotate("", (5, 5), (2, 1), arrowprops=arrow)
    axes.plot([2.24, 2.56, 2.32], [1.32, 1.08, 0.76], color=GREY, linewidth=1)
    axes.plot(5, 5, "o", color=BLUE, markersize=8)
    axes.plot(2, 1, "D", color=INK)
    axes.text(5.25, 5, "x = (5, 5)\nscore 25", va="center")
    axes.text(1.8, 0.85, "foot = (2, 1)\nscore 0", ha="right", va="top")
    axes.text(3.9, 2.9, "a step along w,\nof length 5", va="top")
    axes.text(-0.7, 3.2, "3x₁ + 4x₂ − 10 = 0")
    axes.set(title="The shortest way meets the boundary at a right angle")
    return fig, (
        "An arrow of length 5 leaves a sloping boundary at the point (2, 1), at a right angle, "
        "and ends at the point (5, 5)."
    )


@picture
def plot_shattering() -> Drawing:
    fig, grid = figure(2, 4, size=(7.6, 4.2), sharex=True, sharey=True)
    corners = np.array([[0, 1], [-(0.75**0.5), -0.5], [0.75**0.5, -0.5]])
    for axes, labels in zip(grid.flat, product([1, -1], repeat=3), strict=True):
        y = np.array(labels)
        axes.set(xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), aspect=1, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        for label, colour, marker, _ in CLASSES:
            axes.plot(*corners[y == label].T, marker, color=colour, markersize=8)
        if abs(y.sum()) == 3:
            draw_street(axes, np.array([0.0, 1.0]), 1.3 if y[0] > 0 else -1.6, edge=0)
        else:
            draw_street(axes, corners[y != y.sum()][0], -0.25, edge=0.75)
    fig.suptitle("Three points, eight labellings, and a line for each", fontsize=11)
    fig.supxlabel("x₁", fontsize=10)
    fig.supylabel("x₂", fontsize=10)
    return fig, (
        "Eight panels show the corners of a triangle, labelled in every possible way. In each, a "
        "line has all circles on one side and all squares on the other. Where both classes "
        "occur, the street has margin 0.75."
    )


@picture
def plot_bound(bound: Callable[[float, float, int], int]) -> Drawing:
    fig, axes = figure(size=(6.6, 3.4))
    margins = np.geomspace(0.008, 1, 150)
    for features, dashes in ((3072, "-"), (50, "--"), (2, ":")):
        heights = [bound(1.0, rho, features) for rho in margins]
        axes.loglog(margins, heights, dashes, label=f"D = {features}")
    axes.set_xticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    axes.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])
    axes.set(xlabel="margin ρ, with R = 1", ylabel="bound on h")
    axes.set(title="With a wide margin, the number of features stops mattering")
    axes.legend()
    return fig, (
        "The capacity bound against the margin, for 2, 50 and 3072 features. Each curve is flat at "
        "D + 1 for thin margins, and then joins one falling line that all three share."
    )


@picture
def plot_valleys(linear: Callable[[float], float], neuron: Callable[[float], float]) -> Drawing:
    fig, panels = figure(1, 2, size=(8.4, 3.3))
    for axes, error, span, chord, title in (
        (panels[0], linear, (-0.25, 0.3), (-0.15, 0.25), "Linear: convex, one valley"),
        (panels[1], neuron, (-0.3, 5), (0.016, 2.2), "One neuron: not convex, two valleys"),
    ):
        weights = np.linspace(span[0], span[1], 300)
        axes.plot(weights, [error(w) for w in weights], color=BLUE, label="training error")
        axes.plot(chord, [error(w) for w in chord], "o--", color=RED, label="a chord")
        axes.set(xlabel="the weight w", ylabel="squared error", title=title)
    panels[0].legend(loc="upper center")
    return fig, (
        "Left: a parabola, which stays below a chord between two of its points. Right: a curve "
        "with a deep valley near 0 and a shallow one near 2.2, which rises above the chord "
        "that joins them."
    )


@picture
def plot_hulls(
    X: np.ndarray, y: np.ndarray, found: tuple[np.ndarray, ...] | None = None
) -> Drawing:
    """The two classes' convex hulls. `found` holds their nearest points u and v, then w and b."""
    fig, axes = figure(size=(6.6, 4.2))
    draw_points(axes, X, y)
    for label, colour, _, _ in CLASSES:
        own = X[y == label]
        axes.fill(*own[ConvexHull(own).vertices].T, facecolor=(colour, 0.2), edgecolor=colour)
    fig.legend(loc="outside right center")
    alt = "Each class of points is wrapped in a shaded polygon, its convex hull."
    if found is None:
        axes.set(title="Where do the two hulls come closest?")
        return fig, alt
    u, v, w, b = found
    draw_street(axes, w, float(b))
    axes.plot(*np.transpose([u, v]), "D-", color=RED, zorder=4)
    for name, point, offset in (("u", u, (9, 4)), ("v", v, (-13, -9))):
        axes.annotate(name, point, offset, textcoords="offset points", fontweight="bold")
    width = f"{np.linalg.norm(np.subtract(u, v)):.2f}"
    axes.set(title=f"The shortest bridge, of length {width}, spans the widest street")
    return fig, f"{alt} The shortest segment between them, {width} long, crosses the street."
