"""The text of right and wrong answers, and the functions that such text defines."""

import inspect
import re
import sys
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from autograder.errors import CourseError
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
                raise CourseError(f"{exercise.name} has no {old!r} for {mistake.id} to edit.")
            body = body.replace(old, new)
    return (source[: region.start()] + body + source[region.end() + 1 :]).rstrip()


def define(exercise: Exercise, source: str) -> Callable[..., Any]:
    """The function that `source` defines, in a notebook whose other answers are right."""
    namespace = dict(_as_notebook(exercise.reference.__module__))
    exec(_compiled(source), namespace)
    return namespace[exercise.name]


@cache
def _as_notebook(module: str) -> dict[str, Any]:
    namespace = {"__name__": "__main__"}
    exec(_compiled(_source(sys.modules[module])), namespace)
    return namespace


@cache
def _compiled(source: str) -> Any:
    return compile(source, "<answer>", "exec")
