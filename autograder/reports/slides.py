"""Builds a deck, which is one Markdown text, into one page that needs no network."""

import base64
import json
import re
import shutil
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograder.course import Course
from autograder.errors import CourseError
from autograder.markup import markdown
from autograder.reports.render import render

PICTURE = re.compile(r"!\[(?P<alt>[^\]]*)\]\((?P<address>[^)]+)\)")
PICTURE_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


@dataclass(frozen=True)
class Slide:
    # The first is shown at once, and each of the others at a key press.
    steps: list[Markup]
    notes: Markup
    is_title: bool


def deck_texts(course: Course, names: list[str]) -> list[Path]:
    """The named decks, or all. A shipped one that the course lacks is first copied in, to edit."""
    folder = _folder(course)
    folder.mkdir(exist_ok=True)
    for shipped in _folder(Course.bundled()).glob("*.md"):
        if not (folder / shipped.name).exists():
            shutil.copyfile(shipped, folder / shipped.name)
    decks = {path.stem.casefold(): path for path in sorted(folder.glob("*.md"))}
    wanted = [Path(name).stem.casefold() for name in names]
    if unknown := [name for name in wanted if name not in decks]:
        raise CourseError(f"{folder} has no deck {unknown[0]!r}. Choose from {', '.join(decks)}.")
    return [decks[name] for name in wanted or decks]


def build_deck(course: Course, path: Path) -> bytes:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f"Save {path.name} as UTF-8.") from error
    slides = []
    for number, source in enumerate(filter(str.strip, re.split(r"(?m)^-{3,}[ \t]*$", text)), 1):
        try:
            slides.append(_slide(course, path.parent, source))
        except CourseError as error:
            raise CourseError(f"{path.name}, slide {number}: {error}") from error
    if not slides:
        raise CourseError(f"{path.name} is empty.")
    title = re.search(r"(?m)^#+ +(.+)", text)
    return render("slides.html", slides=slides, title=title[1] if title else path.stem)


def _folder(course: Course) -> Path:
    return course.root / "solutions" / "slides"


def _slide(course: Course, folder: Path, source: str) -> Slide:
    pictures: dict[str, Any] = {}

    def attach(match: re.Match[str]) -> str:
        bundle, name = _picture(course, folder, match["address"].strip()), f"p{len(pictures)}"
        pictures[name] = bundle
        alt = match["alt"] or "".join(bundle.get("text/plain", ""))
        return f"![{re.sub(r'[][$*_`<]', '', alt)}](attachment:{name})"

    shown, *notes = re.split(r"(?mi)^notes?:", PICTURE.sub(attach, source), maxsplit=1)
    return Slide(
        [markdown(step, "author", pictures) for step in re.split(r"(?m)^--[ \t]*$", shown)],
        markdown("".join(notes), "author", pictures),
        is_title=shown.lstrip().startswith("# "),
    )


def _picture(course: Course, folder: Path, address: str) -> dict[str, Any]:
    if not address.startswith("figure:"):
        path = folder / address
        if path.suffix.lower() not in PICTURE_TYPES or not path.is_file():
            raise CourseError(f"{address} is not a PNG or JPEG file in {folder}.")
        return {PICTURE_TYPES[path.suffix.lower()]: base64.b64encode(path.read_bytes()).decode()}
    lesson, _, words = address.removeprefix("figure:").partition("/")
    notebook = course.source_notebook(course.lesson(lesson))
    for source, bundle in _figures(notebook.read_bytes()):
        if words in source:
            return bundle
    raise CourseError(f"No cell of {notebook.name} has both a stored figure and {words!r}.")


@lru_cache(maxsize=4)
def _figures(notebook: bytes) -> list[tuple[str, dict[str, Any]]]:
    return [
        ("".join(cell["source"]), output["data"])
        for cell in json.loads(notebook)["cells"]
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]
