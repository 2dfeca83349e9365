"""All that a user waits for: imports, commands, and each lesson's cells, checks and widgets."""

import json
import subprocess
import tempfile
from datetime import datetime
from functools import partial
from statistics import median

import nbformat
from nbclient import NotebookClient

from autograder.course import Course
from tests.benchmarks.measure import Row, timed
from tests.commands import run as command
from tests.shipped import LESSONS, exercises_of

# Runs in the lesson's kernel after its last cell.
PROBE = """
import gc, json, re, time, ipywidgets

def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start

def redraw(slider):
    trait = "index" if hasattr(slider, "options") else "value"
    ends = (0, len(slider.options) - 1) if trait == "index" else (slider.min, slider.max)
    ends = sorted(ends, key=lambda end: end == getattr(slider, trait))
    return [seconds(lambda: setattr(slider, trait, end)) for end in 2 * ends]

kinds = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.SelectionSlider)
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e6
checks = {name: seconds(lambda: check(name).html()) for name in NAMES}
sliders = [thing for thing in gc.get_objects() if type(thing) in kinds]
print(json.dumps([peak, checks, [took for slider in sliders for took in redraw(slider)]]))
"""


def run(quick):
    with tempfile.TemporaryDirectory() as folder:
        yield from commands(folder)
        for lesson in LESSONS[:2] if quick else LESSONS:
            yield from lesson_rows(lesson, folder)


def commands(folder):
    solved = Course.bundled().source_notebook("02_naive_loop")
    for words, where, target in [
        (["--help"], ".", "under 0.3 s"),
        (["start", "--no-lab"], ".", ""),
        (["check", solved], ".", ""),
        (["data"], ".", ""),
        (["init", "course"], ".", ""),
        (["build", "--check"], "course", ""),
        (["handout", "05"], "course", ""),
        (["gradescope", "05", "-o", "gradescope.zip"], "course", ""),
        (["quiz", "01", "06", "08"], "course", ""),
        (["slides"], "course", ""),
        (["upgrade"], "course", ""),
        (["test", "02"], "course", ""),
        (["site", "01"], "course", ""),
        (["assign", "week_one", "01", "02", "--no-execute"], "course", ""),
        (["new", "own_lesson"], "course", ""),
    ]:
        # Each runs once, since a second run would find its work done.
        seconds, _ = timed(partial(command, "autograder", *words, cwd=f"{folder}/{where}"))
        yield Row(f"`svm-course {words[0]}`", seconds, target=target)
    seconds, _ = timed(lambda: command("autograder", "demo", cwd=folder))
    yield Row("`svm-course demo`", seconds, target="under 60 s")
    for module in ("course_lib", "course_lib.checking"):
        printed = command("timeit", "-n1", "-r1", "-usec", f"import {module}", cwd=folder)
        yield Row(f"`import {module}`", float(printed.split()[-4]))


def lesson_rows(lesson, folder):
    notebook = nbformat.read(Course.bundled().source_notebook(lesson), 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in cells:
        cell.source = cell.source.partition("### BEGIN HIDDEN TESTS")[0]
    names = [exercise.name for exercise in exercises_of(lesson)]
    notebook.cells.append(nbformat.v4.new_code_cell(PROBE.replace("NAMES", repr(names))))
    NotebookClient(notebook).execute(cwd=folder, stderr=subprocess.DEVNULL)
    peak, checks, redraws = json.loads(notebook.cells[-1].outputs[-1].text)

    def between(first, last):
        start = datetime.fromisoformat(first.metadata.execution["iopub.status.busy"])
        end = datetime.fromisoformat(last.metadata.execution["iopub.status.idle"])
        return (end - start).total_seconds()

    sliders = redraws and f"redraw {median(redraws):.2f} s (slowest {max(redraws):.2f} s), "
    yield Row(
        f"{lesson}: Run All",
        between(cells[0], cells[-1]),
        note=f"first cell {between(cells[0], cells[0]):.2f} s, slowest check "
        f"{max(checks.values()):.3f} s, {sliders or ''}peak {peak:.2f} GB",
    )
