"""Finds the known mistakes that explain what an answer did."""

from typing import Any

from course_lib.checking.compare import Fault, same
from course_lib.checking.key import Key, KnownMistake


def diagnose(
    key: Key, calls: list[dict[str, Any]], faults: list[list[Fault]], symptoms: set[str]
) -> list[KnownMistake]:
    """`calls` and `faults` have one entry per case; `symptoms` concern the whole answer."""
    symptoms = symptoms | {fault.symptom for found in faults for fault in found if fault.symptom}
    errors = [f"{c['error']['type']}: {c['error']['message']}" for c in calls if "error" in c]
    named = _by_outputs(key, calls)
    if not named:
        failing = [index for index, found in enumerate(faults) if found]
        named = [m for m in key.mistakes if failing and m.failing_cases == failing][:1]
    # Many mistakes raise the same error, so its text is the weakest evidence.
    if not named:
        named = [m for m in key.mistakes if m.error and any(m.error in text for text in errors)][:1]
    return named + [mistake for mistake in key.mistakes if mistake.symptom in symptoms]


def _by_outputs(key: Key, calls: list[dict[str, Any]]) -> list[KnownMistake]:
    """The mistake that explains most comes first. Others may explain the aspects that it leaves."""
    chosen: list[KnownMistake] = []
    explained: set[str] = set()
    for mistake in sorted(key.mistakes, key=lambda mistake: -len(mistake.outputs)):
        fresh = mistake.outputs and explained.isdisjoint(mistake.outputs)
        if fresh and _behaves_like(key, calls, mistake):
            chosen.append(mistake)
            explained.update(mistake.outputs)
    return chosen


def _behaves_like(key: Key, calls: list[dict[str, Any]], mistake: KnownMistake) -> bool:
    for aspect, values in mistake.outputs.items():
        for case, call, value in zip(key.cases, calls, values, strict=True):
            # Where several answers are right, one mistake can give several wrong ones.
            if aspect in case.accept:
                continue
            if not same(call.get("outputs", {}).get(aspect), value, key.tolerance):
                return False
    return True
