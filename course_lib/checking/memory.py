"""Works out from small inputs how much memory an answer would need for an experiment's."""

import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np

_FIRST_ROWS = 192
# An answer may work in chunks. So steady growth counts only once it has really taken this much.
_PROOF_BYTES = 200e6
# Memory that grows with the rows at most doubles when they do.
_QUADRATIC = 2.05


def gigabytes_needed(run: Callable[[dict[str, Any]], Any], memory: dict[str, Any]) -> float:
    """Doubles the rows of the first array until the trend is harmless, or beyond doubt."""
    first, (all_rows, *row_shape) = next(iter(memory["shapes"].items()))
    rng = np.random.default_rng(0)

    def peak(rows: int) -> int:
        shapes = memory["shapes"] | {first: (rows, *row_shape)}
        arrays = {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
        return _peak_bytes(lambda: run(arrays | memory["others"]))

    rows, small, was_square = 2 * _FIRST_ROWS, peak(_FIRST_ROWS), False
    while True:
        large, times = peak(rows), all_rows / rows
        # With large = a + b and small = a / 2 + b / 4, b is the part that grows as a square.
        square = min(2 * large - 4 * small, large) if large > _QUADRATIC * small else 0
        if square:
            need = (large - square) * times + square * times**2
        else:
            need = large + 2 * (large - small) * (times - 1)
        proven = large > _PROOF_BYTES or (square and was_square)
        if need <= memory["gigabytes"] * 1e9 or proven or times <= 1:
            return need / 1e9
        rows, small, was_square = 2 * rows, large, bool(square)


def _peak_bytes(work: Callable[[], Any]) -> int:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        work()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
