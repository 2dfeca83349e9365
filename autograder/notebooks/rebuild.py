"""A submitted notebook, laid over the instructor's copy, with a note for each repair."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from autograder.notebooks.lesson import TEXT_STUB, Lesson, Role, lines_of
from autograder.notebooks.matching import Match, match_cells
from autograder.notebooks.notebook import Notebook, NotebookCell
from autograder.notebooks.program import Program, choose_program
from autograder.notebooks.statements import IPYTHON_LINE, compiles, statements

MOST_NOTES = 40


@dataclass(frozen=True)
class Rebuilt:
    """Keys are indices of the lesson's cells."""

    program: Program
    copies: dict[int, list[NotebookCell]]  # The student's versions of a code cell.
    written: dict[int, NotebookCell]  # Written answers that are not blank.
    extras: dict[int, list[NotebookCell]]  # The student's own cells below one; -1 is the top.
    unseen: frozenset[int]  # Written answers whose cells the student may never have had.
    notes: tuple[str, ...]
    review: tuple[str, ...]  # Why no score can be trusted.

    @property
    def work(self) -> frozenset[str]:
        return self.program.work | {cell.source for cell in self.written.values()}

    @property
    def has_stray_text(self) -> bool:
        """Whether an answer that seems blank may have been written somewhere else."""
        return any(cell.kind != "code" for cells in self.extras.values() for cell in cells)


def rebuild(lesson: Lesson, notebook: Notebook) -> Rebuilt:
    released = _without_secrets(lesson, notebook)
    matches = match_cells(lesson, released)
    program = choose_program(lesson, matches)
    notes = [*_repairs(lesson, notebook, matches), *program.notes]
    if released != notebook:
        notes.insert(0, "The notebook has hidden tests or rubrics from the instructor's copy.")
    copies, texts, extras = defaultdict(list), defaultdict(list), defaultdict(list)
    for match in matches:
        if match.place is not None and lesson.cells[match.place].kind == "code":
            copies[match.place].append(match.cell)
        elif (cell := _own_part(lesson, match)) is None:
            continue
        elif cell.kind != "code" and (place := _answered_place(lesson, match)) is not None:
            texts[place].append(cell)
            if match.place != place:
                name = lesson.cells[place].grade_id
                notes.append(f"The text in cell {match.number} was taken as the answer `{name}`.")
        else:
            extras[match.after].append(cell)
    written = {place: _joined(cells) for place, cells in texts.items()}
    lost = [
        cell.grade_id
        for place, cell in enumerate(lesson.cells)
        if cell.role is Role.ANSWER and place not in copies
        if not any(lesson.answer_places[name] == place for name in program.attempted)
    ]
    unseen = _unseen_questions(lesson, notebook, matches).difference(written)
    notes += [
        f"There is no answer `{name}`: its cell was deleted, or this is an older release."
        for name in (*lost, *(lesson.cells[place].grade_id for place in sorted(unseen)))
    ]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"There are {len(notes) - MOST_NOTES} more notes like these."]
    review = _renamed_exercises(lesson, matches, lost)
    return Rebuilt(
        program, dict(copies), written, dict(extras), unseen, tuple(notes), tuple(review)
    )


def _unseen_questions(lesson: Lesson, notebook: Notebook, matches: list[Match]) -> frozenset[int]:
    """Matching passes over an emptied cell, so that is looked for by its id."""
    places, ids = {match.place for match in matches}, {cell.grade_id for cell in notebook}
    return frozenset(
        place
        for place, cell in enumerate(lesson.cells)
        if cell.role is Role.WRITTEN and place not in places and cell.grade_id not in ids
    )


def _without_secrets(lesson: Lesson, notebook: Notebook) -> Notebook:
    """The solutions, handed in as a trial, are read as their release with the answers filled in."""
    given = [cell for cell in lesson.cells if cell.role not in (Role.ANSWER, Role.WRITTEN)]
    released = {cell.source: cell.released for cell in given}
    return Notebook(replace(c, source=released.get(c.source, c.source)) for c in notebook)


def _own_part(lesson: Lesson, match: Match) -> NotebookCell | None:
    """What the student wrote in a cell. Prose that was typed into a code cell becomes text."""
    cell = match.cell
    if cell.kind == "code" and match.role is None:
        found = statements(cell.source)
        is_code = any(s.binds for s in found) or (bool(found) and compiles(cell.source))
        if is_code or _answered_place(lesson, match) is None:
            return cell
    lines = cell.source.replace(TEXT_STUB, "").split("\n")
    own = [line for line in lines if line.strip() not in lesson.line_places]
    if not "".join(own).strip():
        return None
    source = "\n".join(own if match.role is Role.PROSE else lines).strip()
    return replace(cell, kind="markdown", source=source, outputs=[])


def _answered_place(lesson: Lesson, match: Match) -> int | None:
    """The written answer that a cell is, or that it stands right beside."""
    for place in (match.after, match.after + 1):
        if 0 <= place < len(lesson.cells) and lesson.cells[place].role is Role.WRITTEN:
            return place
    return None


def _joined(cells: list[NotebookCell]) -> NotebookCell:
    source = "\n\n".join(dict.fromkeys(cell.source for cell in cells))
    attachments = {name: data for cell in cells for name, data in cell.attachments.items()}
    return NotebookCell("markdown", source, attachments=attachments)


def _repairs(lesson: Lesson, notebook: Notebook, matches: list[Match]) -> list[str]:
    notes = []
    if not any(cell.grade_id for cell in notebook):
        notes.append("The cells had lost their metadata, and were matched by their content.")
    found = defaultdict(list)
    for match in matches:
        found[match.place].append(match)
        if match.pieces > 1:
            notes.append(f"Cell {match.number} was split in {match.pieces}, and was joined again.")
        own = [] if match.cell.kind != "code" else IPYTHON_LINE.finditer(match.cell.source)
        if any(line[0].strip() not in lesson.line_places for line in own):
            notes.append(f"Cell {match.number} has a magic or shell line.")
    for place, cell in enumerate(lesson.cells):
        if not cell.grade_id:
            continue
        copies = found[place]
        if len(copies) > 1:
            notes.append(f"The cell `{cell.grade_id}` was duplicated or split.")
        if any(copy.cell.kind != cell.kind for copy in copies):
            notes.append(f"The cell `{cell.grade_id}` had its type changed.")
        if cell.role in (Role.ANSWER, Role.WRITTEN):
            continue
        if not copies:
            notes.append(f"The cell `{cell.grade_id}` was missing, and was put in.")
        elif any(lines_of(copy.cell.source) != lines_of(cell.released) for copy in copies):
            notes.append(f"The cell `{cell.grade_id}` differs from the lesson's, which was used.")
    order = [m.place for m in matches if m.place is not None and len(found[m.place]) == 1]
    if any(earlier > later for earlier, later in pairwise(order)):
        notes.append("Some cells had been moved.")
    return notes


def _renamed_exercises(lesson: Lesson, matches: list[Match], lost: list[str]) -> list[str]:
    """An answer under a name that the lesson once used may be the answer that seems missing."""
    known = {cell.grade_id for cell in lesson.cells}
    retired = [
        match.cell.grade_id
        for match in matches
        if match.cell.kind == "code" and match.cell.grade_id not in known
        for statement in statements(match.cell.source)
        if match.cell.grade_id in statement.binds and not statement.is_stub
    ]
    if not (retired and lost):
        return []
    return [
        f"The notebook answers `{retired[0]}`, which the lesson no longer has, and lacks "
        f"`{lost[0]}`. It may come from a release in which the exercise had another name."
    ]
