"""The zip's own scripts, run on a local copy of Gradescope's folders."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from autograder import execution
from autograder.course import Course
from autograder.execution import reach, stage
from autograder.execution.probe import NoSandbox
from autograder.grading.gradescope import results
from autograder.grading.gradescope.bundle import write_bundle
from autograder.grading.one_notebook import score_notebook
from autograder.lessons.samples import solved_notebook
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import read_notebook
from autograder.notebooks.rebuild import rebuild
from autograder.notebooks.releases import stamp_release
from course_lib.checking.finding import visible_key
from tests.execution.notebooks import COURSE, LESSON, write_notebook
from tests.grading.courses import (
    OWN,
    answer_cell,
    edited,
    graded_cell,
    make_course,
    own_lesson,
    write_own_lesson,
)

HIDDEN_TEST = {
    "cell_type": "code",
    "id": "own-test",
    "metadata": {"nbgrader": {"grade": True, "grade_id": "own_test", "points": 2}},
    "outputs": [],
    "source": "### BEGIN HIDDEN TESTS\nassert l2_penalty, 'a hidden text'\n### END HIDDEN TESTS",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    course.source_notebook(LESSON).parent.mkdir(parents=True)
    source = json.loads(COURSE.source_notebook(LESSON).read_bytes())
    source["cells"].append(HIDDEN_TEST)
    course.source_notebook(LESSON).write_text(json.dumps(source), encoding="utf-8")
    write_own_lesson(course)
    return course


@pytest.fixture(scope="module")
def environment():
    """With no package index, pip finds the requirements met by this installation's libraries."""
    libraries = [path for path in reach.import_paths() if path.name in reach.SITE_FOLDERS]
    return {
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "PIP_NO_INDEX": "1",
        "PIP_QUIET": "1",
    } | {name: os.environ[name] for name in ("HOME", *stage.INHERITED) if name in os.environ}


@pytest.fixture(scope="module")
def image(has_sandbox, course, environment, tmp_path_factory, thorough):
    root = tmp_path_factory.mktemp("autograder")
    write_bundle(course, LESSON, root / "upload.zip")
    with zipfile.ZipFile(root / "upload.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    (root / "submission_metadata.json").write_text("{}")
    if thorough:
        pytest.importorskip("ensurepip", reason="setup.sh would install system packages")
        subprocess.run(["bash", root / "source/setup.sh"], cwd=root, env=environment, check=True)
    else:
        venv.create(root / "source" / "venv", symlinks=True)
    return root


@pytest.fixture
def root(image):
    for name in ("submission", "results"):
        shutil.rmtree(image / name, ignore_errors=True)
        (image / name).mkdir()
    return image


def written(root):
    return json.loads((root / "results" / "results.json").read_bytes())


def test_the_scripts_give_the_scores_of_a_local_run_and_withhold_them(root, course, environment):
    peeks = (
        f"def l2_penalty(*args):\n    return open({str(root / 'source/settings.json')!r}).read()"
    )
    path = write_notebook(root / "submission" / "work" / "hw (1).ipynb", peeks)
    subprocess.run([root / "run_autograder"], cwd=root, env=environment, check=True)

    found = written(root)
    rebuilt = rebuild(Lesson.load(course, LESSON), read_notebook(path))
    local = score_notebook(course, LESSON, rebuilt, secret=course.secret(), sandbox=True)
    scored = [test for test in found["tests"] if "score" in test]
    shown = [test for test in found["tests"] if test["visibility"] == "visible"]
    assert {t["name"]: t["score"] for t in scored} == {
        n: r.score for n, r in local.exercises.items()
    }
    assert [test["name"] for test in scored if test["score"] < test["max_score"]] == ["l2_penalty"]
    assert found["score"] == sum(test["score"] for test in scored)
    assert {test["visibility"] for test in scored} == {"after_published"}
    assert len(shown) == sum(
        test["max_score"] > 0 for test in scored
    ) - 1 and "own_test" not in json.dumps(shown)
    assert "PermissionError" in json.dumps(shown)
    assert course.secret() not in json.dumps(found)


def test_what_is_shown_at_once_has_never_met_a_hidden_case(root):
    counts = (
        "calls = []\n"
        "def add_bias_column(X):\n    calls.append(X)\n"
        "def l2_penalty(*args):\n    raise ValueError(f'saw {len(calls)} cases')"
    )
    write_notebook(root / "submission" / "a.ipynb", counts)
    results.main(root)
    outputs = {t["visibility"]: t["output"] for t in written(root)["tests"] if "l2_p" in t["name"]}
    visible = len(visible_key("add_bias_column").cases)
    assert f"saw {visible} cases" in outputs["visible"]
    assert f"saw {2 * visible} cases" in outputs["after_published"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (None, b"", "no notebook"),
        ("work.pdf", b"%PDF", "only `work.pdf`"),
        ("a.ipynb", b"{", "is damaged"),
        ("a.ipynb", json.dumps(own_lesson()).encode(), f"is a notebook of {OWN}"),
    ],
    ids=["nothing", "pdf", "damaged", "another lesson"],
)
def test_what_cannot_be_graded_shows_the_student_why(root, name, content, reason):
    if name:
        (root / "submission" / name).write_bytes(content)
    results.main(root)
    (test,) = written(root)["tests"]
    assert (test["visibility"], test["status"], test["score"]) == ("visible", "failed", 0)
    assert test["output"].startswith("Not graded. ") and reason in test["output"]
    assert written(root)["extra_data"] == {"status": "needs_review"}


@pytest.mark.thorough
def test_an_untouched_copy_beside_the_work_costs_nothing(root):
    write_notebook(root / "submission" / "a.ipynb", solved=False)
    write_notebook(root / "submission" / "b.ipynb")
    results.main(root)
    assert all(test.get("score") == test.get("max_score") for test in written(root)["tests"])


def test_without_a_sandbox_nothing_is_graded(root, monkeypatch):
    def fail(private):
        raise NoSandbox("it can open a socket")

    monkeypatch.setattr(execution, "probe_sandbox", fail)
    write_notebook(root / "submission" / "a.ipynb")
    results.main(root)
    assert "score" not in written(root)
    assert "gradescope --no-sandbox" in written(root)["output"]


@pytest.mark.thorough
def test_the_zip_carries_an_instructors_own_lesson_and_its_data(tmp_path):
    course = make_course(tmp_path, OWN)
    write_own_lesson(course, edited(own_lesson(), setup="two = int(open('data.csv').read())"))
    course.source_notebook(OWN).with_name("data.csv").write_text("2")
    older = edited(solved_notebook(course, OWN), double="def double(x):\n    return two * x")
    stamp_release(course, OWN, older)
    added = [answer_cell("triple", 3), graded_cell("assert triple(1) == 3", "t3", points=1)]
    write_own_lesson(course, edited(own_lesson(*added), setup=older["cells"][1]["source"]))
    write_bundle(course, OWN, tmp_path / "upload.zip", sandbox=False)
    root = tmp_path / "autograder"
    shutil.unpack_archive(tmp_path / "upload.zip", root / "source")
    (root / "submission").mkdir()
    (root / "submission" / "a.ipynb").write_text(json.dumps(older))
    command = [sys.executable, "-m", results.__name__, root]
    subprocess.run(command, cwd=root / "source", check=True)
    assert written(root)["score"] == 4
    assert "not counted" in written(root)["tests"][-1]["output"]
