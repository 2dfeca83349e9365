"""A check names a mistake only where it shows, gives facts otherwise, and explains each loss."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from autograder.errors import CourseError
from autograder.lessons.evidence import record_variants
from autograder.lessons.spec import Mistake
from course_lib.checking.finding import visible_key
from course_lib.checking.fingerprint import fingerprint
from tests.checking.notebooks import EXERCISES, card, edited, graded

NAIVE = "svm_loss_naive"
HALVED = ("reg * np.sum(W**2)", "0.5 * reg * np.sum(W**2)")


def test_a_notebooks_array_is_pointed_out_and_nothing_is_guessed():
    name = "weight_gradient_single"
    report = card(name, "scores = np.array([1.0, 2, 3])", edited(name, ("x @ W", "scores")))
    assert report.mistakes == []
    assert "reads `scores` from the notebook" in report.text()


def test_a_right_answer_may_use_the_notebooks_constants():
    report = card("l2_penalty", "p = 2", edited("l2_penalty", ("W**2", "W**p")))
    assert (report.share, report.messages) == (1, [])


@pytest.mark.parametrize("product", ["W @ W", "W.dot(W)", "np.dot(W, W)", "np.matmul(W,\n W)"])
def test_a_product_is_the_same_however_it_is_spelled(product):
    report = card(NAIVE, edited(NAIVE, ("W**2", product)))
    assert report.mistakes == ["penalty_as_product"]
    assert "`W` has shape (2, 3)" in report.text()
    assert "Here they are 3 and 2." in report.text()


def test_an_error_that_only_sounds_like_a_known_one_gets_its_facts():
    report = card(NAIVE, edited(NAIVE, ("return loss", "X @ X.T @ W; return loss")))
    assert report.mistakes == []
    assert "`X @ X.T` has shape (4, 4), `W` has shape (2, 3)" in report.text()


def test_a_crash_everywhere_is_not_taken_for_one_that_is_rare():
    assert card(NAIVE, edited(NAIVE, ("range(N)", "range(N + 1)"))).mistakes == []


def test_a_rare_crash_and_a_slip_are_both_on_the_page():
    cell = edited(NAIVE, HALVED, ("loss = 0.0", "loss = 0.0 * W[0, 2]"))
    for report in (card(NAIVE, cell), graded(NAIVE, cell)):
        assert (report.score, report.mistakes) == (0, ["penalty_halved_in_loss"])
        assert "crashed in 1 of the" in report.text()
        assert sorted(example.crashed for example in report.examples) == [False, True]


@pytest.mark.parametrize("ten", [("W.shape[1]", "10"), ("zeros(W.shape)", "zeros((len(W), 10))")])
def test_ten_classes_are_named_beside_another_slip(ten):
    report = card(NAIVE, edited(NAIVE, ten, ("dW / N", "dW")))
    assert sorted(report.mistakes) == ["gradient_not_averaged", "ten_classes"]


@pytest.mark.parametrize("other", [("/ N", "/ 10"), ("zeros(W.shape)", "zeros((10, C))")])
def test_another_ten_is_not_taken_for_the_classes(other):
    assert card(NAIVE, edited(NAIVE, other)).mistakes == []


def test_two_slips_in_one_part_are_both_named():
    report = card(NAIVE, edited(NAIVE, ("dW / N", "dW"), ("j] += X[i]", "j] = X[i]")))
    assert (report.score, report.mistakes) == (4, ["gradient_not_averaged", "gradient_overwritten"])


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        (("-= X[i]", "-= 3 * X[i]"), "to its rivals' columns, but not to its own class's."),
        (("j] += X[i]", "j] += 0.5 * X[i]"), "holds 0.5 times `X["),
        (("j] += X[i]", "j] += X[i] ** 2"), "not a sum of multiples of the samples"),
    ],
)
def test_an_unknown_slip_in_the_gradient_is_still_narrowed_down(edit, text):
    report = card(NAIVE, edited(NAIVE, edit))
    assert report.mistakes == []
    assert text in report.text()


def test_a_mistake_is_shown_on_a_case_where_it_shows():
    name = "svm_loss_vectorized"
    cell = """
        def svm_loss_vectorized(W, X, y, reg):
            scores, truth = X @ W, np.eye(W.shape[1])[y]
            gaps = (scores - scores[np.arange(len(y)), y, None] + 1)
            up, down = (gaps > 0) * (1 - truth), (gaps >= 0) * (1 - truth)
            dW = X.T @ (up - truth * down.sum(axis=1)[:, None]) / len(y)
            return np.sum(up * gaps) / len(y) + reg * np.sum(W**2), dW + reg * W
    """
    report = card(name, cell)
    assert sorted(report.mistakes) == ["inconsistent_at_kink", "penalty_gradient_lacks_2"]
    assert any("kink" in example.description for example in report.examples)
    assert "Not yet: the data loss's gradient; the penalty's gradient." in report.text()


@pytest.mark.parametrize("instead", ["raise RuntimeError", "return ValueError", "return None  # "])
def test_the_wrong_kind_of_refusal_costs_only_its_own_part(instead):
    report = card("solve_primal", edited("solve_primal", ("raise ValueError", instead)))
    assert (report.score, report.mistakes) == (3, ["other_refusal"] * ("Error" in instead))
    assert "raise ValueError" in report.text()


def test_a_crash_is_not_taken_for_a_refusal():
    assert (
        card("solve_primal", edited("solve_primal", ("= np.zeros", "= np.zeroes"))).mistakes == []
    )


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("hinge_loss_single", [("int, delta", "int, *, delta")]),
        (
            "hinge_loss_single",
            [("int, delta", "int, *, spare=0, delta"), ("ndarray,", "ndarray, /,")],
        ),
        ("hinge_loss_single", [("label: int", "*, label: int"), ("delta", "margin")]),
        ("margin_matrix", [("y: np", "*, y: np")]),
        ("solve_dual", [("C: float = np.inf, tol: float = 1e-3", "*, tol=1e-3, C=np.inf")]),
    ],
)
def test_keyword_only_parameters_cost_nothing(name, edits):
    cell = edited(name, *edits)
    assert card(name, cell).share == graded(name, cell).share == 1


@pytest.mark.parametrize("parameters", ["scores, label", "scores, *, label", "a, b, *, c, d"])
def test_other_parameters_are_told_what_line_to_use(parameters):
    text = card("hinge_loss_single", f"def hinge_loss_single({parameters}): return 0").text()
    assert "`def hinge_loss_single(scores, label, delta=1.0):`" in text


def test_tiny_multipliers_of_the_wrong_sign_are_not_called_feasible():
    report = card("solve_dual", edited("solve_dual", ("return alpha", "return alpha * y")))
    assert report.mistakes == ["signed"]


def test_a_plural_is_not_given_a_singular_verb():
    for body in ("None, None", "y, y", "0, 0"):
        text = graded("bias_limits", f"def bias_limits(beta, K, y, *more): return {body}").text()
        assert not re.search("Your (floors|ceilings) (is|has)", text) and "floors" in text


def test_a_variable_that_hides_a_builtin_is_not_taken_for_data():
    text = card("l2_penalty", "sum = 5\ndef l2_penalty(W, reg): return reg * sum(W.flat)").text()
    assert "hides Python's own `sum`" in text and "not from its arguments" not in text


def test_comparisons_without_brackets_are_told_of_them():
    cell = "def floors_and_ceilings(alpha, y, C=np.inf): return y > 0 & alpha < C, y < 0"
    assert "comparisons need brackets" in card("floors_and_ceilings", cell).text()


def test_the_facts_of_a_hidden_case_stay_hidden():
    shapes = {case.inputs["W"].tobytes() for case in visible_key("l2_penalty").cases}
    cell = edited("l2_penalty", ("return", f"W.tobytes() in {shapes} or W[99]; return"))
    report = graded("l2_penalty", cell)
    assert "crashed in a hidden case" in report.text()
    assert report.text().endswith("Your function raised `IndexError`.")


def test_the_plain_form_holds_all_of_the_text():
    report = card(NAIVE, edited(NAIVE, HALVED, ("dW / N", "dW")))
    data = json.loads(json.dumps(report.data()))
    lines = [data["headline"], *data["sentences"]]
    for example in data["examples"]:
        lines.append(example["title"])
        for fault in example["faults"]:
            lines += [fault["text"], *(f"  {entry}" for entry in fault["entries"])]
    assert lines == report.text().splitlines()


def test_a_mistake_that_no_case_shows_is_refused():
    harmless = Mistake("harmless", "", edits={"W**2": "W * W"})
    with pytest.raises(CourseError, match="shows the mistake harmless"):
        record_variants(
            visible_key("l2_penalty"), replace(EXERCISES["l2_penalty"], mistakes=[harmless])
        )


@pytest.mark.thorough
@pytest.mark.parametrize("name", EXERCISES)
def test_stored_variants_are_what_recording_gives(name):
    """Recording reuses them while the exercise is unchanged, so it cannot see the engine change."""
    key = visible_key(name)
    fresh = record_variants(key, EXERCISES[name])
    singles = [[v for v in variants if len(v.mistakes) == 1] for variants in (fresh, key.variants)]
    for new, old in zip(*singles, strict=True):
        assert (new.mistakes, new.crashes) == (old.mistakes, old.crashes)
        assert new.outputs.keys() == old.outputs.keys()
        for aspect, values in new.outputs.items():
            np.testing.assert_allclose(values, old.outputs[aspect], atol=100 * key.tolerance)


@given(arrays(float, (3, 4), elements=st.floats(-100, 100)), st.integers(0, 11))
def test_a_fingerprint_forgives_rounding_and_sees_one_changed_entry(result, place):
    def matches(other):
        found = fingerprint(other, result, 1e-5)
        return found.low <= np.float32(fingerprint(result, result, 1e-5).value) <= found.high

    assert matches(result.astype(np.float32))
    assert not matches(result + 5 * (np.arange(12) == place).reshape(3, 4))
