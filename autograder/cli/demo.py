"""Takes a generated class from a Canvas download to the report."""

import csv
import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from autograder.cli.shared import as_typed
from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import has_sandbox
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import Marking, read_answers, save_marking
from autograder.gradebook.marks_rubrics import follow_lesson, prices, read_rubric
from autograder.grading.results import read_results
from autograder.grading.run import grade
from autograder.lessons.samples import Sample, generate_class
from autograder.lessons.workspace import init_course
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import questions
from autograder.reports.export import tally
from autograder.reports.feedback import feedback_page, write_feedback
from autograder.reports.report import write_report
from autograder.reports.sheets import fill_sheet
from autograder.submissions.class_lists import read_class
from autograder.submissions.collect import collect
from autograder.submissions.enrolment import enrol
from autograder.submissions.schedule import set_deadline, set_received

LESSON = Course.bundled().lessons()[0]
STUDENTS = 30
FIRST_CANVAS_ID = 1001
COMMENT = "A generated comment. Say *why*, and try it on a small example such as $x = (1, 2)$."


def run_demo(folder: Path | None, say: Callable[[str], None]) -> None:
    folder = folder or Path(tempfile.mkdtemp(prefix="svm-course-demo-"))
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(
            f"{folder} is not empty. The demo makes up students, so give a new folder."
        )
    course = init_course(folder)
    download, sheet = course.root / "submissions.zip", course.root / "gradebook.csv"

    say(f"1. Generating {STUDENTS} sample students, with mistakes and accidents, for {LESSON}.")
    samples = generate_class(course, LESSON, STUDENTS)
    write_zip(download, _with_upload_accidents(samples))
    write_canvas_sheet(sheet, LESSON, STUDENTS)
    set_deadline(course, LESSON, "2025-01-15 23:59", "UTC", 10)

    enrol(course, read_class(sheet))
    collection = collect(course, download)
    students = sorted(student for student, _ in collection.outcomes)
    say(f"2. collect: {len(students)} students, and {len(collection.unplaced)} file not placed.")
    set_received(course, LESSON, students[0], "2025-01-16 09:30")

    # The code to be run is the course's own, so it is safe without a sandbox.
    grade(course, sandbox=has_sandbox())
    make_up_marks(course, students[:-3])
    results = read_results(course)
    say(f"3. grade, with made-up marks for most written answers: {tally(results)}.")

    write_feedback(course)
    filled = fill_sheet(course, "canvas", sheet)
    (course.root / "grades.csv").write_bytes(filled.content)
    say(f"4. feedback, export and report: {' '.join(line.strip() for line in filled.messages)}")

    graded = [result for result in results if result.status == "graded"]
    telling = max(graded, key=lambda r: sum(bool(e.mistakes) for e in r.exercises.values()))
    say("")
    say("Where to look:")
    say(f"  The class report      {write_report(course)}")
    say(f"  A student's feedback  {feedback_page(course, telling.student, LESSON)}")
    say(f"  The filled sheet      {course.root / 'grades.csv'}")
    say(f"  The zip for Canvas    {course.feedback / f'{LESSON}-canvas.zip'}")
    say(f"Every command can be tried in {course.root}")
    say(f"To list them: {as_typed('--help')}")


def canvas_name(number: int, file_name: str, student: str, late: bool = False) -> str:
    """What Canvas calls a file from the student at this place in the class, counted from 0."""
    return f"{student}{'_LATE' * late}_{FIRST_CANVAS_ID + number}_{70001 + number}_{file_name}"


def _with_upload_accidents(samples: Iterable[Sample]) -> Iterator[tuple[str, bytes]]:
    for number, sample in enumerate(samples):
        name, content = sample.file_name, sample.content
        if number == 2:
            own_zip = io.BytesIO()
            write_zip(own_zip, [(f"work/{name}", content), (f"__MACOSX/._{name}", b"")])
            name, content = "my work.zip", own_zip.getvalue()
        elif number == 3:
            content = content[: len(content) // 2]
        elif number == 4:
            name, content = "printout.pdf", b"%PDF-"
        elif number == 5:
            continue
        yield canvas_name(number, name, sample.student, late=number < 2), content


def write_zip(target: Path | io.BytesIO, files: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)


def write_canvas_sheet(path: Path, lesson: str, students: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Student", "ID", "Section", f"{lesson} (501)"])
        rows.writerow(["    Points Possible", "", "", "100.00"])
        for number in range(students):
            rows.writerow(
                [f"Sample{number + 1:04}", FIRST_CANVAS_ID + number, "AB"[number % 2], ""]
            )


def make_up_marks(course: Course, students: list[str]) -> None:
    """Stands in for an hour of `svm-course mark`."""
    with open_gradebook(course) as db:
        follow_lesson(db, lesson := Lesson.load(course, LESSON))
        for question in questions(lesson):
            rubric = read_rubric(db, LESSON, question.name)
            answers = {a.student: a for a in read_answers(db, LESSON, question.name) if a.text}
            for number, student in enumerate(students):
                if answer := answers.get(student):
                    full, part = sorted(rubric), list(rubric)[-1:]
                    ticks, comments = (full, ()) if number % 3 else (part, (COMMENT,))
                    marking = Marking(tuple(ticks), comments=comments)
                    seen, worth = answer.marking, prices(rubric, rubric)
                    save_marking(db, answer, answer.work, seen, marking, worth, "the demo")
