"""The command that prints papers."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import say
from autograder.course import Course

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
    from tqdm import tqdm

    from autograder.errors import CourseError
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
        track=partial(tqdm, unit=" problems", delay=2),
    )
    say(f"Wrote {output}. Versions: {versions}, of {count} problems each.")
    say("Print it from a browser. The papers come first, then the key and the worked solutions.")
