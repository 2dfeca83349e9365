import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["SVM_COURSE_OFFLINE"] = "1"
# Workers already fill the cores, and idle BLAS threads would spin against them.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="Also make the long runs.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        long = [item for item in items if item.get_closest_marker("thorough")]
        config.hook.pytest_deselected(items=long)
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@pytest.fixture(scope="session")
def thorough(request):
    """Whether a test that can be short or long is to be long."""
    return request.config.getoption("--thorough")
