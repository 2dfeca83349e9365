"""A submitted notebook, laid over the instructor's copy, with a note for each repair."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from autograder.notebooks.lesson import Lesson, Role, lines_of
from autograder.notebooks.matching import Match, match_cells
from autograder.notebooks.notebook import Notebook, NotebookCell
from autograder.notebooks.program import Program, choose_programs
from autograder.notebooks.releases import Edition
from autograder.notebooks.saved_checks import saved_shares
from autograder.notebooks.statements import IPYTHON_LINE, statements
from autograder.notebooks.written import find_writing

MOST_NOTES = 40
FROM_SOLUTIONS = "The notebook has hidden tests or rubrics from the instructor's copy."


@dataclass(frozen=True)
class Rebuilt:
    """Keys are indices of the lesson's cells."""

    programs: list[Program]
    copies: dict[int, list[NotebookCell]]  # The student's versions of a code cell.
    written: dict[int, NotebookCell]  # Written answers that are not blank.
    extras: dict[int, list[NotebookCell]]  # The student's own cells below one; -1 is the top.
    absent: frozenset[int]  # Cells with points, whose exercise or question has left no trace.
    edition: Edition
    saved_shares: dict[str, float]
    notes: tuple[str, ...]  # Like `review`, these are fit for the student.
    review: tuple[str, ...]  # Why no score can be trusted.
    instructor_notes: tuple[str, ...]

    @property
    def program(self) -> Program:
        return self.programs[0]

    @property
    def work(self) -> frozenset[str]:
        return self.program.work | {cell.source for cell in self.written.values()}


def rebuild(lesson: Lesson, notebook: Notebook) -> Rebuilt:
    released = _without_secrets(lesson, notebook)
    matches = match_cells(lesson, released)
    programs = choose_programs(lesson, matches)
    attempted = {lesson.answer_places[name] for name in programs[0].attempted}
    # Matching passes over an emptied cell, so that is looked for by its id.
    ids = {cell.grade_id for cell in notebook} - {""}
    present = {place for place, cell in enumerate(lesson.cells) if cell.grade_id in ids}
    present |= attempted | {match.place for match in matches if match.place is not None}
    absent = _absent(lesson, present)
    writing = find_writing(lesson, matches, absent)
    copies = defaultdict(list)
    for match in matches:
        if match.place is not None and lesson.cells[match.place].kind == "code":
            copies[match.place].append(match.cell)
    lost = _lost_answers(lesson, copies.keys() | attempted)
    notes = [
        *_repairs(lesson, notebook, matches, is_whole=not absent),
        *programs[0].notes,
        *writing.notes,
        *(
            f"There is no answer `{lesson.cells[place].grade_id}`: its cell was deleted or emptied."
            for place, graded_by in lost.items()
            if not graded_by <= absent
        ),
    ]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"There are {len(notes) - MOST_NOTES} more notes like these."]
    return Rebuilt(
        *(programs, dict(copies), writing.answers, writing.extras),
        absent=absent.difference(writing.answers),
        edition=Edition.of(notebook),
        saved_shares=saved_shares(lesson, matches),
        notes=tuple(notes),
        review=_renamed_exercises(lesson, matches, [lesson.cells[p].grade_id for p in lost]),
        instructor_notes=(FROM_SOLUTIONS,) * (released != notebook),
    )


def _answer_places(lesson: Lesson, place: int) -> set[int]:
    """The cells whose answers a cell with points is for."""
    cell = lesson.cells[place]
    if not cell.is_autograded:
        return {place} if cell.role in (Role.ANSWER, Role.WRITTEN) else set()
    return {
        lesson.answer_places[n] for n in lesson.names_tested(cell) & lesson.answer_places.keys()
    }


def _absent(lesson: Lesson, present: set[int]) -> frozenset[int]:
    """A new test of an old answer is not absent."""
    return frozenset(
        place
        for place, cell in enumerate(lesson.cells)
        if cell.has_points and place not in present and _answer_places(lesson, place) - present
    )


def _lost_answers(lesson: Lesson, found: set[int]) -> dict[int, set[int]]:
    """The code answers that are missing and worth points, each with the cells that grade it."""
    lost = defaultdict(set)
    for place, cell in enumerate(lesson.cells):
        if cell.points and cell.kind == "code":
            for answer in sorted(_answer_places(lesson, place) - found):
                lost[answer].add(place)
    return dict(lost)


def _without_secrets(lesson: Lesson, notebook: Notebook) -> Notebook:
    """The solutions, handed in as a trial, are read as their release with the answers filled in."""
    given = [cell for cell in lesson.cells if cell.role not in (Role.ANSWER, Role.WRITTEN)]
    released = {cell.source: cell.released for cell in given}
    return Notebook(replace(c, source=released.get(c.source, c.source)) for c in notebook)


def _repairs(lesson: Lesson, notebook: Notebook, matches: list[Match], is_whole: bool) -> list[str]:
    """How an older release differs from the lesson is no news."""
    older = (m.cell for m in matches if m.cell.is_untouched)
    is_current = is_whole and all(cell.source.strip() in lesson.source_places for cell in older)
    notes = []
    if not any(cell.grade_id for cell in notebook):
        notes.append("The cells had lost their metadata, and were matched by their content.")
    found = defaultdict(list)
    for match in matches:
        found[match.place].append(match)
        if match.pieces > 1:
            notes.append(f"Cell {match.number} was split in {match.pieces}, and was joined again.")
        is_edited_code = match.cell.kind == "code" and not match.cell.is_untouched
        magics = IPYTHON_LINE.finditer(match.cell.source) if is_edited_code else []
        if any(line[0].strip() not in lesson.line_places for line in magics):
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
        edited = (copy.cell.source for copy in copies if not copy.cell.is_untouched)
        if is_current and not copies:
            notes.append(f"The cell `{cell.grade_id}` is missing, so the lesson's was used.")
        elif any(lines_of(source) != lines_of(cell.released) for source in edited):
            notes.append(f"The cell `{cell.grade_id}` differs from the lesson's, which was used.")
    order = [m.place for m in matches if m.place is not None and len(found[m.place]) == 1]
    if is_current and any(earlier > later for earlier, later in pairwise(order)):
        notes.append("Some cells had been moved.")
    return notes


def _renamed_exercises(lesson: Lesson, matches: list[Match], lost: list[str]) -> tuple[str, ...]:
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
        return ()
    return (
        f"The notebook answers `{retired[0]}`, which the lesson no longer has, and lacks "
        f"`{lost[0]}`. It may come from a release in which the exercise had another name.",
    )
