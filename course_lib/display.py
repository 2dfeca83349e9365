"""Notes and small tables for a notebook, legible in light and dark themes.

Styles are inline because Jupyter strips style sheets from notebooks that are not yet trusted.
"""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

NEUTRAL, GOOD, WARNING = "86, 140, 190", "0, 158, 115", "213, 94, 0"
_MAX_ROWS, _MAX_COLUMNS = 8, 10


def note(title: str, *paragraphs: str, tone: str = NEUTRAL) -> None:
    """Shows a box of text. Words between backticks are set as code."""
    publish(
        {
            "text/html": box(title, map(paragraph, paragraphs), tone),
            "text/plain": "\n".join([title, *paragraphs]),
        }
    )


def markdown(*paragraphs: str) -> None:
    """Shows Markdown, which is where every notebook program draws mathematics."""
    text = "\n\n".join(filter(None, paragraphs))
    publish({"text/markdown": text, "text/plain": text})


def publish(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    from IPython.display import display

    display(bundle, metadata=metadata, raw=True)


def box(title: str, body: Iterable[str], tone: str) -> str:
    style = (
        f"border-left: 5px solid rgb({tone}); background-color: rgba({tone}, 0.1); "
        "padding: 8px 14px; max-width: 780px"
    )
    return f'<div style="{style}"><strong>{escape(title)}</strong>{"".join(body)}</div>'


def paragraph(text: str) -> str:
    marked_up = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f'<p style="margin: 6px 0">{marked_up}</p>' if text else ""


def row(items: Iterable[str]) -> str:
    return f"<div>{''.join(items)}</div>"


def value(label: str, content: Any, marked: np.ndarray | None = None) -> str:
    """A labelled number or array. Entries where `marked` is true stand out."""
    if isinstance(content, np.ndarray) and content.ndim > 0:
        label = f"{label} {content.shape}"
        body = _table(content, np.zeros(content.shape, bool) if marked is None else marked)
    else:
        body = f"<div>{escape(_entry(content)[:200])}</div>"
    style = (
        "display: inline-block; vertical-align: top; margin: 2px 22px 6px 0; "
        "max-width: 100%; overflow-x: auto"
    )
    return f'<div style="{style}"><code>{escape(label)}</code>{body}</div>'


def _table(array: np.ndarray, marked: np.ndarray) -> str:
    """A window of the array that holds its first marked entry. Leading axes are stacked."""
    if array.size == 0:
        return "<div>empty</div>"
    grid, marks = array.reshape(-1, array.shape[-1]), marked.reshape(-1, array.shape[-1])
    first_row, first_column = np.unravel_index(marks.argmax(), marks.shape)
    top, left = first_row - first_row % _MAX_ROWS, first_column - first_column % _MAX_COLUMNS
    window = np.s_[top : top + _MAX_ROWS, left : left + _MAX_COLUMNS]
    rows = "".join(
        f"<tr>{''.join(map(_cell, entries, flags))}</tr>"
        for entries, flags in zip(grid[window].tolist(), marks[window], strict=True)
    )
    cropped = grid[window].size < grid.size
    caption = f"<small>the part from row {top}, column {left}</small>" if cropped else ""
    return f'<table style="margin: 2px 0; table-layout: auto">{rows}</table>{caption}'


def _cell(entry: Any, marked: bool) -> str:
    emphasis = f"; font-weight: bold; background-color: rgba({WARNING}, 0.35)" if marked else ""
    return f'<td style="padding: 2px 7px; text-align: right{emphasis}">{_entry(entry)}</td>'


def _entry(entry: Any) -> str:
    return f"{entry + 0.0:.5g}" if isinstance(entry, float) else str(entry)
