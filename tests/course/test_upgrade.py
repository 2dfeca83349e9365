"""A release is imitated by a changed copy of the shipped lessons."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from autograder.course import Course
from autograder.lessons.build import build
from autograder.lessons.handout import gather_handout
from autograder.lessons.merging import merge_cells, merge_text
from autograder.lessons.workspace import init_course
from tests.course.helpers import HINGE, command, course_of, edit, edit_cells, graded, points_of

EXTRA = '''

def doubled(x):
    """Twice x."""
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION


from autograder.lessons.spec import Case

EXERCISES.append(
    Exercise(
        doubled,
        "Summary",
        lambda rng: [Case("a number", {"x": rng.normal()})],
        [Part("it", 4, ["result"])],
        ["Add."],
        [],
    )
)
'''
PLACED = '# %% nbgrader={"grade_id": "doubled"}\n\n# %% nbgrader={"grade_id": "check_doubled"}\n\n'


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Its instructor has edited it, and then installed a release that has one more exercise."""
    course, release = (course_of(tmp_path / name, HINGE) for name in ("course", "release"))
    monkeypatch.setattr("autograder.lessons.outputs._execute", lambda *arguments: None)
    edit(course.source_script(HINGE), "Should we be satisfied?", "Is that enough?")
    edit(course.source_script(HINGE), "## Further reading", "## Our reading list")
    edit_cells(course, HINGE, check_l2_penalty={"points": 5})
    edit_cells(course, HINGE, softmax_loss_single=None, check_softmax_loss_single=None)
    build(course, HINGE, write=True)

    script = release.source_script(HINGE)
    edit(script, "By the end you can", "Soon you can")
    edit(script, "## Further reading", "## More to read")
    edit(script, "# %% [markdown] nbgrader", f"{PLACED}# %% [markdown] nbgrader")
    edit_cells(release, HINGE, check_l2_penalty={"points": 2}, written_safe_samples={"points": 3})
    with (release.lesson_folder(HINGE) / "exercises.py").open("a") as file:
        file.write(EXTRA)
    build(release, HINGE, write=True)
    monkeypatch.setattr(Course, "bundled", classmethod(lambda cls: release))
    return course


def snapshot(course):
    files = (p for part in ("solutions", "notebooks") for p in (course.root / part).rglob("*"))
    return {path: path.read_bytes() for path in files if path.is_file()}


def test_edits_and_points_are_kept_until_points_are_asked_for(course):
    exercises = course.lesson_folder(HINGE) / "exercises.py"
    edit(exercises, "hints=[", 'hints=["As in the lecture.", ')
    command(course, "build")
    assert not [name for name in gather_handout(course, HINGE).files if "doubled" in name]

    points, before = points_of(course, HINGE), snapshot(course)
    planned = command(course, "upgrade", "--dry-run")
    assert snapshot(course) == before
    said = command(course, "upgrade")
    assert said.startswith(planned)
    for text in ("`doubled` is new", "at 2 points, not 3", "Our reading list", "exercises.py"):
        assert text in said
    assert points_of(course, HINGE) == points | {"check_doubled": 0}
    release = course.release_notebook(HINGE).read_text(encoding="utf-8")
    for text in ("Is that enough?", "Soon you can", "Our reading list", "*(2 points)*"):
        assert text in release
    assert all(text in exercises.read_text("utf-8") for text in ("the lecture", "def doubled"))
    (backup,) = course.private.glob(f"before-upgrade/*/{HINGE}/{HINGE}.py")
    assert backup.read_bytes() == before[course.source_script(HINGE)]

    command(course, "upgrade", "--points", "01")
    assert points_of(course, HINGE) == points | {"check_doubled": 4, "written_safe_samples": 3}
    assert command(course, "upgrade") == f"{HINGE}: up to date.\n"


def test_a_lesson_that_would_not_build_is_left_as_it_was(course):
    (course.lesson_folder(HINGE) / "cases.py").write_text("raise ValueError('mine')")
    before = snapshot(course)
    assert "Left as it was" in command(course, "upgrade", code=1)
    assert snapshot(course) == before


def test_a_homework_follows_its_lessons_and_keeps_its_own_edits(course):
    command(course, "assign", "hw", "01", "--without=add_bias_column")
    edit(course.source_script("hw"), "Take them in order", "Take them slowly")
    points = points_of(course, "hw")
    command(course, "upgrade")
    release = course.release_notebook("hw").read_text(encoding="utf-8")
    assert all(text in release for text in ("Take them slowly", "Soon you can", "Is that enough?"))
    assert points_of(course, "hw") == points | {"check_doubled": 0}


def test_next_term_has_the_lessons_and_nothing_of_the_class(tmp_path):
    old = course_of(tmp_path / "old", HINGE)
    edit(old.source_script(HINGE), "Should we be satisfied?", "Is that enough?")
    graded(old, HINGE, ada={})
    assert "Choose a new folder" in command(old, "init", ".", "--from=.", code=2)
    command(old, "init", tmp_path / "new", "--from", old.root)
    new = Course(tmp_path / "new")
    assert list(snapshot(new).values()) == list(snapshot(old).values())
    assert new.secret() != old.secret()
    assert not [path for path in new.root.rglob("*") if path.name in ("ada", "gradebook.db")]
    shutil.rmtree(old.root)
    assert init_course(new.root).lessons()[0] == HINGE


@given(st.lists(st.sampled_from(["neither", "ours", "theirs", "both", "we drop"]), max_size=8))
def test_each_side_keeps_what_only_it_changed(fates):
    def version(*mine):
        lines = (f"a{n} b{n} c{n}" + f" {mine[0]}" * (f in mine) for n, f in enumerate(fates))
        return [line for line, fate in zip(lines, fates, strict=True) if fate != mine[-1]]

    base, ours = version("", ""), version("ours", "both", "we drop")
    theirs = version("theirs", "both", "")
    expected = [
        f"a{n} b{n} c{n}" + {"neither": "", "theirs": " theirs"}.get(fate, " ours")
        for n, fate in enumerate(fates)
        if fate != "we drop"
    ]
    merged = merge_cells(*([new_markdown_cell(line) for line in v] for v in (base, ours, theirs)))
    assert [cell.source for cell in merged.cells] == expected
    assert len(merged.clashes) == fates.count("both")
    if "we drop" not in fates:
        joined = merge_text(*map("\n".join, (base, ours, theirs)))
        assert joined == ("\n".join(expected), "both" in fates)
