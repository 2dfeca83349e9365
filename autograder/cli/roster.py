"""Commands for who is in the class, and who works with whom."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.shared import HandedInLessons, LessonArgument, StudentArgument, named, say
from autograder.course import Course
from autograder.errors import CourseError

if TYPE_CHECKING:
    from autograder.gradebook.identities import Identified

app = typer.Typer()


@app.command()
def roster(
    sheet: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="The LMS's sheet, or a list. Leave out to see the class.",
        ),
    ] = None,
) -> None:
    """Take the class from an LMS's sheet or a plain list, or show it."""
    from autograder.submissions.class_lists import read_class
    from autograder.submissions.enrolment import enrol

    course = Course.find()
    if sheet is None:
        return _show_class(course)
    people = read_class(sheet)
    found, absent = enrol(course, people)
    say(f"{len(set(found.students))} students are in {sheet.name}, {len(found.added)} of them new.")
    if sections := Counter(person.section for person in people if person.section):
        say(f"Sections: {', '.join(f'{name} ({n})' for name, n in sorted(sections.items()))}.")
    _show_doubts(found)
    if absent:
        say("Not in it, and still in the class until you `svm-course drop` or `join` them:")
        say(f"  {' '.join(student.id for student in absent)}")
    if any(person.group for person in people):
        say("Its groups share a grade where the LMS names the work after them. To have them share")
        say(f"  one in any case, run `svm-course groups LESSON --sheet {sheet}`.")


def _show_class(course: Course) -> None:
    from autograder.gradebook.database import open_gradebook
    from autograder.gradebook.deadlines import standing_allowances
    from autograder.gradebook.roster import Roster

    with open_gradebook(course) as db:
        everyone = Roster(db, course)
        allowances = standing_allowances(db, everyone)
    students = [*everyone.enrolled(), *(s for s in everyone.students.values() if s.dropped)]
    if not students:
        say("The class is empty. Give `svm-course roster` the LMS's sheet, or a list.")
    rows = [
        [
            *(student.id, student.name, student.email, student.section),
            f"{allowances[student.id]:g} more days" if student.id in allowances else "",
            "dropped" * student.dropped,
        ]
        for student in students
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        say("  ".join(cells).rstrip())


def _show_doubts(found: "Identified") -> None:
    if found.by_name:
        say(f"Recognised by their names alone: {', '.join(found.by_name)}.")
    if found.namesakes:
        say(f"New, although the class has somebody of that name: {', '.join(found.namesakes)}.")
        say("  If it is the same person, run `svm-course join ID OTHER`.")


@app.command()
def drop(
    students: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    undo: Annotated[bool, typer.Option("--undo", help="Take them back into the class.")] = False,
) -> None:
    """Leave students out of grading, reports and exports. Their work and marks are kept."""
    from autograder.submissions.enrolment import drop

    for student in drop(Course.find(), students, dropped=not undo):
        say(f"{student.id} is back in the class." if undo else f"{student.id} has dropped.")


@app.command()
def join(
    student: Annotated[str, typer.Argument(help="The id to keep.")],
    other: Annotated[str, typer.Argument(help="The same person's other id.")],
) -> None:
    """Make one student of two ids, with the work and marks of both."""
    from autograder.submissions.enrolment import join

    kept, gone = join(Course.find(), student, other)
    say(f"{gone} is {kept} from now on.")


@app.command()
def groups(
    lessons: Annotated[list[str], typer.Argument(metavar="LESSON...", help="Or `all`.")],
    sheet: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Canvas's groups, or a list with groups."),
    ] = None,
    none: Annotated[bool, typer.Option("--none", help="Each student hands in alone.")] = False,
) -> None:
    """Set or show the groups that hand in a lesson together and share its grade."""
    from autograder.submissions.class_lists import read_class
    from autograder.submissions.enrolment import read_roster, set_groups

    course = Course.find()
    names = course.chosen(None if lessons == ["all"] else lessons)
    if sheet and none:
        raise CourseError("Give either --sheet or --none.")
    if sheet or none:
        found = set_groups(course, names, read_class(sheet) if sheet else None)
        _show_doubts(found)
        if found.added:
            say(f"New to the class: {', '.join(found.added)}.")
    everyone = read_roster(course)
    for lesson in names:
        say(f"{lesson}:" if everyone.groups[lesson] else f"{lesson} has no groups.")
        for name, members in sorted(everyone.groups[lesson].items()):
            say(f"  {name}: {', '.join(sorted(members))}")


@app.command()
def choose(
    lesson: LessonArgument,
    holder: Annotated[str, typer.Argument(metavar="ID", help="Its folder's name in submitted/.")],
) -> None:
    """Say which copy counts, where a group or a person has handed in different ones."""
    from autograder.gradebook.database import open_gradebook
    from autograder.gradebook.entries import choose_copy
    from autograder.submissions.enrolment import read_roster

    course = Course.find()
    lesson = course.lesson(lesson)
    if holder not in (folder.name for folder in course.submitted.glob("*/")):
        holder = read_roster(course).find(holder).id
    if not (course.submitted / holder / lesson).is_dir():
        raise CourseError(f"There is no work in submitted/{holder}/{lesson}.")
    with open_gradebook(course) as db:
        choose_copy(db, lesson, holder)
    say(f"The copy of {lesson} under {holder} counts. Run `svm-course grade`.")


@app.command()
def history(student: StudentArgument, lessons: HandedInLessons = None) -> None:
    """Show each change to a student's marks, times and extensions: when, and by whom."""
    from autograder.reports.changes import describe_changes
    from autograder.submissions.enrolment import read_roster

    course = Course.find()
    for line in describe_changes(course, read_roster(course).find(student), named(course, lessons)):
        say(line)
