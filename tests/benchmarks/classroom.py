"""The commands around grading, start-up included, for a class and for ten times that class."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from autograder.cli import demo
from autograder.grading.run import grade
from autograder.lessons.samples import generate_class
from autograder.lessons.workspace import init_course
from tests.benchmarks.measure import Row, timed

LESSON = demo.LESSON
EXPORT = ("export", "--format", "canvas", "--sheet", "sheet.csv", "-o", "grades.csv")


def seconds(folder, module, *words):
    command = [sys.executable, "-m", module, *words]
    return timed(partial(subprocess.run, command, cwd=folder, check=True, capture_output=True))[0]


def one_week(folder, size, with_peer):
    course = init_course(folder)
    samples = enumerate(generate_class(course, LESSON, size))
    files = ((demo.canvas_name(n, s.file_name, s.student), s.content) for n, s in samples)
    demo.write_zip(folder / "download.zip", files)
    demo.write_canvas_sheet(folder / "sheet.csv", LESSON, size)
    ours = partial(seconds, folder, "autograder")
    times = {"collect": ours("collect", "download.zip")}
    grade(course, sandbox=demo.has_sandbox())
    demo.make_up_marks(course, [student.name for student in course.submitted.iterdir()])
    # The peer goes first, since it skips students who already have feedback.
    peer = seconds(folder, "nbgrader", "generate_feedback", LESSON) if with_peer else None
    times |= {"feedback": ours("feedback"), "export": ours(*EXPORT), "report": ours("report")}
    return times, peer


def run(quick):
    small, large = (10, 100) if quick else (300, 3000)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        times, peer = one_week(scratch / "small", small, with_peer=True)
        for command, took in times.items():
            yield Row(f"`{command}`, {small} students", took, target="under 15 s for 300")
        work = f"`feedback` beside nbgrader, {small} students"
        yield Row(work, times["feedback"], peer, "`nbgrader generate_feedback`", target="5×")
        for command, took in one_week(scratch / "large", large, with_peer=False)[0].items():
            note = f"{took / times[command]:.1f} times as long as for {small}"
            yield Row(f"`{command}`, {large:,} students", took, target="linear", note=note)
        yield Row("`demo`", seconds(scratch, "autograder", "demo", "demo"), target="under 60 s")
