"""Reads a short answer as people type it: "−5", "1/50", "2 × 10⁻³", "75%", "(b)", "1, 2, 3"."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

Answer = float | str | tuple["Answer", ...]

LONGEST = 200
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/"})
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([, _']\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def read_answer(answer: Any) -> Answer:
    """A number as a float, words in lower case, and several of either as a tuple.

    Between digits, a comma with no space after it is part of one number: "1,200" is 1200 and
    "0,5" is a half. A set is put in order, and a list of one item is that item.
    """
    if isinstance(answer, np.ndarray | np.generic):
        answer = answer.tolist()
    if isinstance(answer, list | tuple | set | frozenset):
        items = [read_answer(item) for item in answer]
        if isinstance(answer, set | frozenset):
            items.sort(key=lambda item: (0, item) if isinstance(item, float) else (1, str(item)))
        return items[0] if len(items) == 1 else tuple(items)
    if isinstance(answer, Real):
        with suppress(OverflowError):
            return float(answer)
    text = _SUPERSCRIPT.sub(r"**\g<0>", str(answer)[:LONGEST])
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).casefold().strip().rstrip(".")
    if (number := _number(text)) is not None:
        return number
    words = text.strip("()[]{}\"'`$ ")
    if (number := _number(words)) is not None:
        return number
    pieces = re.split(";" if ";" in words else ",", words)
    return read_answer([piece for piece in pieces if piece.strip()]) if pieces[1:] else words


def _number(text: str) -> float | None:
    text = text.lstrip("≈~= ")
    if text in _WORDS:
        return float(_WORDS.index(text))
    if text.endswith("%"):
        share = _number(text.rstrip("% "))
        return None if share is None else share / 100
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, _']", "", text)
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    text = re.sub(r"(?<=\d) *x *(?=\d)", "*", text.replace("^", "**").replace("∞", "inf"))
    text = re.sub(r"√ *([\d.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    with suppress(ValueError):
        return float(text)
    try:
        return _evaluate(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ArithmeticError):
        return None


def _evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int(value) | float(value)):
            return float(value)
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_evaluate(operand))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.Call(ast.Name("sqrt"), [inner]):
            return math.sqrt(_evaluate(inner))
    raise ValueError("not arithmetic")
