import pytest

from autograder.execution.pool import open_runner
from tests.execution.small_lesson import job, small_lesson


@pytest.fixture(scope="session")
def has_sandbox():
    """Skips only where the system lacks the means: a sandbox that leaks fails its tests."""
    landlock = pytest.importorskip("py_landlock")
    try:
        landlock.get_abi_version()
    except landlock.LandlockError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def run(has_sandbox):
    """Runs cells as one job, with one warm parent for the whole module."""
    with open_runner(small_lesson(), 1, sandbox=True) as runner:
        yield lambda *cells: runner(job(*cells))
