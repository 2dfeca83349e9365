"""Penalties, from the LMS's download through real grading to both exports."""

import csv
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from dateutil import tz
from hypothesis import given
from hypothesis import strategies as st

from autograder import times
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import Deadline
from autograder.reports.export import MARKED_LATE
from tests.classroom.helpers import ONE, TWO, gradebook_of, mark, work, worksheet

# Due at 23:59 in New York, on the night before summer time begins there.
DUE = ("due", "1", "2021-03-13 23:59", "--timezone", "America/New_York", "--penalty", "10%")
SENT = {
    "ann": "03-13-23-59-00",
    "bo": "03-14-00-00-00",
    "cy": "03-16-12-00-00",
    "di": "05-01-00-00-00",
}
FILES = {f"Lab_{who}_attempt_2021-{when}_a.ipynb": work(by=who) for who, when in SENT.items()}


def test_each_day_begun_costs_a_share_of_full_marks_whatever_is_marked(
    course, run, graded, exported
):
    run(*DUE)
    graded(FILES)
    assert exported() == {"ann": 8, "bo": 7, "cy": 5, "di": 0}
    mark(course, 2)
    assert exported() == {"ann": 10, "bo": 9, "cy": 7, "di": 0}
    run("due", "1", "--penalty", "25")
    assert exported() == {"ann": 10, "bo": 7.5, "cy": 2.5, "di": 0}
    run("due", "1", "none")
    assert set(exported().values()) == {10}


def test_a_deadline_set_after_grading_gives_the_same_scores(run, graded, exported):
    graded(FILES)
    run(*DUE)
    assert exported() == {"ann": 8, "bo": 7, "cy": 5, "di": 0}


def test_extensions_before_and_after_the_work_arrives(run, graded, exported, take):
    take({"Lab_cy_attempt_2021-03-01-00-00-00_a.ipynb": work(TWO)})
    run(*DUE)
    assert "Mon 15 Mar 2021, 23:59 EDT" in run("extend", "1", "CY", "--days", "2")
    graded(FILES)
    run("extend", "1", "di", "--until", "1 May 2021")
    assert exported() == {"ann": 8, "bo": 7, "cy": 7, "di": 8}
    run("extend", "1", "cy", "--days", "0")
    assert exported()["cy"] == 5
    assert "di has until Sat 01 May 2021, 23:59 EDT" in run("due")


def test_canvas_lateness_is_flagged_until_its_time_is_entered(run, graded, exported):
    files = {"leeann_LATE_1_91_a.ipynb": work()}
    run(*DUE)
    graded(files)
    assert exported() == {"leeann-1": 8}
    assert MARKED_LATE in exported("notes")["leeann-1"]
    run("received", "1", "Ann Lee", "2021-03-15 09:00")
    assert exported() == {"leeann-1": 6}
    graded(files)
    assert exported() == {"leeann-1": 6}
    assert MARKED_LATE not in exported("notes")["leeann-1"]


def test_a_due_date_changed_in_formgrader_is_followed(course, run, graded, exported):
    run(*DUE)
    graded(FILES)
    with gradebook_of(course) as gradebook:
        gradebook.update_or_create_assignment(ONE, duedate="2021-03-16 00:00:00 UTC")
    assert exported() == {"ann": 8, "bo": 8, "cy": 7, "di": 0}


def test_a_standing_allowance_holds_for_every_lesson_and_can_be_taken_back(
    run, graded, exported, sheet
):
    run("roster", sheet("id\nbo\ncy"))
    run("extend", "all", "cy", "--days", "2")
    run(*DUE)
    graded(FILES)
    assert exported()["cy"] == 7
    run("extend", "1", "cy", "--days", "1")
    assert exported()["cy"] == 7
    run("extend", "all", "cy", "--days", "0")
    assert exported()["cy"] == 6


