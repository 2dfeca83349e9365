"""An instructor's changes to due dates, extensions and times of arrival."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook import history
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import (
    EVERY_LESSON,
    Deadline,
    apply_late_penalties,
    read_deadlines,
    save_deadline,
    save_extension,
)
from autograder.gradebook.entries import handed_in_by, save_timestamps
from autograder.gradebook.roster import Roster
from autograder.submissions.credit import holder_of
from autograder.submissions.records import CHANGED_FILE, read_arrival, read_records, write_timestamp
from autograder.times import find_zone, in_zone, is_zone_name, parse_time, stored

LONGEST_EXTENSION = timedelta(days=3650)


def set_deadline(
    course: Course, lesson: str, when: str | None, zone: str | None, percent_per_day: float | None
) -> Deadline:
    """Changes only what is given. `when` may be "none"."""
    old = read_deadlines(course)[lesson]
    deadline = replace(old, zone=find_zone(zone) if zone else old.zone)
    if when and when.casefold() == "none":
        deadline = replace(deadline, due=None)
    elif when:
        typed = parse_time(when)
        due = _instant(typed, deadline.zone)
        deadline = replace(deadline, due=due, is_absolute=typed.tzinfo is not None)
    elif zone and old.due and not old.is_absolute:
        typed = old.due.astimezone(old.zone).replace(tzinfo=None)
        deadline = replace(deadline, due=_instant(typed, deadline.zone))
    if percent_per_day is not None:
        if not 0 <= percent_per_day <= 100:
            raise CourseError("The penalty is a percentage per day, from 0 to 100.")
        deadline = replace(deadline, percent_per_day=percent_per_day)
    _save(course, lesson, deadline)
    return settle_times(course, [lesson])[lesson]


def _save(course: Course, lesson: str, deadline: Deadline) -> None:
    if not is_zone_name(str(deadline.zone)):
        raise CourseError(
            "This computer does not name its time zone. Give the one that your LMS shows, as in "
            f"`svm-course due {lesson} WHEN --timezone Europe/Berlin`."
        )
    save_deadline(course, lesson, deadline)


def grant_extension(
    course: Course, lesson: str, student: str, days: float | None, until: str | None
) -> Deadline:
    deadline = read_deadlines(course)[lesson]
    if deadline.due is None:
        raise CourseError(f"{lesson} has no due date to extend. Set one with `svm-course due`.")
    if (days is None) == (until is None):
        raise CourseError("Give either --days or --until. --days 0 takes an extension back.")
    typed = None if until is None else parse_time(until)
    _check_length((_instant(typed, deadline.zone) - deadline.due).days if typed else days or 0)
    # Saving it again gives a due date that was set in formgrader its zone.
    _save(course, lesson, deadline)
    save_extension(course, lesson, student, days or 0.0, typed)
    return settle_times(course, [lesson])[lesson]


def grant_allowance(course: Course, student: str, days: float) -> None:
    """For every lesson, also those that have no due date yet."""
    _check_length(days)
    save_extension(course, EVERY_LESSON, student, days, None)
    settle_times(course, [])


def _check_length(days: float) -> None:
    if not 0 <= days <= LONGEST_EXTENSION.days:
        raise CourseError("An extension must end after the due date, and within ten years.")


def set_received(course: Course, lesson: str, student: str, when: str) -> datetime:
    holder = holder_of(course, lesson, student)
    folder = course.submitted / holder / lesson
    if not folder.is_dir():
        raise CourseError(f"{student} has not handed in {lesson}.")
    typed, arrival = parse_time(when), read_arrival(folder)
    sent = _instant(typed, read_deadlines(course)[lesson].zone)
    if arrival.record:
        replace(arrival.record, received=typed.isoformat()).write(folder)
    write_timestamp(folder, sent)
    (folder / CHANGED_FILE).unlink(missing_ok=True)
    with open_gradebook(course) as db:
        if lesson in handed_in_by(db, holder):
            save_timestamps(db, lesson, {holder: sent})
        else:
            before = stored(arrival.sent) if arrival.sent else None
            history.record(db, holder, lesson, "time", before, stored(sent))
    settle_times(course, [lesson])
    return sent


def settle_times(course: Course, lessons: Iterable[str]) -> dict[str, Deadline]:
    """Brings timestamps and penalties up to date. An LMS's times are on the deadline's clocks."""
    deadlines = read_deadlines(course)
    with open_gradebook(course) as db:
        for lesson in lessons:
            zone = deadlines[lesson].zone
            times = {
                holder: sent
                for (holder, _), record in read_records(course, lesson).items()
                if (sent := record.stamp(course.submitted / holder / lesson, zone))
            }
            save_timestamps(db, lesson, times)
        apply_late_penalties(db, course, Roster(db, course))
    return deadlines


def _instant(time: datetime, zone: tzinfo) -> datetime:
    if in_zone(time, zone) != in_zone(time.replace(fold=1 - time.fold), zone):
        raise CourseError(
            f"The clocks change around {time:%Y-%m-%d %H:%M} in {zone}, so that time comes twice "
            "or not at all. Choose another time, or add its offset, as in +01:00."
        )
    return in_zone(time, zone)
