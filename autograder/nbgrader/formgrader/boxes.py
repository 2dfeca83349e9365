"""Sends what formgrader's score and comment boxes save through the gradebook's own checks."""

import json
import re
import sqlite3
from collections.abc import Callable
from typing import Any

from nbgrader.server_extensions.formgrader.apihandlers import CommentHandler, GradeHandler
from nbgrader.server_extensions.formgrader.base import BaseApiHandler
from tornado import web

from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.history import sign, user_name
from autograder.gradebook.marks_boxes import save_comment, save_grade
from autograder.nbgrader.plugins import CourseEngine, course_of

Saver = Callable[[sqlite3.Connection, str, dict[str, Any], str], None]
PLAIN_NUMBER = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)")
_stock_grade, _stock_comment = GradeHandler.put, CommentHandler.put


def install() -> None:
    GradeHandler.put = _checked(_stock_grade, _grade)
    CommentHandler.put = _checked(_stock_comment, _comment)


def _checked(stock: Callable[..., None], save: Saver) -> Callable[..., Any]:
    @web.authenticated
    def put(handler: BaseApiHandler, row: str) -> None:
        if not CourseEngine(parent=handler.settings["nbgrader_formgrader"]).enabled:
            return stock(handler, row)
        sent = handler.get_json_body() or {}
        marker = str(sent.get("marker") or user_name())
        try:
            with open_gradebook(course_of(handler.coursedir)) as db, transaction(db):
                sign(db, marker)
                save(db, row, sent, marker)
        except CourseError as error:
            handler.set_status(409)
            handler.write(json.dumps({"error": str(error)}))
        else:
            handler.get(row)

    return put


def _grade(db: sqlite3.Connection, row: str, sent: dict[str, Any], marker: str) -> None:
    boxes = {box: _number(sent[box]) for box in sent if box in ("manual_score", "extra_credit")}
    save_grade(db, row, boxes, sent.get("seen", {}), marker)


def _comment(db: sqlite3.Connection, row: str, sent: dict[str, Any], _: str) -> None:
    if "manual_comment" in sent:
        save_comment(db, row, str(sent["manual_comment"] or ""), sent.get("seen", {}))


def _number(value: Any) -> Any:
    """nbgrader's own page sends a box's text."""
    if isinstance(value, str) and PLAIN_NUMBER.fullmatch(value):
        return float(value)
    return None if value == "" else value
