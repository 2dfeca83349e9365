"""Messy, repeated and oversized downloads."""

import io
import os
import struct
import zipfile

import pytest

from autograder.errors import CourseError
from autograder.submissions import archives
from autograder.submissions.collect import collect
from autograder.submissions.records import read_records
from tests.classroom.helpers import ONE, THREE, TWO, handed_in, tree, untouched, work, zipped

A, B, C = work(by="a"), work(by="b"), work(by="c")


def earlier(course):
    return sorted(path.read_bytes() for path in (course.root / "attempts").rglob("*.ipynb"))


def attempt(hour):
    return f"Lab_ann_attempt_2027-01-04-{hour:02}-00-00_hw.ipynb"


def test_a_students_own_zip_is_searched(course, take):
    inner = {"w/hw.ipynb": A, "w/.ipynb_checkpoints/hw.ipynb": B, "w/course_lib/x.py": ""}
    collection = take({"ann_1_91_w.zip": zipped({"again.zip": zipped(inner)})})
    assert (handed_in(course), collection.unplaced) == ({f"ann-1/{ONE}": [A]}, [])


@pytest.mark.parametrize(
    "files",
    [
        {attempt(9): A, attempt(11): C, attempt(10): B},
        {f"1-5 - Ann - Jan 4, 2027 {t}/x.ipynb": n for t, n in
         [("905 AM", A), ("101 PM", C), ("1230 PM", B)]},
    ],
)  # fmt: skip
def test_the_last_attempt_counts_and_collecting_twice_changes_nothing(course, download, files):
    path = download(files)
    collect(course, path)
    assert (list(handed_in(course).values()), earlier(course)) == ([[C]], [A, B])
    before = tree(course.submitted), tree(course.root / "attempts")
    assert set(collect(course, path).outcomes.values()) == {"unchanged"}
    assert (tree(course.submitted), tree(course.root / "attempts")) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (attempt(9), attempt(10)),
        ("ann_1_91_hw.ipynb", "ann_1_92_hw-1.ipynb"),
        ("Ann_1_assignsubmission_file/a.ipynb", "Ann_1_assignsubmission_file/b.ipynb"),
        ("ann/a.ipynb", "ann/a.ipynb"),
    ],
)
def test_an_old_download_does_not_undo_a_newer_one(course, download, old, new):
    first = download({old: A})
    os.utime(first, (1e9, 1e9))
    for path in (first, download({new: B}), first):
        collect(course, path)
    assert (list(handed_in(course).values()), earlier(course)) == ([[B]], [A])


def test_sending_the_same_notebook_again_keeps_its_first_time(course, take):
    take({attempt(9): A, attempt(15): A})
    take({attempt(20): A})
    assert read_records(course)["ann", ONE].sent == "2027-01-04T09:00:00"


def test_work_placed_by_hand_is_kept_when_it_is_replaced(course, take):
    (course.submitted / "ann" / ONE).mkdir(parents=True)
    (course.submitted / "ann" / ONE / "mine.ipynb").write_bytes(A)
    take({"ann/hw.ipynb": B})
    assert (handed_in(course), earlier(course)) == ({f"ann/{ONE}": [B]}, [A])


def test_a_repair_by_the_instructor_survives_collecting_again(course, take):
    files = {"ann_1_91_a.ipynb": A[:50], "bo_2_92_b.ipynb": B}
    take(files)
    (course.submitted / "ann-1" / ONE / f"{ONE}.ipynb").write_bytes(A)
    take(files)
    assert handed_in(course)[f"ann-1/{ONE}"] == [A]


def test_whole_work_folders_neither_replace_last_week_nor_hand_in_next_week(course, take):
    take({"Ann_1_assignsubmission_file/a.ipynb": A})
    folder = {"1.ipynb": B, "2.ipynb": work(TWO), "3.ipynb": untouched(THREE)}
    take({"Ann_7_assignsubmission_file/all.zip": zipped(folder)})
    assert handed_in(course) == {f"ann/{ONE}": [A], f"ann/{TWO}": [work(TWO)]}
    assert read_records(course)["ann", ONE].lms_id == "1"


def test_last_weeks_notebook_sent_by_mistake_replaces_nothing(course, take):
    take({"ann_1_91_a.ipynb": A})
    others = {f"s_{n}_9{n}0_a.ipynb": work(TWO, n) for n in (2, 3, 4)}
    assert take(others | {"ann_1_990_a.ipynb": B}).outcomes["ann-1", ONE] == "older"
    assert (handed_in(course)[f"ann-1/{ONE}"], earlier(course)) == ([A], [B])


def test_the_wrong_lesson_is_not_taken_for_nothing_handed_in(course, take):
    others = {f"s_{n}_9{n}0_a.ipynb": work(TWO, n) for n in (2, 3, 4)}
    take(others | {"ann_1_990_a.ipynb": A})
    assert handed_in(course)[f"ann-1/{TWO}"] == []
    assert f"One of {ONE} came in its place" in read_records(course)["ann-1", TWO].notes[0]
    take(others | {"ann_1_995_a.ipynb": work(TWO, 1)})
    assert handed_in(course)[f"ann-1/{TWO}"] == [work(TWO, 1)]


