"""What a student reads, by whichever route it is made, and what formgrader's lists say."""

import json
import shutil

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from nbgrader.utils import notebook_hash
from typer.testing import CliRunner

from autograder.cli import app
from autograder.marking.workload import read_workload
from autograder.reports.feedback import feedback_page, write_feedback
from autograder.submissions.schedule import set_deadline
from tests.grading import courses
from tests.grading.courses import OWN, results_of
from tests.grading.test_inert import png
from tests.grading.test_nbgrader import api_of
from tests.marking.small_class import ANSWERS, WHY, give, hand_in, lesson, regrade


def page_of(course, student, name=OWN):
    return BeautifulSoup(feedback_page(course, student, name).read_bytes(), "html.parser").main


def test_feedback_shows_the_lines_earned_and_never_the_markers_words(course):
    hand_in(course, "benno", "So: ![](attachment:a.png)", {"a.png": {"image/png": png()}})
    regrade(course)
    give(course, "benno", 2, comments=("See [the notes](https://example.org/notes).",))
    courses.mark(course, "benno", "test_double", 1)
    with Gradebook(f"sqlite:///{course.gradebook}", "svm-course") as gradebook:
        gradebook.find_grade(WHY, OWN, OWN, "benno").extra_credit = 1.5
        gradebook.find_comment("double", OWN, OWN, "benno").manual_comment = "Neat code."
        gradebook.db.commit()
    write_feedback(course)
    page = page_of(course, "benno")
    assert [" ".join(row.text.split()) for row in page.select(".rubric tr")] == [
        "✗ Names the law that is used. 0 / 1",
        "✓ Part 2 of the answer 1 / 1",
    ]
    text = " ".join(page.text.split())
    assert "3.5 of 5" in text and "1 / 2 + 1.5 extra credit" in text and "Neat code." in text
    assert "A marker set this score by hand. The automatic check gave 3." in text
    assert page.a["href"] == "https://example.org/notes" and png() in page.img["src"]
    assert not any(secret in str(page) for secret in ("SECRET", "MODEL", "SEALED"))


def test_students_are_not_told_what_the_instructor_has_to_do(course):
    give(course, "benno", 1)
    hand_in(course, "benno", "Rewritten.")
    regrade(course)
    hand_in(course, "dmitri", "Not graded yet.")
    write_feedback(course)
    assert "not final" in page_of(course, "benno").text
    for student in ("benno", "dmitri", "damaged"):
        text = page_of(course, student).text
        assert not any(word in text for word in ("formgrader", "svm-course", "submitted/"))


@pytest.fixture
def api(course):
    (course.root / "exchange").mkdir()
    return api_of(course, exchange="exchange")


def test_nbgrader_makes_and_releases_the_same_page_and_lists_the_same_scores(course, api):
    folder = course.submitted / "benno" / OWN
    (folder / f"{OWN}.ipynb").rename(folder / "my work.ipynb")
    (folder / "submission_secret.txt").write_text("abc")
    (folder / "timestamp.txt").write_text("2027-01-16 09:00:00.000000 UTC")
    for late in ("benno", "damaged"):
        (course.submitted / late / OWN / "timestamp.txt").write_text("2027-01-16 09:00:00 UTC")
    set_deadline(course, OWN, "2027-01-15 23:59", "UTC", 10)
    regrade(course)
    give(course, "benno", 1)
    write_feedback(course)
    ours = feedback_page(course, "benno", OWN).read_bytes()
    shutil.rmtree(course.feedback)
    assert api.generate_feedback(OWN)["success"] and api.release_feedback(OWN)["success"]
    address = notebook_hash(secret="abc", notebook_id="my work")
    assert (course.root / f"exchange/svm-course/feedback/{address}.html").read_bytes() == ours

    scores = {who: result.score for who, result in results_of(course, OWN).items()}
    assert (scores["benno"], scores["damaged"]) == (3.5, None)
    for rows in (api.get_submissions(OWN), api.get_notebook_submissions(OWN, OWN)):
        assert {row["student"]: row["score"] for row in rows} == scores
    assert {row["id"]: row["score"] for row in api.get_students()} == scores


def test_a_lesson_with_brackets_in_its_name(course, api):
    name = "91_sums[1]"
    course.source_notebook(name).parent.mkdir()
    course.source_notebook(name).write_text(json.dumps(lesson()))
    shutil.rmtree(course.source_notebook(OWN).parent)
    shutil.rmtree(course.submitted)
    assert api.generate_assignment(name)["success"]
    courses.submit(course, "benno", name, course.release_notebook(name).read_bytes())
    assert api.get_assignment(name)["num_submissions"] == 1
    assert api.autograde(name, "benno")["success"] and api.generate_feedback(name)["success"]
    assert [(row["student"], row["score"]) for row in api.get_submissions(name)] == [("benno", 0)]
    assert "0 of 5" in page_of(course, "benno", name).text


def test_secrets_between_other_delimiters_stay_out_of_feedback(course):
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        for step, end, fence in (
            ("ClearHiddenTests", "test", "SHUT"),
            ("ClearMarkScheme", "mark_scheme", "RUBRIC"),
        ):
            config.write(f"c.{step}.begin_{end}_delimeter = 'BEGIN {fence}'\n")
            config.write(f"c.{step}.end_{end}_delimeter = 'END {fence}'\n")
    text = json.dumps(lesson()).replace("HIDDEN TESTS", "SHUT").replace("MARK SCHEME", "RUBRIC")
    course.source_notebook(OWN).write_text(text)
    api = api_of(course)
    assert api.generate_assignment(OWN)["success"]
    released = json.loads(course.release_notebook(OWN).read_bytes())
    wrong = courses.edited(released, double="def double(x):\n    return x + 1", written_why="Hm.")
    courses.submit(course, "benno", OWN, wrong)
    regrade(course)
    assert api.generate_feedback(OWN, "benno")["success"]
    page = str(page_of(course, "benno"))
    assert "Why does doubling keep sums?" in page and "AssertionError" in page
    assert not any(secret in page for secret in ("SEALED", "4321", "SECRET"))


def test_a_group_is_marked_once_and_every_member_reads_it(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course.root)
    (sheet := tmp_path / "groups.csv").write_text("id,group\ndmitri,Pair\nfiona,Pair\n")
    for words in (["roster", str(sheet)], ["groups", OWN, "--sheet", str(sheet)]):
        assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0
    assert len(read_workload(course, OWN).piles[0].answers) == len(ANSWERS)
    give(course, "dmitri", 1, comments=("Well done, both.",))
    write_feedback(course)
    for member in ("dmitri", "fiona"):
        page = page_of(course, member)
        assert "Well done, both." in page.text and "✓" in page.text
