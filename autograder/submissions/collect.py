"""Takes an LMS's download, or a folder, into submitted/<student>/<lesson>/."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.deadlines import Lateness, read_deadlines
from autograder.gradebook.identities import Identified, Person, identify
from autograder.gradebook.names import could_be_one, squashed
from autograder.gradebook.roster import Roster, Student
from autograder.submissions.archives import open_download
from autograder.submissions.by_lesson import Collection, LessonSorter
from autograder.submissions.class_lists import read_class
from autograder.submissions.conventions import Download, sort_out
from autograder.submissions.enrolment import (
    adopt_named_groups,
    changing_roster,
    name_groups,
    read_roster,
    take_worksheet,
)
from autograder.submissions.filing import OLDER, LessonFiling
from autograder.submissions.lms_sheets import IF_GROUPS, MoodleSheet
from autograder.submissions.records import Arrival, Record, read_arrival
from autograder.submissions.schedule import settle_times
from autograder.submissions.unpacking import Unpacker

NAMESAKE = (
    "Each of these has a new id, although the class has somebody of that name. If it is the same "
    "person, give Moodle's worksheet with --sheet, or run `svm-course join ID OTHER`."
)
BY_NAME = "These were recognised by their names alone, each of which fits one student:"
NOT_REPLACED = (
    "What was collected before is the later work, and stays the one to grade. This copy is in "
    "attempts/. To grade it all the same, copy its notebook over the one in submitted/."
)
DRAFT = "These are drafts that were not submitted. Accept one with `svm-course received`:"
TIED = "Nothing says which download has the later work of these. Download it again:"
NO_TIME = (
    "These may be late and have no time, so their grades are not final. Enter each time with "
    "`svm-course received`, or for Moodle give the worksheet with --sheet:"
)
DROPPED = "These have dropped the course. Their work is kept, and is not graded:"
UNLISTED = "These are not in the worksheet, so they have no time. Download it again:"
NAMED_OTHERWISE = (
    "Canvas names these files after somebody else, as it does a group's. To give the grade to "
    "every member, run `svm-course groups LESSON --sheet FILE` with Canvas's list of the groups."
)

Tracker = Callable[[Iterable[Any]], Iterable[Any]]


def collect(
    course: Course,
    path: Path,
    lesson: str | None = None,
    worksheet: Path | None = None,
    lms: str | None = None,
    track: Tracker = iter,
) -> Collection:
    """`lesson` and `lms` say what the download is. The LMS's `worksheet` says who is in it."""
    source, submitted = path.resolve(), course.submitted.resolve()
    if submitted.is_relative_to(source) or source.is_relative_to(submitted):
        raise CourseError(f"{path} holds or lies in submitted/, which is graded as it is.")
    listed = read_class(worksheet, strictly=False) if worksheet else []
    with _scratch(course) as scratch:
        unpacker = Unpacker(course, scratch, lesson)
        known = _known_in_canvas(read_roster(course), listed)
        with open_download(path) as entries:
            download = sort_out(entries, course.lessons(), not path.is_dir(), lms, known)
            if not download.attempts:
                raise CourseError(
                    f"No file in {path} is named as {lms.title()} names them. Try without --lms."
                    if lms and lms != "folder"
                    else f"Found nobody's work in {path}. It should be an LMS's download, or hold "
                    "a folder, a notebook or a zip named after each student."
                )
            collection = Collection(download.lms)
            sheet = None
            if worksheet and "moodle" in (download.lms, listed[0].system):
                sheet = _add_worksheet(download, worksheet, collection)
            work = {
                lms_id: [unpacker.unpack(attempt) for attempt in attempts]
                for lms_id, attempts in track(download.attempts.items())
            }
        collection.unplaced += [(entry.path, "belongs to no student") for entry in download.unowned]
        sorter = LessonSorter(collection, list(unpacker.lessons), work, lesson)
        sorted_work = {key: found for key in work if (found := sorter.by_lesson(work[key]))}
        records = [work[key][-1].record for key in sorted_work]
        for record in records:
            record.download_lesson = sorter.assigned[-1]
        with changing_roster(course) as (db, roster):
            if sheet:
                _remark(collection, take_worksheet(db, roster, sheet, sorter.assigned))
            elif listed:
                _remark(collection, found_listed := identify(roster, listed))
                name_groups(roster, listed, found_listed.students)
            identified = identify(roster, [record.person for record in records])
            _remark(collection, identified)
        deadlines = read_deadlines(course)
        for student, by_lesson in zip(identified.students, sorted_work.values(), strict=True):
            for name, attempts in by_lesson.items():
                filing = LessonFiling(course, student, name, deadlines[name].zone, scratch)
                outcome = collection.outcomes[student, name] = filing.receive(attempts)
                if outcome == OLDER:
                    collection.remarks[NOT_REPLACED].append(f"{student}/{name}")
        adopt_named_groups(course)
        by_student = dict(zip(identified.students, records, strict=True))
        _remark_on_people(collection, read_roster(course), by_student, sorter.assigned[-1])
        # Work that is graded already may have gained a time, and with it a penalty.
        deadlines = settle_times(course, {name for _, name in collection.outcomes})
        for student, name in collection.outcomes:
            arrival = read_arrival(course.submitted / student / name)
            for remark in _remarks_on(arrival, arrival.lateness(deadlines[name], student)):
                collection.remarks[remark].append(student)
    return collection


