"""Commands for due dates, extensions and times of arrival."""

from typing import Annotated

import typer

from autograder.cli.shared import LessonArgument, StudentArgument, say
from autograder.course import Course
from autograder.errors import CourseError

app = typer.Typer()


@app.command()
def due(
    lesson: Annotated[str | None, typer.Argument(help="A lesson. Leave out for all.")] = None,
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
    from autograder.notebooks.lesson import Lesson
    from autograder.submissions.schedule import set_deadline
    from autograder.times import shown

    course = Course.find()
    name = course.lesson(lesson) if lesson else None
    if when or timezone or penalty:
        for changed in [name] if name else Lesson.load_all(course):
            set_deadline(course, changed, when, timezone, _percent(penalty) if penalty else None)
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
    lesson: Annotated[str, typer.Argument(help="A lesson, or `all` for a standing allowance.")],
    student: StudentArgument,
    days: Annotated[float | None, typer.Option(help="Days past the due date.")] = None,
    until: Annotated[str | None, typer.Option(help="The student's own due date.")] = None,
) -> None:
    """Give one student more time, before or after they hand in."""
    from autograder.submissions.enrolment import read_roster
    from autograder.submissions.schedule import grant_allowance, grant_extension
    from autograder.times import shown

    course = Course.find()
    student = read_roster(course).find(student).id
    if lesson.casefold() == "all":
        if days is None or until:
            raise CourseError("An allowance for all lessons takes --days. --days 0 takes it back.")
        grant_allowance(course, student, days)
        return say(f"{student} has {days:g} more day{'s' * (days != 1)} for every lesson.")
    lesson = course.lesson(lesson)
    deadline = grant_extension(course, lesson, student, days, until)
    say(f"{student} has until {shown(deadline.extended[student], deadline.zone)} for {lesson}.")


@app.command()
def received(
    lesson: LessonArgument,
    student: StudentArgument,
    when: Annotated[str, typer.Argument(help='As in "2027-01-16 09:30".')],
) -> None:
    """Record when one student handed in, where the LMS's download does not say."""
    from autograder.gradebook.deadlines import read_deadlines
    from autograder.submissions.enrolment import read_roster
    from autograder.submissions.schedule import set_received
    from autograder.times import shown

    course = Course.find()
    lesson, student = course.lesson(lesson), read_roster(course).find(student).id
    sent = set_received(course, lesson, student, when)
    deadline = read_deadlines(course)[lesson]
    days = deadline.days_late(student, sent)
    say(f"{student} handed in {lesson} on {shown(sent, deadline.zone)}. Days late: {days}.")
