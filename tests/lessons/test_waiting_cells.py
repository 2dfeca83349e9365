"""A cell that waited can be run again alone, with any answers that pass their checks.

Each test starts where a student does who has run the whole blank notebook.
"""

import ast
import traceback
from functools import wraps

import nbformat
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from autograder.course import Course
from autograder.lessons.variants import answer_source, define
from course_lib.checking.key import visible_key
from course_lib.checking.notebook import run_check
from course_lib.checking.rule import Prediction
from tests.shipped import LESSONS, exercises_of, gallery_of

QUICK = {"01_hinge_loss", "02_naive_loop", "03_vectorization", "05_sgd_cifar10"}


@pytest.fixture(autouse=True)
def small_and_unpainted(monkeypatch, tmp_path):
    """The digits stand in for CIFAR-10. Figures are made, but painting them is most of the cost."""
    monkeypatch.setenv("SVM_COURSE_DATA", str(tmp_path))
    monkeypatch.setattr(
        FigureCanvasAgg, "draw", lambda self: setattr(self, "renderer", self.get_renderer())
    )


def waits_for(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    guards = (call for call in calls if ast.unparse(call.func) == "ready")
    return {ast.literal_eval(argument) for call in guards for argument in call.args}


class BlankRun:
    def __init__(self, lesson):
        notebook = nbformat.read(Course.bundled().release_notebook(lesson), 4)
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        self.names = {"__name__": "__main__"}
        for source in cells:
            exec(source, self.names)
        self.after_run = dict(self.names)
        self.models = {e.name: define(e, answer_source(e)) for e in exercises_of(lesson)}
        self.waiting = [source for source in cells if waits_for(source)]

    def trouble(self, source, **stand_ins):
        """What goes wrong in the cell when only the answers that it waits for are written."""
        self.names.clear()
        self.names.update(self.after_run)
        for value in self.after_run.values():
            getattr(value, "cache_clear", lambda: None)()
        answers = self.models | stand_ins
        self.names.update({name: answers[name] for name in waits_for(source) & answers.keys()})
        self.names["ready"] = lambda *names: True
        try:
            exec(source, self.names)
        except Exception:
            return f"{source}\n{traceback.format_exc(limit=-2)}"
        return ""


def each_lesson(quick):
    marks = {True: (), False: pytest.mark.thorough}
    lessons = [pytest.param(lesson, marks=marks[lesson in quick]) for lesson in LESSONS]
    return pytest.mark.parametrize("lesson", lessons)


@each_lesson(QUICK)
def test_a_waiting_cell_runs_alone(lesson):
    run = BlankRun(lesson)
    assert run.waiting
    assert not "\n".join(filter(None, map(run.trouble, run.waiting)))


def recast(function, form):
    @wraps(function)
    def answer(*args, **kwargs):
        result = function(*args, **kwargs)
        return tuple(map(form, result)) if isinstance(result, tuple) else form(result)

    return answer


FORMS = {
    "lists": lambda value: np.asarray(value).tolist(),
    "matrices": lambda value: np.atleast_2d(value).view(np.matrix),
}


def other_answers(lesson, models):
    """The gallery's right answers, and the models' results in other forms that a check accepts."""
    for entry in gallery_of(lesson).entries:
        if entry.right:
            yield entry.exercise, entry.function.__name__, entry.function
    for exercise in exercises_of(lesson):
        for label, form in FORMS.items():
            answer = recast(models[exercise.name], form)
            report = run_check(visible_key(exercise.name), {exercise.name: answer})
            if report.score == report.max_score and not issubclass(exercise.rule, Prediction):
                yield exercise.name, label, answer


@each_lesson({"01_hinge_loss"})
def test_every_right_answer_works_in_the_experiments(lesson):
    run = BlankRun(lesson)
    troubles = [
        f"{name}, as {label}, in:\n{trouble}"
        for name, label, answer in other_answers(lesson, run.models)
        for source in run.waiting
        if name in waits_for(source) and (trouble := run.trouble(source, **{name: answer}))
    ]
    assert not troubles, "\n".join(troubles)
