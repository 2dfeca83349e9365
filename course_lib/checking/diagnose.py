"""Names a mistake only where what an answer did shows it, and finds the cases that show it.

The evidence is one of four kinds, and all but symptoms come from the visible cases:

- the answer's values are those of a recorded variant, which has one mistake in it or two;
- it fails in the same operation as a variant, on operands of the same shapes;
- it works once a size that it has written out is put right;
- a rule found a symptom in what it did.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any

from course_lib.checking.compare import Fault
from course_lib.checking.crash import signature
from course_lib.checking.fingerprint import Fingerprint, fingerprint
from course_lib.checking.key import Key, Variant

_MOST_READINGS = 500
_ENOUGH_CASES = 3


@dataclass
class Run:
    """An answer's calls, and the faults in each."""

    calls: list[dict[str, Any]]
    faults: list[list[Fault]]

    def crashed(self) -> set[int]:
        return {n for n, call in enumerate(self.calls) if "error" in call and self.faults[n]}

    def wrong_in(self, aspect: str) -> set[int]:
        """The cases in which the answer gave a result, and this aspect of it was wrong."""
        faulty = {n for n, found in enumerate(self.faults) if aspect in {f.aspect for f in found}}
        return faulty - self.crashed()

    def spoiled(self) -> list[str]:
        return list(dict.fromkeys(fault.aspect for found in self.faults for fault in found))


@dataclass
class Finding:
    mistake: str
    # The cases that show it.
    cases: set[int]
    # The aspects that it explains, and whether they are all that the mistake would spoil.
    aspects: list[str] = field(default_factory=list)
    whole: bool = True
    # Whether it takes a second mistake to give one of those aspects.
    paired: bool = False


@dataclass
class _Match:
    variant: Variant
    aspect: str
    cases: set[int]
    telling: bool


def diagnose(key: Key, run: Run, repairs: dict[str, Run], conduct: set[str]) -> list[Finding]:
    visible = Run(run.calls[: key.visible], run.faults[: key.visible])
    findings = _by_variants(key, visible)
    explained = {aspect for finding in findings for aspect in finding.aspects}
    if visible.crashed() or not explained.issuperset(visible.spoiled()):
        findings = _by_repair(key, visible, repairs) or findings
    for known in key.mistakes:
        cases = {n for n, f in enumerate(run.faults) if known.symptom in {e.symptom for e in f}}
        if known.symptom and (cases or known.symptom in conduct):
            findings.append(Finding(known.id, cases))
    distinct: dict[str, Finding] = {}
    for finding in findings:
        distinct.setdefault(finding.mistake, finding)
    return list(distinct.values())


def _by_variants(key: Key, run: Run) -> list[Finding]:
    return [*_by_crash(key, run), *_by_outputs(key, run)]


def _by_repair(key: Key, run: Run, repairs: dict[str, Run]) -> list[Finding]:
    """A wrong size, and the mistakes that are left once it is put right."""
    cures = {name: cases for name, after in repairs.items() if (cases := _cured(run, after))}
    if not cures:
        return []
    name = min(cures, key=lambda name: sum(map(len, repairs[name].faults)))
    # Only where the size made no difference does the answer itself show the others.
    others = _by_variants(key, repairs[name])
    return [Finding(name, cures[name]), *(replace(f, cases=f.cases - cures[name]) for f in others)]


def _cured(run: Run, repaired: Run) -> set[int]:
    """The cases that a repair helped in, if it got past an error or put a whole aspect right."""

    def place(call: dict[str, Any]) -> Any:
        return call["error"].get("position", []) if "error" in call else None

    crashed, still = run.crashed(), repaired.crashed()
    passed = {n for n in crashed if place(run.calls[n]) != place(repaired.calls[n])}
    # What still crashes must be another slip: the same one everywhere, and one that is reached
    # as well where the size was right all along.
    others = {str(place(repaired.calls[n])) for n in still}
    another = len(others) == 1 and still - passed and 2 * len(passed) > len(crashed)
    if not (passed and (not still or another)) and not set(repaired.spoiled()) < set(run.spoiled()):
        return set()
    pairs = enumerate(zip(run.faults, repaired.faults, strict=True))
    return {n for n, (old, new) in pairs if old and [f.text for f in old] != [f.text for f in new]}


