"""Chooses the code to run, so that each exercise meets the names that the score card met.

That is the instructor's set-up, the student's work above the card, and of the experiments only
what an answer depends on. The choice is made statement by statement, so it does not matter which
cell a statement is in.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate

from autograder.course import EXPERIMENT_TAG
from autograder.notebooks.lesson import CARD, Lesson, Role
from autograder.notebooks.matching import Match
from autograder.notebooks.needs import Candidate, Needs, Tracer
from autograder.notebooks.notebook import MAX_CODE_CHARACTERS
from autograder.notebooks.statements import Statement, compiles, statements

NOT_FOR_GRADING = (Role.EXPERIMENT, Role.CHECK, Role.TEST, Role.PROSE)


@dataclass(frozen=True)
class Cell:
    """A code cell as typed, magics and all. An instructor's test cell has its grade id."""

    source: str
    test_id: str | None = None
    points: float = 0.0
    only: tuple[Statement, ...] | None = None  # The statements to run, if not all.
    number: int | None = None  # Its position in the submitted notebook. None for the lesson's.

    @property
    def statements(self) -> tuple[Statement, ...]:
        return statements(self.source) if self.only is None else self.only


@dataclass(frozen=True)
class Program:
    cells: tuple[Cell, ...]
    needs: dict[str, Needs]  # By the name of each exercise or test that it is run for.
    attempted: frozenset[str]
    work: frozenset[str]  # The student's statements on which the score depends.
    notes: tuple[str, ...]


def choose_programs(lesson: Lesson, matches: list[Match]) -> list[Program]:
    """One for all exercises, and then one for those that another score card saw otherwise."""
    points: Counter[str] = Counter()
    for cell in lesson.having(Role.CHECK, Role.TEST):
        points[lesson.cards[cell.name]] += round(cell.points)
    first, *others = [card for card, _ in points.most_common()] or [""]
    programs = [main := _choose(lesson, matches, first)]
    for card in others:
        program = _choose(lesson, matches, card)
        if needs := {
            name: found
            for name, found in program.needs.items()
            if lesson.cards[name] == card and found.statements != main.needs[name].statements
        }:
            programs.append(replace(program, needs=needs))
    return programs


def _choose(lesson: Lesson, matches: list[Match], card_key: str) -> Program:
    # Text is searched for code only up to the limit on code itself.
    text_so_far = accumulate(len(m.cell.source) * (m.cell.kind != "code") for m in matches)
    overwritten: set[str] = set()
    candidates = [
        found
        for match, length in zip(matches, text_so_far, strict=True)
        if match.cell.kind == "code" or length <= MAX_CODE_CHARACTERS
        for found in _candidates(lesson, match, overwritten)
    ]
    notes = _adopt_retyped_answers(lesson, candidates)
    attempts = _attempts(lesson, candidates)
    candidates = [
        candidate
        for candidate in candidates
        if not candidate.statement.is_stub or candidate.statement.binds - attempts.keys()
    ]
    card = _card_position(lesson, candidates, card_key)
    above = _attempts(lesson, candidates[:card])
    for candidate in candidates[card:]:
        candidate.kept = False
    tracer = Tracer(candidates, card, lesson.given_names)
    needs = {
        cell.name: tracer.trace(lesson.names_tested(cell))
        for cell in lesson.having(Role.CHECK, Role.TEST)
    }
    # An answer that a person marks is tested by no cell.
    tested = {name for found in needs.values() for name in found.names}
    needed = tested | tracer.trace(lesson.answer_places.keys() - tested).names
    notes += [
        f"`{name}` is defined in {len(versions)} ways. The last, in cell "
        f"{max(versions.values())}, was graded."
        for name, versions in (attempts | above).items()
        if len(versions) > 1
    ]
    notes += _notes_on_places(lesson, candidates, card, needed)

    kept = [candidate for candidate in candidates if candidate.kept]
    work = {c.statement.key for c in kept if c.is_own and c.statement.binds & needed}
    return Program(
        _in_order(lesson, matches, kept),
        needs,
        attempted=frozenset(attempts),
        work=frozenset(work),
        notes=tuple(dict.fromkeys(notes)),
    )


def _candidates(lesson: Lesson, match: Match, overwritten: set[str]) -> list[Candidate]:
    """`overwritten` collects the names whose latest value is the student's."""
    cell = match.cell
    if match.role is Role.WRITTEN and (cell.kind != "code" or not compiles(cell.source)):
        return []
    if cell.kind != "code":
        is_lessons = cell.is_untouched or cell.source.strip() in lesson.source_places
        if is_lessons and match.role in (Role.PROSE, None):
            return []
        typed = statements(cell.source)
        return [Candidate(match, each, True, False) for each in typed if each.binds]
    aside = match.role in (*NOT_FOR_GRADING, Role.WRITTEN) or (
        EXPERIMENT_TAG in cell.tags and match.role is not Role.ANSWER
    )
    found = []
    for statement in statements(cell.source):
        roles = {lesson.cells[i].role for i in lesson.statement_places.get(statement.key, [])}
        if Role.GIVEN in roles:
            # The set-up runs anyway. A copy matters only where it puts a name back.
            if statement.binds & overwritten and statement.binds.isdisjoint(lesson.answer_places):
                found.append(Candidate(match, statement, is_own=False, kept=True))
            overwritten -= statement.binds
            continue
        is_own = not (roles or cell.is_untouched or statement.is_stub)
        overwritten.update(statement.binds if is_own else ())
        is_answer = not statement.binds.isdisjoint(lesson.answer_places)
        kept = not aside or statement.is_definition or is_answer
        found.append(Candidate(match, statement, is_own, kept if is_own else Role.ANSWER in roles))
    return found


