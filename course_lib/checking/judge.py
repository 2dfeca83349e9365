"""Turns an observation into points and a diagnosis. Nothing in the observation is trusted."""

import builtins
import math
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault
from course_lib.checking.diagnose import diagnose
from course_lib.checking.key import Case, Key
from course_lib.checking.report import Example, Report
from course_lib.checking.rule import Rule, load_rule

CHANGES_INPUTS, LOOPS, BORROWS = "changes_inputs", "loops", "borrows"
# The share of its points that an answer keeps when it gets its results in one of these ways.
SHARE_KEPT = {CHANGES_INPUTS: 0.75, LOOPS: 0.5, BORROWS: 0.0}
# The sizes at which the lines of Python that an answer runs are counted.
GROWTH_SIZES = (16, 80)

_UNREADABLE = (AttributeError, TypeError, ValueError, LookupError, ArithmeticError)


def judge(key: Key, observation: Any) -> Report:
    report = Report(key.name, key.max_score, key.section, key.challenge, len(key.hints))
    try:
        with np.errstate(all="ignore"):
            _fill(report, key, observation)
    except _UNREADABLE:
        report = Report(key.name, key.max_score, key.section, key.challenge)
        report.messages.append("Your function's results came back in a form that cannot be judged.")
    return report


def case_faults(key: Key, rule: Rule, case: Case, call: dict[str, Any]) -> list[Fault]:
    if "error" not in call:
        return list(rule.faults(case, call["outputs"], key.tolerance))
    text = _error_text(call["error"], case.hidden)
    return [Fault(aspect, text) for part in key.parts for aspect in part.aspects]


def _fill(report: Report, key: Key, observation: dict[str, Any]) -> None:
    if "stopped" in observation:
        report.messages.append(str(observation["stopped"])[:300])
        return
    if waiting := _not_attempted(key, observation):
        report.attempted = False
        report.messages.append(waiting)
        return
    calls = observation["calls"][: len(key.cases)]
    tried = len(calls) + bool(observation.get("out_of_time"))
    unfinished = {"error": {"type": "OutOfTime", "message": ""}}
    calls += [unfinished] * (len(key.cases) - len(calls))
    rule = load_rule(key.rule, key.returns)
    faults = [case_faults(key, rule, *pair) for pair in zip(key.cases, calls, strict=True)]

    spoiled = {fault.aspect for found in faults for fault in found}
    report.parts = {part.name: spoiled.isdisjoint(part.aspects) for part in key.parts}
    earned = sum(part.points for part in key.parts if report.parts[part.name])
    conduct = _conduct(key, calls, observation, values_right=not spoiled)
    kept = math.prod(SHARE_KEPT[name] for name in conduct)
    report.share = kept * earned / sum(part.points for part in key.parts)

    mistakes = diagnose(key, calls, faults, set(conduct))
    report.mistakes = [mistake.id for mistake in mistakes]
    report.messages += [mistake.message for mistake in mistakes]
    explained = {mistake.symptom for mistake in mistakes}
    report.messages += [text for name, text in conduct.items() if name not in explained]
    if spoiled:
        report.example = _example(key, calls, faults, tried)


def _not_attempted(key: Key, observation: dict[str, Any]) -> str:
    if observation.get("missing"):
        return f"`{key.name}` is not defined. Run the cell that defines it, and keep its name."
    errors = [call.get("error", {}) for call in observation["calls"]]
    if not errors or any(error.get("type") != "NotImplementedError" for error in errors):
        return ""
    stub = str(errors[0].get("function"))
    if stub != key.name and stub.isidentifier():
        return f"It calls `{stub[:60]}`, which still has its `raise NotImplementedError()` line."
    return "Replace the line `raise NotImplementedError()` with your answer, and run that cell."


def _conduct(
    key: Key, calls: list[dict[str, Any]], observation: dict[str, Any], values_right: bool
) -> dict[str, str]:
    found = {}
    if changed := [name for call in calls for name in call.get("changed", [])]:
        known = [f"`{name}`" for name in key.cases[0].inputs if name in changed]
        found[CHANGES_INPUTS] = (
            f"Your function changes {' and '.join(known) or 'an array'}, which its caller still "
            "needs. `a += b` and `a[i] = b` write into the caller's array: work on a copy."
        )
    if borrowed := [p for p in key.forbidden if any(p in c.get("borrowed", []) for c in calls)]:
        found[BORROWS] = (
            f"Your function hands its work to `{borrowed[0]}`. The exercise is to write it."
        )
    if key.growth and _loops(observation.get("lines"), values_right):
        found[LOOPS] = (
            "The lines of Python that your function runs grow with the number of samples, so it "
            "still loops over them. A comprehension or `np.apply_along_axis` is a loop too."
        )
    return found


def _loops(lines: list[int | None] | None, values_right: bool) -> bool:
    if not lines:
        # An answer that crashes has no count, and is told about the crash instead.
        return values_right
    small, large = lines
    extra_samples = GROWTH_SIZES[1] - GROWTH_SIZES[0]
    return small is None or large is None or large - small >= extra_samples / 2


def _error_text(error: dict[str, Any], hidden: bool) -> str:
    kind = str(error["type"])
    if kind == "OutOfTime":
        return "Your function ran out of time. Look for a loop whose condition never changes."
    # Student code chooses an error's words, and could put a hidden case's inputs in them.
    if hidden:
        return f"Your function raised `{kind}`." if hasattr(builtins, kind) else ""
    if kind == "Malformed":
        return str(error["message"])[:300]
    place = f" at `{str(error['line'])[:120]}`" if error.get("line") else ""
    return f"Your function raised `{kind[:40]}`{place}: {str(error['message'])[:300]}"


def _example(
    key: Key, calls: list[dict[str, Any]], faults: list[list[Fault]], tried: int
) -> Example:
    """The smallest failing case among the first `tried`, and a visible one if there is any."""

    def rank(index: int) -> tuple[bool, bool, int]:
        case = key.cases[index]
        return index >= tried, case.hidden, sum(np.size(value) for value in case.inputs.values())

    index = min((index for index, found in enumerate(faults) if found), key=rank)
    case, call = key.cases[index], calls[index]
    distinct = list({fault.text: fault for fault in faults[index]}.values())
    if not case.hidden:
        printed = str(call.get("printed", ""))[:1000]
        return Example(case.description, False, distinct, case.inputs, printed)
    if "error" not in call:
        aspects = dict.fromkeys(fault.aspect for fault in distinct)
        distinct = [Fault(aspect, f"Your {aspect} is wrong.") for aspect in aspects]
    return Example(case.description, True, distinct)
