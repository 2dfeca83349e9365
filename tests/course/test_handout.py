import json
import os
import re
import site
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.handout import gather_handout
from autograder.lessons.variants import answer_source
from autograder.lessons.workspace import init_course
from tests.commands import run
from tests.shipped import LESSONS, exercises_of, folder_of

COURSE = Course.bundled()
# Runs the blank notebook, and then again with right answers in it, where svm-course is absent.
STUDENT = """
import json, sys
libraries, blank, solved, names = json.load(sys.stdin)
sys.path += libraries
sys.modules.update(autograder=None, nbgrader=None)
for cells in (blank, solved):
    notebook = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, notebook)
    print("STATES", *{eval(f"check({name!r}).state", notebook) for name in names}, file=sys.stderr)
import course_lib
print("FROM", course_lib.__file__, file=sys.stderr)
"""


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_handout_runs_as_it_is_unpacked(lesson, tmp_path):
    gather_handout(COURSE, lesson).write_zip(tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path)
    cells = nbformat.read(tmp_path / f"{lesson}.ipynb", 4).cells
    answers = {exercise.name: answer_source(exercise) for exercise in exercises_of(lesson)}
    blank = [cell.source for cell in cells if cell.cell_type == "code"]
    solved = [answers.get(cell.id, cell.source) for cell in cells if cell.cell_type == "code"]
    # -S leaves out the .pth file through which an editable install is found.
    done = subprocess.run(
        [sys.executable, "-S", "-X", "utf8", "-c", STUDENT],
        input=json.dumps([site.getsitepackages(), blank, solved, list(answers)]),
        cwd=tmp_path,
        env=os.environ | {"SVM_COURSE_DATA": str(tmp_path / "no data")},
        capture_output=True,
        encoding="utf-8",
    )
    library = tmp_path / "course_lib" / "__init__.py"
    assert done.stderr.splitlines() == ["STATES not attempted", "STATES right", f"FROM {library}"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_handout_holds_no_answer_and_no_hidden_case(lesson):
    files = gather_handout(COURSE, lesson).files
    assert "numpy" in files["requirements.txt"].decode()
    assert "Colab" in files["README.md"].decode()
    for module in folder_of(lesson).withheld_references:
        assert f"{module.replace('.', '/')}.py" not in files
    keys = [json.loads(content) for name, content in files.items() if name.endswith(".json")]
    assert {key["lesson"] for key in keys} == {lesson}
    assert not any(case["hidden"] for key in keys for case in key["cases"])
    text = re.sub(r"\s", "", b"".join(files.values()).decode())
    for later in LESSONS[LESSONS.index(lesson) :]:
        for exercise in exercises_of(later):
            body = re.sub(r"\s", "", answer_source(exercise).rpartition('"""')[2])
            assert len(body) < 20 or body not in text, exercise.name


def test_a_lesson_that_imports_its_answers_is_refused(tmp_path):
    course = init_course(tmp_path)
    notebook = nbformat.read(course.source_notebook(LESSONS[0]), 4)
    notebook.cells.append(nbformat.v4.new_code_cell("from course_lib.reference import naive_loop"))
    nbformat.write(notebook, course.source_notebook(LESSONS[0]))
    with pytest.raises(CourseError, match="naive_loop"):
        gather_handout(course, LESSONS[0])


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_the_exchange_delivers_the_handout_and_brings_work_back(tmp_path):
    course, lesson = init_course(tmp_path / "course"), LESSONS[1]
    exchange, home = tmp_path / "exchange", tmp_path / "student"
    exchange.mkdir(mode=0o777)
    home.mkdir()
    shared = [f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path / 'cache'}"]
    student = [*shared, "--course=svm-course"]
    run("nbgrader", "release_assignment", lesson, *shared, cwd=course.root)
    # A student may have no configuration at all, or share the course's.
    for folder in (home, course.root):
        run("nbgrader", "fetch_assignment", lesson, *student, cwd=folder)
        fetched = {
            path.relative_to(folder / lesson).as_posix(): path.read_bytes()
            for path in (folder / lesson).rglob("*")
            if path.is_file()
        }
        assert fetched == gather_handout(course, lesson).files
    (home / lesson / f"{lesson}.ipynb").write_bytes(course.source_notebook(lesson).read_bytes())
    run("nbgrader", "submit", lesson, *student, cwd=home)
    run("nbgrader", "collect", lesson, *shared, cwd=course.root)
    run("autograder", "grade", lesson, "--no-sandbox", cwd=course.root)
    run("autograder", "export", "--format", "json", "-o", "grades.json", cwd=course.root)
    rows = json.loads((course.root / "grades.json").read_bytes())
    (row,) = (row for row in rows if row["lesson"] == lesson)
    assert all(part["score"] == part["max_score"] for part in row["exercises"].values())
    assert len(row["exercises"]) == len(exercises_of(lesson))
