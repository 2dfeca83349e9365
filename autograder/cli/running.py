"""Commands that run one notebook: here, or on Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import LessonArgument, say
from autograder.course import Course

app = typer.Typer()


@app.command()
def check(notebook: Annotated[Path, typer.Argument(exists=True, metavar="NOTEBOOK|DIR")]) -> None:
    """Run your notebook, or each one in a folder, from a clean state, and check its answers.

    It uses the visible checks, and no sandbox: use it only on notebooks that you trust.
    The exit code is 0 at full autograded marks, 1 below them, and 2 if it could not check.
    """
    from autograder.grading.one_notebook import check_notebook

    if notebook.is_dir():
        from autograder.student.check_folder import check_folder

        raise typer.Exit(check_folder(notebook, say))
    report, full_marks = check_notebook(notebook)
    typer.echo(report)
    raise typer.Exit(0 if full_marks else 1)


@app.command()
def gradescope(
    lesson: LessonArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: LESSON-gradescope.zip.")
    ] = None,
    sandbox: Annotated[
        bool, typer.Option(help="Without it, student code can read the answers in the zip.")
    ] = True,
) -> None:
    """Zip a lesson's autograder for Gradescope."""
    from autograder.grading.gradescope.bundle import write_bundle

    course = Course.find()
    lesson = course.lesson(lesson)
    output = output or Path(f"{lesson}-gradescope.zip")
    write_bundle(course, lesson, output, sandbox=sandbox)
    typer.echo(f"Wrote {output}. It holds answers and the course's secret: keep it from students.")
