"""An instructor's changes to due dates, extensions and times of arrival."""

from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook import deadlines
from autograder.gradebook.deadlines import Deadline, apply_late_penalties, read_deadlines
from autograder.submissions.records import Record, read_records, write_timestamp
from autograder.times import find_zone, in_zone, parse_time

LONGEST_EXTENSION = timedelta(days=3650)


def set_deadline(
    course: Course, lesson: str, when: str | None, zone: str | None, percent_per_day: float | None
) -> Deadline:
    """Changes only what is given. `when` may be "none"."""
    deadline = read_deadlines(course)[lesson]
    if zone:
        deadline = replace(deadline, zone=find_zone(zone))
    if when:
        due = None if when.casefold() == "none" else _instant(when, deadline.zone)
        deadline = replace(deadline, due=due)
    if percent_per_day is not None:
        if not 0 <= percent_per_day <= 100:
            raise CourseError("The penalty is a percentage per day, from 0 to 100.")
        deadline = replace(deadline, percent_per_day=percent_per_day)
    deadlines.save_deadline(course, lesson, deadline)
    return settle_times(course, lesson)


def grant_extension(
    course: Course, lesson: str, student: str, days: float | None, until: str | None
) -> Deadline:
    deadline = read_deadlines(course)[lesson]
    if deadline.due is None:
        raise CourseError(f"{lesson} has no due date to extend. Set one with `svm-course due`.")
    if (days is None) == (until is None):
        raise CourseError("Give either --days or --until. --days 0 takes an extension back.")
    moved = _instant(until, deadline.zone) if until else None
    if not 0 <= ((moved - deadline.due).days if moved else days or 0) <= LONGEST_EXTENSION.days:
        raise CourseError("An extension must end after the due date, and within ten years.")
    # Saving it again gives a due date that was set in formgrader its zone.
    deadlines.save_deadline(course, lesson, deadline)
    deadlines.save_extension(course, lesson, student, days or 0.0, moved)
    return settle_times(course, lesson)


def set_received(course: Course, lesson: str, student: str, when: str) -> datetime:
    folder = course.submitted / student / lesson
    if not folder.is_dir():
        raise CourseError(f"{student} has not handed in {lesson}.")
    sent = _instant(when, read_deadlines(course)[lesson].zone)
    if record := Record.read(folder):
        replace(record, sent=sent.isoformat()).write(folder)
    write_timestamp(folder, sent)
    deadlines.save_times(course, lesson, {student: sent})
    settle_times(course, lesson)
    return sent


def settle_times(course: Course, lesson: str) -> Deadline:
    """Brings timestamps and penalties up to date. An LMS's times are on the deadline's clocks."""
    deadline = read_deadlines(course)[lesson]
    times = {
        student: sent
        for (student, _), record in read_records(course, lesson).items()
        if (sent := record.stamp(course.submitted / student / lesson, deadline.zone))
    }
    deadlines.save_times(course, lesson, times)
    apply_late_penalties(course)
    return deadline


def _instant(text: str, zone: tzinfo) -> datetime:
    time = parse_time(text)
    if in_zone(time, zone) != in_zone(time.replace(fold=1), zone):
        raise CourseError(
            f"The clocks change around {text} in {zone}, so that time comes twice or not at all. "
            "Choose another time, or add its offset, as in +01:00."
        )
    return in_zone(time, zone)
