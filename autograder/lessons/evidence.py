"""Records what an exercise's mistakes do, alone and two at a time, for checks to know them by."""

import hashlib
import inspect
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.lessons.imports import imported_by, needs
from autograder.lessons.spec import Exercise, Mistake
from autograder.lessons.stored_keys import same_experiment, stored_key
from autograder.lessons.variants import answer_source, define, with_both
from course_lib.checking import monitors
from course_lib.checking.crash import signature
from course_lib.checking.diagnose import Run
from course_lib.checking.fingerprint import fingerprint
from course_lib.checking.judge import case_faults
from course_lib.checking.key import Key, Variant
from course_lib.checking.observe import observe_call
from course_lib.checking.rule import load_rule

# Pairs are many. Past this many calls for them all, each is tried on the first few cases only.
_PAIR_CALLS, _FEW_CASES = 600, 4
# How near two stored fingerprints must be to count as the same result.
_ALIKE = 1e-5


def code_digest(exercise: Exercise) -> str:
    """Of the code that a key's results come from: the reference, its mistakes and other calls."""
    path = Path(inspect.getfile(exercise.reference))
    files = [path, *needs(imported_by(path), [path.parent]).own.values()]
    sources = [file.read_text(encoding="utf-8-sig") for file in files] + [*exercise.other_calls]
    sources += [
        f"{m.id} {m.rare} {answer_source(exercise, m)}" for m in _known_by_variant(exercise)
    ]
    return hashlib.sha256("\n".join(sources).encode()).hexdigest()[:16]


def stored_variants(key: Key, paths: list[Path]) -> list[Variant] | None:
    """Those of an earlier key, if it was made from the same code and the same cases."""
    stored = filter(None, map(stored_key, paths))
    return next((old.variants for old in stored if same_experiment(old, key)), None)


def record_variants(key: Key, exercise: Exercise) -> list[Variant]:
    """`key` has the visible cases, with their expected values."""
    singles = []
    with monitors.seeded():
        for mistake in _known_by_variant(exercise):
            run = _run(key, exercise, mistake.id, answer_source(exercise, mistake), key.visible)
            failed = run.crashed()
            crashes = [
                signature(c["error"]) if n in failed else "" for n, c in enumerate(run.calls)
            ]
            variant = Variant([mistake.id], _outputs(key, run), crashes if any(crashes) else [])
            if not variant.outputs and not variant.crashes:
                raised = [fault.text for n in sorted(failed) for fault in run.faults[n]]
                raise CourseError(
                    f"Nothing in the visible cases of {key.name} shows the mistake {mistake.id}. "
                    "Add a case on which its variant gives a wrong result, or give it a symptom. "
                    + "".join(raised[:1])
                )
            singles.append((mistake, variant))
        return [variant for _, variant in singles] + list(_pairs(key, exercise, singles))


def record_sizes(key: Key, exercise: Exercise) -> dict[str, dict[str, Any]]:
    return {
        mistake.id: {
            "expressions": list(mistake.written),
            "values": [int(mistake.size(case.inputs)) for case in key.cases[: key.visible]],
        }
        for mistake in exercise.mistakes
        if mistake.size
    }


def _known_by_variant(exercise: Exercise) -> list[Mistake]:
    mistakes = (m for m in exercise.mistakes if not m.symptom and not m.size)
    return [form for mistake in mistakes for form in mistake.each_form]


def _run(key: Key, exercise: Exercise, label: str, source: str, count: int) -> Run:
    rule, function = load_rule(key.rule, key.returns), define(exercise, source)
    cases = key.cases[:count]
    try:
        with monitors.cpu_limit(key.seconds):
            calls = [observe_call(rule, function, case.inputs, []) for case in cases]
    except monitors.OutOfTime:
        raise CourseError(f"{key.name} with {label} ran out of time in recording.") from None
    return Run(calls, [case_faults(key, rule, *pair) for pair in zip(cases, calls, strict=True)])


def _outputs(key: Key, run: Run) -> dict[str, np.ndarray]:
    outputs = {}
    for aspect in run.spoiled():
        wrong = run.wrong_in(aspect)
        # Where several answers are right, one mistake can give several wrong ones. So such a case
        # is evidence only for a mistake that shows nowhere else.
        plain = {n for n, case in enumerate(key.cases) if aspect not in case.accept}
        usable = plain if wrong & plain else plain | wrong
        values = np.full(len(run.calls), np.nan, np.float32)
        for n, (case, call) in enumerate(zip(key.cases, run.calls, strict=False)):
            if n in usable and aspect in call.get("outputs", {}):
                result = call["outputs"][aspect]
                values[n] = fingerprint(result, case.expected.get(aspect), key.tolerance).value
        if wrong and not np.isnan(values).all():
            outputs[aspect] = values
    return outputs


def _pairs(
    key: Key, exercise: Exercise, singles: list[tuple[Mistake, Variant]]
) -> Iterator[Variant]:
    """Mistakes that spoil different aspects need no record together: each shows by itself."""
    if exercise.is_prediction:
        return
    wanted = [
        (sorted({first.id, second.id}), shared, source)
        for (first, one), (second, other) in combinations(singles, 2)
        if first.id != second.id and not (first.rare and second.rare)
        if not one.crashes and not other.crashes
        if (shared := one.outputs.keys() & other.outputs.keys())
        if (source := with_both(exercise, first, second))
    ]
    count = key.visible if len(wanted) * key.visible <= _PAIR_CALLS else _FEW_CASES
    for names, shared, source in wanted:
        try:
            outputs = _outputs(key, _run(key, exercise, " and ".join(names), source, count))
        except (SyntaxError, CourseError):
            continue
        # One slip can hide another, and two can look just like a third.
        new = {
            aspect: values
            for aspect, values in outputs.items()
            if aspect in shared
            and not any(_alike(values, single.outputs.get(aspect)) for _, single in singles)
        }
        if new:
            yield Variant(names, new)


def _alike(values: np.ndarray, others: np.ndarray | None) -> bool:
    if others is None:
        return False
    gaps = np.abs(values - others[: len(values)])
    return not np.isnan(gaps).all() and not (gaps > _ALIKE).any()
