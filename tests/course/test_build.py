import nbformat
import pytest

from autograder.course import PACKAGE_ROOT
from autograder.errors import CourseError
from autograder.lessons.build import build
from autograder.lessons.mutation import mutants, mutate
from autograder.lessons.workspace import copy_lessons, init_course
from tests.commands import run
from tests.shipped import exercises_of, folder_of

LESSON = "01_hinge_loss"


@pytest.fixture
def course(tmp_path):
    return init_course(tmp_path / "course")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_checkout_has_not_drifted():
    run("autograder", "build", "--check", cwd=PACKAGE_ROOT)


def test_drift_is_reported_and_then_mended_byte_for_byte(course):
    release = course.release_notebook(LESSON)
    original = release.read_bytes()
    edit(release, "raise NotImplementedError()", "return 6")
    assert release.name in run("autograder", "build", "1", "--check", cwd=course.root, code=1)
    assert release.read_bytes() != original
    assert build(course, LESSON, write=True).stale == [release]
    assert release.read_bytes() == original


def test_nbgrader_generates_the_same_releases(course):
    before = [course.release_notebook(lesson).read_bytes() for lesson in course.lessons()]
    run("nbgrader", "generate_assignment", "--assignment=*", "--force", cwd=course.root)
    assert [course.release_notebook(lesson).read_bytes() for lesson in course.lessons()] == before
    assert not list((course.root / "notebooks").rglob("*.py"))


@pytest.mark.parametrize("edited", ["source_script", "source_notebook"])
def test_an_edit_to_either_of_the_pair_is_kept(course, edited):
    edit(getattr(course, edited)(LESSON), "Should we be satisfied?", "Is that enough?")
    assert len(build(course, LESSON, write=True).stale) >= 2
    for path in (course.source_script, course.source_notebook, course.release_notebook):
        assert "Is that enough?" in path(LESSON).read_text(encoding="utf-8")
    assert any(
        cell.get("outputs") for cell in nbformat.read(course.source_notebook(LESSON), 4).cells
    )
    assert build(course, LESSON, write=False).stale == []


def test_conflicting_edits_stop_the_build(course):
    edit(course.source_script(LESSON), "be satisfied?", "be glad?")
    edit(course.source_notebook(LESSON), "be satisfied?", "be content?")
    with pytest.raises(CourseError, match="Both"):
        build(course, LESSON, write=True)
    assert "be content?" in course.source_notebook(LESSON).read_text(encoding="utf-8")


def test_start_and_init_overwrite_nothing(course, tmp_path):
    mine = copy_lessons(tmp_path / "work")[0]
    for path in (mine, course.source_script(LESSON)):
        path.write_text("mine")
    secret = course.secret()
    assert "(0 new)" in run("autograder", "start", "work", "--no-lab", cwd=tmp_path)
    run("autograder", "init", "course", cwd=tmp_path)
    assert mine.read_text() == course.source_script(LESSON).read_text() == "mine"
    assert course.secret() == secret != init_course(tmp_path / "other").secret()


def test_commands_outside_a_course_say_what_to_do(tmp_path):
    assert "svm-course init" in run("autograder", "build", cwd=tmp_path, code=2)


def test_mutants_cover_each_kind_of_change():
    source = "def f(a):\n    b = a.sum(axis=1)\n    return b - 2 > 0"
    changed = "\n".join(text for _, text in mutants(source))
    for text in ("pass", "axis=0", "a.mean(", "a.sum()", "b + 2", "b - 3", "< 0", ">= 0"):
        assert text in changed


def test_only_the_choice_at_the_kink_keeps_its_points():
    tally = mutate(folder_of("02_naive_loop"), exercises_of("02_naive_loop")[0], "a secret")
    assert tally.caught >= 15
    assert (len(tally.equivalent), tally.survivors) == (1, [])
    assert ">= 0" in tally.equivalent[0]
