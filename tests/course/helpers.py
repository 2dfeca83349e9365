"""Small course directories, and an instructor's commands run in this process."""

import contextlib
import json
import shutil

from typer.testing import CliRunner

from autograder.cli import app
from autograder.errors import CourseError
from autograder.grading.results import read_results
from autograder.lessons.samples import solved_notebook
from autograder.lessons.script import grade_id, read_script, to_script
from autograder.lessons.workspace import init_course
from tests.grading.courses import edited, submit, unrun

HINGE, LOOP = "01_hinge_loss", "02_naive_loop"


def course_of(folder, *lessons):
    course = init_course(folder)
    for lesson in set(course.lessons()) - set(lessons):
        shutil.rmtree(course.lesson_folder(lesson))
        shutil.rmtree(course.release_notebook(lesson).parent)
    return course


def command(course, *words, code=0):
    """What `svm-course` printed. Code 2 stands for an error that names its remedy."""
    with contextlib.chdir(course.root):
        result = CliRunner().invoke(app, list(map(str, words)))
    if isinstance(result.exception, CourseError):
        assert code == 2, result.exception
        return str(result.exception)
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    assert result.exit_code == code, result.output
    return result.output


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def edit_cells(course, lesson, **changes):
    """Edits the script. By grade id: None removes a cell, and a dictionary changes its marker."""
    cells = read_script(course.source_script(lesson))
    assert changes.keys() <= set(map(grade_id, cells))
    cells = [cell for cell in cells if changes.get(grade_id(cell), {}) is not None]
    for cell in cells:
        if change := changes.get(grade_id(cell)):
            cell.metadata.nbgrader.update(change)
    course.source_script(lesson).write_text(to_script(cells), encoding="utf-8")


def points_of(course, lesson):
    cells = json.loads(course.release_notebook(lesson).read_bytes())["cells"]
    labels = (cell["metadata"].get("nbgrader", {}) for cell in cells)
    return {label["grade_id"]: label["points"] for label in labels if "points" in label}


def graded(course, lesson, **students):
    """Grades solved notebooks, in each of which some cells have other text."""
    for student, sources in students.items():
        document = solved_notebook(course, lesson, author=student)
        submit(course, student, lesson, unrun(edited(document, **sources)))
    command(course, "grade", lesson, "--no-sandbox")
    return {result.student: result for result in read_results(course, [lesson])}
