"""`svm-course grade` beside `nbgrader autograde` with its stock executor.

Our time is for the whole class, start-up included. The peer takes minutes for that, so it is timed
on a few of the same submissions, and its time for each, net of its start-up, is multiplied up.

Both begin from the same files and the gradebook that `nbgrader generate_assignment` made, and both
skip experiment cells. The submissions have mistakes but no accidents, which would stop nbgrader.
Scores differ where we carry a helper's slip forward, or hold an exercise for review.
"""

import compileall
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from autograder.course import PACKAGE_ROOT, Course
from autograder.lessons.samples import generate_class, hand_in
from tests.benchmarks.measure import Row, timed
from tests.grading.courses import command, make_course
from tests.shipped import LESSONS, grading_keys

COMPARED = ("02_naive_loop", "05_sgd_cifar10", "08_dual_solver")
STOCK = "nbgrader autograde, stock executor"
OURS = ("autograder", "grade")


def run(quick):
    for package in ("autograder", "course_lib"):
        compileall.compile_dir(PACKAGE_ROOT / package, quiet=1)
    count, sampled, few, large = (5, 3, 3, 30) if quick else (100, 6, 30, 1000)
    for lesson in COMPARED[:1] if quick else COMPARED:
        yield from against_stock(lesson, count, sampled, "" if quick else "30×")
    others = [lesson for lesson in LESSONS if lesson not in COMPARED]
    for lesson in others[-1:] if quick else others:
        with tempfile.TemporaryDirectory() as folder:
            seconds, _ = measured(filled_course(folder, lesson, few), *OURS)
        yield Row(f"Grade {few} of {lesson}", seconds)
    yield from scaling(COMPARED[0], count, large)


def against_stock(lesson, count, sampled, target):
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        ours, stock = filled_course(first, lesson, count), Course(Path(second).resolve())
        command(ours, "nbgrader", "generate_assignment", lesson)
        shutil.copytree(ours.root, stock.root, dirs_exist_ok=True)
        with (stock.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write("c.CourseEngine.enabled = False\n")
        students = sorted(stock.submitted.iterdir())
        for student in students[sampled:]:
            shutil.rmtree(student)
        seconds, _ = measured(ours, *OURS)
        # The second run skips the first's student. Their difference holds no start-up.
        one, _ = measured(stock, "nbgrader", "autograde", lesson, "--student", students[0].name)
        rest, _ = measured(stock, "nbgrader", "autograde", lesson)
        each = (rest - one) / (sampled - 2)
        mine, theirs = scores(ours), scores(stock)
    same = sum(score == mine.get(cell) for cell, score in theirs.items())
    held = len(theirs.keys() - mine.keys())
    # Our check cells record their hidden cases afresh in each of the peer's kernels.
    recording, _ = timed(lambda: grading_keys(lesson, "a secret"), repeats=2)
    note = (
        f"peer timed on {sampled} submissions: {each:.2f} s each net of its start-up, "
        f"times {count}; {same} of their {len(theirs)} scores agree, and we hold {held}; "
        f"{count * (each - recording) / seconds:.1f}× net of the peer's recording of keys"
    )
    yield Row(f"Grade {count} of {lesson}", seconds, count * each, STOCK, target=target, note=note)
    if lesson == COMPARED[0]:
        with tempfile.TemporaryDirectory() as folder:
            seconds, _ = measured(filled_course(folder, lesson, 1), *OURS)
        yield Row(f"Grade 1 of {lesson}", seconds, one, STOCK, note="start-up included for both")


def scaling(lesson, small, large):
    for count in (small, large):
        with tempfile.TemporaryDirectory() as folder:
            course = filled_course(folder, lesson, count)
            seconds, peak = measured(course, *OURS)
            again, _ = measured(course, *OURS)
        note = f"{1000 * seconds / count:.0f} ms each"
        yield Row(f"Grade {count} of {lesson}", seconds, target="linear", note=note)
        yield Row(f"Peak memory, grading {count}", peak / 2**20, unit="MB", target="flat")
    yield Row(f"Grade {large} with nothing new", again, target="under 5 s")


def filled_course(folder, lesson, count):
    course = make_course(Path(folder), lesson)
    course.secret()
    for sample in generate_class(course, lesson, count, accident_rate=0):
        hand_in(course, lesson, sample)
    return course


def measured(course, *arguments):
    """Wall-clock seconds, and the peak resident bytes of the process that holds the class."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=course.root,
            env=os.environ | {"SVM_COURSE_OFFLINE": "1"},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        log.seek(0)
        assert process.returncode == 0, log.read().decode()
    return time.perf_counter() - start, peak


def scores(course):
    query = """SELECT student_id, name, auto_score FROM grade
        JOIN base_cell c ON c.id = cell_id JOIN submitted_notebook n ON n.id = grade.notebook_id
        JOIN submitted_assignment s ON s.id = n.assignment_id WHERE auto_score NOT NULL"""
    with closing(sqlite3.connect(course.gradebook)) as db:
        return {(student, cell): round(score, 2) for student, cell, score in db.execute(query)}
