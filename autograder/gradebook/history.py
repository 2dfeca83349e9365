"""The record of every change to a mark, a time or an extension: what, when and by whom.

Triggers write it, so it also holds what formgrader and nbgrader's API do. A connection that has
been signed adds a name.
"""

import getpass
import json
import os
import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from autograder.times import loaded

Value = str | float | None
_OF_CELL = """s.student_id, a.name, '{kind}', c.name, {old}, {new}
    FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id
    JOIN assignment a ON a.id = s.assignment_id JOIN base_cell c ON c.id = NEW.cell_id
    WHERE n.id = NEW.notebook_id"""
_OF_SUBMISSION = """NEW.student_id, name, '{kind}', NULL, {old}, {new}
    FROM assignment WHERE id = NEW.assignment_id"""
_OF_LESSON = "NULL, NEW.name, '{kind}', NULL, {old}, {new}"
_INSERT = "INSERT INTO svm_change (student, lesson, kind, cell, before, after)"


def _trigger(kind: str, table: str, column: str, values: str, when: str = "1") -> str:
    # formgrader saves an emptied box as an empty string.
    old, new = f"nullif(OLD.{column}, '')", f"nullif(NEW.{column}, '')"
    return f"""CREATE TRIGGER IF NOT EXISTS svm_{kind}_changed AFTER UPDATE OF {column} ON {table}
    WHEN {old} IS NOT {new} AND {when}
    BEGIN {_INSERT} SELECT {values.format(kind=kind, old=old, new=new)}; END"""


TRIGGERS = (
    _trigger("mark", "grade", "manual_score", _OF_CELL),
    _trigger("extra_credit", "grade", "extra_credit", _OF_CELL),
    _trigger("comment", "comment", "manual_comment", _OF_CELL),
    # A first grading changes nothing, and it has no record yet.
    _trigger(
        "automatic_score",
        *("grade", "auto_score", _OF_CELL),
        when="EXISTS (SELECT 1 FROM svm_record WHERE id = NEW.notebook_id)",
    ),
    _trigger("time", "submitted_assignment", "timestamp", _OF_SUBMISSION),
    _trigger("due", "assignment", "duedate", _OF_LESSON),
)


@dataclass(frozen=True)
class Change:
    at: datetime
    who: str | None  # None for a program that opened the gradebook by itself.
    student: str | None  # None for the whole class.
    lesson: str | None  # None for every lesson.
    kind: str
    cell: str | None
    before: Value
    after: Value


def user_name() -> str:
    """Whoever runs this command."""
    try:
        return os.environ.get("SVM_COURSE_USER") or getpass.getuser()
    except (KeyError, OSError):
        return "a user with no name"


def sign(db: sqlite3.Connection, who: str | Callable[[], str]) -> None:
    """From now on, this connection's changes are recorded under this name."""
    db.create_function("svm_signer", 0, who if callable(who) else lambda: who)
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'svm_change'").fetchone():
        db.execute(
            """CREATE TEMP TRIGGER IF NOT EXISTS svm_signed AFTER INSERT ON main.svm_change
            BEGIN UPDATE svm_change SET who = svm_signer() WHERE rowid = NEW.rowid; END"""
        )


def record(
    db: sqlite3.Connection,
    student: str | None,
    lesson: str | None,
    kind: str,
    before: Value,
    after: Value,
) -> None:
    """For a change that no trigger sees."""
    if before != after:
        db.execute(
            f"{_INSERT} VALUES (?, ?, ?, NULL, ?, ?)", [student, lesson, kind, before, after]
        )


def read_changes(db: sqlite3.Connection, students: Collection[str]) -> list[Change]:
    """Those to these students and to the whole class, oldest first."""
    rows = db.execute(
        """SELECT * FROM svm_change
        WHERE student IS NULL OR student IN (SELECT value FROM json_each(?)) ORDER BY rowid""",
        [json.dumps(list(students))],
    )
    return [Change(loaded(at), *rest) for at, *rest in rows]
