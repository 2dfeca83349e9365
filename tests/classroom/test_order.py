"""The order in which downloads and sheets are collected never changes the result."""

import os
import zipfile
from datetime import datetime, timedelta
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.results import read_results
from autograder.submissions.class_lists import read_class
from autograder.submissions.collect import collect
from autograder.submissions.enrolment import enrol, read_roster
from autograder.submissions.schedule import set_deadline
from tests.classroom.helpers import ONE, TWO, tiny_course, work, worksheet

NAMES = ["Ann Lee", "Ann Lee", "Bo Ng"]
DAYS = range(3)
START = datetime(2021, 3, 1, 12)


def last_upload(uploads, lesson, person, day):
    """The day and the version, as the LMS holds them on that day."""
    own = [(d, v) for (at, p, d), v in uploads.items() if (at, p) == (lesson, person) and d <= day]
    return max(own, default=None)


def file_name(lms, lesson, person, day):
    name, number = NAMES[person], 10 * int(lesson[:2]) + person
    sortable = "".join(reversed(name.lower().split()))
    return {
        "moodle": f"{name}_{number}_assignsubmission_file/a.ipynb",
        "canvas": f"{sortable}_{'LATE_' * (day > 0)}{person + 1}_9{day}{number}_a.ipynb",
        "blackboard": f"Lab_u{person}_attempt_2021-03-0{day + 1}-12-00-00_a.ipynb",
    }[lms]


def write_download(path, lms, uploads, lesson, day):
    evening = START + timedelta(days=day, hours=6)
    with zipfile.ZipFile(path, "w") as archive:
        for person in range(len(NAMES)):
            if upload := last_upload(uploads, lesson, person, day):
                name = file_name(lms, lesson, person, upload[0])
                member = zipfile.ZipInfo(name, evening.timetuple()[:6])
                archive.writestr(member, work(lesson, f"{person} {upload[1]}"))
        is_empty = not archive.namelist()
    # Copying the files around has made their own times useless.
    os.utime(path, (1e9, 1e9))
    return None if is_empty else path


def write_worksheet(path, uploads, lesson, day):
    rows = []
    for person, name in enumerate(NAMES):
        upload = last_upload(uploads, lesson, person, day)
        status = "Draft (not submitted)" if upload and upload[1] == "c" else "Submitted"
        status += f" - Extension granted until: {day + 1} March 2021, 23:00" * (person == 2)
        sent = f"{upload[0] + 1} March 2021, 12:00" if upload else "-"
        rows.append((10 * int(lesson[:2]) + person, name, f"u{person}@x.test", status, sent))
    path.write_text(worksheet(rows), encoding="utf-8")
    return path


def write_class(path, lms):
    header = {"canvas": "Student,ID,SIS Login ID,Email"}.get(lms, "name,number,id,email")
    rows = (f"{name},{n + 1},u{n},u{n}@x.test" for n, name in enumerate(NAMES))
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def outcome(course):
    """By email address, since namesakes' ids depend on who was seen first."""
    students = read_roster(course).students
    found = {
        (students[result.student].email, result.lesson): (
            result.student_name,
            result.notes,
            result.lateness,
            [
                p.read_bytes()
                for p in (course.submitted / result.holder).glob(f"{result.lesson}/*.ipynb")
            ],
        )
        for result in read_results(course, [ONE, TWO])
    }
    assert len(students) == len(NAMES) and len(found) == 2 * len(NAMES)
    return found


def test_any_order_gives_each_student_their_latest_work(tmp_path_factory, thorough):
    lessons, days = st.sampled_from([ONE, TWO]), st.sampled_from(DAYS)

    @settings(max_examples=120 if thorough else 12)
    @given(
        st.sampled_from(["moodle", "moodle", "canvas", "blackboard"]),
        st.dictionaries(
            st.tuples(lessons, st.integers(0, 2), days), st.sampled_from("abc"), min_size=4
        ),
        st.lists(st.tuples(lessons, days, st.none() | days), min_size=2, max_size=4),
        st.data(),
    )
    def check(lms, uploads, earlier, data):
        folder = tmp_path_factory.mktemp("order")
        people = read_class(write_class(folder / "class.csv", lms))
        steps = [partial(enrol, people=people)]
        # Earlier downloads come with any worksheet or none, and the last with its own.
        for n, (lesson, day, sheet_day) in enumerate([*earlier, (ONE, 2, 2), (TWO, 2, 2)]):
            if path := write_download(folder / f"{n}.zip", lms, uploads, lesson, day):
                sheet = None
                if lms == "moodle" and sheet_day is not None:
                    sheet = write_worksheet(folder / f"{n}.csv", uploads, lesson, sheet_day)
                steps.append(partial(collect, path=path, worksheet=sheet))
        outcomes = []
        for order in (steps, data.draw(st.permutations(steps))):
            course = tiny_course(folder / f"course-{len(outcomes)}")
            for lesson in (ONE, TWO):
                set_deadline(course, lesson, "2021-03-01", "UTC", 10)
            for step in order:
                step(course)
            outcomes.append(outcome(course))
        assert outcomes[0] == outcomes[1]
        for (email, lesson), (*_, notebooks) in outcomes[0].items():
            upload = last_upload(uploads, lesson, int(email[1]), DAYS[-1])
            assert notebooks == ([work(lesson, f"{email[1]} {upload[1]}")] if upload else [])

    check()


def test_downloads_that_cannot_be_put_in_order_wait_for_a_fresh_one(run, tmp_path):
    def take(day, version, sheet_day):
        uploads = {(ONE, 0, sheet_day): version}
        path = write_download(tmp_path / "a.zip", "moodle", {(ONE, 0, 0): version}, ONE, day)
        return run("collect", path, "--sheet", write_worksheet(tmp_path / "a.csv", uploads, ONE, 2))

    take(0, "a", sheet_day=1)
    assert "Download it again" in take(1, "b", sheet_day=0)
    assert "not clear which is the later" in run("export")
    take(2, "b", sheet_day=2)
    assert "not clear" not in run("export")
