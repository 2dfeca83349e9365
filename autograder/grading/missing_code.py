"""Tells an answer that is wrong from one that leans on code which grading does not have."""

import re
from collections.abc import Iterator
from typing import Any

from autograder.execution.jobs import Outcome
from autograder.notebooks.program import Program

MISSING_MODULE = re.compile(r"No module named '(?!course_lib\b|autograder\b)([\w.]{1,80})'")
STAR_IMPORT = re.compile(r"^[ \t]*from +(\w+)[\w.]* +import *\*", re.MULTILINE)
RUN_MAGIC = re.compile(r"^[ \t]*%run +(?:-\w+ +)*['\"]?([\w./-]{1,80})", re.MULTILINE)


def absent_code(program: Program, outcome: Outcome, error_notes: list[str]) -> str | None:
    """The module or file that an answer lacked, as words for a sentence."""
    if not (raised := "\n".join(filter(None, _raised(outcome)))):
        return None
    if found := MISSING_MODULE.search("\n".join(error_notes)):
        return f"the module `{found[1]}`"
    own = zip(program.cells, program.numbers, strict=True)
    source = "\n".join(cell.source for cell, number in own if number)
    # Only a name that the student typed is repeated, since an error can quote a hidden case.
    typed = set(re.findall(r"\w+", source))
    for module in MISSING_MODULE.findall(raised):
        if typed.issuperset(module.split(".")):
            return f"the module `{module}`"
    # Nobody can tell which names these two would have defined.
    if "NameError" in raised:
        failed = MISSING_MODULE.findall("\n".join(error.message for error in outcome.errors))
        if starred := set(STAR_IMPORT.findall(source)).intersection(failed):
            return f"the module `{min(starred)}`"
        if found := RUN_MAGIC.search(source):
            return f"the file `{found[1]}`"
    return None


def _raised(outcome: Outcome) -> Iterator[str]:
    """The errors in answers and tests. An answer that is not defined counts as a NameError."""
    yield from (result.message for result in outcome.tests.values())
    for observation in outcome.observations.values():
        match observation:
            case {"missing": True}:
                yield "NameError"
            case {"calls": list(calls)}:
                yield from map(_error_text, calls)


def _error_text(call: Any) -> str:
    match call:
        case {"error": {"type": str(kind), "message": str(message)}}:
            return f"{kind}: {message}"
    return ""
