"""nbgrader's whole circle by its commands, with the instructor and students as separate users."""

import csv
import io
import json
import re

import pytest

from autograder.course import Course
from autograder.lessons.samples import solved_notebook
from tests.course.student import solved_code
from tests.exchange.machine import LESSON, shared_machine

HINGE = "01_hinge_loss"
RUN_CELLS = """python -c '
import json, sys
notebook = {"__name__": "__main__"}
for cell in json.load(sys.stdin):
    exec(cell, notebook)
'"""


def solved(lesson, mistakes=None):
    return json.dumps(solved_notebook(Course.bundled(), lesson, mistakes))


def exported(machine):
    text = machine.run("teacher", "svm-course export 2>/dev/null", "my-course")
    rows = csv.DictReader(io.StringIO(text))
    return {row["student"]: row for row in rows if row["lesson"] == LESSON}


def words_of(page):
    return " ".join(re.sub(r"<[^>]+>", " ", page.read_text(encoding="utf-8")).split())


@pytest.mark.thorough
def test_the_whole_circle_as_the_page_describes_it():
    with shared_machine() as machine:
        machine.follow("teacher", "Release a lesson")
        machine.run("teacher", "svm-course due 02 '2099-01-01 12:00'", "my-course")
        for student in ("ada", "ben"):
            machine.follow(student, "Fetch it")

        # The lesson runs, on her own functions from the folder beside it.
        machine.run("teacher", f"nbgrader release_assignment {HINGE}", "my-course")
        machine.run("ada", f"nbgrader fetch_assignment {HINGE}")
        machine.write("ada", f"{HINGE}/{HINGE}.ipynb", solved(HINGE))
        cells = [*solved_code(Course.bundled(), LESSON).values()]
        ask = "print('READY', ready('hinge_loss_single', 'add_bias_column'))"
        shown = machine.run("ada", RUN_CELLS, LESSON, input=json.dumps([*cells, ask]))
        assert "READY True" in shown
        shown = machine.run("ben", RUN_CELLS, LESSON, input=json.dumps([cells[0], ask]))
        assert "READY False" in shown

        machine.write(
            "ada", f"{LESSON}/{LESSON}.ipynb", solved(LESSON, {"svm_loss_naive": "blank"})
        )
        for student in ("ada", "ben"):
            machine.follow(student, "Hand it in")
        machine.follow("teacher", "Collect and grade", "my-course")
        machine.follow("teacher", "Return feedback", "my-course", umask=0o077)
        machine.follow("ada", "Read your feedback")
        (first,) = machine.pages("ada")
        before, first_page = exported(machine), first.read_bytes()
        assert before.keys() == {"S100", "S200", "S300"}
        assert (float(before["S200"]["score"]), before["S300"]["status"]) == (0, "missing")

        # She hands in again, late and under another name.
        machine.run("teacher", "svm-course due 02 '2020-01-01 12:00' --penalty 0.001", "my-course")
        machine.run("ada", f"rm {LESSON}/{LESSON}.ipynb")
        machine.write("ada", f"{LESSON}/Übung [2] final.ipynb", solved(LESSON))
        machine.follow("ada", "Hand it in")
        machine.follow("teacher", "Collect and grade", "my-course")
        machine.follow("teacher", "Return feedback", "my-course")
        for student in ("ada", "ben"):
            machine.follow(student, "Read your feedback")
        _, second = machine.pages("ada")
        ada = exported(machine)["S100"]
        assert float(ada["late_penalty"]) > 0 and float(ada["score"]) > float(
            before["S100"]["score"]
        )
        assert second.name == "Übung [2] final.html" and first.read_bytes() == first_page
        assert f"{round(float(ada['score']), 2):g} of {float(ada['max_score']):g}" in words_of(
            second
        )
        machine.run("teacher", "rm -r feedback; svm-course feedback", "my-course")
        for student, name in (("ada", "S100"), ("ben", "S200")):
            ours = machine.course / "feedback" / name / LESSON / f"{LESSON}.html"
            assert machine.pages(student)[-1].read_bytes() == ours.read_bytes()

        # All that he can find on the machine is the class list, the releases and his own.
        found = machine.run(
            "ben", f"find {machine.root}/home {machine.exchange} -type f -readable 2>/dev/null || :"
        )
        his = (machine.home("ben"), machine.exchange / "svm-course" / "outbound")
        others = [path for path in found.splitlines() if not path.startswith(tuple(map(str, his)))]
        assert [path for path in others if "/." not in path] == [
            f"{machine.home('teacher')}/class.csv"
        ]
        machine.run(
            "ben", f"grep -r 'BEGIN SOLUTION\\|BEGIN HIDDEN\\|=== BEGIN MARK' {his[1]}", fails=True
        )
        for path in (".svm-course/secret", f"solutions/{LESSON}/{LESSON}.py", "gradebook.db"):
            assert "denied" in machine.run("ben", f"cat {machine.course / path}", fails=True)
