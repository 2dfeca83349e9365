"""Finds the lesson cell that each submitted cell is a copy of, by whatever clue is left."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from autograder.notebooks.lesson import Lesson, LessonCell, Role, lines_of
from autograder.notebooks.notebook import Notebook, NotebookCell
from autograder.notebooks.settings import TEXT_STUB
from autograder.notebooks.statements import compiles, statements

MOST_PIECES = 16
LONGEST_SPLIT_CELL = 20_000
INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]+\S")
OPENS_ANEW = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+(?:(?:def|class|import|from) |@)")
# Pressing a digit on a selected cell makes its first line a heading.
HEADING_BY_ACCIDENT = re.compile(r"\A#{1,6} (?=def )")


@dataclass(frozen=True)
class Match:
    cell: NotebookCell
    number: int  # Its position in the submitted notebook, from 1.
    place: int | None  # The index of the lesson's cell. None for a cell of the student's own.
    after: int  # The latest place at or above it, or -1.
    role: Role | None
    pieces: int = 1  # How many submitted cells were joined to make it.


def match_cells(lesson: Lesson, notebook: Notebook) -> list[Match]:
    by_grade_id = {cell.grade_id: i for i, cell in enumerate(lesson.cells) if cell.grade_id}
    by_id = {cell.id: i for i, cell in enumerate(lesson.cells) if cell.id}
    found: list[tuple[int, NotebookCell, int, int | None]] = []
    latest = -1
    for number, cell, pieces in _rejoined(lesson, notebook):
        clues = (by_grade_id.get(cell.grade_id), by_id.get(cell.id))
        place = _place(lesson, cell, *clues, latest)
        latest = latest if place is None else place
        found.append((number, cell, pieces, place))

    absent = set(range(len(lesson.cells))) - {place for *_, place in found}
    matches: list[Match] = []
    latest = -1
    for number, cell, pieces, place in found:
        if place is None and latest + 1 in absent and _may_be(cell, lesson.cells[latest + 1]):
            place = latest + 1
        latest = latest if place is None else place
        role = None if place is None else lesson.cells[place].role
        if role is Role.ANSWER and cell.kind == "markdown":
            cell = replace(cell, source=HEADING_BY_ACCIDENT.sub("", cell.source))
        matches.append(Match(cell, number, place, latest, role, pieces))
    return matches


def _may_be(cell: NotebookCell, missing: LessonCell) -> bool:
    """Whether a cell that stands where a lesson's cell is missing is that cell, much edited."""
    if cell.kind == "code":
        return missing.role is Role.EXPERIMENT
    return not set(lines_of(cell.source)).isdisjoint(lines_of(missing.released))


def _place(
    lesson: Lesson, cell: NotebookCell, by_grade_id: int | None, by_id: int | None, latest: int
) -> int | None:
    """From the surest clue to the weakest: in an older release an id may be another cell's."""
    if copies := lesson.source_places.get(cell.source.strip()):
        labelled = [place for place in (by_grade_id, by_id) if place in copies]
        return (labelled or [place for place in copies if place > latest] or copies[-1:])[0]
    if by_grade_id is not None:
        return by_grade_id
    if by_id is not None and lesson.cells[by_id].role in (Role.ANSWER, Role.WRITTEN):
        return by_id
    if cell.kind == "code":
        for statement in statements(cell.source):
            names = statement.binds & lesson.answer_places.keys()
            if names and statement.is_definition and not statement.is_import:
                return lesson.answer_places[min(names)]
    lines = [line for line in lines_of(cell.source) if line != TEXT_STUB]
    votes: Counter[int] = Counter()
    known = 0
    for line in lines:
        if places := lesson.line_places.get(line):
            known += len(line)
            votes.update(dict.fromkeys(places, len(line)))
    if known and 2 * known >= sum(map(len, lines)):
        return max(votes, key=lambda place: (votes[place], place > latest, -place))
    return by_id


def _rejoined(lesson: Lesson, notebook: Notebook) -> list[tuple[int, NotebookCell, int]]:
    """The cells that are not empty, with code that was split in mid-statement put together."""
    cells = {number: cell for number, cell in enumerate(notebook, 1) if cell.source.strip()}
    code = [number for number, cell in cells.items() if cell.kind == "code"]
    pieces: dict[int, int] = {}
    for position, number in enumerate(code):
        if number not in cells:
            continue
        following = code[position + 1 : position + MOST_PIECES]
        source, count = _longest_join(lesson, cells[number], [cells[n] for n in following])
        outputs = [*cells[number].outputs]
        for absorbed in following[:count]:
            outputs += cells.pop(absorbed).outputs
        cells[number] = replace(cells[number], source=source, outputs=outputs)
        pieces[number] = count + 1
    return [(number, cell, pieces.get(number, 1)) for number, cell in cells.items()]


def _longest_join(
    lesson: Lesson, first: NotebookCell, following: list[NotebookCell]
) -> tuple[str, int]:
    best = source, _ = first.source, 0
    broken = False
    for count, cell in enumerate(following, 1):
        if len(source) + len(cell.source) > LONGEST_SPLIT_CELL:
            break
        open_ended = not compiles(source)
        starts_anew = cell.source.strip() in lesson.source_places or OPENS_ANEW.match(cell.source)
        if starts_anew and not open_ended:
            break
        fragment = open_ended or not compiles(cell.source)
        if not fragment and not INDENTED.match(cell.source):
            break
        broken |= fragment or (bool(first.grade_id) and cell.grade_id == first.grade_id)
        # The cut was between two lines, or else within one, perhaps just after its indentation.
        joins = [f"{source}\n{cell.source}", source + cell.source]
        if source.rpartition("\n")[2].isspace() and not cell.source[0].isspace():
            joins.reverse()
        source = next(filter(compiles, joins), joins[0])
        if broken and compiles(source):
            best = source, count
    return best
