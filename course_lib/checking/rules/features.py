"""The rule for lesson 10's whitening matrix, whose columns may have any order and sign."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.checking.compare import describe_form, in_shape
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import Malformed, Rule

DIRECTIONS = "projection onto the kept directions"
SCALES = "product `M @ M.T`"
ONE_PER_PATCH = "one_per_patch"


class Whitening(Rule):
    """Compares two matrices that every right M shares: its projection and its Gram matrix."""

    def observe(self, function: Callable[..., Any], inputs: dict[str, Any]) -> dict[str, Any]:
        shape = (inputs["patches"].shape[1], inputs["keep"])
        result = to_plain(function(*inputs.values()))
        M = in_shape(result, shape)
        if M is None:
            count = len(inputs["patches"])
            misshapen = count not in shape and getattr(result, "shape", None) == (count, shape[1])
            raise Malformed(describe_form("matrix", result, shape), ONE_PER_PATCH * misshapen)
        if not np.isfinite(M).all():
            raise Malformed("Your matrix holds `nan` or `inf`: look for a division by zero.")
        return {DIRECTIONS: M @ np.linalg.pinv(M), SCALES: M @ M.T}
