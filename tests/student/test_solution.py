import runpy
import subprocess
import sys

import pytest

from autograder.course import Course
from autograder.lessons.folder import LessonFolder
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import sandbox_files, write_files
from course_lib.checking.lesson_files import source
from course_lib.checking.model_answers import SWITCH
from tests.student.notebooks import HINGE, WRONG, cell, edit, release

ASK = 'solution("add_bias_column")'


def test_the_answer_comes_after_an_attempt(notebook, run):
    assert "Run your attempt first" in run(ASK)
    assert "Have a go" in run(source(cell(release(), "add_bias_column")), ASK)
    shown = run(WRONG, ASK)
    assert "np.hstack([X, ones])" in shown and "Why it works" in shown and "SOLUTION" not in shown
    assert run("solution(add_bias_column)") == shown
    assert 'solution("add_bias_column")' in run('hint("add_bias_column", 9)')
    assert 'solution("question 1")' in run("solution(3)")


def test_the_rubric_comes_after_a_saved_answer(notebook, run):
    assert "your own answer first" in run('solution("question 1")')
    edit(notebook, written_safe_samples="Nothing moves.")
    shown = run('solution("Question 1")')
    assert "> Nothing moves." in shown and "1 point: the hinge" in shown
    assert "Feedback" not in shown and "MARK SCHEME" not in shown


@pytest.mark.parametrize(("name", "value"), [(SWITCH, "off"), ("NBGRADER_EXECUTION", "autograde")])
def test_it_can_be_kept_off(notebook, run, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert "not given out here" in run(WRONG, ASK)
    assert "solution" not in run('hint("add_bias_column", 9)')


@pytest.mark.parametrize("is_handout", [True, False])
def test_a_handout_and_the_sandbox_have_none(tmp_path, is_handout):
    course = Course.bundled()
    files = gather_handout(course, HINGE).files if is_handout else sandbox_files(course, HINGE)
    assert not [name for name, data in files.items() if b"just what a bias does" in data]
    write_files(files, tmp_path)
    script = f"""
import numpy as np
from course_lib import display
from course_lib.checking import restore, solution
display.publish = lambda bundle: print(bundle["text/plain"])
{WRONG}
{ASK}
restore("l2_penalty")
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"not given out here" in done.stdout
    assert (b"def l2_penalty" in done.stdout) == is_handout


@pytest.mark.parametrize("lesson", Course.bundled().lessons())
def test_every_exercise_says_why_it_works(lesson):
    folder = LessonFolder.shipped(lesson)
    assert runpy.run_path(str(folder.path / "explanations.py"))["WHY"].keys() == set(folder.placed)
