"""Runs jobs on a Dask cluster. Inputs and jobs travel as data, so no file system is shared."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any

from autograder.errors import CourseError
from autograder.execution.jobs import JobQueue, Outcome, SharedInputs
from autograder.execution.pool import open_runner
from autograder.execution.probe import probe_sandbox

PATIENCE_SECONDS = 30
# Each thread of a worker keeps a warm parent for the lesson that it graded last.
_warm = threading.local()


def run_on_cluster(
    shared: SharedInputs, jobs: JobQueue, sandbox: bool, address: str
) -> Iterator[Outcome]:
    try:
        import distributed
    except ImportError:
        raise CourseError(
            '--scheduler needs Dask. Install it with: pip install "dask[distributed]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None

    with client:
        run_id = uuid.uuid4().hex
        # Unlike scattered data, a task's result is made again if its worker dies.
        sent = client.submit(_Parcel.open, _Parcel(shared), pure=False)
        pending: dict[Any, str] = {}
        while True:
            room = 4 * _thread_count(client, address) - len(pending)
            for job in jobs.take(room):
                future = client.submit(_run, run_id, sent, _Parcel(job), sandbox, pure=False)
                pending[future] = job.id
            if not pending:
                return
            with suppress(TimeoutError), client.as_current():
                distributed.wait(list(pending), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in pending if future.done()]:
                try:
                    outcome = future.result(timeout=PATIENCE_SECONDS)
                except TimeoutError:
                    # Its worker died with the result, and it is being run again.
                    break
                except distributed.KilledWorker:
                    outcome = Outcome(pending[future], failure="Each worker that ran it died.")
                del pending[future]
                yield outcome


class _Parcel:
    """Keeps Dask from searching a dataclass for task keys, and rebuilding it."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def open(self) -> Any:
        return self._content


def _thread_count(client: Any, address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except TimeoutError:
        raise CourseError(
            f"The scheduler has no workers. Start one with: dask worker {address}"
        ) from None
    return max(1, sum(client.nthreads().values()))


def _run(run_id: str, shared: SharedInputs, job: _Parcel, sandbox: bool) -> Outcome:
    if getattr(_warm, "run_id", None) != run_id:
        if sandbox:
            probe_sandbox(shared.private)
        if hasattr(_warm, "stack"):
            _warm.stack.close()
        _warm.stack = ExitStack()
        _warm.run = _warm.stack.enter_context(open_runner(shared, 1, sandbox))
        _warm.run_id = run_id
    return _warm.run(job.open())
