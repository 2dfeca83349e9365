"""Rubrics, marks and comments in the gradebook, and what waits for a person."""

from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.history import read_changes
from autograder.marking import likeness
from autograder.marking.page import class_data
from autograder.marking.workload import read_workload
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import RubricLine, parse_scheme, questions
from tests.grading import courses
from tests.grading.courses import OWN, results_of
from tests.grading.test_inert import png
from tests.marking.small_class import (
    SCHEME,
    WHY,
    answers_of,
    give,
    hand_in,
    lesson,
    regrade,
    requests_of,
    scores_of,
)
from tests.old import old_course


@pytest.mark.parametrize(
    ("scheme", "line"),
    [
        ("- 1 point: a", RubricLine(1, "a")),
        ("* **0,5 pts** - a\n  b", RubricLine(0.5, "a b")),
        ("2. (−1 Mark) a\n   - feedback: b\n     c", RubricLine(-1, "a", "b c")),
        ("- 2 points: a\n  - Feedback: b\n  - accept 42", RubricLine(2, "a - accept 42", "b")),
    ],
)
def test_a_rubric_line_is_read_as_people_type_it(scheme, line):
    assert parse_scheme(f"Be kind.\n\n{scheme}\n\n- Not a line.") == (
        (line,),
        "Be kind.\n\n\n- Not a line.",
    )


def test_every_shipped_rubric_adds_up_and_is_worded_for_students():
    for shipped in Lesson.load_all(Course.bundled()).values():
        for question in questions(shipped):
            assert sum(line.points for line in question.lines) == question.points
            assert question.text and all(line.feedback for line in question.lines), question.name


def test_like_answers_stand_together_and_blank_ones_wait_for_nobody(course):
    workload = read_workload(course, OWN)
    order = [answer.student for answer in workload.piles[0].in_like_order()]
    assert workload.waiting == len(order) == 5
    for one, other in (("benno", "cleopatra"), ("dmitri", "eleanor")):
        assert abs(order.index(one) - order.index(other)) == 1
    assert len({answer.work for answer in workload.piles[0].answers}) == 4
    assert [review.student for review in workload.reviews] == ["damaged"]
    ids = [answer.notebook for answer in workload.piles[0].answers]
    shown = str([class_data(workload), requests_of(course).texts(WHY, ids)])
    assert "[name]" in shown and not any(student in shown for student in order)


def test_a_signature_is_hidden_and_the_answer_is_not(course):
    workload = read_workload(course, OWN)
    workload.people["benno"] = [replace(workload.people["benno"][0], student_name="Grant Linear")]
    text = "I grant that it is Linear. Grant (benno), GRANT LINEAR"
    hidden = "I grant that it is Linear. [name] ([name]), [name]"
    assert workload.without_names(text, "benno") == hidden


