"""`mark --split` and `mark --merge`."""

import json
from dataclasses import replace

import pytest

from autograder.errors import CourseError
from autograder.marking.packs import write_packs
from autograder.marking.workload import read_workload
from tests.grading.courses import OWN
from tests.marking.small_class import (
    ANSWERS,
    answers_of,
    give,
    hand_in,
    marks_file,
    pack_data,
    regrade,
    scores_of,
)


def packs_of(course):
    return sorted(course.root.glob("marking/*.html"))


def students_in(course, pack):
    ids = {answer["id"] for answer in pack_data(pack)["questions"][0]["answers"]}
    return {who for who, answer in answers_of(course).items() if answer.notebook in ids}


def test_packs_share_out_the_unmarked_answers_and_hold_no_names(course, mark):
    give(course, "dmitri", 1)
    assert mark(OWN, "--split", "Ann, Bo").exit_code == 0
    ann, bo = (students_in(course, pack) for pack in packs_of(course))
    assert ann and bo and not ann & bo and ann | bo == ANSWERS.keys() - {"dmitri"}
    assert ("benno" in ann) == ("cleopatra" in ann)
    for pack in packs_of(course):
        assert not any(student in pack.read_text(encoding="utf-8") for student in ANSWERS)
    mark(OWN, "--split", "Ann")
    assert len(packs_of(course)) == 3


def test_an_assistant_can_be_given_a_section(course):
    workload = read_workload(course, OWN)
    for student in ("benno", "dmitri"):
        workload.people[student] = [replace(workload.people[student][0], section="Mon, 9:00")]
    with pytest.raises(CourseError, match="Sections: Mon, 9:00"):
        list(write_packs(course, workload, ["Ann=Tue"]))
    list(write_packs(course, workload, ["Ann=mon, 9:00", "Bo"]))
    ann, bo = (students_in(course, pack) for pack in packs_of(course))
    assert (ann, bo) == ({"benno", "dmitri"}, {"ada.king", "cleopatra", "eleanor"})


def test_merging_twice_changes_nothing_and_the_newest_file_wins(course, mark):
    mark(OWN, "--split", "Ann")
    first, revised = (marks_file(*packs_of(course), points, changed=points) for points in (1, 2))
    assert "Ann: mean 1.00 over 5 answers" in mark(OWN, "--merge", first).output
    give(course, "dmitri", points=0.5)
    before = answers_of(course)
    assert mark(OWN, "--merge", first).exit_code == 0
    assert answers_of(course) == before

    done = mark("--merge", revised, first)
    assert done.exit_code == 1
    assert "Ann gave 2, “Très bien.”. It keeps 0.5 from Ida." in done.output
    assert scores_of(course) == dict.fromkeys(ANSWERS, 2) | {"dmitri": 0.5}


def test_a_mark_for_an_answer_that_has_changed_is_not_taken(course, mark):
    mark(OWN, "--split", "Ann")
    hand_in(course, "benno", "Now I know.")
    regrade(course)
    done = mark(OWN, "--merge", marks_file(*packs_of(course), 0))
    assert "benno, written_why: the student has handed in another answer" in done.output
    assert scores_of(course).keys() == ANSWERS.keys() - {"benno"}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"points": 1', '"points": 2', 1), "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"pack": "', '"pack": "0'), "did not make"),
        (lambda text: "<!doctype html>", "Save marks"),
    ],
)
def test_a_damaged_or_foreign_file_changes_nothing(course, mark, spoil, cause):
    mark(OWN, "--split", "Ann")
    path = marks_file(*packs_of(course), 1)
    path.write_text(spoil(path.read_text()))
    done = mark(OWN, "--merge", path)
    assert (done.exit_code, scores_of(course)) == (2, {})
    assert cause in done.output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_taken(course, mark, encoding):
    mark(OWN, "--split", "Ann")
    path = marks_file(*packs_of(course), 1)
    text = json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True, ensure_ascii=False)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert mark(OWN, "--merge", path).exit_code == 0
    assert answers_of(course)["benno"].marking.comments == ("Très bien.",)
