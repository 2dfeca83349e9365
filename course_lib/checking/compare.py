"""Compares a value with the expected one, and describes how they differ."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.checking.plain import as_numbers

_FACTORS = {-1.0: "has the wrong sign", 0.5: "is exactly half of what it should be"}
# A plural, or one that heads a phrase: "floors", "weights of each class", but not "list of losses".
_PLURAL = re.compile(r"(?:(?!(?:of|for|with|onto) )\w+ )*?(?!bias\b)\w*[^\Wsui]s(?:$| [(a-z])")


@dataclass
class Fault:
    """One thing that is wrong in one case. `text` may quote values: hidden cases never show it."""

    aspect: str
    text: str
    symptom: str = ""
    expected: np.ndarray | None = None
    got: np.ndarray | None = None
    wrong_entries: np.ndarray | None = None
    # A closer look, for when no known mistake explains the fault.
    detail: str = ""


def subject_for(aspect: str) -> str:
    """The subject of a sentence, in the singular."""
    return f"Your result for the {aspect}" if _PLURAL.match(aspect) else f"Your {aspect}"


def span(corner: Any, edges: Iterable[Any]) -> dict[str, Any]:
    """Accepts `corner + sum(t[k] * edges[k])` for all t in [0, 1]: an interval, or subgradients.

    The edges must be linearly independent.
    """
    return {"corner": np.asarray(corner, float), "edges": np.array(list(edges), float)}


def one_of(values: Iterable[Any]) -> dict[str, Any]:
    return {"one_of": [np.asarray(value, float) for value in values]}


def in_shape(value: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    """`value` as a float array of `shape`, or None if it is not one."""
    array = as_numbers(value)
    if array is None or array.shape == shape:
        return array
    lone_number = shape == () and array.size == 1
    # np.matrix cannot be one-dimensional, so its single row or column stands for a vector.
    matrix_vector = isinstance(value, np.matrix) and 1 in array.shape and shape == (array.size,)
    return array.reshape(shape) if lone_number or matrix_vector else None


def wrong_entries(got: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    """Rounding error follows the largest numbers in a sum, so the whole array sets the scale."""
    scale = float(np.abs(expected).max(initial=1.0))
    if math.isfinite(scale):
        # The same test as below, at a fifth of the cost. It runs for every value of every case.
        return ~(np.abs(got - expected) <= tolerance * scale)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=1.0)
    return ~np.isclose(got, expected, rtol=0, atol=tolerance * scale, equal_nan=True)


def same(value: Any, expected: Any, tolerance: float) -> bool:
    target = as_numbers(expected)
    if target is None:
        return not isinstance(value, np.ndarray) and repr(value) == repr(expected)
    got = in_shape(value, target.shape)
    return got is not None and not wrong_entries(got, target, tolerance).any()


def compare(
    aspect: str, value: Any, expected: Any, tolerance: float, accept: dict[str, Any] | None = None
) -> Fault | None:
    target = np.asarray(expected, float)
    got = in_shape(value, target.shape)
    if got is None:
        return Fault(aspect, describe_form(aspect, value, target.shape))
    if accept and np.isfinite(got).all():
        target = _nearest_accepted(got, accept)
    wrong = wrong_entries(got, target, tolerance)
    if not wrong.any():
        return None
    text = f"{subject_for(aspect)} {_describe_difference(got, target, wrong, tolerance)}."
    return Fault(aspect, text, expected=target, got=got, wrong_entries=wrong)


def describe_form(aspect: str, value: Any, shape: tuple[int, ...]) -> str:
    """Says why `value` is not an array of `shape`."""
    wanted = f"an array of shape {shape}" if shape else "a single number"
    array, subject = as_numbers(value), subject_for(aspect)
    if value is None:
        return f"{subject} is `None`, but should be {wanted}. Is a `return` missing?"
    if array is None:
        found = value if isinstance(value, str) else "not a regular array of numbers"
        return f"{subject} is {found}, but should be {wanted}."
    found = f"has shape {array.shape}" if array.shape else "is a single number"
    swapped = " The axes are swapped." if array.shape == shape[::-1] else ""
    return f"{subject} {found}, but should be {wanted}.{swapped}"


def _nearest_accepted(got: np.ndarray, accept: dict[str, Any]) -> np.ndarray:
    if "one_of" in accept:
        return min(accept["one_of"], key=lambda option: np.abs(option - got).sum())
    corner = accept["corner"]
    edges = accept["edges"].reshape(-1, corner.size).T
    steps = np.linalg.lstsq(edges, (got - corner).ravel(), rcond=None)[0]
    return corner + (edges @ steps.clip(0, 1)).reshape(corner.shape)


def _describe_difference(
    got: np.ndarray, target: np.ndarray, wrong: np.ndarray, tolerance: float
) -> str:
    if not np.isfinite(got[wrong]).all():
        return "holds `nan` or `inf`: look for an overflow or a division by zero"
    if got.ndim == 0:
        return f"is {got:.6g}, but should be {target:.6g}"
    if not got.any():
        return "is zero everywhere"
    if np.count_nonzero(target) > 1:
        factor = float((got * target).sum() / (target * target).sum())
        if abs(factor) > tolerance and same(got / factor, target, tolerance):
            return _FACTORS.get(round(factor, 4), f"is {factor:.4g} times what it should be")
    offsets = got - target
    if got.size > 2 and wrong.all() and same(offsets.min(), offsets.max(), tolerance):
        return f"is off by {offsets.mean():+.4g} in every entry"
    return f"is wrong in {wrong.sum()} of its {wrong.size} entries"
