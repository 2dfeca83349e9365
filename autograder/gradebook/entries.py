"""Reads and writes a student's entry for a lesson: nbgrader's rows, and our record beside them."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from autograder.gradebook import history
from autograder.gradebook.database import NEW_ID, add_rows, lesson_ids, transaction
from autograder.times import stored

NO_ANSWER = "No response."
ENTRIES = """FROM svm_record r JOIN submitted_notebook n ON n.id = r.id
    JOIN submitted_assignment s ON s.id = n.assignment_id
    JOIN assignment a ON a.id = s.assignment_id"""


@dataclass(frozen=True)
class Mark:
    automatic: float | None = None
    manual: float | None = None
    extra_credit: float | None = None
    needs_marking: bool = True

    @property
    def score(self) -> float | None:
        base = self.automatic if self.manual is None else self.manual
        return None if base is None else base + (self.extra_credit or 0.0)


@dataclass(frozen=True)
class GradedWork:
    files: str
    details: dict[str, Any]
    timestamp: datetime | None
    late_penalty: float
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def not_counted(self) -> list[str]:
        """The cells that this student's release lacked."""
        return self.details.get("not_counted", [])

    @property
    def has_scores(self) -> bool:
        return any(mark.score is not None for mark in self.marks.values())


@dataclass(frozen=True)
class Verdict:
    """What a run found for one submission."""

    student: str
    files: str  # The digests of what was graded, and of what it was graded with.
    checks: str
    timestamp: datetime | None
    scores: dict[str, float | None]  # By grade id. None is for a person to mark.
    blank: frozenset[str]  # The answers that were not attempted.
    details: dict[str, Any]  # "review", "notes", "exercises" and "answers".


class FileFacts(NamedTuple):
    stamp: str  # Changes whenever the file, or what lessons look like, may have changed.
    digest: str
    lesson: str | None


def known_files(db: sqlite3.Connection) -> dict[bytes, FileFacts]:
    return {path: FileFacts(*facts) for path, *facts in db.execute("SELECT * FROM svm_file")}


def save_files(db: sqlite3.Connection, files: dict[bytes, FileFacts]) -> None:
    if files:
        with transaction(db):
            rows = [(path, *facts) for path, facts in files.items()]
            db.executemany("REPLACE INTO svm_file VALUES (?, ?, ?, ?)", rows)


def graded_lessons(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute(f"SELECT DISTINCT a.name {ENTRIES}")}


def graded_from(db: sqlite3.Connection, lesson: str) -> dict[str, tuple[str, str]]:
    """By student, the digests of the files and of the checks that gave the present grade."""
    rows = db.execute(f"SELECT s.student_id, files, checks {ENTRIES} WHERE a.name = ?", [lesson])
    return {student: (files, checks) for student, files, checks in rows}


def read_entries(
    db: sqlite3.Connection, lesson: str, only: str | None = None
) -> dict[str, GradedWork]:
    where = "WHERE a.name = :lesson" + ("" if only is None else " AND s.student_id = :only")
    values = {"lesson": lesson, "only": only}
    entries = {
        student: GradedWork(
            files, json.loads(details), sent and datetime.fromisoformat(sent), late or 0
        )
        for student, files, details, sent, late in db.execute(
            f"SELECT student_id, files, details, timestamp, late_submission_penalty {ENTRIES} "
            + where,
            values,
        )
    }
    for student, name, *points, needs_marking in db.execute(
        f"""SELECT student_id, c.name, auto_score, manual_score, extra_credit, needs_manual_grade
        {ENTRIES} JOIN grade g ON g.notebook_id = n.id JOIN base_cell c ON c.id = g.cell_id
        {where}""",
        values,
    ):
        # formgrader saves an emptied box as an empty string.
        automatic, manual, extra = (None if part == "" else part for part in points)
        entries[student].marks[name] = Mark(automatic, manual, extra, bool(needs_marking))
    for student, name, comment in db.execute(
        f"""SELECT student_id, c.name, manual_comment
        {ENTRIES} JOIN comment m ON m.notebook_id = n.id JOIN base_cell c ON c.id = m.cell_id
        {where} AND manual_comment NOT NULL""",
        values,
    ):
        entries[student].comments[name] = comment
    return entries


def scored_copies(db: sqlite3.Connection, lesson: str) -> dict[str, bool]:
    """The ids under which work has a score, and whether a marker gave any of it."""
    rows = db.execute(
        f"""SELECT student_id, max(manual_score NOT NULL) {ENTRIES}
        JOIN grade g ON g.notebook_id = n.id
        WHERE a.name = ? AND coalesce(manual_score, auto_score) NOT NULL GROUP BY student_id""",
        [lesson],
    )
    return {student: bool(is_marked) for student, is_marked in rows}


def chosen_copies(db: sqlite3.Connection, lesson: str) -> list[str]:
    """The latest choice comes last."""
    rows = db.execute("SELECT holder FROM svm_chosen WHERE lesson = ? ORDER BY rowid", [lesson])
    return [holder for (holder,) in rows]


def choose_copy(db: sqlite3.Connection, lesson: str, holder: str) -> None:
    history.record(db, holder, lesson, "chosen", None, holder)
    db.execute("INSERT INTO svm_chosen VALUES (?, ?)", [lesson, holder])


