"""Arguments and output that several commands have in common."""

from typing import Annotated

import typer

from autograder.course import Course

LessonArgument = Annotated[str, typer.Argument(help="A lesson's name or number.")]
HandedInLessons = Annotated[
    list[str] | None,
    typer.Argument(metavar="[LESSON]...", help="By name or number. Default: all handed in."),
]


def named(course: Course, typed: list[str] | None) -> list[str]:
    """An empty list stands for whichever lessons were handed in."""
    return course.chosen(typed) if typed else []


def say(line: str) -> None:
    """Students name the files, so control characters are kept from the terminal."""
    typer.echo("".join(c if c.isprintable() else " " for c in line))
