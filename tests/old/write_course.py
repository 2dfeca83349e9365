"""Writes course-0.1.0.zip. Run it with the Python of an installed svm-course 0.1.0.

The students are generated. The zip holds the course directory, and beside it what 0.1.0 exported.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.samples import BLANK, Sample, hand_in, solved_notebook
from nbgrader.api import Gradebook

from autograder.course import Course

HINGE, LOOP = "01_hinge_loss", "02_naive_loop"
CALLS_LESSON_1 = """\
from course_lib.reference.hinge_loss import l2_penalty


def svm_loss_naive(W, X, y, reg):
    loss = sum(hinge_loss_single(x @ W, label) for x, label in zip(X, y)) / len(y)
    dW = sum(weight_gradient_single(W, x, label) for x, label in zip(X, y)) / len(y)
    return loss + l2_penalty(W, reg), dW + 2 * reg * W"""


def command(*words):
    subprocess.run([sys.executable, "-m", "autograder", *words], cwd=root, check=True)


def submit(student, lesson, mistakes=None, **sources):
    document = solved_notebook(course, lesson, mistakes, student)
    for cell in document["cells"]:
        source = "".join(sources.get(cell["id"], cell["source"]))
        cell["source"] = source.replace(
            "reg * np.sum", "0.5 * reg * np.sum" if student == "ben" else "reg * np.sum"
        )
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    content = json.dumps(document, indent=1).encode()
    hand_in(course, lesson, Sample(student, f"{lesson}.ipynb", content, {}))


with tempfile.TemporaryDirectory() as folder:
    root = Path(folder, "course")
    root.mkdir()
    command("init", ".")
    course = Course(root)
    for lesson in course.lessons()[2:]:
        shutil.rmtree(root / "solutions" / lesson)
        shutil.rmtree(root / "notebooks" / lesson)
    script = course.source_script(HINGE)
    text = script.read_text(encoding="utf-8")
    script.write_text(text.replace("Should we be satisfied?", "Is that enough?"), encoding="utf-8")
    command("build")

    for student in ("ada", "ben", "cai", "dee"):
        submit(student, HINGE, {"softmax_loss_single": BLANK} if student == "cai" else None)
    submit("ada", LOOP, svm_loss_naive=CALLS_LESSON_1)
    submit("ben", LOOP)
    submit("eli", HINGE)
    (course.submitted / "eli" / HINGE / f"{HINGE}.ipynb").write_text('{"cells": [')
    command("due", "01", "2027-01-15 23:59", "--timezone", "America/New_York", "--penalty", "10")
    command("due", "02", "2027-01-22")
    command("grade")
    command("received", "01", "ada", "2027-01-15 12:00")
    command("received", "01", "ben", "2027-01-17 09:30")
    command("received", "01", "cai", "2027-01-17 09:30")
    command("extend", "01", "cai", "--days", "2")
    command("extend", "02", "ben", "--until", "2027-01-25 12:00")

    # As formgrader saves them. Dee's answer stays unmarked.
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        for student, lesson, cell, points, comment in (
            ("ada", HINGE, "written_safe_samples", 2, "Well put."),
            ("ben", HINGE, "written_safe_samples", 0.5, "See the *margin*, $\\Delta$."),
            ("cai", HINGE, "written_safe_samples", 1, None),
            ("cai", HINGE, "check_softmax_loss_single", 1, None),
            ("ada", LOOP, "written_no_violations", 1.5, "What stops it?"),
        ):
            grade = book.find_grade(cell, lesson, lesson, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            if comment:
                book.find_comment(cell, lesson, lesson, student).manual_comment = comment
        book.db.commit()
    command("grade")
    command("export", "--format", "json", "-o", "../grades.json")
    command("export", "--format", "csv", "-o", "../grades.csv")
    shutil.make_archive(str(Path(__file__).with_name("course-0.1.0")), "zip", folder)
