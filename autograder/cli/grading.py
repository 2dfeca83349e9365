"""Commands that write and read the gradebook."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import HandedInLessons, named, progress, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()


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
    from autograder.grading import run
    from autograder.grading.results import read_results
    from autograder.reports.export import tally
    from autograder.submissions.enrolment import read_roster

    course = Course.find()
    names = named(course, lessons)
    roster = read_roster(course) if student else None
    students = {roster.find(name).id for name in student or [] if roster}
    summary = run.grade(
        course,
        names,
        students=students or None,
        force=force,
        sandbox=not no_sandbox,
        scheduler=scheduler,
        cell_seconds=cell_seconds,
        track=lambda verdicts, lesson, total: progress(verdicts, lesson, total, " notebooks"),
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
    results = [
        result for result in results if not students or students & {result.student, result.holder}
    ]
    for name in sorted({result.lesson for result in results}):
        lines.append(f"{name}: {tally(result for result in results if result.lesson == name)}.")
    for result in (result for result in results if result.status == "needs_review"):
        why = " ".join([result.notes[0], *result.instructor_notes])
        lines.append(f"Needs review: {result.student}, {result.lesson}: {why}")
    lines += [
        f"Not graded: submitted/{path} is not in a folder STUDENT/LESSON."
        for path in summary.survey.unplaced
    ]
    for line in [*lines, *summary.warnings]:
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
    _deliver(content, output)
    for message in messages if output or sheet or sys.stderr.isatty() else ():
        say(message, err=True)


@app.command()
def totals(
    lessons: HandedInLessons = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="LESSON=WEIGHT", help="Once for each lesson. Default: its points."),
    ] = None,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Count work that is overdue as 0.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: standard output.")
    ] = None,
) -> None:
    """Write the term's totals as CSV, one row for each student."""
    from autograder.reports.totals import parse_weights, term_totals

    course = Course.find()
    weights = parse_weights(course, weight or [])
    text, message = term_totals(course, named(course, lessons), weights, missing_as_zero)
    _deliver(text.encode("utf-8"), output)
    if output or sys.stderr.isatty():
        say(message, err=True)


def _deliver(content: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(content)
    else:
        typer.echo(content, nl=False)


def _shown(score: float | None) -> str:
    return "needs review" if score is None else f"{score:g}"
