"""What each student handed in for a lesson, as far as it can be compared."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from joblib import Parallel, delayed

from autograder.grading.results import Result
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.statements import statements
from autograder.submissions.choice import choose
from autograder.submissions.survey import Submission

# nbgrader takes these lines out of every release, so they can only come from the solutions.
MARKER = re.compile("(?:###|===) (?:BEGIN|END) SOLUTION")
BATCH = 100


@dataclass(frozen=True)
class Work:
    """A group's work is one. Each dictionary goes by the name of an exercise or a question."""

    who: str
    code: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    # The cells that hold a marker line.
    marked: dict[str, str] = field(default_factory=dict)
    # Wrong numbers that no named mistake explains: their fingerprint, and the check's sentence.
    wrong: dict[str, tuple[tuple[int, ...], str]] = field(default_factory=dict)


def read_work(lesson: Lesson, handed_in: list[tuple[Result, Submission]]) -> Iterator[Work]:
    batches = [handed_in[start : start + BATCH] for start in range(0, len(handed_in), BATCH)]
    parallel = Parallel(n_jobs=-1 if len(batches) > 5 else 1, return_as="generator")
    for batch in parallel(delayed(_read_batch)(lesson, batch) for batch in batches):
        yield from batch


def published_work(lesson: Lesson) -> Work:
    """The lesson's own answers."""
    cells = {cell.grade_id: cell for cell in lesson.cells if cell.flags.get("solution")}
    code = _definitions(lesson, (cell.source for cell in cells.values() if cell.kind == "code"))
    written = {name: cell.solution for name, cell in cells.items() if cell.kind != "code"}
    return Work("The published answer", code, written)


def starter_code(lesson: Lesson) -> dict[str, str]:
    """What the handout has of each answer, where that is more than a header."""
    return _definitions(lesson, (cell.released for cell in lesson.having(Role.ANSWER)))


def _read_batch(lesson: Lesson, batch: list[tuple[Result, Submission]]) -> list[Work]:
    return [_work(lesson, *pair) for pair in batch]


def _work(lesson: Lesson, result: Result, submission: Submission) -> Work:
    name = result.group or result.student_name
    who = f"{name} ({result.holder})" if name and name != result.holder else result.holder
    rebuilt = choose(lesson, submission).rebuilt
    if rebuilt is None:
        return Work(who)
    code = _definitions(lesson, (cell.source for cell in rebuilt.program.cells))
    written = {lesson.cells[place].grade_id: cell.source for place, cell in rebuilt.written.items()}
    marked = {
        lesson.cells[max(place, 0)].grade_id or f"cell {place + 1}": cell.source
        for cells in (rebuilt.extras, rebuilt.copies, {p: [c] for p, c in rebuilt.written.items()})
        for place, found in cells.items()
        for cell in found
        if MARKER.search(cell.source)
    }
    return Work(who, code, written, marked, dict(_wrong_numbers(result)))


def _definitions(lesson: Lesson, sources: Iterable[str]) -> dict[str, str]:
    return {
        name: statement.python.strip("\n")
        for source in sources
        for statement in statements(source)
        if not statement.is_stub
        for name in statement.binds & lesson.answer_places.keys()
    }


def _wrong_numbers(result: Result) -> Iterator[tuple[str, tuple[tuple[int, ...], str]]]:
    for name, exercise in result.exercises.items():
        diagnosis = exercise.diagnosis or {}
        if exercise.mistakes or diagnosis.get("waits_for"):
            continue
        faults = [f for example in diagnosis.get("examples", []) for f in example["faults"]]
        if telling := [fault for fault in faults if fault.get("fingerprint")]:
            yield name, (tuple(fault["fingerprint"] for fault in telling), telling[0]["text"])
