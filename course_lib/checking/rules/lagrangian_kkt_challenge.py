"""Judges a function's lowest value, for which minus infinity is an answer and no accident."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault
from course_lib.checking.key import Case
from course_lib.checking.rule import Rule


class LowestValue(Rule):
    def faults(self, case: Case, outputs: dict[str, Any], tolerance: float) -> Iterator[Fault]:
        for fault in super().faults(case, outputs, tolerance):
            if fault.got is not None and np.isinf(fault.got):
                fault.text = (
                    f"Your {fault.aspect} is {fault.got:g}, but should be {fault.expected:.6g}."
                )
            yield fault
