"""Records the calls that right answers make to a lesson's earlier exercises, for `carry`."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from autograder.errors import CourseError
from autograder.lessons.spec import Exercise, Mistake
from autograder.lessons.variants import answer_source, notebook_of, run_cell
from course_lib.checking import monitors
from course_lib.checking.key import Key
from course_lib.checking.plain import to_plain
from course_lib.checking.recorded import call_digest
from course_lib.checking.rule import load_rule


def record_helper_calls(
    key: Key, exercise: Exercise, helpers: list[Exercise]
) -> dict[str, dict[str, Any]]:
    records = {helper.name: _empty_record(helper) for helper in helpers}
    namespace = notebook_of([*helpers, exercise])
    namespace |= {name: _watched(namespace[name], record) for name, record in records.items()}
    rule, reference = load_rule(key.rule, key.returns), namespace[exercise.name]
    for calls in ["", *exercise.other_calls]:
        source = answer_source(exercise, Mistake("other calls", "", body=calls))
        if not any(name in source for name in records):
            continue
        run_cell(source, namespace)
        function, namespace[exercise.name] = namespace[exercise.name], reference
        for inputs in deepcopy([case.inputs for case in key.cases] + key.growth):
            try:
                with monitors.quiet():
                    function(*inputs.values()) if calls else rule.observe(function, inputs)
            except NameError:
                break  # It leans on an exercise that this lesson does not have.
            except Exception as error:
                # The reference may be meant to raise, and has been judged already.
                if calls:
                    raise CourseError(f"In {key.name}, {calls!r} raises {error!r}.") from error
    # The shipped exercises list their calls, and an instructor should not have to.
    if not exercise.reference.__module__.startswith("course_lib."):
        for helper in helpers:
            _record_direct_calls(key, exercise, helper, records[helper.name])
    return {name: record for name, record in records.items() if record["results"]}


def _record_direct_calls(
    key: Key, exercise: Exercise, helper: Exercise, record: dict[str, Any]
) -> None:
    """Calls the helper on the exercise's own arguments, if it names its parameters alike.

    A helper that returns the answer itself is left out, or calling it unwritten would earn points.
    """
    names = inspect.signature(exercise.reference).parameters
    if not set(record["parameters"]) - set(record["defaults"]) <= set(names):
        return
    found, is_the_answer = _empty_record(helper), True
    watched = _watched(helper.reference, found)
    for inputs in [case.inputs for case in key.cases] + key.growth:
        given = dict(zip(names, deepcopy(inputs).values(), strict=False))
        try:
            with monitors.quiet():
                result = watched(**{n: given[n] for n in record["parameters"] if n in given})
                answer = exercise.reference(*deepcopy(inputs).values())
        except Exception:
            return  # The same names mean other things here.
        is_the_answer &= bool(_digests(result) & _digests(answer))
    if not is_the_answer:
        record["results"] |= found["results"]


def _digests(result: Any) -> set[str]:
    """One for each returned value, and the same for values that differ only by rounding."""
    values = result if isinstance(result, tuple) else (result,)
    return {call_digest({"parameters": ["value"], "defaults": {}}, (v,), {}) for v in values}


def _empty_record(helper: Exercise) -> dict[str, Any]:
    parameters = inspect.signature(helper.reference).parameters
    defaults = {name: p.default for name, p in parameters.items() if p.default is not p.empty}
    return {"parameters": list(parameters), "defaults": to_plain(defaults), "results": {}}


def _watched(function: Callable[..., Any], record: dict[str, Any]) -> Callable[..., Any]:
    def watched(*args: Any, **kwargs: Any) -> Any:
        digest = call_digest(record, args, kwargs)
        result = function(*args, **kwargs)
        if digest and digest not in record["results"]:
            record["results"][digest] = to_plain(result)
        return result

    return watched
