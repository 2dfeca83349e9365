"""Runs an answer on a task's inputs and writes down what it did, as plain data.

This is the only part of a check that runs beside student code. It knows no expected value.
"""

import builtins
import traceback
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from course_lib.checking import monitors
from course_lib.checking.compare import same
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import Malformed, Prediction, Rule, load_rule

Observation = dict[str, Any]

# Adding h to an entry and taking it away again leaves a rounding error, which is no change.
_RESTORED = 1e-12


def stopped(reason: str) -> Observation:
    """For an answer that could not be watched to its end. `reason` is a whole sentence."""
    return {"stopped": reason}


def observe(task: dict[str, Any], namespace: Mapping[str, Any]) -> Observation:
    if task["name"] not in namespace:
        return {"missing": True}
    rule = load_rule(task["rule"], task["returns"])
    answer = namespace[task["name"]]
    function = (lambda: answer) if isinstance(rule, Prediction) and not callable(answer) else answer
    calls: list[dict[str, Any]] = []
    observation: Observation = {"calls": calls}
    try:
        with monitors.seeded(), monitors.cpu_limit(task["seconds"]):
            for inputs in task["inputs"]:
                calls.append(_observe_call(rule, function, inputs, task["forbidden"]))
                if rule.stops_at_error and "error" in calls[-1]:
                    break
            if task["growth"]:
                observation["lines"] = _lines_by_size(rule, function, task["growth"])
    except monitors.OutOfTime:
        observation["out_of_time"] = True
    return observation


def _observe_call(
    rule: Rule, function: Callable[..., Any], inputs: dict[str, Any], forbidden: list[str]
) -> dict[str, Any]:
    inputs = deepcopy(inputs)
    names = {id(value): name for name, value in inputs.items()}
    changed: set[str] = set()
    borrowed: set[str] = set()

    def on_copies(*args: Any, **kwargs: Any) -> Any:
        originals = [*args, *kwargs.values()]
        copies = [value.copy() if isinstance(value, np.ndarray) else value for value in originals]
        with monitors.calls_into(forbidden) if forbidden else nullcontext(borrowed) as called:
            result = function(
                *copies[: len(args)], **dict(zip(kwargs, copies[len(args) :], strict=True))
            )
        borrowed.update(called)
        for original, copy in zip(originals, copies, strict=True):
            if copy is not original and not _unchanged(copy, original):
                changed.add(names.get(id(original), "an array"))
        return result

    with monitors.quiet() as log:
        try:
            call = {"outputs": to_plain(rule.observe(on_copies, inputs))}
        except (Exception, SystemExit) as error:
            call = {"error": _describe(error, function)}
    conduct = {"changed": sorted(changed), "borrowed": sorted(borrowed), "printed": log.getvalue()}
    return call | {name: value for name, value in conduct.items() if value}


def _unchanged(copy: np.ndarray, original: np.ndarray) -> bool:
    identical = copy.shape == original.shape and copy.tobytes() == original.tobytes()
    return identical or same(copy, original, _RESTORED)


def _lines_by_size(
    rule: Rule, function: Callable[..., Any], growth: list[dict[str, Any]]
) -> list[int | None]:
    with monitors.quiet():
        try:
            runs = [partial(rule.observe, function, deepcopy(inputs)) for inputs in growth]
            return [monitors.lines_run(run) for run in runs]
        except (Exception, SystemExit):
            return []


def _describe(error: BaseException, function: Callable[..., Any]) -> dict[str, Any]:
    if isinstance(error, Malformed):
        return {"type": "Malformed", "message": to_plain(str(error))}
    own_globals = getattr(function, "__globals__", None)
    frames = zip(
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
        strict=False,
    )
    own = [summary for (frame, _), summary in frames if frame.f_globals is own_globals]
    builtin = next(kind for kind in type(error).__mro__ if hasattr(builtins, kind.__name__))
    return {
        "type": builtin.__name__,
        "message": to_plain(str(error)),
        "function": own[-1].name if own else "",
        "line": to_plain(own[-1].line or "") if own else "",
    }
