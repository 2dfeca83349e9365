"""Saves one of formgrader's boxes, unless its page is older than the box or the work."""

import sqlite3
from collections.abc import Mapping
from typing import Any

from autograder.errors import CourseError
from autograder.gradebook.marks import (
    checked_points,
    read_answers,
    work_version,
    write_comment,
    write_score,
)


def save_grade(
    db: sqlite3.Connection,
    grade: str,
    boxes: Mapping[str, Any],
    seen: Mapping[str, Any],
    marker: str,
) -> None:
    """`boxes` has `manual_score`, `extra_credit` or both. Giving the same score confirms it."""
    notebook, name, lesson, lesson_points = _place(db, "grade", grade)
    answer = next(read_answers(db, lesson, name, [notebook]), None)
    if answer is None:
        raise CourseError("This work has not been graded yet. Run `svm-course grade`.")
    now = {"manual_score": answer.score, "extra_credit": answer.extra_credit}
    limits = {"manual_score": answer.max_score, "extra_credit": lesson_points}
    new = {
        box: None if value is None else checked_points(value, limits[box])
        for box, value in boxes.items()
    }
    _refuse_if_stale(db, notebook, now, new, seen)
    if "manual_score" in new:
        if new["manual_score"] != answer.score:
            write_score(db, answer, new["manual_score"], None, marker)
        elif answer.marking.in_doubt:
            write_score(db, answer, answer.score, answer.judged, marker)
    if "extra_credit" in new:
        db.execute("UPDATE grade SET extra_credit = ? WHERE id = ?", [new["extra_credit"], grade])


def save_comment(db: sqlite3.Connection, comment: str, text: str, seen: Mapping[str, Any]) -> None:
    notebook, name, *_ = _place(db, "comment", comment)
    (now,) = db.execute("SELECT manual_comment FROM comment WHERE id = ?", [comment]).fetchone()
    _refuse_if_stale(db, notebook, {"manual_comment": now or ""}, {"manual_comment": text}, seen)
    write_comment(db, notebook, name, text)


def _refuse_if_stale(
    db: sqlite3.Connection,
    notebook: str,
    now: Mapping[str, Any],
    new: Mapping[str, Any],
    seen: Mapping[str, Any],
) -> None:
    """A script that does not say what it has seen is taken at its word."""
    if "work" in seen and seen["work"] != work_version(db, notebook):
        raise CourseError("Other work has been handed in since this page was opened. Reload it.")
    if any(now[box] not in (seen.get(box, now[box]), value) for box, value in new.items()):
        raise CourseError("Someone has changed this since this page was opened. Reload it.")


def _place(db: sqlite3.Connection, table: str, row: str) -> tuple[str, str, str, float]:
    """The row's submission, cell and lesson, and the lesson's points."""
    found = db.execute(
        f"""SELECT t.notebook_id, c.name, n.name, (
            SELECT total(coalesce(gc.max_score, tc.max_score)) FROM base_cell b
            LEFT JOIN grade_cells gc ON gc.id = b.id LEFT JOIN task_cells tc ON tc.id = b.id
            WHERE b.notebook_id = n.id)
        FROM {table} t JOIN base_cell c ON c.id = t.cell_id JOIN notebook n ON n.id = c.notebook_id
        WHERE t.id = ?""",
        [row],
    ).fetchone()
    if found is None:
        raise CourseError("This cell has left the lesson. Reload the page.")
    return found
