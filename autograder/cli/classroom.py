"""Commands between the LMS, the gradebook and the class."""

from collections import Counter
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.shared import HandedInLessons, named, progress, say
from autograder.course import Course

if TYPE_CHECKING:
    from autograder.submissions.by_lesson import Collection

app = typer.Typer()


class System(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"
    folder = "folder"


@app.command()
def collect(
    path: Annotated[Path, typer.Argument(exists=True, help="An LMS's zip, or a folder.")],
    lesson: Annotated[
        str | None, typer.Option(help="Take only this lesson. By default the notebooks say.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Moodle's grading worksheet, or Canvas's gradebook."
        ),
    ] = None,
    lms: Annotated[
        System | None,
        typer.Option(case_sensitive=False, help="Where it is from. By default the names say."),
    ] = None,
) -> None:
    """Take a download from Canvas, Moodle, Blackboard or Brightspace into submitted/."""
    from autograder.submissions.collect import collect

    course = Course.find()
    name = course.lesson(lesson) if lesson else None
    track = partial(progress, what="Reading", total=None, unit=" students", delay=2)
    _show_collection(collect(course, path, name, sheet, lms and lms.value, track))


def _show_collection(collection: "Collection") -> None:
    source = "plain folders" if collection.lms == "folder" else collection.lms.title()
    for lesson in sorted({lesson for _, lesson in collection.outcomes}):
        counts = Counter(o for (_, name), o in collection.outcomes.items() if name == lesson)
        details = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        say(f"{lesson}: collected {counts.total()} from {source} ({details}).")
    for remark, subjects in collection.remarks.items():
        say(remark)
        say(f"  {', '.join(subjects)}")
    if collection.unplaced:
        say(f"Could not place {len(collection.unplaced)}:")
        for path, why in collection.unplaced:
            say(f"  {path} {why}")


@app.command()
def feedback(lessons: HandedInLessons = None) -> None:
    """Write a page for each student, and the zip that Canvas or Moodle takes back."""
    from autograder.reports.feedback import write_feedback

    course = Course.find()
    for line in write_feedback(course, named(course, lessons)):
        say(line)


@app.command()
def report(
    lessons: HandedInLessons = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, report.html in the course.")
    ] = None,
) -> None:
    """Write one page on the class: scores, common mistakes, and who needs review."""
    from autograder.reports.report import write_report

    course = Course.find()
    page = write_report(course, named(course, lessons), output)
    say(f"Wrote {page}")


@app.command()
def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder to work in. By default, a temporary one.")
    ] = None,
) -> None:
    """Take a generated class from the LMS's zip to the report, offline."""
    from autograder.cli.demo import run_demo

    run_demo(folder, say)
