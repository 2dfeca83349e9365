"""The figures of lesson 08."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import CARETDOWNBASE, CARETUPBASE
from matplotlib.ticker import MaxNLocator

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


class Recording(list[np.ndarray]):
    """The multipliers at the start and after each step, with whose they are and how they ended."""

    solver = "your solver"
    finished = True


def describe(history: Sequence[np.ndarray]) -> str:
    steps = f"{len(history) - 1} steps"
    if not isinstance(history, Recording):
        return steps
    return f"{history.solver}, {steps if history.finished else f'cut off after {steps}'}"


@picture
def plot_clipped_step() -> Drawing:
    """The second step of the worked example, from alpha = (1/18, 0, 1/18)."""
    fig, (plane, curve) = figure(1, 2, size=(8.8, 3.8))
    start, top = 1 / 18, 1 / 6
    first, second = np.meshgrid(np.linspace(-0.04, 0.21, 60), np.linspace(-0.14, 0.1, 60))
    heights = start + first + second - (4 * first + 6 * second) ** 2 / 2
    plane.contour(first, second, heights, 24, colors=PALE, linewidths=0.8, linestyles="solid")
    plane.fill_between([0, 0.21], 0, 0.1, color=GREEN, alpha=0.13, linewidth=0)
    plane.text(0.205, 0.092, "both multipliers ≥ 0", ha="right", va="top")
    plane.set(xlabel="$α_1$", ylabel="$α_2$", title="The pair moves along a segment")
    curve.axvspan(0, start, color=GREEN, alpha=0.13, linewidth=0)
    curve.set(xlabel="step t", ylabel="gain in the objective", title="The objective along it")

    for axes, height, far in (
        (plane, lambda t: start - t, 0.19),
        (curve, lambda t: 2 * t / 3 - 2 * t**2, 0.3),
    ):
        line, allowed = np.linspace(-0.03, far, 60), np.linspace(0, start, 20)
        axes.plot(line, height(line), "--", color=GREY, linewidth=1.4)
        axes.plot(allowed, height(allowed), color=BLUE, linewidth=4)
        axes.plot(0, height(0), "o", color=INK, markersize=8, label="start")
        axes.plot(start, height(start), "D", color=BLUE, markersize=9, label="clipped step")
        axes.plot(top, height(top), "X", color=RED, markersize=10, label="unclipped step")
    curve.legend(loc="lower right")
    return fig, (
        "Left: over the objective's contours, alpha 1 and alpha 2 slide along a diagonal line, of "
        "which only a short segment keeps both non-negative. Right: along it the objective is a "
        "parabola with its top at t = 1/6, and the step stops at the segment's end, t = 1/18."
    )


def draw_demands(
    axes: Axes, wanted: np.ndarray, is_floor: np.ndarray, is_ceiling: np.ndarray
) -> None:
    """Each point's wanted bias, with an arrow towards the side on which it needs b."""
    points = np.arange(len(wanted))
    for mask, marker, colour, name in (
        (is_floor, CARETUPBASE, GREEN, "floor: b above"),
        (is_ceiling, CARETDOWNBASE, RED, "ceiling: b below"),
    ):
        axes.plot(points[mask], wanted[mask], " ", marker=marker, color=colour, ms=10, label=name)
    axes.hlines(wanted, points - 0.3, points + 0.3, color=INK, linewidth=1.2)
    axes.set(xlabel="point number")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.18)


@picture
def plot_floors_and_ceilings() -> Drawing:
    """The four states of the worked example."""
    states = [
        ("start", [-1, 1, 1], [0, 1, 1], [1, 0, 0]),
        ("after step 1", [-1, -1 / 3, -1], [1, 1, 1], [1, 0, 1]),
        ("after step 2", [-1, 1 / 9, -1 / 3], [1, 1, 1], [1, 1, 0]),
        ("after step 3", [-1, -1, -2], [1, 1, 1], [1, 1, 0]),
    ]
    fig, panels = figure(1, 4, size=(8.8, 3.4), sharey=True)
    for axes, (title, values, floors, ceilings) in zip(panels, states, strict=True):
        wanted = np.array(values)
        is_floor, is_ceiling = np.array([floors, ceilings], bool)
        low, high = wanted[is_ceiling].min(), wanted[is_floor].max()
        axes.axhspan(low, high, color=PALE, label="violation")
        draw_demands(axes, wanted, is_floor, is_ceiling)
        axes.set(title=f"{title}\nviolation {high - low:.2f}", ylim=(-2.4, 1.5))
    panels[0].set(ylabel="wanted bias")
    fig.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig, (
        "The three points' floors and ceilings at four moments. The highest floor is above the "
        "lowest ceiling by 2, then 0.67, then 1.11, and after the third step they meet at -1."
    )


