"""What the pages show, and what they refuse to do."""

import shutil
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.gradebook.deadlines import Lateness
from autograder.grading.results import ExerciseResult, Result, WrittenResult
from autograder.reports import feedback
from autograder.reports.report import histogram, write_report
from autograder.submissions.records import read_records
from tests.classroom.helpers import ONE, TWO, work

MARKUP = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "![x](missing.png) [x](javascript:void(0))",
    "</div></main><style>* { display: none }</style>",
    r"$\text{<script>document.title = 'ran'</script>}$ $\href{javascript:void(0)}{x}$",
    r"$\style{position:fixed}{x}$ $\text{&lt;img src=x&gt;}$",
    "{{ 7 * 7 }}",
]
RESULT = Result(
    "ann-1",
    ONE,
    "graded",
    4.5,
    10.0,
    late_penalty=1.0,
    timestamp=datetime(2027, 1, 5, 9),
    exercises={
        "double": ExerciseResult("double", 4, 8, "Is `a*b*c` right?", True, ("sign",), "Products")
    },
    written={"why": WrittenResult("why", 1.5, 2, "Why?", r"As $\frac{a}{b} < 1$.", "**Nearly.**")},
    student_name="Ann Léa",
)


@pytest.fixture
def pages(course, monkeypatch):
    def write(*results):
        monkeypatch.setattr(feedback, "read_results", lambda *_: results)
        feedback.write_feedback(course)
        return course.feedback / results[0].student / ONE / f"{ONE}.html", write_report(course)

    return write


def test_feedback_has_scores_diagnoses_sections_and_comments(course, pages):
    late = Lateness(ZoneInfo("Europe/Berlin"), datetime(2027, 1, 5, 9, tzinfo=UTC), days=1)
    page = pages(replace(RESULT, lateness=late))[0].read_text(encoding="utf-8")
    for text in (
        "Ann Léa",
        "<b>4.5</b> of 10",
        "4 / 8",
        "Is <code>a*b*c</code> right?",
        "Reread “Products”",
        "<strong>Nearly.</strong>",
        "<mfrac>",
        "Handed in Tue 05 Jan 2027, 10:00 CET",
        "Late by 1 day",
    ):
        assert text in page
    assert "not final" not in page


@pytest.mark.parametrize(("sent_two", "leader"), [(1, ONE), (6, TWO)])
def test_the_report_leads_with_the_latest_lesson_of_the_class(pages, sent_two, leader):
    ones = [replace(RESULT, student=f"s{number}") for number in range(8)]
    twos = [replace(result, lesson=TWO) for result in ones[:sent_two]]
    report = pages(*ones, *twos)[1].read_text(encoding="utf-8")
    assert min(ONE, TWO, key=report.index) == leader


def test_feedback_gives_no_final_score_before_there_is_one(pages):
    assert "not final" in pages(replace(RESULT, status="awaiting_marks"))[0].read_text("utf-8")
    review = replace(RESULT, status="needs_review", score=None, notes=("It is damaged.",))
    page, report = (path.read_text("utf-8") for path in pages(review))
    assert "not a zero" in page and "4 / 8" not in page
    assert "It is damaged." in page and "It is damaged." in report


@pytest.mark.parametrize(
    ("sent", "lms", "returned"),
    [
        ("ann_LATE_1_91_hw.ipynb", "canvas", "ann_LATE_1_91_feedback-01-doubling.html"),
        (
            "Ann 1_41_assignsubmission_file_/hw.ipynb",
            "moodle",
            "Ann 1_41_assignsubmission_file_feedback-01-doubling.html",
        ),
    ],
)
def test_the_zip_has_the_names_that_the_lms_matches(course, take, pages, sent, lms, returned):
    take({sent: work()})
    [record] = read_records(course).values()
    page, _ = pages(replace(RESULT, record=record), Result("bo", ONE, "missing", None, 10.0))
    with zipfile.ZipFile(course.feedback / f"{ONE}-{lms}.zip") as archive:
        assert archive.namelist() == [returned]
        assert archive.read(returned) == page.read_bytes()


@given(st.lists(st.floats(0, 45)), st.floats(0.5, 40))
def test_a_histogram_counts_everyone_once(scores, out_of):
    bars = histogram(scores, out_of)
    assert sum(count for _, count in bars) == len(scores)
    assert bars[-1][1] == sum(score >= out_of for score in scores)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_student_text_stays_text_and_nothing_is_fetched(pages):
    from playwright.sync_api import sync_playwright

    text = "\n\n".join(MARKUP)
    result = replace(
        RESULT,
        student_name=text,
        notes=(text,),
        exercises={"e": ExerciseResult("e", 0, 8, text, comment=text)},
        written={"w": WrittenResult("w", 1, 2, "Why?", text + r" $\frac{a}{b}$", text)},
    )
    review = replace(result, student="bo", status="needs_review", score=None)
    paths = pages(result, review)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 400, "height": 800})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for path in reversed(paths):
            page.goto(path.as_uri())
            assert page.title() != "ran"
            assert page.locator("script, img, main style, [href^=javascript]").count() == 0
            assert MARKUP[0] in page.text_content("main") and MARKUP[-1] in page.content()
            assert page.evaluate("document.documentElement.scrollWidth") <= 400
        top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
        assert top["y"] + top["height"] <= bottom["y"]
        assert requests == [path.as_uri() for path in reversed(paths)]


def told(state, waits_for=()):
    return {"state": state, "waits_for": waits_for, "sentences": [], "examples": []}


def test_the_report_gives_nobody_full_marks_for_a_challenge_that_they_left(pages):
    def student(state, attempted=True):
        answer = ExerciseResult("double", 0, 0, attempted=attempted, diagnosis=told(state))
        return replace(RESULT, exercises={"double": answer})

    left = student("not attempted", attempted=False)
    text = pages(student("right"), student("wrong"), left, left)[1].read_text("utf-8")
    assert all(words in text for words in ("1 right", "1 not right", "2 not attempted"))
    assert "full marks" not in text


def test_the_report_does_not_call_an_answer_wrong_for_its_helper(pages):
    answer = ExerciseResult("double", 0, 8, diagnosis=told("wrong", ["add"]))
    text = pages(replace(RESULT, exercises={"double": answer}))[1].read_text("utf-8")
    assert "Calls an earlier answer" in text and "has no name" not in text


def test_feedback_counts_the_pages_that_wait_for_a_time(course, monkeypatch):
    untimed = replace(RESULT, lateness=Lateness(is_open=True))
    monkeypatch.setattr(feedback, "read_results", lambda *_: [untimed])
    assert "not final until a time is recorded: 1" in "".join(feedback.write_feedback(course))


def test_the_report_says_nothing_of_a_challenge_that_was_not_run(pages):
    exercises = RESULT.exercises | {"optional_extra": ExerciseResult("optional_extra", 0, 0)}
    report = pages(replace(RESULT, exercises=exercises))[1].read_text("utf-8")
    assert "<code>double</code>" in report and "optional_extra" not in report
