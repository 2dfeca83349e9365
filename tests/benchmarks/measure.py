"""What every benchmark shares. Each module in this folder has `run(quick) -> Iterator[Row]`."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement, beside its peer's from the same run. Smaller is better for both."""

    work: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    unit: str = "s"
    target: str = ""
    note: str = ""


def timed(work, repeats=1):
    """The least wall-clock seconds over some calls, and the last call's result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result
