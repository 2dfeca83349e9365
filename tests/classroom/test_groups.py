"""A group's work is graded and marked once, and its grade reaches its members and nobody else."""

import pytest

from autograder.errors import CourseError
from tests.classroom.helpers import ONE, TWO, column, mark, work, worksheet
from tests.grading.test_nbgrader import api_of

LATE = "Tuesday, 2 March 2021, 9:00 PM"
# The first group's number is also that of a participant who is not in it.
TEAMS = [
    (11, "Ann Lee", "a@x.test", "Submitted for grading", LATE, "Team Red"),
    (12, "Zed Red", "z@x.test", "No submission", "-", "Team Blue"),
    (13, "Bo Ng", "b@x.test", "Submitted for grading", LATE, "Team Red"),
    (14, "Cy Oz", "c@x.test", "Submitted for grading", LATE, "Default group"),
]
FOLDERS = {
    "Team Red_12_assignsubmission_file/a.ipynb": work(),
    "Default group_assignsubmission_file/a.ipynb": work().replace(b"2 * x", b"x"),
}
CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Lee, Ann",1,,alee,A,Team_3,70,
"Ng, Bo",2,,bng,A,Team_3,70,
"Oz, Cy",3,,coz,A,,,
"""
PAIR = "id,team\nann,One\nbo,One\ncy,"


@pytest.mark.parametrize("with_sheet", [True, False])
def test_moodle(course, run, graded, exported, sheet, tmp_path, with_sheet):
    path, filled = sheet(worksheet(TEAMS)), tmp_path / "filled.csv"
    assert "Graded 2;" in graded(FOLDERS, *["--sheet", path] * with_sheet)
    mark(course, 2)
    run("export", "--format", "moodle", "--sheet", path, "-o", filled)
    assert column(filled, "Grade") == ["10.00", "", "10.00", "2.00"]
    assert exported() == {"ann-lee": 10, "bo-ng": 10, "cy-oz": 2, "zed-red": None}


def test_a_groups_number_is_never_taken_for_a_participants(course, run, graded, sheet):
    graded(FOLDERS)
    mark(course, 2)
    without_groups = sheet(
        worksheet([row[:5] for row in TEAMS[::2]] + [(12, "Di Pi", "", "", "-")])
    )
    with pytest.raises(CourseError, match="another assignment"):
        run("export", "--format", "moodle", "--sheet", without_groups)


def test_a_group_has_as_long_as_any_member(run, graded, exported, sheet):
    run("due", "1", "2021-03-01", "--timezone", "UTC", "--penalty", "10")
    graded(FOLDERS, "--sheet", sheet(worksheet(TEAMS)))
    assert exported()["ann-lee"] == 7
    run("extend", "1", "Bo Ng", "--days", "1")
    assert exported()["ann-lee"] == 8
    run("received", "1", "Ann Lee", "2021-03-05")
    assert exported()["bo-ng"] == 5
    assert "05 Mar 2021" in run("history", "bo-ng")


def test_canvas_names_the_work_after_the_group_and_any_member(run, graded, exported, sheet):
    run("roster", sheet(CANVAS_GROUPS))
    graded({"team_3_2_905_a.ipynb": work()})
    graded({"team_3_1_901_a.ipynb": work().replace(b"2 * x", b"x")})
    assert exported() == {"leeann-1": 8, "ngbo-2": 8, "ozcy-3": None}
    graded({"leeann_1_950_a.ipynb": work(TWO)})
    assert exported(lesson=TWO) == {"leeann-1": 8, "ngbo-2": None, "ozcy-3": None}


def test_a_lists_groups_share_only_the_lessons_that_they_are_given(run, graded, exported, sheet):
    assert "svm-course groups" in run("roster", sheet(PAIR))
    graded({"ann/a.ipynb": work()})
    assert exported() == {"ann": 8, "bo": None, "cy": None}
    assert "One: ann, bo" in run("groups", "1", "--sheet", sheet(PAIR))
    run("drop", "ann")
    assert exported() == {"bo": 8, "cy": None}
    run("groups", "all", "--none")
    assert exported() == {"bo": None, "cy": None}


def test_the_same_work_from_each_member_is_graded_once(run, graded, exported, sheet):
    run("groups", "1", "--sheet", sheet(PAIR))
    assert "Graded 1;" in graded({"ann/a.ipynb": work(), "bo/a.ipynb": work()})
    assert exported() == {"ann": 8, "bo": 8, "cy": None}


def test_different_work_from_two_members_waits_for_a_choice(run, graded, exported, sheet):
    run("groups", "1", "--sheet", sheet(PAIR))
    printed = graded({"ann/a.ipynb": work().replace(b"2 * x", b"x"), "bo/a.ipynb": work()})
    assert f"under ann and bo. Say which counts with `svm-course choose {ONE} ID`" in printed
    run("choose", "1", "bo")
    assert "Graded 1;" in run("grade", "--no-sandbox")
    assert exported() == {"ann": 8, "bo": 8, "cy": None}


def test_groups_given_after_canvas_download(run, graded, exported, sheet):
    graded({"team_3_2_905_a.ipynb": work(), "ozcy_3_900_a.ipynb": work()})
    run("groups", "1", "--sheet", sheet(CANVAS_GROUPS))
    assert exported() == {"leeann-1": 8, "ngbo-2": 8, "ozcy-3": 8}


def test_groups_whose_names_differ_only_in_punctuation_stay_apart(graded, exported, sheet):
    rows = [(1, "Ann", "", "", "-", "Team 1-11"), (2, "Bo", "", "", "-", "Team 11-1")]
    graded({"Team 1-11_7_assignsubmission_file/a.ipynb": work()}, "--sheet", sheet(worksheet(rows)))
    assert exported() == {"ann": 8, "bo": None}


def test_the_same_groups_in_another_assignment_get_its_grades(course, run, graded, take, sheet):
    first = sheet(worksheet(TEAMS))
    second = sheet(worksheet([(number + 10, *rest) for number, *rest in TEAMS]))
    files = {"Team Red_12_assignsubmission_file/a.ipynb": work(TWO).replace(b"x / 2", b"x")}
    graded(FOLDERS, "--sheet", first)
    with pytest.raises(CourseError, match=f"worksheet of {ONE}"):
        take(files, worksheet=first)
    assert "its members for this lesson are not known" in graded(files)
    mark(course, 2)
    for path, grade in ((second, "2.00"), (first, "10.00")):
        assert f"Team Red,{grade}," in run("export", "--format", "moodle", "--sheet", path)


def test_those_in_no_group_share_nothing(graded, exported, sheet):
    alone = "Not a member of any group, so unable to make submissions."
    rows = [TEAMS[0], (1, "Di", "", "", "-", alone), (2, "Ed", "", "", "-", alone)]
    graded(FOLDERS, "--sheet", sheet(worksheet(rows)))
    assert [exported("group")[student] for student in ("ann-lee", "di", "ed")] == [
        "Team Red",
        "",
        "",
    ]


def test_formgrader_gives_a_groups_work_its_score_and_its_members_their_pages(
    course, graded, sheet
):
    graded(FOLDERS, "--sheet", sheet(worksheet(TEAMS)))
    mark(course, 2)
    api = api_of(course)
    scores = {row["student"]: (row["standing"], row["score"]) for row in api.get_submissions(ONE)}
    assert scores == {"team-red": ("graded", 10), "default-group": ("graded", 2)}
    assert api.get_student("team-red")["score"] == api.get_student("bo-ng")["score"] == 10
    assert api.generate_feedback(ONE, "team-red")["success"]
    assert {folder.name for folder in course.feedback.iterdir()} == {"ann-lee", "bo-ng"}
