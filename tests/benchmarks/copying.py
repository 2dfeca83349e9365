"""`similar`: its false alarms on independently written answers, what it finds, and its speed."""

import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.course import Course
from autograder.lessons.samples import Sample, hand_in
from autograder.lessons.workspace import init_course
from autograder.notebooks.lesson import Lesson
from autograder.similarity.page import compare
from tests.benchmarks.measure import Row, timed
from tests.commands import run as command
from tests.similarity.independent import CLASSES, listed, notebook


def mixed(works, size, rng):
    """Each answer is drawn by itself from those of the small class, and its prose is shuffled."""
    for number in range(size):
        code = {name: rng.choice(works).code.get(name, "") for name in works[0].code}
        words = {name: rng.choice(works).written[name].split() for name in works[0].written}
        written = {name: " ".join(rng.sample(text, len(text))) for name, text in words.items()}
        yield replace(works[0], who=f"sample{number:04}", code=code, written=written)


def run(quick):
    rng = random.Random(0)
    for name, works in CLASSES.items():
        lesson, of = Lesson.load(Course.bundled(), name), f"of {len(works)}"
        yield Row(f"{name}: honest students listed", len(listed(compare(lesson, works))), unit=of)
        for part, other in (("code", "written"), ("written", "code")):
            copies = (replace(work, who="copy", **{other: {}}) for work in works)
            found = sum("copy" in listed(compare(lesson, [*works, copy])) for copy in copies)
            yield Row(f"{name}: exact copies found, by their {part} part alone", found, unit=of)
        alarms = listed(compare(lesson, list(mixed(works, 300, rng))))
        yield Row(f"{name}: listed in a class mixed from those", len(alarms), unit="of 300")
    size = 30 if quick else 3000
    with tempfile.TemporaryDirectory() as folder:
        course, name = init_course(Path(folder)), "02_naive_loop"
        for work in mixed(CLASSES[name], size, rng):
            content = json.dumps(notebook(name, work.code | work.written)).encode()
            hand_in(course, name, Sample(work.who, f"{name}.ipynb", content, {}))
        seconds, _ = timed(lambda: command("autograder", "similar", cwd=folder))
    yield Row(f"`similar`, {size:,} students, first read included", seconds, target="under 60 s")
