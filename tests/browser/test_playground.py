"""The playground in JupyterLab, by pointer, keys and touch, and in a reopened notebook."""

import re

import nbformat
from playwright.sync_api import expect

from tests.browser import lab
from tests.playground.cells import CELLS, SET_UP

# Answers only while the file `go` exists, and counts the frames that it was asked for.
HELD_UP = """
import os, time

def geometric_margin(w, b, X, y):
    while not os.path.exists("go"):
        time.sleep(0.02)
    if len(y) == 13:
        raise ValueError("<b>thirteen</b>")
    if len(y) > 1:
        with open("frames", "a") as log:
            log.write("f")
    return min(y * (X @ w + b))
"""
SLIDER = "from course_lib.widgets.hinge_loss import explore_scores\nexplore_scores()"


def test_playing_and_reopening(page, serve, tmp_path):
    lab.write_notebook(tmp_path, [SET_UP + HELD_UP, CELLS["06"], CELLS["08"], SLIDER])
    (tmp_path / "go").touch()
    page.set_viewport_size({"width": 1280, "height": 2400})
    url = serve(*lab.SERVER, cwd=tmp_path)
    lab.open_notebook(page, url)
    lab.command(page, "notebook:run-all-cells")
    boundary, smo = page.locator(".svm-play").first, page.locator(".svm-play").nth(1)
    stills = page.locator(".svm-still:visible")
    expect(page.locator(".noUi-handle").first).to_be_visible()
    expect(lab.dot(smo, 0)).to_be_visible()
    expect(stills).to_have_count(0)

    the_point_leads_and_stale_moves_are_dropped(boundary, tmp_path)
    keys_edit_points_and_not_the_notebook(boundary)
    touch_drags_and_taps(smo)
    smo.get_by_role("button", name="Play", exact=True).click()
    expect(smo.get_by_role("status")).to_contain_text("Solved")

    lab.command(page, "docmanager:save")
    assert len(nbformat.read(tmp_path / "play.ipynb", 4).cells) == 4
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    lab.open_notebook(page, url)
    dead = page.get_by_text("model not found")
    expect(dead).to_have_count(3)
    expect(stills).to_have_count(3)
    expect(page.get_by_alt_text("How wide can you make the street?")).to_be_visible()
    expect(dead.locator("visible=true")).to_have_count(0, timeout=1000)


def the_point_leads_and_stale_moves_are_dropped(boundary, folder):
    (folder / "go").unlink()
    point = lab.dot(boundary, 7)
    x, y = lab.centre(point)
    lab.drag(point, -200, 0, steps=20)
    assert abs(lab.centre(point)[0] - (x - 200)) + abs(lab.centre(point)[1] - y) < 1
    (folder / "go").touch()
    expect(boundary.get_by_role("status")).to_contain_text("No straight line separates")
    assert (folder / "frames").read_text() in ("ff", "fff")
    boundary.get_by_role("button", name="Reset").click()
    expect(lab.reading(boundary, "Margin")).to_have_text("1.24")
    lab.drag(lab.dot(boundary, "slide"), 120, 0)
    expect(boundary.get_by_role("status")).to_contain_text("on the wrong side")


def keys_edit_points_and_not_the_notebook(boundary):
    keys, focused = boundary.page.keyboard, boundary.locator(".dot:focus")
    boundary.get_by_role("button", name="Reset").focus()
    for key in ("Tab", "n", "n", "ArrowLeft", "Shift+ArrowUp", "r"):
        keys.press(key)
    expect(focused).to_have_accessible_name(re.compile(r"class \+1 at \(2.90, 1.50\)"))
    keys.press("Delete")
    expect(boundary.get_by_role("status")).to_contain_text("raised ValueError: <b>thirteen</b>.")
    keys.press("a")
    expect(lab.dot(boundary, 14)).to_be_visible()
    expect(boundary.get_by_role("status")).not_to_contain_text("raised")


def touch_drags_and_taps(smo):
    screen = smo.page.context.new_cdp_session(smo.page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(*places):
        for i, (x, y) in enumerate(places):
            kind = "touchMove" if i else "touchStart"
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = lab.centre(lab.dot(smo, 0))
    touch(*((x + 2 * step, y + step) for step in range(0, 61, 10)))
    expect(smo.get_by_role("status")).to_contain_text("The points have changed")
    assert abs(lab.centre(lab.dot(smo, 0))[1] - (y + 60)) < 1
    smo.get_by_role("button", name="Pick a pair").click()
    touch(lab.centre(lab.dot(smo, 0)))
    expect(smo.get_by_role("status")).to_contain_text("Now pick its partner")
    touch(lab.centre(lab.dot(smo, 12)))
    expect(lab.reading(smo, "Step")).to_have_text("2")
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
