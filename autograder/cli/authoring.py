"""Commands for preparing a course."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.course import Course

app = typer.Typer()

Lessons = Annotated[
    list[str] | None, typer.Argument(metavar="[LESSON]...", help="Default: every lesson.")
]


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an instructor's course directory, ready to grade."""
    from autograder.lessons.workspace import init_course

    course = init_course(folder)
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
        for path in build(course, lesson, write=not check, execute=execute):
            drifted = True
            typer.echo(f"{'Out of date' if check else 'Wrote'}: {path.relative_to(course.root)}")
    if not drifted:
        typer.echo("Everything is up to date.")
    raise typer.Exit(int(check and drifted))


@app.command()
def handout(
    lesson: str,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: LESSON.zip.")
    ] = None,
) -> None:
    """Zip a lesson for students, with all that it needs and no answers."""
    from autograder.lessons.handout import write_handout

    course = Course.find()
    lesson = course.lesson(lesson)
    output = output or Path(f"{lesson}.zip")
    write_handout(course, lesson, output)
    typer.echo(f"Wrote {output}.")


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
