"""Gives experiments plain arrays and numbers, whichever accepted form an answer returns them in.

A check takes a list for an array, and an `np.matrix` for a vector or a number. The lessons' cells
and figures do not.
"""

import sys
import traceback
from contextlib import suppress
from copy import deepcopy
from functools import wraps
from typing import Any

import numpy as np

from course_lib.checking import monitors
from course_lib.checking.calling import Function, by_position
from course_lib.checking.finding import exercise_names
from course_lib.checking.key import Key
from course_lib.checking.rule import load_rule

_OWN = "_before_tidying"


def tidied(key: Key, own: Function) -> Function:
    """For an answer that passes. It is returned as it is if the lesson can use it so."""
    function = by_position(own, key.parameters)
    models = [key.cases[0].expected.get(name) for name in key.returns]
    if function is own and all(_tidy_all(each, models) is each for each in _samples(key, own)):
        return own
    answers = set(exercise_names())

    @wraps(function)
    def tidy(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        # The student's other answers passed with the form as it is, and may rely on it.
        callers = {frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe(1))}
        return result if callers & answers else _tidy_all(result, models)

    setattr(tidy, _OWN, own)
    return tidy


def put_back(names: dict[str, Any]) -> None:
    """A check must see the student's own functions, as grading does."""
    for name in names.keys() & exercise_names():
        names[name] = getattr(names[name], _OWN, names[name])


def _samples(key: Key, function: Function) -> list[Any]:
    results = []

    def noted(*args: Any, **kwargs: Any) -> Any:
        results.append(function(*args, **kwargs))
        return results[-1]

    with suppress(Exception), monitors.quiet():
        load_rule(key.rule, key.returns).observe(noted, deepcopy(key.cases[0].inputs))
    return results


def _tidy_all(result: Any, models: list[Any]) -> Any:
    several = isinstance(result, tuple) and not isinstance(models[0], np.ndarray)
    if len(models) == 1 and not several:
        return _tidy(result, models[0])
    if not isinstance(result, tuple | list):
        return result
    models = models if len(models) == len(result) else [None] * len(result)
    parts = tuple(map(_tidy, result, models))
    return result if all(new is old for new, old in zip(parts, result, strict=True)) else parts


def _tidy(value: Any, model: Any) -> Any:
    """`model` is the reference's value in some case, or None where a rule records no such thing."""
    if isinstance(model, np.ndarray) and model.ndim:
        if not isinstance(value, np.matrix | list | tuple):
            return value
        # A function that gave a vector in the model's case may give a table for other inputs.
        is_vector = model.ndim == 1 and isinstance(value, np.matrix) and 1 in value.shape
        return np.ravel(np.asarray(value)) if is_vector else np.asarray(value)
    if isinstance(model, int | float) and isinstance(value, np.ndarray | list):
        return np.asarray(value).item()
    return np.asarray(value).squeeze()[()] if isinstance(value, np.matrix) else value