def _card_position(lesson: Lesson, candidates: list[Candidate], key: str) -> int:
    """Without a card, it is below the last check and the last definition of an answer."""
    other_cards = set(lesson.cards.values()) - {key}
    cards: list[int] = []
    ends: list[int] = []
    for position, candidate in enumerate(candidates):
        statement = candidate.statement
        places = lesson.statement_places.get(statement.key, [])
        if not candidate.is_code:
            continue
        if CARD in statement.reads and not statement.is_definition:
            if key and statement.key not in other_cards:
                cards.append(position)
        elif any(lesson.cells[place].is_autograded for place in places) or (
            ends and statement.is_definition and _answers(lesson, candidate, imports=False)
        ):
            ends.append(position + 1)
    position = (cards or ends or [len(candidates)])[-1]
    # A card that was moved above all the work says nothing about it.
    return position if _attempts(lesson, candidates[:position]) else len(candidates)


def _answers(lesson: Lesson, candidate: Candidate, imports: bool = True) -> list[str]:
    """The answers that a statement is an attempt at."""
    if candidate.kept and candidate.is_own and (imports or not candidate.statement.is_import):
        return sorted(candidate.statement.binds & lesson.answer_places.keys())
    return []


def _attempts(lesson: Lesson, candidates: list[Candidate]) -> dict[str, dict[str, int]]:
    """For each attempted answer, its different versions and the last cell that holds each."""
    attempts: dict[str, dict[str, int]] = defaultdict(dict)
    for candidate in candidates:
        for name in _answers(lesson, candidate):
            if candidate.statement.is_definition or not attempts[name]:
                attempts[name][candidate.statement.key] = candidate.match.number
    return dict(attempts)


def _adopt_retyped_answers(lesson: Lesson, candidates: list[Candidate]) -> list[str]:
    """An answer in a text cell counts, unless there is one in a code cell: then it is a draft."""
    open_names = lesson.answer_places.keys() - _attempts(lesson, candidates).keys()
    notes = []
    for candidate in [candidate for candidate in candidates if not candidate.is_code]:
        match, statement = candidate.match, candidate.statement
        is_answer = statement.is_definition or match.role is Role.ANSWER
        if (names := statement.binds & open_names) and is_answer and not statement.is_stub:
            candidate.kept = True
            notes.append(f"`{min(names)}` was in a {match.cell.kind} cell, and was run as code.")
        elif not statement.binds.isdisjoint(lesson.answer_places):
            candidates.remove(candidate)
    return notes


def _notes_on_places(
    lesson: Lesson, candidates: list[Candidate], card: int, needed: set[str]
) -> list[str]:
    notes, taken = [], {}
    for position, candidate in enumerate(candidates):
        names, number = candidate.statement.binds & needed, candidate.match.number
        if not names or candidate.statement.is_stub:
            continue
        if position >= card and candidate.is_code and candidate.is_own:
            fate = (
                "It is set nowhere else, so that counts"
                if candidate.kept
                else "That does not count"
            )
            notes.append(f"`{min(names)}` is set in cell {number}, after it is scored. {fate}.")
        elif candidate.kept and (
            candidate.match.role in NOT_FOR_GRADING
            if candidate.is_code
            else names.isdisjoint(lesson.answer_places)
        ):
            taken[number] = min(names)
    if taken:
        number, name = max(taken.items())
        more = f" So was code from {len(taken) - 1} more." * (len(taken) > 1)
        notes.append(f"`{name}` was taken from cell {number}, which grading otherwise skips.{more}")
    return notes


def _in_order(lesson: Lesson, matches: list[Match], kept: list[Candidate]) -> tuple[Cell, ...]:
    """The student's order, with each given cell ahead of whatever follows it in the lesson."""
    by_cell = defaultdict(list)
    for candidate in kept:
        by_cell[candidate.match.number].append(candidate.statement)
    given = [index for index, cell in enumerate(lesson.cells) if cell.role is Role.GIVEN]
    cells = []

    def give(up_to: int) -> None:
        while given and given[0] <= up_to:
            cells.append(Cell(lesson.cells[given.pop(0)].source))

    give(min(lesson.answer_places.values(), default=len(lesson.cells)))
    for match in matches:
        give(match.after)
        if only := tuple(by_cell[match.number]):
            cells.append(Cell(match.cell.source, only=only, number=match.number))
    give(len(lesson.cells))
    return (*cells, *(Cell(t.source, t.grade_id, t.points) for t in lesson.having(Role.TEST)))
