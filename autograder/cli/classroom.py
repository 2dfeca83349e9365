"""Commands between the LMS, the gradebook and the class."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.course import Course
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.lms.sorting import Collection

app = typer.Typer()

LessonArgument = Annotated[str, typer.Argument(help="A lesson's name or number.")]
Lessons = Annotated[
    list[str] | None, typer.Argument(help="Lessons. By default, all that were handed in.")
]
Student = Annotated[str, typer.Argument(help="A student's id, LMS id, email address or full name.")]


@app.command()
def collect(
    path: Annotated[Path, typer.Argument(exists=True, help="An LMS's zip, or a folder.")],
    lesson: Annotated[
        str | None, typer.Option(help="Take only this lesson. By default the notebooks say.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Moodle's grading worksheet, for times and emails."
        ),
    ] = None,
) -> None:
    """Take a download from Canvas, Moodle, Blackboard or Brightspace into submitted/."""
    from autograder.lms.collect import collect

    course = Course.find()
    _show_collection(collect(course, path, course.lesson(lesson) if lesson else None, sheet))


def _show_collection(collection: "Collection") -> None:
    source = "plain folders" if collection.lms == "folder" else collection.lms.title()
    for lesson in sorted({lesson for _, lesson in collection.outcomes}):
        counts = Counter(o for (_, name), o in collection.outcomes.items() if name == lesson)
        details = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        _say(f"{lesson}: collected {counts.total()} from {source} ({details}).")
    for remark, subjects in collection.remarks.items():
        _say(remark)
        _say(f"  {', '.join(subjects)}")
    if collection.unplaced:
        _say(f"Could not place {len(collection.unplaced)}:")
        for path, why in collection.unplaced:
            _say(f"  {path} {why}")


def _say(line: str) -> None:
    """Students name the files, so control characters are kept from the terminal."""
    typer.echo("".join(c if c.isprintable() else " " for c in line))


@app.command()
def due(
    lesson: Annotated[str | None, typer.Argument(help="A lesson. Leave out to list all.")] = None,
    when: Annotated[str | None, typer.Argument(help='As in "2027-01-15 23:59", or none.')] = None,
    timezone: Annotated[
        str | None,
        typer.Option(help="The zone that your LMS shows, as in Europe/Berlin. It is remembered."),
    ] = None,
    penalty: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Percent of full marks lost for each day begun."),
    ] = None,
) -> None:
    """Set or show due dates and late penalties."""
    from autograder.deadlines import read_deadlines
    from autograder.lms.schedule import set_deadline
    from autograder.times import shown

    course = Course.find()
    name = course.lesson(lesson) if lesson else None
    if when or timezone or penalty:
        if name is None:
            raise CourseError("Name the lesson, as in `svm-course due 02 2027-01-15`.")
        set_deadline(course, name, when, timezone, _percent(penalty) if penalty else None)
    for listed, deadline in read_deadlines(course).items():
        if name not in (None, listed):
            continue
        if deadline.due is None:
            _say(f"{listed} has no due date.")
            continue
        rate = deadline.percent_per_day
        cost = f"{rate:g}% of full marks for each day begun" if rate else "nothing"
        when_due = f"{shown(deadline.due, deadline.zone)} ({deadline.zone})"
        _say(f"{listed} is due {when_due}. Late work loses {cost}.")
        for student, extended in sorted(deadline.extended.items()):
            if extended != deadline.due:
                _say(f"  {student} has until {shown(extended, deadline.zone)}.")


def _percent(text: str) -> float:
    try:
        return float(text.removesuffix("%").replace(",", "."))
    except ValueError as error:
        raise CourseError(f"--penalty takes a percentage such as 10, not {text!r}.") from error


@app.command()
def extend(
    lesson: LessonArgument,
    student: Student,
    days: Annotated[float | None, typer.Option(help="Days past the due date.")] = None,
    until: Annotated[str | None, typer.Option(help="The student's own due date.")] = None,
) -> None:
    """Give one student more time, before or after they hand in."""
    from autograder.lms.roster import find_student
    from autograder.lms.schedule import grant_extension
    from autograder.times import shown

    course = Course.find()
    lesson, student = course.lesson(lesson), find_student(course, student)
    deadline = grant_extension(course, lesson, student, days, until)
    _say(f"{student} has until {shown(deadline.extended[student], deadline.zone)} for {lesson}.")


@app.command()
def received(
    lesson: LessonArgument,
    student: Student,
    when: Annotated[str, typer.Argument(help='As in "2027-01-16 09:30".')],
) -> None:
    """Record when one student handed in, where the LMS's download does not say."""
    from autograder.deadlines import read_deadlines
    from autograder.lms.roster import find_student
    from autograder.lms.schedule import set_received
    from autograder.times import shown

    course = Course.find()
    lesson, student = course.lesson(lesson), find_student(course, student)
    sent = set_received(course, lesson, student, when)
    deadline = read_deadlines(course)[lesson]
    days = deadline.days_late(student, sent)
    _say(f"{student} handed in {lesson} on {shown(sent, deadline.zone)}. Days late: {days}.")


@app.command()
def feedback(lessons: Lessons = None) -> None:
    """Write a page for each student, and the zip that Canvas or Moodle takes back."""
    from autograder.pages.feedback import write_feedback

    course = Course.find()
    for line in write_feedback(course, [course.lesson(name) for name in lessons or ()]):
        _say(line)


@app.command()
def report(
    lessons: Lessons = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, report.html in the course.")
    ] = None,
) -> None:
    """Write one page on the class: scores, common mistakes, and who needs review."""
    from autograder.pages.report import write_report

    course = Course.find()
    page = write_report(course, [course.lesson(name) for name in lessons or ()], output)
    _say(f"Wrote {page}")


@app.command()
def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder to work in. By default, a temporary one.")
    ] = None,
) -> None:
    """Take a generated class from the LMS's zip to the report, offline."""
    from autograder.demo import run_demo

    run_demo(folder, _say)
