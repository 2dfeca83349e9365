"""Arguments and output that several commands have in common."""

import sys
from collections.abc import Iterable
from typing import Annotated, TypeVar

import typer

from autograder.course import Course

T = TypeVar("T")
StudentArgument = Annotated[
    str, typer.Argument(help="A student's id, LMS id, login, email address or full name.")
]
LessonArgument = Annotated[str, typer.Argument(help="A lesson's name or number.")]
HandedInLessons = Annotated[
    list[str] | None,
    typer.Argument(metavar="[LESSON]...", help="By name or number. Default: all handed in."),
]


def named(course: Course, typed: list[str] | None) -> list[str]:
    """An empty list stands for whichever lessons were handed in."""
    return course.chosen(typed) if typed else []


def say(line: str, err: bool = False) -> None:
    """Students name the files, so control characters are kept from the terminal."""
    typer.echo("".join(c if c.isprintable() else " " for c in line), err=err)


def progress(
    items: Iterable[T], what: str, total: int | None, unit: str, delay: float = 0
) -> Iterable[T]:
    from tqdm import tqdm

    # A log gets a line now and then, where a terminal gets a moving bar.
    pause = 0.1 if sys.stderr.isatty() else 10
    return tqdm(items, what, total, unit=unit, mininterval=pause, maxinterval=60, delay=delay)
