"""What goes into a run of student code and what comes out: plain data, fit to cross machines."""

from dataclasses import dataclass, field
from typing import Any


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
class Kit:
    """What all submissions of a lesson share. It holds inputs, and never an expected output."""

    lesson: str
    # The handout, by relative POSIX path, such as "course_lib/checking/observe.py".
    files: dict[str, bytes]
    # The instructor's set-up cells. Their imports are loaded once, ahead of all jobs; to have
    # the cells run, put them in the job too.
    setup: str
    # `Key.task()` by exercise name, in the order to run them.
    tasks: dict[str, Any]
    # The text of the untouched answer cells: such a definition never replaces an attempt.
    stubs: tuple[str, ...] = ()
    limits: Limits = Limits()


@dataclass(frozen=True)
class Cell:
    """A code cell as typed, magics and all. An instructor's test cell has its grade id."""

    source: str
    test_id: str | None = None
    points: float = 0.0


@dataclass(frozen=True)
class Job:
    """One submission. Its cells run in order, then the kit's tasks, and last its test cells."""

    id: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class CellResult:
    """What an instructor's test cell earned, from 0 to its points, and why not more."""

    score: float
    message: str = ""


@dataclass(frozen=True)
class StatementError:
    """A top-level statement that failed. `cell` indexes `Job.cells`; `line` counts from 1."""

    cell: int
    line: int
    message: str
    # The names that the statement would have defined.
    names: tuple[str, ...] = ()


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
