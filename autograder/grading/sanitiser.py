"""Makes what a student saved safe to show in a marker's browser, and small enough to load."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import mistune
import nh3

from autograder.notebooks.notebook import mapping, text

LONGEST_TEXT = 30_000
LONGEST_OUTPUT = 4_000
# For one notebook, in characters.
ALL_TEXT = 500_000
ALL_IMAGES = 12_000_000
CUT = "\n[Cut short here. The rest is in the submitted file.]"

TAGS = {
    *("p", "br", "hr", "em", "strong", "del", "code", "pre", "blockquote", "ul", "ol", "li"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
}
IMAGE_STARTS = {"image/png": "iVBORw0KGgo", "image/jpeg": "/9j/"}
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
PASTED_IMAGE = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=]+)")
MATHEMATICS = re.compile(
    r"\$\$.{1,2000}?\$\$|(?<!\\)\$[^$]{1,500}\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]"
    r"|\\begin\{([a-z]+\*?)\}.{1,2000}?\\end\{\1\}",
    re.DOTALL,
)
PLACEHOLDER = re.compile("\ue000(\\d{1,6})\ue001")
# MathJax turns these into links, styles or downloads, or lets them change other people's TeX.
ACTIVE_TEX = re.compile(
    r"\\(?=(?:href|url|style|class|cssId|data|require|unicode|bbox|mmlToken|enclose|toggle"
    r"|[a-z]*color(?:box)?|setOptions|[gex]?def|let|(?:re)?new(?:command|environment|extarrow)"
    r"|Newextarrow|DeclareMathOperator)(?![A-Za-z]))"
)
# With these as entities the result is one block of HTML, in which Markdown has nothing to read.
ENTITIES = {ord(character): f"&#{ord(character)};" for character in "\n\r$\\[]*_`"}


class Sanitiser:
    """One per notebook, since it keeps count of what has been let through."""

    def __init__(self) -> None:
        self._text_left = ALL_TEXT
        self._images_left = ALL_IMAGES

    def markdown(self, source: str, attachments: dict[str, Any] | None = None) -> str:
        """Markdown as cleaned HTML with its TeX intact. HTML typed into it is shown as text."""
        bundles = [mapping(bundle) for bundle in (attachments or {}).values()]
        bundles += [{kind: data} for kind, data in PASTED_IMAGE.findall(source)]
        source = self.cut(PASTED_IMAGE.sub("pasted", source), LONGEST_TEXT)
        images = "".join(
            f'<p><img alt="A picture in the answer" src="data:{kind};base64,{data}"></p>'
            for bundle in bundles
            for kind, data in self._images(bundle)
        )
        return f"<div>{_rendered(source).translate(ENTITIES)}{images}</div>"

    def outputs(self, saved: list[Any]) -> list[dict[str, Any]]:
        """A code cell's raster images and plain text. Nothing else in an output is kept."""
        kept: list[dict[str, Any]] = []
        printed = []
        for output in map(mapping, saved):
            bundle = mapping(output.get("data"))
            if images := dict(self._images(bundle)):
                kept.append({"output_type": "display_data", "data": images, "metadata": {}})
            elif output.get("output_type") == "error":
                printed.append(f"{text(output.get('ename'))}: {text(output.get('evalue'))}\n")
            elif bundle:
                printed.append(text(bundle.get("text/plain")) + "\n")
            else:
                printed.append(text(output.get("text")))
        return [*stream(self.cut("".join(printed), LONGEST_OUTPUT)), *kept]

    def cut(self, content: str, longest: int) -> str:
        longest = min(longest, self._text_left)
        self._text_left -= min(len(content), longest)
        return content if len(content) <= longest else content[:longest] + CUT

    def _images(self, bundle: dict[str, Any]) -> Iterator[tuple[str, str]]:
        for kind, start in IMAGE_STARTS.items():
            data = text(bundle.get(kind)).replace("\n", "")
            if data.startswith(start) and len(data) <= self._images_left and BASE64.fullmatch(data):
                self._images_left -= len(data)
                yield kind, data
                return


def stream(content: str) -> list[dict[str, Any]]:
    """Outputs that show plain text."""
    shown = re.sub(r"\x1b\[[\d;]*[A-Za-z]|\x1b", "", content)
    return [{"output_type": "stream", "name": "stdout", "text": shown}] if shown.strip() else []


def _rendered(source: str) -> str:
    formulas: list[str] = []

    def hold(match: re.Match[str]) -> str:
        formulas.append(html.escape(match[0]))
        return f"\ue000{len(formulas) - 1}\ue001"

    held = MATHEMATICS.sub(hold, source.replace("\ue000", ""))
    try:
        rendered = str(_renderer()(held))
    except RecursionError:
        rendered = html.escape(held)
    restored = PLACEHOLDER.sub(lambda match: "".join(formulas[int(match[1]) :][:1]), rendered)
    return ACTIVE_TEX.sub(r"\\ ", nh3.clean(restored, tags=TAGS, attributes={"*": set()}))


@cache
def _renderer() -> mistune.Markdown:
    return mistune.create_markdown(escape=True, plugins=["table", "strikethrough"])
