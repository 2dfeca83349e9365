from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.checking.typed import read_answer
from tests.checking.notebooks import card


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((text, -5) for text in ("−5", "– 5", " -5. ", "(-5)", "= -5", np.array([-5]))),
        *((text, 0.02) for text in ("1/50", "0,02", "2%", "2 × 10⁻²", "2e-2", "2x10^-2", ".02")),
        *((text, 1200) for text in ("1,200", "1 200", "1_200")),
        (Fraction(1, 2), 0.5),
        ("½", 0.5),
        ("1/√4", 0.5),
        ("Six", 6),
        (" (B). ", "b"),
        ("1, 2,3", (1, 2, 3)),
        ("0,5; 1", (0.5, 1)),
        ({"b", "a"}, ("a", "b")),
        ("9**9**9", "9**9**9"),
        ("1/0", "1/0"),
    ],
)
def test_answers_are_read_as_people_type_them(typed, meant):
    assert read_answer(typed) == pytest.approx(meant)


@given(st.text("0123456789+-*/^(),;.%√⁻²x e", max_size=300))
def test_any_text_is_read_without_an_error(text):
    assert isinstance(read_answer(text), float | str | tuple)


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e200, max_value=1e200))
def test_a_number_is_itself_as_text_too(number):
    assert read_answer(repr(number)) == read_answer(number) == number


@pytest.mark.parametrize(
    ("name", "typed"), [("prediction_square_batch", "−5"), ("prediction_critical_rate", "1/50")]
)
def test_a_prediction_is_accepted_as_typed(name, typed):
    assert card(name, f"def {name}():\n    return {typed!r}").share == 1


def test_a_prediction_that_cannot_be_read_is_told_the_form():
    name = "prediction_square_batch"
    assert "Return one number" in card(name, f"{name} = 'minus five, I think'").text()