def test_what_cannot_be_placed_is_listed_and_its_student_does_not_vanish(course, run, download):
    files = {
        "ann_1_91_hw.ipynb": A,
        "ann_1_92_notes\x1b[2J.pdf": "%PDF",
        "bo_2_93_hw.ipynb": B[:100],
        "cy_3_94_hw.zip": "not a zip",
        "di_4_text.html": "<p>Sorry</p>",
        "readme.txt": "",
    }
    printed = run("collect", download(files))
    assert handed_in(course) == {
        f"ann-1/{ONE}": [A], f"bo-2/{ONE}": [B[:100]], f"cy-3/{ONE}": [], f"di-4/{ONE}": []
    }  # fmt: skip
    listed = printed.partition("Could not place 4:")[2]
    assert all(name in listed for name in ("notes", "hw.zip", "text.html", "readme.txt"))
    assert "\x1b" not in printed
    assert "is not a zip" in read_records(course)["cy-3", ONE].notes[0]


def test_a_later_attempt_with_no_notebook_replaces_nothing(course, take):
    take({attempt(9): A})
    take({attempt(10).replace("ipynb", "pdf"): "%PDF"}, lesson=ONE)
    assert handed_in(course) == {f"ann/{ONE}": [A]}


def test_naming_the_wrong_lesson_collects_nothing(course, take):
    with pytest.raises(CourseError, match=f"They are {ONE}"):
        take({"ann_1_91_a.ipynb": A}, lesson=TWO)
    assert not course.submitted.exists()


def test_paths_cannot_escape(course, take, tmp_path):
    names = ["../../out/a.ipynb", f"{tmp_path}/out/a.ipynb", "..\\out\\a.ipynb", "C:/out/a.ipynb"]
    inner = zipped({"../../../out/a.ipynb": B, "../../../out/b.ipynb": C})
    collection = take(dict.fromkeys(names, A) | {"ann/a.ipynb": A, "bo/a.zip": inner})
    assert len(collection.unplaced) == len(names)
    assert handed_in(course) == {f"ann/{ONE}": [A], f"bo/{ONE}": [B, C]}
    assert not list(tmp_path.rglob("out"))


def test_links_are_not_followed(course, tmp_path):
    for name in ("ann", "bo"):
        (tmp_path / "in" / name).mkdir(parents=True)
    (tmp_path / "in/ann/a.ipynb").write_bytes(A)
    (tmp_path / "in/bo/a.ipynb").symlink_to(course.source_notebook(ONE))
    assert "link" in collect(course, tmp_path / "in").unplaced[0][1]
    assert handed_in(course)[f"bo/{ONE}"] == []


def claiming(size, files):
    """A zip whose directory says that its last file unpacks to `size` bytes."""
    content = bytearray(zipped(files))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, size)
    return bytes(content)


def test_an_oversized_archive_is_refused_unread(course, tmp_path):
    (tmp_path / "big.zip").write_bytes(claiming(2**31, {"ann/a.ipynb": A, "bo/a.ipynb": B}))
    with pytest.raises(CourseError, match=r"too large.*bo/a\.ipynb"):
        collect(course, tmp_path / "big.zip")
    assert not course.submitted.exists()


def test_one_students_oversized_or_endless_zip_stops_nobody_else(course, take):
    nested = zipped({"a.ipynb": C})
    for _ in range(archives.MAX_NESTING):
        nested = zipped({"again.zip": nested})
    files = {"ann.ipynb": A, "bo.zip": claiming(2**31, {"a.ipynb": B}), "cy.zip": nested}
    reasons = [why for _, why in take(files).unplaced]
    assert "over the limit" in reasons[0] and "zips deep" in reasons[1]
    assert handed_in(course) == {f"ann/{ONE}": [A], f"bo/{ONE}": [], f"cy/{ONE}": []}


def test_a_download_inside_a_folder_is_not_taken_for_one_student(course, take):
    inner = zipped({"ann_1_91_a.ipynb": A, "bo_2_92_a.ipynb": B})
    collection = take({"submissions.zip": inner, "cy.ipynb": C})
    assert "collect it by itself" in collection.unplaced[0][1]
    assert [key for key, notebooks in handed_in(course).items() if notebooks] == [f"cy/{ONE}"]


def cut_after_an_inner_zip():
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w") as archive:
        archive.writestr("ann_1_91_w.zip", zipped({"homework/a.ipynb": A}))
        archive.writestr("bo_2_92_a.ipynb", B)
    return whole.getvalue()[: int(0.7 * whole.tell())]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"ann/a.ipynb": A})[:-30], "cut short"),
        (cut_after_an_inner_zip(), "cut short"),
        (zipped({}), "nobody's work"),
        (zipped({"ann/a.ipynb": "{}"}), "--lesson"),
    ],
    ids=["truncated", "truncated after a zip", "empty", "unrecognised"],
)
def test_a_useless_download_gets_its_reason(course, tmp_path, content, message):
    (tmp_path / "x.zip").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        collect(course, tmp_path / "x.zip")
