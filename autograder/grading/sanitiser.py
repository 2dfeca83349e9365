"""Makes what a student saved safe to show in a marker's browser, and small enough to load."""

import re
from typing import Any

from autograder.markup import CUT, LONGEST_TEXT, lift_pictures, markdown, raster
from autograder.notebooks.notebook import mapping, text

LONGEST_OUTPUT = 4_000
# For one notebook, in characters.
ALL_TEXT = 500_000
ALL_IMAGES = 12_000_000
# With these as entities the result is one block of HTML, in which Markdown has nothing to read.
ENTITIES = {ord(character): f"&#{ord(character)};" for character in "\n\r$\\[]*_`"}


class Sanitiser:
    """One per notebook, since it keeps count of what has been let through."""

    def __init__(self) -> None:
        self._text_left = ALL_TEXT
        self._images_left = ALL_IMAGES

    def markdown(self, source: str, attachments: dict[str, Any] | None = None) -> str:
        """A student's Markdown as a cell's source that is inert whatever renders it."""
        source, pictures = lift_pictures(source, attachments)
        kept = {name: bundle for name, bundle in pictures.items() if self._images(bundle)}
        shown = markdown(self.cut(source, LONGEST_TEXT), attachments=kept)
        return f"<div>{str(shown).translate(ENTITIES)}</div>"

    def outputs(self, saved: list[Any]) -> list[dict[str, Any]]:
        """A code cell's raster images and plain text. Nothing else in an output is kept."""
        kept: list[dict[str, Any]] = []
        printed = []
        for output in map(mapping, saved):
            bundle = mapping(output.get("data"))
            if images := self._images(bundle):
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

    def _images(self, bundle: dict[str, Any]) -> dict[str, str]:
        picture = raster(bundle)
        if picture is None or len(picture[1]) > self._images_left:
            return {}
        self._images_left -= len(picture[1])
        return dict([picture])


def stream(content: str) -> list[dict[str, Any]]:
    """Outputs that show plain text."""
    shown = re.sub(r"\x1b\[[\d;]*[A-Za-z]|\x1b", "", content)
    return [{"output_type": "stream", "name": "stdout", "text": shown}] if shown.strip() else []
