import json
import os
import platform
import shutil

import nbformat
import pytest

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons.build import build
from autograder.lessons.freshness import checks_digest, unbuilt
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import write_files
from autograder.lessons.mutation import mutants, mutate
from autograder.lessons.workspace import init_course
from autograder.notebooks.releases import record_path
from autograder.student.work_folder import copy_lessons
from tests.commands import run
from tests.course.helpers import (
    HINGE,
    LOOP,
    command,
    course_of,
    edit,
    edit_cells,
    graded,
    points_of,
)
from tests.course.student import code_of, run_cells, solved_code
from tests.shipped import exercises_of, folder_of


@pytest.fixture
def course(tmp_path):
    return course_of(tmp_path / "course", HINGE)


def rebuilt(course, lesson=HINGE):
    return build(course, lesson, write=True, execute=False)


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_checkout_has_not_drifted(thorough):
    command(Course(PACKAGE_ROOT), "build", "--check", *([] if thorough else ["01"]))


@pytest.mark.thorough
@pytest.mark.skipif(platform.machine() != "x86_64", reason="It names an x86 processor")
def test_a_processor_that_rounds_differently_finds_no_drift():
    """This one has no fused multiply-add, so the solvers break their ties in other ways."""
    older = os.environ | {"OPENBLAS_CORETYPE": "Sandybridge"}
    run("autograder", "build", "--check", "05", "08", "12", cwd=PACKAGE_ROOT, env=older)


def test_drift_is_reported_and_then_mended_byte_for_byte(course):
    release = course.release_notebook(HINGE)
    original = release.read_bytes()
    edit(release, "raise NotImplementedError()", "return 6")
    assert release.name in command(course, "build", "1", "--check", code=1)
    assert release.read_bytes() != original
    assert not record_path(course, HINGE).exists()
    assert build(course, HINGE, write=True).stale == [release]
    assert record_path(course, HINGE).exists()
    assert release.read_bytes() == original


@pytest.mark.thorough
def test_running_a_lesson_again_stores_the_same_practice_problems(course):
    files = {
        "drill.py": b"from course_lib.checking import practice\npractice('drill')\n",
        "practice.py": b"from ..hinge_loss.practice import KINDS\n",
    }
    write_files(files, course.lesson_folder("drill"))
    build(course, "drill", write=True)
    assert "Work it out on paper" in text_of(course.source_notebook("drill"))
    assert build(course, "drill", write=True, execute=True).stale == []


@pytest.mark.thorough
def test_nbgrader_generates_the_same_releases(course):
    before = {path: path.read_bytes() for path in (course.root / "notebooks").rglob("*.*")}
    run("nbgrader", "generate_assignment", "--assignment=*", "--force", cwd=course.root)
    assert {path: path.read_bytes() for path in (course.root / "notebooks").rglob("*.*")} == before


@pytest.mark.parametrize("edited", ["source_script", "source_notebook"])
def test_edits_to_either_of_the_pair_are_kept(course, edited):
    path = getattr(course, edited)(HINGE)
    edit(path, "Should we be satisfied?", "Is that enough?")
    edit(path, "def l2_penalty(W: np.ndarray", "def l2_penalty(W: object")
    assert bool(unbuilt(course, HINGE)) == (edited == "source_script")
    assert "Kept your text of `l2_penalty`" in " ".join(rebuilt(course).notes)
    for path in (course.source_script, course.source_notebook, course.release_notebook):
        assert "Is that enough?" in text_of(path(HINGE))
        assert "W: object" in text_of(path(HINGE))
    assert any(
        cell.get("outputs") for cell in nbformat.read(course.source_notebook(HINGE), 4).cells
    )
    assert (rebuilt(course).stale, unbuilt(course, HINGE)) == ([], None)


def test_conflicting_edits_stop_the_build(course):
    edit(course.source_script(HINGE), "be satisfied?", "be glad?")
    edit(course.source_notebook(HINGE), "be satisfied?", "be content?")
    with pytest.raises(CourseError, match="Both"):
        rebuilt(course)
    assert "be content?" in text_of(course.source_notebook(HINGE))


def test_a_pasted_picture_survives_the_script(course):
    notebook = nbformat.read(course.source_notebook(HINGE), 4)
    notebook.cells[0].source += "\n\n![](attachment:a.png)"
    notebook.cells[0].attachments = picture = {"a.png": {"image/png": "AAAA"}}
    nbformat.write(notebook, course.source_notebook(HINGE))
    rebuilt(course)
    edit(course.source_script(HINGE), "be satisfied?", "be glad?")
    rebuilt(course)
    assert nbformat.read(course.release_notebook(HINGE), 4).cells[0].attachments == picture


