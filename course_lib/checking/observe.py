"""Runs an answer on a task's inputs and writes down what it did, as plain data.

This is the only part of a check that runs beside student code. It knows no expected value.
"""

import inspect
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from copy import deepcopy
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checking import crash, monitors, recorded, source
from course_lib.checking.calling import Function, by_position
from course_lib.checking.compare import same
from course_lib.checking.conduct import ENOUGH_STEPS, LONG_RUN_POINTS, loops
from course_lib.checking.crash_text import MALFORMED, UNCALLABLE
from course_lib.checking.memory import gigabytes_needed
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import Malformed, Prediction, Rule, Solver, load_rule

Observation = dict[str, Any]

# Adding h to an entry and taking it away again leaves a rounding error, which is no change.
_RESTORED = 1e-12
_LONG_RUN_SECONDS = 3


class _Uncallable(Exception):
    """The answer does not take the arguments that the exercise gives it."""


def stopped(reason: str) -> Observation:
    """For an answer that could not be watched to its end. `reason` is a whole sentence."""
    return {"stopped": reason}


def observe(task: dict[str, Any], namespace: Mapping[str, Any]) -> Observation:
    if task["name"] not in namespace:
        return {"missing": True}
    rule = load_rule(task["rule"], task["returns"])
    answer = namespace[task["name"]]
    function = (lambda: answer) if isinstance(rule, Prediction) and not callable(answer) else answer
    observation: Observation = {"calls": []}
    own, notebook = inspect.unwrap(function), {}
    if isinstance(own, FunctionType):
        helpers, notebook = task.get("helpers", []), own.__globals__
        observation["uses"] = [name for name in source.names_used(own) if name in helpers]
        observation["reads"] = source.data_read(own, helpers)
    standing_in = _standing_in(task.get("stand_ins", {}), notebook)
    with monitors.seeded(), monitors.quiet(), standing_in as unrecorded:
        try:
            _run_task(task, rule, function, observation)
        except monitors.OutOfTime:
            observation["out_of_time"] = True
    return observation | ({"unrecorded": sorted(unrecorded)} if "stand_ins" in task else {})


def _run_task(task: dict[str, Any], rule: Rule, function: Function, seen: Observation) -> None:
    """All that the card does comes first and has the card's time, so that grading agrees."""
    calls, visible = seen["calls"], task.get("visible", len(task["inputs"]))
    hidden_seconds = task.get("hidden_seconds", 0)
    answer = by_position(function, task.get("parameters", ()))

    def try_cases(cases: list[dict[str, Any]]) -> None:
        for inputs in cases:
            if not (rule.stops_at_error and calls and "error" in calls[-1]):
                calls.append(observe_call(rule, answer, inputs, task["forbidden"]))

    with suppress(monitors.OutOfTime), monitors.cpu_limit(task["seconds"] - hidden_seconds):
        try_cases(task["inputs"][:visible])
        seen["tried"] = True
        _watch_conduct(task, rule, answer, seen)
        _try_other_sizes(task, rule, function, seen)
    if not seen.pop("tried", False):
        raise monitors.OutOfTime
    if hidden := task["inputs"][visible:]:
        with monitors.cpu_limit(hidden_seconds):
            try_cases(hidden)


def _watch_conduct(task: dict[str, Any], rule: Rule, function: Function, seen: Observation) -> None:
    """What fails or takes too long here is simply not known."""
    with monitors.quiet(), suppress(Exception, SystemExit):
        runs = [partial(rule.observe, function, deepcopy(inputs)) for inputs in task["growth"]]
        if runs and None not in (lines := [monitors.lines_run(run) for run in runs]):
            seen["lines"] = lines
    # On large arrays a loop would be slow, and it has been found already.
    if task.get("memory") and not loops(seen.get("lines", [0, 0])):
        with monitors.quiet(), suppress(Exception, SystemExit):
            run = lambda inputs: function(*inputs.values())  # noqa: E731
            seen["gigabytes"] = gigabytes_needed(run, task["memory"])
    # With stand-ins, no step of a long run has a record.
    if isinstance(rule, Solver) and "stand_ins" not in task and _may_give_up(function, seen):
        with (
            suppress(Exception, SystemExit, monitors.OutOfTime),
            monitors.quiet(),
            monitors.cpu_limit(_LONG_RUN_SECONDS),
        ):
            seen["gives_up"] = rule.gives_up(function)


