"""Commands for taking the course."""

from typing import Annotated

import typer

from autograder.cli.shared import as_typed
from autograder.errors import CourseError

app = typer.Typer()


@app.command(context_settings={"ignore_unknown_options": True})
def start(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[DIR]", help="Your work folder.")
    ] = None,
    lab: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
) -> None:
    """Copy the lessons to a work folder, and open the course's page in your browser.

    The folder is the one that you are in, or else my-svm-course. Notebooks that are already in it
    are left as they are. Other options, such as --port=8899, go to JupyterLab.
    """
    from autograder.student.work_folder import copy_lessons, find_work_folder

    folder, options = _folder_and_options(words or [])
    work = find_work_folder(folder)
    copied = copy_lessons(work)
    typer.echo(f"Your notebooks are in {work} ({len(copied)} new).")
    typer.echo(f"To come back to them, run: {as_typed('start', str(work))}")
    if lab:
        from autograder.student.lab import open_lab

        typer.echo("Keep this window open while you work. Ctrl+C stops JupyterLab.")
        open_lab(work, options)


def _folder_and_options(words: list[str]) -> tuple[str | None, list[str]]:
    """JupyterLab's options may stand on either side of the folder, as in `--port 8899 DIR`."""
    folders: list[str] = []
    options: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        is_value = False
        if before.startswith("-") and "=" not in before and not word.startswith("-"):
            from autograder.student.lab import takes_no_value

            is_value = not takes_no_value(before)
        (options if is_value or word.startswith("-") else folders).append(word)
    if len(folders) > 1:
        raise CourseError(
            f"Name one work folder, not {len(folders)}: {', '.join(folders)}. "
            "If its name has spaces, put it in quotes."
        )
    return next(iter(folders), None), options
