"""A marker's evening in formgrader, and what a student's markup can do there: nothing."""

import csv
import io
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from autograder.errors import CourseError
from autograder.grading.run import grade
from autograder.lessons.samples import new_cell, solved_notebook
from autograder.marking.packs import write_packs
from autograder.marking.workload import first_workload
from tests.classroom.helpers import gradebook_of
from tests.grading import courses
from tests.grading.courses import HINGE, OWN
from tests.grading.test_inert import png

WRITTEN = "written_safe_samples"
RUN = "alert(1)"
MARKUP = f"<script>{RUN}</script><img src=x onerror={RUN}><svg onload={RUN}></svg>"
# It is also a folder's name, which rules out a slash.
ID = f'O\'Neil"-{RUN}-"><img src=x onerror={RUN}>#?%41\\'
PAYLOADS = "\n\n".join(
    [
        MARKUP,
        f"[a link](javascript:{RUN}) <a href='javascript:{RUN}'>another</a>",
        f"<iframe srcdoc='{MARKUP}'></iframe> ![a picture](attachment:a.svg)",
        rf"$\href{{javascript:{RUN}}}{{x}}$ and $\text{{{MARKUP}}}$ and $x\"onclick=\"{RUN}$",
        f"$</span></math>{MARKUP}$",
    ]
)
ACTIVE = """() => [...document.querySelectorAll("body *")].filter(element =>
    element.matches("main :is(script, svg, iframe), img:not([src^='data:image/png'])")
    || [...element.attributes].some(({name, value}) =>
        name.startsWith("on") ? value.includes("alert") : value.startsWith("javascript:"))
).map(element => element.outerHTML)"""


