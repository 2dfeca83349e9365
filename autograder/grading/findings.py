"""Reads one run of a notebook: each exercise's result, what is in doubt, and what to note."""

import builtins
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.execution.jobs import CellResult, Outcome, StatementError
from autograder.grading.doubts import (
    LACKS,
    Doubt,
    Loss,
    doubt_about,
    doubt_about_helper,
    set_up_failure,
)
from autograder.grading.exercise_result import ExerciseResult
from autograder.notebooks.lesson import Lesson, LessonCell, Role
from autograder.notebooks.notebook import text
from autograder.notebooks.program import Program
from autograder.notebooks.statements import Statement, statements
from course_lib.checking.key import Key
from course_lib.checking.report import Report

MOST_ERROR_NOTES = 5


@dataclass
class Findings:
    results: dict[str, ExerciseResult] = field(default_factory=dict)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # For the instructor.
    was_repaired: bool = False

    @property
    def has_losses(self) -> bool:
        return any(result.score < result.max_score for result in self.results.values())

    def update(self, other: "Findings") -> None:
        self.doubts = {
            n: d for n, d in self.doubts.items() if n not in other.results
        } | other.doubts
        self.results |= other.results
        self.notes += other.notes
        self.remarks += other.remarks

    def improve(self, other: "Findings") -> None:
        better = {n: r for n, r in other.results.items() if r.score > self.results[n].score}
        self.update(Findings(better, {n: d for n, d in other.doubts.items() if n in better}))


def findings_of(
    lesson: Lesson,
    keys: dict[str, Key],
    program: Program,
    outcome: Outcome,
    reports: dict[str, Report],
    saved_shares: dict[str, float],
    is_preview: bool,
) -> Findings:
    own = [error for error in outcome.errors if program.cells[error.cell].number]
    lessons = [error for error in outcome.errors if not program.cells[error.cell].number]
    lessons += [
        StatementError(number, statement, test.message)
        for number, cell in enumerate(program.cells)
        if (test := outcome.tests.get(cell.test_id or "")) and test.kind in LACKS
        for statement in _failed(cell.source, test)
    ]
    set_up = set_up_failure(lesson, lessons)
    found = Findings(
        notes=_error_notes(program, own)[:MOST_ERROR_NOTES],
        remarks=[set_up.advice] if set_up else [],
        was_repaired=any(error.kind == "Undone" for error in own),
    )
    for cell in lesson.having(Role.CHECK, Role.TEST):
        if cell.name not in program.needs:
            continue
        if cell.role is Role.CHECK and cell.name not in keys:
            feedback = f"{cell.name}: optional, so grading does not run it."
            attempted = cell.name in program.attempted
            found.results[cell.name] = ExerciseResult(cell.name, 0.0, 0.0, feedback, attempted)
            continue
        if cell.role is Role.CHECK:
            observation = outcome.observations.get(cell.name)
            result, loss = _checked(keys[cell.name], reports[cell.name], observation, own)
        elif is_preview and not outcome.tests[cell.grade_id].is_decided:
            continue  # All that it asserts is hidden.
        else:
            result, loss = _tested(cell, outcome.tests[cell.grade_id])
        found.results[cell.name] = result
        is_unwritten = loss.raised == {"NotImplementedError"} and not loss.waits_for
        if result.score == result.max_score or is_unwritten:
            continue
        saved = saved_shares.get(cell.name, 0.0)
        if doubt := set_up or doubt_about(loss, program.needs[cell.name], own, saved):
            found.doubts[cell.name] = doubt
        elif loss.waits_for and not is_preview:
            found.doubts[cell.name] = doubt_about_helper(loss)
        elif saved == 1 and loss.fails_in_view and cell.role is Role.CHECK:
            found.remarks.append(
                f"`{cell.name}` passed its saved check, but is wrong as handed in."
            )
    return found


def _checked(
    key: Key, report: Report, observation: Any, errors: list[StatementError]
) -> tuple[ExerciseResult, Loss]:
    raised = _raised(observation)
    failures = [e.message for e in errors if e.message and key.name in e.statement.binds]
    if failures and not report.attempted:
        why = f"Its definition could not be run. {failures[-1]}"
        report = replace(report, attempted=True, messages=[why])
    diagnosis = report.data()
    result = ExerciseResult(
        *(key.name, report.score, report.max_score, text(report.text()), report.attempted),
        mistakes=tuple(report.mistakes),
        section=report.section,
        diagnosis=_writable(diagnosis),
    )
    hidden = [example["hidden"] for example in diagnosis["examples"]]
    in_view = sum(not case.hidden for case in key.cases)
    return result, Loss(
        key.name,
        report.share,
        raised=frozenset(filter(None, raised)),
        raised_in_view=frozenset(filter(None, raised[:in_view])),
        fails_in_view=not (hidden and all(hidden)),
        is_explained=bool(report.mistakes),
        waits_for=report.waits_for[0] if report.undecided else "",
    )


def _raised(observation: Any) -> list[str]:
    """For each case in turn, the kind of error that it met, or an empty string."""
    match observation:
        case {"missing": True}:
            return ["NameError"]
        case {"stopped": _}:
            return ["crash or limit"]
        case {"calls": list(calls)}:
            return [*map(_error_kind, calls), *["time limit"] * ("out_of_time" in observation)]
    return []


def _error_kind(call: Any) -> str:
    match call:
        # Student code chooses this name, and a reason for review may repeat it.
        case {"error": {"type": str(kind)}} if kind.endswith("Error") and hasattr(builtins, kind):
            return kind
    return ""


def _tested(cell: LessonCell, test: CellResult) -> tuple[ExerciseResult, Loss]:
    heading = f"{cell.name}: {test.score:g} of {cell.points:g} point{'s' * (cell.points != 1)}."
    result = ExerciseResult(
        cell.name, test.score, cell.points, text(f"{heading}\n{test.message}".strip())
    )
    failed = [each.key for each in _failed(cell.source, test)]
    in_view = any(each.key in failed for each in statements(cell.released))
    raised = frozenset(filter(None, [test.kind]))
    share = test.score / cell.points if cell.points else 0.0
    return result, Loss(cell.name, share, raised, raised if in_view else frozenset(), in_view)


def _failed(source: str, test: CellResult) -> list[Statement]:
    """The statement of a test cell that raised, if one did."""
    return [each for each in statements(source) if each.line <= test.line][-1:]


def _writable(data: Any) -> Any:
    """Student code can put half a character in a message, which UTF-8 has no bytes for."""
    if isinstance(data, dict):
        return {name: _writable(value) for name, value in data.items()}
    if isinstance(data, list):
        return [_writable(value) for value in data]
    return text(data) if isinstance(data, str) else data


def _error_notes(program: Program, errors: list[StatementError]) -> list[str]:
    """Scratch work that leans on an experiment fails in grading, and that is no news."""
    needed = {statement for needs in program.needs.values() for statement in needs.statements}
    return [
        f"Cell {program.cells[error.cell].number}, line {error.statement.line}, failed: "
        f"{text(error.message)}"
        for error in errors
        if error.message
        and (error.statement in needed or not (error.kind == "NameError" or error.missing))
    ]
