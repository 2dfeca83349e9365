"""The zip's own scripts, run on a local copy of Gradescope's folders."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import stage
from autograder.grading.gradescope import results
from autograder.grading.gradescope.bundle import write_bundle
from autograder.grading.one_notebook import score_notebook
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import read_notebook
from autograder.notebooks.rebuild import rebuild
from course_lib.checking.finding import visible_key
from tests.execution.notebooks import COURSE, LESSON, write_notebook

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
    return course


@pytest.fixture(scope="module")
def environment():
    """With no package index, pip finds the requirements met by this installation's libraries."""
    libraries = [path for path in stage.import_paths() if path.name in stage.SITE_FOLDERS]
    return {
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "PIP_NO_INDEX": "1",
    } | {name: os.environ[name] for name in ("HOME", *stage.INHERITED) if name in os.environ}


@pytest.fixture(scope="module")
def image(has_sandbox, course, environment, tmp_path_factory):
    pytest.importorskip("ensurepip", reason="setup.sh would install system packages")
    root = tmp_path_factory.mktemp("autograder")
    write_bundle(course, LESSON, root / "upload.zip")
    with zipfile.ZipFile(root / "upload.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    (root / "submission_metadata.json").write_text("{}")
    subprocess.run(["bash", root / "source" / "setup.sh"], cwd=root, env=environment, check=True)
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
    assert len(shown) == len(scored) - 1 and "own_test" not in json.dumps(shown)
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


@pytest.mark.parametrize("content", [None, "{", '{"cells": []}'])
def test_what_cannot_be_graded_has_a_reason_and_no_score(root, content):
    if content:
        (root / "submission" / f"{LESSON}.ipynb").write_text(content)
    results.main(root)
    assert written(root).keys() == {"output", "extra_data"}
    assert written(root)["output"].startswith("Not graded. ")


def test_an_untouched_copy_beside_the_work_costs_nothing(root):
    write_notebook(root / "submission" / "a.ipynb", solved=False)
    write_notebook(root / "submission" / "b.ipynb")
    results.main(root)
    assert all(test.get("score") == test.get("max_score") for test in written(root)["tests"])


def test_without_a_sandbox_nothing_is_graded(root, monkeypatch):
    def fail():
        raise CourseError("Student code cannot be isolated here.\nAdvice for `grade`.")

    monkeypatch.setattr(results, "probe_sandbox", fail)
    write_notebook(root / "submission" / "a.ipynb")
    results.main(root)
    assert "score" not in written(root)
    assert "gradescope --no-sandbox" in written(root)["output"]