def test_an_extension_through_nbgrader_replaces_ours_until_we_give_another(
    course, run, graded, exported
):
    run(*DUE)
    graded(FILES)
    run("extend", "1", "cy", "--days", "1")
    with gradebook_of(course) as gradebook:
        assert gradebook.find_submission(ONE, "cy").duedate == datetime(2021, 3, 15, 3, 59)
        gradebook.grant_extension(ONE, "cy", days=3)
    assert exported() == {"ann": 8, "bo": 7, "cy": 8, "di": 0}
    assert "-> 3 days" in run("history", "cy")
    run("extend", "1", "cy", "--days", "0")
    assert exported()["cy"] == 5


def test_typed_times_stay_when_the_zone_is_named_afterwards(run, graded, exported):
    run(*DUE[:3], "--timezone", "UTC", "--penalty", "10")
    run("due", "2", "2021-03-13 23:59 +00:00")
    graded(FILES)
    run("extend", "1", "bo", "--until", "2021-03-14 01:00")
    run("received", "1", "di", "2021-03-13 23:00")
    listed = run("due", "--timezone", "America/New_York")
    assert "13 Mar 2021, 23:59 EST" in listed and "13 Mar 2021, 18:59 EST" in listed
    assert exported() == {"ann": 8, "bo": 8, "cy": 5, "di": 8}


def test_a_system_zone_with_no_name_is_never_stored(course, run, monkeypatch):
    monkeypatch.setattr(times, "get_localzone", tz.tzlocal)
    with pytest.raises(CourseError, match="--timezone"):
        run(*DUE[:3])
    run(*DUE)
    with open_gradebook(course) as db:
        db.execute("UPDATE late_policy SET timezone = 'local'")  # As release 0.1.0 did.
    assert "is due" in run("due", "1")


def test_nbgrader_autograde_and_export_agree(course, run, take):
    def nbgrader(*words):
        command = [sys.executable, "-m", "nbgrader", *words]
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)

    run(*DUE)
    take({name: content for name, content in FILES.items() if "_cy_" in name or "_di_" in name})
    run("extend", "1", "cy", "--days", "1")
    nbgrader("autograde", ONE)
    mark(course, 2)
    nbgrader("export")
    with (course.root / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == ONE}
    assert {who: float(row["score"]) for who, row in rows.items()} == {"cy": 8, "di": 0}
    assert rows["cy"]["duedate"] == "2021-03-14 04:59:00"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("due", "1", "2021-03-14 02:30"), "clocks change"),
        (("due", "1", "--timezone", "EST"), "no time zone"),
        (("due", "1", "9999-12-31"), "Cannot read"),
        (("extend", "all", "2", "--until", "2021-04-01"), "takes --days"),
        (("due", "1", "--penalty", "nan"), "0 to 100"),
        (("extend", "1", "nobody", "--days", "1"), "no student"),
        (("extend", "1", "Ann Lee", "--days", "1"), "leeann-1 or leeann-2"),
        (("extend", "1", "2", "--until", "2021-03-01"), "after the due date"),
        (("extend", "1", "2"), "either --days or --until"),
        (("extend", "2", "2", "--days", "1"), "no due date"),
        (("received", "2", "2", "2021-03-01"), "has not handed in"),
    ],
)
def test_mistakes_are_explained(run, take, words, message):
    take({"leeann_1_91_a.ipynb": work(), "leeann_2_92_a.ipynb": work()})
    run(*DUE)
    with pytest.raises(CourseError, match=message):
        run(*words)


@given(st.floats(0, 100), st.integers(-(10**6), 10**7), st.integers(0, 10**6))
def test_a_penalty_is_bounded_and_grows_with_lateness(percent, seconds, more):
    due = datetime(2027, 1, 1, tzinfo=UTC)
    early, late = (
        Deadline(UTC, due, percent).penalty("s", due + timedelta(seconds=s), 12)
        for s in (seconds, seconds + more)
    )
    assert 0 <= early <= late <= 12
    assert seconds > 0 or early == 0


