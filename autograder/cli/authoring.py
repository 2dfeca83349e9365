"""Commands for preparing a course."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.course import Course
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.lessons.build import Built

app = typer.Typer()

Lessons = Annotated[
    list[str] | None, typer.Argument(metavar="[LESSON]...", help="Default: every lesson.")
]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    last_term: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="Take the lessons of this course, as edited."),
    ] = None,
) -> None:
    """Make an instructor's course directory, ready to grade.

    With --from it starts a new term: the same lessons, no students, and a new secret.
    """
    from autograder.lessons.workspace import init_course

    if last_term and not last_term.is_dir():
        raise CourseError(f"There is no folder {last_term}.")
    course = init_course(folder, Course.find(last_term) if last_term else None)
    typer.echo(
        f"{course.root} holds {len(course.lessons())} lessons. Run the other commands there."
    )


@app.command()
def build(
    lessons: Lessons = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 on drift.")] = False,
    execute: Annotated[
        bool | None, typer.Option(help="Refresh stored outputs. Default: if code changed.")
    ] = None,
) -> None:
    """Regenerate answer cells, keys and notebooks/ from the sources."""
    from autograder.lessons.build import build

    course = Course.find()
    drifted = False
    for lesson in course.chosen(lessons):
        built = build(course, lesson, write=not check, execute=execute)
        drifted |= bool(built.stale)
        _report(course, built, "Out of date" if check else "Wrote")
    if not drifted:
        typer.echo("Everything is up to date.")
    raise typer.Exit(int(check and drifted))


@app.command()
def handout(
    lesson: str,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: LESSON.zip.")
    ] = None,
    with_answers: Annotated[
        bool, typer.Option("--with-answers", help="Add the earlier answers that it imports.")
    ] = False,
) -> None:
    """Zip a lesson for students, with all that it needs and no answers.

    The lesson is built first, and its solution must earn full marks from the grader.
    """
    from autograder.publishing import publish

    course = Course.find()
    lesson = course.lesson(lesson)
    output = output or Path(f"{lesson}.zip")
    typer.echo(f"Building {lesson} and grading its solution.", err=True)
    made, built = publish(course, lesson, with_answers=with_answers)
    _report(course, built)
    made.write_zip(output)
    typer.echo(f"Wrote {output}. The solution earned full marks from the grader.")
    for names, sentence in (
        (made.own, "It holds your files {}."),
        (made.supplied, "It holds the answers {}. Wait until late work on those earns no points."),
        (made.to_bring, "Students bring their own {}. No points depend on that."),
    ):
        if names:
            typer.echo(sentence.format(", ".join(names)))
    if with_answers and not made.supplied:
        typer.echo("It imports no earlier answer, so it holds none.")


@app.command()
def mutate(lessons: Lessons = None) -> None:
    """Damage each reference mechanically, and exit 1 if a wrong mutant keeps its points."""
    from autograder.lessons.folder import LessonFolder
    from autograder.lessons.mutation import mutate

    tallies = []
    for lesson in Course.bundled().chosen(lessons):
        folder = LessonFolder.shipped(lesson)
        for exercise in folder.exercises:
            tally = mutate(folder, exercise, secret="mutation")
            tallies.append(tally)
            typer.echo(f"{lesson} {exercise.name}: {tally.caught} lost points")
            for label, changes in (
                ("right in every case", tally.equivalent),
                ("SURVIVED", tally.survivors),
            ):
                for change in changes:
                    typer.echo(f"    {label}: {change}")
    survivors = sum(len(tally.survivors) for tally in tallies)
    typer.echo(
        f"{sum(tally.caught for tally in tallies)} mutants lost points, "
        f"{sum(len(tally.equivalent) for tally in tallies)} were right in every case, "
        f"{survivors} survived."
    )
    raise typer.Exit(int(survivors > 0))


def _report(course: Course, built: "Built", verb: str = "Wrote") -> None:
    for path in built.stale:
        typer.echo(f"{verb}: {path.relative_to(course.root)}")
    for note in built.notes if built.stale else []:
        typer.echo(f"Note: {note}")
