"""Makes `nbgrader validate` say with its exit code what it says in words."""

import glob
import os
from typing import Any

from nbgrader.apps.validateapp import ValidateApp
from nbgrader.validator import Validator

from autograder.nbgrader.plugins import CourseEngine

_stock_start, _stock_validate = ValidateApp.start, Validator.validate


def install() -> None:
    ValidateApp.start = _start
    Validator.validate = _validate


def _start(app: ValidateApp) -> None:
    if not CourseEngine(parent=app).enabled:
        return _stock_start(app)
    # nbgrader takes every name for a pattern, and passes over one that matches nothing.
    app.extra_args = [glob.escape(n) if os.path.exists(n) else n for n in app.extra_args]
    if unknown := [name for name in app.extra_args if not glob.glob(name)]:
        app.fail("There is no notebook %s.", unknown[0])
    app.has_failed = False
    _stock_start(app)
    if app.has_failed:
        app.exit(1)


def _validate(validator: Validator, filename: str) -> dict[str, Any]:
    faults: dict[str, Any] = _stock_validate(validator, filename)
    if faults and isinstance(validator.parent, ValidateApp):
        validator.parent.has_failed = True
    return faults
