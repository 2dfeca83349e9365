"""One page for each student and lesson, where nbgrader keeps its own feedback."""

import re
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import read_answers, read_comments
from autograder.gradebook.marks_rubrics import Rubric, read_rubric
from autograder.gradebook.roster import Roster
from autograder.grading.marker_copy import shown_answer
from autograder.grading.results import Result, read_results
from autograder.markup import markdown
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import read_notebook
from autograder.notebooks.questions import questions
from autograder.reports.export import tally
from autograder.reports.render import render, title_of
from autograder.reports.uploads import HOW_TO_UPLOAD, write_upload
from autograder.submissions.records import SECRET_FILE, Record, write_timestamp
from autograder.times import shown


def results_by_lesson(course: Course, lessons: Sequence[str]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in read_results(course, lessons or None):
        grouped[result.lesson].append(result)
    if all(result.status == "missing" for results in grouped.values() for result in results):
        raise CourseError("Nothing was handed in. Run `svm-course collect` and `grade` first.")
    return dict(sorted(grouped.items()))


def feedback_page(course: Course, student: str, lesson: str) -> Path:
    return course.feedback / student / lesson / f"{lesson}.html"


def write_feedback(
    course: Course, lessons: Sequence[str] = (), students: Collection[str] | None = None
) -> list[str]:
    """Writes the pages, and for a whole class the zips. Returns what to tell the instructor."""
    messages = []
    for lesson, everyone in results_by_lesson(course, lessons).items():
        results = [result for result in everyone if result.status != "missing"]
        results = [result for result in results if students is None or result.student in students]
        _write_pages(course, Lesson.load(course, lesson), results)
        written = f"{len(results)} page{'s' * (len(results) != 1)}"
        messages.append(f"{lesson}: wrote {written} in {course.feedback}.")
        if not_final := [result for result in results if result.status != "graded"]:
            messages.append(f"  Pages with no final score: {tally(not_final)}.")
        if untimed := sum(r.status == "graded" and r.lateness.is_open for r in results):
            messages.append(f"  Pages that are not final until a time is recorded: {untimed}.")
        if students is None:
            messages += _write_uploads(course, lesson, results)
    return messages


def _write_pages(course: Course, lesson: Lesson, results: Iterable[Result]) -> None:
    asked = {question.name: question for question in questions(lesson)}
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    with open_gradebook(course) as db:
        roster = Roster(db, course)
        rubrics = {name: read_rubric(db, lesson.name, name) for name in asked}
        earned = {
            (answer.student, name): list(_earned(rubric, answer.judged))
            for name, rubric in rubrics.items()
            for answer in read_answers(db, lesson.name, name)
        }
        for holder, name, comment in read_comments(db, lesson.name):
            comments[holder][name] = comment
    shared = {"title": title_of(lesson), "asked": asked, "texts": _as_released(course, lesson)}
    for result in results:
        lateness = result.lateness
        html = render(
            "feedback.html",
            **shared,
            result=result,
            rubrics={name: earned.get((result.holder, name), []) for name in asked},
            comments=comments[result.holder],
            shown_answer=partial(shown_answer, course, result.holder, lesson.name),
            sent=lateness.sent and shown(lateness.sent, lateness.zone),
            due=lateness.due and shown(lateness.due, lateness.zone),
        )
        page = feedback_page(course, result.student, lesson.name)
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_bytes(html)
        # `nbgrader release_feedback` looks for these two beside the page.
        if lateness.sent:
            write_timestamp(page.parent, lateness.sent)
        # A group's members each have their own, whoever's copy was graded.
        for name in sorted(roster.ids_of(result.student), key=lambda name: name == result.holder):
            if (secret := course.submitted / name / lesson.name / SECRET_FILE).is_file():
                shutil.copyfile(secret, page.with_name(SECRET_FILE))


def _earned(rubric: Rubric, judged: dict[str, bool]) -> Iterator[tuple[str, float, bool]]:
    """The student's wording of each line, its points, and whether it was given."""
    for number, (key, line) in enumerate(rubric.items(), 1):
        if line.points < 0 and judged.get(key):
            yield line.feedback or "A deduction", line.points, True
        elif line.points > 0 and key in judged:
            yield line.feedback or f"Part {number} of the answer", line.points, judged[key]


def _as_released(course: Course, lesson: Lesson) -> dict[str, str]:
    """Each question as HTML, with only the lines that students have had in the release."""
    path = course.release_notebook(lesson.name)
    released = "\n".join(cell.source for cell in read_notebook(path)) if path.is_file() else None
    texts: dict[str, str] = {}
    for question in questions(lesson):
        lines = [line for line in question.text.split("\n") if released is None or line in released]
        without_heading = re.sub(r"^\s*#+ .*\n", "", "\n".join(lines))
        texts[question.name] = markdown(without_heading, "author", question.attachments)
    return texts


def _write_uploads(course: Course, lesson: str, results: Iterable[Result]) -> Iterator[str]:
    uploads: dict[str, dict[str, tuple[Record, Path]]] = defaultdict(dict)
    by_hand = []
    for result in results:
        if (record := result.record) and record.lms in HOW_TO_UPLOAD:
            if record.upload_prefix and record.download_lesson:
                # A group's members share a prefix, and the LMS passes one page on to them all.
                page = feedback_page(course, result.student, lesson)
                uploads[record.lms].setdefault(record.upload_prefix, (record, page))
            else:
                by_hand.append(result.student)
    for lms, pages in uploads.items():
        archive = course.feedback / f"{lesson}-{lms}.zip"
        write_upload(archive, list(pages.values()))
        yield from (f"  For {lms.title()}: {archive}", f"  {HOW_TO_UPLOAD[lms]}")
    if by_hand:
        yield f"  Not in the zip, having no file in this assignment: {', '.join(by_hand)}"
