"""Tells whether a stored key is still good, whichever processor recorded it.

Processors round differently, so numbers are compared to a precision. A solver can make more of
that: rounding breaks one of its ties, and it takes another path to another right result. So where
the same code ran on the same inputs, two keys also agree if each accepts the other's results.
"""

from dataclasses import is_dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from course_lib.checking import plain
from course_lib.checking.compare import same
from course_lib.checking.finding import read_key
from course_lib.checking.key import Case, Key
from course_lib.checking.rule import load_rule

_ROUNDING = 1e-8


def stored_key(path: Path) -> Key | None:
    """None if it is missing or damaged."""
    try:
        return read_key(path)
    except (OSError, ValueError, TypeError, KeyError):
        return None


def same_key(old: Key, new: Key) -> bool:
    """Both are visible keys."""
    first, second = (replace(key, cases=[], helper_calls={}) for key in (old, new))
    return (
        same_experiment(old, new)
        and _alike(first, second, _precision(new))
        and old.helper_calls.keys() == new.helper_calls.keys()
        and all(_same_calls(old.helper_calls[n], new.helper_calls[n]) for n in new.helper_calls)
    )


def same_experiment(old: Key, new: Key) -> bool:
    """Whether the same code met the same visible cases, and did as well."""
    settings = [(key.variants_of, key.rule, key.tolerance, key.visible) for key in (old, new)]
    return settings[0] == settings[1] and all(map(_same_case, repeat(new), old.cases, new.cases))


def _same_case(key: Key, old: Case, new: Case) -> bool:
    precision = _precision(key)
    if not (
        old.description == new.description
        and list(old.inputs) == list(new.inputs)
        and all(map(_same_input, old.inputs.values(), new.inputs.values()))
        and _alike([old.accept, old.facts], [new.accept, new.facts], precision)
        and old.expected.keys() == new.expected.keys()
    ):
        return False
    if _alike(old.expected, new.expected, precision):
        return True
    rule = load_rule(key.rule, key.returns)
    pairs = ((old, new.expected), (new, old.expected))
    return not any(any(rule.faults(case, outputs, precision)) for case, outputs in pairs)


def _same_input(old: Any, new: Any) -> bool:
    """By its own size, since some cases are about tiny numbers."""
    before, now = plain.as_numbers(old), plain.as_numbers(new)
    if before is None or now is None:
        return _alike(old, new, _ROUNDING)
    size = np.abs(now[np.isfinite(now)]).max(initial=0) or 1
    same_type = np.asarray(old).dtype == np.asarray(new).dtype
    return same_type and same(before / size, now / size, _ROUNDING)


def _same_calls(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """The records of one helper. Two paths of a solver have at least their start in common."""
    shared = old["results"].keys() & new["results"].keys()
    return _alike(old | {"results": {}}, new | {"results": {}}, _ROUNDING) and any(
        _alike(old["results"][call], new["results"][call], _ROUNDING) for call in shared
    )


def _precision(key: Key) -> float:
    return max(_ROUNDING, key.tolerance / 100)


def _alike(old: Any, new: Any, precision: float) -> bool:
    if is_dataclass(old) and is_dataclass(new):
        return old is new or _alike(vars(old), vars(new), precision)
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[n], new[n], precision) for n in old)
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_alike, old, new, repeat(precision)))
    if isinstance(new, np.ndarray | float):
        return same(old, new, precision)
    return type(old) is type(new) and old == new
