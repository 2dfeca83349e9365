"""A notebook's names, with right answers but for the cells that a test gives."""

import textwrap
from functools import cache

from autograder.lessons.variants import answer_source, notebook_of, run_cell
from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import check_with_helpers
from tests.shipped import LESSONS, exercises_of, grading_keys

EXERCISES = {exercise.name: exercise for lesson in LESSONS for exercise in exercises_of(lesson)}


def notebook(name, *cells):
    namespace = notebook_of([EXERCISES[name]])
    for cell in cells:
        run_cell(textwrap.dedent(cell), namespace)
    return namespace


def edited(name, *edits):
    """The reference's cell, with (old, new) pairs replaced."""
    source = answer_source(EXERCISES[name])
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def card(name, *cells):
    return check_with_helpers(visible_key, name, notebook(name, *cells))


def graded(name, *cells, secret="a secret"):
    keys = _keys(visible_key(name).lesson, secret)
    return check_with_helpers(keys.get, name, notebook(name, *cells))


@cache
def _keys(lesson, secret):
    return grading_keys(lesson, secret)
