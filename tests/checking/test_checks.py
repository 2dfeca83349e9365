import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.checking import check, hint, ready, score_card
from course_lib.checking.finding import visible_key
from course_lib.checking.judge import judge
from course_lib.checking.notebook import run_check
from course_lib.reference.dual_solver import solve_dual
from tests.shipped import grading_keys

KEY = visible_key("l2_penalty")
GRADING_KEY = grading_keys("01_hinge_loss", "a secret")["l2_penalty"]


def l2_penalty(W, reg):
    return reg * (W * W).sum()


def checked(function, key=KEY):
    return run_check(key, {key.name: function})


def test_three_states_and_a_bare_number_for_nbgrader():
    def stub(W, reg):
        raise NotImplementedError

    reports = [checked(stub), run_check(KEY, {}), checked(lambda W, reg: 1), check("l2_penalty")]
    assert [r.state for r in reports] == ["not attempted", "not attempted", "wrong", "right"]
    assert [repr(report) for report in reports] == ["0.0", "0.0", "0.0", "1.0"]


def test_prints_and_warnings_cost_nothing_and_reach_no_stream(capfd):
    def noisy(W, reg):
        print("x" * 10**6)
        warnings.warn("careful", stacklevel=1)
        return l2_penalty(W, reg) + 0 / (np.float64(1) / 0)

    assert checked(noisy).state == "right"
    assert capfd.readouterr() == ("", "")


def test_an_endless_loop_and_an_exit_are_reported():
    def endless(W, reg):
        while True:
            pass

    assert "ran out of time" in checked(endless, replace(KEY, seconds=0.1)).text()
    assert "SystemExit" in checked(lambda W, reg: exit()).text()


def test_a_solver_that_gives_up_is_waited_for_once():
    key, sizes = visible_key("solve_dual"), []

    def gives_up_on_eight_points(K, y, C=np.inf, tol=1e-3):
        sizes.append(len(y))
        if len(y) == 8:
            raise RuntimeError("no optimum")
        return solve_dual(K, y, C, tol)

    report = checked(gives_up_on_eight_points, replace(key, forbidden=[]))
    assert (report.score, report.mistakes) == (0, ["gives_up"])
    assert sizes.index(8) == len(sizes) - 1
    assert "no optimum" in report.text()
    assert "ran out of time" not in report.text()


def test_inputs_are_copies_and_changing_them_costs_points():
    def squares_in_place(W, reg):
        W **= 2
        return reg * W.sum()

    report = checked(squares_in_place)
    assert (report.score, "changes `W`" in report.text()) == (0.75, True)
    assert checked(l2_penalty).state == "right"


def test_a_check_leaves_the_global_generator_alone():
    before = repr(np.random.get_state())  # noqa: NPY002
    checked(lambda W, reg: np.random.rand())  # noqa: NPY002
    assert repr(np.random.get_state()) == before  # noqa: NPY002


def test_memorised_values_earn_nothing_and_hidden_inputs_stay_hidden():
    table = {case.inputs["W"].tobytes(): case.expected["penalty"] for case in KEY.cases}

    def memorised(W, reg):
        if W.tobytes() not in table:
            print("LEAK")
            raise type("LEAK", (ValueError,), {})("LEAK")
        return table[W.tobytes()]

    report = checked(memorised, GRADING_KEY)
    assert (checked(memorised).score, report.score) == (1, 0)
    assert "A hidden case" in report.text()
    assert "LEAK" not in report.text() + report.html()


def test_wrong_entries_are_marked_and_student_text_is_escaped():
    def one_entry_off(X):
        print("<script>")
        result = np.c_[X, np.ones(len(X))]
        result[0, 1] += 1
        return result

    report = checked(one_entry_off, visible_key("add_bias_column"))
    assert "at [0, 1]" in report.text()
    assert report.html().count("font-weight: bold") == 2
    assert "&lt;script&gt;" in report.html()


words = st.sampled_from(["calls", "outputs", "penalty", "error", "type", "lines", "changed"])
junk = st.recursive(
    st.none() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=9) | st.dictionaries(words, inner),
)


@given(junk | st.fixed_dictionaries({"calls": st.lists(junk)}))
def test_a_forged_observation_earns_nothing(observation):
    assert judge(GRADING_KEY, observation).score == 0


def test_hints_come_in_stages_and_experiments_wait(capsys):
    hint("l2_penalty")
    hint("l2_penalty", 9)
    assert ready("l2_penalty")
    assert not ready("l2_penalty", "add_bias_column")
    score_card("01_hinge_loss")
    shown = capsys.readouterr().out
    for text in ("Hint 1 of 2", "Hint 2 of 2", "waiting for `add_bias_column`.", "1 of 8"):
        assert text in shown
    with pytest.raises(LookupError, match="Choose from"):
        check("l2_penalti")
