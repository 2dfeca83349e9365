"""Tries the sandbox's walls from the inside, before any student code is trusted to them."""

import sys
import tempfile
from functools import cache
from pathlib import Path

from autograder.errors import CourseError
from autograder.execution.conversation import CannotStart
from autograder.execution.jobs import Job, JobQueue, SharedInputs
from autograder.execution.pool import run_locally
from autograder.execution.reach import import_paths, private_folders
from autograder.notebooks.program import Cell

WAYS_FORWARD = """You can:
  - grade on Linux 5.13 or newer with Landlock on and libseccomp installed, as in current Ubuntu,
    Debian or Fedora; a virtual machine will do
  - grade as root, as in a container or in WSL, with the course on a file system that keeps modes
  - send the work to such a machine: svm-course grade --scheduler ADDRESS
  - if you trust every submission with your files and your network: svm-course grade --no-sandbox"""

REFUSED = """
import os, socket
try:
    {action}
except PermissionError:
    refused = True
else:
    refused = False
refused
"""


class NoSandbox(CourseError):
    def __init__(self, fault: str) -> None:
        super().__init__(fault)
        self.reason = f"Student code cannot be isolated here: {fault}."

    def __str__(self) -> str:
        return f"{self.reason}\n{WAYS_FORWARD}"


@cache
def probe_sandbox(private: tuple[str, ...] = ()) -> None:
    """Raise NoSandbox, naming the ways forward, unless the sandbox holds on this machine."""
    if fault := _fault(private):
        raise NoSandbox(fault)


def has_sandbox() -> bool:
    try:
        probe_sandbox()
    except CourseError:
        return False
    return True


def _fault(private: tuple[str, ...]) -> str | None:
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    with tempfile.TemporaryDirectory() as outside:
        canary = Path(outside, "canary")
        canary.touch()
        forbidden = {
            "read other files": f"open({str(canary)!r})",
            "read the grader's own files": f"open({__file__!r})",
            "write other files": f"open({str(canary)!r}, 'a')",
            "open a socket": "socket.socket(type=socket.SOCK_DGRAM)",
            "signal other processes": "os.kill(os.getppid(), 0)",
            "start a process": "os.fork() or os._exit(0)",
        }
        # Some file systems, such as a folder that a container shares with its host, ignore modes.
        for folder in private_folders(private):
            if (package := folder / "__init__.py").is_file():
                forbidden[f"read {package}"] = f"open({str(package)!r})"
            elif folder.parent not in import_paths():  # Landlock lets those be listed.
                forbidden[f"look into {folder}"] = f"os.listdir({str(folder)!r})"
        needed = {
            "write in its scratch folder": "open('note', 'w').close()",
            "import installed packages": "import csv, numpy.polynomial",
        }
        cells = [
            Cell(REFUSED.format(action=code), f"it can {what}", 1)
            for what, code in forbidden.items()
        ]
        cells += [Cell(f"{code}\nTrue", f"it cannot {what}", 1) for what, code in needed.items()]
        try:
            (outcome,) = run_locally(
                SharedInputs("probe", {}, (), {}, private=private),
                JobQueue([Job("probe", tuple(cells))]),
                True,
                1,
            )
        except CannotStart as error:
            return error.complaint.rstrip(".")
    failed = [fault for fault, result in outcome.tests.items() if not result.score]
    return outcome.failure or ", ".join(failed)
