"""The figures of lesson 04."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Drawing, figure, picture


@picture
def plot_chords() -> Drawing:
    fig, panels = figure(1, 2, size=(8, 3.4), sharey=True)
    x = np.linspace(0.7, 3.2, 100)
    for axes, name, ends in zip(panels, ["Forward", "Central"], [(2, 3), (1, 3)], strict=True):
        heights = np.power(ends, 3)
        slope = np.diff(heights)[0] / np.diff(ends)[0]
        axes.plot(x, x**3, color=INK, label="f(x) = x³")
        axes.plot(x, 8 + 12 * (x - 2), "--", color=BLUE, label="tangent at 2, slope 12")
        axes.plot(ends, heights, "o-", color=RED, label=f"chord, slope {slope:g}")
        axes.set(xlabel="x", ylim=(-6, 34), title=f"{name} difference: off by {slope - 12:g}")
        axes.legend(loc="upper left")
    panels[0].set_ylabel("f(x)")
    return fig, (
        "The curve x cubed, twice, with its tangent of slope 12 at x = 2. The forward chord, from "
        "2 to 3, has slope 19. The central chord, from 1 to 3, has slope 13 and is nearly parallel."
    )


@picture
def plot_error_against_step(
    steps: np.ndarray, forward: ArrayLike, central: ArrayLike, single: ArrayLike
) -> Drawing:
    fig, axes = figure(size=(7.5, 4))
    for errors, label, colour, style in [
        (forward, "forward, float64", ORANGE, "s--"),
        (central, "central, float64", BLUE, "o-"),
        (single, "central, float32", GREEN, "^:"),
    ]:
        axes.loglog(steps, np.abs(errors), style, color=colour, label=label, markersize=4)
    axes.text(2e-13, 1e-9, "rounding error\nrules here", color=GREY)
    axes.text(2e-3, 1e-9, "truncation error\nrules here", color=GREY)
    axes.set(xlabel="step h", ylabel="size of the error", title="A smaller step helps, then hurts")
    fig.legend(loc="outside lower center", ncols=3)
    return fig, (
        "Error against step, on logarithmic axes. Each of three curves is a V. The central "
        "difference in float64 reaches lowest, near h = 1e-5. The forward difference bottoms out "
        "near 1e-8, and the central one in float32 near 1e-2, with a far larger error."
    )


@picture
def plot_false_alarms(errors: np.ndarray, kinks: np.ndarray, threshold: float) -> Drawing:
    """`errors` and `kinks` hold the worst error and the kinks crossed in each run of a check."""
    fig, axes = figure(size=(7.5, 3.8))
    runs = np.arange(1, len(errors) + 1)
    for chosen, label, colour, marker in [
        (kinks == 0, "crossed no kink", BLUE, "o"),
        (kinks > 0, "crossed a kink", RED, "x"),
    ]:
        axes.scatter(runs[chosen], errors[chosen], s=22, color=colour, marker=marker, label=label)
    axes.axhline(threshold, color=GREY, linestyle="--", linewidth=1, label="the pass mark")
    axes.set(yscale="log", xlabel="run of the check", ylabel="worst relative error")
    axes.set_title("The gradient is right every time; only the kinks differ")
    fig.legend(loc="outside lower center", ncols=3)
    return fig, (
        "The worst relative error in each run, on a logarithmic axis. Runs that crossed no kink "
        "lie far below the pass mark. Runs that crossed one form a separate band above it."
    )
