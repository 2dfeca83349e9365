"""A figure with controls above it."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from course_lib.plots.style import Drawing, image_tag, render
from course_lib.widgets.live import hiding_still, show_live

_LABELLED = {"style": {"description_width": "initial"}}


def slider(
    label: str, low: float, high: float, value: float, step: float
) -> ipywidgets.FloatSlider | ipywidgets.IntSlider:
    """A slider, over whole numbers if `step` is an int."""
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    return kind(description=label, min=low, max=high, value=value, step=step, **_LABELLED)


def choice(label: str, options: list[Any], value: Any) -> ipywidgets.SelectionSlider:
    """A slider over listed values, such as powers of ten."""
    return ipywidgets.SelectionSlider(description=label, options=options, value=value, **_LABELLED)


def explore(draw: Callable[..., Drawing], **controls: ipywidgets.ValueWidget) -> None:
    """Shows `draw(**values of the controls)`, and draws it again whenever one of them moves.

    The first drawing is also the output's still picture, for readers without a kernel.
    """

    def current() -> tuple[bytes, str]:
        return render(draw, **{name: control.value for name, control in controls.items()})

    def redraw(change: Any) -> None:
        view.value = image_tag(*current())

    still = current()
    view = ipywidgets.HTML(image_tag(*still))
    for control in controls.values():
        control.observe(redraw, "value")
    panel = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    widget = ipywidgets.VBox()
    style = ipywidgets.HTML(f"<style>{hiding_still(widget)}</style>", layout={"display": "none"})
    widget.children = [panel, view, style]
    show_live(widget, *still)
