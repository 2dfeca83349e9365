"""Totals for the term, and an export whose parts add up."""

import csv
import io

import pytest

from autograder.errors import CourseError
from tests.classroom.helpers import ONE, TWO, gradebook_of, mark, work


@pytest.fixture
def totals(course, run, graded):
    """Ann has 9 and 1 of 10. Bo has 9, and has not handed in the second lesson."""
    wrong = work(TWO).replace(b"x / 2", b"x")
    graded({"ann/1.ipynb": work(), "ann/2.ipynb": wrong, "bo/1.ipynb": work()})
    mark(course, 1)

    def read(*options, field="percent"):
        return [row[field] for row in csv.DictReader(io.StringIO(run("totals", *options)))]

    return read


def test_missing_work_is_a_zero_only_when_asked_and_overdue(run, totals):
    assert totals() == ["50.0", ""]
    assert totals(field="percent_so_far") == ["50.0", "90.0"]
    assert totals("--missing-as-zero") == ["50.0", "45.0"]
    run("due", "2", "2100-01-01", "--timezone", "UTC")
    assert totals("--missing-as-zero", field="waiting_for") == ["", f"{TWO}: not due yet"]


def test_weights_and_unmarked_work(course, totals):
    assert totals("--weight", "1=75%", "--weight", "halving=25") == ["70.0", ""]
    assert totals("--weight", "1=1", "--weight", "2=0") == ["90.0", "90.0"]
    for weight, message in (("1=3", f"see {TWO}"), ("1=nan", "Cannot read"), ("3", "Cannot read")):
        with pytest.raises(CourseError, match=message):
            totals("--weight", weight)
    mark(course, None)
    assert totals("--missing-as-zero") == ["", ""]


def test_the_parts_of_the_json_export_add_up(course, run, graded, exported):
    run("due", "1", "2021-03-01", "--timezone", "UTC", "--penalty", "10")
    graded({"Lab_ann_attempt_2021-03-02-09-00-00_a.ipynb": work()})
    mark(course, 1.5)
    with gradebook_of(course) as gradebook:
        grade = gradebook.find_grade("test_double", ONE, ONE, "ann")
        grade.manual_score, grade.extra_credit = 0, 1
        gradebook.find_comment("why_double", ONE, ONE, "ann").manual_comment = "Nearly."
        gradebook.db.commit()
    [exercise], [written] = (exported(part)["ann"].values() for part in ("exercises", "written"))
    assert (exercise["score"], exercise["automatic_score"], exercise["manual_score"]) == (1, 8, 0)
    assert exercise["feedback"] == "test_double: 1 of 8 points, set by a marker."
    assert (written["score"], written["answer"], written["comment"]) == (1.5, "Because.", "Nearly.")
    assert (exported("late_penalty"), exported()) == ({"ann": 1}, {"ann": 1.5})
    assert ONE in run("export")
