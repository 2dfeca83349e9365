"""Right answers earn every point and wrong ones lose some, whatever the course's secret."""

import os

import pytest

from autograder.lessons.record import record
from autograder.lessons.trial import complaints
from tests.shipped import LESSONS, exercises_of, folder_of, gallery_of

EXERCISES = [
    pytest.param(lesson, exercise, id=f"{lesson}-{exercise.name}")
    for lesson in LESSONS
    for exercise in exercises_of(lesson)
]
FUNCTIONS = [param for param in EXERCISES if not param.values[1].is_prediction]


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_gallery(lesson, exercise, thorough):
    count = int(os.environ.get("GALLERY_SEEDS", 20 if thorough else 1))
    found = complaints(folder_of(lesson), exercise, count)
    assert not found, "\n\n".join(found)


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_gallery_has_other_styles(lesson, exercise):
    kinds = {entry.right for entry in gallery_of(lesson).entries if entry.exercise == exercise.name}
    assert kinds == {True, False}


@pytest.mark.parametrize(("lesson", "exercise"), FUNCTIONS)
def test_printing_the_visible_values_gains_nothing(lesson, exercise):
    """Every part needs a hidden case whose inputs the visible key does not hold."""
    key = record(folder_of(lesson), exercise, "a secret")
    visible = {repr(case.inputs) for case in key.cases if not case.hidden}
    hidden = [repr(case.inputs) for case in key.cases if case.hidden]
    assert sum(inputs not in visible for inputs in hidden) >= len(hidden) / 2
