"""A student's notebook of the first lesson, and changes to it."""

import json

from autograder.course import Course
from course_lib.checking.lesson_files import grade_id, source

HINGE = "01_hinge_loss"
RIGHT = "def add_bias_column(X):\n    return np.c_[X, np.ones(len(X))]"
WRONG = "def add_bias_column(X):\n    return np.c_[np.ones(len(X)), X]"


def release(lesson=HINGE):
    return json.loads(Course.bundled().release_notebook(lesson).read_bytes())


def cell(document, name):
    return next(each for each in document["cells"] if grade_id(each) == name)


def edit(path, **sources):
    """By grade id, a cell's new text, or None to delete it."""
    document = json.loads(path.read_bytes())
    for name, text in sources.items():
        if text is None:
            document["cells"].remove(cell(document, name))
        else:
            cell(document, name)["source"] = text
    path.write_text(json.dumps(document), encoding="utf-8")
    return document


def solve(path):
    solved = json.loads(Course.bundled().source_notebook(path.stem).read_bytes())["cells"]
    answers = (each for each in solved if each["metadata"].get("nbgrader", {}).get("solution"))
    edit(path, **{grade_id(each): source(each).replace("###", "#") for each in answers})
