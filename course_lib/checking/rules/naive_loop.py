"""Judges a loss function's data term and penalty apart, in the loss and in the gradient."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault
from course_lib.checking.key import Case
from course_lib.checking.plain import as_numbers, to_plain
from course_lib.checking.rule import Rule

DATA_LOSS, PENALTY = "data loss (the loss with `reg=0`)", "penalty (what `reg` adds to the loss)"
DATA_GRADIENT, PENALTY_GRADIENT = (
    "gradient with `reg=0`",
    "penalty's gradient (what `reg` adds to it)",
)


class LossAndGradient(Rule):
    """Calls `f(W, X, y, reg)` twice. What differs from the call with `reg=0` is the penalty."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        def call(reg: float) -> list[Any]:
            result = function(inputs["W"], inputs["X"], inputs["y"], reg)
            return to_plain(list(self.unpack(result).values()))

        loss, gradient = call(inputs["reg"])
        data_loss, data_gradient = call(0.0)
        return {
            DATA_LOSS: data_loss,
            PENALTY: _difference(loss, data_loss),
            DATA_GRADIENT: data_gradient,
            PENALTY_GRADIENT: _difference(gradient, data_gradient),
        }

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        count, features = case.inputs["X"].shape
        for fault in super().faults(case, outputs, tolerance):
            readable = fault.got is not None and np.isfinite(fault.got).all() and fault.got.any()
            # With fewer samples than features, a gradient tells what each sample added to it.
            if fault.aspect == DATA_GRADIENT and readable and 1 < count < features:
                fault.detail = _wrong_shares(fault, case.inputs["X"], case.inputs["y"], tolerance)
            yield fault


def _wrong_shares(fault: Fault, X: np.ndarray, y: np.ndarray, tolerance: float) -> str:
    got, expected = np.asarray(fault.got), np.asarray(fault.expected)
    room = 100 * tolerance * max(1, np.abs(got).max())
    yours, right = (np.linalg.pinv(X.T) @ gradient * len(X) for gradient in (got, expected))
    if np.abs(X.T @ yours / len(X) - got).max() > room:
        return (
            "It is not a sum of multiples of the samples. With `reg=0`, a column should gain or "
            "lose whole rows of `X`, and nothing else."
        )
    wrong, is_true = np.abs(yours - right) > room, np.eye(got.shape[1], dtype=bool)[y]
    if not wrong.any():
        return ""
    if not wrong[~is_true].any():
        summary = (
            "Each sample adds the right amount to its rivals' columns, but not to its own class's."
        )
    elif not wrong[is_true].any():
        summary = (
            "Each sample adds the right amount to its own class's column, but not to its rivals'."
        )
    else:
        summary = "The samples add wrong amounts both to their own classes' columns and to rivals'."
    i, j = np.argwhere(wrong)[0]
    found, meant = (f"{round(shares[i, j], 3) + 0:g}" for shares in (yours, right))
    return (
        f"{summary} For instance, N times your gradient holds {found} times `X[{i}]` in column "
        f"{j}, {'its own class' if is_true[i, j] else 'a rival'}, and should hold {meant} times it."
    )


def _difference(whole: Any, part: Any) -> Any:
    first, second = as_numbers(whole), as_numbers(part)
    if first is None or second is None or first.shape != second.shape:
        return whole
    return first - second
