"""Records keys, by running the reference and each mistake on an exercise's cases."""

import hashlib
import inspect
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from autograder.errors import CourseError
from autograder.lessons.evidence import code_digest, record_sizes, record_variants, stored_variants
from autograder.lessons.folder import LessonFolder
from autograder.lessons.helper_calls import record_helper_calls
from autograder.lessons.imports import imported_by
from autograder.lessons.spec import Exercise
from autograder.lessons.variants import answer_source, define
from course_lib.checking.conduct import GROWTH_SIZES
from course_lib.checking.finding import KEY_FOLDER
from course_lib.checking.judge import case_faults
from course_lib.checking.key import Key, KnownMistake
from course_lib.checking.observe import observe
from course_lib.checking.plain import to_plain
from course_lib.checking.rule import load_rule

_PUBLIC_SEED = "visible"
_ALWAYS_FORBIDDEN = ("autograder", "course_lib.features", "course_lib.models")


def record(lesson: LessonFolder, exercise: Exercise, secret: str | None = None) -> Key:
    """The key of an exercise: the visible one, or with `secret` the one for grading."""
    rng = _generator(_PUBLIC_SEED, exercise)
    cases = list(exercise.cases(rng))
    growth = [to_plain(exercise.growth(rng, n)) for n in GROWTH_SIZES] if exercise.growth else []
    exercises = lesson.exercises
    position = exercises.index(exercise)
    helpers = [each for each in exercises[:position] if not each.is_prediction]
    if secret is not None:
        rng = _generator(secret, exercise)
        cases += [replace(case, hidden=True) for case in exercise.cases(rng) if case.inputs]
    key = Key(
        name=exercise.name,
        lesson=lesson.name,
        position=position,
        section=exercise.section,
        signature=_signature(exercise),
        rule=f"{exercise.rule.__module__}:{exercise.rule.__name__}",
        returns=list(exercise.returns),
        tolerance=exercise.tolerance,
        seconds=exercise.seconds,
        forbidden=[*exercise.forbidden, *lesson.withheld_references, *_always_forbidden(exercise)],
        growth=growth,
        parts=list(exercise.parts),
        hints=list(exercise.hints),
        cases=[replace(c, inputs=to_plain(c.inputs), facts=to_plain(c.facts)) for c in cases],
        points=lesson.points(exercise),
        challenge=exercise.challenge,
        mistakes=[KnownMistake(m.id, m.message, m.symptom) for m in exercise.mistakes],
        variants_of=code_digest(exercise),
        memory=to_plain(asdict(exercise.memory)) if exercise.memory else {},
        helpers=[helper.name for helper in helpers],
    )
    _record_expected(key, exercise)
    # Pairs of mistakes take seconds to record, which neither grading nor a build need repeat.
    file = f"{key.name}.json"
    stored = stored_variants(key, [lesson.key_folder / file, *KEY_FOLDER.glob(f"*/{file}")])
    key.variants = record_variants(key, exercise) if stored is None else stored
    key.sizes = record_sizes(key, exercise)
    key.helper_calls = record_helper_calls(key, exercise, helpers)
    return key


def _generator(seed: str, exercise: Exercise) -> np.random.Generator:
    digest = hashlib.sha256(f"{seed}/{exercise.name}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _always_forbidden(exercise: Exercise) -> list[str]:
    """An instructor's own exercise may be about using the course's models."""
    used = [f"{name}." for name in imported_by(Path(inspect.getfile(exercise.reference)))]
    return [name for name in _ALWAYS_FORBIDDEN if not any(u.startswith(f"{name}.") for u in used)]


def _signature(exercise: Exercise) -> str:
    parameters = inspect.signature(exercise.reference).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def _record_expected(key: Key, exercise: Exercise) -> None:
    rule, function = load_rule(key.rule, key.returns), define(exercise, answer_source(exercise))
    observation = observe(
        key.task() | {"growth": [], "memory": {}, "forbidden": []}, {key.name: function}
    )
    if observation.get("out_of_time"):
        raise CourseError(f"The reference {key.name} ran out of time in recording.")
    for case, call in zip(key.cases, observation["calls"], strict=False):
        if "error" in call and case_faults(key, rule, case, call):
            error = call["error"]
            raise CourseError(
                f"The reference {key.name} fails on {case.description}: "
                f"{error['type']}: {error['message']}"
            )
        case.expected = call.get("outputs", {})
