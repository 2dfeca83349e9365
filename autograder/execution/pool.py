"""Runs jobs on this machine's cores. Threads only wait here: the work is in other processes."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import SimpleQueue

from autograder.execution.jobs import Job, JobQueue, Outcome, SharedInputs
from autograder.execution.launch import Slot, open_slots
from autograder.execution.supervise import Supervisor


@contextmanager
def open_runner(
    shared: SharedInputs, slots: int, sandbox: bool
) -> Iterator[Callable[[Job], Outcome]]:
    """A function that runs one job, and that `slots` threads can call at once."""
    with open_slots(shared, slots, sandbox) as opened:
        supervisor = Supervisor(shared)
        free: SimpleQueue[Slot] = SimpleQueue()
        for slot in opened:
            free.put(slot)

        def run(job: Job) -> Outcome:
            slot = free.get()
            try:
                return supervisor.run(slot, job)
            finally:
                free.put(slot)

        yield run


def run_locally(
    shared: SharedInputs, jobs: JobQueue, sandbox: bool, workers: int | None
) -> Iterator[Outcome]:
    # A job often waits for this process to send its next step. One more then keeps the core busy.
    first = jobs.take(workers or _usable_cores() + 1)
    if not first:
        return
    # The runner closes first, which kills its children, so that no thread is waited for in vain.
    with ThreadPoolExecutor(len(first)) as threads, open_runner(shared, len(first), sandbox) as run:
        pending = {threads.submit(run, job) for job in first}
        while True:
            # Some jobs queue, so that the cores stay busy while the caller handles an outcome.
            pending |= {
                threads.submit(run, job) for job in jobs.take(4 * len(first) - len(pending))
            }
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def _usable_cores() -> int:
    # joblib also knows a container's quota. It is slow to import, and a single job does without.
    import joblib

    return joblib.cpu_count()
