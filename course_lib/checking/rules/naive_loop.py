"""Judges a loss function's data term and penalty apart, in the loss and in the gradient."""

from collections.abc import Callable
from typing import Any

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


def _difference(whole: Any, part: Any) -> Any:
    first, second = as_numbers(whole), as_numbers(part)
    if first is None or second is None or first.shape != second.shape:
        return whole
    return first - second
