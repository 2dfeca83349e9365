"""Judges a pair step, and a dual solver: the latter by optimality, never by alpha itself."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape
from course_lib.checking.conduct import LONG_RUN_POINTS
from course_lib.checking.crash import RAISE
from course_lib.checking.key import Case
from course_lib.checking.rule import Rule, Solver

HARD, CAPPED, PRECISE = "hard-margin solution", "capped solution", "solution at a small tol"
FLOAT_INDEX = "float_index"
DEFAULT_TOL = 1e-3
# Other methods measure convergence in other ways, so each gets this many times `tol`.
ALLOWANCE = 10
# And this many times more in a hidden case, so that the secret does not decide a close call.
HIDDEN_ALLOWANCE = 3


class Indices(Rule):
    """2.0 equals 2, but cannot index an array."""

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        wrong = list(super().faults(case, outputs, tolerance))
        yield from wrong
        for aspect in () if wrong else case.expected:
            if np.asarray(outputs[aspect]).dtype.kind == "f":
                yield Fault(aspect, f"Your {aspect} is a float, and no index.", FLOAT_INDEX)


class PairStep(Rule):
    """Clipping can go wrong in too many ways to name, so this says what a wrong step breaks."""

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        # Huge points have tiny multipliers, and a solver needs their steps all the same.
        tolerance *= min(1, np.abs(case.expected["alpha"]).max() or 1)
        for fault in super().faults(case, outputs, tolerance):
            if fault.got is not None and np.isfinite(fault.got).all():
                fault.text += " " + _broken_by(fault.got, case.inputs, tolerance)
            yield fault


def _broken_by(new: np.ndarray, inputs: dict[str, Any], tolerance: float) -> str:
    if abs((new - inputs["alpha"]) @ inputs["y"]) > tolerance * max(1, np.abs(new).max()):
        return "The balance is lost: y_i α_i must rise by exactly as much as y_j α_j falls."
    if new.min() < -tolerance or new.max() > inputs.get("C", np.inf) + tolerance:
        return "A multiplier has left [0, C]: check the top of the parabola and the interval of t."
    return (
        "It is feasible, but another step gains more: check the top of the parabola and both ends "
        "of the interval of t, which may be negative."
    )


def crossed_line() -> tuple[np.ndarray, np.ndarray]:
    """K and y of points on a line, two of them on the wrong side. The steps grow with C."""
    x = np.linspace(-1, 1, LONG_RUN_POINTS)
    y = np.sign(x)
    y[[len(x) // 2 - 2, len(x) // 2 + 1]] *= -1
    return np.outer(x, x), y


class OptimalMultipliers(Solver):
    def long_run(self, function: Callable[..., Any]) -> float:
        (K, y), C = crossed_line(), 30_000.0
        alpha = in_shape(function(K.copy(), y.copy(), C), y.shape)
        return np.inf if alpha is None else kkt_residual(alpha, K * np.outer(y, y), y, C)

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        K, y = case.inputs["K"], case.inputs["y"]
        C, tol = case.inputs.get("C", np.inf), case.inputs.get("tol", DEFAULT_TOL)
        aspect = PRECISE if tol < DEFAULT_TOL else CAPPED if np.isfinite(C) else HARD
        tol *= HIDDEN_ALLOWANCE if case.hidden else 1
        alpha = in_shape(outputs.get("alpha"), y.shape)
        if alpha is None:
            yield Fault(aspect, describe_form("alpha", outputs.get("alpha"), y.shape))
        elif problem := _problem(alpha, case.expected["alpha"], K * np.outer(y, y), y, C, tol):
            symptom, text = problem
            yield Fault(aspect, f"Your alpha is {in_one_line(alpha)}. {text}", symptom)

    def error_faults(
        self, case: Case, error: dict[str, Any], text: str, aspects: list[str]
    ) -> Iterator[Fault]:
        gives_up = error["type"] == "RuntimeError" and error.get("operation") == RAISE
        return (Fault(aspect, text, "gives_up" * gives_up) for aspect in aspects)


def in_one_line(values: np.ndarray) -> str:
    is_tiny = np.abs(values).max() < 1e-3
    text = np.array2string(values, precision=4, separator=", ", suppress_small=not is_tiny)
    return f"`{' '.join(text.split())}`"


def _problem(
    alpha: np.ndarray, best: np.ndarray, Q: np.ndarray, y: np.ndarray, C: float, tol: float
) -> tuple[str, str] | None:
    """The first thing that is wrong, as a symptom and a sentence."""
    if not np.isfinite(alpha).all():
        return "not_finite", "It holds `nan` or `inf`."
    if breach := _breach(alpha, best, y, C, tol):
        return breach

    reached, optimum = (a.sum() - a @ Q @ a / 2 for a in (alpha, best))
    residual = kkt_residual(alpha, Q, y, C)

    def solved(to: float) -> bool:
        return residual <= ALLOWANCE * to and optimum - reached <= ALLOWANCE * to * optimum

    if solved(tol):
        return None
    # Tiny multipliers are within `tol` of feasible whatever they are, so look at their own scale.
    if breach := _breach(alpha, best, y, C, tol * min(1, best.max())):
        return breach
    free = np.count_nonzero((alpha > tol) & (alpha < C - tol))
    if not alpha.any():
        symptom = "never_moved"
    elif solved(DEFAULT_TOL):
        symptom = "imprecise"
    elif free > 2 and kkt_residual(alpha, Q * np.outer(y, y), y, C) <= ALLOWANCE * DEFAULT_TOL:
        symptom = "labels_missing"
    elif np.count_nonzero(alpha) == 2 and np.count_nonzero(best) > 4:
        symptom = "one_pair"
    else:
        symptom = "not_optimal"
    return symptom, (
        f"Its dual objective is {reached:.6g}, against {optimum:.6g} at the optimum. With the best "
        f"bias it misses the KKT conditions by {residual:.2g}, and `tol` is {tol:g}."
    )


def _breach(
    alpha: np.ndarray, best: np.ndarray, y: np.ndarray, C: float, room: float
) -> tuple[str, str] | None:
    if alpha.min() < -room:
        signed = (alpha * y).min() >= -room and abs(alpha.sum()) <= room
        return "signed" if signed else "negative", "No multiplier may be negative."
    if alpha.max() > C + room:
        return "over_cap", f"No multiplier may be above C = {C:g}."
    if abs(alpha @ y) > room * max(1, best.sum()):
        return "unbalanced", f"`alpha @ y` is {alpha @ y:.4g}, but should be 0."
    return None


def kkt_residual(alpha: np.ndarray, Q: np.ndarray, y: np.ndarray, C: float) -> float:
    """How far a projected gradient step on the Lagrangian would move alpha, at the best bias.

    It is 0 exactly at an optimum, and small for a multiplier that is near a bound but not on it,
    as an interior-point method leaves them.
    """
    slope = 1 - Q @ alpha
    # Each knot is the bias that zeroes one move. The best bias balances two of them.
    knots = y * slope
    biases = ((knots[:, None] + knots) / 2).reshape(-1, 1)
    moves = (alpha + slope - biases * y).clip(0, C) - alpha
    return float(np.abs(moves).max(axis=1).min())
