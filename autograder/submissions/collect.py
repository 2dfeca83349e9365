"""Takes an LMS's download, or a folder, into submitted/<student>/<lesson>/."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.deadlines import read_deadlines
from autograder.gradebook.roster import lms_user_ids, save_students
from autograder.submissions.archives import open_download
from autograder.submissions.by_lesson import Collection, LessonSorter
from autograder.submissions.conventions import Download, sort_out
from autograder.submissions.filing import OLDER, LessonFiling
from autograder.submissions.identities import Identities
from autograder.submissions.lms_sheets import MoodleSheet
from autograder.submissions.records import Record, read_records
from autograder.submissions.schedule import settle_times
from autograder.submissions.unpacking import Unpacker

NAMESAKE = (
    "Moodle's download does not say which student of this name it is, so each has a new id. "
    "Grades still reach the right person. Collect with --sheet to match by email address."
)
NOT_REPLACED = "What was collected before stays the work to grade. This copy is in attempts/."


def collect(
    course: Course, path: Path, lesson: str | None = None, worksheet: Path | None = None
) -> Collection:
    """`lesson` says what the download is for. Moodle's `worksheet` adds times and emails."""
    source, submitted = path.resolve(), course.submitted.resolve()
    if submitted.is_relative_to(source) or source.is_relative_to(submitted):
        raise CourseError(f"{path} holds or lies in submitted/, which is graded as it is.")
    with _scratch(course) as scratch:
        unpacker = Unpacker(course, scratch, lesson)
        with open_download(path) as entries:
            download = sort_out(entries, course.lessons(), zipped=not path.is_dir())
            if not download.attempts:
                raise CourseError(
                    f"Found nobody's work in {path}. It should be an LMS's download, or hold a "
                    "folder, a notebook or a zip named after each student."
                )
            if worksheet:
                _add_worksheet(download, worksheet)
            work = {
                lms_id: [unpacker.unpack(attempt) for attempt in attempts]
                for lms_id, attempts in download.attempts.items()
            }
        collection = Collection(download.lms)
        collection.unplaced += [(entry.path, "belongs to no student") for entry in download.unowned]
        sorter = LessonSorter(collection, list(unpacker.lessons), work, lesson)
        sorted_work = {lms_id: sorter.by_lesson(attempts) for lms_id, attempts in work.items()}
        people = [work[lms_id][-1].record for lms_id in work if sorted_work[lms_id]]
        identities = Identities(read_records(course), lms_user_ids(course))
        students = identities.assign(people, sorter.assigned[-1])
        for student in identities.doubtful:
            collection.remarks[NAMESAKE].append(student)
        save_students(
            course,
            [
                (
                    students[p.lms_id],
                    p.name * (p.lms != "folder"),
                    p.email,
                    p.lms_id * (p.lms not in ("moodle", "folder")),
                )
                for p in people
            ],
        )
        deadlines = read_deadlines(course)
        for lms_id, student in students.items():
            for name, attempts in sorted_work[lms_id].items():
                place = LessonFiling(course, student, name, deadlines[name], scratch)
                outcome = collection.outcomes[student, name] = place.receive(attempts)
                record = Record.read(place.folder)
                if outcome == OLDER:
                    collection.remarks[NOT_REPLACED].append(f"{student}/{name}")
                for note in record.notes if record else ():
                    collection.remarks[note].append(student)
        # Work that is graded already may have gained a time, and with it a penalty.
        for name in {name for _, name in collection.outcomes}:
            settle_times(course, name)
    return collection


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


def _add_worksheet(download: Download, path: Path) -> None:
    if download.lms != "moodle":
        raise CourseError("--sheet takes Moodle's grading worksheet, and this is not from Moodle.")
    sheet = MoodleSheet(path)
    people = [person for person in sheet.people if person.lms_id in download.attempts]
    if not people:
        raise CourseError(f"{path} is the worksheet of another assignment: no participant matches.")
    for person in people:
        record = download.attempts[person.lms_id][-1].record
        record.email = person.email
        if sent := sheet.sent(person):
            record.sent = sent.isoformat()
