"""Judges the whole path of a solver: that its steps are pair steps, and that they are few."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault
from course_lib.checking.key import Case
from course_lib.checking.plain import as_numbers
from course_lib.checking.rule import Rule
from course_lib.checking.rules.dual_solver import ALLOWANCE, DEFAULT_TOL, kkt_residual

SOUND, SHORT = "path", "number of steps"
STEP_BUDGET = 40
_ROUNDING = 1e-6


class ShortPath(Rule):
    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        K, y, C = (case.inputs[name] for name in ("K", "y", "C"))
        path = as_numbers(outputs.get(SOUND))
        if path is None or path.shape[1:] != y.shape or not path.size:
            text = f"Your path should be a list of arrays, each of {len(y)} multipliers."
            yield from (Fault(aspect, text) for aspect in (SOUND, SHORT))
        elif flaw := _flaw(path, K * np.outer(y, y), y, C):
            symptom, text = flaw
            yield from (Fault(aspect, text, symptom) for aspect in (SOUND, SHORT))
        elif len(path) - 1 > STEP_BUDGET:
            text = f"Your solver took {len(path) - 1} steps, and {STEP_BUDGET} are allowed."
            yield Fault(SHORT, text, "too_many_steps")


def _flaw(path: np.ndarray, Q: np.ndarray, y: np.ndarray, C: float) -> tuple[str, str] | None:
    """The first thing that keeps `path` from being pair steps, as a symptom and a sentence."""
    if not np.isfinite(path).all():
        return "", "Your path holds `nan` or `inf`."
    if path[0].any():
        return "start_missing", "The first entry of your path is not all zeros."
    for step, (old, new) in enumerate(pairwise(path), start=1):
        moved = np.abs(new - old) > 1e-12
        if moved.sum() > 2:
            return "", f"Step {step} moves {moved.sum()} multipliers, and not a pair."
        if new.max() > C + _ROUNDING:
            return "over_cap", f"Step {step} takes a multiplier above C = {C:g}."
        if new.min() < -_ROUNDING or abs(new @ y) > _ROUNDING:
            return "", f"After step {step} the multipliers are not feasible."
        # A best step ends where the objective is level, or climbs until it meets a bound.
        slope = (1 - Q @ new) @ np.sign(new - old) if moved.any() else 0
        blocked = np.minimum(new, C - new)[moved].min(initial=np.inf) < _ROUNDING
        if slope < -_ROUNDING or (slope > _ROUNDING and not blocked):
            return "", f"Step {step} is not the best step for its pair."
    steps = len(path) - 1
    if kkt_residual(path[-1], Q, y, C) > ALLOWANCE * DEFAULT_TOL:
        if steps and np.abs(path[-1] - path[-2]).max() <= 1e-12:
            return "stuck", f"Step {steps} moves nothing, although the optimum is not reached."
        if steps <= STEP_BUDGET:
            return "stops_early", f"Your path ends after {steps} steps, short of the optimum."
    return None
