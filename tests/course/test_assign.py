import re
import symtable

import pytest

from autograder.course import PACKAGE_ROOT, Course
from autograder.lessons.assign import assemble
from autograder.lessons.folder import LessonFolder
from autograder.lessons.handout import gather_handout
from autograder.lessons.holdings import sandbox_files, write_files
from autograder.lessons.recipe import Recipe
from autograder.lessons.script import grade_id, to_script
from autograder.lessons.workspace import init_course
from tests.course.helpers import HINGE, LOOP, command, course_of, edit, graded, points_of
from tests.course.student import code_of, run_cells, solved_code
from tests.shipped import LESSONS, exercises_of

SHIPPED = Course.bundled()
PAGE = (PACKAGE_ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
ROUTE = re.findall(r"^\| `svm-course assign (\w+) ([\d ]+)` \|.*\| (.*) \|$", PAGE, re.MULTILINE)
ONE_SLIP = {
    "hinge_loss_single": "def hinge_loss_single(scores, label, delta=1.0):\n"
    "    return np.maximum(0, scores - scores[label] + delta).sum()",
    "svm_loss_naive": "def svm_loss_naive(W, X, y, reg):\n"
    "    loss = np.mean([hinge_loss_single(x @ W, k) for x, k in zip(X, y)])\n"
    "    dW = np.mean([weight_gradient_single(W, x, k) for x, k in zip(X, y)], axis=0)\n"
    "    return loss + reg * np.sum(W**2), dW + 2 * reg * W",
}


def test_one_notebook_one_card_and_one_grade(tmp_path):
    course = course_of(tmp_path / "course", HINGE, LOOP)
    edit(course.source_script(HINGE), "Should we be satisfied?", "Is that enough?")
    left_out = ["--without=l2_penalty,written_safe_samples", "--without=worst_rival_loss"]
    said = command(
        course, "assign", "hw", "2", "1", *left_out, "--give=add_bias_column", "--no-execute"
    )
    assert "for 19 points" in said
    assert "given the answer `add_bias_column`" in said
    text = course.release_notebook("hw").read_text(encoding="utf-8")
    assert "Is that enough?" in text
    assert text.count("## Challenge") == text.count("score_card(") == 1
    for gone in ("def l2_penalty", "3: the penalty", "question_safe", "From earlier", "reference."):
        assert gone not in text

    handout = gather_handout(course, "hw", with_answers=True)
    assert handout.supplied == handout.to_bring == []
    assert not [name for name in sandbox_files(course, "hw") if re.search(r"reference/[a-z]", name)]
    write_files(handout.files, home := tmp_path / "student")
    blank, solved = code_of(home / "hw.ipynb"), solved_code(course, "hw")
    shown = run_cells(home, [*blank.values(), *solved.values()])
    assert re.findall(r"(\d+ of \d+) autograded", shown) == ["0 of 17", "17 of 17"]

    command(course, "due", "hw", "2027-02-05 23:59", "--timezone=UTC")
    results = graded(course, "hw", ada={}, ben=ONE_SLIP)
    assert results["ada"].max_score == sum(points_of(course, "hw").values()) == 19
    assert results["ada"].score == 17
    # The second lesson's answer calls the first's, whose slip costs its own 3 points and no more.
    assert 14 <= results["ben"].score < 17


def test_a_part_names_only_the_earlier_answers_that_are_not_written_here():
    def named(*lessons):
        cells = assemble(Course.bundled(), "hw", Recipe(list(lessons)))
        paragraphs = re.findall(r"From earlier lessons.*", "\n".join(c.source for c in cells))
        return {name for name in ("pair_step", "rbf_kernel") if f"`{name}`" in paragraphs[-1]}

    assert named("11_in_practice") == {"pair_step", "rbf_kernel"}
    assert named("08_dual_solver", "11_in_practice") == {"rbf_kernel"}


def test_a_mistaken_command_leaves_nothing_behind(tmp_path):
    course = course_of(tmp_path, HINGE)
    for words, message in (
        (["hw", "01", "--without=l2_penalti"], "Choose from"),
        (["hw", "01", "--give=prediction_tiny_weights"], "Use --without"),
        (["hw", "77"], "no lesson"),
        (["hinge_loss", "01"], "already means"),
    ):
        assert message in command(course, "assign", *words, code=2)
    assert course.lessons() == [HINGE]


def test_no_part_of_the_whole_course_spoils_another_parts_answers():
    cells = assemble(SHIPPED, "all", Recipe(LESSONS))
    names = {exercise.name for lesson in LESSONS for exercise in exercises_of(lesson)}
    assert LessonFolder(SHIPPED, "all", cells).placed.keys() == names
    for cell in cells:
        if cell.cell_type == "code" and grade_id(cell) not in names:
            table = symtable.symtable(cell.source, "cell", "exec")
            assert not names & {s.get_name() for s in table.get_symbols() if s.is_local()}


def test_any_exercise_can_be_left_out_with_its_task(thorough):
    for lesson in LESSONS if thorough else [HINGE]:
        whole = to_script(assemble(SHIPPED, "hw", Recipe([lesson])))
        for exercise in exercises_of(lesson):
            text = to_script(assemble(SHIPPED, "hw", Recipe([lesson], [exercise.name])))
            assert f'"check_{exercise.name}"' not in text
            headings = [len(re.findall("^# ##", script, re.MULTILINE)) for script in (whole, text)]
            assert "(done for you)" in text or headings[1] < headings[0], exercise.name


@pytest.mark.parametrize(("name", "lessons", "time"), ROUTE)
def test_the_short_route_states_the_lessons_own_times(name, lessons, time):
    assert len(ROUTE) == 3
    cells = assemble(SHIPPED, name, Recipe(SHIPPED.chosen(lessons.split())))
    assert f"Allow {time} in all" in cells[0].source


@pytest.mark.thorough
def test_the_short_route_can_be_handed_out(tmp_path):
    course = init_course(tmp_path)
    name, lessons, _ = ROUTE[1]
    command(course, "assign", name, *lessons.split())
    assert "full marks" in command(course, "handout", name)
