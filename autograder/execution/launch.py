"""Starting and ending the process of one run: forked from a warm parent, or else started anew."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import IO

from autograder.execution.jobs import SharedInputs
from autograder.execution.stage import Stage

# On macOS, system libraries do not survive a fork.
CAN_FORK = sys.platform == "linux"


@dataclass(frozen=True)
class Child:
    requests: IO[bytes]
    replies: IO[bytes]
    # Ends the process, and returns its exit status. It may be called again.
    end: Callable[[], int]


@dataclass(frozen=True)
class Slot:
    """A place where one child runs at a time."""

    scratch: Path
    workplace: Callable[[], AbstractContextManager[None]]
    start: Callable[[], Child]
    # The last line that the guest printed before student code began.
    complaint: Callable[[], str]


@contextmanager
def open_slots(shared: SharedInputs, count: int, sandbox: bool) -> Iterator[list[Slot]]:
    if sandbox and not CAN_FORK:
        raise OSError("the sandbox needs Linux")
    with ExitStack() as stack:
        stage = Stage(shared, count, sandbox, stack)
        log = stack.enter_context((stage.folder / "log").open("a+b"))
        launch = partial(subprocess.Popen, env=stage.environment(), cwd=stage.handout, stderr=log)
        if CAN_FORK:
            controls = stack.enter_context(_warm_parent(launch, stage))
            starts = [partial(_fork, control) for control in controls]
        else:
            spawner = stack.enter_context(closing(_Spawner(launch)))
            starts = [
                partial(spawner.start, [*stage.command, "once", str(scratch)])
                for scratch in stage.scratch
            ]
        complaint = partial(_last_line, log)
        yield [
            Slot(stage.scratch[slot], partial(stage.workplace, slot), start, complaint)
            for slot, start in enumerate(starts)
        ]


@contextmanager
def _warm_parent(
    launch: Callable[..., subprocess.Popen], stage: Stage
) -> Iterator[tuple[socket.socket, ...]]:
    ours, theirs = zip(*(socket.socketpair() for _ in stage.scratch), strict=True)
    descriptors = [end.fileno() for end in theirs]
    # In a session of its own it outlives Ctrl-C just long enough to end its children and clean up.
    parent = launch(
        [*stage.command, "serve", *map(str, descriptors)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        umask=0o022,
        pass_fds=[*descriptors, *stage.descriptors.values()],
        start_new_session=True,
    )
    for end in theirs:
        end.close()
    try:
        yield ours
    finally:
        for end in ours:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()
        parent.wait()


def _fork(control: socket.socket) -> Child:
    their_requests, requests = os.pipe()
    replies, their_replies = os.pipe()
    # If the parent is gone, the replies end at once, which the caller has to handle anyway.
    with suppress(OSError):
        socket.send_fds(control, [b"+"], [their_requests, their_replies])
    os.close(their_requests)
    os.close(their_replies)

    @cache
    def end() -> int:
        control.sendall(b"-")
        status = control.recv(2, socket.MSG_WAITALL)
        if not status:
            raise ConnectionError("the warm parent is gone")
        return int.from_bytes(status, signed=True)

    return Child(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), end)


class _Spawner:
    """Starts a new Python for each run. Closing it ends those that are still running."""

    def __init__(self, launch: Callable[..., subprocess.Popen]) -> None:
        self._launch, self._lock, self._closed = launch, threading.Lock(), False
        self._running: set[subprocess.Popen] = set()

    def start(self, command: list[str]) -> Child:
        with self._lock:
            if self._closed:
                raise OSError("the run has been ended")
            process = self._launch(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._running.add(process)
        assert process.stdin and process.stdout
        return Child(process.stdin, process.stdout, partial(self._end, process))

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._running.copy():
            self._end(process)

    def _end(self, process: subprocess.Popen) -> int:
        self._running.discard(process)
        process.kill()
        return process.wait()


def _last_line(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read().decode(errors="replace").strip().rpartition("\n")[2]