@given(st.lists(st.text("ab $.", max_size=6), max_size=12))
def test_the_order_has_each_answer_once(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(likeness, "MOST_COMPARED", 5)
        assert sorted(likeness.like_order(tuple(texts))) == list(range(len(texts)))


def test_a_mark_is_recorded_and_a_stale_one_is_refused(course):
    stale = answers_of(course)["dmitri"]
    assert give(course, "dmitri", 1, comments=("Good.",)) is None
    assert "someone has changed" in give(course, "dmitri", 1, 2, seen=stale, marker="Jo")
    assert give(course, "dmitri", 1, comments=("Good.",), seen=stale) is None  # Sent twice.
    assert all(give(course, "benno", points=bad) for bad in (15, -1, float("nan")))
    result = results_of(course, OWN)["dmitri"]
    assert (result.status, result.score, result.written[WHY].comment) == ("graded", 4, "Good.")
    assert scores_of(course) == {"dmitri": 1}
    with open_gradebook(course) as db:
        changes = [(c.who, c.kind, c.after) for c in read_changes(db, ["dmitri"]) if c.student]
    assert changes == [("Ida", "mark", 1), ("Ida", "comment", "Good.")]


def test_new_points_and_a_new_wording_reach_every_answer_that_has_them(course):
    give(course, "dmitri", 1, comments=("Vague.", "See me."))
    give(course, "eleanor", 1, 2, comments=("Vague.",))
    give(course, "benno", points=1, comments=("Vague. Very.",))
    requests = requests_of(course)
    key, line = next(iter(requests.workload.piles[0].rubric.items()))
    requests.line(WHY, key, asdict(line), asdict(replace(line, points=0.5)), "Jo")
    requests.reword(WHY, "Vague.", "Say more.", "Jo")
    assert scores_of(course) == {"dmitri": 0.5, "eleanor": 1.5, "benno": 1}
    comments = [answers_of(course)[who].marking.comments for who in ("dmitri", "eleanor", "benno")]
    assert comments == [("Say more.", "See me."), ("Say more.",), ("Vague. Very.",)]
    with pytest.raises(CourseError, match="changed this line"):
        requests.line(WHY, key, asdict(line), asdict(replace(line, points=2)), "Ida")

    # The lesson's lines swap places, and the other one is reworded and repriced.
    first, second = SCHEME.rsplit("\n", 1)
    second = second.replace("1 point", "1.25 points").replace("such as", "like")
    courses.write_own_lesson(course, lesson(f"{second}\n{first}"))
    written = {who: result.written.get(WHY) for who, result in results_of(course, OWN).items()}
    assert (written["dmitri"].score, written["eleanor"].score) == (0.5, 1.75)


def test_a_mark_that_no_longer_fits_keeps_its_number_and_waits(course):
    give(course, "dmitri", 2)
    give(course, "eleanor", 1)
    give(course, "benno", points=2)
    courses.write_own_lesson(course, lesson(SCHEME.rsplit("\n", 1)[0], points=1))
    read_workload(course, OWN)
    regrade(course)
    assert scores_of(course) == {"dmitri": 1, "eleanor": 1, "benno": 2}
    doubts = {who: answer.doubt for who, answer in answers_of(course).items() if answer.doubt}
    assert doubts == {"dmitri": "rubric", "benno": "maximum"}
    assert results_of(course, OWN)["dmitri"].status == "awaiting_marks"


@pytest.mark.parametrize(
    ("scheme", "points", "score", "doubted"),
    [
        (SCHEME, 4, 2, {"dmitri", "benno"}),
        (SCHEME, 1.5, 1.5, {"dmitri", "benno"}),
        (SCHEME.replace("1 point", "2 points"), 4, 4, {"benno"}),
        (f"{SCHEME}\n- 2 points: a proof.", 4, 2, {"dmitri", "benno", "eleanor"}),
    ],
)
def test_marks_follow_a_questions_points_or_wait(course, scheme, points, score, doubted):
    give(course, "dmitri", 1, 2)
    give(course, "eleanor")
    give(course, "benno", points=1)
    give(course, "ada.king", points=0)
    courses.write_own_lesson(course, lesson(scheme, points))
    regrade(course)
    results = results_of(course, OWN)
    assert scores_of(course) == {"dmitri": score, "eleanor": 0, "benno": 1, "ada.king": 0}
    doubts = {who: answer.doubt for who, answer in answers_of(course).items() if answer.doubt}
    assert doubts == dict.fromkeys(doubted, "maximum")
    assert {who for who in scores_of(course) if results[who].status != "graded"} == doubted
    assert not give(course, "benno", points=1)
    assert results_of(course, OWN)["benno"].status == "graded"


def test_work_that_changes_is_queued_and_zeros_do_not_outlive_a_damaged_file(course):
    def picture(size):
        return "![](attachment:image.png)", {"image.png": {"image/png": png(size)}}

    for student, size in (("benno", 2), ("cleopatra", 3)):
        hand_in(course, student, *picture(size))
    regrade(course)
    stale = answers_of(course)
    assert stale["benno"].work != stale["cleopatra"].work
    give(course, "benno", 1)
    give(course, "dmitri", 1)
    for cell in ("test_double", WHY):
        courses.mark(course, "damaged", cell, 0)
    assert not read_workload(course, OWN).reviews

    hand_in(course, "benno", *picture(4))
    for student in ("dmitri", "eleanor", "damaged"):
        hand_in(course, student, f"Rewritten by {student}.")
    regrade(course)
    assert "another answer" in give(course, "eleanor", 1, seen=stale["eleanor"])
    now = answers_of(course)
    assert [now[who].doubt for who in ("benno", "dmitri")] == ["answer", "answer"]
    texts = requests_of(course).texts(WHY, [now["benno"].notebook, now["dmitri"].notebook])
    assert png(4) in str(texts) and "commutative" in str(texts)
    result = results_of(course, OWN)["damaged"]
    assert (result.status, result.score) == ("awaiting_marks", 3)


def test_the_marks_of_the_first_release_open_unchanged(tmp_path):
    course, rows = old_course(tmp_path)
    marked = 0
    for name in {row["lesson"] for row in rows}:
        answers = class_data(read_workload(course, name))["questions"][0]["answers"]
        marked += sum(answer["marking"]["points"] is not None for answer in answers)
        old = {row["student"]: row["score"] for row in rows if row["lesson"] == name}
        assert {who: result.score for who, result in results_of(course, name).items()} == old
    assert marked
