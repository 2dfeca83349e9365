"""The figures of lesson 09."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from course_lib.plots.street import CLASSES, draw_points, draw_street
from course_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Drawing, figure, picture

Points = tuple[np.ndarray, np.ndarray]
# From C and gamma to the multipliers, and a function that scores new points.
Trainer = Callable[[float, float], tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]]
_MOON_WINDOW = (-2.4, 2.4, -1.7, 1.7)


def moons(count: int, seed: int) -> Points:
    """Two noisy half circles that hook into each other."""
    rng = np.random.default_rng(seed)
    y, angles = np.resize([1.0, -1.0], count), rng.uniform(0, np.pi, count)
    arcs = np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25])
    return y[:, None] * arcs + rng.normal(0, 0.3, (count, 2)), y


@picture
def plot_slack(x: np.ndarray, y: np.ndarray, w: float, b: float) -> Drawing:
    fig, (line, hinge) = figure(1, 2, size=(8.8, 3.4))
    scores, ends = w * x + b, np.array([x.min() - 0.5, x.max() + 0.5])
    line.plot(ends, w * ends + b, color=INK, linewidth=1.4)
    line.hlines([-1, 1], *ends, GREY, "--", linewidth=0.9)
    hinge.plot([-1, 1, 2], [2, 0, 0], color=INK, linewidth=1.4)
    for place, score, label in zip(x, scores, y, strict=True):
        if label * score < 1:
            length = abs(label - score)
            line.vlines(place, score, label, RED, linewidth=3)
            line.text(place + 0.08, label * 0.6, f"ξ = {length:g}", va="center")
            hinge.vlines(label * score, 0, length, RED, linewidth=3)
    for label, colour, marker, name in CLASSES:
        own = y == label
        line.plot(x[own], scores[own], marker, color=colour, markersize=8, label=name)
        heights = np.interp(label * scores[own], [-1, 1], [2, 0])
        hinge.plot(label * scores[own], heights, marker, color=colour, markersize=8 - 2 * label)
        hinge.lines[-1].set_zorder(4 + label)
    line.set(xlabel="x", ylabel="score f(x)", title="Slack is the way back to your own edge")
    hinge.set(xlabel="label × score", ylabel="slack ξ", title="The same lengths trace the hinge")
    fig.legend(loc="outside right center")
    return fig, (
        "Left: four points on the line of their scores, two of them joined to their own edge by a "
        "bar of slack. Right: against label times score, the same bars reach up to the hinge."
    )


@picture
def plot_kinds(
    X: np.ndarray, y: np.ndarray, fits: Mapping[float, tuple[np.ndarray, float, np.ndarray]]
) -> Drawing:
    """`fits` gives w, b and the kind of each point, for each C."""
    fig, panels = figure(1, len(fits), size=(9, 4.5), sharey=True)
    for axes, (C, (w, b, kinds)) in zip(panels, fits.items(), strict=True):
        kinds = np.ravel(kinds)
        draw_points(axes, X, y, (kinds > 0).astype(float), size=1)
        draw_street(axes, w, b)
        axes.scatter(*X[kinds == 1].T, 170, "none", edgecolors=INK, zorder=4, label="free")
        idle, free, capped = (np.sum(kinds == kind) for kind in range(3))
        margin = 1 / np.linalg.norm(w)
        axes.set_title(f"C = {C:g}: margin {margin:.2f}\n{idle} idle, {free} free, {capped} capped")
        axes.label_outer()
    axes.plot([], [], "o", color=GREY, markerfacecolor="white", label="idle (hollow)")
    axes.plot([], [], "o", color=GREY, label="capped (filled, no ring)")
    fig.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return fig, (
        "The same overlapping classes under three values of C. The street narrows as C grows. Idle "
        "points lie outside it, free ones on its edges, and capped ones short of their own edge."
    )


@picture
def plot_two_roads(objectives: Sequence[float], dual: float) -> Drawing:
    fig, (values, gaps) = figure(1, 2, size=(8.8, 3.3))
    steps = np.arange(1, len(objectives) + 1)
    values.semilogx(steps, objectives, label="descent on the hinge: P")
    values.axhline(dual, color=ORANGE, linestyle="--", label="the dual's optimum: D")
    values.set(xlabel="step", ylabel="objective", title="Descent comes down to the dual's value")
    values.legend()
    gaps.loglog(steps, np.subtract(objectives, dual), linewidth=0.8)
    gaps.set(xlabel="step", ylabel="P − D", title="The gap closes")
    return fig, (
        "Left: the primal objective falls, step by step, to a level line at the dual's optimum. "
        "Right: on logarithmic axes the gap between them zigzags down towards zero."
    )


@picture
def plot_lift() -> Drawing:
    x, y = np.array([-2.0, -1, 0, 1, 2]), np.array([1, -1, -1, -1, 1])
    fig, (flat, lifted) = figure(1, 2, size=(8.8, 3.4))
    curve, cut = np.linspace(-2.3, 2.3, 80), np.sqrt(2.5)
    flat.axhline(0, color=GREY, linewidth=0.8)
    flat.vlines([-cut, cut], -0.5, 0.5, INK, linewidth=1.6)
    for label, colour, marker, _ in CLASSES:
        flat.plot(x[y == label], 0 * x[y == label], marker, color=colour)
    flat.set(xlabel="x", yticks=[], ylim=(-1, 1), title="On the line, it takes two cuts")
    flat.spines["left"].set_visible(False)
    draw_points(lifted, np.column_stack([x, x**2]), y, window=(-2.8, 2.8, -0.5, 5))
    draw_street(lifted, np.array([0, 2 / 3]), -5 / 3)
    lifted.plot(curve, curve**2, ":", color=GREY, linewidth=1.2)
    lifted.set(xlabel="x", ylabel="x²", aspect="auto", title="Lifted, one straight street will do")
    fig.legend(loc="outside right center")
    return fig, (
        "Left: three negative points between two positive ones on a line. Right: lifted onto a "
        "parabola, the positive points are higher, and a level street separates the classes."
    )


@picture
def plot_bumps(kernel: Callable[..., np.ndarray]) -> Drawing:
    fig, axes = figure(size=(6.6, 2.9))
    z = np.linspace(-4, 4, 241)
    for gamma, colour, style in [(0.1, BLUE, "-"), (1, ORANGE, "--"), (10, GREEN, ":")]:
        heights = np.ravel(kernel(np.zeros((1, 1)), z[:, None], gamma))
        axes.plot(z, heights, style, color=colour, label=f"γ = {gamma}")
    axes.set(xlabel="z", ylabel="k(0, z)", title="A larger γ makes a narrower bump")
    fig.legend(loc="outside right center")
    return fig, "Three bell curves of height 1 around 0: wide for gamma 0.1, narrow for gamma 10."


def draw_machine(
    axes: Axes, train: Trainer, C: float, gamma: float, training: Points, validation: Points
) -> str:
    """Draws the regions of one RBF machine on the moons, and returns its two accuracies."""
    alpha, score = train(C, gamma)
    across, up = np.linspace(*_MOON_WINDOW[:2], 84), np.linspace(*_MOON_WINDOW[2:], 60)
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    scores = np.reshape(score(grid.reshape(-1, 2)), grid.shape[:2])
    axes.contourf(across, up, scores, [-1e9, 0, 1e9], colors=[ORANGE, BLUE], alpha=0.13)
    styles, widths = ["--", "-", "--"], [0.6, 1.6, 0.6]
    axes.contour(across, up, scores, [-1, 0, 1], colors=INK, linestyles=styles, linewidths=widths)
    draw_points(axes, *training, alpha, size=1e-9, window=_MOON_WINDOW)
    for points in axes.collections[-2:]:
        points.set_sizes([16])  # type: ignore[attr-defined]
    seen, unseen = (np.mean(np.sign(np.ravel(score(X))) == y) for X, y in (training, validation))
    accuracies = f"training {seen:.0%}, validation {unseen:.0%}"
    axes.set_title(f"C = {C:g}, γ = {gamma:g}\n{accuracies}")
    return accuracies


@picture
def plot_settings(train: Trainer, training: Points, validation: Points) -> Drawing:
    fig, panels = figure(2, 3, size=(9, 5.8), sharex=True, sharey=True)
    for row, C in zip(panels, (1, 100), strict=True):
        for axes, gamma in zip(row, (0.1, 1, 30), strict=True):
            draw_machine(axes, train, C, gamma, training, validation)
            axes.label_outer()
    fig.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return fig, (
        "Six boundaries between two noisy moons, for two values of C and three of gamma. They run "
        "from nearly straight, through an S that follows the moons, to a ragged outline."
    )


@picture
def plot_accuracies(name: str, results: Mapping[tuple[str, float], tuple[float, float]]) -> Drawing:
    """`results` gives the training and validation accuracy for each kernel's name and C."""
    kernels, caps = (list(dict.fromkeys(column)) for column in zip(*results, strict=True))
    table = 100 * np.array([[results[kernel, C] for C in caps] for kernel in kernels])
    fig, panels = figure(1, 2, size=(8.4, 3.2), sharey=True)
    for axes, split, cells in zip(panels, ("training", "validation"), table.T, strict=True):
        axes.pcolormesh(cells.T, vmin=50, vmax=100, edgecolors="white")
        for (column, row), value in np.ndenumerate(cells):
            colour = "white" if value < 78 else INK
            axes.text(column + 0.5, row + 0.5, f"{value:.1f}", ha="center", va="center", c=colour)
        axes.set_xticks(np.arange(len(caps)) + 0.5, [f"{C:g}" for C in caps])
        axes.set_yticks(np.arange(len(kernels)) + 0.5, kernels)
        axes.set(xlabel="C", title=f"{name}: {split} accuracy (%)")
    panels[0].set(ylabel="kernel", ylim=(len(kernels), 0))
    return fig, (
        f"Two shaded tables for {name}, of training and of validation accuracy, with a row for "
        "each kernel and a column for each C."
    )


@picture
def plot_extremes(
    name: str, images: np.ndarray, y: np.ndarray, scores: np.ndarray, classes: Sequence[str]
) -> Drawing:
    """`classes` names the labels +1 and -1."""
    fig, panels = figure(2, 8, size=(8.4, 3))
    order = np.argsort(scores)
    for row, chosen, called in zip(panels, (order[::-1], order), classes, strict=True):
        for axes, i in zip(row, chosen, strict=False):
            axes.imshow(images[i], interpolation="nearest")
            right = y[i] * scores[i] > 0
            truth = classes[int(y[i] < 0)] + ("" if right else " ✗")
            axes.set_title(truth, color=INK if right else RED)
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set_visible(False)
        row[0].set_ylabel(f"surest\n“{called}”")
    fig.suptitle(f"{name}: the test images with the highest and lowest scores, and their labels")
    return fig, (
        f"Two rows of test images from {name}: the eight most surely called {classes[0]}, and the "
        f"eight most surely called {classes[1]}. Mistakes are marked with a cross."
    )
