"""Nothing is lost between runs."""

import json
import shutil
import subprocess
import sys
import time
from datetime import datetime

import pytest

from autograder import execution
from autograder.errors import CourseError
from autograder.grading import scoring
from autograder.grading.run import Move, grade
from autograder.lessons.samples import new_cell, solved_notebook
from tests.grading import courses
from tests.grading.courses import OWN, RIGHT, edited, mark, results_of, submit

WRONG = "def double(x):\n    return x + 1"


@pytest.fixture
def course(tmp_path):
    return courses.make_course(tmp_path, OWN)


def hand_in(course, student, answer=RIGHT, **sources):
    document = edited(solved_notebook(course, OWN), double=answer, **sources)
    return submit(course, student, OWN, document)


def regrade(course):
    return grade(course, sandbox=False)


def standing(course, student):
    result = results_of(course, OWN)[student]
    return result.status, result.score


def test_only_what_changed_is_regraded_and_marks_stay(course):
    hand_in(course, "ann", WRONG)
    hand_in(course, "bob")
    regrade(course)
    mark(course, "ann", "written_why", 1.5, "Nearly.")
    assert standing(course, "ann") == ("graded", 1.5)

    hand_in(course, "ann")
    hand_in(course, "bob")
    assert standing(course, "ann") == ("needs_review", None)
    summary = regrade(course)
    assert (summary.graded, summary.moved) == ([("ann", OWN)], [Move("ann", OWN, 0, 3)])
    assert standing(course, "ann") == ("graded", 4.5)
    assert results_of(course, OWN)["ann"].written["written_why"].comment == "Nearly."

    submit(course, "ann", OWN, b"{")
    assert regrade(course).moved == [Move("ann", OWN, 3, None)]
    assert standing(course, "ann") == ("needs_review", None)
    mark(course, "ann", "test_double", 2)
    mark(course, "ann", "written_why", 1)
    assert standing(course, "ann") == ("graded", 3)


def test_a_mark_on_a_changed_answer_is_kept_but_must_be_confirmed(course):
    hand_in(course, "ann")
    regrade(course)
    mark(course, "ann", "written_why", 1)
    hand_in(course, "ann", written_why="A better answer.")
    regrade(course)
    assert standing(course, "ann") == ("awaiting_marks", 4)
    mark(course, "ann", "written_why", 2)
    assert standing(course, "ann") == ("graded", 5)


def test_a_blank_answer_scores_zero_unless_it_may_be_elsewhere(course):
    hand_in(course, "blank", written_why="YOUR ANSWER HERE")
    document = edited(solved_notebook(course, OWN), written_why="YOUR ANSWER HERE")
    document["cells"].insert(0, new_cell("My answer: it is linear.", "markdown"))
    submit(course, "elsewhere", OWN, document)
    regrade(course)
    assert standing(course, "blank") == ("graded", 3)
    assert standing(course, "elsewhere") == ("awaiting_marks", 3)


def test_cells_can_be_added_removed_and_brought_back(course):
    hand_in(course, "ann")
    regrade(course)
    mark(course, "ann", "written_why", 2, "Good.")
    test = courses.graded_cell("assert triple(1) == 3", "test_triple", points=1)
    changed = courses.own_lesson(courses.answer_cell("triple", 3), test)
    del changed["cells"][6]
    courses.write_own_lesson(course, changed)
    assert standing(course, "ann") == ("needs_review", None)
    regrade(course)
    result = results_of(course, OWN)["ann"]
    assert (result.score, result.max_score) == (3, 3)
    assert "not counted" in " ".join(result.notes)

    courses.write_own_lesson(course)
    regrade(course)
    assert standing(course, "ann") == ("graded", 5)
    assert results_of(course, OWN)["ann"].written["written_why"].comment == "Good."


def test_a_question_that_a_student_never_had_is_not_counted(course):
    hand_in(course, "ann")
    regrade(course)
    mark(course, "ann", "written_why", 2)
    question = courses.graded_cell("Model.", "written_new", "markdown", points=1, solution=True)
    courses.write_own_lesson(course, courses.own_lesson(question))
    hand_in(course, "bob", written_why="", written_new="")
    regrade(course)
    assert standing(course, "ann") == ("graded", 5)
    assert [result.max_score for result in results_of(course, OWN).values()] == [5, 6]
    assert standing(course, "bob") == ("graded", 3)


