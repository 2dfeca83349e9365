"""Where Landlock is missing, root runs student code as a user of its own, held by file modes."""

import os
import random
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from autograder.execution.guest.leftovers import remove

# Neither Debian nor systemd gives these out, and even a rootless container has them.
GROUP, USERS = 60578, range(60579, 61184)
OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")


@cache
def is_needed() -> bool:
    if sys.platform != "linux" or os.geteuid() != 0:
        return False
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return True
    return False


def spare_users(count: int) -> list[int]:
    import pwd

    taken = {user.pw_uid for user in pwd.getpwall()}
    return random.sample([user for user in USERS if user not in taken], count)


@contextmanager
def closed(folder: Path) -> Iterator[None]:
    """Keeps those users out of a folder meanwhile. Whether that worked is for the probe to say.

    A member of a folder's group gets the group's rights, even if others have more. So the folder
    is given to their group, with no rights, and nobody else notices. The last run to leave puts
    it back, also after one that was killed.
    """
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_SH)
        status = os.stat(descriptor)
        group, mode = status.st_gid, stat.S_IMODE(status.st_mode)
        others = mode & stat.S_IRWXO
        if group == GROUP:
            group, mode = folder.parent.stat().st_gid, mode | others << 3
        with suppress(OSError):
            if others and mode & (stat.S_ISGID | stat.S_IRWXG) == others << 3:
                os.chown(descriptor, -1, GROUP)
                os.chmod(descriptor, mode & ~stat.S_IRWXG)
            elif others:  # Its own group has rights to keep.
                os.chmod(descriptor, mode & ~stat.S_IRWXO)
        try:
            yield
        finally:
            with suppress(OSError):
                if others:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    os.chmod(descriptor, mode)
                    os.chown(descriptor, -1, group)
    finally:
        os.close(descriptor)


def sweep(user: int) -> None:
    """Removes what a run left in the folders where anyone may write."""
    for path in (path for folder in OPEN_TO_ALL for path in Path(folder).glob("*")):
        with suppress(OSError):
            status = path.lstat()
            if (status.st_uid, status.st_gid) == (user, GROUP):
                remove(path) if stat.S_ISDIR(status.st_mode) else path.unlink()
