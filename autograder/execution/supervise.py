"""Takes one job through its steps. After a crash it starts again, without the step to blame."""

import builtins
import json
import re
from typing import Any

from autograder.execution.conversation import Broken, Conversation, Ungradable, converse
from autograder.execution.jobs import CellResult, Job, Limit, Outcome, SharedInputs, StatementError
from autograder.execution.launch import Slot
from autograder.notebooks.statements import Statement
from course_lib.checking import observe, plain

MOST_RESTARTS = 50
MOST_ERRORS = 100
LONGEST_MESSAGE = 300
# One endless function, called from many cells, is not waited for in full each time.
PATIENT_TIMEOUTS, IMPATIENT_SHARE = 2, 0.2
IMPORT_SECONDS = 30.0
HAS_IMPORT = re.compile(r"\bimport ")


class Supervisor:
    def __init__(self, shared: SharedInputs) -> None:
        self.shared = shared
        self.encoded_tasks = _encoded(shared.tasks)

    def run(self, slot: Slot, job: Job) -> Outcome:
        progress = _Progress(self, job)
        try:
            for _ in range(MOST_RESTARTS):
                with converse(slot, self.shared.limits) as guest:
                    if progress.advance(guest):
                        return progress.outcome()
            raise Ungradable(f"The notebook stopped Python {MOST_RESTARTS} times.")
        except Ungradable as error:
            return Outcome(job.id, failure=str(error))


class _Progress:
    """What is known of a job so far, across restarts."""

    def __init__(self, supervisor: Supervisor, job: Job) -> None:
        self._shared, self._job = supervisor.shared, job
        self._tasks = supervisor.encoded_tasks if job.tasks is None else _encoded(job.tasks)
        self._plan = [
            (number, statement)
            for number, cell in enumerate(job.cells)
            if cell.test_id is None
            for statement in cell.statements
        ]
        # By a statement's place in the plan, or by a test cell's id.
        self._replies: dict[int | str, dict[str, Any]] = {
            step: {"error": statement.error, "kind": "SyntaxError"}
            for step, (_, statement) in enumerate(self._plan)
            if statement.error
        }
        self._dropped = set(self._replies)
        self._observations: dict[str, Any] = {}
        self._suspects: set[int | str] = set()
        self._timeouts = 0

    def advance(self, guest: Conversation) -> bool:
        """Whether the job is finished.

        Each thing is sent only when its turn comes. So a statement's error cannot quote a hidden
        case, and no message that is kept can quote a hidden test.
        """
        phases = (self._run_statements, self._run_tasks, self._run_tests)
        return all(phase(guest) for phase in phases)

    def _is_guilty(self, step: int | str, broken: Broken) -> bool:
        """A step gets the benefit of the doubt once."""
        guilty = not broken.doubtful or step in self._suspects
        self._suspects.add(step)
        return guilty

    def _run_statements(self, guest: Conversation) -> bool:
        due = {step: pair for step, pair in enumerate(self._plan) if step not in self._dropped}
        request = {
            "statements": [(cell, each.line, each.python) for cell, each in due.values()],
            "repairs": self._job.repairs,
            "has_tests": any(cell.test_id is not None for cell in self._job.cells),
        }
        guest.allow(IMPORT_SECONDS)
        guest.send(json.dumps(request).encode())
        for step, (_, statement) in due.items():
            guest.allow(self._seconds_for(step, statement))
            if not self._take_reply(guest, step):
                return False
        return True

    def _seconds_for(self, number: int, statement: Statement) -> float:
        seconds = self._shared.limits.statement_seconds
        if statement.is_definition and HAS_IMPORT.search(statement.python):
            return max(seconds, IMPORT_SECONDS)
        patient = number in self._replies or self._timeouts < PATIENT_TIMEOUTS
        return seconds if patient else seconds * IMPATIENT_SHARE

    def _run_tests(self, guest: Conversation) -> bool:
        # After a restart they all run again, since one may use a name that another sets.
        for number, cell in enumerate(self._job.cells):
            if cell.test_id is not None and cell.test_id not in self._dropped:
                guest.allow(self._shared.limits.statement_seconds)
                code = [(statement.line, statement.python) for statement in cell.statements]
                guest.send(b"test " + json.dumps([number, code]).encode())
                if not self._take_reply(guest, cell.test_id):
                    return False
        return True

    def _take_reply(self, guest: Conversation, step: int | str) -> bool:
        """Whether the process can go on."""
        try:
            reply = guest.receive(dict)
            if limit := _left_behind(reply):
                raise Broken(limit.value, limit=limit)
        except Broken as broken:
            if self._is_guilty(step, broken):
                self._timeouts += broken.limit is Limit.TIME
                self._replies[step] = {"error": f"It {broken.reason}.", "limit": broken.limit}
                self._dropped.add(step)
            return False
        self._replies[step] = _trimmed(reply)
        return True

    def _run_tasks(self, guest: Conversation) -> bool:
        for name, (seconds, task) in self._tasks.items():
            if name in self._observations:
                continue
            # The task's own, gentler limit comes first, and keeps what was seen until then.
            guest.allow(1.25 * seconds + 1)
            try:
                guest.send(b"task " + task)
                observation, state = guest.receive(dict), guest.receive(dict)
                if (limit := _left_behind(state)) and limit is not Limit.MEMORY:
                    raise Broken(limit.value)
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
            StatementError(
                *(*self._plan[step], reply.get("error", ""), reply.get("kind", "")),
                missing=reply.get("missing", ""),
                limit=reply.get("limit"),
            )
            for step in range(len(self._plan))
            if (reply := self._replies[step]).keys() & {"error", "missing"}
        ]
        return Outcome(self._job.id, self._observations, tests, tuple(errors[:MOST_ERRORS]))


def _encoded(tasks: dict[str, Any]) -> dict[str, tuple[float, bytes]]:
    return {name: (task["seconds"], plain.dumps(task).encode()) for name, task in tasks.items()}


def _left_behind(reply: dict[str, Any]) -> Limit | None:
    name = reply.get("left")
    return Limit[name] if name in ("MEMORY", "THREADS", "DISK") else None


def _trimmed(reply: dict[str, Any]) -> dict[str, Any]:
    value, line = reply.get("value"), reply.get("line")
    return {
        "value": value if isinstance(value, bool | float) else None,
        "line": line if isinstance(line, int) else 0,
    } | {
        name: str(reply[name])[:LONGEST_MESSAGE].encode(errors="replace").decode()
        for name in ("error", "kind", "missing")
        if reply.get(name)
    }


def cell_result(reply: dict[str, Any], points: float) -> CellResult:
    """A test cell earns points only by saying so: with True, or with a number in range."""
    if "limit" in reply:
        return CellResult(0.0, reply["error"])
    if "error" in reply:
        # The rest of an error's text may quote a hidden test.
        kind = reply["kind"] if hasattr(builtins, reply.get("kind", "")) else ""
        return CellResult(0.0, f"The test raised {kind or 'an error'}.", kind, reply["line"])
    value = reply["value"]
    if value is None:
        message = "The test ended with neither a passed assertion nor a score."
        return CellResult(0.0, message, is_decided=False)
    if isinstance(value, bool):
        return CellResult(points) if value else CellResult(0.0, "The test's result is False.")
    if not 0 <= value <= points:
        return CellResult(0.0, f"The test's result is not a score from 0 to {points:g}.")
    return CellResult(value, "" if value == points else "The test gave part of its points.")
