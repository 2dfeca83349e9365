"""What is held for review, what is not counted, and what plainly costs points."""

import copy
import json

import pytest

from autograder.errors import CourseError
from autograder.grading.one_notebook import check_notebook
from autograder.grading.run import grade
from autograder.lessons.samples import BLANK, new_cell, solved_notebook
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.releases import stamp_release
from autograder.reports.export import as_json
from tests.grading import courses
from tests.grading.courses import OWN, RIGHT, edited, graded_cell, own_lesson, results_of, submit

TRIPLE = [courses.answer_cell("triple", 3), graded_cell("assert triple(1) == 3", "t3", points=1)]
SLOW = (
    "import time\nend = time.process_time() + 0.6\nwhile (two := 2) and time.process_time() < end:"
)


@pytest.fixture
def course(tmp_path):
    return courses.make_course(tmp_path, OWN)


def hand_in(course, student, answer=RIGHT, **sources):
    submit(course, student, OWN, edited(solved_notebook(course, OWN), double=answer, **sources))


def standings(course, **options):
    grade(course, sandbox=False, **options)
    results = results_of(course, OWN)
    return {student: (result.score, result.max_score) for student, result in results.items()}


def test_an_answer_that_needs_a_slow_cell_waits_for_a_higher_limit(course):
    hand_in(course, "needs_it", f"{SLOW}\n    pass\ndef double(x):\n    return two * x")
    hand_in(course, "wrong_anyway", f"{SLOW}\n    pass\ndef double(x):\n    return x")
    assert standings(course, cell_seconds=0.2) == {"needs_it": (None, 5), "wrong_anyway": (0, 5)}
    held = results_of(course, OWN)["needs_it"]
    assert "0.2 s of CPU time" in held.notes[0] and "--cell-seconds" in held.instructor_notes[0]
    assert "--cell-seconds" not in " ".join(held.notes)
    assert grade(course, sandbox=False, cell_seconds=0.2).graded == []
    (course.root / "nbgrader_config.py").write_text("c.CourseEngine.cell_seconds = 20")
    assert standings(course)["needs_it"] == (3, 5)
    assert grade(course, sandbox=False, cell_seconds=0.2).graded == []


def test_what_a_notebook_puts_right_above_the_card_counts(course):
    answer = "def double(x):\n    return math.prod([x, Options.factor])"
    options = "class Options:\n    factor = {}\n"
    hand_in(course, "above", options.format(2) + answer, setup="math = 'fun'\n{old}")
    hand_in(course, "again", f"{options.format(2)}{answer}\nimport cmath as math\nimport math")
    corrected = "setattr(Options, 'factor', 2)\n{old}"
    hand_in(course, "class", options.format(1) + answer, test_double=corrected)
    assert standings(course) == dict.fromkeys(("above", "again", "class"), (3, 5))


def test_a_limit_that_is_no_number_is_named(course):
    (course.root / "nbgrader_config.py").write_text("c.CourseEngine.cell_seconds = '1 min'")
    with pytest.raises(CourseError, match="`cell_seconds` must be a number"):
        grade(course)


def test_a_set_up_reads_its_own_files_and_its_failure_is_no_zero(course):
    setup = "import helpers\ntwo = helpers.read('data.csv') * helpers.read('more/one.txt')"
    courses.write_own_lesson(course, edited(own_lesson(), setup=setup))
    folder = course.source_notebook(OWN).parent
    (folder / "helpers.py").write_text("def read(name):\n    return int(open(name).read())")
    answer = "def double(x):\n    return two * x"
    hand_in(course, "ann", f"open('data.csv', 'w').write('5')\n{answer}")
    hand_in(course, "bob", answer)
    hand_in(course, "blank", "def double(x):\n    raise NotImplementedError()")
    grade(course, sandbox=False)
    results = results_of(course, OWN)
    assert [results[name].score for name in ("ann", "bob", "blank")] == [None, None, 0]
    assert "FileNotFoundError" in results["bob"].instructor_notes[0]
    (folder / "data.csv").write_text("2")
    (folder / "more").mkdir()
    (folder / "more/one.txt").write_text("1")
    grade(course)
    assert [result.score for result in results_of(course, OWN).values()] == [3, 0, 3]


