"""Has Sphinx put the pages into its Furo theme, with navigation and search.

The pages arrive as HTML, so that a lesson reads here as it does in feedback and on slides.
"""

import io
import tempfile
from collections.abc import Mapping
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace, patch_docutils

from autograder.lessons.holdings import Files, write_files

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SETTINGS = {
    "extensions": [__name__],
    "source_suffix": {".page": "page"},
    "language": "en",
    "html_theme": "furo",
    "html_static_path": [str(Path(__file__).with_name("static"))],
    "html_css_files": ["book.css"],
    "html_js_files": ["book.js"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_permalinks_icon": "#",
    "pygments_dark_style": "github-dark",
    "smartquotes": False,
}


def assemble(title: str, pages: Mapping[str, str]) -> Files:
    """`pages` are in reading order, from "index". Each begins with its title, as a heading."""
    with tempfile.TemporaryDirectory() as folder, patch_docutils(), docutils_namespace():
        source, built = Path(folder, "source"), Path(folder, "built")
        write_files({f"{name}.page": html.encode() for name, html in pages.items()}, source)
        settings = _SETTINGS | {"project": title, "html_title": title, "pages": list(pages)}
        quiet = {"status": None, "warning": io.StringIO()}
        Sphinx(source, None, built, Path(folder, "trees"), "html", settings, **quiet).build()  # type: ignore[arg-type]
        paths = (path for path in sorted(built.rglob("*")) if path.is_file())
        return {path.relative_to(built).as_posix(): path.read_bytes() for path in paths}


def setup(app: Sphinx) -> None:
    app.add_config_value("pages", [], "env")
    app.add_source_parser(PageParser)


class PageParser(Parser):
    """Headings become sections, which Sphinx lists and searches. The rest stays as it is."""

    supported = ("page",)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        path: list[tuple[int, nodes.Element]] = [(-1, document)]
        for part in BeautifulSoup(inputstring, "html.parser").children:
            if isinstance(part, Tag) and part.name in HEADINGS:
                # An assignment has the titles of its lessons under its own.
                level = int(part.name[1]) if len(path) > 1 else 0
                path = [step for step in path if step[0] < level]
                words = part.get_text()
                section = nodes.section("", nodes.title(words, words))
                section["ids"] = [_free_id(document, words)]
                document.ids[section["ids"][0]] = section
                path[-1][1].append(section)
                path.append((level, section))
            elif html := (str(part) if isinstance(part, Tag) else part.output_ready()).strip():  # type: ignore[attr-defined]
                path[-1][1].append(nodes.raw("", html + "\n", format="html"))
        env = document.settings.env
        if env.docname == "index":
            others = env.config.pages[1:]
            entries = [(None, name) for name in others]
            path[1][1].append(
                addnodes.toctree(
                    parent="index", entries=entries, includefiles=others, hidden=True, glob=False
                )
            )


def _free_id(document: nodes.document, words: str) -> str:
    stem = nodes.make_id(words) or "section"
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(document.ids) + 3)))
    return next(name for name in names if name not in document.ids)
