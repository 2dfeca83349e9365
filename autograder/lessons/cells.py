"""Completes a lesson's cells: the text of answers and checks, nbgrader's metadata, and ids.

A cell is filled if it is empty, and follows its reference for as long as nobody edits it.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import nbformat
from nbformat import NotebookNode

from autograder.course import CHECK_PREFIX
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.script import digest, grade_id
from autograder.lessons.spec import Exercise
from autograder.lessons.variants import answer_source, marked_source
from autograder.notebooks.notebook import content_id

GIVEN_PREFIX = "given_"
STATED_POINTS = re.compile(r"\*\((\d[\d.]* points?|not graded)\)\*")
_PLAIN = {"grade": False, "locked": False, "schema_version": 3, "solution": False, "task": False}
_CHECK = """\
check("{name}")
### BEGIN HIDDEN TESTS
from autograder.hidden import hidden_check

hidden_check("{name}")
### END HIDDEN TESTS"""


@dataclass
class Completion:
    # By grade id, the digest of the text that `build` last wrote there.
    generated: dict[str, str] = field(default_factory=dict)
    # The answer cells that the instructor has changed.
    edited: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def complete(
    lesson: LessonFolder, cells: list[NotebookNode], generated: Mapping[str, str]
) -> Completion:
    """`generated` is that of the last build."""
    _refuse_bad_labels(lesson.name, cells)
    result = Completion()
    result.notes += _give_what_answers_call(lesson, cells)
    by_id = {grade_id(cell): cell for cell in cells if grade_id(cell)}

    def fill(cell: NotebookNode, source: str) -> bool:
        name, text = grade_id(cell), cell.source.strip()
        if text in ("", source) or digest(text) == generated.get(name):
            cell.source, result.generated[name] = source, digest(source)
        return cell.source == source

    for exercise in lesson.exercises:
        name, check = exercise.name, by_id[CHECK_PREFIX + exercise.name]
        if name not in by_id:
            raise CourseError(
                f"{lesson.name} lacks the cell `{marker(name)}`. To drop the exercise, remove "
                "its check too."
            )
        if not fill(by_id[name], marked_source(exercise)):
            result.edited.append(name)
        by_id[name].metadata.nbgrader.solution = True
        check.source = check.source.strip() or _CHECK.format(name=name)
        points = lesson.points(exercise) if check.metadata.nbgrader.get("grade", True) else 0
        check.metadata.nbgrader.update(grade=True, points=points)
    for name, exercise in lesson.available.items():
        if cell := by_id.get(GIVEN_PREFIX + name):
            fill(cell, f"# You are given this function.\n{answer_source(exercise)}")
    for cell in by_id.values():
        _complete_label(cell)
    return result


def marker(name: str) -> str:
    return f'# %% nbgrader={{"grade_id": "{name}"}}'


def empty_cell(name: str) -> NotebookNode:
    return nbformat.v4.new_code_cell(metadata={"nbgrader": {"grade_id": name}})


def _refuse_bad_labels(lesson: str, cells: list[NotebookNode]) -> None:
    labels = [cell.metadata.nbgrader for cell in cells if "nbgrader" in cell.metadata]
    for name, count in Counter(label.get("grade_id") for label in labels).items():
        if not name or count > 1:
            cause = f"{count} have {name!r}" if name else "one has none"
            raise CourseError(f"In {lesson}, each nbgrader cell needs its own grade_id: {cause}.")
    for label in labels:
        points = label.get("points", 0)
        if type(points) not in (int, float) or not 0 <= points < math.inf:
            raise CourseError(
                f"In {lesson}, {label['grade_id']} has {points!r} points. "
                "Write a number from 0 upwards, without quotes."
            )


def _give_what_answers_call(lesson: LessonFolder, cells: list[NotebookNode]) -> list[str]:
    """An exercise that was dropped becomes given code, if one that remains is built on it."""
    ids = {grade_id(cell) for cell in cells}
    users = [(e.name, e) for e in lesson.exercises if e.name in ids]
    users += [(GIVEN_PREFIX + n, e) for n, e in lesson.available.items() if GIVEN_PREFIX + n in ids]
    notes = []
    for cell_id, user in users:
        for name in sorted(called_in(user, next(c for c in cells if grade_id(c) == cell_id))):
            if name in lesson.available and ids.isdisjoint([name, GIVEN_PREFIX + name]):
                first = next(
                    i for i, c in enumerate(cells) if grade_id(c) == cell_id or _uses(c, name)
                )
                cells.insert(first, empty_cell(GIVEN_PREFIX + name))
                ids.add(GIVEN_PREFIX + name)
                users.append((GIVEN_PREFIX + name, lesson.available[name]))
                notes.append(f"Students are given `{name}`, because `{user.name}` calls it.")
    return notes


def called_in(exercise: Exercise, cell: NotebookNode) -> set[str]:
    """The functions from outside that an answer calls. Its own variables may share their names."""
    body = (cell.source or marked_source(exercise)).rpartition('"""')[2]
    own = {*exercise.reference.__code__.co_varnames, *re.findall(r"^ +(\w+) = ", body, re.M)}
    return set(re.findall(r"(?<![\w.])(\w+)\(", body)) - own


def _uses(cell: NotebookNode, name: str) -> bool:
    return cell.cell_type == "code" and bool(re.search(rf"\b{name}\b", cell.source))


def _complete_label(cell: NotebookNode) -> None:
    given = cell.metadata.nbgrader
    if "points" in given and not given.get("task"):
        given.setdefault("grade", True)
    # nbgrader knows no ungraded written answer, only one that is worth nothing.
    if cell.cell_type == "markdown" and given.get("solution") and not given.get("grade"):
        given.update(grade=True, points=0)
    defaults = _PLAIN | {"locked": not given.get("solution")}
    cell.metadata.nbgrader = dict(sorted((defaults | given).items()))


def restate_points(lesson: str, cells: list[NotebookNode], released: list[NotebookNode]) -> None:
    """A question that ends with *(2 points)* follows the points of its answer's cell."""
    before = {grade_id(cell): STATED_POINTS.findall(cell.source) for cell in released}
    for question, answer in pairwise(cells):
        label = answer.metadata.get("nbgrader", {})
        stated = STATED_POINTS.findall(question.source)
        if len(stated) != 1 or answer.cell_type != "markdown" or not label.get("solution"):
            continue
        words = points_in_words(label.get("points", 0))
        if stated != [words] and before.get(grade_id(question), stated) != stated:
            raise CourseError(
                f"In {lesson}, the question above {label['grade_id']} says ({stated[0]}), but "
                f'that cell has "points": {label.get("points", 0):g}. Change the cell\'s too.'
            )
        question.source = STATED_POINTS.sub(f"*({words})*", question.source)


def points_in_words(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}" if points else "not graded"


def assign_ids(cells: list[NotebookNode]) -> None:
    """Ids follow from content, so that builds repeat and an edit leaves other cells' ids alone."""
    seen: Counter[str] = Counter()
    for cell in cells:
        name = (grade_id(cell) or content_id(cell.source))[:60]
        seen[name] += 1
        cell.id = name if seen[name] == 1 else f"{name}-{seen[name]}"
