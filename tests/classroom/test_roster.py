"""Who is in the class: lists, those who hand in nothing, dropping, joining and the record."""

import getpass
import os
import subprocess
import sys

import pytest

from autograder.errors import CourseError
from autograder.submissions.class_lists import read_class
from autograder.submissions.enrolment import read_roster
from tests.classroom.helpers import ONE, TWO, handed_in, mark, work, worksheet

CANVAS = """\
Student,ID,SIS Login ID,Section,Lesson 1 (71)
    Points Possible,,,,10.00
"Léa, Ann",11,alea,A,
"Ng, Bo",12,bng,B,
"Student, Test",99,3f2a,A and B,
"""
LISTS = [
    "id,name,section\nalea,Ann Léa,A\nbng,Bo Ng,B\n",
    "\ufeffMy class\n\nSection;Last_Name;First Name;Student ID\nA;Léa;Ann;alea\n;;;\nB;Ng;Bo;bng",
    'Student\tUsername\tSECTION\r\n"Léa, Ann"\t alea \tA\r\nNg, Bo\tbng\tB\r\nNg, Bo\tbng\tB\r\n',
]


def people(course):
    return [(s.id, s.name, s.section) for s in read_roster(course).enrolled()]


@pytest.mark.parametrize("text", LISTS)
def test_a_list_is_read_however_it_was_typed(course, run, sheet, text):
    assert "2 students" in run("roster", sheet(text))
    assert people(course) == [("alea", "Ann Léa", "A"), ("bng", "Bo Ng", "B")]


@pytest.mark.parametrize(
    "text", ["Matrikelnummer\n1\n2", "Students\nann\nbo", "Name\nNg, Bo\nNg, Al"]
)
def test_a_heading_is_nobody_and_a_list_can_be_given_twice(course, run, sheet, text):
    run("roster", sheet(text))
    run("roster", sheet(text))
    assert len(people(course)) == 2


@pytest.mark.parametrize("title", ["", "Spring class\n\n", "# Made: 2027-01-04\n# By me\n---\n"])
def test_a_list_of_logins_has_each_login_and_no_title(sheet, title):
    listed = read_class(sheet(f"{title}alee\nbng2\ncoz17"))
    assert [person.id for person in listed] == ["alee", "bng2", "coz17"]


def test_names_of_one_word_do_not_make_the_others_titles(sheet):
    assert len(read_class(sheet("Ann Lee\nBo Ng\nCher\nSukarno"))) == 4


def test_a_list_needs_no_header(course, run, sheet):
    run("roster", sheet("007\nAnn Léa\n\nbo@x.test\n"))
    assert people(course) == [("007", "", ""), ("ann-lea", "Ann Léa", ""), ("bo", "", "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Ann\n1,Bo", "line 3: 1 is listed twice"),
        ("id,name\n1.2E+9,Ann", "line 2: a spreadsheet has rounded"),
        ("id,name\n../ann,Ann", "line 2: '../ann' is not an id"),
        ("name,email\nAnn,none", "not an email address"),
        ("id,name\n1,Léa".encode("cp1252"), "line 2: this is not UTF-8"),
        ("ann,Ann Léa\nbo,Bo Ng", "header has some of"),
        ("name\nAnn Lee\nAnn Lee", "line 3: Ann Lee is listed twice"),
        ("name,id\nLee, Ann,1", "line 2: it has more cells"),
        ("id,name\n", "lists no students"),
    ],
)
def test_an_unclear_list_is_refused_with_its_line(sheet, text, message):
    with pytest.raises(CourseError, match=message):
        read_class(sheet(text))


def test_one_who_never_hands_in_is_missing_everywhere(course, run, sheet, graded, exported):
    run("roster", sheet(CANVAS))
    assert "1 not handed in" in graded({"léaann_11_91_a.ipynb": work()})
    assert exported("status") == {"leaann-11": "awaiting_marks", "ngbo-12": "missing"}
    assert exported("section") == {"leaann-11": "A", "ngbo-12": "B"}
    run("report")
    assert "Not handed in: 1" in (course.root / "report.html").read_text(encoding="utf-8")
    assert f"{ONE}: not handed in" in run("totals")


def test_a_folder_from_the_exchange_is_found_by_login(course, run, sheet, exported, tmp_path):
    run("roster", sheet(CANVAS))
    (course.submitted / "bng" / ONE).mkdir(parents=True)
    (course.submitted / "bng" / ONE / "a.ipynb").write_bytes(work())
    run("grade", "--no-sandbox", "--student", "bng")
    mark(course, 2)
    assert exported() == {"leaann-11": None, "ngbo-12": 10}
    assert "12,bng,B,10.00" in run("export", "--format", "canvas", "--sheet", sheet(CANVAS))