def test_card_grades_and_exports_follow_the_instructors_changes(course, tmp_path):
    edit_cells(
        course,
        HINGE,
        check_hinge_loss_single={"points": 10},
        check_worst_rival_loss={"points": 2},
        written_safe_samples={"points": 0},
        **dict.fromkeys(["softmax_loss_single", "check_softmax_loss_single"]),
        **dict.fromkeys(["prediction_tiny_weights", "check_prediction_tiny_weights"]),
    )
    with (course.lesson_folder(HINGE) / "exercises.py").open("a") as file:
        file.write(
            '(penalty,) = (e for e in EXERCISES if e.name == "l2_penalty")\n'
            'penalty.hints.insert(0, "As in the lecture.")\n'
            'cubed = Mistake("cubed", "You cube them.", body="return (W**3).sum()")\n'
            "penalty.mistakes.append(cubed)\n"
        )
    assert "`softmax_loss_single` will say" in command(course, "build", "--no-execute")
    assert sum(points_of(course, HINGE).values()) == 14
    assert "*(not graded)*" in text_of(course.release_notebook(HINGE))

    write_files(gather_handout(course, HINGE).files, home := tmp_path / "student")
    cubed = {"l2_penalty": "def l2_penalty(W, reg):\n    return np.sum(W**3)"}
    solved = solved_code(course, HINGE)
    shown = run_cells(
        home, [*(solved | cubed).values(), 'hint("l2_penalty")', 'print(check("l2_penalty"))']
    )
    for text in ("13 of 14", "As in the lecture.", "You cube them.", "You can skip it."):
        assert text in shown
    assert "prediction_tiny_weights" not in shown

    result = graded(course, HINGE, ada=cubed)["ada"]
    assert (result.status, result.score, result.max_score) == ("graded", 13, 14)
    (row,) = json.loads(command(course, "export", "--format=json").rpartition("]")[0] + "]")
    assert row["exercises"]["hinge_loss_single"]["max_score"] == 10


def test_a_dropped_exercise_is_given_if_another_is_built_on_it(tmp_path):
    course = course_of(tmp_path, lesson := "07_lagrangian_kkt")
    edit_cells(course, lesson, dual_objective=None)
    assert "remove its check too" in command(course, "build", code=2)
    edit_cells(course, lesson, check_dual_objective=None)
    assert "given `dual_objective`, because `duality_gap`" in " ".join(
        rebuilt(course, lesson).notes
    )
    cells = list(code_of(course.release_notebook(lesson)))
    assert cells.index("given_dual_objective") < cells.index("duality_gap")
    assert "check_dual_objective" not in points_of(course, lesson)


def test_an_answer_without_its_check_is_refused(course):
    edit_cells(course, HINGE, check_l2_penalty=None)
    assert "has no check" in command(course, "build", code=2)


def test_a_copy_of_a_lesson_under_another_name_works_once_its_card_is_renamed(course):
    course.lesson_folder("week1").mkdir()
    shutil.copy(course.source_script(HINGE), course.source_script("week1"))
    assert 'Write "week1"' in command(course, "build", "week1", code=2)
    edit(course.source_script("week1"), f'score_card("{HINGE}")', 'score_card("week1")')
    rebuilt(course, "week1")
    assert "course_lib/checking/keys/week1/l2_penalty.json" in gather_handout(course, "week1").files


def test_other_delimiters_hide_as_much_as_the_standard_ones(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.ClearHiddenTests.begin_test_delimeter = "START SECRET"\n')
        config.write('c.ClearHiddenTests.end_test_delimeter = "STOP SECRET"\n')
    test = (
        '# %% nbgrader={"grade_id": "test_own", "points": 1}\nassert True\n'
        "### START SECRET\nassert l2_penalty(np.ones(1), 4321) == 4321\n### STOP SECRET\n\n"
    )
    edit(course.source_script(HINGE), "# %% [markdown] nbgrader", f"{test}# %% [markdown] nbgrader")
    rebuilt(course)
    assert graded(course, HINGE, ada={})["ada"].score == 9
    command(course, "feedback")
    shown = [course.release_notebook(HINGE), course.feedback / "ada" / HINGE / f"{HINGE}.html"]
    for text in map(text_of, shown):
        assert "4321" not in text
        assert "hidden_check" not in text


def test_cases_of_another_lesson_count_towards_a_regrade(tmp_path):
    course = init_course(tmp_path)
    lessons = ("07_lagrangian_kkt", HINGE)
    before = [checks_digest(course, lesson) for lesson in lessons]
    with (course.lesson_folder("06_max_margin") / "cases.py").open("a") as file:
        file.write("# Edited.\n")
    assert [checks_digest(course, n) != old for n, old in zip(lessons, before, strict=True)] == [
        True,
        False,
    ]


def test_start_and_init_overwrite_nothing(course, tmp_path):
    mine = copy_lessons(tmp_path / "work")[0]
    for path in (mine, course.source_script(HINGE)):
        path.write_text("mine")
    secret = course.secret()
    assert not copy_lessons(tmp_path / "work")
    init_course(course.root)
    assert mine.read_text() == course.source_script(HINGE).read_text() == "mine"
    assert course.secret() == secret


def test_commands_outside_a_course_say_what_to_do(tmp_path):
    assert "svm-course init" in command(Course(tmp_path), "build", code=2)
    assert command(Course(tmp_path), "--version").startswith("svm-course 0.")


def test_mutants_cover_each_kind_of_change():
    source = "def f(a):\n    b = a.sum(axis=1)\n    return b - 2 > 0"
    changed = "\n".join(text for _, text in mutants(source))
    for text in ("pass", "axis=0", "a.mean(", "a.sum()", "b + 2", "b - 3", "< 0", ">= 0"):
        assert text in changed


def test_only_the_choice_at_the_kink_keeps_its_points():
    tally = mutate(folder_of(LOOP), exercises_of(LOOP)[0], "a secret")
    assert tally.caught >= 15
    assert (len(tally.equivalent), tally.survivors) == (1, [])
    assert ">= 0" in tally.equivalent[0]
