"""The warm parent: it loads the libraries once, and forks a fresh child for each run (Linux).

A child inherits all of its parent's memory, freed or not. So the parent only passes on two pipes:
no submission, task or result ever goes through it.
"""

import ctypes
import gc
import os
import resource
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .leftovers import remove
from .session import run_session, warm_up

PR_SET_PDEATHSIG = 1
MOST_OPEN_FILES = 64
_libc = ctypes.CDLL(None)


def serve(settings: dict[str, Any], descriptors: list[int]) -> NoReturn:
    """Keep one slot per control socket. When the grader goes, however it goes, clean up."""
    try:
        warm_up(settings)
        lock = None
        if settings["sandbox"]:
            from .confine import Confinement

            lock = Confinement(settings["readable"])
        # The collector would otherwise touch, and so copy, every inherited page.
        gc.freeze()
        keepers = []
        for descriptor, slot in zip(descriptors, settings["slots"], strict=True):
            others = [other for other in descriptors if other != descriptor]
            keepers.append(_fork(partial(_keep_slot, settings, descriptor, others, slot, lock)))
        for descriptor in descriptors:
            os.close(descriptor)
        for keeper in keepers:
            os.waitpid(keeper, 0)
    finally:
        remove(Path(settings["stage"]))
    os._exit(0)


def _fork(work: Callable[[], None]) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            work()
        except MemoryError as error:  # There may be no room to format a traceback.
            os.write(2, f"MemoryError: {error}\n".encode())
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    return pid


def _keep_slot(
    settings: dict[str, Any], descriptor: int, others: list[int], slot: dict[str, Any], lock: Any
) -> None:
    """Pipes on the socket start a child. The next byte, or the socket's end, kills it."""
    for other in others:
        os.close(other)
    if lock:
        lock.prepare_slot(slot["scratch"])
    control = socket.socket(fileno=descriptor)
    with suppress(ConnectionError):
        while pipes := socket.recv_fds(control, 1, 2)[1]:
            child = _fork(partial(_run_child, settings, slot, lock, os.getpid(), *pipes))
            try:
                for pipe in pipes:
                    os.close(pipe)
                control.recv(1)
            finally:
                os.kill(child, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            control.sendall(status.to_bytes(2, signed=True))


def _run_child(
    settings: dict[str, Any],
    slot: dict[str, Any],
    lock: Any,
    parent: int,
    requests: int,
    replies: int,
) -> None:
    inherited = {int(name) for name in os.listdir("/proc/self/fd")}
    if slot["user"]:
        user, group = slot["user"]
        os.umask(0o077)
        os.setgroups([])
        os.setgid(group)
        os.setuid(user)
        # Libraries are reached by descriptor, which Matplotlib would resolve to a closed path.
        os.path.realpath = lambda path, **options: os.path.abspath(path)  # type: ignore[assignment]
    # A change of user would cancel this.
    _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        return
    _lower_limit(resource.RLIMIT_AS, settings["memory_bytes"])
    _lower_limit(resource.RLIMIT_FSIZE, settings["scratch_bytes"])
    _lower_limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
    _lower_limit(resource.RLIMIT_CORE, 0)
    if lock:
        lock.enter()
    for descriptor in inherited - {0, 1, 2, requests, replies, *slot["descriptors"]}:
        with suppress(OSError):
            os.close(descriptor)
    run_session(settings, slot["scratch"], requests, replies)


def _lower_limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))
