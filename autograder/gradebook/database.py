"""Opens nbgrader's gradebook, and keeps its list of each lesson's cells up to date.

This is plain SQL, because nbgrader's own classes take seconds to import and commit row by row.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.history import sign, user_name
from autograder.gradebook.schema import ADDITIONS, FROM_FIRST_RELEASE, nbgrader_schema
from autograder.notebooks.lesson import Lesson

Gradebook = sqlite3.Connection  # Other rooms pass it on, and never query it.
COURSE_ID = "svm-course"
NEW_ID = "lower(hex(randomblob(16)))"
SECONDS_TO_WAIT_FOR_A_WRITER = 60

CELL_TABLES = {
    "GradeCell": "grade_cells",
    "TaskCell": "task_cells",
    "SolutionCell": "solution_cells",
}


@contextmanager
def open_gradebook(course: Course, lessons: Iterable[str] = ()) -> Iterator[sqlite3.Connection]:
    """The gradebook, made if need be, with these lessons in it. It commits on a clean exit."""
    with connect(course.gradebook) as db:
        for name in lessons:
            register(db, Lesson.load(course, name))
        yield db


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT_FOR_A_WRITER)) as db:
            _complete_schema(db)
            sign(db, user_name)
            with db:
                yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(f"Cannot use the gradebook {path}: {error}.") from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and no other writer between its reads and its writes."""
    db.commit()
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def snapshot(db: sqlite3.Connection) -> Iterator[None]:
    """One moment's gradebook, even while a run writes to it."""
    db.commit()
    db.execute("BEGIN")
    with db:
        yield


def _complete_schema(db: sqlite3.Connection) -> None:
    edition = zlib.crc32("".join(ADDITIONS).encode()) >> 1
    if db.execute("PRAGMA user_version").fetchone() == (edition,):
        return
    with transaction(db):
        present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        for statement in (
            *(() if "assignment" in present else nbgrader_schema()),
            *ADDITIONS,
            *(() if "svm_extension" in present else FROM_FIRST_RELEASE),
        ):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {edition}")


def register(db: sqlite3.Connection, lesson: Lesson) -> None:
    """Make the gradebook's cells those of the lesson, also where work has been graded."""
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO course VALUES (?)", [COURSE_ID])
        db.execute(
            f"INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES ({NEW_ID}, ?, ?)",
            [lesson.name, COURSE_ID],
        )
        db.execute(
            f"""INSERT OR IGNORE INTO notebook (id, name, assignment_id, kernelspec)
            SELECT {NEW_ID}, name, id, ? FROM assignment WHERE name = ?""",
            [json.dumps(lesson.kernelspec), lesson.name],
        )
        _, notebook = lesson_ids(db, lesson.name)
        _register_cells(db, notebook, lesson)
        _register_sources(db, notebook, lesson)


def lesson_ids(db: sqlite3.Connection, lesson: str) -> tuple[str, str]:
    """The ids of a registered lesson's assignment and of its notebook."""
    return db.execute(
        """SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id
        WHERE a.name = ?1 AND n.name = ?1""",
        [lesson],
    ).fetchone()


def add_rows(db: sqlite3.Connection, column: str, value: str) -> None:
    """Give the submitted notebooks with `column = value` the grades and comments that they lack."""
    pairs = f"""FROM submitted_notebook s JOIN base_cell c ON c.notebook_id = s.notebook_id
        WHERE s.{column} = ?"""
    shelved = "(SELECT max({}) FROM svm_shelf WHERE notebook_id = s.id AND name = c.name)".format
    db.execute(
        f"""INSERT OR IGNORE INTO grade
        (id, notebook_id, cell_id, manual_score, extra_credit, needs_manual_grade)
        SELECT {NEW_ID}, s.id, c.id, {shelved("manual_score")}, {shelved("extra_credit")},
        {shelved("manual_score")} IS NULL
        {pairs} AND c.type != 'SolutionCell'""",
        [value],
    )
    db.execute(
        f"""INSERT OR IGNORE INTO comment (id, notebook_id, cell_id, manual_comment)
        SELECT {NEW_ID}, s.id, c.id, {shelved("manual_comment")}
        {pairs} AND c.type != 'GradeCell'""",
        [value],
    )


def _register_cells(db: sqlite3.Connection, notebook: str, lesson: Lesson) -> None:
    types = {"grade": "GradeCell", "task": "TaskCell", "solution": "SolutionCell"}
    wanted = {
        (cell.grade_id, cell_type): cell
        for cell in lesson.cells
        for flag, cell_type in types.items()
        if cell.flags.get(flag)
    }
    rows = db.execute("SELECT name, type, id FROM base_cell WHERE notebook_id = ?", [notebook])
    present = {(name, cell_type): cell_id for name, cell_type, cell_id in rows}
    for name, cell_type in present.keys() - wanted.keys():
        _shelve(db, name, cell_type, present[name, cell_type])
    for (name, cell_type), cell in wanted.items():
        cell_id = present.get((name, cell_type)) or db.execute(f"SELECT {NEW_ID}").fetchone()[0]
        db.execute(
            "INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, ?)",
            [cell_id, name, notebook, cell_type],
        )
        if cell_type == "SolutionCell":
            db.execute("INSERT OR IGNORE INTO solution_cells VALUES (?)", [cell_id])
        else:
            db.execute(
                f"""REPLACE INTO {CELL_TABLES[cell_type]} (id, max_score, cell_type)
                VALUES (?, ?, ?)""",
                [cell_id, cell.points, cell.kind],
            )
    if added := wanted.keys() - present.keys():
        add_rows(db, "notebook_id", notebook)
        db.executemany(
            """DELETE FROM svm_shelf WHERE name = ?
            AND notebook_id IN (SELECT id FROM submitted_notebook WHERE notebook_id = ?)""",
            [(name, notebook) for name, _ in added],
        )


def _shelve(db: sqlite3.Connection, name: str, cell_type: str, cell_id: str) -> None:
    db.execute(
        """INSERT INTO svm_shelf
        SELECT notebook_id, ?1, manual_score, extra_credit, NULL FROM grade
        WHERE cell_id = ?2 AND coalesce(manual_score, extra_credit) IS NOT NULL
        UNION ALL SELECT notebook_id, ?1, NULL, NULL, manual_comment FROM comment
        WHERE cell_id = ?2 AND manual_comment IS NOT NULL""",
        [name, cell_id],
    )
    for table in ("grade", "comment"):
        db.execute(f"DELETE FROM {table} WHERE cell_id = ?", [cell_id])
    for table in (CELL_TABLES[cell_type], "base_cell"):
        db.execute(f"DELETE FROM {table} WHERE id = ?", [cell_id])


def _register_sources(db: sqlite3.Connection, notebook: str, lesson: Lesson) -> None:
    """Only nbgrader reads these rows. It wants their names to match, and fills in the rest."""
    flags = ("grade", "solution", "task", "locked")
    cells = [cell for cell in lesson.cells if any(map(cell.flags.get, flags))]
    db.execute(
        """DELETE FROM source_cell
        WHERE notebook_id = ? AND name NOT IN (SELECT value FROM json_each(?))""",
        [notebook, json.dumps([cell.grade_id for cell in cells])],
    )
    db.executemany(
        f"""INSERT OR IGNORE INTO source_cell (id, name, cell_type, locked, source, notebook_id)
        VALUES ({NEW_ID}, ?, ?, ?, ?, ?)""",
        [(c.grade_id, c.kind, not c.flags.get("solution"), c.released, notebook) for c in cells],
    )
