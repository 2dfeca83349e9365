"""Commands for due dates, extensions and times of arrival."""

from typing import Annotated

import typer

from autograder.cli.shared import LessonArgument, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()

Student = Annotated[str, typer.Argument(help="A student's id, LMS id, email address or full name.")]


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
    from autograder.gradebook.deadlines import read_deadlines
    from autograder.submissions.schedule import set_deadline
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
            say(f"{listed} has no due date.")
            continue
        rate = deadline.percent_per_day
        cost = f"{rate:g}% of full marks for each day begun" if rate else "nothing"
        when_due = f"{shown(deadline.due, deadline.zone)} ({deadline.zone})"
        say(f"{listed} is due {when_due}. Late work loses {cost}.")
        for student, extended in sorted(deadline.extended.items()):
            if extended != deadline.due:
                say(f"  {student} has until {shown(extended, deadline.zone)}.")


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
    from autograder.gradebook.roster import find_student
    from autograder.submissions.schedule import grant_extension
    from autograder.times import shown

    course = Course.find()
    lesson, student = course.lesson(lesson), find_student(course, student)
    deadline = grant_extension(course, lesson, student, days, until)
    say(f"{student} has until {shown(deadline.extended[student], deadline.zone)} for {lesson}.")


@app.command()
def received(
    lesson: LessonArgument,
    student: Student,
    when: Annotated[str, typer.Argument(help='As in "2027-01-16 09:30".')],
) -> None:
    """Record when one student handed in, where the LMS's download does not say."""
    from autograder.gradebook.deadlines import read_deadlines
    from autograder.gradebook.roster import find_student
    from autograder.submissions.schedule import set_received
    from autograder.times import shown

    course = Course.find()
    lesson, student = course.lesson(lesson), find_student(course, student)
    sent = set_received(course, lesson, student, when)
    deadline = read_deadlines(course)[lesson]
    days = deadline.days_late(student, sent)
    say(f"{student} handed in {lesson} on {shown(sent, deadline.zone)}. Days late: {days}.")
