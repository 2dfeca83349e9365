"""The problems that students get: drawn ahead, so that no generator goes with them."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.practice.kinds import Kind, set_problem
from course_lib.checking.finding import PROBLEMS
from course_lib.checking.problem import SetProblem

RECORDED = 25
TRIES_FOR_NEW_NUMBERS = 8


def kinds_of(lesson: LessonFolder) -> dict[str, list[Kind]]:
    """The generators of each lesson that this one is made of."""
    found = {}
    for home in lesson.homes:
        if module := lesson.packages.load(home, "practice"):
            if not hasattr(module, "KINDS"):
                raise CourseError(f"{module.__file__} needs a list called KINDS.")
            found[home] = module.KINDS
    return found


def series(kind: Kind, seed: str, count: int) -> Iterator[SetProblem]:
    """Problems that differ, as far as the kind allows. A longer series begins with a shorter."""
    seen: set[str] = set()
    for number in range(count):
        for attempt in range(TRIES_FOR_NEW_NUMBERS):
            problem = set_problem(kind, f"{seed}/{number}/{attempt}")
            if problem.question not in seen:
                break
        else:
            seen.clear()
        seen.add(problem.question)
        yield problem


def recorded_problems(lesson: LessonFolder) -> Iterator[tuple[str, str]]:
    """The path and the text of each file that goes beside the lesson's keys."""
    for home, kinds in kinds_of(lesson).items():
        problems = (problem for kind in kinds for problem in series(kind, "public", RECORDED))
        lines = dict.fromkeys(json.dumps(asdict(p), ensure_ascii=False) for p in problems)
        yield f"{PROBLEMS}/{home}.jsonl", "".join(f"{line}\n" for line in lines)
