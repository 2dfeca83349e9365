"""The figures of lesson 01."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from course_lib.plots.style import BLUE, GREY, INK, ORANGE, PALE, RED, Drawing, figure, picture


def draw_scores(axes: Axes, scores: Sequence[float], names: Sequence[str], delta: float) -> None:
    """Bars for scores, the first being the true class's, and the line that rivals must not pass.

    The hatched parts above the line are added up in a corner.
    """
    line = scores[0] - delta
    costs = []
    axes.bar(names, scores, width=0.55, color=[BLUE] + [PALE] * (len(names) - 1), edgecolor=GREY)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.axhline(line, color=INK, linestyle="--", linewidth=1.2, label="true score − Δ")
    for position, score in enumerate(scores[1:], start=1):
        costs.append(score - line if score > line else 0)
        if score > line:
            axes.bar(position, score - line, 0.55, line, color="none", edgecolor=RED, hatch="///")
            axes.annotate(
                f"costs {score - line:g}",
                (position, score),
                (0, 4),
                textcoords="offset points",
                ha="center",
                color=RED,
                weight="bold",
            )
    total = f"loss: {' + '.join(f'{cost:g}' for cost in costs)} = {sum(costs):g}"
    axes.text(0.02, 0.04, total, transform=axes.transAxes, color=RED, weight="bold")
    axes.set(xlabel="class", ylabel="score")


@picture
def plot_worked_example(scores: Sequence[float], names: Sequence[str], delta: float) -> Drawing:
    fig, (bars, curve) = figure(1, 2, size=(8.6, 3.5))
    draw_scores(bars, scores, names, delta)
    bars.margins(y=0.25)
    bars.set_title("Rivals pay for what is above the line")
    bars.legend(loc="lower right")

    leads = scores[0] - np.asarray(scores[1:])
    ends = np.array([-0.5 * delta, delta, 1.2 * leads.max()])
    curve.plot(ends, np.interp(ends, ends[:2], [1.5 * delta, 0]), color=BLUE)
    curve.axvline(delta, color=INK, linestyle="--", linewidth=1.2)
    curve.annotate(" lead = Δ", (delta, 1.3 * delta))
    for name, lead in zip(names[1:], leads, strict=True):
        cost = np.interp(lead, ends[:2], [1.5 * delta, 0])
        curve.plot(lead, cost, "o", color=RED if cost else GREY, markersize=8)
        curve.annotate(name, (lead, cost), (6, 6), textcoords="offset points")
    curve.set(xlabel="lead of the true class over a rival", ylabel="that rival's cost")
    curve.set_title("The same rule as a curve: the hinge")
    return fig, (
        "Left: three scores as bars, with a dashed line delta below the true score. Only the "
        "rival that passes the line has a cost. Right: cost against lead, falling in a straight "
        "line to zero at delta and flat after it."
    )


@picture
def plot_scaling(scales: np.ndarray, data_loss: np.ndarray, penalty: np.ndarray) -> Drawing:
    fig, axes = figure(size=(7, 3.6))
    total = data_loss + penalty
    axes.plot(scales, data_loss, color=BLUE, label="data loss")
    axes.plot(scales, penalty, color=ORANGE, linestyle="--", label="penalty")
    axes.plot(scales, total, color=INK, linestyle=":", label="their sum")
    best = total.argmin()
    axes.plot(scales[best], total[best], "o", color=INK)
    axes.annotate(
        f"lowest at k = {scales[best]:.2f}",
        (scales[best], total[best]),
        (0, 40),
        ha="center",
        textcoords="offset points",
        arrowprops={"arrowstyle": "-", "color": GREY},
    )
    axes.set(xlabel="k, where the weights are k · W", ylabel="loss", ylim=(-0.08, 2.2))
    axes.set_title("The hinge accepts any large k. The penalty picks one.")
    axes.legend(loc="upper center")
    return fig, (
        "Loss against the scale of the weights. The hinge loss falls to zero and stays there, the "
        "penalty rises as a parabola, and their sum has a single lowest point."
    )


@picture
def plot_two_losses(
    hinge: Callable[[np.ndarray, int], float], softmax: Callable[[np.ndarray, int], float]
) -> Drawing:
    fig, (wide, close) = figure(1, 2, size=(8.6, 3.4))
    for axes, leads in ((wide, np.linspace(-3, 4, 141)), (close, np.linspace(0.5, 5, 91))):
        samples = [np.array([lead, 0.0]) for lead in leads]
        hinges, softmaxes = (np.ravel([loss(s, 0) for s in samples]) for loss in (hinge, softmax))
        axes.plot(leads, hinges, color=BLUE, label="hinge")
        axes.plot(leads, softmaxes, "--", color=ORANGE, label="softmax")
        axes.set(xlabel="lead of the true class over its one rival", ylabel="loss")
    wide.set_title("Both charge bad mistakes at the same rate")
    close.set_title("Close up: only the hinge reaches 0")
    wide.legend()
    return fig, (
        "Hinge and softmax loss against the true class's lead. They are parallel for negative "
        "leads. The hinge is exactly zero from a lead of 1, while softmax only approaches zero."
    )
