"""Changes to formgrader's request handlers, for which nbgrader has no settings."""

import sqlite3
from typing import Any
from urllib.parse import quote

from markupsafe import escape
from nbconvert.exporters import HTMLExporter
from nbgrader.server_extensions.formgrader.base import BaseHandler
from sqlalchemy import Engine, event

from autograder.gradebook.history import sign, user_name
from autograder.nbgrader.formgrader.exporters import TEMPLATES, MarkingExporter
from autograder.nbgrader.plugins import CourseEngine, course_of

FROM_ADDRESS = ("student_id", "assignment_id", "notebook_id")
_stock_render = BaseHandler.render


def install() -> None:
    BaseHandler.exporter = property(_exporter)
    BaseHandler.render = _render
    BaseHandler.on_finish = _forget_rows
    if not event.contains(Engine, "connect", _sign):
        event.listen(Engine, "connect", _sign)


def _sign(connection: Any, _: Any) -> None:
    """What nbgrader changes is recorded under the name of whoever runs it."""
    if isinstance(connection, sqlite3.Connection):
        sign(connection, user_name)


def _exporter(handler: BaseHandler) -> HTMLExporter:
    """Another course that is served by the same process keeps the stock page."""
    stock = handler.settings["nbgrader_exporter"]
    if not CourseEngine(parent=handler.settings["nbgrader_formgrader"]).enabled:
        return stock
    handler.set_header("Cache-Control", "no-store")  # Or Back would show an answer as it was.
    if "svm_course_exporter" not in handler.settings:
        # The feedback button changes the template that the shared settings name.
        exporter = MarkingExporter(config=stock.config, template_name="formgrade")
        handler.settings["svm_course_exporter"] = exporter
    handler.settings["svm_course_exporter"].course = course_of(handler.coursedir)
    return handler.settings["svm_course_exporter"]


def _render(handler: BaseHandler, name: str, **values: Any) -> str:
    """The templates of the lists put an id, unescaped, into scripts, links and text alike.

    Percent-encoding is safe in all three and right in the first two, which build addresses.
    """
    encoded = {key: quote(values[key], safe="") for key in FROM_ADDRESS if key in values}
    page = _stock_render(handler, name, **values | encoded)
    for key, shown in encoded.items():
        page = page.replace(f">{shown}</", f">{escape(values[key])}</")
    return page + f"<script>{(TEMPLATES / 'lists.js').read_text(encoding='utf-8')}</script>"


def _forget_rows(handler: BaseHandler) -> None:
    """Grading runs in another process, so rows kept from an earlier request may be out of date."""
    if gradebook := handler.settings["nbgrader_gradebook"]:
        gradebook.db.rollback()
        gradebook.db.expire_all()
