"""The term's totals: one row for each student."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.results import Result, read_results
from autograder.reports.export import STATUS_WORDS, csv_text


def parse_weights(course: Course, typed: Sequence[str]) -> dict[str, float]:
    weights = {}
    for text in typed:
        name, _, number = text.rpartition("=")
        try:
            weight = float(number.strip().removesuffix("%").replace(",", "."))
        except ValueError:
            weight = math.nan
        if not (name and 0 <= weight < math.inf):
            raise CourseError(f"Cannot read the weight {text!r}. Write it like --weight 02=30.")
        if (lesson := course.lesson(name.strip())) in weights:
            raise CourseError(f"{lesson} is given two weights.")
        weights[lesson] = weight
    return weights


def term_totals(
    course: Course, lessons: Sequence[str], weights: dict[str, float], missing_as_zero: bool
) -> tuple[str, str]:
    """The CSV, and what to tell the instructor. A total is empty until all of it is final."""
    results = read_results(course, lessons)
    names = sorted({*(lessons or weights), *(result.lesson for result in results)})
    if weights:
        if odd := {*names} ^ weights.keys():
            raise CourseError(
                f"Give one weight for each of {', '.join(names)}, and for no other: see "
                f"{', '.join(sorted(odd))}. A weight of 0 leaves a lesson out."
            )
        if not sum(weights.values()):
            raise CourseError("At least one weight must be above 0.")
        results = read_results(course, names)
    if not results:
        raise CourseError("There are no grades yet. Run `svm-course collect` and `grade` first.")
    by_student = defaultdict(list)
    for result in results:
        by_student[result.student].append(result)
    rows, waiting = [], Counter[str]()
    for own in by_student.values():
        obstacles = {r.lesson: _obstacle(r, missing_as_zero) for r in own}
        scores = {r.lesson: r.score or 0.0 for r in own if not obstacles[r.lesson]}
        counted = [result for result in own if weights.get(result.lesson, 1)]
        final = [result for result in counted if not obstacles[result.lesson]]
        reasons = {r.lesson: obstacles[r.lesson] for r in counted if obstacles[r.lesson]}
        waiting.update({*reasons.values()})
        rows.append(
            [
                *(own[0].student, own[0].student_name, own[0].section, *map(scores.get, names)),
                None if reasons else round(sum(result.score or 0.0 for result in final), 4),
                sum(result.max_score for result in counted),
                None if reasons else _percent(final, weights),
                _percent(final, weights),
                "; ".join(f"{lesson}: {reason}" for lesson, reason in reasons.items()),
            ]
        )
    header = ["student", "name", "section", *names]
    header += ["points", "max_points", "percent", "percent_so_far", "waiting_for"]
    message = f"Added up {', '.join(names)} for {len(rows)} students."
    if waiting:
        message += f" No total yet: {', '.join(f'{n} {why}' for why, n in waiting.items())}."
    if STATUS_WORDS["missing"] in waiting:
        message += " --missing-as-zero counts what was not handed in as 0."
    return csv_text(header, rows), message


def _obstacle(result: Result, missing_as_zero: bool) -> str:
    """Why a result cannot be counted yet, if it cannot."""
    if result.status == "graded":
        return "possibly late" * result.lateness.is_open
    if result.status == "missing":
        if result.lateness.due and result.lateness.due > datetime.now(UTC):
            return "not due yet"
        if missing_as_zero:
            return ""
    return STATUS_WORDS[result.status]


def _percent(results: list[Result], weights: dict[str, float]) -> float | None:
    """Each lesson counts as its share of that student's own full marks."""
    shares = [
        (weights.get(result.lesson, result.max_score), (result.score or 0.0) / result.max_score)
        for result in results
        if result.max_score
    ]
    whole = sum(weight for weight, _ in shares)
    return (
        round(100 * sum(weight * share for weight, share in shares) / whole, 2) if whole else None
    )
