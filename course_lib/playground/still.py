"""Paints a frame with Matplotlib, for readers without a kernel."""

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from course_lib.playground.frame import ASPECT, TEXT, Dot, Frame, Pen
from course_lib.playground.scene import Scene
from course_lib.plots.style import GREY, INK, RED, Drawing, figure


def draw_still(scene: Scene, frame: Frame) -> Drawing:
    fig, (axes, side) = figure(1, 2, size=(8.4, 4.8), width_ratios=[2, 1])
    for shape in frame.shapes:
        _draw_paths(axes, Pen(**shape["pen"]), shape["paths"])
    for dot in frame.points + frame.handles:
        _draw_dot(axes, dot)
    axes.set(xlim=frame.window[:2], ylim=frame.window[2:], box_aspect=1 / ASPECT)
    axes.set(title=scene.title, xlabel=scene.axes[0], ylabel=scene.axes[1])

    side.set_axis_off()
    for row, reading in enumerate(frame.readings):
        height, colour = 0.97 - 0.06 * row, RED if reading["alarm"] else INK
        side.text(0, height, reading["name"], color=INK, va="top")
        side.text(1, height, reading["value"], color=colour, va="top", ha="right", weight="bold")
    sentence = frame.sentence.replace("`", "")
    below = 0.93 - 0.06 * len(frame.readings)
    side.text(0, below, fill(sentence, 36), va="top", fontsize=9, parse_math=False)
    side.text(0, 0, "A still picture. Run the cell to play.", color=GREY, fontsize=9)
    readings = "".join(f" {reading['name']}: {reading['value']}." for reading in frame.readings)
    return fig, f"{scene.title}\n{scene.key}{readings} {sentence}"


def _draw_paths(axes: Axes, pen: Pen, paths: list[list[list[float]]]) -> None:
    style = {"color": _on_paper(pen.colour), "alpha": pen.opacity, "linewidth": 0.72 * pen.width}
    if pen.width:
        for path in paths:
            axes.plot(*np.transpose(path), "--" if pen.dashed else "-", **style)  # type: ignore[arg-type]
    elif paths:
        axes.add_patch(PathPatch(Path.make_compound_path(*map(Path, paths)), **style))


def _draw_dot(axes: Axes, dot: Dot) -> None:
    (x, y), colour, size = dot.at, _on_paper(dot.look.colour), 1.35 * dot.radius
    face = colour if dot.filled else "white"
    axes.plot(x, y, dot.look.shape, color=colour, markerfacecolor=face, markersize=size)
    if dot.ringed:
        axes.plot(x, y, "o", color=INK, fillstyle="none", markersize=size + 9)
    if dot.tag:
        above = {"xytext": (0, size / 2 + 8), "textcoords": "offset points", "ha": "center"}
        axes.annotate(dot.tag, (x, y), fontsize=9, **above)  # type: ignore[arg-type]


def _on_paper(colour: str) -> str:
    return INK if colour == TEXT else colour
