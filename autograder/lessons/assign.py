"""Makes one assignment of several lessons. From then on it is a lesson like any other."""

import re
import shutil
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course import EXPERIMENT_TAG, Course, lesson_slug
from autograder.errors import CourseError
from autograder.lessons.build import Built, build
from autograder.lessons.cells import GIVEN_PREFIX
from autograder.lessons.folder import LessonFolder, reference_modules
from autograder.lessons.holdings import own_files, write_files
from autograder.lessons.imports import imported_in
from autograder.lessons.leaving_out import leave_out
from autograder.lessons.naming import refuse_bad_name
from autograder.lessons.originals import keep_originals
from autograder.lessons.recipe import RECIPE_FILE, Recipe
from autograder.lessons.script import edited_cells, grade_id, to_script

_OPENING = """\
# {name}

This assignment is made of these lessons. Take them in order, and hand in this one notebook.

{parts}

{time}A later lesson uses your own answers to the earlier ones, and one score card at the end \
counts them all. The lessons reuse names such as `X` and `y`, so when you go back to an earlier \
one, run its cells again from its title."""
_BRINGING = re.compile(r"^\*\*From earlier lessons\*\*.*\n*", re.MULTILINE)
_BRING = (
    "**From earlier lessons** some cells use {names}. If one says that it is waiting, put your "
    "earlier notebook in the same folder as this one. No points depend on it.\n\n"
)
_MINUTES = re.compile(r"\bAllow (\d+)(?: to (\d+))? minutes")
_ALIAS = re.compile(r"^(from ([\w.]+) import (\w+)|import ([\w.]+)) as (\w+)$", re.MULTILINE)


def assign(course: Course, name: str, recipe: Recipe, execute: bool | None = None) -> Built:
    """Makes and builds the assignment. If that fails, nothing of it is left."""
    refuse_bad_name(course, name)
    script = {f"{name}.py": to_script(assemble(course, name, recipe)).encode()}
    try:
        write_files(script | {RECIPE_FILE: recipe.dumps()}, course.lesson_folder(name))
        built = build(course, name, write=True, execute=execute)
    except BaseException:
        shutil.rmtree(course.lesson_folder(name), ignore_errors=True)
        raise
    keep_originals(course, name, script)
    return built


def assemble(course: Course, name: str, recipe: Recipe) -> list[NotebookNode]:
    parts = {
        lesson: edited_cells(course if lesson in course.lessons() else Course.bundled(), lesson)
        for lesson in recipe.lessons
    }
    folders = [LessonFolder(course, lesson, cells) for lesson, cells in parts.items()]
    _refuse_clashes(folders)
    modules = [reference_modules().get(home) for folder in folders for home in folder.homes]
    exercises = {name: e for folder in folders for name, e in folder.available.items()}
    _separate_aliases(parts)
    cells = [new_markdown_cell(_opening(name, parts))]
    for number, part in enumerate(parts.values(), 1):
        taken = {grade_id(cell) for cell in cells} - {""}
        for cell in part:
            if grade_id(cell) in taken:
                cell.metadata.nbgrader.grade_id += f"_{number}"
        cells += _as_a_part(part, list(filter(None, modules)), exercises)
    leave_out(cells, exercises, recipe)
    if (whole := LessonFolder(course, name, cells)).placed:
        card = f'score_card("{name}")'
        if "course_lib.checking.score_card" not in imported_in(whole.code):
            card = f"from course_lib.checking import score_card\n\n{card}"
        cells.append(new_markdown_cell("# Your score card"))
        cells.append(new_code_cell(card, metadata={"tags": [EXPERIMENT_TAG]}))
    return cells


