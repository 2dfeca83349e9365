"""Records keys, by running the reference and each mistake on an exercise's cases."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.spec import Exercise, Mistake
from autograder.lessons.variants import answer_source, define
from course_lib.checking.judge import GROWTH_SIZES, case_faults
from course_lib.checking.key import Key, KnownMistake
from course_lib.checking.observe import observe
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import load_rule

_PUBLIC_SEED = "visible"
_ALWAYS_FORBIDDEN = ("autograder", "course_lib.features", "course_lib.models")


def grading_keys(lesson: LessonFolder, secret: str | None) -> dict[str, Key]:
    """Keys with the visible cases, and with a secret the hidden ones."""
    return {exercise.name: record(lesson, exercise, secret) for exercise in lesson.exercises}


def record(lesson: LessonFolder, exercise: Exercise, secret: str | None = None) -> Key:
    """The key of an exercise: the visible one, or with `secret` the one for grading."""
    rng = _generator(_PUBLIC_SEED, exercise)
    cases = list(exercise.cases(rng))
    if secret is not None:
        rng = _generator(secret, exercise)
        cases += [replace(case, hidden=True) for case in exercise.cases(rng) if case.inputs]
    key = Key(
        name=exercise.name,
        lesson=lesson.name,
        position=lesson.exercises.index(exercise),
        section=exercise.section,
        rule=f"{exercise.rule.__module__}:{exercise.rule.__name__}",
        returns=list(exercise.returns),
        tolerance=exercise.tolerance,
        seconds=exercise.seconds,
        forbidden=[*exercise.forbidden, *lesson.withheld_references, *_ALWAYS_FORBIDDEN],
        growth=[to_plain(exercise.growth(rng, n)) for n in GROWTH_SIZES] if exercise.growth else [],
        parts=list(exercise.parts),
        hints=list(exercise.hints),
        cases=[replace(c, inputs=to_plain(c.inputs), facts=to_plain(c.facts)) for c in cases],
        mistakes=[],
        points=lesson.points(exercise),
        challenge=exercise.challenge,
    )
    for case, call in zip(key.cases, _calls(key, exercise, None), strict=True):
        if "error" in call:
            raise CourseError(f"The reference {key.name} fails on {case.description}: {call}")
        case.expected = call["outputs"]
    key.mistakes = [_record_mistake(key, exercise, mistake) for mistake in exercise.mistakes]
    return key


def _generator(seed: str, exercise: Exercise) -> np.random.Generator:
    digest = hashlib.sha256(f"{seed}/{exercise.name}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _calls(key: Key, exercise: Exercise, mistake: Mistake | None) -> list[dict[str, Any]]:
    function = define(exercise, answer_source(exercise, mistake))
    task: dict[str, Any] = key.task() | {"growth": [], "forbidden": []}
    observation = observe(task, {key.name: function})
    if observation.get("out_of_time"):
        raise CourseError(f"{mistake.id if mistake else key.name} ran out of time in recording.")
    return observation["calls"]


def _record_mistake(key: Key, exercise: Exercise, mistake: Mistake) -> KnownMistake:
    known = KnownMistake(mistake.id, mistake.message, mistake.symptom, mistake.error)
    if mistake.symptom or mistake.error:
        return known
    calls = _calls(key, exercise, mistake)
    if all("error" in call for call in calls):
        raise CourseError(f"{mistake.id} always raises, so give it `error=`: {calls[0]['error']}")
    rule = load_rule(key.rule, key.returns)
    faults = [case_faults(key, rule, *pair) for pair in zip(key.cases, calls, strict=True)]
    if mistake.by_cases:
        known.failing_cases = [index for index, found in enumerate(faults) if found]
        return known
    for aspect in dict.fromkeys(fault.aspect for found in faults for fault in found):
        known.outputs[aspect] = [call.get("outputs", {}).get(aspect) for call in calls]
    return known