def test_work_that_is_gone_is_not_sent_back_to_grade(course):
    folder = hand_in(course, "ann")
    regrade(course)
    shutil.rmtree(folder)
    test = courses.graded_cell("assert double(2) == 4", "test_more", points=1)
    courses.write_own_lesson(course, courses.own_lesson(test))
    regrade(course)
    assert "no longer in submitted/" in results_of(course, OWN)["ann"].instructor_notes[0]


def test_the_commands_take_a_name_and_a_json_file_as_meant(course):
    hand_in(course, "ann-lee")
    hand_in(course, "bob")
    printed = courses.command(course, "autograder", "grade", "--no-sandbox", "--student", "Ann Lee")
    assert "Graded 1;" in printed
    courses.command(course, "autograder", "export", "-o", "grades.json")
    assert json.loads((course.root / "grades.json").read_bytes())[0]["score"] == 3


def test_new_hidden_cases_regrade_and_a_new_time_does_not(course):
    folder = hand_in(course, "ann")
    regrade(course)
    (folder / "timestamp.txt").write_text("2027-01-15 23:30:00 +0100")
    record = {"lms": "canvas", "lms_id": "1", "notes": ["From a zip."]}
    (folder / "collected.json").write_text(json.dumps(record))
    assert regrade(course).graded == []
    result = results_of(course, OWN)["ann"]
    assert (result.timestamp, result.notes) == (datetime(2027, 1, 15, 22, 30), ("From a zip.",))
    (course.private / "secret").unlink()
    assert regrade(course).graded == [("ann", OWN)]


def test_a_test_cell_needs_an_explicit_pass(course):
    endings = {"False": 0, "float('nan')": 0, "-1": 0, "1.5": 1.5, "assert True": 2}
    tests = [courses.graded_cell(end, f"test_{i}", points=2) for i, end in enumerate(endings)]
    courses.write_own_lesson(course, courses.own_lesson(*tests))
    hand_in(course, "ann")
    regrade(course)
    exercises = results_of(course, OWN)["ann"].exercises
    assert {end: exercises[f"test_{i}"].score for i, end in enumerate(endings)} == endings


def test_a_job_that_could_not_run_is_tried_again(course, monkeypatch):
    hand_in(course, "ann")
    with monkeypatch.context() as patch:
        patch.setattr(
            scoring,
            "run_jobs",
            lambda shared, jobs, **_: (
                execution.Outcome(job.id, failure="Lost.") for job in jobs.take(9)
            ),
        )
        regrade(course)
    assert results_of(course, OWN)["ann"].notes == ("Lost.",)
    regrade(course)
    assert standing(course, "ann") == ("awaiting_marks", 3)


@pytest.mark.thorough
def test_the_command_line_grades_once_and_exports(course):
    hand_in(course, "ann", WRONG)
    assert "Graded 1; 0 unchanged." in courses.command(course, "autograder", "grade")
    hand_in(course, "bob")
    assert "Graded 1; 1 unchanged." in courses.command(course, "autograder", "grade", "90")
    exported = json.loads(courses.command(course, "autograder", "export", "--format", "json"))
    assert [(item["student"], item["score"]) for item in exported] == [("ann", 0), ("bob", 3)]


def test_nothing_is_graded_where_the_sandbox_does_not_hold(course, monkeypatch):
    def refuse(private):
        raise CourseError("No sandbox.")

    monkeypatch.setattr(execution, "probe_sandbox", refuse)
    hand_in(course, "ann")
    with pytest.raises(CourseError, match="No sandbox"):
        grade(course)
    assert not course.autograded.exists()


@pytest.mark.thorough
def test_killed_and_simultaneous_runs_equal_an_unbroken_one(course, tmp_path_factory):
    for number in range(12):
        hand_in(course, f"s{number}", f"import time; time.sleep(0.2)\n{(RIGHT, WRONG)[number % 2]}")
    unbroken = courses.make_course(tmp_path_factory.mktemp("unbroken"), OWN)
    shutil.copytree(course.submitted, unbroken.submitted)
    regrade(unbroken)

    def start():
        return subprocess.Popen([sys.executable, "-m", "autograder", "grade"], cwd=course.root)

    for written in (1, 6):
        run = start()
        while run.poll() is None and len(list(course.autograded.glob("*/*/*.ipynb"))) < written:
            time.sleep(0.01)
        run.kill()
        run.wait()
    assert [run.wait() for run in (start(), start())] == [0, 0]
    assert results_of(course, OWN) == results_of(unbroken, OWN)