@pytest.fixture
def faults(page):
    """Dialogs, which every payload would open, and errors in the page's own scripts."""
    seen = []
    page.on("dialog", lambda dialog: (seen.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: seen.append(error.stack))
    yield seen
    assert seen == []


def graded(course):
    """The sandbox has its own tests, and these must also pass where there is none."""
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.CourseEngine.sandbox = False\n")
    grade(course, sandbox=False)


def notebook_pages(course, lesson):
    answers = first_workload(course, lesson).piles[0].answers
    return sorted(f"/formgrader/submissions/{answer.notebook}/" for answer in answers)


def saving(page, kind):
    return page.expect_response(lambda r: r.request.method == "PUT" and f"/{kind}/" in r.url)


def regrade(page, url, lesson, student):
    page.goto(urljoin(url, f"/formgrader/manage_submissions/{lesson}"))
    page.locator("tr", has_text=student).locator(".autograde a").click()
    expect(page.locator(".modal")).to_contain_text("Successfully autograded")


@pytest.mark.thorough
def test_mark_comment_regrade_export(tmp_path, page, serve, faults):
    course = courses.make_course(tmp_path, HINGE)
    with pytest.raises(CourseError, match="svm-course grade"):
        first_workload(course, None)
    for student in ("ada", "ben"):
        document = solved_notebook(course, HINGE, author=student)
        plotted = next(c for c in reversed(document["cells"]) if c.get("outputs"))
        plotted["outputs"] = [{"output_type": "display_data", "data": {"image/png": png()}}]
        courses.submit(course, student, HINGE, document, name="renamed.ipynb")
    graded(course)

    url = serve("autograder", "mark", "--no-browser", cwd=course.root)
    page.goto(url)
    page.goto(urljoin(url, notebook_pages(course, HINGE)[0]))
    score, comment = page.locator(f"#{WRITTEN}"), page.locator(f"#{WRITTEN}-comment")
    answer = page.locator(".nbgrader_cell", has=score)
    expect(score).to_be_focused()
    for text in ("In your own words", "Rubric (not shown", "Model answer (not shown"):
        expect(page.get_by_text(text)).to_be_in_viewport()
    expect(answer.locator("math msub").first).to_be_in_viewport()
    assert "$" not in "".join(page.locator(".rendered_html").all_inner_texts())
    expect(page.locator(f"img[src*='{png()}']")).to_have_js_property("naturalWidth", 2)
    first, second = ("ada", "ben") if "by ada" in answer.inner_text() else ("ben", "ada")
    marked_page = page.url.partition("?")[0]

    with saving(page, "grade"):
        page.keyboard.type("1.5")
        page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("Say why $L_i = 0$.")
    page.keyboard.press("Control+.")
    expect(answer).to_contain_text(f"by {second}")
    expect(score).to_be_focused()
    expect(score).to_be_in_viewport()
    assert notebook_pages(course, HINGE)[1] in page.url

    before = courses.results_of(course, HINGE)[first]

    # A resubmission loses one exercise. Only the course's engine would find it under this name.
    worse = solved_notebook(course, HINGE, {"softmax_loss_single": "blank"}, author=first)
    courses.submit(course, first, HINGE, worse, name="renamed.ipynb")
    regrade(page, url, HINGE, first)
    page.goto(marked_page)
    expect(score).to_have_value("1.5")
    expect(comment).to_have_value("Say why $L_i = 0$.")
    expect(page.locator("#check_softmax_loss_single")).to_have_attribute("placeholder", "0")

    diagnosis = page.locator(".output_subarea pre").last
    diagnosis.evaluate("pre => pre.append('A long line. '.repeat(40))")
    box = diagnosis.bounding_box()
    assert box["x"] + box["width"] <= page.viewport_size["width"]
    assert diagnosis.evaluate("pre => pre.scrollWidth <= pre.clientWidth")

    page.context.clear_cookies()
    page.locator(".nbgrader_cell", has=score).get_by_text("Full credit").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")

    exported = csv.DictReader(io.StringIO(courses.command(course, "autograder", "export")))
    rows = {row["student"]: row for row in exported}
    lost = 0.5 + before.exercises["softmax_loss_single"].max_score
    assert rows[first]["status"] == "graded"
    assert float(rows[first]["score"]) == before.max_score - lost
    assert rows[second]["status"] == "awaiting_marks"


def hostile_notebook():
    document = courses.edited(
        courses.own_lesson(),
        double=f"{courses.RIGHT}  # {MARKUP}\nraise ValueError({MARKUP!r})",
        test_double="assert double(1) == 2",
        question_why="Why does doubling keep sums?",
        written_why=f"So $x^2$.\n\n{PAYLOADS}",
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"/>'
    courses.cell_of(document, "written_why")["attachments"] = {"a.svg": {"image/svg+xml": svg}}
    bundles = {"text/html": MARKUP, "image/svg+xml": svg, "application/javascript": RUN}
    bundles |= {"text/markdown": PAYLOADS, "text/latex": PAYLOADS, "text/plain": MARKUP}
    bundles |= {"image/png": f'{png()}" onload="{RUN}'}
    courses.cell_of(document, "trial")["outputs"] = [
        *({"output_type": "display_data", "data": {kind: data}} for kind, data in bundles.items()),
        {"output_type": "stream", "name": "stdout", "text": MARKUP},
        {"output_type": "error", "ename": MARKUP, "evalue": MARKUP, "traceback": [MARKUP]},
    ]
    raw = new_cell(MARKUP, "raw") | {"metadata": {"raw_mimetype": "text/html"}}
    document["cells"] += [new_cell(PAYLOADS, "markdown"), raw]
    document["metadata"]["title"] = MARKUP
    return document


@pytest.mark.thorough
def test_a_students_markup_does_nothing(tmp_path, page, serve, faults):
    course = courses.make_course(tmp_path, OWN)
    courses.submit(course, ID, OWN, hostile_notebook(), name=f"<img src=x onerror={RUN}>.ipynb")
    graded(course)

    def shows_as_text(text):
        expect(page.locator("body")).to_contain_text(text)
        expect(page.get_by_text("Loading, please wait")).to_have_count(0)
        assert page.evaluate(ACTIVE) == []

    # Through JupyterLab, so this is also what a marker gets without `svm-course mark`.
    url = serve("jupyterlab", "--no-browser", "--allow-root", cwd=course.root)
    page.goto(url.replace("/lab?", "/api/status?"))
    page.goto(urljoin(url, notebook_pages(course, OWN)[0]))
    shows_as_text(ID)
    with gradebook_of(course) as gradebook:
        gradebook.update_or_create_student(ID, first_name=MARKUP, last_name=MARKUP)
    page.reload()
    expect(page.locator("#written_why")).to_be_focused()
    shows_as_text(f"{MARKUP}, {MARKUP}")
    expect(page.locator(".nbgrader_cell msup")).to_be_visible()
    expect(page.locator(".live-notebook a[href]")).to_have_count(0)
    with saving(page, "comment"):
        page.locator("#written_why-comment").fill(r"Use $\frac{a}{b}$.")
        page.keyboard.press("Escape")

    for listing in (f"gradebook/{OWN}/{OWN}", f"manage_submissions/{OWN}", "manage_students"):
        page.goto(urljoin(url, f"/formgrader/{listing}"))
        shows_as_text(MARKUP)
    for _ in ("the student's lessons", "the lesson's notebooks"):
        with page.expect_navigation():
            page.locator("#main-table a").first.click()
        shows_as_text(ID)
        expect(page.locator("#main-table")).to_contain_text(OWN)
    regrade(page, url, OWN, ID)
    shows_as_text(ID)
    page.reload()
    page.locator(".generate-feedback a").click()
    expect(page.locator(".modal")).to_contain_text("Successfully generated")
    page.reload()
    page.locator(".student-name a").click()
    expect(page.locator(".breadcrumb")).to_contain_text(ID)

    list(write_packs(course, first_workload(course, OWN), ["Ann"]))
    page.goto("about:blank")
    page.set_content(next(course.root.glob("marking/*.html")).read_text(encoding="utf-8"))
    shows_as_text(f"<a href='javascript:{RUN}'>another</a>")

    page.goto("about:blank")
    page.set_content((course.feedback / ID / OWN / f"{OWN}.html").read_text(encoding="utf-8"))
    shows_as_text(MARKUP)
    expect(page.locator(".comment mfrac")).to_be_visible()
    expect(page.locator("script")).to_have_count(0)
    assert not any(secret in page.content() for secret in ("RUBRIC", "MODEL", "SEALED"))
