"""One page for the next lecture: how the class did, what it got wrong, and who needs a look."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.grading.exercise_result import ExerciseResult
from autograder.grading.results import Result
from autograder.lessons.folder import LessonFolder
from autograder.notebooks.lesson import Lesson
from autograder.reports.feedback import results_by_lesson
from autograder.reports.render import points, render, title_of
from course_lib.checking.report import RIGHT

MOST_BARS = 12
MISTAKES_SHOWN = 5


@dataclass(frozen=True)
class ExerciseSummary:
    name: str
    section: str
    max_score: float
    mean: float
    shares: dict[str, int]
    mistakes: list[tuple[str, int]]  # Each sentence, and how many students earned it.
    waiting: int  # Lost points, and call an earlier answer that is wrong.
    unexplained: int


def write_report(course: Course, lessons: Sequence[str] = (), page: Path | None = None) -> Path:
    grouped = results_by_lesson(course, lessons)
    sent = {name: sum(r.status != "missing" for r in results) for name, results in grouped.items()}
    # The latest lesson leads, unless only a few have sent it early or by mistake.
    order = sorted(sent, key=lambda name: (4 * sent[name] > max(sent.values()), name), reverse=True)
    parts = [_lesson_part(course, name, grouped[name]) for name in order]
    page = page or course.root / "report.html"
    page.write_bytes(render("report.html", lessons=parts))
    return page


def _lesson_part(course: Course, lesson: str, results: list[Result]) -> dict[str, Any]:
    scored = [result for result in results if result.score is not None]
    # Totals of marked and unmarked work cannot be compared, so those wait for the marking.
    marked = bool(scored) and all(result.status == "graded" for result in scored)
    counted = [[*r.exercises.values(), *(r.written.values() if marked else ())] for r in scored]
    totals = [sum(item.score or 0 for item in items) for items in counted]
    out_of = max((sum(item.max_score for item in items) for items in counted), default=0)
    return {
        "lesson": lesson,
        "title": title_of(Lesson.load(course, lesson)),
        "statuses": Counter(result.status for result in results),
        "scored": len(scored),
        "marked": marked,
        "out_of": out_of,
        "median": statistics.median(totals or [0]),
        "mean": statistics.fmean(totals or [0]),
        "by_section": _by_section(scored, totals),
        "bars": histogram(totals, out_of),
        "exercises": _exercises(LessonFolder(course, lesson), scored),
        "written": _written(scored),
        "review": [result for result in results if result.status == "needs_review"],
        "time_unknown": [
            result for result in results if result.lateness.is_open or result.lateness.is_flagged
        ],
        "late": [(r, days) for r in results if (days := r.lateness.days)],
        "missing": [result for result in results if result.status == "missing"],
    }


def _by_section(scored: list[Result], totals: list[float]) -> list[tuple[str, int, float]]:
    """Each section of the class, with its number of scores and their median."""
    found = defaultdict(list)
    for result, total in zip(scored, totals, strict=True):
        found[result.section or "No section"].append(total)
    return [(name, len(own), statistics.median(own)) for name, own in sorted(found.items())]


def histogram(scores: list[float], out_of: float) -> list[tuple[str, int]]:
    """Each bar's label and count. Full marks have a bar of their own."""
    step = max(1, math.ceil(out_of / MOST_BARS))
    counts = Counter(-1 if score >= out_of else max(0, int(score // step)) for score in scores)
    bars = [(f"{low}+", counts[low // step]) for low in range(0, math.ceil(out_of), step)]
    return [*bars, (points(out_of), counts[-1])]


def _exercises(lesson: LessonFolder, scored: list[Result]) -> list[ExerciseSummary]:
    sentences = {
        (exercise.name, mistake.id): mistake.message
        for exercise in lesson.exercises
        for mistake in exercise.mistakes
    }
    summaries = []
    for name in dict.fromkeys(name for result in scored for name in result.exercises):
        answers = [result.exercises[name] for result in scored if name in result.exercises]
        answers = [answer for answer in answers if answer.counted] or answers
        # Nothing is known of an exercise without points that grading did not run.
        answers = [a for a in answers if a.max_score or a.diagnosis or not a.counted]
        if not answers:
            continue
        mistakes = Counter(mistake for answer in answers for mistake in answer.mistakes)
        shares = Counter(map(_standing, answers))
        unnamed = [a for a in answers if _standing(a) in ("part", "none") and not a.mistakes]
        waiting = sum(bool((answer.diagnosis or {}).get("waits_for")) for answer in unnamed)
        summaries.append(
            ExerciseSummary(
                name,
                next((answer.section for answer in answers if answer.section), ""),
                answers[0].max_score,
                statistics.fmean(answer.score for answer in answers),
                {kind: shares[kind] for kind in ("full", "part", "none", "blank")},
                [(sentences.get((name, m), m), n) for m, n in mistakes.most_common(MISTAKES_SHOWN)],
                waiting,
                len(unnamed) - waiting,
            )
        )
    return summaries


def _standing(answer: ExerciseResult) -> str:
    if not answer.max_score:
        # Everybody has all of no points, so only the check can tell.
        is_right = (answer.diagnosis or {}).get("state") == RIGHT
        return "full" if is_right else "none" if answer.attempted else "blank"
    if answer.score >= answer.max_score:
        return "full"
    return "part" if answer.score else "none" if answer.attempted else "blank"


def _written(scored: list[Result]) -> list[dict[str, Any]]:
    summaries = []
    for name in dict.fromkeys(name for result in scored for name in result.written):
        answers = [result.written[name] for result in scored if name in result.written]
        answers = [answer for answer in answers if answer.counted] or answers
        marks = [answer.score for answer in answers if answer.score is not None]
        summaries.append(
            {
                "name": name,
                "max_score": answers[0].max_score,
                "marks": sorted(Counter(marks).items(), reverse=True),
                "unmarked": len(answers) - len(marks),
            }
        )
    return summaries
