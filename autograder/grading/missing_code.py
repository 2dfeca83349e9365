"""Tells an answer that is wrong from one that leans on code which grading does not have."""

from collections.abc import Iterator

from autograder.execution.jobs import Outcome
from autograder.notebooks.program import Program
from autograder.notebooks.statements import ANY_NAME


def missing_code(program: Program, outcome: Outcome) -> str | None:
    """The module or script that an answer lacked."""
    raised = set(_raised(outcome))
    for error in outcome.errors:
        if error.missing.partition(".")[0] in ("", "course_lib", "autograder"):
            continue
        effect = "NameError" if error.message else "ModuleNotFoundError"
        if effect in raised and error.statement.binds & {ANY_NAME, *program.needed}:
            return error.missing
    return None


def _raised(outcome: Outcome) -> Iterator[str]:
    """The errors in answers and tests. An answer that is not defined counts as a NameError."""
    yield from (result.kind for result in outcome.tests.values())
    for observation in outcome.observations.values():
        match observation:
            case {"missing": True}:
                yield "NameError"
            case {"calls": list(calls)}:
                for call in calls:
                    match call:
                        case {"error": {"type": str(kind)}}:
                            yield kind