def handed_in_by(db: sqlite3.Connection, student: str) -> set[str]:
    """The lessons in which the gradebook has work under this id."""
    rows = db.execute(
        """SELECT name FROM assignment a JOIN submitted_assignment s ON s.assignment_id = a.id
        WHERE student_id = ?""",
        [student],
    )
    return {name for (name,) in rows}


def move_entry(db: sqlite3.Connection, lesson: str, old: str, new: str) -> None:
    """With its marks, its extensions and the record of its changes."""
    values = [new, old, lesson]
    db.execute(
        """UPDATE submitted_assignment SET student_id = ? WHERE student_id = ?
        AND assignment_id = (SELECT id FROM assignment WHERE name = ?)""",
        values,
    )
    for table in ("svm_extension", "svm_change"):
        query = f"UPDATE OR IGNORE {table} SET student = ? WHERE student = ? AND lesson = ?"
        db.execute(query, values)
    db.execute("UPDATE svm_chosen SET holder = ? WHERE holder = ? AND lesson = ?", values)


def save_timestamps(
    db: sqlite3.Connection, lesson: str, times: Mapping[str, datetime | None]
) -> None:
    db.executemany(
        """UPDATE submitted_assignment SET timestamp = ?1 WHERE student_id = ?3
        AND assignment_id = (SELECT id FROM assignment WHERE name = ?2) AND timestamp IS NOT ?1""",
        [(time and stored(time), lesson, student) for student, time in times.items()],
    )


def save_verdict(db: sqlite3.Connection, lesson: str, verdict: Verdict) -> GradedWork | None:
    """Writes automatic scores, and never a marker's. Returns the entry as it was before."""
    before = read_entries(db, lesson, verdict.student).get(verdict.student)
    notebook = _submitted_notebook(db, lesson, verdict.student)
    save_timestamps(db, lesson, {verdict.student: verdict.timestamp})
    outlived = _stopgap_marks(before, verdict) if before else []
    doubted = _marks_in_doubt(before, verdict) if before else []
    recheck = [name for name in doubted if name not in outlived]
    cell = "(SELECT name FROM base_cell WHERE id = cell_id)"
    db.executemany(
        f"""UPDATE grade SET manual_score = NULL, extra_credit = NULL
        WHERE notebook_id = ? AND {cell} = ?""",
        [(notebook, name) for name in outlived],
    )
    db.executemany(
        f"""UPDATE grade SET auto_score = ?1,
        needs_manual_grade = ?2 OR coalesce(manual_score, ?1) IS NULL
        WHERE notebook_id = ?3 AND {cell} = ?4""",
        [(score, name in recheck, notebook, name) for name, score in verdict.scores.items()],
    )
    db.execute(
        f"""UPDATE comment SET auto_comment =
        CASE WHEN {cell} IN (SELECT value FROM json_each(?)) THEN ? END WHERE notebook_id = ?""",
        [json.dumps(sorted(verdict.blank)), NO_ANSWER, notebook],
    )
    flagged = bool(verdict.details["review"])
    if flagged != bool(before and before.details["review"]):
        db.execute("UPDATE submitted_notebook SET flagged = ? WHERE id = ?", [flagged, notebook])
    details = json.dumps(verdict.details | {"recheck": recheck})
    db.execute(
        "REPLACE INTO svm_record VALUES (?, ?, ?, ?)",
        [notebook, verdict.files, verdict.checks, details],
    )
    return before


def _stopgap_marks(before: GradedWork, verdict: Verdict) -> list[str]:
    """Marks that settled a file which could not be graded, now that another has replaced it."""
    if not before.details["review"] or before.files == verdict.files:
        return []
    return [
        name
        for name, mark in before.marks.items()
        if mark.automatic is None and name not in before.details["answers"]
    ]


def _marks_in_doubt(before: GradedWork, verdict: Verdict) -> list[str]:
    """Marks that were given to something other than what is there now."""
    old, new = before.details["answers"], verdict.details["answers"]
    return [
        name
        for name, mark in before.marks.items()
        if mark.manual is not None and name in verdict.scores
        if mark.needs_marking
        or (before.details["review"] and verdict.scores[name] is not None)
        or (
            before.files != verdict.files
            and (old.get(name) != new.get(name) or mark.automatic != verdict.scores[name])
        )
    ]


def _submitted_notebook(db: sqlite3.Connection, lesson: str, student: str) -> str:
    assignment, source = lesson_ids(db, lesson)
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
    db.execute(
        f"""INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id)
        VALUES ({NEW_ID}, ?, ?)""",
        [assignment, student],
    )
    (submission,) = db.execute(
        "SELECT id FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?",
        [assignment, student],
    ).fetchone()
    db.execute(
        f"""INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
        VALUES ({NEW_ID}, ?, ?, 0)""",
        [submission, source],
    )
    (notebook,) = db.execute(
        "SELECT id FROM submitted_notebook WHERE assignment_id = ? AND notebook_id = ?",
        [submission, source],
    ).fetchone()
    add_rows(db, "id", notebook)
    return notebook