def _may_give_up(function: Function, seen: Observation) -> bool:
    """A long run is slow, so only a solver whose code holds a low count is put through it."""
    own = inspect.unwrap(function)
    if not isinstance(own, FunctionType) or any("error" in call for call in seen["calls"]):
        return False
    return any(count < ENOUGH_STEPS for count in source.counts_in(own, LONG_RUN_POINTS))


def _try_other_sizes(
    task: dict[str, Any], rule: Rule, function: Function, seen: Observation
) -> None:
    if not isinstance(function, FunctionType):
        return
    for mistake, size in task.get("sizes", {}).items():
        with suppress(Exception):
            repaired = source.with_size(function, size["expressions"], size["values"])
            copies = (by_position(copy, task["parameters"]) for copy in repaired)
            pairs = zip(copies, task["inputs"], strict=False)
            if calls := [observe_call(rule, copy, inputs, []) for copy, inputs in pairs]:
                seen.setdefault("repairs", {})[mistake] = calls


def observe_call(
    rule: Rule, function: Function, inputs: dict[str, Any], forbidden: list[str]
) -> dict[str, Any]:
    inputs = deepcopy(inputs)
    names = {id(value): name for name, value in inputs.items()}
    changed: set[str] = set()
    borrowed: set[str] = set()

    def on_copies(*args: Any, **kwargs: Any) -> Any:
        originals = [*args, *kwargs.values()]
        copies = [v.copy(order="K") if isinstance(v, np.ndarray) else v for v in originals]
        named = dict(zip(kwargs, copies[len(args) :], strict=True))
        with monitors.calls_into(forbidden) if forbidden else nullcontext(set[str]()) as called:
            try:
                result = function(*copies[: len(args)], **named)
            except TypeError as error:
                frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
                if all(frame.f_globals.get("__package__") == __package__ for frame in frames):
                    raise _Uncallable(error) from None
                raise
            finally:
                borrowed.update(called)
        for original, copy in zip(originals, copies, strict=True):
            if copy is not original and not _unchanged(copy, original):
                changed.add(names.get(id(original), "an array"))
        return result

    with monitors.quiet() as log:
        try:
            call = {"outputs": to_plain(rule.observe(on_copies, inputs))}
        except (Exception, SystemExit) as error:
            printed = log.getvalue()
            call = {"error": _describe(error, function)}
        else:
            printed = log.getvalue()
    conduct = {"changed": sorted(changed), "borrowed": sorted(borrowed), "printed": printed}
    return call | {name: value for name, value in conduct.items() if value}


def _unchanged(copy: np.ndarray, original: np.ndarray) -> bool:
    identical = copy.shape == original.shape and copy.tobytes() == original.tobytes()
    return identical or same(copy, original, _RESTORED)


def _describe(error: BaseException, function: Function) -> dict[str, Any]:
    message = to_plain(str(error))
    if isinstance(error, _Uncallable):
        return {"type": UNCALLABLE, "message": message}
    # An earlier lesson's function that has not been brought explains itself as well.
    if isinstance(error, Malformed) or type(error).__name__ == "NotBrought":
        return {"type": MALFORMED, "message": message, "symptom": getattr(error, "symptom", "")}
    return crash.describe(error, inspect.unwrap(function))


@contextmanager
def _standing_in(records: dict[str, Any], notebook: dict[str, Any]) -> Iterator[set[str]]:
    """Collects the helpers that got a call with no record. The student's own answers that."""
    own = {name: notebook[name] for name in records if name in notebook}
    unrecorded: set[str] = set()

    def stand_in(name: str, /, *args: Any, **kwargs: Any) -> Any:
        # The look-up is not the answer's work, and takes twice as long when it is watched.
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            result = recorded.look_up(records[name], args, kwargs)
        finally:
            sys.settrace(tracer)
        if result is not recorded.MISSING:
            return result
        unrecorded.add(name)
        return own[name](*args, **kwargs)

    notebook.update({name: partial(stand_in, name) for name in records})
    try:
        yield unrecorded
    finally:
        for name in records:
            notebook.pop(name, None)
        notebook.update(own)
