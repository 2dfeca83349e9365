"""Judges a gradient checker by its verdicts on claims whose truth the cases know."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, same
from course_lib.checking.key import Case
from course_lib.checking.rule import Malformed, Rule
from course_lib.checking.rules.gradient_check import shaped_like

# Inputs are plain data, so a case names its function by the formula that a report shows.
HINGES = "sum(max(0, A @ x.ravel() + b)) + bend * sum(x**2)"
_WORDS = {True: "right", False: "wrong"}


class Verdict(Rule):
    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        x = inputs["x"]

        def f(point: Any) -> float:
            flat = shaped_like(x, point).ravel()
            hinges = (inputs["A"] @ flat + inputs["b"]).clip(0)
            return float(hinges.sum() + inputs["bend"] * flat @ flat)

        verdict = function(f, x, inputs["claimed"])
        if np.size(verdict) != 1 or np.ravel(verdict)[0] not in (True, False):
            raise Malformed("Your function should return one verdict: `True` or `False`.")
        return {"verdict": bool(verdict)}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        truth = case.facts["right"]
        if not same(outputs.get("verdict"), truth, tolerance):
            text = f"The claim is {_WORDS[truth]}, but you call it {_WORDS[not truth]}."
            yield Fault("verdict", text, case.facts["symptom"])
