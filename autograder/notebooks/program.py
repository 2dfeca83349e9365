"""Chooses the code to run: the instructor's set-up, the student's work, and no experiment.

The choice is made statement by statement, so it does not matter which cell a statement is in.
"""

from collections import defaultdict
from dataclasses import dataclass

from autograder.course import EXPERIMENT_TAG
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.matching import Match
from autograder.notebooks.statements import Statement, changed_names, compiles, statements

NOT_FOR_GRADING = (Role.EXPERIMENT, Role.CHECK, Role.TEST, Role.PROSE)


@dataclass(frozen=True)
class Cell:
    """A code cell as typed, magics and all. An instructor's test cell has its grade id."""

    source: str
    test_id: str | None = None
    points: float = 0.0
    only: tuple[Statement, ...] | None = None  # The statements to run, if not all.

    @property
    def statements(self) -> tuple[Statement, ...]:
        return statements(self.source) if self.only is None else self.only


@dataclass(frozen=True)
class Program:
    cells: tuple[Cell, ...]
    numbers: tuple[int | None, ...]  # For each, the submitted cell that it comes from.
    needed: frozenset[str]  # The names that the answers are made of.
    attempted: frozenset[str]
    work: frozenset[str]  # The student's statements on which the score depends.
    notes: tuple[str, ...]


@dataclass
class _Candidate:
    match: Match
    statement: Statement
    kept: bool


def choose_program(lesson: Lesson, matches: list[Match]) -> Program:
    candidates = [found for match in matches for found in _candidates(lesson, match)]
    notes = _adopt_retyped_answers(lesson, candidates)
    attempts = _attempts(lesson, candidates)
    for candidate in candidates:
        binds = candidate.statement.binds
        if candidate.statement.is_stub and (not binds or binds & attempts.keys()):
            candidate.kept = False
    needed = _keep_what_is_needed(lesson, candidates)
    notes += [
        f"`{name}` is defined in {len(versions)} ways. The last, in cell "
        f"{versions[max(versions, key=versions.__getitem__)]}, was graded."
        for name, versions in attempts.items()
        if len(versions) > 1
    ]

    kept = [candidate for candidate in candidates if candidate.kept]
    by_cell = defaultdict(list)
    for candidate in kept:
        by_cell[candidate.match.number].append(candidate.statement)
    notes += _notes_on_rescues(lesson, kept, needed)
    cells = _in_order(lesson, matches, by_cell)
    work = {c.statement.key for c in kept if c.statement.binds & needed and not c.statement.is_stub}
    return Program(
        cells=tuple(cell for cell, _ in cells),
        numbers=tuple(number for _, number in cells),
        needed=frozenset(needed),
        attempted=frozenset(attempts),
        work=frozenset(work - lesson.statement_places.keys()),
        notes=tuple(dict.fromkeys(notes)),
    )


def _candidates(lesson: Lesson, match: Match) -> list[_Candidate]:
    cell = match.cell
    if match.role is Role.WRITTEN and (cell.kind != "code" or not compiles(cell.source)):
        return []
    if cell.kind != "code":
        if match.role is Role.PROSE and cell.source.strip() in lesson.source_places:
            return []
        return [_Candidate(match, statement, False) for statement in statements(cell.source)]
    aside = match.role in (*NOT_FOR_GRADING, Role.WRITTEN) or (
        EXPERIMENT_TAG in cell.tags and match.role is not Role.ANSWER
    )
    found = []
    for statement in statements(cell.source):
        roles = {lesson.cells[i].role for i in lesson.statement_places.get(statement.key, [])}
        if Role.GIVEN in roles:
            continue
        if roles:
            kept = Role.ANSWER in roles
        else:
            is_answer = not statement.binds.isdisjoint(lesson.answer_places)
            kept = not aside or statement.is_definition or is_answer
        found.append(_Candidate(match, statement, kept))
    return found