def test_moodle_from_download_to_worksheet(course, run, download, tmp_path):
    text = (
        "Identifier,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
        'Participant 1,{},10.00,"Saturday, 13 March 2021, 11:59 PM",-\n'
        'Participant 2,{},10.00,"Sunday, 14 March 2021, 12:01 AM",-\n'
    )
    sheet, filled = tmp_path / "worksheet.csv", tmp_path / "filled.csv"
    sheet.write_bytes(text.format("", "").encode())
    archive = download({f"Ann Lee_{n}_assignsubmission_file/a.ipynb": work() for n in (1, 2)})
    export = ("export", "--format", "moodle", "--sheet", sheet, "-o", filled)
    run(*DUE)
    run("collect", archive)
    run("grade", "--no-sandbox")
    mark(course, 2)
    assert "1 possibly late" in run(*export)
    run("collect", archive, "--sheet", sheet)
    run(*export)
    assert filled.read_bytes().decode() == text.format("10.00", "9.00")


def test_moodles_extensions_are_honoured_and_its_drafts_held(course, run, graded, exported, sheet):
    sunday = "Sunday, 14 March 2021, 9:00 PM"
    statuses = {
        "Ann": "Submitted for grading - Extension granted until: Monday, 15 March 2021, 9:00 AM",
        "Bo": "Draft (not submitted) - ",
        "Cy": "Submitted for grading - 21 hours 1 min late",
        "Di": "Zur Bewertung abgegeben - Verlängerung bis: Montag, 15. März 2021, 09:00",
        "Ed": "Brouillon (non remis)",
    }
    rows = [(n, name, "", status, sunday) for n, (name, status) in enumerate(statuses.items(), 1)]
    run(*DUE)
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": work() for n, name, *_ in rows}
    graded(files, "--sheet", sheet(worksheet(rows)))
    assert exported() == {"ann": 8, "bo": None, "cy": 7, "di": 8, "ed": None}
    assert "svm-course received" in exported("notes")["bo"][1]
    run("received", "1", "bo", "2021-03-13 10:00")
    assert exported()["bo"] == 8


def test_a_stale_worksheet_is_noticed_and_then_corrected(course, run, graded, exported, sheet):
    stale, right = (
        sheet(worksheet([(1, "Ann", "", "Submitted", f"{day} March 2021, 9:00 PM")]))
        for day in (12, 14)
    )
    files = {"Ann_1_assignsubmission_file/a.ipynb": work()}
    run(*DUE)
    graded(files, "--sheet", stale)
    mark(course, 2)
    assert "1 changed in Moodle" in run("export", "--format", "moodle", "--sheet", right)
    for path in (right, stale):
        graded(files, "--sheet", path)
        assert exported() == {"ann": 9}


def test_a_time_that_the_first_release_recorded_survives_collecting_again(
    course, run, graded, exported, download
):
    files = {"ann_LATE_1_91_a.ipynb": work()}
    run(*DUE)
    assert "may be late" in run("collect", download(files))
    path = course.submitted / "ann-1" / ONE / "collected.json"
    record = json.loads(path.read_bytes()) | {"sent": "2021-03-15T13:00:00+00:00"}
    newer = ("resent", "received", "is_draft", "packed", "downloaded", "is_tied")
    path.write_text(json.dumps({key: record[key] for key in record.keys() - newer}))
    graded(files)
    run("due", "1", "--timezone", "America/New_York")
    assert exported() == {"ann-1": 6}


def test_a_due_date_that_moodle_overrides_is_an_extension(run, graded, exported, sheet):
    text = (
        "Identifier,Due date,Grade,Last modified (submission),Last modified (grade)\n"
        "Participant 1,13 March 2021 23:59,,14 March 2021 10:00,-\n"
        "Participant 2,20 March 2021 23:59,,14 March 2021 10:00,-\n"
    )
    run(*DUE)
    files = {f"{name}_assignsubmission_file/a.ipynb": work() for name in ("Ann_1", "Bo_2")}
    graded(files, "--sheet", sheet(text))
    assert exported() == {"ann": 7, "bo": 8}
