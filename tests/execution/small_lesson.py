"""A lesson of two exercises that depends on no shipped one."""

from dataclasses import replace

from autograder.course import PACKAGE_ROOT
from autograder.execution import Job, Limits, SharedInputs, run_jobs
from autograder.notebooks.program import Cell

DOUBLE = "def double(x):\n    return 2 * x"
SQUARE = "def square(x):\n    return x * x"
QUICK = Limits(statement_seconds=0.3, memory_bytes=1 << 30, scratch_bytes=1 << 20)


def task(name, seconds=0.2):
    return {
        "name": name,
        "rule": "course_lib.checking.rule:Rule",
        "returns": ["value"],
        "seconds": seconds,
        "forbidden": [],
        "growth": [],
        "inputs": [{"x": 3}],
    }


def small_lesson(**changes):
    library = PACKAGE_ROOT / "course_lib"
    paths = [*library.glob("*.py"), *library.glob("checking/*.py")]
    files = {path.relative_to(PACKAGE_ROOT).as_posix(): path.read_bytes() for path in paths}
    tasks = {name: task(name) for name in ("double", "square")}
    return replace(
        SharedInputs("small", files, ("import numpy as np",), tasks, tuple(tasks), QUICK), **changes
    )


def job(*cells, id="student"):
    return Job(id, tuple(Cell(cell) if isinstance(cell, str) else cell for cell in cells))


def run_one(*cells, shared=None, **options):
    (outcome,) = run_jobs(shared or small_lesson(), [job(*cells)], **options)
    return outcome


def values(outcome):
    """What each exercise returned for x = 3, or None."""
    assert outcome.failure is None
    return {
        name: (observation.get("calls") or [{}])[0].get("outputs", {}).get("value")
        for name, observation in outcome.observations.items()
    }
