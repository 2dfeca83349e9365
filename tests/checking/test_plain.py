from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course_lib.checking import plain
from course_lib.checking.compare import compare, one_of, span

numeric = arrays.arrays(
    st.sampled_from([bool, np.uint8, np.int64, np.float32, np.float64]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=4),
)
generators = st.integers(0, 10**6).map(np.random.default_rng)


@given(numeric)
def test_arrays_survive_the_journey(array):
    (back,) = plain.loads(plain.dumps(plain.to_plain((array.T,))))
    np.testing.assert_array_equal(back, array.T, strict=True)


@given(
    st.text()
    | st.lists(st.sampled_from(["array", "|O", "<f8", "-1", "9" * 30, "AAAA"])).map(" ".join)
)
def test_a_forged_array_is_numbers_or_a_value_error(text):
    with suppress(ValueError):
        assert plain.loads(plain.dumps({"$array": text})).dtype.kind in "biuf"


@pytest.mark.parametrize("kind", [np.complex64, np.complex128])
def test_real_numbers_of_a_complex_type_are_real(kind):
    array, scalar = plain.to_plain([np.array([2, -3 + 1e-17j], kind), kind(2)])
    assert (array.dtype.kind, array.tolist(), scalar) == ("f", [2, -3], 2)
    assert plain.as_numbers(plain.to_plain(np.array([2, 1j], kind))) is None


def test_what_is_not_data_becomes_a_description():
    loop = []
    loop.append(loop)
    assert "too large" in plain.dumps(plain.to_plain(loop))
    assert plain.to_plain([print, 1j]) == ["<a builtin_function_or_method>", "<a complex>"]


@given(generators)
def test_a_span_accepts_its_inside_and_nothing_else(rng):
    corner, edges = rng.normal(size=(2, 3)), rng.normal(size=(2, 2, 3))
    accept = span(corner, edges)
    inside = corner + np.tensordot(rng.uniform(size=2), edges, 1)
    assert compare("g", inside, corner, 1e-6, accept) is None
    assert compare("g", corner + 1.1 * edges[0], corner, 1e-6, accept)
    assert compare("g", inside + rng.normal(size=(2, 3)), corner, 1e-6, accept)


def test_one_of_accepts_each_option_and_no_blend():
    accept = one_of([[0, 1], [2, 1]])
    assert compare("labels", [2, 1], [0, 1], 1e-6, accept) is None
    assert compare("labels", [1, 1], [0, 1], 1e-6, accept)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda a: a / 2, "exactly half"),
        (lambda a: -a, "wrong sign"),
        (lambda a: 7 * a, "7 times"),
        (lambda a: a + 1, "off by +1 in every entry"),
        (lambda a: a.T, "axes are swapped"),
        (lambda a: a * np.nan, "`nan`"),
        (lambda a: a + np.eye(2, 3), "2 of its 6 entries"),
        (lambda a: None, "`return` missing"),
    ],
)
def test_a_difference_is_described(change, words):
    expected = np.arange(1.0, 7).reshape(2, 3)
    assert words in compare("result", change(expected), expected, 1e-6).text
