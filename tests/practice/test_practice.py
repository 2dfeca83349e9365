"""`practice` as a student calls it."""

from pathlib import Path

import pytest

from autograder.course import Course
from autograder.lessons.handout import gather_handout
from course_lib import display
from course_lib.checking.by_hand import Practice
from course_lib.checking.problem import SetProblem


def problem(answer, mistakes=(), choices=()):
    return SetProblem("kind", "Title", "?", answer, "", "", list(mistakes), list(choices))


@pytest.mark.parametrize(
    ("answer", "right", "wrong", "unread"),
    [
        (0.125, ["1/8", "0.125", " .13", "0,125", 1 / 8, "⅛", "12.5%"], ["0.1", "-1/8"], ["a", ""]),
        (-5.0, ["−5", "-5.", "– 5", -5, "-10/2"], ["5", "-5.1"], ["1, 2", "1/0", None]),
        (0.0, ["0", "-0", "zero"], ["0.001"], ["none"]),
        (0.004, ["4e-3", "1/250"], ["0", "0.005"], []),
        (
            [3.0, -0.5],
            ["(3, −1/2)", "3,-0.5", "[3 -.5]", (3, -0.5), "3; -0,5", ["3", "-1/2"]],
            ["(-0.5, 3)", "3, -0.5, 1"],
            ["3", "x, y"],
        ),
        ([3.0, 4.0], ["(3,4)", "3,4", "3 4"], [], ["3.4"]),
    ],
)
def test_answers_are_read_as_people_type_them(answer, right, wrong, unread):
    for typed in [*right, *wrong, *unread]:
        verdict = problem(answer).judge(typed)
        assert (verdict.right, verdict.understood) == (typed in right, typed not in unread), typed


def test_an_option_goes_by_its_letter_or_its_words():
    asked = problem("dual feasibility", choices=["primal feasibility", "dual feasibility"])
    assert all(asked.judge(typed).right for typed in ["b", "(B)", "Dual", "dual feasibility."])
    assert not any(asked.judge(typed).understood for typed in ["c", "d", "", "feasibility", 2])


def test_no_mistake_is_named_for_a_number_that_none_gives():
    asked = problem(2.0, [(4.0, "Doubled.")])
    assert asked.judge("8/2").text == "Doubled."
    assert "not what any" in asked.judge("4.1").text


@pytest.fixture
def shown(monkeypatch):
    texts = []
    monkeypatch.setattr(display, "publish", lambda bundle: texts.append(bundle["text/plain"]))
    return texts


def test_kinds_take_turns_with_new_numbers(shown):
    practice = Practice()
    for lesson in ["07", 7, "7", "lagrangian_kkt", "07_lagrangian_kkt", "07"] * 3:
        practice(lesson)
    assert len({text.partition("\n")[0] for text in shown[:6]}) == 6
    assert len(set(shown)) == 18


def test_the_working_follows_an_answer_but_not_a_slip_of_the_keys(shown):
    practice = Practice()
    practice.answer(1)
    practice("07", "two points")
    practice.answer("one half?")
    practice.answer("1000")
    first, question, unread, verdict, working = shown
    assert "no problem yet" in first
    assert "dual of two points" in question
    assert "takes one number" in unread
    assert "Not quite" in verdict
    assert "The answer is" in working


@pytest.mark.parametrize("arguments", [(), ("10",), ("99",), ("07", "no such title")])
def test_a_call_that_names_no_problem_is_told_what_to_type(shown, arguments):
    Practice()(*arguments)
    assert 'practice("07")' in shown[0] or "Which KKT condition fails" in shown[0]


def test_a_handout_holds_problems_and_no_generator():
    names = [Path(name) for name in gather_handout(Course.bundled(), "07_lagrangian_kkt").files]
    assert [name.name for name in names if "practice" in str(name)] == ["07_lagrangian_kkt.jsonl"]
