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
from .shell import Shell, seed_randomness
from .statements import IMPORTS, Statement, split_cell

LONGEST_MESSAGE = 300
_stubs: set[str] = set()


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
        _stubs.update(ast.dump(each.tree) for each in split_cell(stub) if each.tree)


def run_session(settings: dict[str, Any], scratch: str, requests: int, replies: int) -> NoReturn:
    incoming, outgoing = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")

    def send(line: str) -> None:
        outgoing.write(line.encode() + b"\n")
        outgoing.flush()

    if _left_behind(settings, scratch):
        raise MemoryError("too little memory is left for student code")
    _move_into(scratch)
    send(json.dumps(os.getpid()))
    try:
        request = json.loads(incoming.readline())
        shell = Shell(_stubs, has_tests=any(is_test for _, is_test in request["cells"]))
        steps = _plan(shell, request["cells"])
        send(json.dumps([step for step, _ in steps]))
        for number, (_, run) in enumerate(steps):
            if number not in request["skip"]:
                send(json.dumps(_attempt(run) | {"left": _left_behind(settings, scratch)}))
        # Tasks arrive only now, so that no error of a top-level statement can quote a hidden case.
        for line in incoming:
            from course_lib.checking import observe, plain

            seed_randomness()
            threads = threading.active_count()
            send(plain.dumps(observe.observe(plain.loads(line.decode()), shell.namespace)))
            stray_threads = threading.active_count() > threads
            send(json.dumps({"left": _left_behind(settings, scratch), "restart": stray_threads}))
    finally:
        os._exit(1)


def _move_into(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)
    sys.argv[:] = [""]
    os.dup2(1, 2)


def _plan(shell: Shell, cells: list[list[Any]]) -> list[tuple[dict[str, Any], Callable[[], Any]]]:
    """A step is a whole test cell, or one top-level statement of any other cell."""
    steps: list[tuple[dict[str, Any], Callable[[], Any]]] = []
    for cell, (source, is_test) in enumerate(cells):
        statements = shell.load(cell, source)
        if is_test:
            steps.append((_step(cell, Statement(1, ())), partial(shell.run_test, cell, statements)))
        else:
            steps += [(_step(cell, each), partial(shell.run, cell, each)) for each in statements]
    return steps


def _step(cell: int, statement: Statement) -> dict[str, Any]:
    imports = isinstance(statement.tree, IMPORTS) or bool(statement.inner_imports)
    return {"cell": cell, "line": statement.line, "names": statement.names, "imports": imports}


def _attempt(run: Callable[[], Any]) -> dict[str, Any]:
    try:
        return {"value": run()}
    except BaseException as error:
        if isinstance(error, SyntaxError) and error.filename is None:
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
