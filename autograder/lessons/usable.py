"""Refuses a lesson that students could not use, as far as that shows without running it."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from autograder.course import CHECK_PREFIX
from autograder.errors import CourseError
from autograder.lessons.cells import GIVEN_PREFIX, marker
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import refuse_leaks
from autograder.lessons.imports import imported_in, needs
from autograder.lessons.script import grade_id
from autograder.lessons.variants import define
from course_lib.checking.finding import lessons_meant
from course_lib.checking.key import Key
from course_lib.checking.notebook import run_check

_CALL = re.compile(r"(?<![\w.])(check|hint|ready|score_card)\(([^()]*)\)")
_CHECK_LINE = re.compile(r"\s*(#.*|(hidden_)?check\(.*\)|hint\(.*\)|from autograder.hidden .*)?\s*")


def refuse_unusable(
    lesson: LessonFolder, cells: list[NotebookNode], released: NotebookNode
) -> None:
    refuse_leaks(lesson)
    code = "\n".join(cell.source for cell in released.cells if cell.cell_type == "code")
    if problems := dict.fromkeys([*_bad_cells(lesson, cells), *_bad_calls(lesson, code)]):
        raise CourseError("\n".join(f"In {lesson.name}, {problem}" for problem in problems))


def refuse_wrong_answer(lesson: LessonFolder, cell: NotebookNode, key: Key) -> None:
    """An edited answer cell is kept, but the checks still expect what the reference gives."""
    try:
        report = run_check(key, {key.name: define(lesson.available[key.name], cell.source)})
        failure = report.text() if report.share < 1 else ""
    except Exception as error:
        failure = f"{type(error).__name__}: {error}"
    if failure:
        raise CourseError(
            f"In {lesson.name}, the edited answer `{key.name}` fails its own check. Correct it, or "
            "empty the cell to have it written again. To change what is right, change the "
            f"reference that exercises.py names.\n{failure}"
        )


def remarks(lesson: LessonFolder, cells: list[NotebookNode]) -> Iterator[str]:
    """What an author would want to know, and may well have meant."""
    ids = {grade_id(cell).removeprefix(GIVEN_PREFIX) for cell in cells}
    for name in sorted(_waited_for(lesson) - ids - {*dropped_questions(lesson)}):
        yield (
            f"Cells that use `{name}` will say that it was left out. Remove them, or give students "
            f"the function with an empty cell `{marker(GIVEN_PREFIX + name)}`."
        )
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    headings = re.findall(r"^#+ (.*?)\s*$", prose, re.MULTILINE)
    for exercise in lesson.exercises:
        if exercise.section not in headings:
            yield f"`{exercise.name}` sends students to “{exercise.section}”, which is no heading."


def dropped_questions(lesson: LessonFolder) -> list[str]:
    """The predictions that a cell waits for, and that are no longer asked."""
    gone = _waited_for(lesson).difference(lesson.placed)
    return sorted(name for name in gone if lesson.available[name].is_prediction)


def _waited_for(lesson: LessonFolder) -> set[str]:
    return {name for call, name in _calls(lesson.code) if call == "ready"} & lesson.available.keys()


def _bad_cells(lesson: LessonFolder, cells: list[NotebookNode]) -> Iterator[str]:
    tests = "\n".join(
        cell.source
        for cell in cells
        if cell.metadata.get("nbgrader", {}).get("grade") and cell.cell_type == "code"
    )
    for cell in cells:
        name, label = grade_id(cell), cell.metadata.get("nbgrader", {})
        if not name or cell.cell_type != "code":
            continue
        unchecked = name not in lesson.placed and not re.search(rf"\b{re.escape(name)}\b", tests)
        if name in lesson.available and unchecked and not label["grade"]:
            yield (
                f"`{name}` has no check. Add `{marker(CHECK_PREFIX + name)}` below it, with "
                '`"points": 0` if it should not count, or remove the answer\'s cell too.'
            )
        if not cell.source.strip() and not label["solution"]:
            yield f"the cell `{name}` is empty, and no exercises.py declares such an exercise."
        if name.startswith(GIVEN_PREFIX) and name.removeprefix(GIVEN_PREFIX) in lesson.placed:
            yield f"the cell `{name}` gives away an exercise. Remove it, or the exercise."
        is_check = name != name.removeprefix(CHECK_PREFIX) in lesson.placed
        if is_check and not all(map(_CHECK_LINE.fullmatch, cell.source.splitlines())):
            yield (
                f"`{name}` holds other code beside its check, which grading would not run. "
                "Move it to a test cell of its own."
            )


def _bad_calls(lesson: LessonFolder, code: str) -> Iterator[str]:
    folders = map(lesson.course.lesson_folder, lesson.homes)
    if "autograder" in needs(imported_in(code), folders).others:
        yield "a cell imports autograder, which students do not have."
    for call, name in _calls(code):
        if call == "score_card" and not lesson.placed:
            yield "the score card would be empty, since no exercise has a check. Remove it."
        elif call == "score_card" and not lessons_meant(name, [lesson.name]):
            yield f'`score_card("{name}")` names another lesson. Write "{lesson.name}" there.'
        elif call in ("check", "hint") and name not in lesson.placed:
            yield f'`{call}("{name}")` names no exercise that has a check cell here.'
        elif call == "ready" and name not in lesson.available and not _is_known(lesson, name, code):
            yield f'`ready("{name}")` names no exercise or function.'


def _is_known(lesson: LessonFolder, name: str, code: str) -> bool:
    defined = re.search(rf"^def {re.escape(name)}\(", code, re.MULTILINE)
    return bool(defined) or any(name in lesson.functions_of(n) for n in lesson.packages.names)


def _calls(code: str) -> Iterator[tuple[str, str]]:
    """The course's own calls, each with a name that it is given."""
    imported = {name.removeprefix("course_lib.checking.") for name in imported_in(code)}
    for call, arguments in _CALL.findall(re.sub(r"(?m)^\s*#.*", "", code)):
        if call in imported:
            yield from ((call, name) for name in re.findall(r"""["']([^"']+)["']""", arguments))
