"""Runs student code in a sandbox and brings back plain data. Verdicts are made elsewhere."""

from collections.abc import Iterable, Iterator

from autograder.execution.cluster import run_on_cluster
from autograder.execution.jobs import Job, JobQueue, Limits, Outcome, SharedInputs
from autograder.execution.pool import run_locally
from autograder.execution.probe import has_sandbox, probe_sandbox

__all__ = [
    "Job",
    "JobQueue",
    "Limits",
    "Outcome",
    "SharedInputs",
    "has_sandbox",
    "probe_sandbox",
    "run_jobs",
]


def run_jobs(
    shared: SharedInputs,
    jobs: Iterable[Job] | JobQueue,
    *,
    sandbox: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Outcome]:
    """One outcome per job, in order of completion. `jobs` is read lazily, in the caller's thread.

    The sandbox is probed first: here, or by each of a scheduler's workers.
    """
    jobs = jobs if isinstance(jobs, JobQueue) else JobQueue(jobs)
    if scheduler:
        return run_on_cluster(shared, jobs, sandbox, scheduler)
    if sandbox:
        probe_sandbox(shared.private)
    return run_locally(shared, jobs, sandbox, workers)
