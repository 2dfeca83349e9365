"""A student's first minutes, in JupyterLab as `svm-course start` opens it."""

import pytest
from playwright.sync_api import expect

from autograder.student.work_folder import copy_lessons
from tests.student.notebooks import RIGHT, edit

ANSWER = "def add_bias_column(X): return np.c_[{}]"
# A busy machine, in short: JupyterLab has no idle time in which to add cells to the page, and its
# wait of ten seconds for the chosen one runs out.
BUSY = """{
  const [idle, later] = [requestIdleCallback, setTimeout];
  let chosen = Infinity;
  window.setTimeout = (work, delay, ...rest) => later(work, delay === 10000 ? 50 : delay, ...rest);
  window.requestIdleCallback = (...all) => {
    const notebook = window.jupyterapp?.shell.currentWidget?.content;
    if (notebook?.activeCellIndex > 0) chosen = Math.min(chosen, Date.now());
    const busy = notebook?.widgets?.length && Date.now() < chosen + 4000;
    return busy ? later(() => requestIdleCallback(...all), 100) : idle(...all);
  };
}"""


def cell_with(page, text):
    """JupyterLab draws only the cells near the viewport, so scroll until this one exists."""
    cell = page.locator(".jp-Cell", has_text=text).first
    scroller = page.locator(".jp-WindowedPanel-outer").first
    for _ in range(300):
        if cell.count():
            break
        scroller.evaluate("panel => panel.scrollBy(0, 300)")
        page.wait_for_timeout(100)
    cell.scroll_into_view_if_needed()
    return cell


def run_cell(page, text, source=None):
    cell = cell_with(page, text)
    cell.locator(".cm-content").click()
    if source:
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(source)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def follow(front, link):
    with front.expect_popup() as opened:
        front.get_by_role("link", name=link).click()
    return opened.value


@pytest.mark.thorough
def test_going_on_and_restoring(page, serve, tmp_path):
    notebook = copy_lessons(tmp_path / "work")[0]
    edit(notebook, add_bias_column=RIGHT, l2_penalty=None)
    page.context.add_init_script(BUSY)
    page.goto(serve("autograder", "start", "--no-browser", "work", cwd=tmp_path))
    row = page.locator("[data-lesson]").first
    expect(row).to_contain_text("1 of 5 pass")

    lab = follow(page, "Go on")
    expect(lab.locator(".jp-Cell.jp-mod-active")).to_contain_text("def hinge_loss_single")
    expect(lab.get_by_role("heading", name="Exercise 2")).to_be_in_viewport()
    expect(lab.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    expect(lab.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    row.get_by_role("button", name="Put back").click()
    expect(row).to_contain_text("The notebook is open")
    assert "def l2_penalty" not in notebook.read_text(encoding="utf-8")

    ask = 'from course_lib.checking import restore; restore("l2_penalty")'
    run_cell(lab, "def hinge_loss_single", ask)
    expect(lab.locator(".cm-content", has_text="def l2_penalty")).to_be_visible()
    lab.close()
    for _ in range(50):
        row.get_by_role("button", name="Put back").click()
        page.wait_for_load_state()
        if "restored" in page.url:
            break
        page.wait_for_timeout(200)
    expect(row).to_contain_text("The cells are back")


def test_wrong_answer_diagnosis_fix_and_slider(page, serve, tmp_path):
    page.goto(serve("autograder", "start", "--no-browser", cwd=tmp_path))
    page = follow(page, "Begin")
    expect(page.get_by_role("heading", name="1. The hinge loss")).to_be_visible()
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    run_cell(page, "from course_lib.checking import")
    expect(page.locator("mjx-container").first).to_be_attached()

    check = 'check("add_bias_column")'
    expect(run_cell(page, check)).to_contain_text("is not defined")
    run_cell(page, "def add_bias_column", ANSWER.format("np.ones(len(X)), X"))
    expect(run_cell(page, check)).to_contain_text("Your ones are in the first column")
    run_cell(page, "def add_bias_column", ANSWER.format("X, np.ones(len(X))"))
    expect(run_cell(page, check)).to_contain_text("1 of 1 point")

    widget = run_cell(page, "explore_scores()")
    expect(widget.get_by_role("img", name="cat 13,")).to_be_visible()
    widget.locator(".noUi-handle").first.press("ArrowRight")
    expect(widget.get_by_role("img", name="cat 14,")).to_be_visible()