def test_a_test_cell_that_lacks_a_package_is_no_zero(course):
    lesson = edited(own_lesson(), test_double="import not_installed\nassert double(1) == 2")
    courses.write_own_lesson(course, lesson)
    hand_in(course, "ann")
    assert standings(course) == {"ann": (None, 5)}
    assert "import not_installed" in results_of(course, OWN)["ann"].instructor_notes[0]


def test_a_given_cell_that_fails_through_an_answer_holds_nothing(course):
    courses.write_own_lesson(course, own_lesson(new_cell("four = double(2)\n1 / (four - 2)")))
    hand_in(course, "ann", "def double(x):\n    return x")
    assert standings(course) == {"ann": (0, 5)}


def test_an_exercise_is_not_counted_only_where_a_release_lacked_it(course):
    def release():
        document = solved_notebook(course, OWN)
        stamp_release(course, OWN, document)
        return document

    old = release()
    courses.write_own_lesson(course, own_lesson(*TRIPLE))
    new = release()
    deleted = new | {"cells": new["cells"][:-2]}
    forged = old | {"cells": [c for c in old["cells"] if "double" not in c["id"]]}
    forged["metadata"] = {"svm_course": {"graded_cells": ["written_why"]}}
    stripped = {"cells": [new_cell(c["source"], c["cell_type"]) for c in deleted["cells"]]}
    # With no list of its cells, this could as well be the old release.
    notebooks = {"old": old, "unlisted": deleted | {"metadata": {}}, "new": new, "deleted": deleted}
    for student, document in (notebooks | {"forged": forged, "stripped": stripped}).items():
        submit(course, student, OWN, document)
    assert standings(course) == {
        **{"old": (3, 5), "unlisted": (None, 6), "new": (4, 6), "deleted": (3, 6)},
        **{"forged": (None, 6), "stripped": (None, 6)},
    }
    assert results_of(course, OWN)["old"].notes == (
        "`t3` came after this release, and is not counted.",
    )


def test_the_cells_that_are_left_show_which_release_a_notebook_is(course):
    # As 0.1.0 released it, with no list of its cells.
    blank = solved_notebook(course, OWN, {"double": BLANK, "written_why": BLANK})
    course.release_notebook(OWN).parent.mkdir(parents=True)
    course.release_notebook(OWN).write_text(json.dumps(blank))
    old = solved_notebook(course, OWN)
    prompt = new_cell("Now write `triple`.", "markdown")
    courses.write_own_lesson(course, edited(own_lesson(prompt, *TRIPLE), end="Go on."))
    new = solved_notebook(course, OWN)
    stamp_release(course, OWN, new)
    course.release_notebook(OWN).unlink()
    emptied = [*new["cells"][:-2], new_cell("")]
    shortened = {"svm_course": {"graded_cells": ["test_double", "written_why"]}}
    stripped = [new_cell(cell["source"], cell["cell_type"]) for cell in old["cells"]]
    notebooks = {
        "old": old,
        "old_stripped": {"cells": stripped},
        "unlisted": {"cells": emptied, "metadata": {}},
        "relisted": {"cells": emptied, "metadata": shortened},
    }
    for student, document in notebooks.items():
        submit(course, student, OWN, document)
    assert standings(course) == {
        **{"old": (3, 5), "old_stripped": (3, 5)},
        **{"unlisted": (None, 6), "relisted": (None, 6)},
    }


def test_what_is_worth_nothing_waits_for_nobody_and_draws_no_note(course):
    hand_in(course, "ann")
    lesson = own_lesson(*copy.deepcopy(TRIPLE))
    for name in ("written_why", "t3"):
        courses.cell_of(lesson, name)["metadata"]["nbgrader"]["points"] = 0
    courses.write_own_lesson(course, lesson)
    assert standings(course) == {"ann": (3, 3)}
    result = results_of(course, OWN)["ann"]
    assert (result.status, result.notes, result.instructor_notes) == ("graded", (), ())


