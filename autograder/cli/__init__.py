"""The `svm-course` command. Commands import their work when they run, to keep `--help` quick."""

import sys

import typer

from autograder.cli import (
    authoring,
    classroom,
    dataset,
    deadlines,
    grading,
    marking,
    running,
    student,
)
from autograder.errors import CourseError

app = typer.Typer(
    help="A course on support vector machines: take it, teach it, grade it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (student, dataset, running, authoring, grading, marking, classroom, deadlines):
    app.add_typer(group.app)


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
