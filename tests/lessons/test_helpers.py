"""An answer that passes its check also works in the later answers that call it."""

from types import FunctionType

import pytest

from autograder.lessons.record import record
from autograder.lessons.variants import answer_source, define
from course_lib.checking.notebook import run_check
from tests.shipped import LESSONS, exercises_of, folder_of, gallery_of


def names_in(code):
    inner = (names_in(constant) for constant in code.co_consts if hasattr(constant, "co_names"))
    return set(code.co_names).union(*inner)


def helpers_of(exercise, lesson):
    """The lesson's other answers that the reference calls, also through one another."""
    names = names_in(exercise.reference.__code__) - {exercise.name}
    direct = [other for other in exercises_of(lesson) if other.name in names]
    return {other.name for other in direct}.union(*(helpers_of(other, lesson) for other in direct))


def notebook_with(lesson, caller, entry):
    """The lesson's right answers in one namespace, with `entry` in the place of one."""
    namespace = dict(define(caller, answer_source(caller)).__globals__)
    for exercise in exercises_of(lesson):
        model = exercise.reference
        answer = FunctionType(model.__code__, namespace, argdefs=model.__defaults__)
        answer.__kwdefaults__ = model.__kwdefaults__
        namespace[exercise.name] = answer
    namespace[entry.exercise] = entry.function
    return namespace


CALLERS = [
    pytest.param(lesson, exercise, id=f"{lesson}-{exercise.name}")
    for lesson in LESSONS
    for exercise in exercises_of(lesson)
    if helpers_of(exercise, lesson)
]


@pytest.mark.parametrize(("lesson", "caller"), CALLERS)
def test_every_right_answer_serves_as_a_helper(lesson, caller, thorough):
    key = record(folder_of(lesson), caller, "a secret" if thorough else None)
    helpers = helpers_of(caller, lesson)
    entries = [e for e in gallery_of(lesson).entries if e.right and e.exercise in helpers]
    assert entries
    for entry in entries:
        report = run_check(key, notebook_with(lesson, caller, entry))
        assert report.score == report.max_score, f"With {entry.function.__name__}:\n{report}"
