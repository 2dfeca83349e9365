"""nbgrader's own commands, on a course that is set up by nbgrader_config.py."""

import csv
import json
import os
import sqlite3
from contextlib import closing

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from traitlets.config import PyFileConfigLoader

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.lessons.samples import solved_notebook
from autograder.nbgrader_settings import put_scripts_on_path
from autograder.notebooks.lesson import Lesson, Role
from tests.grading import courses
from tests.grading.courses import OWN, command, edited, results_of, submit

LESSONS = Lesson.load_all(Course.bundled())
NOISE = "\nprint('thinking'); import numpy; numpy.log(0)"


def api_of(course, exchange="no-exchange"):
    config = PyFileConfigLoader("nbgrader_config.py", path=str(course.root)).load_config()
    config.Exchange.root = str(course.root / exchange)
    return NbGraderAPI(config=config)


def exported(course):
    command(course, "nbgrader", "export")
    with (course.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    course = courses.make_course(tmp_path_factory.mktemp("whole"), *LESSONS)
    command(course, "nbgrader", "generate_assignment", "*")
    for name, lesson in LESSONS.items():
        submit(course, "solutions", name, course.source_notebook(name).read_bytes())
        submit(course, "release", name, course.release_notebook(name).read_bytes())
        noisy = {cell.grade_id: "{old}" + NOISE for cell in lesson.having(Role.ANSWER)}
        document = json.dumps(edited(solved_notebook(course, name), **noisy))
        submit(course, "Doe, Jane [1]", name, document.encode("utf-8-sig"), "hw (1).ipynb")
        submit(course, "=1+1", name, b"{")
    command(course, "nbgrader", "autograde", "*")
    return course, exported(course)


@pytest.mark.parametrize("lesson", LESSONS)
def test_solutions_earn_every_point_and_the_release_none(whole_course, lesson):
    course, rows = whole_course
    full = sum(cell.points for cell in LESSONS[lesson].having(Role.CHECK, Role.TEST))
    assert float(rows["solutions", lesson]["score"]) == full > 0
    assert float(rows["Doe, Jane [1]", lesson]["score"]) == full
    assert (rows["release", lesson]["score"], rows["release", lesson]["status"]) == (
        "0.0",
        "graded",
    )
    assert (rows["'=1+1", lesson]["score"], rows["'=1+1", lesson]["status"]) == ("", "needs_review")
    with Gradebook(f"sqlite:///{course.gradebook}", "svm-course") as gradebook:
        submission = gradebook.find_submission(lesson, "solutions")
        assert (submission.score, submission.needs_manual_grade) == (full, True)
        assert submission.max_score == float(rows["solutions", lesson]["max_score"])


def test_no_paired_script_is_copied(whole_course):
    course, _ = whole_course
    assert not [*course.root.glob("notebooks/**/*.py"), *course.autograded.glob("**/*.py")]


def test_formgraders_buttons_from_autograde_to_a_new_exercise(tmp_path):
    course = courses.make_course(tmp_path, OWN)
    api = api_of(course)
    document = edited(
        solved_notebook(course, OWN),
        double="def double(x):\n    return x + 1",
        written_why="Mine <img src=x onerror=alert(1)>",
    )
    folder = submit(course, "bob[1]", OWN, document, "work.ipynb")
    (folder / "timestamp.txt").write_text("2027-01-15 23:30:00.000000 UTC")
    submit(course, "other", OWN, document)
    assert api.autograde(OWN, "bob[1]")["success"]
    assert api.get_autograded_students(OWN) == {"bob[1]"}
    courses.mark(course, "bob[1]", "written_why", 1, "Say more.")

    secrets = ("RUBRIC", "MODEL")
    for_marker = (course.autograded / "bob[1]" / OWN / f"{OWN}.ipynb").read_text(encoding="utf-8")
    assert all(secret in for_marker for secret in secrets)
    assert api.generate_feedback(OWN, "bob[1]")["success"]
    page = BeautifulSoup(
        (course.feedback / "bob[1]" / OWN / f"{OWN}.html").read_bytes(), "html.parser"
    )
    assert "Say more." in page.body.text and "1 of 5" in page.body.text
    assert not any(secret in page.body.text for secret in (*secrets, "SEALED", "4321"))
    assert not page.body.find_all(["img", "script"])
    assert "SEALED" not in repr(results_of(course, OWN))

    test = courses.graded_cell("assert double(1) == 2", "test_more", points=1)
    courses.write_own_lesson(course, courses.own_lesson(test))
    assert api.generate_assignment(OWN)["success"]
    assert "test_more" in course.release_notebook(OWN).read_text(encoding="utf-8")
    assert api.autograde(OWN, "bob[1]")["success"]
    result = results_of(course, OWN)["bob[1]"]
    assert (result.status, result.score, result.max_score) == ("graded", 2, 6)


def test_nbgrader_works_in_an_environment_that_was_not_activated(tmp_path, monkeypatch):
    course = courses.make_course(tmp_path, "01_hinge_loss")
    monkeypatch.setenv("PATH", os.defpath)
    command(course, "nbgrader", "generate_assignment", "01_hinge_loss", "--force")
    assert course.gradebook.is_file()


def test_our_gradebook_has_the_schema_of_nbgraders(tmp_path, monkeypatch):
    def schema(path):
        with closing(sqlite3.connect(path)) as db:
            query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'svm%'"
            query += " AND name NOT IN ('late_policy', 'granted_extension')"
            return db.execute("SELECT * FROM alembic_version").fetchall(), {
                (table, pragma): sorted(
                    row[skip:] for row in db.execute(f"PRAGMA {pragma}({table})")
                )
                for (table,) in db.execute(query).fetchall()
                for pragma, skip in (("table_info", 1), ("foreign_key_list", 2))
            }

    monkeypatch.setenv("PATH", os.defpath)
    put_scripts_on_path()
    Gradebook(f"sqlite:///{tmp_path}/stock.db").close()
    with open_gradebook(Course(tmp_path)):
        pass
    assert schema(tmp_path / "gradebook.db") == schema(tmp_path / "stock.db")
