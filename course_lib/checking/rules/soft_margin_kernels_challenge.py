"""Judges a proof that a matrix fails Mercer's condition, by trying it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault, describe_form, in_shape
from course_lib.checking.key import Case
from course_lib.checking.rule import Rule

PROOF, ACQUITTAL = "vector", "verdict on a kernel"


class Witness(Rule):
    """A case's facts say if it `passes`, and list `lookalikes`: wrong vectors, by symptom."""

    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        K, result = case.inputs["K"], outputs.get(PROOF)
        v = in_shape(result, (len(K),))
        if case.facts["passes"]:
            if result is not None:
                text = "This matrix passes the test, but your function did not return `None`."
                yield Fault(ACQUITTAL, text, "" if v is None else "kernel_accused")
        elif result is None:
            text = "You return `None`, but some vector makes the sum negative."
            yield Fault(PROOF, text, case.facts["if_missed"])
        elif v is None:
            yield Fault(PROOF, describe_form(PROOF, result, (len(K),)))
        elif not (total := v @ K @ v) < -1e-9 * (v @ v) * np.abs(K).max():
            text = f"Your vector gives the sum {total:.4g}, which is not clearly below 0."
            yield Fault(PROOF, text, _lookalike(v, case.facts["lookalikes"]))


def _lookalike(v: np.ndarray, lookalikes: dict[str, np.ndarray]) -> str:
    """Signs are ignored, since each program chooses its own for an eigenvector."""
    for symptom, vectors in lookalikes.items():
        if np.isclose(np.abs(vectors), np.abs(v)).all(axis=1).any():
            return symptom
    return ""
