"""Right answers earn every point and wrong ones lose some, whatever the course's secret."""

import os
from dataclasses import replace

import pytest

from autograder.lessons.gallery import Entry
from autograder.lessons.record import record
from autograder.lessons.variants import answer_source, define
from course_lib.checking.notebook import run_check
from course_lib.checking.rule import Prediction
from tests.shipped import LESSONS, exercises_of, folder_of, gallery_of

EXERCISES = [
    pytest.param(lesson, exercise, id=f"{lesson}-{exercise.name}")
    for lesson in LESSONS
    for exercise in exercises_of(lesson)
]
FUNCTIONS = [param for param in EXERCISES if param.values[1].rule is not Prediction]


def entries_for(lesson, exercise):
    """The gallery's answers, the reference, and every named mistake, each with a label."""
    yield "the reference", Entry(exercise.name, define(exercise, answer_source(exercise)), True)
    for mistake in exercise.mistakes:
        for form in mistake.each_form:
            variant = define(exercise, answer_source(exercise, form))
            yield mistake.id, Entry(exercise.name, variant, False, (mistake.id,))
    for entry in gallery_of(lesson).entries:
        if entry.exercise == exercise.name:
            yield entry.function.__name__, entry


def complaint(entry, report):
    if entry.right:
        return report.share < 1 and "is right, but lost points"
    if report.share == 1:
        return "is wrong, but earned every point"
    if not set(entry.mistakes) <= set(report.mistakes):
        return f"should be told of {entry.mistakes}, but was told of {report.mistakes}"
    if entry.score is not None and report.score != entry.score:
        return f"should earn {entry.score}"
    return not (report.messages or report.examples) and "got no diagnosis"


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_gallery(lesson, exercise, thorough):
    count = int(os.environ.get("GALLERY_SEEDS", 50 if thorough else 2))
    entries = list(entries_for(lesson, exercise))
    for secret in [None, *(f"secret {n}" for n in range(count))]:
        key = replace(record(folder_of(lesson), exercise, secret), points=exercise.points)
        complaints = []
        for label, entry in entries:
            report = run_check(key, {exercise.name: entry.function})
            if text := complaint(entry, report):
                complaints.append(f"With {secret or 'visible cases'}, {label} {text}:\n{report}")
        assert not complaints, "\n\n".join(complaints)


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
