"""Rules for answers that are handed a function, and for the verdict of the hunt."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, compare, same
from course_lib.checking.key import Case
from course_lib.checking.rule import Malformed, Prediction, Rule

INTEGER_GRADIENT, SWALLOWED_STEP = "gradient for an integer x", "swallowed_step"
CALLS, TOO_MANY_CALLS = "number of calls", "too_many_calls"

# Inputs are plain data, so a case names its function by the formula that a report shows.
CUBES, COUPLED, WAVES = "sum(x**3)", "sum(x) * sum(x**2)", "sum(sin(x * first entry))"
CORNER = "sum(x**3) + first entry * last entry**2"
FUNCTIONS: dict[str, Callable[[np.ndarray], Any]] = {
    CUBES: lambda x: (x**3).sum(),
    COUPLED: lambda x: float(x.sum() * (x**2).sum()),
    WAVES: lambda x: np.sin(x * x.flat[0]).sum(),
    CORNER: lambda x: (x**3).sum() + x.flat[0] * x.flat[-1] ** 2,
}


def shaped_like(x: np.ndarray, point: Any) -> np.ndarray:
    """What an answer gives `f`, if `f` can take it."""
    if np.shape(point) != x.shape:
        raise Malformed(
            f"`f` takes a whole array shaped like `x`, {x.shape}, but your function gave it shape "
            f"{np.shape(point)}."
        )
    return np.asarray(point)


def _function_of(inputs: dict[str, Any], calls: list[None]) -> Callable[[Any], Any]:
    """The case's function, which insists on the shape of x and adds to `calls` when called."""

    def f(point: Any) -> Any:
        calls.append(None)
        return FUNCTIONS[inputs["f"]](shaped_like(inputs["x"], point))

    return f


class NumericalGradient(Rule):
    """An integer x is tried as floats too, so that a swallowed step is told from other faults."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        _, x, *step = inputs.values()
        f = _function_of(inputs, [])
        if x.dtype.kind == "f":
            # A transposed array is laid out like this, and its `ravel` is a copy, not a view.
            x = np.asfortranarray(x) if x.ndim == 3 else x
            return {"gradient": function(f, x, *step)}
        outputs = {"gradient": function(f, x.astype(float), *step)}
        try:
            return outputs | {INTEGER_GRADIENT: function(f, x, *step)}
        except (TypeError, ValueError):
            return outputs | {INTEGER_GRADIENT: "an error"}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        got, expected = outputs.get("gradient"), case.expected["gradient"]
        if fault := compare("gradient", got, expected, tolerance):
            yield fault
        whole = outputs.get(INTEGER_GRADIENT)
        differs = INTEGER_GRADIENT in case.expected and not same(whole, got, tolerance)
        if differs and (fault := compare(INTEGER_GRADIENT, whole, expected, tolerance)):
            fault.symptom = SWALLOWED_STEP
            yield fault


class DirectionalDerivative(Rule):
    """The point of a direction is that its cost does not grow with the size of x."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        calls: list[None] = []
        _, *others = inputs.values()
        return {"slope": function(_function_of(inputs, calls), *others), CALLS: len(calls)}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        if fault := compare("slope", outputs.get("slope"), case.expected["slope"], tolerance):
            yield fault
        # A spare call or two, say to print a value, is no loop over the entries.
        if int(outputs[CALLS]) > 4:
            yield Fault(CALLS, f"It called `f` {int(outputs[CALLS])} times.", TOO_MANY_CALLS)


class Letters(Prediction):
    """Some letters, in any order, case or container."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        answer = function()
        if not isinstance(answer, str | list | tuple | set | frozenset):
            raise Malformed('Return the letters in one string, as in `return "XYZ"`.')
        text = answer if isinstance(answer, str) else " ".join(map(str, answer))
        letters = set(re.findall("[a-z]", re.sub(r"\band\b", "", text.casefold())))
        return super().observe(lambda: letters, inputs)

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        for fault in super().faults(case, outputs, tolerance):
            yield Fault(fault.aspect, "Those are not exactly the wrong ones. Test them further.")
