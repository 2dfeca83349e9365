"""The figures of lesson 03."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from course_lib.plots.style import BLUE, DIVERGING, INK, RED, Drawing, figure, picture


def draw_matrix(
    axes: Axes,
    matrix: Any,
    title: str,
    boxed: Iterable[tuple[int, int]] = (),
    names: tuple[str, str] = ("sample", "class"),
) -> None:
    """Writes out a small matrix on a tint of its values, with a frame round the `boxed` entries."""
    values = np.asarray(matrix, float)
    limit = 1.6 * max(np.abs(values).max(), 1)
    rows, columns = map(np.arange, values.shape)
    axes.pcolormesh(
        np.arange(len(columns) + 1) - 0.5,
        np.arange(len(rows) + 1) - 0.5,
        values,
        cmap=DIVERGING,
        vmin=-limit,
        vmax=limit,
        edgecolors="0.85",
        linewidth=0.5,
    )
    for (row, column), value in np.ndenumerate(values):
        text = f"{value + 0.0:g}".replace("-", "−")
        axes.text(column, row, text, ha="center", va="center", color=INK, in_layout=False)
    for row, column in boxed:
        frame = Rectangle((column - 0.44, row - 0.44), 0.88, 0.88, fill=False, color=INK, lw=1.8)
        axes.add_artist(frame)
    axes.set(xticks=columns, yticks=rows, ylabel=names[0], xlabel=names[1], aspect="equal")
    axes.set_title(title, y=1)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@picture
def plot_matrices(matrices: dict[str, Any], y: np.ndarray) -> Drawing:
    """Matrices side by side, under their titles, with each row's true class framed."""
    fig, panels = figure(1, len(matrices), size=(2.9 * len(matrices), 3.2), squeeze=False)
    for axes, (title, matrix) in zip(panels[0], matrices.items(), strict=True):
        draw_matrix(axes, matrix, title, enumerate(y))
    spoken = [f"{title}: {(np.asarray(m, float) + 0.0).tolist()}." for title, m in matrices.items()]
    return fig, " ".join(["Matrices with a row per sample and its true class framed.", *spoken])


@picture
def plot_race(sizes: list[int], looped: list[float], vectorized: list[float]) -> Drawing:
    """The times are in seconds."""
    fig, axes = figure(size=(6.5, 3.6))
    axes.loglog(sizes, 1000 * np.array(looped), "s--", color=RED, label="loops")
    axes.loglog(sizes, 1000 * np.array(vectorized), "o-", color=BLUE, label="vectorized")
    axes.set(xlabel="number of samples N", ylabel="milliseconds per call")
    axes.set_title("Both grow with N, but the loop pays far more per sample")
    axes.grid()
    axes.legend(loc="upper left")
    return fig, (
        "Time against the number of samples, on logarithmic axes. The loop's line rises steadily. "
        "The vectorized line starts nearly flat, then rises too, staying far below the loop's."
    )
