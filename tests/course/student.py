"""Runs a handout's notebook as a student would, where svm-course is not installed."""

import json
import os
import site
import subprocess
import sys

import nbformat

_PROGRAM = """
import json, sys
libraries, cells = json.load(sys.stdin)
sys.path += libraries
sys.modules.update(autograder=None, nbgrader=None)
import course_lib.display, os
assert course_lib.__file__.startswith(os.getcwd())
course_lib.display.publish = lambda bundle, *more: print(bundle.get("text/plain", ""))
notebook = {"__name__": "__main__"}
for cell in cells:
    exec(cell, notebook)
"""


def code_of(path):
    return {c.id: c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"}


def solved_code(course, lesson):
    cells = code_of(course.source_notebook(lesson))
    return {name: source.partition("### BEGIN HIDDEN")[0] for name, source in cells.items()}


def run_cells(folder, cells):
    """All that the cells show. Any error or warning fails the test."""
    # -S leaves out the .pth file through which an editable install is found.
    done = subprocess.run(
        [sys.executable, "-S", "-X", "utf8", "-c", _PROGRAM],
        input=json.dumps([site.getsitepackages(), list(cells)]),
        cwd=folder,
        env=os.environ | {"SVM_COURSE_DATA": str(folder / "no data")},
        capture_output=True,
        encoding="utf-8",
    )
    assert not done.stderr, done.stderr
    return done.stdout
