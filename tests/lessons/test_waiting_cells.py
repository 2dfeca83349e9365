"""A cell that waited can be run again alone, with any answers that pass their checks.

Each test starts where a student does who has run the whole blank notebook.
"""

import ast
import traceback
from functools import wraps
from itertools import zip_longest

import nbformat
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from autograder.course import Course
from autograder.lessons.variants import answer_source, define
from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import run_check
from course_lib.checking.rule import Prediction
from course_lib.checking.tidy import tidied
from course_lib.plots import style
from tests.shipped import LESSONS, exercises_of, gallery_of

EXERCISES = {exercise.name: exercise for lesson in LESSONS for exercise in exercises_of(lesson)}
QUICK = {"01_hinge_loss", "02_naive_loop", "03_vectorization", "05_sgd_cifar10"}


class BlankCanvas(FigureCanvasAgg):
    def draw(self):
        self.renderer = self.get_renderer()


@pytest.fixture(autouse=True)
def small_and_unpainted(monkeypatch, tmp_path):
    """The digits stand in for CIFAR-10. Figures are made, but painting them is most of the cost."""
    monkeypatch.setenv("SVM_COURSE_DATA", str(tmp_path))
    monkeypatch.setattr(style, "FigureCanvasAgg", BlankCanvas)


def waits_for(source, names):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    guards = (call for call in calls if ast.unparse(call.func) == "ready")
    return {name for call in guards for name in eval(ast.unparse(ast.List(call.args)), names)}


class BlankRun:
    def __init__(self, lesson):
        notebook = nbformat.read(Course.bundled().release_notebook(lesson), 4)
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        self.names = {"__name__": "__main__"}
        for source in cells:
            exec(source, self.names)
        self.after_run = dict(self.names)
        self.models = {e.name: define(e, answer_source(e)) for e in exercises_of(lesson)}
        self.waiting = [source for source in cells if waits_for(source, self.names)]

    def troubles(self, cells, answers):
        """What goes wrong in the cells when the answers that they wait for are written."""
        self.names.clear()
        self.names.update(self.after_run)
        for value in self.after_run.values():
            getattr(value, "cache_clear", lambda: None)()
        awaited = set().union(*(waits_for(source, self.names) for source in cells))
        self.names.update({name: answers[name] for name in awaited & answers.keys()})
        self.names["ready"] = lambda *names: True
        for source in cells:
            try:
                exec(source, self.names)
            except Exception:
                yield f"{source}\n{traceback.format_exc(limit=-2)}"


def each_lesson(quick):
    marks = {True: (), False: pytest.mark.thorough}
    lessons = [pytest.param(lesson, marks=marks[lesson in quick]) for lesson in LESSONS]
    return pytest.mark.parametrize("lesson", lessons)


@each_lesson(QUICK)
def test_a_waiting_cell_runs_alone(lesson):
    run = BlankRun(lesson)
    assert run.waiting
    troubles = [text for source in run.waiting for text in run.troubles([source], run.models)]
    assert not troubles, "\n".join(troubles)


def recast(function, form):
    @wraps(function)
    def answer(*args, **kwargs):
        result = function(*args, **kwargs)
        return tuple(map(form, result)) if isinstance(result, tuple) else form(result)

    return answer


# Real answers come in such forms.
FORMS = {
    "lists": lambda value: np.asarray(value).tolist(),
    "matrices": lambda value: np.atleast_2d(value).view(np.matrix),
}


def other_answers(name, lesson):
    """The model's results in other forms that the check accepts, and the gallery's right answers.

    An earlier lesson's function, which a student brings along, is tried in those forms alone.
    """
    exercise, answers = EXERCISES[name], {}
    for label, form in FORMS.items():
        answer = recast(define(exercise, answer_source(exercise)), form)
        report = run_check(visible_key(name), {name: answer})
        if report.score == report.max_score and not issubclass(exercise.rule, Prediction):
            answers[label] = answer
    entries = (e for e in gallery_of(lesson).entries if e.right and e.exercise == name)
    answers |= {entry.function.__name__: entry.function for entry in entries}
    # As `ready` hands them to a cell.
    return [(name, label, tidied(visible_key(name), answer)) for label, answer in answers.items()]


@each_lesson({"01_hinge_loss"})
def test_every_right_answer_works_in_the_experiments(lesson):
    run, troubles = BlankRun(lesson), []
    awaited = sorted(set().union(*(waits_for(source, run.names) for source in run.waiting)))
    # One run tries a new answer to every exercise that has one left.
    for answers in zip_longest(*(other_answers(name, lesson) for name in awaited)):
        tried = {name: answer for name, _, answer in filter(None, answers)}
        labels = {name: label for name, label, _ in filter(None, answers)}
        cells = [source for source in run.waiting if waits_for(source, run.names) & tried.keys()]
        troubles += [f"With {labels}:\n{text}" for text in run.troubles(cells, run.models | tried)]
    assert not troubles, "\n".join(troubles)
