"""Calls a student's function so that whatever goes wrong becomes one plain sentence."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from course_lib.checking.monitors import OutOfTime, cpu_limit
from course_lib.checking.waiting import gave_up

CPU_SECONDS = 2
# For code that waits without computing.
CLOCK_SECONDS = 10
Shape = tuple[int, ...]


class Trouble(Exception):
    """Why the picture cannot be finished, in words for the student."""


def call(function: Callable[..., Any], *arguments: Any, gives: Shape | list[Shape] = ()) -> Any:
    """The function's result, as finite floats of the shape `gives`, or a list of such results."""
    name = f"`{getattr(function, '__name__', 'function')}`"
    try:
        result = function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))
    except OutOfTime:
        raise Trouble(f"{name} took too long on these points, so it was stopped.") from None
    except (Exception, SystemExit) as error:
        if advice := gave_up(error):
            raise Trouble(advice) from None
        detail = f": {str(error)[:200].rstrip('.')}" if str(error) else ""
        raise Trouble(f"{name} raised {type(error).__name__}{detail}.") from None
    shapes, parts = (gives, result) if isinstance(gives, list) else ([gives], [result])
    try:
        arrays = [_numbers(part, shape) for part, shape in zip(parts, shapes, strict=True)]
    except (TypeError, ValueError):
        wanted = " and ".join(f"an array of shape {s}" if s else "a number" for s in shapes)
        raise Trouble(f"{name} did not return {wanted}.") from None
    if not all(np.isfinite(array).all() for array in arrays):
        raise Trouble(f"{name} returned a value that is infinite or not a number.")
    return arrays if isinstance(gives, list) else arrays[0]


def _numbers(value: Any, shape: Shape) -> Any:
    array = np.asarray(value, float)
    if value is None or array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise ValueError
    return array.reshape(shape) if shape else array.item()


@contextmanager
def guarded() -> Iterator[None]:
    """Limits the time of the calls within, and drops what they print."""
    try:
        with (
            _muted("stdout"),
            _muted("stderr"),
            np.errstate(all="ignore"),
            cpu_limit(CLOCK_SECONDS, time.monotonic),
            cpu_limit(CPU_SECONDS),
        ):
            yield
    except OutOfTime:
        raise Trouble("This picture took too long, so it was stopped.") from None


class _Muted:
    """A stream that is deaf to one thread. JupyterLab may run a cell in another meanwhile."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self.thread: int | None = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self.thread else self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def _muted(name: str) -> Iterator[None]:
    muted = _Muted(getattr(sys, name))
    setattr(sys, name, muted)
    try:
        yield
    finally:
        muted.thread = None
        if getattr(sys, name) is muted:
            setattr(sys, name, muted.stream)