def _known_in_canvas(roster: Roster, listed: list[Person]) -> set[str]:
    """The class's ids, and the names of its groups."""
    groups = {p.group for p in listed} | {
        name for named in roster.groups.values() for name in named
    }
    return {
        *(person.id for person in listed if person.system == "canvas"),
        *(user for student in roster.students.values() for user in student.known_in("canvas")),
        *(squashed(name) for name in groups if not name.isdigit()),
    }


def _remark(collection: Collection, identified: Identified) -> None:
    for remark, students in ((BY_NAME, identified.by_name), (NAMESAKE, identified.namesakes)):
        for student in students:
            collection.remarks[remark].append(student)


def _remarks_on(arrival: Arrival, lateness: Lateness) -> Iterator[str]:
    if record := arrival.record:
        yield from record.notes
        if record.is_draft and not record.received:
            yield DRAFT
        if record.is_tied:
            yield TIED
    if lateness.is_open:
        yield NO_TIME


def _remark_on_people(
    collection: Collection, roster: Roster, records: dict[str, Record], lesson: str
) -> None:
    groups = {*map(squashed, roster.groups[lesson])}
    for student, record in records.items():
        known = roster.students.get(student, Student(student))
        if known.dropped:
            collection.remarks[DROPPED].append(student)
        is_theirs = could_be_one(known.name, record.name)
        if record.lms == "canvas" and not is_theirs and squashed(record.name) not in groups:
            collection.remarks[NAMED_OTHERWISE].append(f"{student} ({record.name})")


@contextmanager
def _scratch(course: Course) -> Iterator[Path]:
    """An empty folder for one run at a time. What a killed run left in it is cleared away."""
    folder = course.private / "collecting"
    with FileLock(course.private / "collect.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def _add_worksheet(download: Download, path: Path, collection: Collection) -> MoodleSheet:
    if download.lms != "moodle":
        raise CourseError(f"{path} is Moodle's grading worksheet, and this is not from Moodle.")
    sheet = MoodleSheet(path)
    records = [attempts[-1].record for attempts in download.attempts.values()]
    if not any(map(sheet.authors, records)):
        raise CourseError(
            f"No participant in {path} matches this download. Is it the worksheet of another "
            f"assignment? {'' if sheet.groups else IF_GROUPS}".strip()
        )
    for record in records:
        authors = sheet.authors(record)
        if len(authors) == 1 and not authors[0].person.group:
            authors[0].person.name = authors[0].person.name or record.name
        rows = [listed.row for listed in authors]
        if not rows:
            collection.remarks[UNLISTED].append(record.name)
        if times := [time.isoformat() for time in map(sheet.sent, rows) if time]:
            record.sent = max(times)
        record.is_draft = bool(rows) and all(map(sheet.is_draft, rows))
    return sheet
