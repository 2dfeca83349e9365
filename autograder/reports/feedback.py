"""One page for each student and lesson, where nbgrader keeps its own feedback."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.deadlines import Deadline, read_deadlines
from autograder.grading.exercise_result import ExerciseResult
from autograder.grading.results import Result, read_results
from autograder.notebooks.lesson import Lesson
from autograder.reports.export import tally
from autograder.reports.render import render, title_of
from autograder.reports.uploads import HOW_TO_UPLOAD, write_upload
from autograder.submissions.records import Record, read_records, write_timestamp
from autograder.times import in_zone, shown


def results_by_lesson(course: Course, lessons: Sequence[str]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in read_results(course, lessons or None):
        grouped[result.lesson].append(result)
    if all(result.status == "missing" for results in grouped.values() for result in results):
        raise CourseError("Nothing was handed in. Run `svm-course collect` and `grade` first.")
    return dict(sorted(grouped.items()))


def feedback_page(course: Course, student: str, lesson: str) -> Path:
    return course.feedback / student / lesson / f"{lesson}.html"


def write_feedback(course: Course, lessons: Sequence[str] = ()) -> list[str]:
    """Writes the pages and the zips for the LMS. Returns what to tell the instructor."""
    messages = []
    for lesson, results in results_by_lesson(course, lessons).items():
        messages += _write_lesson(course, lesson, [r for r in results if r.status != "missing"])
    return messages


def _write_lesson(course: Course, lesson: str, results: list[Result]) -> list[str]:
    title = title_of(Lesson.load(course, lesson))
    deadline, records = read_deadlines(course)[lesson], read_records(course, lesson)
    uploads = defaultdict(list)
    by_hand = []
    for result in results:
        record = records.get((result.student, lesson))
        page = feedback_page(course, result.student, lesson)
        _write_page(page, result, title, deadline, record)
        if record and record.lms in HOW_TO_UPLOAD:
            if record.upload_prefix and record.download_lesson:
                uploads[record.lms].append((record, page))
            else:
                by_hand.append(result.student)
    written = f"{len(results)} page{'s' * (len(results) != 1)}"
    messages = [f"{lesson}: wrote {written} in {course.feedback}."]
    if not_final := [result for result in results if result.status != "graded"]:
        messages.append(f"  Pages with no final score: {tally(not_final)}.")
    for lms, pages in uploads.items():
        archive = course.feedback / f"{lesson}-{lms}.zip"
        write_upload(archive, pages)
        messages += [f"  For {lms.title()}: {archive}", f"  {HOW_TO_UPLOAD[lms]}"]
    if by_hand:
        messages.append(
            f"  Not in the zip, having no file in this assignment: {', '.join(by_hand)}"
        )
    return messages


def _write_page(
    page: Path, result: Result, title: str, deadline: Deadline, record: Record | None
) -> None:
    sent = in_zone(result.timestamp, UTC) if result.timestamp else None
    due = deadline.due_for(result.student)
    html = render(
        "feedback.html",
        result=result,
        title=title,
        diagnosis=_diagnosis,
        without_heading=_without_heading,
        final=result.is_final,
        sent=sent and shown(sent, deadline.zone),
        due=due and shown(due, deadline.zone),
        days_late=deadline.days_late(result.student, sent),
    )
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_bytes(html)
    if sent:
        # `nbgrader release_feedback` finds the submission by this.
        write_timestamp(page.parent, sent)


def _diagnosis(exercise: ExerciseResult) -> tuple[list[str], str]:
    """What went wrong, and the case that shows it. The card's heading has the score already."""
    text = re.sub(rf"^{re.escape(exercise.name)}: .* (points?|yet)\.\n?", "", exercise.feedback)
    sentences, *example = re.split(r"(?m)^(?=.* case that fails: )", text, maxsplit=1)
    return sentences.splitlines() or ["Not attempted."] * (not exercise.attempted), "".join(example)


def _without_heading(question: str) -> str:
    return re.sub(r"^\s*#+ .*\n", "", question)
