"""The instructor's guide and the demo, on a real lesson."""

import csv
import re
import shlex
import zipfile
from html import unescape
from pathlib import Path

import pytest
from typer.testing import CliRunner

from autograder.cli import app, demo
from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.results import read_results
from autograder.lessons.samples import generate_class
from autograder.notebooks.lesson import Lesson, Role, lines_of
from tests.shipped import exercises_of

GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"


def grades(path):
    with path.open(encoding="utf-8") as file:
        return [row[-1] for row in list(csv.reader(file))[2:]]


@pytest.mark.skipif(not demo.has_sandbox(), reason="the guide grades in the sandbox")
def test_every_command_in_the_guide(tmp_path, monkeypatch):
    names = ["sampleada", "sampleben", "samplecai", "sampledee"]
    [work] = generate_class(Course.bundled(), demo.LESSON, 1, accident_rate=0)
    files = [
        (demo.canvas_name(number, "hw.ipynb", name, late=name == "samplecai"), work.content)
        for number, name in enumerate(names)
    ]
    demo.write_zip(tmp_path / "submissions.zip", files)
    rows = [f'"Sample, {name[6:].title()}",{1001 + n},' for n, name in enumerate(names)]
    sheet = "\n".join(["Student,ID,Lesson 1 (5)", "Points Possible,,100.00", *rows])
    (tmp_path / "gradebook.csv").write_text(sheet, encoding="utf-8")
    course = Course(tmp_path / "my-course")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```sh\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    lines = "".join(blocks).splitlines()
    for line in [*lines, next(line for line in lines if "--format canvas" in line)]:
        program, *words = (word.replace("~/Downloads", str(tmp_path)) for word in shlex.split(line))
        if program == "cd":
            monkeypatch.chdir(words[0])
            continue
        if words[0] == "mark":
            demo.make_up_marks(course, ["sampledee-1004", "sampleada-1001", "samplecai-1003"])
            continue
        assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0, line

    ada, ben, cai, _ = grades(course.root / "grades.csv")
    assert ben == "" and float(cai) == pytest.approx(float(ada) - 10) and float(cai) > 0
    with zipfile.ZipFile(course.feedback / f"{demo.LESSON}-canvas.zip") as archive:
        assert len(archive.namelist()) == len(names)
    assert all((course.root / n).exists() for n in ("lesson-01.zip", "report.html", "totals.csv"))


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The demo as it runs on a system with no sandbox, and what it printed."""
    folder, lines = tmp_path_factory.mktemp("demo"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(demo, "has_sandbox", lambda: False)
        patch.setattr(demo, "STUDENTS", 12)
        demo.run_demo(folder, lines.append)
    return Course(folder), lines


def text_of(page):
    return unescape(re.sub(r"<[^>]+>", "", page.read_text(encoding="utf-8")))


def test_the_demo_prints_where_to_look_and_shows_each_status(shown):
    course, lines = shown
    paths = [line[line.index(str(course.root)) :] for line in lines if line.startswith("  ")]
    assert len(paths) == 4 and all(Path(path).is_file() for path in paths)
    statuses = [result.status for result in read_results(course)]
    assert statuses[:6] == ["graded"] * 3 + ["needs_review"] * 2 + ["missing"]
    assert statuses[-3:] == ["awaiting_marks"] * 3
    filled = [bool(grade) for grade in grades(course.root / "grades.csv")]
    assert filled == [True, False, True, False, False, False, True, True, True] + [False] * 3


def test_each_mistake_reaches_its_students_page_and_the_report(shown):
    course, _ = shown
    exercises = {exercise.name: exercise for exercise in exercises_of(demo.LESSON)}
    report, seen = text_of(course.root / "report.html"), 0
    for sample in list(generate_class(course, demo.LESSON, 12))[6:]:
        [page] = course.feedback.glob(f"{sample.student}-*/*/*.html")
        for name, made in sample.mistakes.items():
            assert exercises[name].section in text_of(page)
            for mistake in (m for m in exercises[name].mistakes if m.id == made):
                sentence = mistake.message.replace("`", "")
                assert sentence in text_of(page) and sentence in report
                seen += 1
    assert seen >= 3


def test_feedback_holds_no_answer_or_rubric(shown):
    course, _ = shown
    cells = Lesson.load(course, demo.LESSON).having(Role.ANSWER, Role.WRITTEN, Role.PROSE)
    lines = [line for cell in cells for line in lines_of(f"{cell.solution}\n{cell.mark_scheme}")]
    secrets = [part for line in lines for part in re.split(r"[$`*]", line) if len(part) > 25]
    pages = "".join(map(text_of, course.feedback.glob("*/*/*.html")))
    assert len(secrets) > 5 and "Marker's comment" in pages
    assert [secret for secret in secrets if secret in pages] == []


def test_the_demo_keeps_out_of_a_folder_that_is_in_use(course):
    with pytest.raises(CourseError, match="not empty"):
        demo.run_demo(course.root, print)
