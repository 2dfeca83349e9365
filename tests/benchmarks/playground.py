"""From a move of the pointer to the painted solution, for each playground in JupyterLab."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.measure import Row
from tests.browser import lab
from tests.browser.conftest import PATIENCE, servers
from tests.playground.cells import CELLS, SET_UP

# Each frame rewrites the readings. A task that an animation frame queues runs after the paint.
STOPWATCH = """root => {
  let moved;
  root.addEventListener("pointermove", event => { moved = event.timeStamp }, true);
  new MutationObserver(() => {
    const start = moved;
    requestAnimationFrame(() => setTimeout(() => root.report?.(performance.now() - start)));
  }).observe(root.querySelector("dl"), {childList: true});
}"""
ARM = "root => { root.lap = new Promise(done => { root.report = done }) }"


def run(quick):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        lab.write_notebook(folder, [SET_UP, *CELLS.values()])
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1280, "height": 900})
        expect.set_options(timeout=PATIENCE * 1000)
        with servers(folder) as serve:
            lab.open_notebook(page, serve(*lab.SERVER, cwd=folder))
            lab.command(page, "notebook:run-all-cells")
            for index, lesson in enumerate(CELLS, 1):
                page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", index)
                cell = page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
                cell.locator(".svm-play").scroll_into_view_if_needed()
                laps = drag_in_steps(cell.locator(".svm-play"), 10 if quick else 60)
                yield Row(
                    f"Lesson {lesson}: pointer to painted solution, median",
                    float(np.median(laps)),
                    unit="ms",
                    target="under 80 ms",
                    note=f"{len(laps)} moves, 9 in 10 within {np.percentile(laps, 90):.0f} ms",
                )


def drag_in_steps(playground, moves):
    point, mouse = lab.dot(playground, 7), playground.page.mouse
    point.scroll_into_view_if_needed()
    playground.evaluate(STOPWATCH)
    x, y = lab.centre(point)
    mouse.move(x, y)
    mouse.down()
    laps = []
    for angle in np.linspace(0.1, 2 * np.pi, moves):
        playground.evaluate(ARM)
        mouse.move(x + 40 * np.sin(angle), y + 40 * (1 - np.cos(angle)))
        laps.append(playground.evaluate("root => root.lap"))
    mouse.up()
    return laps
