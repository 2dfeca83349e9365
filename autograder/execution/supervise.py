"""Takes one job through its steps. After a crash it starts again, without the step to blame."""

import builtins
import json
from typing import Any

from autograder.execution.conversation import Broken, Conversation, Ungradable, converse
from autograder.execution.jobs import CellResult, Job, Kit, Outcome, StatementError
from autograder.execution.launch import Slot
from autograder.execution.watchdog import EXCESSES
from course_lib.checking import observe, plain

MOST_RESTARTS = 50
MOST_ERRORS = 100
LONGEST_MESSAGE = 300
# One endless function, called from many cells, is not waited for in full each time.
PATIENT_TIMEOUTS, IMPATIENT_SHARE = 2, 0.2
IMPORT_SECONDS = 30.0


class Supervisor:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.encoded_tasks = {name: plain.dumps(task).encode() for name, task in kit.tasks.items()}

    def run(self, slot: Slot, job: Job) -> Outcome:
        progress = _Progress(self, job)
        try:
            for _ in range(MOST_RESTARTS):
                with converse(slot, self.kit.limits) as guest:
                    if progress.advance(guest):
                        return progress.outcome()
            raise Ungradable(f"The notebook stopped Python {MOST_RESTARTS} times.")
        except Ungradable as error:
            return Outcome(job.id, failure=str(error))


class _Progress:
    """What is known of a job so far, across restarts."""

    def __init__(self, supervisor: Supervisor, job: Job) -> None:
        self._kit, self._tasks, self._job = supervisor.kit, supervisor.encoded_tasks, job
        self._plan: list[dict[str, Any]] = []
        # By a statement's place in the plan, or by a test cell's id.
        self._replies: dict[int | str, dict[str, Any]] = {}
        self._dropped: list[int | str] = []
        self._observations: dict[str, Any] = {}
        self._suspects: set[int | str] = set()
        self._timeouts = 0

    def advance(self, guest: Conversation) -> bool:
        """Whether the job is finished.

        Each thing is sent only when its turn comes. So a statement's error cannot quote a hidden
        case, and no message that is kept can quote a hidden test.
        """
        phases = (self._make_plan, self._run_statements, self._run_tasks, self._run_tests)
        return all(phase(guest) for phase in phases)

    def _is_guilty(self, step: int | str, broken: Broken) -> bool:
        """A step gets the benefit of the doubt once."""
        guilty = not broken.doubtful or step in self._suspects
        self._suspects.add(step)
        return guilty

    def _make_plan(self, guest: Conversation) -> bool:
        cells = [(n, cell.source) for n, cell in enumerate(self._job.cells) if cell.test_id is None]
        has_tests = len(cells) < len(self._job.cells)
        request = {"cells": cells, "skip": self._dropped, "has_tests": has_tests}
        guest.allow(IMPORT_SECONDS)
        guest.send(json.dumps(request).encode())
        try:
            self._plan = guest.receive(list)
        except Broken as broken:
            if self._is_guilty("the plan", broken):
                raise Ungradable(f"Merely reading the notebook's code {broken.reason}.") from None
            return False
        return True

    def _run_statements(self, guest: Conversation) -> bool:
        for number, step in enumerate(self._plan):
            if number not in self._dropped:
                guest.allow(self._seconds_for(number, step))
                if not self._take_reply(guest, number):
                    return False
        return True

    def _seconds_for(self, number: int, step: dict[str, Any]) -> float:
        seconds = self._kit.limits.statement_seconds
        if step["imports"]:
            return max(seconds, IMPORT_SECONDS)
        patient = number in self._replies or self._timeouts < PATIENT_TIMEOUTS
        return seconds if patient else seconds * IMPATIENT_SHARE

    def _run_tests(self, guest: Conversation) -> bool:
        # After a restart they all run again, since one may use a name that another sets.
        for number, cell in enumerate(self._job.cells):
            if cell.test_id is not None and cell.test_id not in self._dropped:
                guest.allow(self._kit.limits.statement_seconds)
                guest.send(b"test " + json.dumps([number, cell.source]).encode())
                if not self._take_reply(guest, cell.test_id):
                    return False
        return True

    def _take_reply(self, guest: Conversation, step: int | str) -> bool:
        """Whether the process can go on."""
        try:
            reply = guest.receive(dict)
            if excess := EXCESSES.get(str(reply.get("left"))):
                raise Broken(excess)
        except Broken as broken:
            if self._is_guilty(step, broken):
                self._timeouts += "CPU time" in broken.reason
                self._replies[step] = {"error": f"It {broken.reason}.", "stopped": True}
                self._dropped.append(step)
            return False
        self._replies[step] = _trimmed(reply)
        return True

    def _run_tasks(self, guest: Conversation) -> bool:
        for name, task in self._tasks.items():
            if name in self._observations:
                continue
            # The task's own, gentler limit comes first, and keeps what was seen until then.
            guest.allow(1.25 * self._kit.tasks[name]["seconds"] + 1)
            try:
                guest.send(b"task " + task)
                observation, state = guest.receive(dict), guest.receive(dict)
                if state.get("left") in ("disk", "threads"):
                    raise Broken(EXCESSES[state["left"]])
            except Broken as broken:
                if not self._is_guilty(name, broken):
                    return False
                observation = observe.stopped(f"Your answer {broken.reason}.")
                state = {"restart": True}
            self._observations[name] = observation
            if state.get("left") is not None or state.get("restart") is True:
                return False
        return True

    def outcome(self) -> Outcome:
        tests = {
            cell.test_id: cell_result(self._replies[cell.test_id], cell.points)
            for cell in self._job.cells
            if cell.test_id is not None
        }
        errors = [
            StatementError(step["cell"], step["line"], error, tuple(step["names"]))
            for number, step in enumerate(self._plan)
            if (error := self._replies[number].get("error"))
        ]
        return Outcome(self._job.id, self._observations, tests, tuple(errors[:MOST_ERRORS]))


def _trimmed(reply: dict[str, Any]) -> dict[str, Any]:
    if "error" in reply:
        text = str(reply["error"])[:LONGEST_MESSAGE]
        return {"error": text.encode(errors="replace").decode()}
    value = reply.get("value")
    return {"value": value if isinstance(value, bool | float) else None}


def cell_result(reply: dict[str, Any], points: float) -> CellResult:
    """A test cell earns points only by saying so: with True, or with a number in range."""
    if "stopped" in reply:
        return CellResult(0.0, reply["error"])
    if "error" in reply:
        # The rest of an error's text may quote a hidden test.
        kind = reply["error"].partition(":")[0]
        return CellResult(
            0.0, f"The test raised {kind if hasattr(builtins, kind) else 'an error'}."
        )
    value = reply["value"]
    if value is None:
        return CellResult(0.0, "The test ended with neither a passed assertion nor a score.")
    if isinstance(value, bool):
        return CellResult(points) if value else CellResult(0.0, "The test's result is False.")
    if not 0 <= value <= points:
        return CellResult(0.0, f"The test's result is not a score from 0 to {points:g}.")
    return CellResult(value, "" if value == points else "The test gave part of its points.")
