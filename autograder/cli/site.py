"""The command that makes a book of the course."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.authoring import Lessons
from autograder.cli.shared import progress, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()

_EXTRA = ("sphinx", "furo", "ziamath")


@app.command()
def site(
    lessons: Lessons = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", file_okay=False, help="Default: site/ in the course."
        ),
    ] = None,
    title: Annotated[str, typer.Option(help="The book's name.")] = "Support vector machines",
) -> None:
    """Build the course as a static book, with search, the glossary and each lesson's handout.

    It holds no answers. Each lesson is built first, and its solution must earn full marks.
    """
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise CourseError(
            f"The book needs {', '.join(missing)}. In your copy of svm-course, install the extra "
            '`site`: pip install -e ".[site]"'
        )
    from autograder.publishing.site.book import write_book

    def track(names: Sequence[str]) -> Iterator[str]:
        yield from progress(names, "Book", len(names), " lessons")
        say("Laying out the pages.", err=True)

    course = Course.find()
    chosen, folder = list(dict.fromkeys(course.chosen(lessons))), output or course.root / "site"
    write_book(course, chosen, folder, title, track)
    say(f"Wrote {folder}, with {', '.join(chosen)}. Open {folder / 'index.html'} to read it.")
