"""Runs student code in a sandbox and brings back plain data. Verdicts are made elsewhere."""

from collections.abc import Iterable, Iterator

from autograder.execution.jobs import Cell, CellResult, Job, Kit, Limits, Outcome, StatementError

__all__ = [
    "Cell",
    "CellResult",
    "Job",
    "Kit",
    "Limits",
    "Outcome",
    "StatementError",
    "probe_sandbox",
    "run_jobs",
]


def run_jobs(
    kit: Kit,
    jobs: Iterable[Job],
    *,
    sandbox: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Outcome]:
    """One outcome per job, in order of completion. `jobs` is read lazily, in the caller's thread."""
    raise NotImplementedError


def probe_sandbox() -> None:
    """Raise CourseError, naming the ways forward, unless the sandbox holds on this machine."""
    raise NotImplementedError
