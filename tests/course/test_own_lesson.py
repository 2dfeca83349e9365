"""An instructor writes the lesson on logistic regression that docs/authoring.md gives."""

import json
import re
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.course import PACKAGE_ROOT, Course
from autograder.lessons.freshness import checks_digest
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import write_files
from tests.commands import run
from tests.course.helpers import command, course_of, edit, graded
from tests.course.student import code_of, run_cells

LESSON = "20_logistic"
PAGE = (PACKAGE_ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`([\w.]+)`\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
SUMMED = """\
def logistic_loss(w, X, y):
    return np.mean(np.log1p(np.exp(X @ w)) - y * (X @ w)), (sigmoid(X @ w) - y) @ X"""
EMPTY = '# %%%% nbgrader={"grade_id": "%s"}\n\n# %%%% tags'
RULE = """\
from course_lib.checking.rule import Rule


class Doubled(Rule):
    def observe(self, function, inputs):
        return self.unpack(function(2 * inputs["w"], inputs["X"], inputs["y"]))
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    course = course_of(tmp_path_factory.mktemp("own"))
    command(course, "new", LESSON)
    assert len(FILES) == 7
    write_files({n: text.encode() for n, text in FILES.items()}, course.lesson_folder(LESSON))
    command(course, "build", "20")
    return course


@pytest.fixture
def course(written, tmp_path):
    return Course(shutil.copytree(written.root, tmp_path / "course"))


def test_a_new_lesson_is_complete(tmp_path, thorough):
    course = course_of(tmp_path)
    command(course, "new", "my-first")
    assert "All passed" in command(course, "test", "my-first", "--secrets=2")
    command(course, "build", "--execute" if thorough else "--no-execute")
    command(course, "build", "--check")
    for name in ("my-first", "MY-FIRST", "features", "../up", "a b", "7", "cases", ""):
        command(course, "new", name, code=2)
    assert course.lessons() == ["my-first"]


def test_it_is_tested_handed_out_and_graded(course, tmp_path):
    assert "0 survived" in command(course, "test", "20", "--secrets=2")
    for name in ("_notes.txt", "unused.py", "Copy1.ipynb", f"{LESSON}.py~", f"{LESSON}.pdf"):
        (course.lesson_folder(LESSON) / name).write_text("private")
    (course.lesson_folder(LESSON) / "old.txt").write_text(FILES["reference.py"])
    assert "your files flowers.csv, helpers.py." in command(course, "handout", "20")
    shutil.unpack_archive(course.root / f"{LESSON}.zip", home := tmp_path / "student")
    cells = code_of(home / f"{LESSON}.ipynb") | {"logistic_loss": SUMMED}
    shown = run_cells(home, [*cells.values(), 'hint("logistic_loss")'])
    for text in ("logistic_loss: 2 of 6", "2 of 7", "Hint 1 of 2"):
        assert text in shown

    results = graded(course, LESSON, ada={}, ben={"logistic_loss": SUMMED})
    assert [(r.score, r.max_score) for r in results.values()] == [(7, 9), (3, 9)]
    command(course, "feedback")
    page = course.feedback / "ben" / LESSON / f"{LESSON}.html"
    assert "the sum over the samples" in page.read_text(encoding="utf-8")
    work = course.submitted / "ben" / LESSON / f"{LESSON}.ipynb"
    assert "3 of 7" in command(course, "check", work, code=1)


def test_weak_checks_fail_the_test(course):
    edit(course.lesson_folder(LESSON) / "cases.py", "np.arange(N) % 2", "np.zeros(N)")
    edit(course.lesson_folder(LESSON) / "gallery.py", "score=1", "score=2")
    assert "forgets_the_mean should earn 2" in command(course, "test", "--secrets=0", code=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("exercises.py", "cases.problems", "cases.problem", "exercises.py, line 9"),
        ("exercises.py", "EXERCISES", "exercises", "EXERCISES"),
        ("cases.py", "rng.normal(size=D)", "rng.normal(size=d)", "cases.py, line 8"),
        ("helpers.py", "def sigmoid", "def def", "helpers.py, line 4"),
        (f"{LESSON}.py", "from helpers", "from reference", "would hand its students answers"),
        (f"{LESSON}.py", "import numpy", "import autograder, numpy", "students do not have"),
        (f"{LESSON}.py", 'ready("logistic_loss"', 'ready("logistic"', "names no exercise"),
        (f"{LESSON}.py", f'card("{LESSON}', 'card("01_hinge_loss', "names another lesson"),
        (f"{LESSON}.py", '"points": 6', '"points": "6"', "without quotes"),
        (f"{LESSON}.py", '"points": 6', '"points": -1', "from 0 upwards"),
        (f"{LESSON}.py", '"points": 6', '"points": 6,5', "cannot read the cell's marker"),
        (f"{LESSON}.py", "*(2 points)*", "*(3 points)*", "Change the cell's too"),
        (f"{LESSON}.py", "np.mean(np.log", "np.sum(np.log", "fails its own check"),
        (f"{LESSON}.py", "### BEGIN HIDDEN", "assert 0\n### BEGIN HIDDEN", "test cell"),
        (f"{LESSON}.py", "# %% tags", EMPTY % "f", "is empty"),
        (f"{LESSON}.py", "# %% tags", EMPTY % "check_f", "declares"),
    ],
)
def test_what_students_could_not_use_is_refused_and_nothing_is_written(
    course, file, old, new, message
):
    edit(course.lesson_folder(LESSON) / file, old, new)
    before = {path: path.read_bytes() for path in course.root.glob("*/*/**/*.*")}
    assert message in command(course, "build", "--no-execute", code=2)
    assert before == {path: path.read_bytes() for path in course.root.glob("*/*/**/*.*")}


def test_an_answer_that_needs_what_the_set_up_lacks_stops_build_and_handout(course):
    edit(course.source_script(LESSON), "from helpers import sigmoid\n", "")
    assert "sigmoid" in command(course, "handout", LESSON, code=2)
    assert not list(course.root.glob("*.zip"))


@pytest.mark.thorough
def test_no_handout_is_written_if_only_the_grader_fails_the_solution(course):
    # It passes in the notebook. In grading it fails, as the hidden cases of a wrong rule would.
    test = '# %% nbgrader={"grade_id": "test_x", "points": 1}\nassert "ipykernel" in sys.modules\n'
    edit(course.source_script(LESSON), "import numpy as np", "import sys\nimport numpy as np")
    edit(course.source_script(LESSON), "# %% tags", f"{test}\n# %% tags")
    assert "does not earn full marks in grading" in command(course, "handout", LESSON, code=2)
    assert not list(course.root.glob("*.zip"))


@pytest.mark.parametrize("file", ["cases.py", "reference.py", "helpers.py", "flowers.csv"])
def test_all_that_the_checks_depend_on_decides_a_regrade(course, file):
    before = checks_digest(course, LESSON)
    for name in ("gallery.py", file):
        assert checks_digest(course, LESSON) == before
        with (course.lesson_folder(LESSON) / name).open("a") as opened:
            opened.write("\n")
    assert checks_digest(course, LESSON) != before


@pytest.mark.thorough
def test_a_rule_of_its_own_a_shipped_model_and_an_earlier_answer(course, tmp_path):
    folder = course.lesson_folder(LESSON)
    (folder / "rules.py").write_text(RULE)
    edit(folder / "exercises.py", "cases, reference", "cases, reference, rules")
    edit(folder / "exercises.py", "returns=", "rule=rules.Doubled, returns=")
    imports = (
        "import tqdm, yaml\nfrom course_lib.models import LinearSVM\n"
        "from course_lib.reference.hinge_loss import add_bias_column\nflowers ="
    )
    edit(course.source_script(LESSON), "flowers =", imports)
    assert "bring their own add_bias_column" in command(course, "handout", LESSON)
    files = gather_handout(course, LESSON).files
    assert "pyyaml" in files["requirements.txt"].decode().split()
    write_files(files, tmp_path / "student")
    cells = code_of(tmp_path / "student" / f"{LESSON}.ipynb") | {"logistic_loss": SUMMED}
    assert "2 of 7" in run_cells(tmp_path / "student", cells.values())
    assert graded(course, LESSON, ada={})["ada"].score == 7


@pytest.mark.thorough
def test_nbgraders_own_executor_finds_its_keys_data_and_helpers(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseEngine.enabled = False\n")
    work = course.submitted / "ada" / LESSON
    work.mkdir(parents=True)
    document = json.loads(course.release_notebook(LESSON).read_bytes())
    next(c for c in document["cells"] if c["id"] == "logistic_loss")["source"] = SUMMED
    (work / f"{LESSON}.ipynb").write_text(json.dumps(document))
    run("nbgrader", "generate_assignment", LESSON, "--force", cwd=course.root)
    run("nbgrader", "autograde", LESSON, cwd=course.root)
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        assert book.find_submission(LESSON, "ada").code_score == 2
