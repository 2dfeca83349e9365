"""Worksheets in other languages. The order of the columns is that of Moodle's gradingtable.php."""

import csv
import io

import pytest

from autograder.errors import CourseError
from tests.classroom.helpers import work

SENT = "14 March 2021, 10:00"
DUE, LATER, CUT_OFF = (f"{day} March 2021, 23:59" for day in (13, 20, 31))
PAIR = {f"{name}_assignsubmission_file/a.ipynb": work() for name in ("Ann_1", "Bo_2")}
TEAM = {"Team Red_2_assignsubmission_file/a.ipynb": work()}


@pytest.fixture
def collected(run, graded, sheet):
    """Takes the columns between the address and the grade, each with Ann's cell and Bo's."""

    def collect(files, columns, workflow=False, sent=(SENT, SENT)):
        table = {"#": ["P 1", "P 2"], "N": ["Ann", "Bo"], "E": ["a@x.test", "b@x.test"], **columns}
        table |= {"G": ["", ""], "Max": ["10,00"] * 2} | ({"W": ["x", "x"]} if workflow else {})
        table |= {"C": ["y", "y"], "L (s)": sent, "L (g)": ["-", "-"]}
        text = io.StringIO()
        csv.writer(text).writerows([table, *zip(*table.values(), strict=True)])
        run("due", "1", DUE, "--timezone", "UTC", "--penalty", "10")
        graded(files, "--sheet", sheet(text.getvalue()))

    return collect


@pytest.mark.parametrize("status", ["Status", "Būsena"])
@pytest.mark.parametrize("opens", ["", "1 March 2021, 09:00"])
@pytest.mark.parametrize("closes", ["", CUT_OFF])
def test_a_due_date_of_ones_own_counts_and_the_cut_off_does_not(
    collected, exported, status, opens, closes
):
    dates = {"From": [opens] * 2, "By": [DUE, LATER], "Until": [closes] * 2}
    collected(PAIR, {status: ["Sent", "Sent"], **dates})
    assert exported() == {"ann": 7, "bo": 8}


def test_the_status_is_found_beside_a_column_of_markers(collected, exported):
    statuses = ["Draft (no) - Unmarked", f"Sent - Unmarked - Darbo įkėlimas pratęstas iki: {LATER}"]
    collected(PAIR, {"Būsena": statuses, "Marker": ["Ida", ""]}, workflow=True)
    assert exported() == {"ann": None, "bo": 8}
    assert exported("group") == {"ann": "", "bo": ""}


def test_markers_are_no_groups(collected, exported):
    collected(PAIR, {"Status": ["Sent", "Sent"], "Marker": ["Ida", "Ida"]}, workflow=True)
    assert exported("group") == {"ann": "", "bo": ""}


@pytest.mark.parametrize(
    ("status", "group"), [("Статус", "Группы"), ("状态", "群组"), ("?", "المجموعة"), ("Tila", "?")]
)
def test_the_column_of_groups(collected, exported, status, group):
    collected(TEAM, {status: ["Sent", "Sent"], group: ["Team Red"] * 2})
    assert exported() == {"ann": 7, "bo": 7}


def test_groups_that_cannot_be_told_from_the_status_are_asked_for(collected):
    with pytest.raises(CourseError, match="rename the column of groups to Group"):
        collected(TEAM, {"?": ["Sent", "Sent"], "??": ["Team Red"] * 2})


@pytest.mark.parametrize(
    "sentence",
    ["Membre d'aucun groupe ; impossible donc de remettre un travail.", "你不是任何群組的成員。"],
)
def test_the_sentence_for_those_in_no_group_is_no_group(collected, exported, sentence):
    collected(TEAM, {"Status": ["Sent", "No"], "Group": ["Team Red", sentence]}, sent=(SENT, "-"))
    assert exported("group") == {"ann": "Team Red", "bo": ""}
