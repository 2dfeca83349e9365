"""The commands around grading, start-up included, for a class and for a far larger one."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from autograder.cli import demo
from autograder.execution import has_sandbox
from autograder.lessons.samples import generate_class
from autograder.lessons.workspace import init_course
from tests.benchmarks.measure import Row, timed

LESSON = demo.LESSON
AFTER_GRADING = [
    ("feedback",),
    ("export", "--format", "canvas", "--sheet", "sheet.csv", "-o", "grades.csv"),
    ("report",),
    ("totals",),
    ("similar",),
    ("due", LESSON, "2025-01-15 23:59", "--timezone", "UTC"),
    ("history", "sample0001"),
]


def seconds(folder, module, *words):
    command = [sys.executable, "-m", module, *words]
    return timed(partial(subprocess.run, command, cwd=folder, check=True, capture_output=True))[0]


def one_week(folder, size, with_nbgrader):
    course = init_course(folder)
    samples = enumerate(generate_class(course, LESSON, size))
    files = ((demo.canvas_name(n, s.file_name, s.student), s.content) for n, s in samples)
    demo.write_zip(folder / "download.zip", files)
    demo.write_canvas_sheet(folder / "sheet.csv", LESSON, size)
    ours = partial(seconds, folder, "autograder")
    times = {"roster": ours("roster", "sheet.csv"), "collect": ours("collect", "download.zip")}
    grading = ["grade"] if has_sandbox() else ["grade", "--no-sandbox"]
    times |= {"grade": ours(*grading), "grade, nothing new": ours(*grading)}
    demo.make_up_marks(course, [student.name for student in course.submitted.iterdir()])
    # nbgrader goes first, since it skips students who already have feedback.
    through = seconds(folder, "nbgrader", "generate_feedback", LESSON) if with_nbgrader else None
    times |= {words[0]: ours(*words) for words in AFTER_GRADING}
    return times, through


def run(quick):
    small, large = (10, 30) if quick else (300, 3000)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        times, through = one_week(scratch / "small", small, with_nbgrader=True)
        for command, took in times.items():
            target = "" if command == "grade" else "under 15 s for 300"
            yield Row(f"`{command}`, {small} students", took, target=target)
        yield Row(f"`nbgrader generate_feedback`, which writes our page, {small} students", through)
        for command, took in one_week(scratch / "large", large, with_nbgrader=False)[0].items():
            note = f"{took / times[command]:.1f} times as long as for {small}"
            yield Row(f"`{command}`, {large:,} students", took, target="linear", note=note)
        yield Row("`demo`", seconds(scratch, "autograder", "demo", "demo"), target="under 60 s")
