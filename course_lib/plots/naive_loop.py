"""The figures of lesson 02."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import LogLocator

from course_lib.plots.style import (
    BLUE,
    CLASS_COLOURS,
    CLASS_MARKERS,
    DIVERGING,
    GREY,
    INK,
    ORANGE,
    RED,
    Drawing,
    figure,
    picture,
)

_REACH = 4.5


@picture
def plot_slices() -> Drawing:
    fig, (rival, true) = figure(1, 2, size=(8.6, 3.4), sharey=True)
    rival.plot([0, 2, 4.5], [2, 2, 4.5], color=ORANGE)
    rival.plot(2.5, 2.5, "o", color=INK)
    rival.set(xlabel="the score $s_1$ of a rival", ylabel="the sample's loss", ylim=(-0.4, 6))
    rival.set_title("A rival's score is in one term")
    true.plot([1.5, 3.5, 5, 6.5], [5.5, 1.5, 0, 0], color=BLUE)
    true.plot(3, 2.5, "o", color=INK)
    true.set(xlabel="the score $s_0$ of the true class", title="The true score is in every term")
    for axes, x, y, text in [
        (rival, 0.5, 2.2, "safe: slope 0"),
        (rival, 2.85, 2.3, "violation: slope +1"),
        (true, 2.5, 3.9, "two violations: slope −2"),
        (true, 4.15, 1.05, "one: −1"),
        (true, 5.4, 0.2, "none: 0"),
    ]:
        axes.annotate(text, (x, y))
    return fig, (
        "The example's loss as one score varies. Against a rival's score it is flat, then rises "
        "with slope 1. Against the true score it falls with slope minus 2, then minus 1, then is "
        "flat, as the violations end one by one."
    )


@picture
def plot_outer_product(x: np.ndarray, score_gradient: np.ndarray, dW: np.ndarray) -> Drawing:
    D, C = dW.shape
    fig, axes = figure(size=(6.6, 3.0))
    limit = 1.6 * np.abs(dW).max()
    for block, top, left in ((score_gradient[None], 0, 1.3), (x[:, None], 1.3, 0), (dW, 1.3, 1.3)):
        rows, columns = block.shape
        edges = left + np.arange(columns + 1), top + np.arange(rows + 1)
        axes.pcolormesh(*edges, block, cmap=DIVERGING, vmin=-limit, vmax=limit, edgecolor=GREY)
        for (row, column), entry in np.ndenumerate(block):
            centre = left + column + 0.5, top + row + 0.5
            axes.annotate(f"{entry + 0:g}", centre, ha="center", va="center", size=13)
    axes.annotate("g, the gradient\nof the scores", (C + 1.45, 0.5), va="center")
    axes.annotate("the gradient\nof the weights", (C + 1.45, 1.3 + D / 2), va="center")
    axes.annotate("the sample x", (0.5, 1.15), ha="center")
    axes.set_xticks(1.8 + np.arange(C), map(str, range(C)))
    axes.set_yticks(1.8 + np.arange(D), map(str, range(D)))
    axes.set(xlabel="class j", ylabel="feature d", xlim=(-0.3, C + 3), ylim=(D + 1.4, -0.1))
    axes.set_title("Each entry is its row's x times its column's g")
    axes.spines[:].set_visible(False)
    return fig, (
        "A multiplication table with the sample down the side and the gradient of the scores "
        "along the top. The true class's column is minus twice the sample, each violating "
        "rival's column is the sample, and the safe rival's column is zero."
    )


@picture
def plot_subgradients() -> Drawing:
    fig, axes = figure(size=(6.2, 3.4))
    z = np.array([-2.0, 2.0])
    for slope, style in ((0.25, ":"), (0.5, "--"), (0.75, "-.")):
        axes.plot(z, slope * z, style, color=GREY, linewidth=1.2)
        axes.annotate(f" slope {slope}", (2, 2 * slope), va="center")
    axes.plot(z, 1.6 * z, color=RED, linewidth=1.2)
    axes.annotate("slope 1.6 passes\nabove the hinge", (1.0, 1.75), ha="right", color=RED)
    axes.plot([-2, 0, 2], [0, 0, 2], color=BLUE, linewidth=3)
    axes.set(xlabel="shortfall z", ylabel="max(0, z)", xlim=(-2, 2.9), ylim=(-1.2, 2.4))
    axes.set_title("At the kink, any slope from 0 to 1 stays below the hinge")
    return fig, (
        "The hinge with several straight lines through its kink. Lines with slopes between 0 and "
        "1 never rise above it. A line with slope 1.6 does."
    )


def draw_regions(axes: Axes, W: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    """Samples with two features and a column of ones, over the class that wins at each place."""
    ticks = np.linspace(-_REACH, _REACH, 240)
    across, up = np.meshgrid(ticks, ticks)
    winners = (np.dstack([across, up, np.ones_like(up)]) @ W).argmax(axis=2)
    classes = W.shape[1]
    axes.imshow(
        winners,
        ListedColormap(CLASS_COLOURS[:classes]),
        alpha=0.2,
        vmin=0,
        vmax=classes - 1,
        origin="lower",
        extent=(-_REACH, _REACH, -_REACH, _REACH),
        interpolation="nearest",
    )
    for label in range(classes):
        points = X[y == label, :2].T
        axes.plot(*points, CLASS_MARKERS[label], color=CLASS_COLOURS[label], markersize=4)
    axes.set(xlabel="feature 0", ylabel="feature 1", xlim=(-_REACH, _REACH), ylim=(-_REACH, _REACH))


@picture
def plot_descent(
    path: Sequence[np.ndarray],
    losses: Sequence[float],
    X: np.ndarray,
    y: np.ndarray,
    steps: Sequence[int],
) -> Drawing:
    fig, panels = figure(1, len(steps), size=(8.8, 3.6), sharey=True)
    for axes, step in zip(panels, steps, strict=True):
        draw_regions(axes, path[step], X, y)
        axes.set_title(f"step {step}: loss {losses[step]:.2f}")
        axes.label_outer()
    return fig, (
        "Three clouds of points, over the regions in which each class has the top score, at three "
        "steps of descent. The regions start in the wrong places and end with one around each "
        "cloud."
    )


@picture
def plot_learning_rates(losses: Mapping[float, Sequence[float]]) -> Drawing:
    fig, axes = figure(size=(7, 3.6))
    for (rate, curve), style in zip(losses.items(), ("--", "-", ":"), strict=True):
        axes.semilogy(curve, style, label=f"learning rate {rate:g}")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="step", ylabel="loss (logarithmic scale)")
    axes.set_title("The gradient gives a direction, but not a distance")
    fig.legend(loc="outside lower center", ncols=3)
    return fig, (
        "Loss against step for three learning rates. The smallest falls slowly, the middle one "
        "falls fast and settles, and the largest jumps up and down without settling."
    )


@picture
def plot_pulls(
    pulls: Mapping[str, Sequence[float]], W: np.ndarray, X: np.ndarray, y: np.ndarray
) -> Drawing:
    """`pulls` maps the name of a loss to the size of each sample's gradient."""
    fig, panels = figure(1, len(pulls), size=(3.8 * len(pulls), 4.3), sharey=True)
    titles = []
    for axes, (name, sizes) in zip(panels, pulls.items(), strict=True):
        shares = np.divide(sizes, np.sum(sizes))
        draw_regions(axes, W, X, y)
        axes.scatter(*X[:, :2].T, s=3000 * shares, facecolors="none", edgecolors=INK)
        titles.append(f"{name}: the largest pull is {shares.max():.0%}")
        axes.set_title(titles[-1])
        axes.label_outer()
    fig.suptitle("A ring's area is that sample's share of all the pull")
    return fig, (
        "The three clouds, with a ring round each sample that has a violation, whose area is its "
        f"share of the pull on the weights. {'. '.join(titles)}."
    )