def test_a_dropped_student_stays_dropped_and_their_work_is_kept(
    course, run, sheet, graded, exported, download
):
    files = {"léaann_11_91_a.ipynb": work(), "ngbo_12_92_a.ipynb": work()}
    graded(files)
    mark(course, 1)
    run("drop", "Bo Ng")
    run("roster", sheet(CANVAS))
    assert "have dropped" in run("collect", download(files))
    assert "Graded 1;" in run("grade", "--no-sandbox", "--force")
    assert exported() == {"leaann-11": 9}
    assert "1 dropped" in run("export", "--format", "canvas", "--sheet", sheet(CANVAS))
    run("drop", "bng", "--undo")
    assert exported() == {"leaann-11": 9, "ngbo-12": 9}


def test_joined_ids_have_the_work_and_marks_of_both(course, run, graded, exported):
    graded({"leeann_1_91_a.ipynb": work()})
    graded({"al77/a.ipynb": work(TWO)})
    mark(course, 2)
    run("join", "leeann-1", "al77")
    assert "Graded 0;" in graded({"al77/a.ipynb": work(TWO)})
    assert exported() == exported(lesson=TWO) == {"leeann-1": 10}
    assert set(handed_in(course)) == {f"leeann-1/{ONE}", f"leeann-1/{TWO}"}
    assert read_roster(course).find("al77").id == "leeann-1"


def test_different_work_under_joined_ids_waits_for_a_choice(run, graded, exported):
    graded({"ann/a.ipynb": work(), "al77/a.ipynb": work().replace(b"2 * x", b"x")})
    run("join", "ann", "al77")
    assert exported() == {"ann": None}
    assert f"svm-course choose {ONE} ID" in exported("notes")["ann"][1]
    for holder, score in (("al77", 0), ("ann", 8)):
        run("choose", "1", holder)
        assert exported() == {"ann": score}


def test_a_worksheet_parts_namesakes_whom_a_name_had_joined(course, run, graded, exported, sheet):
    first = {"Ann Lee_1_assignsubmission_file/a.ipynb": work()}
    second = {"Ann Lee_9_assignsubmission_file/a.ipynb": work(TWO)}
    graded(first)
    graded(second)
    mark(course, 2)
    for files, numbers in ((first, (1, 2)), (second, (8, 9))):
        rows = [(n, "Ann Lee", f"{m}@x.test", "", "-") for n, m in zip(numbers, "ab", strict=True)]
        graded(files, "--sheet", sheet(worksheet(rows)))
    assert exported() == {"ann-lee": 10, "ann-lee-2": None}
    assert exported(lesson=TWO) == {"ann-lee": None, "ann-lee-2": 10}


def test_the_record_says_what_changed_and_who_changed_it(course, run, graded, monkeypatch):
    run("due", "1", "2021-03-01", "--timezone", "UTC", "--penalty", "10")
    graded({"ann/a.ipynb": work(), "bo/a.ipynb": work()})
    mark(course, 1)
    script = f"""from nbgrader.api import Gradebook
with Gradebook("sqlite:///gradebook.db") as book:
    book.find_grade("why_double", {ONE!r}, {ONE!r}, "ann").manual_score = 2
    book.db.commit()"""
    subprocess.run([sys.executable, "-c", script], cwd=course.root, check=True)
    monkeypatch.setenv("SVM_COURSE_USER", "ada")
    run("received", "1", "ann", "2021-03-03 10:00")
    run("extend", "1", "ann", "--days", "1")
    run("extend", "1", "bo", "--days", "5")
    assert [
        line.partition("UTC  ")[2] or line for line in run("history", "ann").splitlines()[-5:]
    ] == [
        f"{getpass.getuser()}  {ONE}  mark for why_double: 1",
        f"another program  {ONE}  mark for why_double: 1 -> 2",
        f"ada  {ONE}  handed in: Wed 03 Mar 2021, 10:00 UTC",
        f"ada  {ONE}  extension: 1 day",
        f"Now: {ONE} is graded, 9 of 10 points after a late penalty of 1.",
    ]


def test_names_survive_a_console_that_cannot_show_them(course, run, sheet):
    run("roster", sheet("id,name\nwf,王芳"))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "autograder", "roster"]
    assert subprocess.check_output(command, env=environment).split() == [b"wf", rb"\u738b\u82b3"]
