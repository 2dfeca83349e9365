"""Commands for the lecture room: slides, and papers to print."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import progress, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()


@app.command()
def quiz(
    lessons: Annotated[list[str], typer.Argument(metavar="LESSON...", help="By name or number.")],
    versions: Annotated[int, typer.Option(min=1, help="How many different papers.")] = 2,
    seed: Annotated[str, typer.Option(help="Another seed gives another quiz.")] = "1",
    problems: Annotated[
        int | None, typer.Option(min=1, help="On each paper. Default: 6, or one for each lesson.")
    ] = None,
    title: Annotated[str, typer.Option(help="The heading of each page.")] = "Quiz",
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False)] = Path("quiz.html"),
) -> None:
    """Write versions of a paper to print, with a key and worked solutions."""
    from autograder.reports.quiz import write_quiz

    if output.suffix.lower() not in (".html", ".htm"):
        raise CourseError("The quiz is a web page: name it FILE.html, and print that to PDF.")
    course = Course.find()
    count = write_quiz(
        course,
        course.chosen(lessons),
        output,
        versions=versions,
        seed=seed,
        problems=problems,
        title=title,
        track=partial(progress, what="Drawing", total=None, unit=" problems", delay=2),
    )
    say(f"Wrote {output}. Versions: {versions}, of {count} problems each.")
    say("Print it from a browser. The papers come first, then the key and the worked solutions.")


@app.command()
def slides(
    decks: Annotated[
        list[str] | None, typer.Argument(metavar="[DECK]...", help="Default: every deck.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", file_okay=False, help="Default: slides/ in the course."),
    ] = None,
) -> None:
    """Build the texts in solutions/slides/ into pages to lecture from."""
    from autograder.reports.slides import build_deck, deck_texts

    course = Course.find()
    folder = output or course.root / "slides"
    folder.mkdir(parents=True, exist_ok=True)
    for text in deck_texts(course, decks or []):
        page = folder / f"{text.stem}.html"
        page.write_bytes(build_deck(course, text))
        say(f"Wrote {page} from {text.relative_to(course.root)}.")
