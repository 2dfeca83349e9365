"""The figures of lesson 10. Each names the data set that it shows."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from course_lib.data import Dataset
from course_lib.plots.style import BLUE, GREY, INK, ORANGE, Drawing, as_colours, figure, picture


def draw_image(axes: Axes, image: np.ndarray, title: str) -> None:
    axes.imshow(image, interpolation="nearest")
    axes.set_title(title, fontsize=10)
    axes.axis("off")


def moved_right(images: np.ndarray, shift: int) -> np.ndarray:
    """The leftmost column is repeated to fill the gap."""
    return images[..., np.maximum(np.arange(images.shape[-2]) - shift, 0), :]


def _mosaic(tiles: np.ndarray, columns: int) -> np.ndarray:
    """(count, size, size, 3) colours as one picture, with white lines between the tiles."""
    tiles = tiles[: len(tiles) - len(tiles) % columns].repeat(3, axis=1).repeat(3, axis=2)
    framed = np.pad(tiles, ((0, 0), (1, 1), (1, 1), (0, 0)), constant_values=1)
    return np.vstack([np.hstack(row) for row in framed.reshape(-1, columns, *framed.shape[1:])])


@picture
def plot_shift(data: Dataset) -> Drawing:
    """The first image that is nearer to one of another class than to itself, slightly moved."""
    from sklearn.metrics import euclidean_distances

    images, labels = data.train_images[:2000], data.train_labels[:2000]
    shift = images.shape[2] // 8
    moved = moved_right(images[:200], shift)
    pixels = images.reshape(len(images), -1).astype(np.float32)
    to_moved = np.linalg.norm(moved.reshape(len(moved), -1) - pixels[: len(moved)], axis=1)
    to_others = euclidean_distances(pixels[: len(moved)], pixels)
    to_others[labels[: len(moved), None] == labels] = np.inf
    misled = to_others.min(axis=1) < to_moved
    index = misled.argmax()
    nearest = to_others[index].argmin()
    name, rival = data.class_names[labels[index]], data.class_names[labels[nearest]]

    fig, panels = figure(1, 3, size=(7, 3.2))
    draw_image(panels[0], images[index], f"class: {name}")
    draw_image(panels[1], moved[index], f"moved {shift} px right\ndistance {to_moved[index]:,.0f}")
    draw_image(
        panels[2], images[nearest], f"class: {rival}\ndistance {to_others[index].min():,.0f}"
    )
    fig.suptitle(
        f"Another class is nearer, for {misled.sum()} of {len(moved)} images of {data.name}"
    )
    return fig, (
        f"An image of class {name} from {data.name}, the same image moved slightly to the right, "
        f"and an image of class {rival}, which in pixels is nearer to the first than its copy is. "
        f"That happens for {misled.sum()} of {len(moved)} images."
    )


@picture
def plot_patches(rows: Mapping[str, np.ndarray], size: int, name: str, count: int = 16) -> Drawing:
    """The same patches at several stages. The first row holds raw pixels, from 0 to 255."""
    fig, panels = figure(len(rows), size=(8, 0.85 * len(rows) + 0.45), squeeze=False)
    for index, (axes, (title, patches)) in enumerate(zip(panels.flat, rows.items(), strict=True)):
        chosen = np.random.default_rng(1).permutation(len(patches))[:count]
        tiles = np.asarray(patches)[chosen].reshape(count, size, size, 3)
        colours = as_colours(tiles, 2.5 * tiles.std()) if index else tiles / 255
        draw_image(axes, _mosaic(colours, count), title)
    fig.suptitle(f"{count} patches from {name}")
    return fig, (
        f"The same {count} small patches of {name} in rows: {', then '.join(rows)}. The raw "
        "patches differ most in brightness, and the later rows show their edges."
    )


@picture
def plot_variances(before: np.ndarray, after: np.ndarray, eps: float, name: str) -> Drawing:
    """`before` holds normalised patches, and `after` the same patches whitened."""
    fig, axes = figure(size=(7, 3.2))
    for patches, label, style in [(before, "before", "--"), (after, "after", "-")]:
        variances = np.linalg.eigvalsh(np.cov(patches, rowvar=False, bias=True))[::-1]
        variances = variances[variances > 1e-6]
        axes.semilogy(np.arange(1, len(variances) + 1), variances, style, label=label)
    axes.axhline(eps, color=GREY, linestyle=":", linewidth=1, label="eps")
    axes.set(
        xlabel="direction, from greatest variance to least",
        ylabel="variance (log scale)",
        title=f"Whitening patches of {name}",
    )
    axes.legend()
    return fig, (
        f"Variance along each direction for patches of {name}. Before whitening it falls steeply. "
        "After whitening it is close to 1 wherever it was well above eps."
    )


@picture
def plot_filters(filters: np.ndarray, name: str, count: int = 160) -> Drawing:
    shown = filters[:count]
    limits = np.abs(shown).max(axis=(1, 2, 3), keepdims=True)
    fig, axes = figure(size=(8, 3.5))
    title = f"{len(shown)} of the {len(filters)} filters learned from {name}"
    draw_image(axes, _mosaic(as_colours(shown, limits), 20), title)
    return fig, f"A grid of {title}. Most are edges, bars or spots, at many angles and positions."


@picture
def plot_ablation(accuracies: Mapping[str, float], sizes: tuple[int, int], name: str) -> Drawing:
    """`sizes` are the numbers of training and of validation images."""
    values = 100 * np.array(list(accuracies.values()))
    changes = ["", *(f"  ({change:+.1f})" for change in np.diff(values))]
    fig, axes = figure(size=(7.5, 3.7))
    bars = axes.barh(list(accuracies), values, color=[ORANGE] + [BLUE] * (len(values) - 1))
    labels = [f"{value:.1f}{change}" for value, change in zip(values, changes, strict=True)]
    axes.bar_label(bars, labels, padding=4, color=INK)
    axes.invert_yaxis()
    axes.set(
        xlim=(0, 1.22 * values.max()),
        xticks=np.arange(0, values.max() + 5, 20),
        xlabel=f"accuracy on {sizes[1]:,} validation images (%)",
        title=f"One stage at a time, trained on {sizes[0]:,} images of {name}",
    )
    return fig, (
        f"Bars of validation accuracy on {name} as stages are added one at a time, each labelled "
        f"with its gain. The best is the bar for: {list(accuracies)[values.argmax()]}."
    )


@picture
def plot_worst_errors(scores: np.ndarray, data: Dataset) -> Drawing:
    """The test images on which the winning class leads the true one by most."""
    labels, names = data.test_labels, data.class_names
    deficits = scores.max(axis=1) - scores[np.arange(len(labels)), labels]
    worst = [index for index in np.argsort(-deficits)[:16] if deficits[index] > 0]
    rows = 2 if len(worst) > 8 else 1
    fig, panels = figure(rows, 8, size=(8.8, 1.5 * rows + 0.4))
    for axes in panels.flat:
        axes.axis("off")
    for axes, index in zip(panels.flat, worst, strict=False):
        title = f"{names[labels[index]]}\n→ {names[scores[index].argmax()]}"
        draw_image(axes, data.test_images[index], title)
    fig.suptitle(f"The worst errors on {data.name}: true class → predicted class")
    return fig, (
        f"The {len(worst)} test images of {data.name} on which the classifier is most confidently "
        "wrong, each with its true and its predicted class."
    )
