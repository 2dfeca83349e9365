"""The figures of lesson 12."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from course_lib.plots.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    Drawing,
    figure,
    picture,
)

# The pulls, and the function that they describe, of an (M, 1) array of points.
Fit = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]


def _draw_tube(axes: Axes, across: np.ndarray, curve: np.ndarray, epsilon: float) -> None:
    axes.fill_between(across, curve - epsilon, curve + epsilon, color=PALE, alpha=0.6, linewidth=0)
    for edge in (curve - epsilon, curve + epsilon):
        axes.plot(across, edge, "--", color=GREY, linewidth=1)
    axes.plot(across, curve, color=INK)
    axes.set(xlabel="x", ylabel="target y")


def _draw_points(axes: Axes, across: np.ndarray, up: np.ndarray, beta: np.ndarray) -> int:
    """Marks each point by the sign of its pull, and counts those that have one."""
    idle = np.abs(beta) <= 1e-8 * np.abs(beta).max()
    for chosen, marker, edge, face, label in (
        (~idle & (beta > 0), "o", BLUE, BLUE, "pulls up, β > 0"),
        (idle, "o", GREY, "white", "idle, β = 0"),
        (~idle & (beta < 0), "s", ORANGE, ORANGE, "pulls down, β < 0"),
    ):
        axes.plot(across[chosen], up[chosen], marker, color=edge, mfc=face, ms=5.5, label=label)
    return int((~idle).sum())


def _draw_fit(axes: Axes, X: np.ndarray, y: np.ndarray, fit: Fit, epsilon: float) -> int:
    beta, predict = fit
    across = np.linspace(X.min() - 0.1, X.max() + 0.1, 200)
    _draw_tube(axes, across, predict(across[:, None]), epsilon)
    return _draw_points(axes, X[:, 0], y, beta)


@picture
def plot_tube_and_loss() -> Drawing:
    """The worked example, with w = 1/2, b = 2 and epsilon = 1."""
    fig, (data, loss) = figure(1, 2, size=(8.8, 3.6))
    across = np.array([0.5, 3.5])
    _draw_tube(data, across, across / 2 + 2, 1)
    data.vlines([1, 3], [1, 4.5], [1.5, 5], color=RED, linewidth=3)
    data.plot([1, 2, 3], [1, 3.5, 5], "o", color=BLUE)
    data.text(1.07, 1.1, r"$\xi^*_0 = 0.5$")
    data.text(2.93, 4.75, r"$\xi_2 = 0.5$", ha="right")
    data.annotate("", (2.5, 3.25), (2.5, 2.25), arrowprops={"arrowstyle": "<->"})
    data.text(2.56, 2.7, "ε")
    data.set(title="The tube around f(x) = x/2 + 2", xticks=[1, 2, 3])

    errors = np.linspace(-3, 3, 61)
    loss.axvspan(-1, 1, color=PALE, alpha=0.6, linewidth=0)
    loss.plot(errors, errors**2, ":", color=GREY, label="squared error")
    loss.plot([-3, -1, 1, 3], [2, 0, 0, 2], color=RED, label="ε-insensitive")
    loss.plot([-1.5, 0.5, 1.5], [0.5, 0, 0.5], "o", color=BLUE)
    loss.set(xlabel="error y − f(x)", ylabel="loss", ylim=(-0.15, 3), title="What an error costs")
    loss.legend(loc="upper center", handlelength=1.4, frameon=True, edgecolor=PALE)
    return fig, (
        "Left: a line with a tube that reaches 1 above and below it. Of three points, one is 0.5 "
        "below the tube, one inside, and one 0.5 above. Right: the loss is 0 for errors from -1 "
        "to 1 and then rises in straight lines, far more slowly than the squared error."
    )


@picture
def plot_kinked_gain() -> Drawing:
    """Points 2 and 1 of the worked example, from beta = (-1/4, 1/4, 0)."""
    fig, axes = figure(size=(6.4, 3.4))
    t = np.linspace(0, 1.5, 61)
    promised = 1.25 * t - t**2 / 2
    axes.axhline(0, color=PALE, linewidth=1)
    axes.plot(t, promised, "--", color=GREY, label="the parabola")
    axes.plot(t, promised - 2 * (t - 0.25).clip(0), color=BLUE, label="the true gain")
    axes.plot(0.25, 0.28125, "D", color=BLUE, markersize=9, label="stop where $β_1$ = 0")
    axes.plot([1.25, 1.25], [0.78125, -1.21875], ":", color=RED, linewidth=1.2)
    axes.plot(1.25, -1.21875, "X", color=RED, markersize=10, label="go on to the parabola's top")
    axes.set(xlabel="step t", ylabel="gain in the objective", title="A kink where a pull is 0")
    axes.legend(loc="lower left")
    return fig, (
        "The true gain follows a rising parabola as far as t = 0.25, where it has a kink and "
        "starts to fall. At t = 1.25 the parabola promises 0.78, but the true gain is -1.22."
    )


@picture
def plot_pulls(X: np.ndarray, y: np.ndarray, fit: Fit, C: float, epsilon: float) -> Drawing:
    fig, (data, stairs) = figure(1, 2, size=(8.8, 3.8), width_ratios=[3, 2])
    supports = _draw_fit(data, X, y, fit, epsilon)
    data.set_title(f"{supports} of {len(y)} points hold the curve")
    errors = y - fit[1](X)
    far = 1.15 * max(np.abs(errors).max(), epsilon)
    stairs.axvspan(-epsilon, epsilon, color=PALE, alpha=0.6, linewidth=0)
    corners = [-far, -epsilon, -epsilon, epsilon, epsilon, far]
    stairs.plot(corners, np.repeat([-C, 0, C], 2), color=GREY, linewidth=1)
    _draw_points(stairs, errors, fit[0], fit[0])
    stairs.set(xlabel="error y − f(x)", ylabel="pull β", title="Each pull against its error")
    stairs.set_yticks([-C, 0, C], ["−C", "0", "C"])
    fig.legend(*data.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig, (
        f"Left: a wavy curve and its tube, held by {supports} of {len(y)} points. Right: the "
        "pulls against the errors, over a staircase that is at minus C below the tube, 0 inside "
        "it and C above it, with upright steps at its two edges."
    )


@picture
def plot_widening(X: np.ndarray, y: np.ndarray, fits: dict[float, Fit]) -> Drawing:
    fig, panels = figure(1, len(fits), size=(9, 3.2), sharey=True)
    for axes, (epsilon, fit) in zip(panels, fits.items(), strict=True):
        supports = _draw_fit(axes, X, y, fit, epsilon)
        axes.set_title(f"ε = {epsilon:g}: {supports} support vectors")
        axes.label_outer()
    titles = "; ".join(axes.get_title() for axes in panels)
    return fig, f"The same wave of points, fitted with ever wider tubes. {titles}."


@picture
def plot_novelty(
    X: np.ndarray, detectors: dict[str, Callable[[np.ndarray], tuple[np.ndarray, float]]]
) -> Drawing:
    """A detector gives the squared distances of (M, 2) points from its centre, and its s."""
    fig, panels = figure(1, len(detectors), size=(8.8, 4.3), sharey=True)
    reach = np.abs(X).max() + 0.6
    first, second = np.meshgrid(*[np.linspace(-reach, reach, 90)] * 2)
    places = np.vstack([X, np.column_stack([first.ravel(), second.ravel()])])
    for axes, (name, detector) in zip(panels, detectors.items(), strict=True):
        distances, s = detector(places)
        beyond = np.asarray(distances) - s
        out, heights = beyond[: len(X)] > 1e-3, beyond[len(X) :].reshape(first.shape)
        axes.contourf(first, second, heights, [-1e9, 0], colors=[GREEN], alpha=0.15)
        axes.contour(first, second, heights, [0], colors=[GREEN])
        axes.plot(*X[~out].T, "o", color=BLUE, markersize=4)
        axes.plot(*X[out].T, "X", color=RED, markersize=7)
        title = f"{name}: {out.sum()} of {len(X)} left out"
        axes.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", title=title)
        axes.label_outer()
    titles = "; ".join(axes.get_title() for axes in panels)
    return (
        fig,
        f"A ring of points with a few strays, and the region that each ball covers. {titles}.",
    )
