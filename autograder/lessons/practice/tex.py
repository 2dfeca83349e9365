"""Exact numbers as TeX, written as a person would on paper."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np


def tex(value: Any) -> str:
    """A number, a vector or a matrix. A fraction with a short decimal form is written that way."""
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        return "(" + r",\ ".join(map(tex, value)) + ")"
    number = Fraction(value)
    if number.denominator == 1:
        return str(number)
    if number.denominator % 5 == 0 and 10_000 % number.denominator == 0:
        return f"{float(number):.4f}".rstrip("0")
    return "-" * (number < 0) + rf"\tfrac{{{abs(number.numerator)}}}{{{number.denominator}}}"


def factor(number: Any) -> str:
    """A number that follows an operator, in brackets if it is negative."""
    return f"({tex(number)})" if number < 0 else tex(number)


def added(numbers: Iterable[Any]) -> str:
    return " + ".join(map(tex, numbers)).replace("+ -", "- ")


def dot(*vectors: Iterable[Any]) -> str:
    """The sum of the products of the vectors' entries, written out."""
    return " + ".join(r" \cdot ".join(map(factor, term)) for term in zip(*vectors, strict=True))
