"""Arguments and output that several commands have in common."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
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


def as_typed(*arguments: str) -> str:
    """A command that works in the user's terminal, where `svm-course` may not be on the path."""
    own = shutil.which("svm-course", path=sysconfig.get_path("scripts"))
    found = shutil.which("svm-course")
    program = [own] if own else [sys.executable, "-m", "autograder"]
    # `conda run` and the like put it on the path for this one run only.
    if own and found and os.path.samefile(own, found) and "VIRTUAL_ENV" in os.environ:
        program = ["svm-course"]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([*program, *arguments])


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
