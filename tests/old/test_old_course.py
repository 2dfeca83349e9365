"""What 0.1.0 wrote still opens, runs and gets the same grades."""

import json
import os

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from autograder.course import Course
from autograder.grading.one_notebook import score_notebook
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import write_files
from autograder.lessons.originals import read_originals
from autograder.lessons.script import from_script
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import read_notebook
from autograder.notebooks.rebuild import rebuild
from tests.commands import run
from tests.course.helpers import HINGE, LOOP, command, course_of
from tests.course.student import code_of, solved_code
from tests.old import old_course

FIRST_TEN = Course.bundled().lessons()[:10]
COLUMNS = ("student", "lesson", "status", "score", "max_score")


def grades(course):
    command(course, "export", "--format=json", "-o", course.root / "now.json")
    return table(json.loads((course.root / "now.json").read_bytes()))


def table(rows):
    return sorted([row[column] for column in COLUMNS] for row in rows)


def test_grades_marks_comments_and_deadlines_outlast_a_regrade_and_an_upgrade(tmp_path, thorough):
    course, rows = old_course(tmp_path)
    assert grades(course) == table(rows)
    command(course, "grade", "--no-sandbox")
    assert grades(course) == table(rows)
    assert "15 Jan 2027, 23:59" in command(course, "due")
    assert b"def hinge_loss_single" not in b"".join(gather_handout(course, LOOP).files.values())

    command(course, "upgrade", *([] if thorough else ["01"]))
    assert "Is that enough?" in course.release_notebook(HINGE).read_text(encoding="utf-8")
    assert "worst_rival_loss" in code_of(course.release_notebook(HINGE))
    assert "/marking/" in (course.root / ".gitignore").read_text()
    assert "03_vectorization" not in course.lessons()
    assert grades(course) == table(rows)
    command(course, "grade", "--no-sandbox")
    assert grades(course) == table(rows)
    command(course, "feedback")
    page = course.feedback / "ada" / LOOP / f"{LOOP}.html"
    assert "What stops it?" in page.read_text(encoding="utf-8")


@pytest.mark.thorough
def test_its_cells_wait_for_earlier_functions_though_they_never_ask(tmp_path):
    course, _ = old_course(tmp_path)
    write_files(gather_handout(course, LOOP).files, home := tmp_path / "student")
    notebook = nbformat.read(home / f"{LOOP}.ipynb", 4)
    solved = solved_code(course, LOOP)
    for cell in notebook.cells:
        cell.source = solved.get(cell.id, cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell("a_slip"))
    with pytest.raises(CellExecutionError, match="a_slip"):
        NotebookClient(notebook).execute(cwd=home)
    shown = json.dumps([cell.get("outputs") for cell in notebook.cells[:-1]])
    assert "This needs your own `add_bias_column`, from lesson 1." in shown
    assert "11 of 11" in shown
    assert "NameError" not in shown


def old_notebook(lesson, folder):
    """Solved, from 0.1.0's own script."""
    cells = from_script(read_originals(Course(folder), lesson)[f"{lesson}.py"].decode())
    for cell in cells:
        cell.source = cell.source.partition("### BEGIN HIDDEN")[0]
    path = folder / "work.ipynb"
    path.write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "lesson", [pytest.param(n, marks=[pytest.mark.thorough] * (n != LOOP)) for n in FIRST_TEN]
)
def test_a_students_old_notebook_runs_and_earns_full_marks_in_a_new_course(lesson, tmp_path):
    path = old_notebook(lesson, tmp_path)
    cells = [
        c["source"] for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"
    ]
    (tmp_path / "work.py").write_text("\n".join(cells), encoding="utf-8")
    shown = run("work", cwd=tmp_path, env=os.environ | {"SVM_COURSE_DATA": str(tmp_path / "none")})
    assert "runs on your own code" not in shown

    course = course_of(tmp_path / "course", lesson)
    rebuilt = rebuild(Lesson.load(course, lesson), read_notebook(path))
    scores = score_notebook(course, lesson, rebuilt, secret=course.secret(), sandbox=False)
    assert not scores.review
    assert [r.name for r in scores.exercises.values() if r.score < r.max_score] == []
    assert sum(result.score for result in scores.exercises.values()) >= 8