def describe(course: Course, name: str) -> Iterator[str]:
    cells = edited_cells(course, name)
    points = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
    recipe = Recipe.of(course, name)
    yield f"{name} is {', '.join(recipe.lessons if recipe else [])}, for {points:g} points."
    if time := re.search(r"Allow (.*? hours?)", cells[0].source):
        yield f"The lessons' own estimates add up to {time[1]}."
    for cell in cells:
        if (label := grade_id(cell)).startswith(GIVEN_PREFIX):
            yield f"Students are given the answer `{label.removeprefix(GIVEN_PREFIX)}`."


def _duration(parts: Sequence[Sequence[NotebookNode]]) -> str:
    """The sum of the lessons' own estimates, if each gives one."""
    stated = [_MINUTES.search("\n".join(cell.source for cell in part)) for part in parts]
    ranges = [(int(found[1]), int(found[2] or found[1])) for found in stated if found]
    if len(ranges) < len(parts):
        return ""
    quarters = dict.fromkeys(max(1, round(sum(ends) / 15)) for ends in zip(*ranges, strict=True))
    hours = [f"{count // 4 or ''}{('', '¼', '½', '¾')[count % 4]}" for count in quarters]
    return f"{' to '.join(hours)} hour{'s' * (max(quarters) > 4)}"


def _opening(name: str, parts: dict[str, list[NotebookNode]]) -> str:
    titles = []
    for lesson, cells in parts.items():
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        title = re.search(r"^# (.*)", prose, re.MULTILINE)
        titles.append(f"- **{title[1] if title else lesson}**")
    time = _duration(list(parts.values()))
    time = time and f"Allow {time} in all, not counting any challenge. "
    return _OPENING.format(name=name, parts="\n".join(titles), time=time)


def _refuse_clashes(folders: list[LessonFolder]) -> None:
    files = {item for folder in folders for item in own_files(folder).items()}
    names = [name for folder in folders for name in folder.placed] + [name for name, _ in files]
    for name, count in Counter(names).items():
        if count > 1:
            raise CourseError(f"Two of these lessons have a `{name}`. Rename one of them.")


def _separate_aliases(parts: dict[str, list[NotebookNode]]) -> None:
    """Each lesson calls its figures `plots`, and must still find its own when it is run again."""
    code = {n: [c for c in cells if c.cell_type == "code"] for n, cells in parts.items()}
    aliases = {
        lesson: {found[5]: found[1] for cell in cells for found in _ALIAS.finditer(cell.source)}
        for lesson, cells in code.items()
    }
    for lesson, cells in code.items():
        for alias, meaning in aliases[lesson].items():
            if any(other.get(alias, meaning) != meaning for other in aliases.values()):
                own = re.sub(r"\W|^(?=\d)", "_", f"{lesson_slug(lesson)}_{alias}")
                for cell in cells:
                    cell.source = re.sub(rf"(?m)(?<![\w.]){alias}(?=\.\w)", own, cell.source)
                    cell.source = re.sub(rf"(?m) as {alias}$", f" as {own}", cell.source)


def _as_a_part(
    cells: list[NotebookNode], modules: list[str], written: Container[str]
) -> list[NotebookNode]:
    """Without its score card, and without importing what the student writes in this notebook."""
    unwanted = [r"score_card\(.*\)"]
    unwanted += [rf"from {re.escape(module)} import (\([^)]*\)|.*)" for module in modules]
    kept = []
    for cell in cells:
        source = cell.source
        if cell.cell_type == "code":
            cell.source = re.sub(rf"(?m)^({'|'.join(unwanted)})$\n?", "", source).strip("\n")
        if cell.source or not source:
            kept.append(cell)

    def still_to_bring(paragraph: re.Match[str]) -> str:
        named = re.findall(r"`(\w+)`", paragraph[0])
        if not any(name in written for name in named):
            return paragraph[0]
        names = [f"`{name}`" for name in named if name not in written]
        return _BRING.format(names=", ".join(names)) if names else ""

    for cell in kept:
        if cell.cell_type == "markdown":
            cell.source = _BRINGING.sub(still_to_bring, cell.source).rstrip()
    return kept
