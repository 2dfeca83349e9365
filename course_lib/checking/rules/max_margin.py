"""Judges a solver of the primal by its constraints and its objective, whatever its method."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape, same
from course_lib.checking.crash import RAISE
from course_lib.checking.key import Case
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import Malformed, Rule

FALSE_REFUSAL, NO_REFUSAL, OTHER_REFUSAL = "false_refusal", "no_refusal", "other_refusal"
FLAT, BIAS_NEGATED, FLIPPED, RESCALED = "flat", "bias_negated", "flipped", "rescaled"


class Primal(Rule):
    """The aspects are `boundary`, which is w followed by b, and `refusal`, the right error."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        result = function(*inputs.values())
        if isinstance(result, BaseException):
            text = f"Your function returns a `{type(result).__name__}`, and does not raise it."
            raise Malformed(text, OTHER_REFUSAL)
        pieces = []
        shapes = (inputs["X"].shape[1:], ())
        for (name, value), shape in zip(self.unpack(result).items(), shapes, strict=True):
            piece = in_shape(to_plain(value), shape)
            if piece is None:
                raise Malformed(describe_form(f"`{name}`", to_plain(value), shape))
            pieces.append(piece)
        return {"boundary": np.hstack(pieces)}

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        if (best := case.facts.get("optimum")) is None:
            text = "No boundary separates these points, but your function returned one."
            yield Fault("refusal", text, NO_REFUSAL)
            return
        got = in_shape(outputs.get("boundary"), best.shape)
        if got is None or not np.isfinite(got).all():
            yield Fault("boundary", "Your `w` and `b` should be finite numbers.")
        elif text := _shortcoming(got, best, case, tolerance):
            yield Fault("boundary", text, _symptom(got, best, tolerance))

    def error_faults(
        self, case: Case, error: dict[str, Any], text: str, aspects: list[str]
    ) -> Iterator[Fault]:
        refuses = error["type"] == "ValueError"
        on_purpose = error.get("operation") == RAISE or error.get("symptom") == OTHER_REFUSAL
        if case.facts.get("optimum") is not None:
            symptom = FALSE_REFUSAL if refuses and on_purpose else ""
            yield from (Fault(aspect, text, symptom) for aspect in aspects)
        elif not refuses:
            text += " No boundary separates these points, so it should `raise ValueError`."
            yield Fault("refusal", text, OTHER_REFUSAL if on_purpose else "")


def _shortcoming(got: np.ndarray, best: np.ndarray, case: Case, tolerance: float) -> str:
    scores, labels = case.inputs["X"] @ got[:-1] + got[-1], case.inputs["y"]
    for index, (score, label) in enumerate(zip(scores, labels, strict=True)):
        if score * label < 1 - tolerance:
            return (
                f"Point {index} breaks its constraint: its label is {label:+.0f} and your score "
                f"for it is {score:.3g}, while their product should be at least 1."
            )
    reached, least = (np.sum(v[:-1] ** 2) / 2 for v in (got, best))
    if reached > least * (1 + tolerance) ** 2:
        return (
            f"Every constraint holds, but your ½‖w‖² is {reached:.4g}. It can be {least:.4g}. "
            "Is your objective another one? SciPy can also stall at the kink of a `min` or an "
            "`abs`."
        )
    return ""


def _symptom(got: np.ndarray, best: np.ndarray, tolerance: float) -> str:
    scale = np.linalg.norm(got[:-1]) / np.linalg.norm(best[:-1])
    if scale < tolerance:
        return FLAT
    if same(np.append(got[:-1], -got[-1]), best, tolerance / 10):
        return BIAS_NEGATED
    if same(-got / scale, best, tolerance / 10):
        return FLIPPED
    return (
        RESCALED if abs(scale - 1) > tolerance and same(got / scale, best, tolerance / 10) else ""
    )
