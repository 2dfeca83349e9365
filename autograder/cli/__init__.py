"""The `svm-course` command. Commands import their work when they run, to keep `--help` quick."""

import io
import sys
from typing import Annotated

import typer

from autograder.cli import (
    authoring,
    classroom,
    copying,
    dataset,
    deadlines,
    grading,
    lecturing,
    marking,
    roster,
    running,
    site,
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
for group in (
    student,
    dataset,
    running,
    authoring,
    lecturing,
    site,
    grading,
    marking,
    classroom,
    copying,
    roster,
    deadlines,
):
    app.add_typer(group.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"svm-course {version('svm-course')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # jsonschema, which nbformat imports, would spend over a second building this optional
    # package's parsers, for a format that no notebook is checked against.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        # Windows redirects output in an encoding that lacks most of the world's names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (CourseError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
