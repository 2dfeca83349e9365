"""A shared machine in a temporary folder, set up and used as docs/exchange.md says."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from autograder.course import PACKAGE_ROOT
from autograder.execution.own_user import spare_users

LESSON = "02_naive_loop"
USERS = ("teacher", "ada", "ben")
CLASS = "id,name,login\nS100,Ada King,ada\nS200,Ben Okri,ben\nS300,Cleo Sol,cleo\n"
# nbgrader asks for users' names, and the tests add no account to the real machine.
ACCOUNTS = """
import pwd
real, names = pwd.getpwuid, {names}
pwd.getpwuid = lambda uid: (
    pwd.struct_passwd((names[uid], "x", uid, uid, "", "{homes}/" + names[uid], "/bin/sh"))
    if uid in names else real(uid)
)
"""


def documented(heading):
    """The commands under a heading of the page."""
    page = (PACKAGE_ROOT / "docs" / "exchange.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    (commands,) = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    return commands


class Machine:
    def __init__(self, root):
        self.root, self.exchange = root, root / "srv" / "exchange"
        self.uids = dict(zip(USERS, spare_users(len(USERS)), strict=True))
        self.course = self.home("teacher") / "my-course"
        root.chmod(0o755)
        for user, uid in self.uids.items():
            self.home(user).mkdir(parents=True)
            os.chown(self.home(user), uid, uid)
            # The instructor's is left open, to see that the course closes itself.
            self.home(user).chmod(0o755 if user == "teacher" else 0o700)
        (root / "bin").mkdir()
        names = {uid: user for user, uid in self.uids.items()}
        accounts = ACCOUNTS.format(names=names, homes=root / "home")
        (root / "bin" / "sitecustomize.py").write_text(accounts)
        self.python = self._reachable_python()
        commands = {"python": "", "nbgrader": "-m nbgrader", "svm-course": "-m autograder"}
        for name, words in commands.items():
            (root / "bin" / name).write_text(f'#!/bin/sh\nexec "{self.python}" {words} "$@"\n')
            (root / "bin" / name).chmod(0o755)
        setup = re.sub(r"(/srv|/etc)/", rf"{root}\1/", documented("Set up the machine"))
        subprocess.run(["sh", "-ec", setup], check=True)
        self.write("teacher", "class.csv", CLASS)

    def _reachable_python(self):
        name = f"python3.{sys.version_info.minor}"
        for python in filter(None, [sys.executable, shutil.which(name, path=os.defpath)]):
            try:
                command = [python, "-c", "import numpy, sqlite3, autograder"]
                if not subprocess.run(
                    command, capture_output=True, **self.being("teacher")
                ).returncode:
                    return python
            except PermissionError:
                continue
        pytest.skip("needs a Python that other users can run")

    def home(self, user):
        return self.root / "home" / user

    def being(self, user, folder=""):
        """Arguments for `subprocess`. Only the instructor has svm-course."""
        paths = [self.root / "bin", sysconfig.get_path("purelib")]
        paths += [PACKAGE_ROOT] * (user == "teacher")
        settings = [self.root / "etc" / "jupyter", Path(sys.prefix, "etc", "jupyter")]
        return {
            "user": self.uids[user],
            "group": self.uids[user],
            "extra_groups": [],
            "cwd": self.home(user) / folder,
            "env": {
                "HOME": str(self.home(user)),
                "PATH": f"{self.root / 'bin'}:{os.defpath}",
                "PYTHONPATH": os.pathsep.join(map(str, paths)),
                "JUPYTER_CONFIG_PATH": os.pathsep.join(map(str, settings)),
                "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
                "JUPYTERLAB_DIR": str(Path(sys.prefix, "share", "jupyter", "lab")),
                "SVM_COURSE_OFFLINE": "1",
                "OPENBLAS_NUM_THREADS": "1",
            },
        }

    def run(self, user, commands, folder="", fails=False, **options):
        done = subprocess.run(
            ["sh", "-ec", commands],
            capture_output=True,
            encoding="utf-8",
            **self.being(user, folder),
            **options,
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    def follow(self, user, heading, folder="", **options):
        return self.run(user, documented(heading), folder, **options)

    def write(self, user, name, text):
        self.run(user, f'mkdir -p "$(dirname "{name}")"; cat > "{name}"', input=text)

    def pages(self, user):
        """The feedback that a student has fetched, oldest first."""
        return sorted(self.home(user).glob(f"{LESSON}/feedback/*/*.html"))


@contextmanager
def shared_machine():
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("needs root, to act as several users")
    umask = os.umask(0o022)
    try:
        with tempfile.TemporaryDirectory() as root:
            yield Machine(Path(root))
    finally:
        os.umask(umask)
