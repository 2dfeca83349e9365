"""Shows a widget over a still picture, which takes its place wherever the widget cannot run.

They are two outputs, because JupyterLab shows only one form of an output, and would choose the
widget even in a reopened notebook, whose kernel no longer knows it.
"""

from typing import Any

import ipywidgets

from course_lib import display
from course_lib.plots.style import image_tag, show

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# In place of a dead widget JupyterLab puts bare text: "Loading widget..." or "model not found".
# An untrusted notebook loses this style, but then it does not try to show the widget either.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.svm-still) + .jp-OutputArea-child "
    ".jp-OutputArea-output:not(:has(*)) {display: none}</style>"
)


def hiding_still(widget: ipywidgets.DOMWidget) -> str:
    """CSS for the widget to carry, so that its still picture is hidden just while it is there."""
    return f".svm-still-{widget.model_id} {{display: none !important}}"


def show_live(
    widget: ipywidgets.DOMWidget, png: bytes, alt: str, metadata: dict[str, Any] | None = None
) -> None:
    still = image_tag(png, alt, f"svm-still svm-still-{widget.model_id}")
    show(png, alt, html=_HIDE_DEAD_WIDGET + still)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display.publish({WIDGET_VIEW: view}, metadata)
