"""What nbgrader_config.py plugs into nbgrader's own commands and into formgrader."""

import fnmatch
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import SaveCells
from traitlets import Bool, Float, Unicode
from traitlets.config import Configurable

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import connect, register
from autograder.gradebook.roster import Roster
from autograder.grading.results import read_results
from autograder.notebooks.lesson import Lesson
from autograder.reports.export import csv_text, tally
from autograder.reports.feedback import write_feedback
from autograder.submissions.enrolment import read_roster

EXPORT_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
)
_stock_autograde = Autograde.start
_stock_feedback = GenerateFeedback.start
_stock_source_search = GenerateAssignment.init_notebooks


class CourseEngine(Configurable):
    enabled = Bool(False, help="Whether `nbgrader autograde` runs `svm-course grade`.", config=True)
    sandbox = Bool(True, help="False runs student code with all your own rights.", config=True)
    scheduler = Unicode("", help="The address of a Dask scheduler to run on.", config=True)
    cell_seconds = Float(10, help="CPU time for one statement. `grade` reads it too.", config=True)


def install() -> None:
    """nbgrader has no setting for these steps, which come before any preprocessor runs.

    Another course that is served by the same process keeps the stock behaviour.
    """
    Autograde.start = _autograde
    GenerateFeedback.start = _generate_feedback
    GenerateAssignment.init_notebooks = _find_sources


def _autograde(converter: Autograde) -> None:
    engine = CourseEngine(parent=converter)
    if not engine.enabled:
        return _stock_autograde(converter)
    try:
        course = course_of(converter.coursedir)
        arguments = chosen_lessons(course, converter.coursedir)
        roster = read_roster(course)
        everyone = (roster.owner(folder.name) for folder in course.submitted.glob("*/"))
        students = chosen_students(everyone, converter.coursedir, roster) or ()
        arguments += [f"--student={student}" for student in sorted(students)]
    except CourseError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error
    arguments += ["--force"] * converter.force + ["--no-sandbox"] * (not engine.sandbox)
    arguments += [f"--scheduler={engine.scheduler}"] * bool(engine.scheduler)
    # In a process of its own, so that a long-lived formgrader never grades with outdated checks.
    with subprocess.Popen(
        [sys.executable, "-X", "utf8", "-m", "autograder", "grade", *arguments],
        cwd=course.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        for line in filter(None, map(str.strip, process.stdout or [])):
            converter.log.info("%s", line)
    if process.returncode:
        raise NbGraderException("Grading stopped. The log says why.")


def course_of(folders: CourseDirectory) -> Course:
    course = Course(Path(folders.root).resolve())
    if _gradebook_path(folders.db_url).resolve() != course.gradebook.resolve():
        raise CourseError(f"Grades are kept in {course.gradebook}: leave `db_url` as it is.")
    return course


def _gradebook_path(url: str) -> Path:
    return Path(url.removeprefix("sqlite:///"))


def chosen_lessons(course: Course, folders: CourseDirectory) -> list[str]:
    lesson = folders.assignment_id
    return _matching(course.lessons(), lesson) or [course.lesson(lesson)]


def chosen_students(
    everyone: Iterable[str], folders: CourseDirectory, roster: Roster | None = None
) -> set[str] | None:
    """None stands for the whole class. With a roster, a login stands for its student."""
    student_of = roster.login_finder() if roster else str
    pattern = student_of(folders.student_id or "*")
    if pattern == "*" and not folders.student_id_exclude:
        return None
    excluded = map(student_of, folders.student_id_exclude.split(","))
    students = {*_matching(list(everyone), pattern)} - {*excluded}
    if not students:
        raise CourseError(f"No student with work in this course matches {pattern!r}.")
    return students


def _matching(names: list[str], pattern: str) -> list[str]:
    """`bob[1]` is a name before it is a pattern."""
    return [pattern] if pattern in names else fnmatch.filter(names, pattern)


def _generate_feedback(converter: GenerateFeedback) -> None:
    """The pages of `svm-course feedback`. They are always written afresh."""
    if not CourseEngine(parent=converter).enabled:
        return _stock_feedback(converter)
    try:
        course = course_of(converter.coursedir)
        lessons = chosen_lessons(course, converter.coursedir)
        results = read_results(course, lessons)
        everyone = {name for result in results for name in (result.student, result.holder)}
        students = chosen_students(everyone, converter.coursedir, read_roster(course))
        if students and converter.coursedir.student_id in students:
            students |= {result.student for result in results if result.holder in students}
        for line in write_feedback(course, lessons, students):
            converter.log.info("%s", line)
    except CourseError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error


def _find_sources(converter: GenerateAssignment) -> None:
    """A name with brackets is that lesson's, before it is a pattern."""
    name = converter.coursedir.assignment_id
    folder = converter._format_source(name, ".")
    if CourseEngine(parent=converter).enabled and "[" in name and os.path.isdir(folder):
        converter.assignments = {folder: [os.path.join(folder, f"{name}.ipynb")]}
    else:
        _stock_source_search(converter)


class SaveChangedCells(SaveCells):
    """Lets a lesson gain or lose cells after grading has begun."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        names = resources["nbgrader"]
        if names["notebook"] == names["assignment"] and names["db_url"].startswith("sqlite:///"):
            with connect(_gradebook_path(names["db_url"])) as db:
                register(db, Lesson.parse(names["assignment"], nb))
        return super().preprocess(nb, resources)


class CsvExport(ExportPlugin):
    """nbgrader's columns and a status. Work that has no score gets an empty cell."""

    def export(self, gradebook: Gradebook) -> None:
        course = course_of(self.parent.coursedir)
        due = {assignment.name: assignment.duedate for assignment in gradebook.assignments}
        people = {s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students}
        students = set(map(str, self.student))
        results = read_results(course, [course.lesson(str(name)) for name in self.assignment])
        results = [result for result in results if not students or result.student in students]
        rows = (
            [
                *(result.lesson, due.get(result.lesson), result.timestamp, result.student),
                *people.get(result.student, ("", "", "")),
                None if result.score is None else result.raw_score,
                *(result.late_penalty, result.score, result.max_score, result.status),
            ]
            for result in results
        )
        destination = Path(self.to or "grades.csv")
        destination.write_bytes(csv_text(EXPORT_COLUMNS, rows).encode("utf-8"))
        self.log.info("Exported to %s: %s", destination, tally(results))
