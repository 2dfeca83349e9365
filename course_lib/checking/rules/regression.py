"""Judges limits that may be infinite, and a regression solver by optimality, never by beta."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape
from course_lib.checking.key import Case
from course_lib.checking.rule import Rule
from course_lib.checking.rules.dual_solver import (
    ALLOWANCE,
    DEFAULT_TOL,
    HIDDEN_ALLOWANCE,
    PRECISE,
    OptimalMultipliers,
    crossed_line,
    in_one_line,
)

FREE, CAPPED = "solution below the cap", "capped solution"


class Limits(Rule):
    """An infinity is an answer here, and no sign of an overflow."""

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        with np.errstate(invalid="ignore"):
            faults = list(super().faults(case, outputs, tolerance))
        for fault in faults:
            if fault.wrong_entries is not None:
                assert fault.got is not None
                assert fault.expected is not None
                i = int(fault.wrong_entries.argmax())
                fault.text = (
                    f"Your `{fault.aspect}[{i}]` is {fault.got[i]:.6g}, but should be "
                    f"{fault.expected[i]:.6g}. That point's β is {float(case.inputs['beta'][i])}."
                )
            yield fault


class OptimalPulls(OptimalMultipliers):
    def long_run(self, function: Callable[..., Any]) -> float:
        (K, y), C, epsilon = crossed_line(), 300.0, 0.1
        beta = in_shape(function(K.copy(), y.copy(), C, epsilon), y.shape)
        return np.inf if beta is None else _residual(beta, K, y, C, epsilon)

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        best, tol = case.expected["beta"], case.inputs.get("tol", DEFAULT_TOL)
        capped = np.isclose(np.abs(best).max(), case.inputs["C"])
        aspect = PRECISE if tol < DEFAULT_TOL else CAPPED if capped else FREE
        tol *= HIDDEN_ALLOWANCE if case.hidden else 1
        beta = in_shape(outputs.get("beta"), best.shape)
        if beta is None:
            yield Fault(aspect, describe_form("beta", outputs.get("beta"), best.shape))
        elif problem := _problem(beta, best, case.inputs, tol):
            symptom, text = problem
            yield Fault(aspect, f"Your beta is {in_one_line(beta)}. {text}", symptom)


def _problem(
    beta: np.ndarray, best: np.ndarray, inputs: dict[str, Any], tol: float
) -> tuple[str, str] | None:
    """The first thing that is wrong, as a symptom and a sentence."""
    K, y, C, epsilon = (inputs[name] for name in ("K", "y", "C", "epsilon"))
    if not np.isfinite(beta).all():
        return "not_finite", "It holds `nan` or `inf`."
    if np.abs(beta).max() > C + tol:
        return "over_cap", f"Every pull must be from −C to C, and C is {C:g}."
    size = max(1, np.abs(best).sum())
    if abs(beta.sum()) > tol * size:
        return "unbalanced", f"`beta.sum()` is {beta.sum():.4g}, but should be 0."

    def height(pulls: np.ndarray) -> float:
        return float(pulls @ (y - epsilon * np.sign(pulls) - K @ pulls / 2))

    residual, shortfall = _residual(beta, K, y, C, epsilon), height(best) - height(beta)
    missed = max(residual, shortfall / size) / ALLOWANCE
    if missed <= tol:
        return None
    if not beta.any():
        symptom = "never_moved"
    elif missed <= DEFAULT_TOL:
        symptom = "imprecise"
    elif _residual(-beta, K, y, C, epsilon) <= DEFAULT_TOL:
        symptom = "negated"
    elif np.count_nonzero(beta) > 4 and _residual(beta, K, y, C, 0) <= DEFAULT_TOL:
        symptom = "no_tube"
    else:
        symptom = "not_optimal"
    return symptom, (
        f"Its dual objective is {height(beta):.6g}, against {height(best):.6g} at the optimum. "
        f"With the best bias it misses the KKT conditions by {residual:.2g}, and `tol` is {tol:g}."
    )


def _residual(beta: np.ndarray, K: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> float:
    """How far a proximal gradient step would move beta, at the best bias: 0 at an optimum."""
    slope = y - K @ beta
    knots = np.append(slope - epsilon, slope + epsilon)
    ahead = beta + slope - ((knots[:, None] + knots) / 2).reshape(-1, 1)
    moves = (ahead - ahead.clip(-epsilon, epsilon)).clip(-C, C) - beta
    return float(np.abs(moves).max(axis=1).min())
