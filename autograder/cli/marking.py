"""The command for marking written answers."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def mark(
    context: typer.Context,
    lesson: Annotated[
        str,
        typer.Argument(metavar="[LESSON]", help="Default: the earliest with answers to mark."),
    ] = "",
    split: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,NAME",
            help="Write each assistant a file with their share. NAME=SECTION gives a section.",
        ),
    ] = None,
    merge: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="Take back the marks that assistants saved."),
    ] = None,
    student: Annotated[
        str, typer.Option(metavar="ID", help="Open at this student, by id, name or email.")
    ] = "",
) -> None:
    """Mark written answers, one question at a time for the whole class.

    Other options, such as --port=8899 or --no-browser, go to the Jupyter server.
    """
    options = context.args
    if lesson.startswith("-") or (merge and Path(lesson).is_file()):
        lesson, options = "", [lesson, *options]
    if not merge and not lesson and len(options) > 1 and _is_complete(options[-2]):
        lesson = "" if options[-1].startswith("-") else options.pop()
    course = Course.find()
    name = course.lesson(lesson) if lesson else None
    if split and merge:
        raise CourseError("Give --merge first, and --split in a command of its own.")
    if merge:
        _merge(course, name, [*merge, *map(Path, options)])
    elif split and options:
        raise CourseError(f"What is {options[0]!r}? Join names with commas: `--split Ann,Bo`.")
    else:
        _open(course, name, split, student, options)


def _is_complete(option: str) -> bool:
    """Whether a word after this option of Jupyter's is the lesson, and not the option's value."""
    return "=" in option or option == "--no-browser"


def _open(
    course: Course, lesson: str | None, split: list[str] | None, student: str, options: list[str]
) -> None:
    from autograder.marking.workload import first_workload, notebook_of

    workload = first_workload(course, lesson)
    if split:
        from autograder.marking.packs import write_packs

        for line in write_packs(course, workload, split):
            say(line)
        return
    notebook = notebook_of(course, workload, student) if student else ""
    reviews = f" To review: {len(workload.reviews)}." if workload.reviews else ""
    say(f"To mark in {workload.lesson.name}: {workload.waiting}.{reviews}")
    say("Marks are saved as you go. Press Ctrl+C twice to stop.")
    from autograder.marking.server import serve

    serve(course, workload, notebook, options)


def _merge(course: Course, lesson: str | None, files: list[Path]) -> None:
    from autograder.marking.merge import merge
    from autograder.marking.workload import read_workload

    lessons, exit_code = set(), 0
    for path in files:
        try:
            merged = merge(course, path, lesson)
        except (CourseError, OSError) as error:
            typer.echo(f"Error: {error} Nothing was taken from {path.name}.", err=True)
            exit_code = 2
            continue
        lessons.add(merged.lesson)
        say(
            f"{merged.marker}, {merged.lesson}: {merged.saved} saved, {merged.unchanged} there "
            f"already, {len(merged.refused)} refused, {merged.unmarked} not marked."
        )
        for line in merged.refused:
            say(f"  {line}")
        if merged.refused:
            say(f"  To look at one: svm-course mark {merged.lesson} --student ID")
            exit_code = exit_code or 1
    for name in sorted(lessons):
        for pile in read_workload(course, name).piles:
            question = pile.question
            say(f"{question.name}, out of {question.points:g}: {len(pile.waiting)} left to mark.")
            for marker, answers, mean in pile.means():
                say(f"  {marker}: mean {mean:.2f} over {answers} answer{'s' * (answers != 1)}")
    raise typer.Exit(exit_code)
