"""The hard limits, enforced from outside the student's process."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.execution.guest.leftovers import MOST_THREADS, overfull
from autograder.execution.jobs import Limit, Limits

TICK_SECONDS = 0.05
# A longer gap between two looks means that the grader itself stood still.
LONGEST_TICK_SECONDS = 1.0
BUSY_MACHINE_FACTOR = 10


@dataclass
class Allowance:
    """What one step may use, and has used."""

    seconds: float
    cpu: float = 0.0
    wall: float = 0.0


class Watchdog:
    """Kills the process when its current step passes a limit, and keeps which."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._process, self._scratch, self.limits = psutil.Process(pid), scratch, limits
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.step = Allowance(limits.statement_seconds)
        self.passed: Limit | None = None
        # The step that passed the limit. It may have ended just before the kill.
        self.culprit: Allowance | None = None
        self._cpu = self._cpu_seconds()
        self._thread.start()

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def wait(self) -> None:
        """Until the process has ended, by itself or at a limit."""
        self._thread.join()

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def _watch(self) -> None:
        try:
            with suppress(psutil.Error):
                self._until_end_or_limit()
        finally:
            # Nothing may run unwatched, such as the threads of a process whose first one has ended.
            with suppress(psutil.Error):
                self._process.kill()

    def _until_end_or_limit(self) -> None:
        wall = time.monotonic()
        while not self._done.wait(TICK_SECONDS) and self._process.status() != psutil.STATUS_ZOMBIE:
            step, cpu, now = self.step, self._cpu_seconds(), time.monotonic()
            step.cpu += min(cpu - self._cpu, LONGEST_TICK_SECONDS)
            step.wall += min(now - wall, LONGEST_TICK_SECONDS)
            self._cpu, wall = cpu, now
            if limit := self._passed_limit(step):
                self.passed, self.culprit = limit, step
                return

    def _passed_limit(self, step: Allowance) -> Limit | None:
        if step.cpu > step.seconds:
            return Limit.TIME
        if self._process.memory_info().rss > self.limits.memory_bytes:
            return Limit.MEMORY
        if self._process.num_threads() > MOST_THREADS:
            return Limit.THREADS
        if overfull(self._scratch, self.limits.scratch_bytes):
            return Limit.DISK
        if step.wall > self.limits.wall_seconds + BUSY_MACHINE_FACTOR * step.cpu:
            return Limit.WAITING
        return None
