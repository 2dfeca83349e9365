"""Commands for taking the course."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="Your work folder.")] = "",
    lab: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
) -> None:
    """Copy the lessons to a work folder and open JupyterLab.

    The folder defaults to my-svm-course. Notebooks that are already in it are left as they are.
    Other options, such as --port=8899, go to JupyterLab.
    """
    from autograder.lessons.workspace import copy_lessons

    options = context.args
    if folder.startswith("-"):
        folder, options = "", [folder, *options]
    work = Path(folder or "my-svm-course").expanduser()
    copied = copy_lessons(work)
    typer.echo(f"Your notebooks are in {work.resolve()} ({len(copied)} new).")
    if lab:
        from autograder.student.lab import open_lab

        open_lab(work, options, first_page=copied[0].name if copied else None)
