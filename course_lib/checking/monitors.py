"""Watches a running answer: what it prints, how long it takes, whom it calls, how much it loops."""

import ctypes
import io
import logging
import random
import sys
import sysconfig
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from course_lib.checking.plain import MAX_TEXT
from course_lib.checking.source import printing_lines

# Work in these modules only shows something, or stands in for a helper. It is not the answer's.
_NOT_COUNTED = (
    *("numpy._core.arrayprint", "logging", "pprint", "warnings", "IPython", "tqdm", "rich"),
    *("pandas.io.formats", "matplotlib", "course_lib.checking.recorded"),
)
_LIBRARIES = (sysconfig.get_path("stdlib"), str(Path(np.__file__).parents[1]), "<frozen")


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` does not swallow it."""


class _ShortLog(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MAX_TEXT - self.tell()) > 0:
            super().write(text[:room])
            if len(text) >= room:
                # Nobody will read the rest, and formatting arrays can cost more than the answer.
                np.set_printoptions(threshold=0, edgeitems=1, formatter={"all": lambda entry: "."})
        return len(text)


@contextmanager
def quiet() -> Iterator[io.StringIO]:
    """Collects prints and drops warnings: nbgrader gives no points to a cell that writes stderr."""
    log = _ShortLog()
    # A logging handler keeps the stream that it was made with. Each switch visits every logger.
    disabled = logging.root.manager.disable
    if disabled < logging.CRITICAL:
        logging.disable()
    try:
        with (
            redirect_stdout(log),
            redirect_stderr(log),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            np.printoptions(),
        ):
            yield log
    finally:
        if logging.root.manager.disable != disabled:
            logging.disable(disabled)


@contextmanager
def seeded() -> Iterator[None]:
    """Makes an answer that uses the global generators repeatable, and then puts them back."""
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(0)  # noqa: NPY002
    random.seed(0)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


@contextmanager
def cpu_limit(seconds: float, clock: Callable[[], float] = time.process_time) -> Iterator[None]:
    """Raises OutOfTime in this thread once the process has used `seconds` of CPU time.

    Signals would be simpler, but Windows has no alarm.
    """
    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    deadline = clock() + seconds
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(0.05):
            if clock() > deadline:
                raise_in_thread(thread, ctypes.py_object(OutOfTime))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


@contextmanager
def _tracing(tracer: Callable[..., Any]) -> Iterator[None]:
    previous, previous_in_threads = sys.gettrace(), threading.gettrace()
    threading.settrace(tracer)
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(previous)
        threading.settrace(previous_in_threads)


@contextmanager
def calls_into(packages: list[str]) -> Iterator[set[str]]:
    """Collects those of `packages` whose functions are called. Importing one does not count."""
    called: set[str] = set()
    prefixes = tuple(f"{package}." for package in packages)
    allowed: set[Any] = set()

    def on_call(frame: FrameType, event: str, arg: Any) -> None:
        if (name := frame.f_globals.get("__name__")) in allowed:
            return
        module = f"{name}."
        if not module.startswith(prefixes):
            allowed.add(name)
        elif not _is_importing(frame):
            called.update(package for package in packages if module.startswith(f"{package}."))

    with _tracing(on_call):
        yield called


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def lines_run(work: Callable[[], Any]) -> int | None:
    """How many lines of Python `work` runs, libraries included; None if it stops the count.

    Lines that only print are left out, with all the library code that they call.
    """
    count = 0
    muted: set[FrameType] = set()
    printing: dict[CodeType, frozenset[int]] = {}
    prefixes = tuple(f"{module}." for module in (*_NOT_COUNTED, __name__))

    def prints(frame: FrameType | None) -> bool:
        return frame is not None and frame.f_lineno in printing.get(frame.f_code, ())

    def on_call(frame: FrameType, event: str, arg: Any) -> Callable[..., Any] | None:
        module, caller = f"{frame.f_globals.get('__name__')}.", frame.f_back
        is_library = frame.f_code.co_filename.startswith(_LIBRARIES) or "course_lib." in module
        if module.startswith(prefixes) or caller in muted or (is_library and prints(caller)):
            muted.add(frame)
            return None
        if not is_library and frame.f_code not in printing:
            printing[frame.f_code] = printing_lines(frame.f_code)
        return on_line

    def on_line(frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        nonlocal count
        count += event == "line" and not prints(frame)
        return on_line

    with _tracing(on_call):
        work()
        return count if sys.gettrace() is on_call else None
