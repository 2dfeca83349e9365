"""Gives formgrader's lists, and `NbGraderAPI` behind them, the scores that `export` gives."""

from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from statistics import fmean
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from autograder.grading.results import Result, read_results
from autograder.nbgrader.exchange import name_in_exchange
from autograder.nbgrader.plugins import CourseEngine, course_of

Row = dict[str, Any]
Amend = Callable[[list[Row], list[Result]], None]
# nbgrader's lists call one another, row by row. Only the outermost is amended.
_is_inner = ContextVar("is_inner", default=False)


def _by_id(results: list[Result]) -> dict[tuple[str, str], Result]:
    """nbgrader lists work under the id that holds it, which may be a group's or a login."""
    held = {(result.holder, result.lesson): result for result in results}
    return held | {(result.student, result.lesson): result for result in results}


def _submissions(rows: list[Row], results: list[Result]) -> None:
    found = _by_id(results)
    for row in rows:
        result = found.get((row["student"], row["name"]))
        row["score"] = result and result.score
        row["standing"] = result.status if result else "not_counted"
        if result:
            row["max_score"], row["late_penalty"] = result.max_score, result.late_penalty
            row["needs_manual_grade"] = result.status in ("awaiting_marks", "needs_review")


def _lessons(rows: list[Row], results: list[Result]) -> None:
    for row in rows:
        scores = [r.score for r in results if r.lesson == row["name"] and r.score is not None]
        row["average_score"] = fmean(scores) if scores else 0.0


def _students(rows: list[Row], results: list[Result]) -> None:
    own = defaultdict(list)
    for (student, _), result in _by_id(results).items():
        own[student].append(result)
    for row in rows:
        scored = [result for result in own[row["id"]] if result.score is not None]
        statuses = {result.status for result in own[row["id"]]} - {"missing"}
        row["score"] = sum(result.score or 0.0 for result in scored) if scored else None
        row["max_score"] = sum(result.max_score for result in scored)
        worst = (one for one in ("needs_review", "awaiting_marks", "graded") if one in statuses)
        row["standing"] = next(worst, "missing")


AMENDED: dict[str, Amend] = {
    "get_submission": _submissions,
    "get_submissions": _submissions,
    "get_notebook_submissions": _submissions,
    "get_student_submissions": _submissions,
    "get_student_notebook_submissions": _submissions,
    "get_assignment": _lessons,
    "get_assignments": _lessons,
    "get_notebooks": _lessons,
    "get_student": _students,
    "get_students": _students,
}
_REPLACED = ("get_submitted_students", "get_released_assignments")
_stock = {name: getattr(NbGraderAPI, name) for name in (*AMENDED, *_REPLACED)}


def install() -> None:
    for name, amend in AMENDED.items():
        setattr(NbGraderAPI, name, _amended(_stock[name], amend))
    NbGraderAPI.get_submitted_students = _submitted_students
    NbGraderAPI.get_released_assignments = _released


def _amended(stock: Callable[..., Any], amend: Amend) -> Callable[..., Any]:
    @wraps(stock)
    def method(api: NbGraderAPI, *arguments: Any, **options: Any) -> Any:
        if _is_inner.get() or not CourseEngine(parent=api).enabled:
            return stock(api, *arguments, **options)
        token = _is_inner.set(True)
        try:
            found = stock(api, *arguments, **options)
        finally:
            _is_inner.reset(token)
        if found:
            rows = found if isinstance(found, list) else [found]
            amend(rows, read_results(course_of(api.coursedir)))
        return found

    return method


def _released(api: NbGraderAPI) -> set[str]:
    names: set[str] = _stock["get_released_assignments"](api)
    lessons = course_of(api.coursedir).lessons() if CourseEngine(parent=api).enabled else []
    return names | {lesson for lesson in lessons if name_in_exchange(lesson) in names}


def _submitted_students(api: NbGraderAPI, assignment_id: str) -> set[str]:
    """nbgrader reads a lesson's name as a pattern, and so finds nothing for one with brackets."""
    if assignment_id == "*" or not CourseEngine(parent=api).enabled:
        return _stock["get_submitted_students"](api, assignment_id)
    students = Path(api.coursedir.root, api.coursedir.submitted_directory).glob("*/")
    return {folder.name for folder in students if (folder / assignment_id).is_dir()}
