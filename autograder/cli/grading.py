"""Commands that write and read the gradebook."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from autograder.cli.shared import HandedInLessons, named, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()
T = TypeVar("T")


class Format(StrEnum):
    csv = "csv"
    json = "json"
    canvas = "canvas"
    moodle = "moodle"


@app.command()
def grade(
    lessons: HandedInLessons = None,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. Can be repeated.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Also what has not changed.")] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run student code with all your own rights.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    cell_seconds: Annotated[
        float | None,
        typer.Option(min=0.1, metavar="SECONDS", help="CPU time for one statement. Default: 10."),
    ] = None,
) -> None:
    """Grade what is new or changed in submitted/."""
    from autograder.gradebook.roster import find_student
    from autograder.grading import run
    from autograder.grading.results import read_results
    from autograder.reports.export import tally

    course = Course.find()
    names = named(course, lessons)
    folders = {folder.name for folder in course.submitted.glob("*/")} if student else set()
    students = {name if name in folders else find_student(course, name) for name in student or []}
    summary = run.grade(
        course,
        names,
        students=students or None,
        force=force,
        sandbox=not no_sandbox,
        scheduler=scheduler,
        cell_seconds=cell_seconds,
        track=_progress,
        on_wait=lambda: typer.echo("Waiting for another run to finish.", err=True),
    )
    lines = [f"Graded {len(summary.graded)}; {summary.unchanged} unchanged."]
    if not (summary.graded or summary.unchanged):
        lines = ["There is nothing to grade in submitted/. Fill it with `svm-course collect`."]
    lines += [
        f"Moved: {move.student}, {move.lesson}: {_shown(move.before)} -> {_shown(move.after)}"
        for move in sorted(summary.moved, key=lambda move: (move.lesson, move.student))
    ]
    results = read_results(course, names, summary.survey)
    results = [result for result in results if not students or result.student in students]
    for name in sorted({result.lesson for result in results}):
        lines.append(f"{name}: {tally(result for result in results if result.lesson == name)}.")
    lines += [
        " ".join(
            [
                f"Needs review: {result.student}, {result.lesson}:",
                result.notes[0],
                *result.instructor_notes,
            ]
        )
        for result in results
        if result.status == "needs_review"
    ]
    lines += [
        f"Not graded: submitted/{path} is not in a folder STUDENT/LESSON."
        for path in summary.survey.unplaced
    ]
    for line in lines:
        say(line)


@app.command()
def export(
    lessons: HandedInLessons = None,
    kind: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Default: csv, or json for FILE.json."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: standard output.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The CSV that Canvas or Moodle exported."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The sheet's column to fill in.")
    ] = None,
) -> None:
    """Write the grades as CSV or JSON, or into a Canvas or Moodle sheet."""
    from autograder.grading.results import read_results
    from autograder.reports.export import as_csv, as_json, tally

    course = Course.find()
    names = named(course, lessons)
    if kind is None:
        kind = Format.json if output and output.suffix.lower() == ".json" else Format.csv
    if kind in (Format.canvas, Format.moodle):
        from autograder.reports.sheets import fill_sheet

        if sheet is None:
            raise CourseError(f"Give the sheet that {kind.title()} exported, with --sheet FILE.")
        filled = fill_sheet(course, kind.value, sheet, names, column)
        content, messages = filled.content, filled.messages
    elif sheet or column:
        raise CourseError("--sheet and --column go with --format canvas or --format moodle.")
    else:
        results = read_results(course, names)
        content = (as_json if kind is Format.json else as_csv)(results).encode("utf-8")
        messages = [f"Exported {tally(results)}."]
    if output:
        output.write_bytes(content)
    else:
        typer.echo(content, nl=False)
    if output or sheet or sys.stderr.isatty():
        typer.echo("\n".join(messages), err=True)


def _progress(items: Iterable[T], lesson: str, total: int) -> Iterable[T]:
    from tqdm import tqdm

    # A log gets a line now and then, where a terminal gets a moving bar.
    pause = 0.1 if sys.stderr.isatty() else 10
    return tqdm(items, lesson, total, unit=" notebooks", mininterval=pause, maxinterval=60)


def _shown(score: float | None) -> str:
    return "needs review" if score is None else f"{score:g}"
