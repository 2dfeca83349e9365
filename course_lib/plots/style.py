"""The one look of every figure, and how a figure reaches the notebook.

Figures are made without pyplot, so they leave a student's own plotting settings alone.
"""

import base64
import io
from collections.abc import Callable
from functools import wraps
from html import escape
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

from course_lib import display

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
CLASS_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED, YELLOW)
CLASS_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DIVERGING = LinearSegmentedColormap.from_list("diverging", [BLUE, "white", RED])
SEQUENTIAL = "cividis"

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=CLASS_COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.dpi": 100,
    "font.size": 10,
    "grid.color": PALE,
    "image.cmap": SEQUENTIAL,
    "legend.frameon": False,
    "lines.linewidth": 2,
}

Arguments = ParamSpec("Arguments")
Drawing = tuple[Figure, str]


def figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7.0, 3.6), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as from `plt.subplots`. Keep it within 9 inches of width."""
    fig = Figure(figsize=size, layout="constrained")
    return fig, fig.subplots(rows, columns, **options)


def as_colours(signed: np.ndarray, limit: float | np.ndarray) -> np.ndarray:
    """Zero becomes middle grey, and ±limit the ends of each channel's range."""
    return np.clip(0.5 + signed / (2 * np.maximum(limit, 1e-12)), 0, 1)


def render(draw: Callable[..., Drawing], *args: Any, **kwargs: Any) -> tuple[bytes, str]:
    """Calls `draw` in the course's style. Returns a PNG and its alt text."""
    with mpl.rc_context(_STYLE):
        fig, alt = draw(*args, **kwargs)
        # An opaque page keeps dark labels legible in a dark theme.
        fig.set_facecolor("white")
        canvas = FigureCanvasAgg(fig)
        canvas.draw()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert(
        "RGB"
    )
    png = io.BytesIO()
    # A palette makes a diagram a third of the size. Photographs need their colours.
    if not any(axes.images for axes in fig.axes):
        pixels = pixels.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    pixels.save(png, "png")
    return png.getvalue(), alt


def image_tag(png: bytes, alt: str, classes: str = "") -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    style = "max-width: 100%; height: auto"
    return f'<img src="{source}" alt="{escape(alt)}" class="{classes}" style="{style}">'


def show(png: bytes, alt: str, html: str = "") -> None:
    # JupyterLab drops the alt text of a bare PNG, while other viewers show nothing else.
    bundle = {
        "text/html": html or image_tag(png, alt),
        "image/png": base64.b64encode(png).decode(),
        "text/plain": alt,
    }
    display.publish(bundle, {"image/png": {"alt": alt}})


def picture(draw: Callable[Arguments, Drawing]) -> Callable[Arguments, None]:
    """Turns a function that returns a figure and its alt text into one that shows them."""

    @wraps(draw)
    def draw_and_show(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        show(*render(draw, *args, **kwargs))

    return draw_and_show
