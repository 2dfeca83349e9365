"""What goes into a run of student code and what comes out: plain data, fit to cross machines."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from typing import Any

from autograder.notebooks.program import Cell
from autograder.notebooks.statements import Statement


class Limit(Enum):
    """A value completes a sentence about the step that passed the limit."""

    TIME = "was still running after {seconds:g} s of CPU time"
    MEMORY = "used too much memory"
    THREADS = "started too many threads"
    DISK = "wrote too much to disk"
    WAITING = "waited for over {seconds:g} s with next to no CPU time"


@dataclass(frozen=True)
class Limits:
    """What one submission may use. An exercise's own CPU time is its task's `seconds`."""

    # CPU time for one top-level statement or test cell.
    statement_seconds: float = 10.0
    memory_bytes: int = 2 << 30
    scratch_bytes: int = 64 << 20
    # The backstop: how long a statement or exercise may wait, beyond ten times its CPU time.
    wall_seconds: float = 30.0


@dataclass(frozen=True)
class SharedInputs:
    """What all submissions of a lesson share. It holds inputs, and never an expected output."""

    lesson: str
    # The handout, by relative POSIX path, such as "course_lib/checking/observe.py".
    files: dict[str, bytes]
    # The instructor's set-up cells. Their imports are loaded once, ahead of all jobs; to have
    # the cells run, put them in the job too.
    setup: tuple[str, ...]
    # `Key.task()` by exercise name, in the order to run them.
    tasks: dict[str, Any]
    # The answers that must be functions. Scratch work that overwrites one is undone.
    functions: tuple[str, ...] = ()
    limits: Limits = Limits()
    private: tuple[str, ...] = ()  # Folders to keep student code out of, besides the usual ones.


@dataclass(frozen=True)
class Job:
    """One submission. Its cells run in order, then the tasks, and last its test cells."""

    id: str
    cells: tuple[Cell, ...]
    tasks: dict[str, Any] | None = None  # In place of the shared ones.
    repairs: bool = True  # Whether scratch work that overwrites what a function needs is undone.


class JobQueue:
    """Jobs that are made as they are asked for. More can be added while the others run."""

    def __init__(self, jobs: Iterable[Job]) -> None:
        self._added, self._rest = deque[Job](), iter(jobs)

    def add(self, job: Job) -> None:
        self._added.append(job)

    def take(self, most: int) -> list[Job]:
        jobs = [self._added.popleft() for _ in range(min(most, len(self._added)))]
        return [*jobs, *islice(self._rest, max(most - len(jobs), 0))]


@dataclass(frozen=True)
class CellResult:
    """What an instructor's test cell earned, from 0 to its points, and why not more."""

    score: float
    message: str = ""
    kind: str = ""  # The type of the error that it raised.
    line: int = 0  # Where it raised that.
    is_decided: bool = True  # False if it ended with neither an assertion nor a score.


@dataclass(frozen=True)
class StatementError:
    """A top-level statement that failed, or that defines a function which will."""

    cell: int  # An index into `Job.cells`.
    statement: Statement
    message: str  # Empty if only an import inside a function is missing.
    kind: str = ""  # The type of the error.
    missing: str = ""  # The module or script that could not be found.
    limit: Limit | None = None  # The limit that stopped it.


@dataclass(frozen=True)
class Outcome:
    """With a `failure` the job could not be graded: it needs review, and is not a zero.

    Otherwise there is an observation for every task and a result for every test cell.
    Observations come from the student's process, so they can be any plain data.
    """

    job_id: str
    observations: dict[str, Any] = field(default_factory=dict)
    tests: dict[str, CellResult] = field(default_factory=dict)
    errors: tuple[StatementError, ...] = ()
    failure: str | None = None
