"""Joins a scene to the browser."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from matplotlib.ticker import MaxNLocator

from course_lib.playground.frame import ASPECT, Frame
from course_lib.playground.scene import Choice, Scene
from course_lib.playground.still import draw_still
from course_lib.plots.style import BLUE, RED, render
from course_lib.widgets.live import hiding_still, show_live

_HERE = Path(__file__).parent


class Playground(anywidget.AnyWidget):
    """The browser sends {ticket, events}, and sends no more until a frame has that ticket."""

    _esm = (_HERE / "view.js").read_text(encoding="utf-8")
    _css = (_HERE / "view.css").read_text(encoding="utf-8")
    stage = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)

    def __init__(self, scene: Scene, first: Frame) -> None:
        self.scene = scene
        super().__init__(frame=self._message(first, ticket=None))
        spans = scene.window[:2], scene.window[2:]
        self.stage = {
            "title": scene.title,
            "key": scene.key,
            "axes": scene.axes,
            "aspect": ASPECT,
            "window": scene.window,
            "ticks": [_ticks(*span, 8) for span in spans],
            # An arrow key moves a point by a round number.
            "nudges": [float(f"{b - a:.1g}") for a, b, *_ in (_ticks(*s, 140) for s in spans)],
            "tools": scene.tools(),
            "css": f".svm-play {{--accent: {BLUE}; --alarm: {RED}}} {hiding_still(self)}",
        }
        self.on_msg(self._answer)

    def _answer(self, widget: Any, request: dict[str, Any], buffers: Any) -> None:
        self.frame = self._message(self.scene.respond(request["events"]), request["ticket"])

    def _message(self, frame: Frame, ticket: str | None) -> dict[str, Any]:
        unused = self.scene.unused_settings()
        return vars(frame) | {
            "ticket": ticket,
            "points": list(map(asdict, frame.points)),
            "handles": list(map(asdict, frame.handles)),
            "buttons": self.scene.buttons(),
            "settings": {
                name: _describe(setting) | {"unused": name in unused}
                for name, setting in self.scene.settings.items()
            },
        }


def _describe(setting: Choice) -> dict[str, Any]:
    words = isinstance(setting.value, str)
    return {
        "label": setting.label,
        "slider": not words,
        "options": [o if words else f"{o:g}".replace("inf", "∞") for o in setting.options],
        "index": setting.options.index(setting.value),
    }


def _ticks(low: float, high: float, most: int) -> list[float]:
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [float(f"{tick:.10g}") + 0.0 for tick in ticks if low <= tick <= high]


def play(scene: Scene) -> None:
    first = scene.respond()
    widget = Playground(scene, first)
    # On Colab, this metadata says where the code that shows custom widgets is.
    _, metadata = widget._repr_mimebundle_() or ({}, {})
    show_live(widget, *render(draw_still, scene, first), metadata)
