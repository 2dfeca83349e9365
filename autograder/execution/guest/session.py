"""One run of one submission: a line of JSON comes in, and a line goes out after each step.

The first two replies, the process id and the plan, are sent before any student code runs. All
later ones are the student's to forge, and the grader reads them so.
"""

import ast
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
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .leftovers import MOST_THREADS, overfull
from .shell import Shell, Undone, seed_randomness
from .statements import IMPORTS, Statement, split_cell

LONGEST_MESSAGE = 300
_stubs: list[ast.stmt] = []


def warm_up(settings: dict[str, Any]) -> None:
    """Do what is the same for every submission. An error here stops the whole run."""
    warnings.simplefilter("ignore", SyntaxWarning)
    # NumPy loads this on first use.
    importlib.import_module("numpy.random")
    for module in settings["rules"]:
        importlib.import_module(module)
    for statement in split_cell(settings["setup"]):
        if isinstance(statement.tree, IMPORTS):
            exec(compile(ast.Module([statement.tree], []), "<set-up>", "exec"), {})
    for stub in settings["stubs"]:
        _stubs.extend(each.tree for each in split_cell(stub) if each.tree)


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
        shell = Shell(_stubs, request["has_tests"])
        steps = [
            (cell, each) for cell, source in request["cells"] for each in shell.load(cell, source)
        ]
        send(json.dumps([_describe(*step) for step in steps]))
        for number, step in enumerate(steps):
            if number not in request["skip"]:
                report(_attempt(partial(shell.run, *step)))
        for line in incoming:
            kind, _, content = line.partition(b" ")
            seed_randomness()
            if kind == b"test":
                report(_attempt(partial(shell.run_test, *json.loads(content))))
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


def _describe(cell: int, statement: Statement) -> dict[str, Any]:
    imports = isinstance(statement.tree, IMPORTS) or bool(statement.inner_imports)
    return {"cell": cell, "line": statement.line, "names": statement.names, "imports": imports}


def _attempt(run: Callable[[], Any]) -> dict[str, Any]:
    try:
        return {"value": run()}
    except BaseException as error:
        if isinstance(error, Undone) or (isinstance(error, SyntaxError) and not error.filename):
            return {"error": str(error)[:LONGEST_MESSAGE]}
        return {"error": "".join(traceback.format_exception_only(error)).strip()[:LONGEST_MESSAGE]}


def _left_behind(settings: dict[str, Any], scratch: str) -> str | None:
    """What the last step has used up. The watchdog, which looks seldom, might blame the next."""
    if threading.active_count() > MOST_THREADS:
        return "threads"
    if overfull(Path(scratch), settings["scratch_bytes"]):
        return "disk"
    if sys.platform == "linux":
        try:
            # This takes no memory: it asks whether the limit still has room.
            mmap.mmap(-1, settings["memory_bytes"] // 4, mmap.MAP_PRIVATE, prot=0).close()
        except (OSError, MemoryError):
            return "memory"
    return None
