"""The figures of lesson 07."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy.optimize import minimize

from course_lib.black_box import optimum_with_newcomer
from course_lib.plots.street import draw_points, draw_street, plot_street
from course_lib.plots.style import BLUE, GREEN, GREY, INK, PALE, RED, Drawing, figure, picture

__all__ = [
    "draw_newcomer",
    "plot_ball",
    "plot_newcomer",
    "plot_prices",
    "plot_saddle",
    "plot_street",
]

_PRICES = ((0, GREY, ":"), (2, BLUE, "--"), (6, GREEN, "-"), (8, RED, "-."))


def _toy(x: np.ndarray | float, alpha: np.ndarray | float) -> np.ndarray:
    """The Lagrangian of: minimise x² subject to x ≥ 3."""
    return np.asarray(x**2 - alpha * (x - 3))


@picture
def plot_prices() -> Drawing:
    fig, (costs, floor) = figure(1, 2, size=(8.8, 3.8), sharey=True)
    x, prices = np.linspace(-1, 6, 100), np.linspace(0, 11, 100)
    costs.axvspan(-1, 3, color=PALE, alpha=0.6, linewidth=0)
    costs.text(2.85, -1.4, "forbidden: x < 3", ha="right")
    floor.plot(prices, _toy(prices / 2, prices), color=INK)
    floor.axhline(9, color=GREY, linewidth=1, linestyle="--")
    floor.text(0, 9.8, "the constrained minimum, 9")
    for alpha, colour, dashes in _PRICES:
        lowest = _toy(alpha / 2, alpha)
        costs.plot(x, _toy(x, alpha), dashes, color=colour, label=f"α = {alpha}")
        costs.plot(alpha / 2, lowest, "o", color=colour, markersize=8)
        floor.plot(alpha, lowest, "o", color=colour, markersize=8)
    costs.set(xlim=(-1, 6), ylim=(-2, 18), xlabel="x", ylabel="L(x, α)")
    costs.set(title="A higher price moves the lowest point right")
    floor.set(xlabel="price α", ylabel="D(α)", title="The height of the lowest point")
    costs.legend(loc="lower right")
    return fig, (
        "Left: four parabolas, one per price, all through the point (3, 9). Their lowest points "
        "are at x = 0, 1, 3 and 4. Right: the heights of those lowest points lie on an arch, "
        "whose top touches 9 at the price 6."
    )


@picture
def plot_saddle() -> Drawing:
    fig = Figure(figsize=(8.8, 4.2), layout="constrained")
    solid, flat = fig.add_subplot(1, 2, 1, projection="3d"), fig.add_subplot(1, 2, 2)
    xs, prices = np.linspace(0, 6, 41), np.linspace(0, 12, 41)
    x, alpha = np.meshgrid(xs, prices)
    solid.computed_zorder = False
    # A strip that follows the arch shows the saddle's shape better than a rectangle does.
    strip = alpha / 2 + (x - 3) * 0.9
    mesh = {"rcount": 10, "ccount": 10, "edgecolor": GREY, "linewidth": 0.4, "shade": False}
    solid.plot_surface(strip, alpha, _toy(strip, alpha), color=PALE, alpha=0.55, **mesh)
    lines = flat.contour(
        x, alpha, _toy(x, alpha), [3, 6, 8, 10, 13, 20], colors=GREY, linewidths=0.7
    )
    # Left to itself, clabel puts some labels under the two paths.
    left = [(1.3, 0.77), (1.9, 2.17), (2.4, 3.73), (2.3, 6.73), (1.9, 8.54), (1.2, 10.3)]
    right = [(4.95, 11.03), (4.3, 9.61), (3.6, 8.27), (3.7, 5.27), (4.1, 3.46), (4.8, 1.69)]
    flat.clabel(lines, fontsize=8, manual=left + right)
    for path, colour, dashes, name in (
        ((3 + (xs - 3) * 0.9, np.full(41, 6.0)), BLUE, "-", "α = 6, and x varies: a valley"),
        ((prices / 2, prices), RED, "--", "the best x for each α: an arch"),
    ):
        solid.plot(*path, _toy(*path), dashes, color=colour)
        flat.plot(*path, dashes, color=colour, label=name)
    solid.plot([3], [6], [9], "o", color=INK, markersize=8)
    flat.plot(3, 6, "o", color=INK, markersize=8, label="the saddle point")
    solid.view_init(25, -75)
    solid.set_box_aspect(None, zoom=0.92)
    solid.set(xticks=[0, 3, 6], yticks=[0, 6, 12], zticks=[0, 9])
    solid.set(xlabel="x", ylabel="α", zlabel="L", title="The Lagrangian is a saddle")
    flat.set(xlabel="x", ylabel="α", title="From above, with contours of L")
    fig.legend(loc="outside lower center", ncols=3)
    return fig, (
        "The Lagrangian over x and alpha, as a saddle-shaped surface and as a contour map. A "
        "valley and an arch cross at x = 3 and alpha = 6, the valley's bottom and the arch's top."
    )


def draw_newcomer(axes: Axes, X: np.ndarray, y: np.ndarray, place: tuple[float, float]) -> str:
    """The optimum with one more positive point, at `place`. Returns a summary of it."""
    X, y, window = np.vstack([X, place]), np.append(y, 1), (-2, 11, -1, 9)
    axes.scatter(*place, 520, facecolors="none", edgecolors=RED, linewidths=1.6, zorder=4)
    try:
        w, b, alpha = optimum_with_newcomer(X, y, np.arange(len(y)) < len(y) - 1)
    except ValueError:
        draw_points(axes, X, y, window=window)
        return "no street exists"
    # Areas follow the size of alpha until they would cover the picture.
    draw_points(axes, X, y, alpha, size=min(1100, 260 / alpha.max()), window=window)
    draw_street(axes, w, b)
    return f"its α = {alpha[-1]:.3f}, margin {1 / np.linalg.norm(w):.2f}"


@picture
def plot_newcomer(X: np.ndarray, y: np.ndarray, places: Sequence[tuple[float, float]]) -> Drawing:
    fig, panels = figure(1, len(places), size=(9, 3.1), sharey=True)
    titles = []
    for axes, place in zip(panels, places, strict=True):
        titles.append(f"At {place}:\n{draw_newcomer(axes, X, y, place)}")
        axes.set(title=titles[-1])
        axes.label_outer()
    summary = ". ".join(titles).replace("\n", " ")
    return fig, f"The widest street for several places of one extra, ringed point. {summary}."


@picture
def plot_ball(X: np.ndarray, dual: Callable[[np.ndarray], float]) -> Drawing:
    """The smallest ball from its primal, and the prices at which `dual` is highest."""
    precise = {"method": "SLSQP", "tol": 1e-10}
    rooms = {"type": "ineq", "fun": lambda v: v[-1] - np.sum((X - v[:-1]) ** 2, axis=1)}
    *centre, s = minimize(lambda v: v[-1], [*X.mean(axis=0), 0], constraints=rooms, **precise).x
    shares = minimize(
        lambda v: -dual(v / v.sum()), np.ones(len(X)), bounds=[(1e-12, 1)] * len(X), **precise
    ).x
    alpha = shares / shares.sum()
    priced = alpha > 1e-4

    fig, axes = figure(size=(6.6, 4.4))
    axes.add_patch(Circle(tuple(centre), s**0.5, facecolor=(PALE, 0.6), edgecolor=INK))
    faces = np.where(priced, GREEN, "white")
    axes.scatter(*X.T, 32 + 500 * alpha, faces, edgecolors=GREEN, zorder=3)
    axes.plot(*centre, "+", color=INK, markersize=10)
    for point, price in zip(X[priced], alpha[priced], strict=True):
        place = {"textcoords": "offset points", "ha": "center", "va": "center", "fontsize": 9}
        outwards = (point - centre) / s**0.5 * [42, 20]
        axes.annotate(f"α = {price:.3f}", point, outwards, **place)
    values = f"Least s: {s:.3f}. Highest value of your D: {dual(alpha):.3f}"
    axes.set(xlabel="x₁", ylabel="x₂", aspect=1, title=f"{values}\n(hollow: α = 0)")
    axes.margins(0.36, 0.12)
    return fig, (
        f"{len(X)} points in the smallest circle that holds them. Only {priced.sum()}, which lie "
        f"on the circle, have a price. {values}."
    )
