"""The command for marking written answers."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def mark(
    context: typer.Context,
    lesson: Annotated[str, typer.Argument(metavar="[LESSON]", help="The lesson to mark.")] = "",
) -> None:
    """Open formgrader at the first written answer that waits for a mark.

    Other options, such as --port=8899 or --no-browser, go to the Jupyter server.
    """
    from autograder.course import Course
    from autograder.nbgrader.formgrader.server import first_page, serve

    options = context.args
    if lesson.startswith("-"):
        lesson, options = "", [lesson, *options]
    course = Course.find()
    page, summary = first_page(course, course.lesson(lesson) if lesson else None)
    typer.echo(f"{summary} Marks are saved as you go. Press Ctrl+C twice to stop.")
    serve(course, page, options)
