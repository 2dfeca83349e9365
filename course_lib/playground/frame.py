"""One picture of a playground, as plain data in the coordinates of the points."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.plots.street import Window
from course_lib.plots.style import GREY, RED

# The colour of the page's text, so that it suits either theme.
TEXT = "currentColor"
# The width of the plot over its height.
ASPECT = 1.3


@dataclass(frozen=True)
class Pen:
    """How paths are drawn. A width of 0 fills them."""

    colour: str
    width: float = 0
    opacity: float = 1
    dashed: bool = False


BOUNDARY = Pen(TEXT, 2.2)
EDGE = Pen(TEXT, 1.1, 0.75, dashed=True)
STREET = Pen(GREY, opacity=0.18)
SLACK = Pen(RED, 2)


def region(colour: str) -> Pen:
    return Pen(colour, opacity=0.13)


@dataclass(frozen=True)
class Look:
    """A class of points. The shapes are Matplotlib's markers o, s, ^ and D."""

    name: str
    colour: str
    shape: str


@dataclass
class Dot:
    """A point, or a handle that stands for a setting. `about` describes it in words."""

    id: int | str
    at: list[float]
    look: Look
    about: str
    radius: float = 5.5
    filled: bool = True
    ringed: bool = False
    tag: str = ""
    vertical: bool = False


@dataclass
class Frame:
    window: Window
    shapes: list[dict[str, Any]] = field(default_factory=list)
    points: list[Dot] = field(default_factory=list)
    handles: list[Dot] = field(default_factory=list)
    readings: list[dict[str, Any]] = field(default_factory=list)
    curve: dict[str, Any] | None = None
    sentence: str = ""
    trouble: bool = False
    # Seconds until the browser is to ask for the next step, or None to wait for the student.
    pace: float | None = None

    def draw(self, pen: Pen, paths: Any, handle: str | None = None) -> None:
        """Each path is an (M, 2) array. Dragging one of them drags `handle`."""
        left, right, bottom, top = self.window
        # Enough for a tenth of a pixel, which keeps messages short.
        decimals = 4 - int(np.floor(np.log10(min(right - left, top - bottom))))
        rounded = [np.round(path, decimals) for path in paths if len(path)]
        finite = [path.tolist() for path in rounded if np.isfinite(path).all()]
        self.shapes.append({"pen": vars(pen), "paths": finite, "handle": handle})

    def read(self, name: str, value: str, alarm: bool = False) -> None:
        self.readings.append({"name": name, "value": value, "alarm": bool(alarm)})

    def trace(self, name: str, values: list[float]) -> None:
        self.curve = {"name": name, "values": list(values)}

    def weigh(self, weights: np.ndarray, name: str, full: float) -> None:
        """Fills the points that have weight, and adds area in proportion, up to `full`."""
        sizes = np.abs(weights)
        full = max(full, sizes.max(), 1e-300)
        for dot, weight, size in zip(self.points, weights, sizes, strict=True):
            dot.filled = bool(size > 1e-8 * sizes.max())
            dot.radius = float(np.sqrt(22 + 110 * (size / full)))
            dot.about += f", {name} = {number(weight, 3)}"


def number(value: float, decimals: int = 2) -> str:
    text = f"{round(value, decimals) + 0.0:.{decimals}f}" if abs(value) < 1e5 else f"{value:.1e}"
    return text.replace("-", "−")


def count(how_many: int, noun: str) -> str:
    return f"{how_many} {noun}{'' if how_many == 1 else 's'}"