def _attempts(lesson: Lesson, candidates: list[_Candidate]) -> dict[str, dict[str, int]]:
    """For each attempted answer, its different versions and the last cell that holds each."""
    attempts: dict[str, dict[str, int]] = defaultdict(dict)
    for candidate in candidates:
        statement = candidate.statement
        if candidate.kept and not statement.is_stub:
            for name in sorted(statement.binds & lesson.answer_places.keys()):
                if statement.key not in lesson.statement_places:
                    versions = attempts[name]
                    if statement.is_definition or not versions:
                        versions[statement.key] = candidate.match.number
    return dict(attempts)


def _adopt_retyped_answers(lesson: Lesson, candidates: list[_Candidate]) -> list[str]:
    """An answer in a text cell counts, unless there is one in a code cell: then it is a draft."""
    open_names = lesson.answer_places.keys() - _attempts(lesson, candidates).keys()
    notes = []
    for candidate in candidates:
        match, statement = candidate.match, candidate.statement
        names = statement.binds & open_names
        is_answer = statement.is_definition or match.role is Role.ANSWER
        if match.cell.kind != "code" and names and is_answer and not statement.is_stub:
            candidate.kept = True
            notes.append(f"`{min(names)}` was in a {match.cell.kind} cell, and was run as code.")
    return notes


def _keep_what_is_needed(lesson: Lesson, candidates: list[_Candidate]) -> set[str]:
    """An answer that worked in the notebook may lean on a name that an experiment sets."""
    given = {n for c in lesson.having(Role.GIVEN) for s in statements(c.source) for n in s.binds}
    binders, changers = defaultdict(list), defaultdict(list)
    for position, candidate in enumerate(candidates):
        for name in candidate.statement.binds:
            binders[name].append(position)
        for name in () if candidate.statement.is_definition else changed_names(candidate.statement):
            changers[name].append(position)
    tested = {n for c in lesson.having(Role.TEST) for s in statements(c.source) for n in s.reads}
    waiting = [(name, len(candidates)) for name in sorted(tested | lesson.answer_places.keys())]
    needed: set[str] = set()
    for name, user in waiting:
        if name in needed:
            continue
        needed.add(name)
        chosen = [position for position in binders[name] if candidates[position].kept]
        if not chosen and name not in given and name not in lesson.answer_places:
            code = [p for p in binders[name] if candidates[p].match.cell.kind == "code"]
            chosen = [position for position in code if position < user] or code or binders[name]
        if any(not candidates[position].statement.is_definition for position in chosen):
            chosen += [p for p in changers[name] if chosen[0] < p < user]
        for position in chosen:
            candidates[position].kept = True
            waiting += [(read, position) for read in sorted(candidates[position].statement.reads)]
    return needed


def _notes_on_rescues(lesson: Lesson, kept: list[_Candidate], needed: set[str]) -> list[str]:
    return [
        f"`{min(names)}` was taken from cell {match.number}, which is otherwise not run in grading."
        for match, statement in ((candidate.match, candidate.statement) for candidate in kept)
        if (names := statement.binds & needed)
        and (
            match.role in NOT_FOR_GRADING
            if match.cell.kind == "code"
            else names.isdisjoint(lesson.answer_places)
        )
    ]


def _in_order(
    lesson: Lesson, matches: list[Match], kept: dict[int, list[Statement]]
) -> list[tuple[Cell, int | None]]:
    """The student's order, with each given cell ahead of whatever follows it in the lesson."""
    given = [index for index, cell in enumerate(lesson.cells) if cell.role is Role.GIVEN]
    first_answer = min(lesson.answer_places.values(), default=len(lesson.cells))
    cells: list[tuple[Cell, int | None]] = []

    def give(up_to: int) -> None:
        while given and given[0] <= up_to:
            cells.append((Cell(lesson.cells[given.pop(0)].source), None))

    give(first_answer)
    for match in matches:
        give(match.after)
        if match.number in kept:
            cells.append((Cell(match.cell.source, only=tuple(kept[match.number])), match.number))
    give(len(lesson.cells))
    tests = lesson.having(Role.TEST)
    return cells + [(Cell(test.source, test.grade_id, test.points), None) for test in tests]
