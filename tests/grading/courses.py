"""Small courses to grade: real lessons, and a quick one of an instructor's own."""

import json
import shutil
import subprocess
import sys

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import read_answers, write_comment, write_score
from autograder.grading.results import read_results
from autograder.lessons.samples import Sample, hand_in, new_cell

HINGE = "01_hinge_loss"
OWN = "90_doubling"
RIGHT = "def double(x):\n    return 2 * x"


def graded_cell(source, grade_id, kind="code", points=None, solution=False):
    flags = {"grade_id": grade_id, "grade": points is not None, "solution": solution}
    flags |= {"locked": not solution, "schema_version": 3, "task": False}
    flags |= {} if points is None else {"points": points}
    return new_cell(source, kind) | {"id": grade_id, "metadata": {"nbgrader": flags}}


def answer_cell(name, factor):
    body = f"    ### BEGIN SOLUTION\n    return {factor} * x\n    ### END SOLUTION"
    return graded_cell(f'def {name}(x):\n    """Scale x."""\n{body}', name, solution=True)


def own_lesson(*more):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(4321) == 8642, 'SEALED'\n### END HIDDEN TESTS"
    rubric = "=== BEGIN MARK SCHEME ===\nRUBRIC: two points.\n=== END MARK SCHEME ==="
    model = "=== BEGIN SOLUTION ===\nMODEL: it is linear.\n=== END SOLUTION ==="
    experiment = "factor = 2\nslow = sum(range(10**12))"
    cells = [
        new_cell("# Doubling, a lesson of an instructor's own", "markdown") | {"id": "title"},
        graded_cell("import math", "setup"),
        answer_cell("double", 2),
        graded_cell(f"assert double(1) == 2\n{hidden}", "test_double", points=3),
        new_cell(experiment) | {"id": "trial", "metadata": {"tags": ["experiment"]}},
        graded_cell(f"Why does doubling keep sums?\n{rubric}", "question_why", "markdown"),
        graded_cell(model, "written_why", "markdown", points=2, solution=True),
        new_cell("That is the end of the lesson on doubling.", "markdown") | {"id": "end"},
        *more,
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def make_course(root, *lessons):
    bundled, course = Course.bundled(), Course(root.resolve())
    shutil.copy(bundled.root / "nbgrader_config.py", root)
    for lesson in lessons:
        if lesson == OWN:
            write_own_lesson(course)
        else:
            shutil.copytree(bundled.source_notebook(lesson).parent, root / "solutions" / lesson)
    return course


def write_own_lesson(course, document=None):
    path = course.source_notebook(OWN)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document or own_lesson()), encoding="utf-8")


def cell_of(document, cell_id):
    return next(cell for cell in document["cells"] if cell.get("id") == cell_id)


def edited(document, **sources):
    for cell in document["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id", cell.get("id"))
        if name in sources:
            cell["source"] = sources.pop(name).replace("{old}", "".join(cell["source"]))
    assert not sources
    return document


def unrun(document):
    for cell in document["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return document


def submit(course, student, lesson, content, name=None):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    hand_in(course, lesson, Sample(student, name or f"{lesson}.ipynb", data, {}))
    return course.submitted / student / lesson


def results_of(course, lesson):
    return {result.student: result for result in read_results(course, [lesson])}


def mark(course, student, cell, score, comment=None):
    """Through the code that formgrader's boxes and the marking page save with."""
    with open_gradebook(course) as db:
        answers = [a for name in course.lessons() for a in read_answers(db, name, cell)]
        [answer] = [answer for answer in answers if answer.student == student]
        write_score(db, answer, score, None, "a test")
        write_comment(db, answer.notebook, cell, comment or "")


def command(course, module, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", module, *arguments], cwd=course.root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
