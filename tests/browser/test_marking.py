"""Markers at work in Chromium: in the marking page, in an assistant's pack and in formgrader."""

import shutil
import sqlite3
import time
from contextlib import closing
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from autograder.marking.merge import merge
from autograder.marking.packs import write_packs
from autograder.marking.workload import read_workload
from tests.browser.conftest import PATIENCE, servers
from tests.grading import courses
from tests.grading.courses import OWN, results_of
from tests.marking.small_class import (
    ANSWERS,
    WHY,
    answers_of,
    give,
    hand_in,
    lesson,
    make_class,
    regrade,
    scores_of,
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    course = make_class(tmp_path_factory.mktemp("served"))
    fresh = shutil.copytree(course.root, tmp_path_factory.mktemp("fresh"), dirs_exist_ok=True)
    with servers(tmp_path_factory.mktemp("jupyter")) as start:
        yield course, fresh, start("autograder", "mark", "--no-browser", cwd=course.root)


@pytest.fixture
def course(served):
    """The class as it was graded, under the one running server."""
    course, fresh, _ = served
    for folder in ("submitted", "autograded"):
        shutil.copytree(fresh / folder, course.root / folder, dirs_exist_ok=True)
    with (
        closing(sqlite3.connect(fresh / "gradebook.db")) as old,
        closing(sqlite3.connect(course.gradebook)) as db,
    ):
        old.backup(db)
    return course


@pytest.fixture
def visit(served, course, page):
    """Opens a student's answer, in `page` or in a browser of another marker's."""
    errors = []
    page.context.on("weberror", lambda error: errors.append(error.error.stack))
    page.context.on("dialog", lambda dialog: dialog.accept())

    def visit(student, *, in_formgrader=False, other=False):
        tab = page.context.browser.new_page() if other else page
        notebook = answers_of(course)[student].notebook
        tab.context.request.get(served[2])
        path = f"/formgrader/submissions/{notebook}/" if in_formgrader else notebook
        tab.goto(urljoin(served[2], path))
        ready(tab, in_formgrader)
        return tab

    yield visit
    assert errors == []


def ready(tab, in_formgrader=False):
    if in_formgrader:
        expect(tab.locator(f"#{WHY}")).to_be_focused()
    else:
        expect(tab.locator("#answer p:not(.soft)")).to_be_visible()


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def write(tab, key, text):
    press(tab, key)
    tab.keyboard.type(text)
    press(tab, "Enter")


def saved(tab):
    expect(tab.locator("#saving")).to_have_text("Saved")


def eventually(tab, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        tab.wait_for_timeout(50)


def comments_of(course):
    return {who: a.marking.comments for who, a in answers_of(course).items() if a.marking.comments}


def test_a_class_is_marked_by_keyboard_alone(course, visit):
    tab = visit("benno")
    for text in (
        "Why does doubling",
        "it is linear",
        "it distributes over",
        "2 identical",
        "5 left",
    ):
        expect(tab.get_by_text(text)).to_be_in_viewport()
    press(tab, "0")
    write(tab, "c", "Say <b>more</b>.")
    expect(tab.locator("#left")).to_have_text("3 left")
    for keys in (("1", "q"), ("a", "z", "2"), ("s",)):
        press(tab, "Enter")
        ready(tab)
        press(tab, *keys)
    press(tab, "Enter")
    expect(tab.get_by_text("Every answer has a mark. 1 submission to review")).to_be_visible()
    saved(tab)
    assert sorted(scores_of(course).values()) == [0, 0, 1, 1, 1]
    assert [*comments_of(course).values()] == [("Say <b>more</b>.",)] * 3

    tab.locator("#comments .edit").focus()
    press(tab, "Enter", "Control+a")
    tab.keyboard.type("Explain.")
    press(tab, "Tab", "Enter")
    expect(tab.locator("dialog[open]")).to_have_count(0)
    tab.locator("#rubric .edit").last.focus()
    press(tab, "Enter", "Control+a")
    tab.keyboard.type("1.5")
    press(tab, "Enter")
    expect(tab.locator("dialog[open]")).to_have_count(0)
    expect(tab.locator("#score")).to_have_text("1.5 of 2")
    assert sorted(scores_of(course).values()) == [0, 0, 1, 1.5, 1.5]
    assert {*comments_of(course).values()} == {("Explain.",)}
    press(tab, "z")
    expect(tab.locator("#score")).to_have_text("1 of 2")
    press(tab, "z")
    expect(tab.locator("#comments")).to_contain_text("Say <b>more</b>.")
    assert not any(student in tab.content() for student in ANSWERS)


def test_two_markers_back_reload_and_a_failing_save(course, visit):
    one, two = visit("dmitri"), visit("dmitri", other=True)
    press(one, "1")
    saved(one)
    press(two, "ArrowRight", "ArrowLeft", "a")
    expect(two.get_by_text("Not saved: your mark of 2, because someone")).to_be_visible()
    expect(two.locator("#score")).to_have_text("1 of 2")
    two.close()

    for refused in ("0,5", "15", "1e0"):
        write(one, "p", refused)
        expect(one.locator("#points-error")).to_contain_text(refused)
        press(one, "Escape")
    one.keyboard.type("2.5\n")
    expect(one.locator("#points-error")).to_contain_text("2.5 was not saved")
    press(one, "Escape", "z")
    press(one, "ArrowRight")
    one.go_back()
    expect(one.locator("#answer")).to_have_text(ANSWERS["dmitri"])
    press(one, "c")
    one.keyboard.type("Half a thou")
    one.reload()
    expect(one.locator("#comment")).to_have_value("Half a thou")
    ready(one)
    assert (scores_of(course), comments_of(course)) == ({"dmitri": 1}, {})

    one.route("**/mark", lambda route: route.abort())
    write(one, "c", "ght.")
    press(one, "2")
    expect(one.locator("#trouble")).to_contain_text("Not saved: 2 changes")
    one.reload()
    expect(one.locator("#score")).to_have_text("2 of 2")
    assert scores_of(course) == {"dmitri": 1}
    one.unroute("**/mark")
    saved(one)
    assert scores_of(course) == {"dmitri": 2}
    assert comments_of(course) == {"dmitri": ("Half a thought.",)}


def test_a_rewritten_answer_is_queued_with_its_reason(course, visit):
    give(course, "dmitri", 1)
    tab = visit("eleanor")
    for student in ("dmitri", "eleanor"):
        hand_in(course, student, f"Rewritten, {len(student)}.")
    regrade(course)
    press(tab, "a")
    expect(tab.get_by_text("the student has handed in another answer")).to_be_visible()
    expect(tab.locator("#answer")).to_have_text("Rewritten, 7.")
    press(tab, "v")
    expect(tab.locator("#reviews li")).to_have_count(2)
    expect(tab.locator("#reviews li").first).to_contain_text("changed after it was marked")
    tab.get_by_text("Whose?").click()
    expect(tab.locator("#reviews")).to_contain_text("Notebookdamaged")
    press(tab, "Enter")
    expect(tab.locator("#before")).to_contain_text(ANSWERS["dmitri"])
    press(tab, "k")
    expect(tab.locator("#doubt")).to_be_hidden()
    saved(tab)
    assert (scores_of(course), results_of(course, OWN)["dmitri"].status) == (
        {"dmitri": 1},
        "graded",
    )


def test_a_pack_survives_a_closed_tab_and_its_file_is_merged(course, page, tmp_path):
    list(write_packs(course, read_workload(course, OWN), ["Zoë"]))
    [pack] = course.root.glob("marking/*.html")
    page.context.unroute_all()
    page.context.set_offline(True)
    page.goto(pack.as_uri())
    write(page, "c", 'Très "bien" 🙂\\')
    write(page, "p", "0.5")
    page.close()
    tab = page.context.new_page()
    tab.goto(pack.as_uri())
    for _ in range(3):
        press(tab, "2", "q", "Enter")
    expect(tab.locator("#left")).to_have_text("All marked")
    with tab.expect_download() as download:
        press(tab, "Control+s")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert [merge(course, path).saved for _ in range(2)] == [5, 0]
    assert {*scores_of(course).values()} == {0.5, 1}
    assert comments_of(course) == dict.fromkeys(ANSWERS, ('Très "bien" 🙂\\',))
    assert {answers_of(course)[student].marker for student in ANSWERS} == {"Zoë"}

    elsewhere = page.context.browser.new_page()
    elsewhere.goto(pack.as_uri())
    elsewhere.locator("#load-file").set_input_files(path)
    expect(elsewhere.locator("#left")).to_have_text("All marked")


@pytest.mark.thorough
def test_several_questions_of_other_kinds(tmp_path, page, serve):
    course = courses.make_course(tmp_path, OWN)
    sketch = courses.graded_cell("Plot it.", "task_plot", "markdown", points=3)
    sketch["metadata"]["nbgrader"] |= {"task": True, "grade": False}
    code = "### BEGIN SOLUTION\nhalf = 0.5\n### END SOLUTION"
    more = [
        courses.graded_cell("Any thoughts?", "written_free", "markdown", points=0, solution=True),
        courses.graded_cell(code, "half", points=4, solution=True),
        sketch,
    ]
    document = lesson()
    document["cells"] += more
    courses.write_own_lesson(course, document)
    for student in ("ann", "bo"):
        hand_in(course, student, "Same.", written_free=f"Fun, says {student}.", half="half = 1 / 2")
    regrade(course)
    page.goto(serve("autograder", "mark", "--no-browser", OWN, cwd=course.root))
    expect(page.locator("#left")).to_have_text("6 left")
    for shown, keys in (("Same.", "a\n"), ("1 / 2", "0.5\n\n"), ("1 / 2", "s\n")):
        expect(page.locator("#answer")).to_contain_text(shown)
        page.keyboard.type(keys)
    for _ in range(2):
        expect(page.locator("#answer")).to_contain_text("Press N")
        page.keyboard.type("3\n\n")
    expect(page.locator("#left")).to_have_text("All marked")
    saved(page)
    assert {(r.status, r.score) for r in results_of(course, OWN).values()} == {("graded", 8.5)}
    press(page, "]")
    expect(page.locator("#answer")).to_contain_text("Fun")


@pytest.mark.thorough
def test_formgrader_with_two_markers_back_reload_and_a_failing_save(course, visit):
    first = min(ANSWERS, key=lambda student: answers_of(course)[student].notebook)
    score, comment = f"#{WHY}", f"#{WHY}-comment"
    one, two = visit(first, in_formgrader=True), visit(first, in_formgrader=True, other=True)

    def moves_on(tab):
        with tab.expect_navigation():
            press(tab, "Control+.")

    def refuses(tab, reason):
        press(tab, "Control+.")
        expect(tab.locator(".not-saved")).to_contain_text(reason)

    for typed, reason in (("0,5", "not a number"), ("15", "not between 0 and 2")):
        one.fill(score, typed)
        refuses(one, reason)
    assert scores_of(course) == {}
    one.fill(score, "1.5")
    one.hover(score)
    one.mouse.wheel(0, 100)
    one.fill(comment, "Mine.")
    moves_on(one)

    two.fill(score, "2")
    refuses(two, "Someone has changed this")
    two.fill(score, "")
    two.focus(comment)
    moves_on(two)
    two.close()
    assert (scores_of(course), comments_of(course)) == ({first: 1.5}, {first: ("Mine.",)})

    give(course, first, 1, comments=("Newer.",))
    one.go_back()
    expect(one.locator(comment)).to_have_value("Newer.")
    one.route("**/api/comment/*", lambda route: route.abort())
    one.fill(comment, "Typed, and not saved.")
    refuses(one, "Check that formgrader is running")
    one.reload()
    expect(one.locator(comment)).to_have_value("Typed, and not saved.")
    assert comments_of(course) == {first: ("Newer.",)}
    one.unroute("**/api/comment/*")
    one.focus(comment)
    press(one, "Escape")
    eventually(one, lambda: comments_of(course) == {first: ("Typed, and not saved.",)})
    assert answers_of(course)[first].marking.ticks

    hand_in(course, first, "Rewritten.")
    regrade(course)
    one.fill(score, "2")
    refuses(one, "Other work has been handed in")
    one.reload()
    expect(one.locator(score)).to_have_value("1")
    one.focus(score)
    moves_on(one)
    assert results_of(course, OWN)[first].status == "awaiting_marks"
    one.go_back()
    one.locator(".nbgrader_cell", has=one.locator(score)).get_by_text("Resolve").click()
    eventually(one, lambda: results_of(course, OWN)[first].status == "graded")

    one.goto(urljoin(one.url, f"/formgrader/manage_submissions/{OWN}"))
    expect(one.locator("tr", has_text="damaged").locator(".score")).to_have_text("needs review")
    expect(one.locator("tr", has_text=first).locator(".score")).to_have_text("4 / 5")
