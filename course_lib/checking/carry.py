"""A slip costs once: an answer that is right but for a wrong helper keeps its points.

Such an answer is run a second time, with recorded calls in place of the lesson's earlier
exercises. The card and the grader do this alike, since neither needs a reference for it. From that
run come only points and the course's own sentences: no value, and no text of the student's.
"""

from dataclasses import replace
from typing import Any

from course_lib.checking.crash_text import listed
from course_lib.checking.judge import judge
from course_lib.checking.key import Key
from course_lib.checking.recorded import seal
from course_lib.checking.report import Report

_TAKEN = ("calls", "lines", "gigabytes", "repairs", "out_of_time")


def second_tasks(keys: dict[str, Key], reports: dict[str, Report]) -> dict[str, dict[str, Any]]:
    """The tasks for a second run. In grading, that needs a process of its own."""
    return {name: second_task(keys[name]) for name in due_again(keys, reports)}


def due_again(keys: dict[str, Key], reports: dict[str, Report]) -> list[str]:
    """The exercises that get a second run, in the order for it."""
    return [
        key.name
        for key in sorted(keys.values(), key=lambda key: key.position)
        if any(name in key.helper_calls for name in _failing_helpers(key.name, reports))
    ]


def second_task(key: Key) -> dict[str, Any]:
    return key.task() | {"stand_ins": {n: seal(record) for n, record in key.helper_calls.items()}}


def settle(
    keys: dict[str, Key], reports: dict[str, Report], observations: dict[str, Any]
) -> dict[str, Report]:
    """The final reports, from the first run's and from what the second observed."""
    settled = dict(reports)
    for key in sorted(keys.values(), key=lambda key: key.position):
        if failing := _failing_helpers(key.name, reports):
            # A helper that has itself been carried is not to blame.
            wrong = [name for name in failing if settled[name].share < 1] or failing
            settled[key.name] = _carried(key, reports[key.name], observations.get(key.name), wrong)
    return settled


def _failing_helpers(name: str, reports: dict[str, Report]) -> list[str]:
    if name not in reports or reports[name].share == 1:
        return []
    return [used for used in reports[name].uses if used in reports and reports[used].share < 1]


def _carried(key: Key, first: Report, observation: Any, wrong: list[str]) -> Report:
    match observation:
        case {"calls": list(), "unrecorded": list(unrecorded)}:
            second = judge(key, {name: observation[name] for name in _TAKEN if name in observation})
            decided = all(name in key.helper_calls and name not in unrecorded for name in wrong)
        case _:
            second, decided = first, False
    names = listed([f"`{name}`" for name in wrong])
    one = len(wrong) == 1
    fails = "does not pass its check" if one else "do not pass their checks"
    calls = f"It calls {names}, which {fails} yet."
    if second.share == 1:
        messages = [
            f"{calls} With {'a right one in its' if one else 'right ones in their'} place, this "
            "function is right, so it keeps its points: a slip costs only once.",
            f"Leave it as it is, and go back to {names}. The experiments wait for that.",
        ]
    elif decided:
        # Two slips can cancel, and the answer then keeps what it earned as it stands.
        is_telling = second.attempted and second.share >= first.share
        second = second if is_telling else replace(first, attempted=True, mistakes=[], messages=[])
        messages = [
            f"{calls} That costs nothing here, but with {'a right one' if one else 'right ones'} "
            "this function still has a fault of its own.",
            *second.messages,
            f"Put {names} right first, and this check will show you a case that fails.",
        ]
    else:
        best = second if second.share > first.share else first
        doubt = (
            f"{calls} So the check cannot tell whether this function has a fault of its own. "
            f"Put {names} right, and then check this one again."
        )
        return replace(
            best,
            attempted=True,
            messages=[doubt, *first.certain],
            mistakes=[],
            examples=[example for example in first.examples if example.crashed],
            waits_for=wrong,
            undecided=True,
        )
    return replace(second, messages=messages, examples=[], uses=first.uses, waits_for=wrong)
