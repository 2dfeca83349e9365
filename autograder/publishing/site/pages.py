"""Writes the book's pages as HTML, with the pictures that they show as files beside them."""

import base64
import hashlib
import io
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.lessons.holdings import Files
from autograder.markup import clean_html, markdown, raster
from autograder.publishing.site.formulas import let_wrap
from autograder.publishing.site.spoilers import Block

_FOLDS = {
    "prediction": "Made your prediction? See what happens",
    "challenge": "Tried the challenge? See what a right answer draws",
}
_PROGRESS = re.compile(r"(?m)^.*:( \d+%)* 100%\n")
_MAY_LOAD = re.compile(r"url|image|src|\\", re.IGNORECASE)


@dataclass
class Page:
    """A page that lies in `folder` of the book."""

    folder: str
    lessons: Sequence[str]  # Those in the book, which it may link to.
    own: Mapping[str, bytes] = field(default_factory=dict)  # The files of its handout.
    files: Files = field(default_factory=dict)  # What it needs beside it, by path in the book.

    def link(self, path: str) -> str:
        return quote(posixpath.relpath(path, self.folder or "."))

    def render(self, blocks: Sequence[Block]) -> BeautifulSoup:
        parts = []
        for fold, group in groupby(blocks, lambda block: block.fold):
            html = "\n".join(map(self._block, group))
            if fold:
                html = f'<details class="fold"><summary>{_FOLDS[fold]}</summary>{html}</details>'
            parts.append(html)
        soup = BeautifulSoup("\n".join(parts), "html.parser")
        for tag in soup.select("[style]"):
            if _MAY_LOAD.search(str(tag["style"])):
                del tag["style"]
        for tag in soup.select("a[href]"):
            self._redirect(tag)
        for tag in soup.select("img"):
            self._store(soup, tag)
        for tag in soup.select("table"):
            _label_cells(tag)
            tag.wrap(soup.new_tag("div", attrs={"class": "table-wrapper"}))
        let_wrap(soup)
        return soup

    def _block(self, block: Block) -> str:
        match block.kind:
            case "prose":
                return markdown(block.text, "author", block.attachments)
            case "code" | "exercise":
                code = highlight(block.text, PythonLexer(), HtmlFormatter())
                return f'<div class="{block.kind}-cell">{code}</div>'
            case "given":
                return _aside(Markup("The notebook gives you <code>{}</code>.").format(block.text))
            case "withheld":
                return _aside("This runs on your own answer. Run it in the notebook.")
        html = "\n".join(map(_output, block.outputs))
        if "<img" in html and block.moves:
            html += _aside("A still picture. In the notebook you can move it.")
        return html

    def _redirect(self, link: Tag) -> None:
        """A notebook's links are to its headings, its own files and other notebooks."""
        address = urlsplit(str(link["href"]))
        path = PurePosixPath(unquote(address.path))
        place = f"#{make_id(unquote(address.fragment))}" if address.fragment else ""
        if address.scheme or address.netloc:
            return
        if not address.path:
            link["href"] = place
        elif path.suffix == ".ipynb" and path.stem in self.lessons:
            link["href"] = self.link(f"lessons/{path.stem}.html") + place
        elif path.name == "glossary.md":
            link["href"] = self.link("glossary.html")
        else:
            link.unwrap()

    def _store(self, soup: BeautifulSoup, image: Tag) -> None:
        address, alt = str(image.get("src", "")), str(image.get("alt") or "A picture")
        if inline := re.fullmatch(r"data:image/(\w+)[^,]*;base64,([\w+/=]+)", address):
            suffix, content = f".{inline[1]}", base64.b64decode(inline[2])
        elif (name := posixpath.normpath(unquote(address))) in self.own:
            suffix, content = PurePosixPath(name).suffix, self.own[name]
        else:
            # One from another host is offered as a link, so that reading the page tells nobody.
            elsewhere = re.match("https?://", address) and not image.find_parent("a")
            words = soup.new_tag("a", href=address) if elsewhere else soup.new_tag("span")
            words.string = f"[{alt}]"
            image.replace_with(words)
            return
        path = f"figures/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
        self.files[path] = content
        image.attrs.update(src=self.link(path), alt=alt)
        if not image.find_parent("a"):
            image.wrap(soup.new_tag("a", href=self.link(path)))  # To enlarge it on a phone.


def _output(output: Mapping[str, Any]) -> str:
    data = output.get("data", {})
    text = _PROGRESS.sub("", strip_ansi(output.get("text") or data.get("text/plain", "")))
    # Matplotlib's own text for a figure is `<Figure size ...>`.
    alt = output.get("metadata", {}).get("image/png", {}).get("alt")
    described = alt or (text if text and text[0] != "<" else "The figure that the code draws.")
    if picture := raster(data):
        width, height = Image.open(io.BytesIO(base64.b64decode(picture[1]))).size
        return _figure(*picture, described, Markup(' width="{}" height="{}"').format(width, height))
    if drawing := data.get("image/svg+xml"):
        return _figure("image/svg+xml", base64.b64encode(drawing.encode()).decode(), described)
    if alt:
        return _aside(f"Run the notebook to see these photographs. {alt}")
    if typeset := data.get("text/markdown") or data.get("text/latex"):
        return f'<div class="result">{markdown(typeset, "author")}</div>'
    if (html := clean_html(data.get("text/html", ""))).striptags():
        return f'<div class="result">{html}</div>'
    return Markup('<pre class="printed">{}</pre>').format(text.rstrip()) if text.strip() else ""


def _figure(kind: str, data: str, alt: str, size: str = "") -> str:
    tag = Markup('<figure><img src="data:{};base64,{}" alt="{}"{}></figure>')
    return tag.format(kind, data, alt, size)


def _aside(text: str) -> str:
    return str(Markup('<p class="aside">{}</p>').format(text))


def _label_cells(table: Tag) -> None:
    """A table of words is too wide for a phone, where each row becomes a list under its first."""
    heads = [head.get_text() for head in table.select("thead th")]
    if len(heads) < 3 or all(len(cell.get_text()) < 25 for cell in table.select("td")):
        return
    table["class"] = "wordy"
    for row in table.select("tbody tr"):
        for head, cell in zip(heads, row.select("td"), strict=False):
            cell["data-head"] = head
