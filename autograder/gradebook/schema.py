"""The gradebook's tables: nbgrader makes its own, and ours lie beside them.

nbgrader ignores tables that it does not know, and one file means one transaction for both.
"""

import json
import sqlite3
from contextlib import suppress
from importlib.metadata import version

from platformdirs import user_cache_path

from autograder.gradebook.history import TRIGGERS

# nbgrader keeps an extension as the time that lies so long after 1970.
_DAYS = "coalesce(strftime('%s', {}extension) / 86400.0, 0)"
# Each must be harmless when it is run again: all are run whenever this list has changed.
ADDITIONS = (
    # How a submitted notebook was graded: from what, with what notes and diagnoses.
    """CREATE TABLE IF NOT EXISTS svm_record (
        id TEXT PRIMARY KEY, files TEXT NOT NULL, checks TEXT NOT NULL, details TEXT NOT NULL)""",
    # What is known of each file in submitted/, so that an unchanged one is not read again.
    """CREATE TABLE IF NOT EXISTS svm_file (
        path BLOB PRIMARY KEY, stamp TEXT NOT NULL, digest TEXT NOT NULL, lesson TEXT)""",
    # Marks and comments on cells that have left their lesson, in case they come back.
    """CREATE TABLE IF NOT EXISTS svm_shelf (
        notebook_id TEXT, name TEXT,
        manual_score FLOAT, extra_credit FLOAT, manual_comment TEXT)""",
    # nbgrader has no place for a rate or a zone, nor for an extension before the work arrives.
    """CREATE TABLE IF NOT EXISTS late_policy (
        lesson TEXT PRIMARY KEY, timezone TEXT NOT NULL, percent_per_day REAL NOT NULL)""",
    # The source is "typed", "lms" or "nbgrader". With no offset, `until` is on the lesson's clocks.
    """CREATE TABLE IF NOT EXISTS svm_extension (
        lesson TEXT, student TEXT, source TEXT, days REAL, until TEXT,
        PRIMARY KEY (lesson, student, source))""",
    # It has a row only while we copy our extensions into nbgrader's column.
    "CREATE TABLE IF NOT EXISTS svm_copying (flag)",
    f"""CREATE TRIGGER IF NOT EXISTS svm_extended AFTER UPDATE OF extension ON submitted_assignment
        WHEN NEW.extension IS NOT OLD.extension AND NOT EXISTS (SELECT 1 FROM svm_copying) BEGIN
        REPLACE INTO svm_extension SELECT name, NEW.student_id, 'nbgrader',
            {_DAYS.format("NEW.")}, NULL FROM assignment WHERE id = NEW.assignment_id;
        INSERT INTO svm_change (student, lesson, kind, before, after)
            SELECT NEW.student_id, name, 'extension', {_DAYS.format("OLD.")}, {_DAYS.format("NEW.")}
            FROM assignment WHERE id = NEW.assignment_id; END""",
    """CREATE TABLE IF NOT EXISTS svm_student (
        id TEXT PRIMARY KEY, section TEXT NOT NULL, dropped BOOLEAN, keys TEXT NOT NULL)""",
    "CREATE TABLE IF NOT EXISTS svm_member (lesson TEXT, name TEXT, student TEXT)",
    # Whose copy counts, where a group or a person has handed in several.
    "CREATE TABLE IF NOT EXISTS svm_chosen (lesson TEXT, holder TEXT)",
    """CREATE TABLE IF NOT EXISTS svm_change (
        at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f', 'now')), who TEXT,
        student TEXT, lesson TEXT, kind TEXT NOT NULL, cell TEXT, before, after)""",
    # How a mark came about. A row holds only while its score is the one in nbgrader's table.
    """CREATE TABLE IF NOT EXISTS svm_mark (
        notebook_id TEXT, name TEXT, score FLOAT, judged TEXT, marker TEXT, doubt TEXT, answer TEXT,
        PRIMARY KEY (notebook_id, name))""",
    """CREATE TABLE IF NOT EXISTS svm_rubric (
        lesson TEXT, name TEXT, points FLOAT, lines TEXT, PRIMARY KEY (lesson, name))""",
    "CREATE TABLE IF NOT EXISTS svm_pack (id TEXT PRIMARY KEY, content TEXT NOT NULL)",
    "CREATE INDEX IF NOT EXISTS svm_changes ON svm_change (student)",
    "CREATE INDEX IF NOT EXISTS svm_shelved ON svm_shelf (notebook_id, name)",
    "CREATE INDEX IF NOT EXISTS svm_grades ON grade (notebook_id)",
    "CREATE INDEX IF NOT EXISTS svm_comments ON comment (notebook_id)",
    "CREATE INDEX IF NOT EXISTS svm_notebooks ON submitted_notebook (assignment_id)",
    # A mark that still needs marking is in doubt. A script that gives a first mark means no doubt.
    """CREATE TRIGGER IF NOT EXISTS svm_first_mark AFTER UPDATE OF manual_score ON grade
        WHEN nullif(OLD.manual_score, '') IS NULL AND nullif(NEW.manual_score, '') NOT NULL
        BEGIN UPDATE grade SET needs_manual_grade = 0 WHERE id = NEW.id; END""",
    *TRIGGERS,
)
# Run once, on a gradebook that release 0.1.0 or nbgrader made.
FROM_FIRST_RELEASE = (
    "ALTER TABLE late_policy ADD COLUMN is_absolute BOOLEAN NOT NULL DEFAULT 0",
    "CREATE TABLE IF NOT EXISTS granted_extension (lesson, student, days, until)",
    f"""INSERT INTO svm_extension SELECT name, student_id, 'nbgrader', {_DAYS.format("")}, NULL
        FROM submitted_assignment JOIN assignment a ON a.id = assignment_id
        WHERE extension NOT NULL""",
    """INSERT INTO svm_extension
        SELECT lesson, student, 'typed', days, until || '+00:00' FROM granted_extension""",
    "DROP TABLE granted_extension",
    "UPDATE student SET first_name = '' WHERE first_name IS NULL AND last_name NOT NULL",
    """UPDATE grade SET needs_manual_grade = 0 WHERE nullif(manual_score, '') NOT NULL
        AND (SELECT name FROM base_cell WHERE id = cell_id) NOT IN (
        SELECT value FROM svm_record r, json_each(details, '$.recheck')
        WHERE r.id = notebook_id)""",
)


def nbgrader_schema() -> list[str]:
    """The statements of an empty gradebook. Asking takes seconds, so it is once per release."""
    kept = user_cache_path("svm-course") / f"nbgrader-{version('nbgrader')}-schema.json"
    with suppress(OSError, ValueError):
        return json.loads(kept.read_bytes())
    statements = _ask_nbgrader()
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(statements), encoding="utf-8")
    return statements


def _ask_nbgrader() -> list[str]:
    from unittest.mock import patch

    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil

    # nbgrader would ask the `alembic` program, which is on the path only once it is activated.
    head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    with (
        patch.object(api, "get_alembic_version", lambda: head),
        api.Gradebook("sqlite://") as empty,
    ):
        db: sqlite3.Connection = empty.db.connection().connection.driver_connection
        return [s for s in db.iterdump() if s.startswith(("CREATE", 'INSERT INTO "alembic'))]
