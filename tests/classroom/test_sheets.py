"""Only the grade cells change, however the sheet was saved."""

import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.grading.results import Result, read_results
from autograder.reports import sheets
from autograder.reports.columns import lessons_in
from autograder.submissions.schedule import set_deadline
from autograder.submissions.table import read_table
from tests.classroom.helpers import ONE, TWO, work

CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz 1 (70),Doubling (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,10.00,(read only)
"Léa, Ann",11,007,A,=1+1,{},50
"Ng, Bo",12,bng,A,4,{},
"Oz, Cy",13,coz,A,,,
"Pi, Di",14,dpi,A,,,
"Qu, Ed",15,equ,A,,EX,
"Ro, Fa",16,fro,A,,,
"""
MOODLE = """\
Identifier,"Full name",Status,Grade,"Maximum grade","Last modified (submission)",\
"Last modified (grade)","Feedback comments"
"Participant 11","Ann Léa",Submitted,{},10.00,"Monday, 4 January 2027, 9:26 PM",-,"Two
lines, ""quoted""."
"Participant 12","Bo Ng",Submitted,{},10.00,"Wednesday, 6 January 2027, 9:26 PM",-,
"Participant 13","Cy Oz",Submitted,,10.00,-,-,
"Participant 14","Di Pi",Submitted,,10.00,-,-,
"""
SHEETS = {"canvas": CANVAS, "moodle": MOODLE}
NAMES = ["Ann Léa", "Bo Ng", "Cy Oz", "Di Pi", "Ed Qu"]
STANDINGS = {
    11: ("graded", 7.5),
    12: ("graded", 0.0),
    13: ("awaiting_marks", 8.0),
    14: ("needs_review", None),
    15: ("graded", 9.0),
}


@pytest.fixture
def fill(course, take, tmp_path, monkeypatch):
    def fill(lms, content, lessons=None, column=None, change=lambda results: results, late=""):
        names = {
            "canvas": f"{{1}}_{late}{{0}}_9{{0}}_a",
            "moodle": "{1}_{0}_assignsubmission_file/a",
        }
        take({names[lms].format(*person): work() for person in zip(STANDINGS, NAMES, strict=True)})
        results = [
            replace(result, status=status, score=score)
            for result, (status, score) in zip(
                read_results(course), STANDINGS.values(), strict=True
            )
        ]
        monkeypatch.setattr(sheets, "read_results", lambda *_: change(results))
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.format("", "").encode())
        return sheets.fill_sheet(course, lms, path, lessons, column)

    return fill


def resaved(text, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


SAVES = {
    "as exported": str.encode,
    "with a BOM": lambda text: text.encode("utf-8-sig"),
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "on an old Mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "as Unicode text": lambda text: resaved(text, delimiter="\t").encode("utf-16"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL).encode(),
    "in Germany": lambda text: resaved(text, delimiter=";").replace(".", ",").encode(),
    "under a title": lambda text: f"sep=,\nGrades (final),,\n\n{text}\n,,,\n".encode(),
    "in capitals": lambda text: text.upper().encode(),
    "with no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("lms", SHEETS)
def test_only_final_grades_are_written_and_nothing_else_changes(fill, lms, save):
    filled = fill(lms, SAVES[save](SHEETS[lms].format("", "")))
    assert filled.content == SAVES[save](SHEETS[lms].format("7.50", "0.00"))


def test_what_is_left_out_is_counted(fill):
    assert fill("canvas", CANVAS).messages[1] == (
        "  Left 4 unfilled: 1 awaiting marks, 1 needing review, 1 excused, 1 not handed in."
    )
    without_ed = CANVAS.replace(",15,", ",99,")
    assert fill("canvas", without_ed).messages[-1] == "  1 not in the sheet: ed-qu-15."


def test_a_translated_worksheet_is_read(fill):
    sheet = (
        "ID,Name,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in11,Ann,{},"20,00","Montag, 4. Januar 2027, 21:26",-\n'
    )
    filled = fill("moodle", sheet)
    assert filled.content.decode() == sheet.format('"15,00"')
    assert "  1 scaled from 10 points to the sheet's 20." in filled.messages


def test_a_grade_already_in_the_sheet_is_never_blanked(fill):
    def unmarked(results):
        return [replace(result, status="awaiting_marks") for result in results]

    sheet = CANVAS.format("3", "")
    assert fill("canvas", sheet, change=unmarked).content == sheet.encode()


def test_extra_credit_is_cut_to_what_moodle_takes(fill):
    filled = fill("moodle", MOODLE, change=lambda results: [replace(results[0], score=11.0)])
    assert filled.content.decode() == MOODLE.format("10.00", "")


def test_work_from_the_exchange_is_matched_by_login(fill, course):
    def from_the_exchange(_):
        (course.submitted / "BNG").mkdir(exist_ok=True)
        return [Result("BNG", ONE, "graded", 4.0, 10.0)]

    filled = fill("canvas", CANVAS, change=from_the_exchange)
    assert filled.content.decode() == CANVAS.format("", "4.00")


def test_late_work_with_no_time_waits_only_if_lateness_costs_points(fill, course):
    assert fill("canvas", CANVAS, late="LATE_").content.decode() == CANVAS.format("7.50", "0.00")
    set_deadline(course, ONE, "2020-01-05", "UTC", 10)
    filled = fill("canvas", CANVAS, late="LATE_")
    assert filled.content.decode() == CANVAS.format("", "")
    assert "2 possibly late" in filled.messages[1]


def test_the_worksheet_clears_those_who_were_on_time(fill, course):
    set_deadline(course, ONE, "2021-01-05", "UTC", 10)
    sheet = MOODLE.replace("2027", "2021")
    assert fill("moodle", sheet).content.decode() == sheet.format("7.50", "")


def test_a_shared_column_waits_for_all_its_lessons(fill):
    sheet = CANVAS.replace("Doubling", "Doubling and halving")
    filled = fill("canvas", sheet)
    assert filled.content.decode() == sheet.format("", "")
    assert f"  Nobody has handed in {TWO} yet." in filled.messages


@pytest.mark.parametrize(
    ("title", "lessons"),
    [
        *((title, [ONE]) for title in ("Lesson 1", "SVM 01", "HW3: The doubling", ONE)),
        *((title, [ONE]) for title in ("Lesson 1: All about double", "lesson 1 – Doubling")),
        *((title, [ONE, TWO]) for title in ("Lessons 1 and 2", "Lesson 1-2", "Halving + doubling")),
        *((title, ["hw1"]) for title in ("HW 1", "hw01")),
        *((title, []) for title in ("Midterm", "Homework 1", "Lesson 1 reading quiz", "Lesson 10")),
        *(
            (title, [])
            for title in ("Doubling exam", "Lesson 2: doubling", "Lessons 1 & 7", "HW 11")
        ),
    ],
)
def test_a_title_names_lessons_only_beyond_doubt(title, lessons):
    headings = {ONE: "1. All about double", TWO: "Halving", "hw1": "First homework"}
    assert lessons_in(title, headings) == lessons


def test_moodle_may_write_three_decimals(fill):
    sheet = MOODLE.replace("10.00", "100.000")
    assert fill("moodle", sheet).content.decode() == sheet.format("75.00", "0.00")


def test_the_column_can_be_named(fill):
    sheet = CANVAS.replace("Doubling", "Homework")
    assert fill("canvas", sheet, column="homework").content.decode() == sheet.format("7.50", "0.00")


def test_lessons_that_share_a_column_are_added_up(fill):
    def with_another(results):
        return [*results, Result("ann-lea-11", TWO, "graded", 2.5, 10.0)]

    filled = fill("canvas", CANVAS, [ONE, TWO], "Doubling", with_another)
    assert filled.content.decode() == CANVAS.format("5.00", "")


@pytest.mark.parametrize(
    ("lms", "sheet", "message"),
    [
        ("canvas", CANVAS.replace("Doubling", "Homework"), "--column TITLE from: Quiz 1, Homework"),
        ("canvas", CANVAS.replace("Quiz 1", "Lesson 1"), "could go in 'Lesson 1' or 'Doubling'"),
        ("canvas", "Student,ID,Midterm (7)\nPoints Possible,,10\nAnn,11,9", "from: Midterm"),
        ("canvas", CANVAS.replace(",11,", ",1.1E+13,"), "line 4: a spreadsheet has rounded"),
        ("canvas", CANVAS.replace("10.00", "1.000"), "not a clear number"),
        ("canvas", CANVAS.replace("Points Possible", ""), "lost its Points Possible"),
        ("canvas", MOODLE, "does not look like a Canvas"),
        ("canvas", b"PK\x03\x04", "save it as CSV"),
        ("moodle", CANVAS, "does not look like a Moodle"),
        ("moodle", MOODLE.replace("Participant 1", "Participant 9"), "another assignment"),
        ("moodle", MOODLE.replace("10.00", "Pass Fail"), "not a clear number"),
    ],
    ids=range(11),
)
def test_an_unclear_sheet_is_refused_with_its_cause(fill, lms, sheet, message):
    with pytest.raises(CourseError, match=message):
        fill(lms, sheet)


@given(st.lists(st.lists(st.text(',;"\r\na'), min_size=2, max_size=4), max_size=4))
def test_the_table_agrees_with_the_csv_module_and_keeps_every_byte(tmp_path_factory, rows):
    out = io.StringIO()
    csv.writer(out).writerows([["id", "x"], *rows])
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(out.getvalue().encode())
    table = read_table(path, lambda titles: titles == ["id", "x"], "a table")
    assert [row.cells for row in table.body] == rows
    assert table.to_bytes() == path.read_bytes()
    for row, cells in zip(table.body, rows, strict=True):
        row[1] = cells[1] = "7,5"
    assert list(csv.reader(io.StringIO(table.to_bytes().decode(), newline="")))[1:] == rows
