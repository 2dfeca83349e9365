"""The figures of lesson 05. Each names the data set that it shows."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_lib.data import Dataset
from course_lib.plots.style import GREY, INK, PALE, SKY, Drawing, as_colours, figure, picture

_LINES = ("-", "--", ":", "-.")


@picture
def plot_estimates(estimates: Mapping[int, np.ndarray], exact: np.ndarray, name: str) -> Drawing:
    """`estimates` maps a batch size to many estimates of two entries of the gradient."""
    fig, panels = figure(1, len(estimates), size=(8.6, 3.3), sharex=True, sharey=True)
    for axes, (size, points) in zip(panels, estimates.items(), strict=True):
        axes.axhline(0, color=PALE, linewidth=1, zorder=0)
        axes.axvline(0, color=PALE, linewidth=1, zorder=0)
        axes.scatter(*points.T, s=9, color=SKY, linewidths=0, label="one minibatch")
        axes.plot(*exact, "X", color=INK, markersize=8, label="all samples")
        axes.set(title=f"minibatches of {size}", xlabel="slope in one weight")
    panels[0].set_ylabel("slope in another weight")
    panels[-1].legend(loc="lower right")
    fig.suptitle(f"Two entries of the gradient, on {name}")
    return fig, (
        f"Clouds of minibatch gradients on {name}, one panel for each batch size. All are centred "
        "on the exact gradient, and they shrink as the batches grow."
    )


def draw_losses(axes: Axes, losses: Sequence[float], window: int) -> None:
    """Each step's loss, and its mean over a sliding window."""
    values = np.ravel(losses)
    steps = np.arange(1, len(values) + 1)
    means = np.convolve(values, np.ones(window) / window, "valid")
    axes.plot(steps, values, color=SKY, linewidth=0.7, label="each minibatch")
    axes.plot(steps[window // 2 :][: len(means)], means, color=INK, label=f"mean of {window} steps")
    axes.set(xlabel="step", ylabel="loss")
    axes.legend(loc="upper right")


@picture
def plot_losses(losses: Sequence[float], name: str, stages: int = 1) -> Drawing:
    fig, axes = figure(size=(7, 3.3))
    draw_losses(axes, losses, max(1, len(losses) // 30))
    for stage in range(1, stages):
        axes.axvline(stage * len(losses) / stages, color=GREY, linestyle="--", linewidth=1)
    cuts = ". The rate is cut at the dashed lines." if stages > 1 else ""
    axes.set(title=f"Training on {name}{cuts}", ylim=(0, None))
    return fig, (
        f"Minibatch loss against step on {name}. It falls steeply at first and then levels off, "
        f"jumping up and down from one step to the next{cuts or '.'}"
    )


def _curves(curves: Mapping[str, Sequence[float]], every: int) -> tuple[Figure, Axes]:
    fig, axes = figure(size=(7, 3.5))
    for (label, values), line in zip(curves.items(), _LINES, strict=False):
        axes.plot(every * np.arange(1, len(values) + 1), values, line, label=label)
    axes.set_xlabel("step")
    axes.legend()
    return fig, axes


@picture
def plot_divergence(losses: Mapping[str, Sequence[float]], name: str) -> Drawing:
    fig, axes = _curves(losses, 1)
    axes.set(yscale="log", ylabel="minibatch loss (log scale)")
    axes.set(title=f"Around the critical rate, on {name}")
    return fig, (
        f"Loss against step on {name}, on a log scale. Below the critical rate the loss stays "
        "level. Just above it, the loss climbs in a straight line through many powers of ten."
    )


@picture
def plot_schedules(losses: Mapping[str, Sequence[float]], every: int, name: str) -> Drawing:
    fig, axes = _curves(losses, every)
    axes.set(
        ylim=(0, 1), ylabel="loss on all training samples", title=f"Three schedules, on {name}"
    )
    return fig, (
        f"Training loss against step on {name}. A large constant rate stalls at a jittery level, a "
        "small one falls slowly, and a rate that starts large and is cut twice ends lowest."
    )


@picture
def plot_examples(data: Dataset, per_class: int = 3) -> Drawing:
    fig, panels = figure(per_class, len(data.class_names), size=(8.8, 0.9 * per_class + 0.6))
    for label, (column, name) in enumerate(zip(panels.T, data.class_names, strict=True)):
        for axes, row in zip(column, np.flatnonzero(data.train_labels == label), strict=False):
            axes.imshow(data.train_images[row])
            axes.axis("off")
        column[0].set_title(name, fontsize=9)
    fig.suptitle(f"Training images of {data.name}")
    return fig, f"{per_class} training images from each class of {data.name}, a column to a class."


@picture
def plot_grid(
    accuracies: np.ndarray, learning_rates: Sequence[float], regs: Sequence[float], name: str
) -> Drawing:
    fig, axes = figure(size=(6.4, 3.8))
    shading = axes.imshow(100 * accuracies, aspect="auto")
    best = np.nanmax(accuracies)
    for (i, j), accuracy in np.ndenumerate(accuracies):
        dark = not np.isnan(accuracy) and shading.norm(100 * accuracy) < 0.55
        axes.annotate(
            "diverged" if np.isnan(accuracy) else f"{accuracy:.1%}",
            (j, i),
            ha="center",
            va="center",
            color="white" if dark else INK,
            weight="bold" if accuracy == best else "normal",
        )
    axes.set_xticks(range(len(regs)), [f"{reg:,.0f}" for reg in regs])
    axes.set_yticks(range(len(learning_rates)), [f"{rate:.0e}" for rate in learning_rates])
    axes.set(xlabel="reg", ylabel="learning rate", title=f"Validation accuracy on {name}")
    fig.colorbar(shading, label="accuracy (%)")
    return fig, (
        f"A heat map of validation accuracy on {name}, by learning rate and reg. "
        "Tiny rates and strong penalties do badly, and the far corner diverges."
    )


@picture
def plot_weights(weights: Mapping[str, np.ndarray], data: Dataset) -> Drawing:
    """A row of pictures for each labelled matrix of weights."""
    size = (9.0, 0.9 * len(weights) + 0.6)
    fig, panels = figure(len(weights), len(data.class_names), size=size, squeeze=False)
    for row, (label, W) in zip(panels, weights.items(), strict=True):
        templates = np.asarray(W)[:-1].T.reshape(-1, *data.train_images.shape[1:])
        # A few extreme weights would wash out all the others.
        limit = np.quantile(np.abs(templates), 0.998)
        for axes, template in zip(row, templates, strict=True):
            axes.imshow(as_colours(template, limit))
            axes.set(xticks=[], yticks=[], frame_on=False)
        row[0].set_ylabel(label, fontsize=8)
    for axes, name in zip(panels[0], data.class_names, strict=True):
        axes.set_title(name, fontsize=9)
    fig.suptitle(f"Each class's weights as a picture, trained on {data.name}")
    return fig, (
        f"Weights as pictures, with a column for each class of {data.name}. Each is a blurred "
        "template of its class, and rows with a stronger penalty are smoother."
    )


@picture
def plot_confusion(predicted: np.ndarray, data: Dataset) -> Drawing:
    names = data.class_names
    counts = np.zeros((len(names), len(names)))
    np.add.at(counts, (data.test_labels, np.ravel(predicted).astype(int)), 1)
    shares = 100 * counts / counts.sum(axis=1, keepdims=True)
    fig, axes = figure(size=(6.6, 5.4))
    shading = axes.imshow(shares, vmin=0)
    for (i, j), share in np.ndenumerate(shares):
        colour = "white" if shading.norm(share) < 0.55 else INK
        axes.annotate(f"{share:.0f}", (j, i), ha="center", va="center", color=colour, fontsize=9)
    tilt = {"rotation": 45, "ha": "right"} if len(names[0]) > 2 else {}
    axes.set_xticks(range(len(names)), names, **tilt)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted class", ylabel="true class", title=f"Test images of {data.name}")
    fig.colorbar(shading, label="% of the true class")
    return fig, (
        f"The confusion matrix on the test images of {data.name}: for each true class, the "
        "percentage given to each predicted class. The diagonal holds the right answers."
    )
