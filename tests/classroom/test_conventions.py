"""Each LMS's download is recognised, and each file reaches its student."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.gradebook.names import slug
from autograder.grading.results import read_results
from autograder.submissions.archives import DownloadedFile
from autograder.submissions.collect import collect
from autograder.submissions.conventions import sort_out
from autograder.submissions.records import read_records
from autograder.submissions.schedule import set_deadline
from tests.classroom.helpers import ONE, TWO, gradebook_of, handed_in, untouched, work, zipped

A, B = work(by="a"), work(by="b")
RECEIPT = "Name: Ann Lee (a_lee)\nAssignment: Lab_1\n"
LAYOUTS = [
    (
        "canvas",
        "leeann_11_901_hw (1).ipynb",
        "王芳_LATE_12_902_2_3_x.ipynb",
        "leeann-11",
        "王芳-12",
    ),
    ("canvas", "lee_ann_11_901_a.ipynb", "ng_bo_late_12_902_b.ipynb", "lee-ann-11", "ng-bo-12"),
    ("canvas", "anon_aB3x9_901_a.ipynb", "LATE_anon_Zk291_902_b.ipynb", "anon-ab3x9", "anon-zk291"),
    ("canvas", "w1/leeann_11_901_a.ipynb", "w1/leeann_12_902_a.ipynb", "leeann-11", "leeann-12"),
    (
        "moodle",
        "Zoë O'Neil_41_assignsubmission_file/hw_1_2_x.ipynb",
        "Ирина Ким_42_assignsubmission_file_/deep/er/Untitled.IPYNB",
        "zoe-o-neil",
        "ирина-ким",
    ),
    (
        "moodle",
        "Ann Lee_41_assignsubmission_file_hw.ipynb",
        "Ann Lee_42_assignsubmission_file_hw.ipynb.txt",
        "ann-lee-41",
        "ann-lee-42",
    ),
    (
        "blackboard",
        "Lab_1_a_lee_attempt_2027-01-04-09-00-00_hw.ipynb",
        "Lab_1_bng_attempt_2027-01-04-10-00-00_my_attempt_2.ipynb",
        "a_lee",
        "bng",
    ),
    (
        "brightspace",
        "71-500 - Ann Lee - Sep 24, 2024 926 PM/hw.ipynb",
        "72-500 - Bo Ng-Li - Sep 4, 2024 1205 AM - hw - final.ipynb",
        "ann-lee-71",
        "bo-ng-li-72",
    ),
    (
        "moodle",
        ". Ann_4_assignsubmission_file/a",
        "Bo_5_assignsubmission_file/.b.ipynb",
        "ann",
        "bo",
    ),
    ("folder", "ann/x.ipynb", f"bo/{ONE}/y.ipynb", "ann", "bo"),
    ("folder", "class/week/ann/x.ipynb", "class/week/bo/x.ipynb", "ann", "bo"),
    ("folder", f"{ONE}/ann/x.ipynb", f"{ONE}/bo/x.ipynb", "ann", "bo"),
    ("folder", "ann.ipynb", f"bo_{ONE} (1).ipynb", "ann", "bo"),
    ("folder", "ann/cs_229_1_hw.ipynb", "bo/cs_229_1_hw.ipynb", "ann", "bo"),
    ("folder", "Doe, Jane/x.ipynb", "bob[1]/x.ipynb", "doe-jane", "bob-1"),
]


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize(("lms", "first", "second", "one", "other"), LAYOUTS)
def test_a_download_is_recognised(
    course, download, tmp_path, packed, lms, first, second, one, other
):
    files = {first: A, second: B, f"__MACOSX/._{first}": b"x", ".DS_Store": b"x"}
    files[f"{first.rpartition('/')[0] or '.'}/.ipynb_checkpoints/x-checkpoint.ipynb"] = work(by="c")
    path = download(files) if packed else tmp_path / "unpacked"
    for name, data in {} if packed else files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    collection = collect(course, path)
    assert (collection.lms, collection.unplaced) == (lms, [])
    assert handed_in(course) == {f"{one}/{ONE}": [A], f"{other}/{ONE}": [B]}


def test_one_students_folder_is_not_taken_for_the_class(course, take):
    take({"ann/homework.ipynb": A})
    assert handed_in(course) == {f"ann/{ONE}": [A]}


def test_a_lone_blackboard_student_is_named_by_the_receipt(course, take):
    stem = "Lab_1_a_lee_attempt_2027-01-04-09-00-00"
    assert not take({f"{stem}.txt": RECEIPT, f"{stem}_hw.ipynb": A}).unplaced
    with gradebook_of(course) as gradebook:
        students = [(s.id, s.first_name, s.last_name) for s in gradebook.students]
    assert students == [("a_lee", "Ann", "Lee")]


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("Sep 24, 2024 926 PM", "2024-09-25 01:26"),
        ("Jan 4, 2027 111 AM", "2027-01-04 06:11"),
        ("Jan 4, 2027 1205 AM", "2027-01-04 05:05"),
        ("Jan 4, 2027 12_05 PM", "2027-01-04 17:05"),
        ("4 January 2027 2126", "2027-01-05 02:26"),
        ("4 janvier 2027 2126", "2027-01-05 02:26"),
    ],
)
def test_brightspace_times_are_on_the_deadlines_clocks(course, take, written, utc):
    set_deadline(course, ONE, "2027-01-04", "America/New_York", None)
    assert not take({f"7-5 - Ann Lee - {written}/hw.ipynb": A, "index.html": "x"}).unplaced
    stamp = course.submitted / "ann-lee-7" / ONE / "timestamp.txt"
    assert stamp.read_text() == f"{utc}:00.000000 UTC"


def test_late_without_a_time_is_flagged_and_not_guessed(course, take):
    take({"lee_LATE_11_901_a.ipynb": A, "ng_12_902_LATE_b.ipynb": B})
    flags = {result.student: result.lateness.is_flagged for result in read_results(course)}
    assert flags == {"lee-11": True, "ng-12": False}
    assert not list(course.submitted.rglob("timestamp.txt"))


def test_names_that_a_zip_does_not_declare_as_utf8_are_read(course, tmp_path):
    name = unicodedata.normalize("NFD", "Zoë").encode()
    content = zipped({"Zoxxx_4_assignsubmission_file/a.ipynb": A}).replace(b"Zoxxx", name)
    (tmp_path / "mac.zip").write_bytes(content)
    collect(course, tmp_path / "mac.zip")
    assert read_records(course)["zoe", ONE].name == "Zoë"


def test_a_canvas_student_keeps_their_id_through_a_change_of_name(course, take):
    take({"leeann_11_901_a.ipynb": A})
    take({"parkann_11_950_a.ipynb": work(TWO)})
    assert set(handed_in(course)) == {f"leeann-11/{ONE}", f"leeann-11/{TWO}"}


def moodle(lesson, people):
    return {
        f"{name}_{n}_assignsubmission_file/a.ipynb": work(lesson, n) for n, name in people.items()
    }


def worksheet(path, emails):
    rows = [f"Participant {n},{email},,10.00,-,-" for n, email in emails.items()]
    header = "Identifier,Email,Grade,Maximum grade,Last modified (submission),Last modified (grade)"
    path.write_text("\n".join([header, *rows]))
    return path


def test_a_moodle_student_keeps_their_id_across_assignments(course, take):
    take(moodle(ONE, {1: "Ann Lee", 2: "Bo Ng"}))
    take(moodle(TWO, {8: "Bo Ng", 9: "Ann Lee"}))
    assert handed_in(course)[f"ann-lee/{TWO}"] == [work(TWO, 9)]
    assert len(list(course.submitted.iterdir())) == 2


def test_a_moodle_namesake_who_hands_in_later_overwrites_nobody(course, take):
    take(moodle(ONE, {1: "Ann Lee"}))
    take(moodle(ONE, {2: "Ann Lee"}))
    assert handed_in(course) == {
        f"ann-lee/{ONE}": [work(ONE, 1)],
        f"ann-lee-2/{ONE}": [work(ONE, 2)],
    }


def test_moodle_namesakes_are_told_apart_by_email_or_not_at_all(course, take, tmp_path):
    sheet = tmp_path / "sheet.csv"
    twins = {1: "Ann Lee", 2: "Ann Lee"}
    take(moodle(ONE, twins), worksheet=worksheet(sheet, {1: "a@x.test", 2: "b@x.test"}))
    twins = {8: "Ann Lee", 9: "Ann Lee"}
    take(moodle(TWO, twins), worksheet=worksheet(sheet, {8: "B@x.test", 9: "a@x.test"}))
    assert handed_in(course)[f"ann-lee-1/{TWO}"] == [work(TWO, 9)]
    third = take(moodle("03_squaring", {20: "Ann Lee"}))
    assert list(third.remarks.values()) == [["ann-lee"]]


@given(st.text(st.characters(exclude_characters="/_\n", exclude_categories=["Cs"]), min_size=1))
def test_any_name_gives_a_safe_id_and_the_right_participant(name):
    entry = DownloadedFile((f"{name}_77_assignsubmission_file", "a.ipynb"), 0, 0, bytes)
    assert list(sort_out([entry], [ONE], zipped=True).attempts) == ["77"]
    assert 0 < len(slug(name).encode()) <= 80
    assert not set(slug(name)) & set('/\\.*?[]=+@,;:"<>| ')


def test_canvas_zips_one_attempt_so_a_blank_copy_does_not_replace_the_work(graded, exported):
    graded({"ann_1_91_hw.ipynb": A, "ann_1_92_hw-2.ipynb": untouched(ONE)})
    assert exported() == {"ann-1": 8}


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("team_3_1234_98765_hw.ipynb", "team-3-1234"),
        ("team_3_LATE_1234_98765_7_hw.ipynb", "team-3-1234"),
        ("3_1234_98765_hw.ipynb", "3-1234"),
        ("doe_1234_98765_2027_hw.ipynb", "doe-1234"),
    ],
)
def test_numbers_in_canvas_names_are_told_apart_by_the_rest_of_the_class(take, name, student):
    assert (student, ONE) in take({name: A, "ng_77_98001_hw.ipynb": B}).outcomes


def test_a_canvas_name_with_two_readings_waits_for_the_gradebook(course, take, sheet):
    files = {"team_3_1234_98765_hw.ipynb": A}
    with pytest.raises(CourseError, match=r"user 3, or from 1234.*--sheet"):
        take(files)
    take(files, worksheet=sheet('Student,ID\nPoints Possible,\n"Doe, Jo",1234'))
    assert handed_in(course) == {f"doejo-1234/{ONE}": [A]}


def test_names_that_only_look_like_canvas_need_the_system_named(course, run, download):
    path = download({"ann_2027_1_hw.ipynb": A, "bo_2027_2_hw.ipynb": B})
    with pytest.raises(CourseError, match="--lms canvas or --lms folder"):
        run("collect", path)
    with pytest.raises(CourseError, match="as Moodle names them"):
        run("collect", path, "--lms", "moodle")
    run("collect", path, "--lms", "folder")
    assert set(handed_in(course)) == {f"ann_2027_1_hw/{ONE}", f"bo_2027_2_hw/{ONE}"}
