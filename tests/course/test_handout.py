import json
import re
import sys
import time
import zipfile

import nbformat
import pytest

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.cells import called_in
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import write_files
from autograder.lessons.samples import solved_notebook
from autograder.lessons.variants import answer_source
from autograder.lessons.workspace import init_course
from tests.commands import run
from tests.course.helpers import HINGE, LOOP
from tests.course.student import code_of, run_cells, solved_code
from tests.grading.courses import edited
from tests.shipped import LESSONS, exercises_of

COURSE = Course.bundled()
WAITING = "runs on your own code"


def answers_in(files):
    text = re.sub(r"\s", "", b"".join(files.values()).decode(errors="replace"))
    bodies = {
        exercise.name: re.sub(r"\s", "", answer_source(exercise).rpartition('"""')[2])
        for lesson in LESSONS
        for exercise in exercises_of(lesson)
    }
    return sorted(name for name, body in bodies.items() if len(body) >= 20 and body in text)


@pytest.mark.parametrize(
    "lesson", [pytest.param(n, marks=[pytest.mark.thorough] * (n != LOOP)) for n in LESSONS]
)
def test_a_handout_runs_as_it_is_unpacked_and_gives_full_marks_with_nothing_brought(
    lesson, tmp_path
):
    handout = gather_handout(COURSE, lesson)
    handout.write_zip(tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {time.localtime().tm_year}
        archive.extractall(tmp_path)
    names = [exercise.name for exercise in exercises_of(lesson)]
    states = f"print('STATES', *{{check(name).state for name in {names}}})"
    blank = code_of(tmp_path / f"{lesson}.ipynb").values()
    # Where nothing is brought, the solved experiments run as they do under nbval.
    solved = solved_code(COURSE, lesson)
    solved = [code for name, code in solved.items() if handout.to_bring or name in names]
    shown = run_cells(tmp_path, [*blank, states, *solved, states])
    assert re.findall("STATES (.*)", shown) == ["not attempted", "right"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_handout_holds_no_answer_to_any_lesson_and_no_hidden_case(lesson):
    handout = gather_handout(COURSE, lesson)
    assert answers_in(handout.files) == handout.supplied == []
    assert not [name for name in handout.files if "solution" in name]
    keys = [json.loads(text) for name, text in handout.files.items() if name.endswith(".json")]
    assert not any(case["hidden"] for key in keys if "cases" in key for case in key["cases"])
    readme = handout.files["README.md"].decode()
    assert all(text in readme for text in ("-m venv", "Colab", *handout.to_bring))
    release = COURSE.release_notebook(lesson).read_text(encoding="utf-8")
    assert all(name in release for name in handout.to_bring)
    assert "svm-course" not in readme
    assert "anywidget" in handout.files["requirements.txt"].decode()
    if "course_lib/playground/widget.py" in handout.files:
        assert "course_lib/playground/view.js" in handout.files

    own = {exercise.name for exercise in exercises_of(lesson)}
    others = {exercise.name for other in LESSONS for exercise in exercises_of(other)} - own
    for exercise in exercises_of(lesson):
        assert not called_in(exercise, nbformat.v4.new_code_cell()) & others


def test_with_answers_adds_only_what_is_imported(tmp_path):
    handout = gather_handout(COURSE, LOOP, with_answers=True)
    assert answers_in(handout.files) == handout.supplied == gather_handout(COURSE, LOOP).to_bring
    assert "hinge_loss_single" in handout.supplied
    assert "softmax_loss_single" not in handout.supplied
    assert gather_handout(COURSE, "06_max_margin", with_answers=True).supplied == []
    write_files(handout.files, tmp_path)
    assert WAITING not in run_cells(tmp_path, solved_code(COURSE, LOOP).values())


def test_a_student_brings_their_own_functions_without_restarting(tmp_path):
    tmp_path /= "apart from other tests' handouts"

    def put(name, lesson, **sources):
        text = json.dumps(edited(solved_notebook(COURSE, lesson), **sources))
        return f"open({name!r}, 'w', encoding='utf-8-sig').write({text!r})"

    with_helpers = (
        "%matplotlib inline\nimport math\nMARGIN = 1\nprint(1 / 0)\n"
        "def cost(z):\n    return max(0, z)\n"
        "def hinge_loss_single(scores, label, delta=MARGIN):\n"
        "    return math.fsum(cost(s - scores[label] + delta) for s in scores) - delta"
    )
    on_lesson_1 = (
        "def svm_loss_naive(W, X, y, reg):\n"
        "    loss = np.mean([hinge_loss_single(x @ W, k) for x, k in zip(X, y)])\n"
        "    dW = np.mean([weight_gradient_single(W, x, k) for x, k in zip(X, y)], axis=0)\n"
        "    return loss + reg * np.sum(W**2), dW + 2 * reg * W"
    )
    lesson = "03_vectorization"
    write_files(gather_handout(COURSE, lesson).files, tmp_path)
    (tmp_path / "damaged.ipynb").write_text("{")
    imported = {"cell_type": "code", "source": "from math import hypot as svm_loss_naive"}
    (tmp_path / "namesake.ipynb").write_text(json.dumps({"cells": [imported]}))
    ask = "print(ready('svm_loss_naive'), 'END')"
    steps = [
        put("blank.ipynb", LOOP, svm_loss_naive="def svm_loss_naive(W, X, y, reg): return 0, W"),
        put("blank.ipynb", LOOP, svm_loss_naive=on_lesson_1),
        put("Week 1 (2).ipynb", HINGE, hinge_loss_single=with_helpers),
    ]
    setup = code_of(tmp_path / f"{lesson}.ipynb")["setup"]
    shown = run_cells(tmp_path, [setup, ask, *(f"{step}\n{ask}" for step in steps)]).split("END")
    assert "from lesson 2. Put a copy" in shown[0]
    assert "`blank.ipynb` does not pass its check" in shown[1]
    assert "your own `hinge_loss_single`" in shown[2]
    assert shown[3].strip() == "True"


def test_a_lesson_that_imports_its_answers_is_refused(tmp_path):
    course = init_course(tmp_path)
    notebook = nbformat.read(course.source_notebook(LESSONS[0]), 4)
    notebook.cells.append(nbformat.v4.new_code_cell("from course_lib.reference import naive_loop"))
    nbformat.write(notebook, course.source_notebook(LESSONS[0]))
    with pytest.raises(CourseError, match="naive_loop"):
        gather_handout(course, LESSONS[0])


@pytest.mark.thorough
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
