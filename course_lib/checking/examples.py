"""Chooses the cases to show: few and small, and between them a reason for every lost point."""

import math

import numpy as np

from course_lib.checking.compare import Fault, subject_for
from course_lib.checking.diagnose import Finding, Run
from course_lib.checking.key import Key
from course_lib.checking.report import Example


def choose_examples(key: Key, run: Run, findings: list[Finding]) -> list[Example]:
    """Each named mistake, any crash and each wrong aspect appears in a case that shows it."""

    def rank(index: int) -> tuple[bool, bool, int, int]:
        """An axis of length 1 hides what a slip does, so such a case comes after the others."""
        case = key.cases[index]
        shapes = [np.shape(v) for v in case.inputs.values() if isinstance(v, np.ndarray)]
        return case.hidden, any(1 in s for s in shapes), sum(map(math.prod, shapes)), index

    failing = {index for index, found in enumerate(run.faults) if found}
    explained = {aspect for finding in findings for aspect in finding.aspects}
    details = {
        index: fault
        for index, found in enumerate(run.faults[: key.visible])
        for fault in found
        if fault.detail and fault.aspect not in explained
    }
    for fault in details.values():
        fault.text += f" {fault.detail}"
    needs = [
        set(details),
        *(finding.cases & failing for finding in findings),
        run.crashed(),
        *map(run.wrong_in, run.spoiled()),
    ]
    chosen: list[int] = []
    for cases in needs:
        if cases and cases.isdisjoint(chosen):
            chosen.append(min(cases, key=rank))
    return [_example(key, run, index) for index in sorted(chosen, key=rank)]


def _example(key: Key, run: Run, index: int) -> Example:
    case, call = key.cases[index], run.calls[index]
    crashed = "error" in call
    distinct = list({fault.text: fault for fault in run.faults[index]}.values())
    if not case.hidden:
        printed = str(call.get("printed", ""))[:1000]
        return Example(case.description, False, distinct, crashed, case.inputs, printed)
    if not crashed:
        aspects = dict.fromkeys(fault.aspect for fault in distinct)
        distinct = [Fault(aspect, f"{subject_for(aspect)} is wrong.") for aspect in aspects]
    return Example(case.description, True, distinct, crashed)
