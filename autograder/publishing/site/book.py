"""Gathers the book: a front page, each lesson with its handout, and the glossary."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from markupsafe import Markup

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.cells import GIVEN_PREFIX
from autograder.lessons.folder import LessonFolder
from autograder.lessons.glossary import read_glossary
from autograder.lessons.handout import Handout
from autograder.lessons.holdings import Files
from autograder.lessons.recipe import Recipe
from autograder.lessons.script import grade_id
from autograder.publishing import publish
from autograder.publishing.site import destination, engine, formulas
from autograder.publishing.site.pages import Page
from autograder.publishing.site.spoilers import Block, readable

_WELCOME = """\
Read a lesson here, with all its figures. To work on it, download its handout: a notebook in which \
you write the code, and which checks each answer and names your mistakes.

The book holds no answers. Where a lesson asks for a prediction, the outcome is folded until you \
open it. The course's own words are in the [glossary](glossary.md), beside the usual ones.
"""
_DOWNLOAD = Markup(
    '<p class="download"><a href="{}" download>Download the handout</a> '
    "<span>The notebook and all that it needs. Unzip it, and follow its README.</span></p>"
)


@dataclass(frozen=True)
class Chapter:
    lesson: str
    title: str
    question: str  # As HTML.
    html: str
    files: Files


def write_book(
    course: Course,
    lessons: Sequence[str],
    folder: Path,
    title: str,
    track: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> None:
    if not lessons:
        raise CourseError(f"{course.root / 'solutions'} holds no lesson.")
    folder = folder.resolve()
    destination.earlier_files(course, folder)
    chapters = [chapter(course, name, lessons, publish(course, name)[0]) for name in track(lessons)]
    _refuse_given_answers(course, lessons)
    destination.replace_book(course, folder, bind(course, chapters, title))


def _refuse_given_answers(course: Course, lessons: Sequence[str]) -> None:
    folders = [LessonFolder(course, lesson) for lesson in lessons]
    for giving, asking in permutations(folders, 2):
        ids = (grade_id(cell) for cell in giving.cells)
        given = {name.removeprefix(GIVEN_PREFIX) for name in ids if name.startswith(GIVEN_PREFIX)}
        if leaked := given.intersection(asking.placed):
            raise CourseError(
                f"The handout of {giving.name} gives `{min(leaked)}`, which is an exercise in "
                f"{asking.name}. Name the lessons for the book, and leave one of these two out."
            )


def chapter(course: Course, lesson: str, lessons: Sequence[str], handout: Handout) -> Chapter:
    source, release = (
        nbformat.read(path, 4).cells
        for path in (course.source_notebook(lesson), course.release_notebook(lesson))
    )
    challenges = {one.name for one in LessonFolder(course, lesson).exercises if one.challenge}
    page = Page("lessons", lessons, {name: handout.files[name] for name in handout.own})
    soup = page.render(readable(source, release, challenges))
    title = _take_title(soup, lesson)
    opening = soup.find("p", recursive=False)
    is_bold = opening and opening.strong and opening.strong.get_text() == opening.get_text()
    question = opening.strong.decode_contents() if opening and opening.strong and is_bold else ""
    if recipe := Recipe.of(course, lesson):
        question = Markup("One assignment, made of {}.").format(", ".join(recipe.lessons))
    handout.write_zip(zipped := io.BytesIO())
    path = f"handouts/{lesson}.zip"
    html = Markup("<h1>{}</h1>").format(title) + _DOWNLOAD.format(page.link(path)) + Markup(soup)
    return Chapter(lesson, title, question, html, page.files | {path: zipped.getvalue()})


def bind(course: Course, chapters: Sequence[Chapter], title: str) -> Files:
    page = Page("", [one.lesson for one in chapters])
    pages = {
        "index": _front_page(page, chapters, title),
        **{f"lessons/{one.lesson}": one.html for one in chapters},
        "glossary": _glossary(page, read_glossary(course).decode("utf-8-sig", "replace")),
    }
    return {
        **engine.assemble(title, pages),
        **page.files,
        **{name: content for one in chapters for name, content in one.files.items()},
        "_static/math.woff": formulas.font_for("".join({*"".join(pages.values()), *"<>&\xa0"})),
        # Or GitHub Pages, publishing from a branch, would leave out _static.
        ".nojekyll": b"",
    }


def _take_title(soup: BeautifulSoup, otherwise: str) -> str:
    heading = soup.find(engine.HEADINGS, recursive=False)
    return heading.extract().get_text() if heading and heading.name == "h1" else otherwise


def _front_page(page: Page, chapters: Sequence[Chapter], title: str) -> str:
    entry = Markup(
        '<li><a href="{0}">{1}</a><p>{2}</p>'
        '<a href="{3}" download aria-label="Handout: {1}">Handout</a></li>'
    )
    entries = Markup("\n").join(
        entry.format(
            page.link(f"lessons/{one.lesson}.html"),
            one.title,
            Markup(one.question),
            page.link(f"handouts/{one.lesson}.zip"),
        )
        for one in chapters
    )
    welcome = Markup(page.render([Block("prose", _WELCOME)]))
    return Markup('<h1>{}</h1>{}<ul class="lessons">{}</ul>').format(title, welcome, entries)


def _glossary(page: Page, text: str) -> str:
    soup = page.render([Block("prose", text)])
    title = _take_title(soup, "Glossary")
    numbered = {name.partition("_")[0].lstrip("0"): name for name in page.lessons}

    def linked(number: re.Match[str]) -> str:
        lesson = numbered.get(number[0].lstrip("0"))
        address = page.link(f"lessons/{lesson}.html")
        return f'<a href="{address}">{number[0]}</a>' if lesson else number[0]

    for cell in soup.select("td:last-child"):
        if re.fullmatch(r"[\d, ]+", numbers := cell.get_text()):
            cell.clear()
            cell.append(BeautifulSoup(re.sub(r"\d+", linked, numbers), "html.parser"))
    return Markup("<h1>{}</h1>{}").format(title, Markup(soup))
