"""Papers to print, from the lessons' by-hand problems.

Every version has the same kinds of problem in the same order, and a kind fixes the sizes and the
steps. Only the numbers differ.
"""

from collections.abc import Callable, Iterable
from itertools import chain, islice, zip_longest
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.practice.kinds import Dice, Kind
from autograder.lessons.practice.recording import RECORDED, kinds_of, series
from autograder.reports.render import render
from course_lib.checking.problem import SetProblem

USUAL_PROBLEMS = 6
MOST_DRAWS = 100  # For each version.


def write_quiz(
    course: Course,
    lessons: list[str],
    path: Path,
    *,
    versions: int,
    seed: str,
    problems: int | None = None,
    title: str = "Quiz",
    track: Callable[[list[Kind]], Iterable[Kind]] = iter,
) -> int:
    """Returns the number of problems on each paper."""
    private = f"{course.secret()}/{seed}"
    kinds = _chosen(course, lessons, private, problems)
    papers = list(zip(*(_unpractised(k, private, versions) for k in track(kinds)), strict=True))
    path.write_bytes(render("quiz.html", papers=papers, seed=seed, title=title))
    return len(kinds)


def _unpractised(kind: Kind, seed: str, count: int) -> list[SetProblem]:
    """Handouts hold some problems with their answers. Those are set only if there are no others."""
    practised = {problem.question for problem in series(kind, "public", RECORDED)}
    draws = series(kind, seed, count * MOST_DRAWS) if len(practised) == RECORDED else ()
    new = (problem for problem in draws if problem.question not in practised)
    return list(islice(chain(new, series(kind, seed, count)), count))


def _chosen(course: Course, lessons: list[str], seed: str, count: int | None) -> list[Kind]:
    """The lessons take turns to give a kind, and the paper keeps the order of the course."""
    by_lesson: dict[str, list[Kind]] = {}
    for lesson in lessons:
        if not (found := kinds_of(LessonFolder(course, lesson))):
            raise CourseError(f"{lesson} has no by-hand problems. They go in its practice.py.")
        by_lesson |= found
    groups = [by_lesson[lesson] for lesson in sorted(by_lesson)]
    every = [kind for group in groups for kind in group]
    if count and count > len(every):
        raise CourseError(
            f"These lessons have {len(every)} kinds of problem. Ask for fewer, or add a lesson."
        )
    dice = Dice(seed)
    rounds = zip_longest(*dice.shuffled([dice.shuffled(group) for group in groups]))
    in_turn = [kind for turn in rounds for kind in turn if kind]
    return sorted(in_turn[: count or max(USUAL_PROBLEMS, len(groups))], key=every.index)
