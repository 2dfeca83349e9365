"""Tells points that an answer lost from points that may have been lost by the way it was run."""

from dataclasses import dataclass
from typing import Literal

from autograder.execution.jobs import Limit, StatementError
from autograder.execution.reach import OUR_PACKAGES
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.needs import Needs
from autograder.notebooks.statements import statements

# No version of Python or NumPy, and no machine, makes one of these out of working code.
PLAINLY_WRONG = {
    *("AssertionError", "IndexError", "KeyError", "NotImplementedError"),
    *("UnboundLocalError", "ZeroDivisionError"),
}
# A test cell that meets one of these by itself lacks something on the grading machine.
LACKS = ("ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError")


@dataclass(frozen=True)
class Doubt:
    cause: Literal["set-up", "time", "limit", "missing", "saved", "helper", "release"]
    reason: str  # Fit for the student.
    advice: str  # For the instructor.


@dataclass(frozen=True)
class Loss:
    """How an exercise lost points."""

    name: str
    share: float
    raised: frozenset[str]  # The kinds of error that it met. An undefined answer is a NameError.
    raised_in_view: frozenset[str]  # Those on cases that the student could see.
    fails_in_view: bool
    is_explained: bool = False  # A known mistake was recognised.
    waits_for: str = ""  # A wrong helper, which may be the only cause.


def set_up_failure(lesson: Lesson, errors: list[StatementError]) -> Doubt | None:
    """`errors` are those of the lesson's cells. One that uses an answer may be the answer's."""
    from_answers, own = set(lesson.answer_places), set()
    for cell in lesson.having(Role.GIVEN, Role.TEST):
        for statement in statements(cell.source):
            if statement.reads & from_answers:
                from_answers |= statement.binds
            else:
                own.add(statement)
    for error in errors:
        if error.message and error.statement in own:
            line = error.statement.python.partition("\n")[0]
            return Doubt(
                "set-up",
                "The lesson's own set-up failed in grading.",
                f"The set-up failed at `{line}`: {error.message} Put that right, and grade again.",
            )
    return None


def doubt_about(
    loss: Loss, needs: Needs, errors: list[StatementError], saved_share: float
) -> Doubt | None:
    """`errors` are those of the student's cells."""
    errors = [error for error in errors if error.statement in needs.statements]
    for error in errors:
        if error.limit:
            is_time = error.limit is Limit.TIME
            return Doubt(
                "time" if is_time else "limit",
                f"`{loss.name}` needs a statement that was stopped. {error.message}",
                "To allow more time, run `svm-course grade --cell-seconds 60`, or set "
                "`c.CourseEngine.cell_seconds` in nbgrader_config.py."
                if is_time
                else "Run the notebook yourself, and enter the score.",
            )
        effect = "NameError" if error.message else "ModuleNotFoundError"
        if effect in loss.raised and error.missing.partition(".")[0] not in ("", *OUR_PACKAGES):
            return Doubt(
                "missing",
                f"An answer needs `{error.missing}`, which grading does not have.",
                "Paste its code into the notebook, or install it and grade again with --force.",
            )
    if saved_share > loss.share + 0.01 and _may_have_passed(loss, needs, errors, saved_share):
        how = f" It meets a {min(loss.raised_in_view)} here." if loss.raised_in_view else ""
        return Doubt(
            "saved",
            f"`{loss.name}` did better in the saved notebook than it does in grading.{how}",
            "Another version of Python or NumPy, or cells run out of order, can cause that, and so "
            "can an edit after the check. Read the answer, and enter its score.",
        )
    return None


def doubt_about_helper(loss: Loss) -> Doubt:
    return Doubt(
        "helper",
        f"`{loss.name}` calls `{loss.waits_for}`, which is wrong. That may be its only fault.",
        f"Read it as if `{loss.waits_for}` were right, and enter its score.",
    )


def _may_have_passed(loss: Loss, needs: Needs, errors: list[StatementError], saved: float) -> bool:
    """Code that stands by itself and gives wrong values would give them anywhere."""
    borrows = any(error.missing.partition(".")[0] in OUR_PACKAGES for error in errors)
    if borrows or not needs.statements:
        return False
    if needs.has_state and loss.fails_in_view and saved == 1:
        return True
    return bool(loss.raised_in_view - PLAINLY_WRONG) and not loss.is_explained
