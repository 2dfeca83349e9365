"""One run of one submission: a line of JSON comes in, and a line goes out after each step.

The first reply, the process id, is sent before any student code runs. All later ones are the
student's to forge, and the grader reads them so.
"""

import importlib
import json
import mmap
import os
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .leftovers import MOST_THREADS, overfull
from .shell import Shell, Undone, seed_randomness

LONGEST_MESSAGE = 300


def warm_up(settings: dict[str, Any]) -> None:
    """Do what is the same for every submission. An error here stops the whole run."""
    warnings.simplefilter("ignore", SyntaxWarning)
    # NumPy loads this on first use.
    importlib.import_module("numpy.random")
    for module in settings["rules"]:
        importlib.import_module(module)
    for statement in settings["imports"]:
        # If it fails, it fails again in each run, and is reported there.
        with suppress(Exception):
            exec(statement, {})


def run_session(settings: dict[str, Any], scratch: str, requests: int, replies: int) -> NoReturn:
    incoming, outgoing = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")

    def send(line: str) -> None:
        outgoing.write(line.encode() + b"\n")
        outgoing.flush()

    def report(reply: dict[str, Any]) -> None:
        send(json.dumps(reply | {"left": _left_behind(settings, scratch)}))

    if _left_behind(settings, scratch):
        raise MemoryError("too little memory is left for student code")
    _move_into(scratch)
    send(json.dumps(os.getpid()))
    try:
        request = json.loads(incoming.readline())
        shell = Shell(settings["functions"], request["has_tests"], request["repairs"])
        for statement in request["statements"]:
            report(_attempt(partial(shell.run, *statement), "missing"))
        for line in incoming:
            kind, _, content = line.partition(b" ")
            seed_randomness()
            if kind == b"test":
                report(_attempt(partial(shell.run_test, *json.loads(content)), "value"))
            else:
                from course_lib.checking import observe, plain

                threads = threading.active_count()
                send(plain.dumps(observe.observe(plain.loads(content), shell.namespace)))
                report({"restart": threading.active_count() > threads})
    finally:
        os._exit(1)


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)
    sys.argv[:] = [""]
    os.dup2(1, 2)


def _attempt(run: Callable[[], Any], returns: str) -> dict[str, Any]:
    try:
        return {returns: run()}
    except Undone as error:
        return {"error": str(error), "kind": "Undone"}
    except BaseException as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = (line for frame, line in frames if frame.f_code.co_name == "<module>")
        return {
            "error": "".join(traceback.format_exception_only(error)).strip()[:LONGEST_MESSAGE],
            "kind": type(error).__name__,
            "line": next(lines, 0),
            "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
        }


def _left_behind(settings: dict[str, Any], scratch: str) -> str | None:
    """The limit that the last step passed. The watchdog looks seldom, and might blame the next."""
    if threading.active_count() > MOST_THREADS:
        return "THREADS"
    if overfull(Path(scratch), settings["scratch_bytes"]):
        return "DISK"
    if sys.platform == "linux":
        try:
            # This takes no memory: it asks whether the limit still has room.
            mmap.mmap(-1, settings["memory_bytes"] // 4, mmap.MAP_PRIVATE, prot=0).close()
        except (OSError, MemoryError):
            return "MEMORY"
    return None
