"""A course of three tiny lessons, graded by assert cells, and downloads made of its notebooks."""

import csv
import io
import json
import zipfile

from nbgrader.api import Gradebook

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import read_answers, write_score

ONE, TWO, THREE = "01_doubling", "02_halving", "03_squaring"
FUNCTIONS = {ONE: ("double", "2 * x"), TWO: ("halve", "x / 2"), THREE: ("square", "x * x")}


def _cell(kind, source, grade_id="", **flags):
    cell = {"cell_type": kind, "id": grade_id or "title", "metadata": {}, "source": source}
    if grade_id:
        defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        cell["metadata"]["nbgrader"] = defaults | {"grade_id": grade_id} | flags
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def _notebook(lesson, body, written):
    name, formula = FUNCTIONS[lesson]
    test = f"assert {name}(6) == {formula.replace('x', '6')}"
    cells = [
        _cell("markdown", f"# All about {name}"),
        _cell("code", f"def {name}(x):\n{body}", name, solution=True),
        _cell("code", test, f"test_{name}", grade=True, locked=True, points=8),
        _cell("markdown", written, f"why_{name}", grade=True, solution=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}).encode()


def work(lesson=ONE, by="", written="Because."):
    """A right answer. `by` makes one student's file differ from another's."""
    return _notebook(lesson, f"    return {FUNCTIONS[lesson][1]}  # {by}", written)


def untouched(lesson):
    stub = "    # YOUR CODE HERE\n    raise NotImplementedError()"
    return _notebook(lesson, stub, "YOUR ANSWER HERE")


def tiny_course(root):
    for lesson, (_, formula) in FUNCTIONS.items():
        body = f"    ### BEGIN SOLUTION\n    return {formula}\n    ### END SOLUTION"
        path = Course(root).source_notebook(lesson)
        path.parent.mkdir(parents=True)
        path.write_bytes(_notebook(lesson, body, "The model answer."))
    config = (Course.bundled().root / "nbgrader_config.py").read_bytes()
    (root / "nbgrader_config.py").write_bytes(config)
    return Course(root)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def handed_in(course):
    """The notebooks in submitted/, by "student/lesson"."""
    return {
        f"{folder.parent.name}/{folder.name}": sorted(
            p.read_bytes() for p in folder.glob("*.ipynb")
        )
        for folder in course.submitted.glob("*/*/")
    }


def gradebook_of(course):
    """As nbgrader itself opens it."""
    return Gradebook(f"sqlite:///{course.gradebook}", "svm-course")


def mark(course, points):
    """Gives every written answer these points."""
    with open_gradebook(course) as db:
        for lesson, (name, _) in FUNCTIONS.items():
            for answer in list(read_answers(db, lesson, f"why_{name}")):
                write_score(db, answer, points, None, "a test")


def worksheet(rows):
    """Moodle's, from rows of number, name, email, status, time and perhaps group."""
    out = io.StringIO()
    writer = csv.writer(out)
    people = ["Identifier", "Full name", "Email address", "Status", "Group"][: len(rows[0]) - 1]
    times = ["Last modified (submission)", "Last modified (grade)"]
    writer.writerow([*people, "Grade", "Maximum grade", *times])
    for number, name, email, status, sent, *group in rows:
        writer.writerow(
            [f"Participant {number}", name, email, status, *group, "", "10.00", sent, "-"]
        )
    return out.getvalue()


def column(path, title):
    with path.open(encoding="utf-8", newline="") as file:
        return [row[title] for row in csv.DictReader(file)]
