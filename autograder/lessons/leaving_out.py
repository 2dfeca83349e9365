"""Takes exercises and written questions out of an assignment's cells."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from autograder.course import CHECK_PREFIX
from autograder.errors import CourseError
from autograder.lessons.cells import GIVEN_PREFIX, called_in, empty_cell
from autograder.lessons.recipe import Recipe
from autograder.lessons.script import grade_id
from autograder.lessons.spec import Exercise

_HEADING = re.compile(r"^(#+) (.*)", re.MULTILINE)


def leave_out(cells: list[NotebookNode], exercises: Mapping[str, Exercise], recipe: Recipe) -> None:
    """An exercise is given, and not removed, if that was asked for or one that stays calls it."""
    answers = [grade_id(c) for c in cells if c.metadata.get("nbgrader", {}).get("solution")]
    answers += [grade_id(c) for c in cells if grade_id(c) in exercises]
    for name in (*recipe.without, *recipe.give):
        if name not in answers:
            choices = ", ".join(dict.fromkeys(answers))
            raise CourseError(f"These lessons have no exercise {name!r}. Choose from {choices}.")
        if name in recipe.give and (name not in exercises or exercises[name].is_prediction):
            raise CourseError(f"`{name}` is no function to give. Use --without.")
    # Last first, since an answer calls only those above it.
    leaving = [name for name in map(grade_id, cells) if name in (*recipe.without, *recipe.give)]
    for name in reversed(leaving):
        cells[:] = [cell for cell in cells if not _tests(cell, name)]
        index = list(map(grade_id, cells)).index(name)
        if name in exercises and (name in recipe.give or _is_called(name, cells, exercises)):
            cells[index] = empty_cell(GIVEN_PREFIX + name)
            if task := _task_heading(above := cells[index - 1]):
                above.source = above.source.replace(task[0], f"{task[0]} (done for you)")
        else:
            _remove_with_its_task(cells, index)


def _tests(cell: NotebookNode, name: str) -> bool:
    label = cell.metadata.get("nbgrader", {})
    is_test = cell.cell_type == "code" and label.get("grade") and not label.get("solution")
    return grade_id(cell) == CHECK_PREFIX + name or bool(is_test and f"{name}(" in cell.source)


def _is_called(name: str, cells: list[NotebookNode], exercises: Mapping[str, Exercise]) -> bool:
    users = ((exercises.get(grade_id(cell).removeprefix(GIVEN_PREFIX)), cell) for cell in cells)
    return any(user and user.name != name and name in called_in(user, cell) for user, cell in users)


def _remove_with_its_task(cells: list[NotebookNode], index: int) -> None:
    """The task is the labelled question above, or else the `###` section that the answer ends."""
    answer, above = cells.pop(index), cells[index - 1]
    if answer.cell_type == "markdown" and grade_id(above) and above.cell_type == "markdown":
        del cells[index - 1]
    elif not _remove_challenge(cells, index) and (task := _task_heading(above)):
        above.source = above.source[: task.start()].rstrip()
    cells[:] = [c for c in cells if c.cell_type != "markdown" or c.source or grade_id(c)]


def _task_heading(cell: NotebookNode) -> re.Match[str] | None:
    headings = list(_HEADING.finditer(cell.source)) if cell.cell_type == "markdown" else []
    return headings[-1] if headings and len(headings[-1][1]) > 2 else None


def _remove_challenge(cells: list[NotebookNode], index: int) -> bool:
    """A challenge's whole section goes with it, unless something else there is graded."""
    sections = [
        (number, found)
        for number, cell in enumerate(cells)
        if cell.cell_type == "markdown"
        for found in _HEADING.finditer(cell.source)
        if len(found[1]) <= 2
    ]
    before = [section for section in sections if section[0] < index]
    if not before or len(before) == len(sections):
        return False
    (first, start), (last, end) = before[-1], sections[len(before)]
    if not start[2].startswith("Challenge") or any(map(grade_id, cells[first + 1 : last])):
        return False
    cells[first].source = cells[first].source[: start.start()].rstrip()
    cells[last].source = cells[last].source[end.start() :]
    del cells[first + 1 : last]
    return True
