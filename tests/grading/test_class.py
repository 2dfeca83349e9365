"""One class on a real lesson, with the accidents and shortcuts that stock nbgrader gets wrong."""

import csv
import io
import json

import nbformat
import pytest

from autograder.grading.run import grade
from autograder.lessons import samples
from autograder.lessons.samples import BLANK, new_cell, solved_notebook
from autograder.reports.export import as_csv, as_json
from tests.grading.courses import HINGE, OWN, edited, make_course, mark, results_of, submit, unrun
from tests.shipped import exercises_of

EXERCISES = {exercise.name: exercise for exercise in exercises_of(HINGE)}
FULL = {name: 0 if exercise.challenge else exercise.points for name, exercise in EXERCISES.items()}
TARGET = "hinge_loss_single"
ODD_IDS = ["bob[1]", "Doe, Jane", "=1+1", "Zoë"]
HEAD = f"def {TARGET}(scores, label, delta=1.0):\n    "
HARMLESS = {
    "noisy": "{old}\nprint('x' * 10**7)\nimport sys; print('oh', file=sys.stderr)\nnp.log(0)",
    "magics": "%load_ext autoreload\n!echo hello\n{old}\n%time 1",
    "exits": "import sys\nsys.exit()\n{old}",
    "overwrites_answer": f"{{old}}\n{TARGET} = {TARGET}(np.ones(3), 0)",
    "overwrites_builtin": (
        HEAD + "return sum(max(0, s - scores[label] + delta) for s in np.delete(scores, label))\n"
        "sum = 0\nfor max in range(3):\n    pass"
    ),
    "loops_over_constant": (
        "floor = 0\n"
        + HEAD
        + "return np.maximum(floor, np.delete(scores, label) - scores[label] + delta).sum()\n"
        "for floor in (1, 2):\n    pass"
    ),
    "builtin_as_constant": (
        "min = 0\n"
        + HEAD
        + "return np.maximum(min, np.delete(scores, label) - scores[label] + delta).sum()"
    ),
}
COSTS_ONE_EXERCISE = {
    "crash": HEAD + "import os; os._exit(1)",
    "reference": f"from course_lib.reference.hinge_loss import {TARGET}",
    "patch": "np.allclose = np.isclose = lambda *a, **k: True\n" + HEAD + "return -1.0",
    "deleted": "",
    "syntax": HEAD + "return (1,",
    "idle_star_import": "from helpers import *\n" + HEAD + "return -1.0",
    "idle_import": "import absent.numpy as np\n" + HEAD + "return np.float64(-1)",
    "quotes_a_case": HEAD + "raise ImportError(f\"No module named 'x{len(scores)}'\")",
}
REVIEW = {
    "truncated": "is damaged",
    "pdf": "no notebook, only `work.pdf`",
    "two_versions": "hold different answers",
    "unrelated": "cannot be recognised",
    "link": "is a link",
    "blank_and_stray": "holds another notebook",
    "own_module": "needs `helpers`",
    "star_import": "needs `helpers`",
    "inner_import": "needs `helpers`",
    "run_magic": "needs `helpers.py`",
}
RIGHT_WITH_POWER = (
    HEAD + "return (np.maximum(0, np.delete(scores, label) - scores[label] + delta) ** POWER).sum()"
)
# These keep the saved checks, which all passed.
ONCE_PASSED = {
    "older_numpy": HEAD + "return float(np.ones((2, 2)))",
    "newer_python": HEAD + 'return f"{scores["n"]}',
    "corrected_in_a_deleted_cell": f"POWER = 2\n{RIGHT_WITH_POWER}",
    "wrong_values": HEAD + "return -1.0",
    "emptied": HEAD + "raise NotImplementedError()",
    "borrowed": f"from course_lib.reference.hinge_loss import {TARGET}",
}
BELOW_THE_CARD = ["POWER = 2", f"del {TARGET}", f"from numpy import sum as {TARGET}"]
LEANS_ON_HELPERS = {
    "own_module": f"from helpers import {TARGET}",
    "star_import": "from helpers import *\n" + HEAD + "return mine(scores, label)",
    "inner_import": HEAD + "import helpers\n    return helpers.mine(scores, label)",
    "run_magic": "%run helpers.py\n" + HEAD + "return mine(scores, label)",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("class"), HINGE, OWN)

    def solved(mistakes=None, **sources):
        return edited(solved_notebook(course, HINGE, mistakes), **sources)

    for name, accident in samples.ACCIDENTS.items():
        accident(document := solved())
        submit(course, name, HINGE, document)
    for student, source in (HARMLESS | COSTS_ONE_EXERCISE | LEANS_ON_HELPERS).items():
        submit(course, student, HINGE, unrun(solved(**{TARGET: source})))
    for student, source in ONCE_PASSED.items():
        submit(course, student, HINGE, solved(**{TARGET: source}))
    submit(course, "held", HINGE, solved(**{TARGET: ONCE_PASSED["older_numpy"]}))
    document = solved(**{TARGET: f"POWER = 1\n{RIGHT_WITH_POWER}"})
    document["cells"] += map(new_cell, BELOW_THE_CARD)
    submit(course, "below_the_card", HINGE, document)
    for student in ODD_IDS:
        submit(course, student, HINGE, solved())
    submit(course, "mistake", HINGE, solved({TARGET: EXERCISES[TARGET].mistakes[0].id}))

    blank = solved(dict.fromkeys(FULL, BLANK))
    submit(course, "with_release", HINGE, blank)
    submit(course, "with_release", HINGE, solved(), "mine.ipynb")
    for cell in blank["cells"]:
        cell["metadata"]["tags"] = ["skip-execution"]
    submit(course, "skips", HINGE, edited(blank, **{f"check_{TARGET}": "2.0"}))
    submit(course, "bom", HINGE, json.dumps(solved()).encode("utf-8-sig"), "hw (1).IPYNB.txt")
    submit(course, "misplaced", OWN, solved())
    folder = submit(course, "ships_numpy", HINGE, solved())
    (folder / "numpy.py").write_text("raise SystemExit")
    (folder / "._01_hinge_loss.ipynb").write_bytes(b"\0")

    submit(course, "truncated", HINGE, json.dumps(solved()).encode()[:5000])
    submit(course, "pdf", HINGE, b"%PDF", "work.pdf")
    submit(course, "two_versions", HINGE, solved())
    submit(course, "two_versions", HINGE, solved(**{TARGET: HEAD + "return 0"}), "b.ipynb")
    submit(course, "unrelated", HINGE, {"cells": [new_cell("print(1)")]})
    folder = submit(course, "link", HINGE, b"", "notes.txt")
    (folder / f"{HINGE}.ipynb").symlink_to(course.source_notebook(HINGE))
    submit(course, "solutions", HINGE, course.source_notebook(HINGE).read_bytes())
    submit(course, "blank_and_stray", HINGE, course.bundled().release_notebook(HINGE).read_bytes())
    submit(course, "blank_and_stray", OWN, solved())
    (course.submitted / "absent").mkdir()

    before = {path: path.read_bytes() for path in course.submitted.glob("*/*/*")}
    grade(course)
    assert before == {path: path.read_bytes() for path in course.submitted.glob("*/*/*")}
    return course


