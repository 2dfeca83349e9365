"""From a key to the next written answer in Chromium: the marking page beside formgrader.

Both run on the server of `svm-course mark`. The generated answers all differ, and hold formulas.
"""

import random
import shutil
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import sync_playwright

from autograder.grading.run import grade
from autograder.lessons.samples import solved_notebook
from autograder.marking.workload import read_workload
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import questions
from tests.benchmarks.measure import Row, timed
from tests.browser.conftest import servers
from tests.commands import run as command
from tests.grading import courses

LESSON = "01_hinge_loss"
SHOWN = "#answer p:not(.soft)"
MILLISECONDS_TO_READ = 200
# From the key's own time to the end of the first frame that shows another answer.
STOPWATCH = f"""() => addEventListener("keydown", (event) => {{
    const before = document.querySelector("#answer").innerHTML;
    window.took = new Promise((resolve) => requestAnimationFrame(function look() {{
        const isNew = document.querySelector("#answer").innerHTML !== before;
        if (event.key !== "Enter") return;
        if (!isNew || !document.querySelector("{SHOWN}")) return requestAnimationFrame(look);
        setTimeout(() => resolve(performance.now() - event.timeStamp));
    }}));
}}, true)"""


def graded_class(folder, size):
    course = courses.make_course(folder, LESSON)
    question = questions(Lesson.load(course, LESSON))[0]
    words = [word for word in f"{question.text} {question.model}".split() if word.isalpha()]
    document, chance = solved_notebook(course, LESSON), random.Random(0)
    for number in range(size):
        prose = " ".join(chance.choices(words, k=80))
        answer = rf"{prose} $L_i = \max(0, s_j - s_y + {number})$, and $\Delta = 1$."
        courses.edited(document, **{question.name: answer})
        courses.submit(course, f"sample{number:04}", LESSON, document)
    grade(course, sandbox=False)
    return course


def our_steps(page, count):
    page.evaluate(STOPWATCH)
    for _ in range(count):
        page.wait_for_timeout(MILLISECONDS_TO_READ)
        page.keyboard.press("1")
        page.keyboard.press("Enter")
        yield page.evaluate("window.took")


def formgrader_steps(page, count):
    def step():
        with page.expect_navigation():
            page.keyboard.press("Control+.")
        page.wait_for_selector(".score:focus")

    page.wait_for_selector(".score:focus")
    for _ in range(count):
        page.keyboard.type("1")
        yield 1000 * timed(step)[0]


def measured(course, scratch, size):
    first = min(answer.notebook for answer in read_workload(course, LESSON).piles[0].answers)
    split, _ = timed(lambda: command("autograder", "mark", "--split", "Ann,Bo", cwd=course.root))
    with servers(scratch) as start, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)

        def open_page():
            page.goto(start("autograder", "mark", "--no-browser", cwd=course.root))
            page.wait_for_selector(SHOWN)

        opening, _ = timed(open_page)
        ours = list(our_steps(page, min(size - 1, 100)))
        page.goto(urljoin(page.url, f"/formgrader/submissions/{first}/"))
        peer = statistics.median(formgrader_steps(page, 5))
    work, note = (
        f"Next answer, {size:,} students",
        f"median of {len(ours)}; slowest {max(ours):.0f}",
    )
    yield Row(work, statistics.median(ours), peer, "formgrader", "ms", "under 50 ms", note)
    yield Row(f"`mark` to the first answer, {size:,} students", opening)
    yield Row(f"`mark --split` in two, {size:,} students", split)


def run(quick):
    for size in (20,) if quick else (300, 3000):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
            yield from measured(graded_class(Path(folder), size), Path(scratch), size)
