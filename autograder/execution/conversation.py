"""The grader's end of the pipes to one guest process. Nothing that comes back is trusted."""

import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from autograder.errors import CourseError
from autograder.execution.jobs import Limit, Limits
from autograder.execution.launch import Child, Slot
from autograder.execution.watchdog import Allowance, Watchdog
from course_lib.checking import plain

LONGEST_REPLY = 32 << 20


class CannotStart(CourseError):
    """No student code has run: the fault is the machine's or the course's."""

    def __init__(self, complaint: str) -> None:
        super().__init__(complaint)
        self.complaint = complaint

    def __str__(self) -> str:
        return f"Python could not be prepared for student code: {self.complaint}"


class Ungradable(Exception):
    """This job needs a person's review."""


class Broken(Exception):
    """The process is of no more use. If `doubtful`, the current step may not be to blame."""

    def __init__(self, reason: str, doubtful: bool = False, limit: Limit | None = None) -> None:
        self.reason, self.doubtful, self.limit = reason, doubtful, limit


class Conversation:
    def __init__(self, child: Child, watchdog: Watchdog) -> None:
        self._child, self._watchdog = child, watchdog

    def allow(self, seconds: float) -> None:
        """Begin a step, with so much CPU time."""
        self._watchdog.step = Allowance(seconds)

    def send(self, line: bytes) -> None:
        # If the process is dead, `receive` will say why.
        with suppress(OSError):
            self._child.requests.write(line + b"\n")
            self._child.requests.flush()

    def receive(self, kind: type) -> Any:
        line = self._child.replies.readline(LONGEST_REPLY)
        if len(line) == LONGEST_REPLY:
            raise Broken("gave a result that is far too large")
        if not line.endswith(b"\n"):
            raise self._cause_of_death()
        try:
            reply = plain.loads(line)
        except Exception:
            reply = None
        if not isinstance(reply, kind):
            raise Broken("gave a result that cannot be read")
        return reply

    def _cause_of_death(self) -> Broken:
        watchdog = self._watchdog
        watchdog.wait()
        status = self._child.end()
        if watchdog.passed is Limit.WAITING:
            waited = Limit.WAITING.value.format(seconds=watchdog.limits.wall_seconds)
            raise Ungradable(f"The notebook {waited}: it is stuck, or the machine is.")
        if watchdog.passed and watchdog.culprit:
            reason = watchdog.passed.value.format(seconds=watchdog.culprit.seconds)
            return Broken(reason, watchdog.culprit is not watchdog.step, watchdog.passed)
        if status >= 0:
            return Broken("made Python exit")
        # Linux kills a process when the whole machine is short of memory, and so may a person.
        return Broken(f"crashed Python ({signal.strsignal(-status)})", doubtful=status == -9)


@contextmanager
def converse(slot: Slot, limits: Limits) -> Iterator[Conversation]:
    """A fresh process in a fresh scratch folder. It is dead when the block ends."""
    with slot.workplace():
        child, watchdog = slot.start(), None
        try:
            if not (greeting := child.replies.readline()):
                raise CannotStart(slot.complaint())
            watchdog = Watchdog(json.loads(greeting), slot.scratch, limits)
            yield Conversation(child, watchdog)
        finally:
            if watchdog:
                watchdog.stop()
            for close in (child.end, child.requests.close, child.replies.close):
                with suppress(OSError):
                    close()
