"""The command that looks for copied work."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import HandedInLessons, named, progress, say
from autograder.course import Course

app = typer.Typer()
MOST_LISTED = 20


@app.command()
def similar(
    lessons: HandedInLessons = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, similar.html in the course.")
    ] = None,
) -> None:
    """List work that matches the published answers, or another student's. It changes no grade."""
    from autograder.similarity.page import compare_class, write_page

    course = Course.find()
    track = partial(progress, unit=" notebooks", delay=2)
    lessons_found = list(compare_class(course, named(course, lessons), track))
    for found in lessons_found:
        say(f"{found.lesson}: compared {found.compared}.")
        for title, found_in in (
            ("Holds published answers", [finding.people[:1] for finding in found.published]),
            ("Written answers that nearly match", [finding.people for finding in found.written]),
            ("Rare code in common", [finding.people for finding in found.code]),
            ("The same rare wrong numbers", [finding.people for finding in found.wrong]),
        ):
            lines = list(dict.fromkeys(map(tuple, found_in)))  # A pair may match on each question.
            say(f"  {title}: {len(lines) or 'none'}")
            for people in lines[:MOST_LISTED]:
                say(f"    {', '.join(people[:MOST_LISTED])}{', …' * (len(people) > MOST_LISTED)}")
            if len(lines) > MOST_LISTED:
                say(f"    and {len(lines) - MOST_LISTED} more")
    page = output or course.root / "similar.html"
    write_page(lessons_found, page)
    say(f"The texts are side by side in {page}. It shows the answers, so keep it from students.")
