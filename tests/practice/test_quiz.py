"""`svm-course quiz`."""

import json

import pytest
from bs4 import BeautifulSoup

from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.practice.recording import recorded_problems
from autograder.lessons.workspace import init_course
from autograder.markup import markdown
from autograder.reports.quiz import write_quiz
from tests.commands import run

LESSONS = ["06_max_margin", "07_lagrangian_kkt"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init_course(tmp_path_factory.mktemp("course"))


def sections(course, kind="paper", lessons=LESSONS, versions=3, seed="1", **options):
    path = course.root / "quiz.html"
    write_quiz(course, lessons, path, versions=versions, seed=seed, **options)
    return BeautifulSoup(path.read_bytes(), "html.parser").select(f"section.{kind}")


def test_papers_depend_on_the_secret_and_the_seed_alone(course, tmp_path):
    papers = sections(course)
    assert sections(course, lessons=[*LESSONS[::-1], LESSONS[0]], versions=5)[:3] == papers
    assert sections(course, seed="2") != papers
    other = init_course(tmp_path)
    assert sections(other) != papers
    (other.private / "secret").write_text(course.secret())
    options = ["--versions", 3, "--seed", 1, "-o", "again.html"]
    run("autograder", "quiz", "6", "07", *options, cwd=other.root)
    again = BeautifulSoup((other.root / "again.html").read_bytes(), "html.parser")
    assert again.select("section.paper") == papers


def test_versions_have_the_same_kinds_and_other_numbers(course):
    titles = {tuple(h.text for h in s.select("h3")) for s in sections(course, "solutions")}
    assert [len(kinds) for kinds in titles] == [6]
    questions = [item.p.text for paper in sections(course) for item in paper.select("li")]
    assert len(set(questions)) == 18


def test_no_paper_has_a_problem_whose_answer_is_in_a_handout(course):
    files = (file for name in LESSONS for _, file in recorded_problems(LessonFolder(course, name)))
    questions = (json.loads(line)["question"] for file in files for line in file.splitlines())
    practised = {
        "".join(BeautifulSoup(markdown(q, "author"), "html.parser").text.split()) for q in questions
    }
    items = [i for paper in sections(course, versions=12, problems=10) for i in paper.select("li")]
    asked = {"".join(item.text.rpartition("Answer")[0].split()) for item in items}
    assert len(asked) == 120 and not asked & practised


def test_the_key_agrees_with_the_solutions_and_no_paper_has_either(course):
    (key,) = sections(course, "key-sheet")
    solved = [item for section in sections(course, "solutions") for item in section.select("li")]
    for answer, solution in zip(key.select("li"), solved, strict=True):
        assert solution.text.strip().endswith(f"The answer is {answer.text.strip()}.")
    assert not any("The answer is" in paper.text for paper in sections(course))


def test_a_title_stays_text(course):
    assert sections(course, title="<b>1</b>")[0].h1.text == "<b>1</b>, version 1"


@pytest.mark.parametrize(
    ("options", "message"), [({"lessons": ["10_features"]}, "no by-hand"), ({"problems": 11}, "10")]
)
def test_what_cannot_be_set_is_refused(course, options, message):
    with pytest.raises(CourseError, match=message):
        sections(course, **options)
