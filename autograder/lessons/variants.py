"""The text of right and wrong answers, and the functions that such text defines."""

import inspect
import linecache
import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from autograder.errors import CourseError
from autograder.lessons.packages import with_relative_imports
from autograder.lessons.spec import Exercise, Mistake

_SOLUTION = re.compile(r"( *### BEGIN SOLUTION\n)(.*?)( *### END SOLUTION)", re.DOTALL)
_source = cache(inspect.getsource)


def marked_source(exercise: Exercise) -> str:
    """The reference as it stands in a lesson's answer cell, with its solution markers."""
    return _source(exercise.reference).rstrip()


def answer_source(exercise: Exercise, mistake: Mistake | None = None) -> str:
    """The right answer, or one with a mistake in it, as a student would leave the cell."""
    source = marked_source(exercise)
    region = _SOLUTION.search(source)
    if region is None:
        raise CourseError(f"The reference {exercise.name} has no `### BEGIN SOLUTION` region.")
    body = region[2]
    if mistake:
        if mistake.body:
            body = textwrap.indent(textwrap.dedent(mistake.body).strip("\n"), "    ") + "\n"
        for old, new in mistake.edits.items():
            if old not in body:
                raise CourseError(
                    f"{exercise.name} has no {old!r} for {mistake.id} to edit. If the package "
                    "is newer than the course, run `svm-course upgrade`."
                )
            body = body.replace(old, new)
    return (source[: region.start()] + body + source[region.end() + 1 :]).rstrip()


def with_both(exercise: Exercise, first: Mistake, second: Mistake) -> str | None:
    """The answer with two mistakes in it, if the edits of one still apply after the other's."""
    if first.body != second.body or not (first.edits and second.edits):
        return None
    for one, other in ((first, second), (second, first)):
        if one.edits.keys().isdisjoint(other.edits):
            edits = one.edits | other.edits
        else:
            # The same text is edited twice, which works if the first edit has kept it.
            again = {old: new for old, new in other.edits.items() if old in one.edits}
            if not all(old in one.edits[old] for old in again):
                continue
            edits = one.edits | other.edits
            edits |= {old: one.edits[old].replace(old, new) for old, new in again.items()}
        with suppress(CourseError):
            return answer_source(exercise, replace(one, edits=edits))
    return None


def define(exercise: Exercise, source: str) -> Callable[..., Any]:
    """The function that `source` defines, in a notebook whose other answers are right."""
    namespace = notebook_of([exercise])
    run_cell(source, namespace)
    return namespace[exercise.name]


def notebook_of(exercises: Iterable[Exercise]) -> dict[str, Any]:
    """The names in a notebook that has run the reference modules of these exercises."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for name in dict.fromkeys(exercise.reference.__module__ for exercise in exercises):
        module = sys.modules[name]
        namespace |= {"__package__": module.__package__, "__file__": module.__file__}
        run_cell(_text(module), namespace)
    return namespace


def run_cell(source: str, namespace: dict[str, Any]) -> None:
    """Keeps the text where a check can read it, as a kernel does."""
    code = _compiled(source)
    linecache.cache[code.co_filename] = (0, None, source.splitlines(True), code.co_filename)
    exec(code, namespace)


@cache
def _text(module: ModuleType) -> str:
    return with_relative_imports(Path(inspect.getfile(module))).decode("utf-8-sig")


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, f"<answer {hash(source):x}>", "exec")
