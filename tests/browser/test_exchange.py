"""nbgrader's whole circle by its buttons, with the instructor and a student as separate users."""

import json
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SERVER
from tests.exchange.machine import shared_machine
from tests.grading import courses

LESSON, FETCHED = "91_sums[1]", "91_sums(1)"


@pytest.fixture
def machine():
    with shared_machine() as machine:
        yield machine


@pytest.mark.thorough
def test_the_whole_circle_by_buttons(machine, serve, page):
    machine.run(
        "teacher", "svm-course init my-course; cd my-course; svm-course roster ../class.csv"
    )
    source = f"my-course/solutions/{LESSON}/{LESSON}.ipynb"
    machine.write("teacher", source, json.dumps(courses.edited(courses.own_lesson(), trial="")))
    teachers = serve(*SERVER, python=machine.python, **machine.being("teacher", "my-course"))
    page.goto(teachers.replace("/lab?", "/api/status?"))

    def press(button, listing="manage_assignments", row=LESSON):
        page.goto(urljoin(teachers, f"/formgrader/{listing}"))
        page.locator("tr", has_text=row).locator(f".{button} a").click()
        expect(page.locator(".modal")).to_be_visible()
        assert "Successfully" in page.locator(".modal").inner_text()

    press("assign")
    press("release")
    machine.run("teacher", f"svm-course due '{LESSON}' 2020-01-01 --penalty 0.001", "my-course")

    ada = page.context.new_page()
    ada.goto(serve(*SERVER, python=machine.python, **machine.being("ada")))
    ada.get_by_role("menuitem", name="Nbgrader").click()
    ada.locator(".lm-Menu").get_by_text("Assignment List").click()
    ada.get_by_role("button", name="Fetch", exact=True).click()
    submit = ada.get_by_role("button", name="Submit", exact=True)
    expect(submit).to_be_visible()
    fetched = json.loads((machine.home("ada") / FETCHED / f"{LESSON}.ipynb").read_bytes())
    machine.run("ada", "rm *.ipynb", FETCHED)
    work = courses.edited(fetched, double=courses.RIGHT)
    machine.write("ada", f"{FETCHED}/mine.ipynb", json.dumps(work))
    submit.click()
    fetch_feedback = ada.get_by_role("button", name="Fetch Feedback")
    expect(fetch_feedback).to_be_visible()

    press("collect")
    press("autograde", f"manage_submissions/{LESSON}", "S100")
    press("generate-feedback")
    press("release-feedback")

    fetch_feedback.click()
    expect(ada.get_by_text("view feedback")).to_be_visible()
    (fetched_page,) = (machine.home("ada") / FETCHED).glob("feedback/*/mine.html")
    rows = json.loads(
        machine.run("teacher", "svm-course export --format json 2>/dev/null", "my-course")
    )
    (row,) = (row for row in rows if (row["student"], row["lesson"]) == ("S100", LESSON))
    assert row["score"] == pytest.approx(3 - row["late_penalty"]) and row["late_penalty"] > 0
    page.goto("about:blank")
    page.set_content(fetched_page.read_text(encoding="utf-8"))
    expect(page.locator("body")).to_contain_text(f"{round(row['score'], 2):g} of 5")