def _by_crash(key: Key, run: Run) -> Iterator[Finding]:
    seen = {n: signature(run.calls[n]["error"]) for n in run.crashed()}
    found = {}
    for variant in key.variants if seen else []:
        failing = {n: text for n, text in enumerate(variant.crashes) if text}
        alike = {n for n, text in failing.items() if seen.get(n) == text}
        # Shapes agree by chance in a case or two, as when N equals C, but not in most.
        enough = len(alike) > 1 or alike == {n for n, faults in enumerate(run.faults) if faults}
        if enough and 2 * len(alike) > max(len(failing), len(seen)) and _can_be(variant, run):
            found[variant.mistakes[0]] = alike
    best = [name for name in found if len(found[name]) == max(map(len, found.values()))]
    if len(best) == 1:
        yield Finding(best[0], found[best[0]])


def _can_be(variant: Variant, run: Run) -> bool:
    """An answer that is right where a variant raises has not made that variant's mistake."""
    return all(faults for faults, text in zip(run.faults, variant.crashes, strict=False) if text)


def _by_outputs(key: Key, run: Run) -> Iterator[Finding]:
    """Takes the simplest reading of all the aspects. Of equally simple ones, what they share."""
    matches = [found for aspect in run.spoiled() if (found := list(_matches(key, run, aspect)))]
    singles = [variant for variant in key.variants if len(variant.mistakes) == 1]
    readings = [_read(chosen, singles) for chosen in islice(product(*matches), _MOST_READINGS)]

    def cost(reading: dict[str, Finding]) -> tuple[int, int]:
        return sum(not finding.whole for finding in reading.values()), len(reading)

    least = min(map(cost, readings))
    best = [reading for reading in readings if cost(reading) == least]
    telling = {found[0].aspect for found in matches if found[0].telling}
    for name, finding in best[0].items():
        if all(name in other for other in best) and (
            finding.whole or telling >= {*finding.aspects}
        ):
            yield finding


def _read(matches: tuple[_Match, ...], singles: list[Variant]) -> dict[str, Finding]:
    findings: dict[str, Finding] = {}
    for match in matches:
        for name in match.variant.mistakes:
            finding = findings.setdefault(name, Finding(name, set()))
            finding.cases |= match.cases
            finding.aspects.append(match.aspect)
            finding.paired |= len(match.variant.mistakes) > 1
    for name, finding in findings.items():
        forms = (variant for variant in singles if variant.mistakes == [name])
        finding.whole = any(form.outputs.keys() == set(finding.aspects) for form in forms)
    return findings


def _matches(key: Key, run: Run, aspect: str) -> Iterator[_Match]:
    """The variants that give this aspect's value in every case in which both have one."""
    if not (wrong := run.wrong_in(aspect)):
        return
    prints: dict[int, Fingerprint] = {
        n: fingerprint(call["outputs"].get(aspect), case.expected.get(aspect), key.tolerance)
        for n, (case, call) in enumerate(zip(key.cases, run.calls, strict=False))
        if "error" not in call
    }
    for variant in key.variants:
        if aspect not in variant.outputs:
            continue
        values = variant.outputs[aspect].tolist()
        usable = [n for n, value in enumerate(values) if not math.isnan(value)]
        compared = [n for n in usable if n in prints]
        if not all(prints[n].low <= values[n] <= prints[n].high for n in compared):
            continue
        cases = wrong.intersection(compared)
        telling = sum(prints[n].telling for n in cases) >= min(_ENOUGH_CASES, len(usable))
        # Where the answer crashed there is no evidence, and one case alone can agree by chance.
        enough = len(cases) >= (1 if compared == usable else 2)
        if variant.crashes:
            enough = enough and _can_be(variant, run) and any(prints[n].telling for n in cases)
        if enough and (telling or len(variant.mistakes) == 1):
            yield _Match(variant, aspect, cases, telling)