def objective_bounds(
    X: np.ndarray, y: np.ndarray, history: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each step's dual objective, and the least primal objective that its direction allows.

    The latter is infinite where the direction does not separate the classes.
    """
    alphas = np.array(history)
    weights = (alphas * y) @ X
    squares, scores = (weights**2).sum(axis=1), weights @ X.T
    room = (scores[:, y > 0].min(axis=1) - scores[:, y < 0].max(axis=1)) / 2
    primal = np.divide(squares, 2 * room**2, out=np.full(len(room), np.inf), where=room > 0)
    return alphas.sum(axis=1) - squares / 2, primal


@picture
def plot_convergence(X: np.ndarray, y: np.ndarray, history: Sequence[np.ndarray]) -> Drawing:
    fig, (multipliers, bounds, gap) = figure(1, 3, size=(9, 3.5))
    alphas, (dual, primal) = np.array(history), objective_bounds(X, y, history)
    for index in np.flatnonzero(alphas.any(axis=0)):
        stays = alphas[-1, index] > 1e-9
        colour = GREY if not stays else BLUE if y[index] > 0 else ORANGE
        multipliers.plot(alphas[:, index], "-" if stays else ":", color=colour)
    multipliers.set(ylabel="α", title="Multipliers (dotted: now at 0)")
    bounds.plot(primal, "--", color=RED, label="primal")
    bounds.plot(dual, color=GREEN, label="dual")
    bounds.set(ylim=(0, 2.2 * dual[-1]), ylabel="objective", title="The optimum is in between")
    bounds.legend(loc="lower right")
    gap.semilogy(np.maximum(primal - dual, 1e-12), ".-", color=INK, linewidth=1)
    gap.set(ylabel="primal − dual", title="The gap closes")
    for axes in (multipliers, bounds, gap):
        axes.set(xlabel="step", xlim=(0, len(history) - 1))
    fig.suptitle(f"SMO: {describe(history)}")
    return fig, (
        "Three plots against the step number. A few multipliers rise and level off while others "
        "return to zero. The dual objective climbs to meet the primal objective, and the gap "
        "between them falls by several powers of ten."
    )


@picture
def plot_xor_runs(runs: dict[float, Sequence[np.ndarray]]) -> Drawing:
    """`runs` maps a cap to the multipliers after each step."""
    fig, axes = figure(size=(6.4, 3.2))
    longest = max(map(len, runs.values()))
    for (C, history), style in zip(runs.items(), ("-", "--", ":"), strict=False):
        largest = np.pad(np.max(history, axis=1), (0, longest - len(history)), "edge")
        steps = len(history) - 1
        label = f"{f'C = {C:g}' if np.isfinite(C) else 'no cap'}: {describe(history)}"
        axes.plot(largest, style, label=label, marker="o", markevery=[steps])
    axes.set(xlabel="step", ylabel="largest multiplier", title="On XOR, only a cap stops α")
    axes.legend()
    return fig, (
        "The largest multiplier against the step number on XOR. With no cap it climbs in a "
        "straight line until the run is cut off. With a cap it climbs to the cap and the run ends."
    )


@picture
def plot_bias_demands(panels: dict[float, tuple[np.ndarray, np.ndarray, np.ndarray]]) -> Drawing:
    """`panels` maps a cap to the wanted biases, floors and ceilings of an optimum."""
    fig, grid = figure(1, len(panels), size=(8.4, 3.5))
    for axes, (C, demands) in zip(grid, panels.items(), strict=True):
        wanted, is_floor, is_ceiling = map(np.asarray, demands)
        is_floor, is_ceiling = is_floor.astype(bool), is_ceiling.astype(bool)
        ends = wanted[is_floor].max(), wanted[is_ceiling].min()
        axes.axhspan(*ends, facecolor=(BLUE, 0.15), edgecolor=BLUE, label="optimal b")
        axes.axhline(wanted.mean(), color=GREY, linestyle="--", linewidth=1.4, label="mean of all")
        draw_demands(axes, wanted, is_floor, is_ceiling)
        verdict = "free points pin b" if (is_floor & is_ceiling).any() else "b has a whole band"
        axes.set(title=f"C = {C:g}: {verdict}", ylabel="wanted bias")
    fig.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return fig, (
        "Wanted biases of four points at two optima. Left: two free points pin b at -1, and the "
        "mean over all four misses it. Right: every point is capped, and a whole band of biases "
        "lies between the highest floor and the lowest ceiling."
    )


@picture
def plot_paths(y: np.ndarray, paths: dict[str, Sequence[np.ndarray]]) -> Drawing:
    """`paths` maps a title to the multipliers after each step."""
    fig, panels = figure(1, len(paths), size=(9, 3.3), sharex=True, sharey=True)
    titles = [f"{title}: {describe(path)}" for title, path in paths.items()]
    for axes, title, path in zip(panels, titles, paths.values(), strict=True):
        for label, colour, dashes in ((1, BLUE, "-"), (-1, ORANGE, "--")):
            axes.plot(np.array(path)[:, y == label], dashes, color=colour, linewidth=1.4)
        axes.set(xlabel="step", title=title)
    panels[0].set(ylabel="α (dashed: class −1)")
    return fig, f"Every multiplier against the step number, in two runs. {'. '.join(titles)}."
