"""Isolation as root where Landlock is missing. The walls themselves are tried in test_sandbox."""

import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest

from autograder.execution import own_user, probe
from tests.execution.small_lesson import run_one, small_lesson, values

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs root")
WITHOUT_LANDLOCK = """
import errno, pyseccomp
kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
kernel.load()
from autograder.execution import own_user, probe_sandbox
assert own_user.is_needed()
probe_sandbox()
"""


@pytest.fixture
def course(monkeypatch):
    """A folder that any user can read."""
    monkeypatch.setattr(own_user, "is_needed", lambda: True)
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        Path(name, "answers").write_text("42")
        Path(name, "answers").chmod(0o644)
        yield Path(name)


def rights(path):
    return path.stat().st_mode, path.stat().st_gid


def test_a_kernel_without_landlock_passes_the_probe():
    subprocess.run([sys.executable, "-c", WITHOUT_LANDLOCK], check=True)


def test_the_course_is_closed_meanwhile_and_nothing_is_left_behind(course):
    before, note = rights(course), Path("/tmp", f"{course.name}.note")
    shared = small_lesson(private=(str(course),))
    shared.files.update({"data.csv": b"3", "more/data.csv": b"4"})
    outcome = run_one(
        f"open({str(course / 'answers')!r})",
        f"open({str(note)!r}, 'w').close()\nimport os, scipy.optimize",
        "double = lambda x: [os.getuid(), open('data.csv', 'r+').read(), *open('more/data.csv')]",
        # Matplotlib opens its fonts so, and the way to a library may be closed.
        "import course_lib\nopen(os.path.realpath(course_lib.__file__))",
        shared=shared,
    )
    assert [(error.cell, error.kind) for error in outcome.errors] == [(0, "PermissionError")]
    user, *data = values(outcome)["double"]
    assert user in own_user.USERS and data == ["3", "4"]
    assert rights(course) == before and not note.exists()


@pytest.mark.parametrize("mode", [0o755, 0o775, 0o2755, 0o700])
def test_a_folder_stays_closed_until_the_last_run_leaves(course, mode):
    course.chmod(mode)
    before = rights(course)
    with own_user.closed(course):
        with own_user.closed(course):
            pass
        now, group = rights(course)
        assert not now & (0o070 if group == own_user.GROUP else 0o007)
    assert rights(course) == before


def test_the_probe_refuses_a_file_system_that_ignores_modes(course, monkeypatch):
    monkeypatch.setattr(own_user, "closed", nullcontext)
    with pytest.raises(probe.NoSandbox, match=f"it can look into {course}"):
        probe.probe_sandbox.__wrapped__((str(course),))