def test_a_new_cell_without_points_holds_no_grade(course):
    hand_in(course, "ann")
    grade(course, sandbox=False)
    courses.write_own_lesson(course, own_lesson(graded_cell("assert 0", "extra", points=0)))
    result = results_of(course, OWN)["ann"]
    assert (result.score, result.exercises["extra"].attempted) == (3, False)
    assert "marker" not in as_json([result])


def test_a_question_is_its_text_even_with_code_below_it(course):
    lesson = own_lesson()
    lesson["cells"].insert(6, new_cell("double(1) + double(2)"))
    courses.write_own_lesson(course, lesson)
    hand_in(course, "ann")
    grade(course, sandbox=False)
    question = results_of(course, OWN)["ann"].written["written_why"].question
    assert question == "Why does doubling keep sums?"


def test_each_score_card_of_a_joined_lesson_decides_its_own_part(course):
    def card(name):
        return new_cell(f"score_card('{name}')") | {
            "id": name,
            "metadata": {"tags": ["experiment"]},
        }

    second_set_up = graded_cell("three = 3", "setup_b")
    courses.write_own_lesson(course, own_lesson(card("a"), second_set_up, *TRIPLE, card("b")))
    double, triple = (f"def {name}(x):\n    return k * x" for name in ("double", "triple"))
    hand_in(course, "ann", f"k = 2\n{double}", triple=f"k = three\n{triple}", b="{old}\nk = 0")
    assert standings(course) == {"ann": (4, 6)}


def test_changed_delimiters_still_hide_a_test(course):
    (course.root / "nbgrader_config.py").write_text(
        "c.ClearHiddenTests.begin_test_delimeter = 'SECRET FROM HERE'\n"
        "c.ClearHiddenTests.end_test_delimeter = 'SECRET TO HERE'"
    )
    test = "assert double(1)\n# SECRET FROM HERE\nassert double(77) == 154\n# SECRET TO HERE"
    courses.write_own_lesson(course, own_lesson(graded_cell(test, "more", points=1)))
    released = "".join(cell.released for cell in Lesson.load(course, OWN).cells)
    assert "double(1)" in released and "77" not in released and "SEALED" not in released


def test_a_script_that_was_not_built_is_named(course):
    hand_in(course, "ann")
    course.source_script(OWN).write_text("# %%\nx = 1\n")
    assert "svm-course build" in grade(course, sandbox=False).warnings[0]


def test_check_runs_the_visible_part_of_a_test(course, monkeypatch):
    monkeypatch.chdir(course.root)
    path = course.root / "mine.ipynb"
    for body, full in (("x + 1", True), ("x", False)):
        answer = f"def double(x):\n    return {body}"
        path.write_text(json.dumps(edited(solved_notebook(course, OWN), double=answer)))
        report, is_full = check_notebook(path)
        assert is_full == full and f"{3 * full} of 3 autograded" in report
    hidden = "### BEGIN HIDDEN TESTS\nassert double(1) == 2\n### END HIDDEN TESTS"
    courses.write_own_lesson(course, edited(own_lesson(), test_double=f"x = 1\n{hidden}"))
    with pytest.raises(CourseError, match="no visible check"):
        check_notebook(path)


def test_a_saved_test_that_now_crashes_is_held_unless_only_its_hidden_part_does(course):
    for student, body in {"visible": "x.gone", "hidden": "{1: 2}.get(x) + 0", "wrong": "x"}.items():
        document = edited(solved_notebook(course, OWN), double=f"def double(x):\n    return {body}")
        courses.cell_of(document, "test_double")["execution_count"] = 3
        submit(course, student, OWN, document)
    assert standings(course) == {"visible": (None, 5), "hidden": (0, 5), "wrong": (0, 5)}
