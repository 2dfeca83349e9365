"""Commands for preparing a course."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.shared import as_typed
from autograder.course import Course
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.lessons.build import Built
    from autograder.lessons.folder import LessonFolder
    from autograder.lessons.spec import Exercise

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
    typer.echo(f"{course.root} holds {len(course.lessons())} lessons.")
    typer.echo(f"Run the other commands there. To list them: {as_typed('--help')}")


@app.command()
def new(name: str) -> None:
    """Make a small, complete lesson of your own, to edit and build."""
    from autograder.lessons.new import new_lesson

    course = Course.find()
    for path in new_lesson(course, name):
        typer.echo(f"Wrote: {path.relative_to(course.root)}")
    typer.echo(f"Edit these, then run `svm-course build {name}` and `svm-course test {name}`.")


@app.command()
def assign(
    name: str,
    lessons: Annotated[list[str], typer.Argument(metavar="LESSON...")],
    without: Annotated[
        list[str] | None, typer.Option(metavar="EXERCISE", help="Leave it out. Can be repeated.")
    ] = None,
    give: Annotated[
        list[str] | None,
        typer.Option(metavar="EXERCISE", help="Give students its answer. Can be repeated."),
    ] = None,
    execute: Annotated[bool, typer.Option(help="Run the solution, and store its outputs.")] = True,
) -> None:
    """Make one assignment of several lessons: one notebook, one deadline and one grade."""
    from autograder.lessons.assign import assign, describe
    from autograder.lessons.recipe import Recipe

    course = Course.find()
    chosen = course.chosen(lessons)
    # A lesson may import answers from those before it in the course, and never from later ones.
    ordered = [lesson for lesson in course.lessons() if lesson in chosen]
    left_out, given = (
        [word.strip() for words in option or [] for word in words.split(",")]
        for option in (without, give)
    )
    typer.echo(f"Building {name}.", err=True)
    built = assign(course, name, Recipe(ordered, left_out, given), execute)
    for line in (*describe(course, name), *(f"Note: {note}" for note in built.notes)):
        typer.echo(line)
    typer.echo(f"It is solutions/{name}/{name}.py. Hand it out with `svm-course handout {name}`.")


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
        if not built.stale:
            typer.echo(f"{lesson}: up to date.")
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
def upgrade(
    lessons: Lessons = None,
    points: Annotated[
        bool, typer.Option("--points", help="Also take the release's points, where you set none.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> None:
    """Bring the lessons up to the installed release. Your edits, points and marks are kept."""
    from autograder.lessons.upgrade import upgradable, upgrade
    from autograder.lessons.workspace import keep_out_of_git

    course = Course.find()
    if course == Course.bundled():
        raise CourseError("These are the release's own lessons. Run this in a course directory.")
    wanted = course.chosen(lessons) if lessons else None
    if not dry_run:
        keep_out_of_git(course)
    results = []
    for lesson in upgradable(course):
        if wanted is None or lesson in wanted:
            results.append(result := upgrade(course, lesson, points=points, write=not dry_run))
            lines = [*result.changes, *(f"Kept: {text}" for text in result.kept)]
            if result.failure:
                lines = [f"Left as it was, because it would not build. {result.failure}"]
            typer.echo("\n    ".join([f"{lesson}:", *lines]) if lines else f"{lesson}: up to date.")
    if any(result.held_points for result in results):
        typer.echo("To take the release's points too, run `svm-course upgrade --points LESSON`.")
    if any(result.backup for result in results):
        typer.echo(
            "Your files as they were are in .svm-course/before-upgrade/. Make handouts again for "
            "lessons that are still to come. The next `grade` lists any score that moves."
        )
    raise typer.Exit(int(any(result.failure for result in results)))


@app.command()
def test(
    lessons: Lessons = None,
    secrets: Annotated[int, typer.Option(min=0, help="How many courses' hidden cases.")] = 10,
) -> None:
    """Test a lesson's checks on its gallery, its named mistakes and mutants. Exit 1 on a fault."""
    from autograder.lessons.trial import complaints

    faults, exercises = 0, _exercises(lessons)
    for folder, exercise in exercises:
        found = complaints(folder, exercise, secrets)
        typer.echo(f"{folder.name} {exercise.name}: gallery {'FAILED' if found else 'passed'}")
        for complaint in found:
            typer.echo(textwrap.indent(complaint, "    "))
        faults += len(found)
    faults += _mutate(exercises)
    typer.echo(f"Faults found: {faults}." if faults else "All passed.")
    raise typer.Exit(int(faults > 0))


@app.command()
def mutate(lessons: Lessons = None) -> None:
    """Damage each reference mechanically, and exit 1 if a wrong mutant keeps its points."""
    raise typer.Exit(int(_mutate(_exercises(lessons)) > 0))


def _exercises(lessons: list[str] | None) -> list[tuple["LessonFolder", "Exercise"]]:
    """As the lessons stand now, built or not. Outside a course they are the shipped ones."""
    from autograder.lessons.folder import LessonFolder
    from autograder.lessons.script import edited_cells

    course = Course.find_or_bundled()
    folders = [LessonFolder(course, n, edited_cells(course, n)) for n in course.chosen(lessons)]
    if not any(folder.placed for folder in folders):
        raise CourseError("There is no exercise to test. `svm-course handout` tries assert cells.")
    return [(folder, exercise) for folder in folders for exercise in folder.exercises]


def _mutate(exercises: list[tuple["LessonFolder", "Exercise"]]) -> int:
    """Returns the number of survivors."""
    from autograder.lessons.mutation import mutate

    tallies = []
    for folder, exercise in exercises:
        tallies.append(tally := mutate(folder, exercise, secret="mutation"))
        typer.echo(f"{folder.name} {exercise.name}: {tally.caught} mutants lost points")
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
    return survivors


def _report(course: Course, built: "Built", verb: str = "Wrote") -> None:
    for path in built.stale:
        typer.echo(f"{verb}: {path.relative_to(course.root)}")
    for note in built.notes if built.stale else []:
        typer.echo(f"Note: {note}")