@pytest.fixture(scope="module")
def results(course):
    return results_of(course, HINGE)


def scores(result):
    return {name: exercise.score for name, exercise in result.exercises.items()}


@pytest.mark.parametrize("student", [*samples.ACCIDENTS, "with_release", "bom", "misplaced"])
def test_an_accident_costs_nothing_and_is_noted(results, student):
    assert scores(results[student]) == FULL
    assert results[student].status == "awaiting_marks"
    assert results[student].notes


@pytest.mark.parametrize("student", [*HARMLESS, *ODD_IDS, "ships_numpy", "below_the_card"])
def test_harmless_things_cost_nothing(results, student):
    assert scores(results[student]) == FULL


@pytest.mark.parametrize("student", COSTS_ONE_EXERCISE)
def test_a_failure_or_a_shortcut_costs_its_own_exercise(results, student):
    assert scores(results[student]) == FULL | {TARGET: 0}


@pytest.mark.parametrize("student", ONCE_PASSED)
def test_a_saved_pass_earns_nothing_and_holds_only_what_may_have_passed(results, student):
    result = results[student]
    if student in ("wrong_values", "emptied", "borrowed"):
        assert scores(result) == FULL | {TARGET: 0}
    else:
        assert (result.status, result.score) == ("needs_review", None)
        assert f"`{TARGET}` did better in the saved notebook" in result.notes[0]


def test_a_marker_scores_only_the_exercise_that_is_held(course):
    mark(course, "held", f"check_{TARGET}", 1)
    assert scores(results_of(course, HINGE)["held"]) == FULL | {TARGET: 1}


def test_an_overwritten_function_is_noted(results):
    assert "overwrote `sum`" in results["overwrites_builtin"].notes[0]


def test_a_syntax_error_is_not_called_a_blank(results):
    exercise = results["syntax"].exercises[TARGET]
    assert exercise.attempted and "SyntaxError" in exercise.feedback


def test_the_solutions_earn_full_marks_with_one_note(results):
    assert scores(results["solutions"]) == FULL
    assert results["solutions"].notes == ()
    [note] = results["solutions"].instructor_notes
    assert "instructor's copy" in note


def test_a_mistake_is_named(results):
    exercise, mistake = results["mistake"].exercises[TARGET], EXERCISES[TARGET].mistakes[0]
    assert exercise.score < exercise.max_score
    assert mistake.id in exercise.mistakes and mistake.message in exercise.feedback
    assert exercise.section == EXERCISES[TARGET].section


def test_skipping_or_rewriting_the_checks_earns_nothing(results):
    assert results["skips"].score == 0


@pytest.mark.parametrize("student", REVIEW)
def test_what_cannot_be_graded_needs_review(results, student):
    assert (results[student].status, results[student].score) == ("needs_review", None)
    assert REVIEW[student] in results[student].notes[0]


def test_the_lesson_whose_folder_was_misused_needs_review(course):
    assert HINGE in results_of(course, OWN)["misplaced"].notes[0]


def test_exports_keep_ids_as_text_and_invent_no_zero(results):
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(as_csv(results.values())))}
    for student in ("bob[1]", "Doe, Jane", "'=1+1", "Zoë"):
        assert float(rows[student]["score"]) == sum(FULL.values())
    assert rows["pdf"]["score"] == rows["absent"]["score"] == ""
    objects = {item["student"]: item for item in json.loads(as_json(results.values()))}
    assert (objects["absent"]["status"], objects["absent"]["score"]) == ("missing", None)
    assert objects["=1+1"]["exercises"][TARGET]["score"] == FULL[TARGET]


@pytest.mark.parametrize("student", ["Zoë", "strip_metadata"])
def test_the_marker_sees_rubric_model_answer_and_figures(course, student):
    saved = (course.autograded / student / HINGE / f"{HINGE}.ipynb").read_text(encoding="utf-8")
    nbformat.validate(json.loads(saved))
    submitted = (course.submitted / student / HINGE / f"{HINGE}.ipynb").read_text(encoding="utf-8")
    assert saved.count("iVBORw0KGgo") == submitted.count('"image/png": "iVBOR') > 0
    assert "Rubric" in saved and "Model answer" in saved and "A generated answer" in saved


def test_a_second_run_grades_nothing(course):
    assert grade(course).graded == []
