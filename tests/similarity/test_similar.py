"""`svm-course similar` finds what was copied, and says nothing of what was not."""

import inspect
import json
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import Course
from autograder.grading.results import read_results
from autograder.grading.run import grade
from autograder.lessons.samples import Sample, hand_in
from autograder.notebooks.lesson import Lesson
from autograder.similarity.page import compare, compare_class
from autograder.similarity.work import Work, published_work
from tests.commands import run
from tests.grading.courses import HINGE, OWN, edited, make_course, own_lesson
from tests.shipped import LESSONS, gallery_of
from tests.similarity.independent import CLASSES, listed, notebook

LESSON = Lesson.load(Course.bundled(), HINGE)
PUBLISHED = published_work(LESSON)
((QUESTION, MODEL),) = PUBLISHED.written.items()
OWN_CODE = {
    "add_bias_column": """def add_bias_column(X):
    wide = np.full((len(X), X.shape[-1] + 1), 1.0)
    wide[:, 0 : X.shape[-1]] = X
    return wide""",
    "hinge_loss_single": """def hinge_loss_single(scores, label, delta=1.0):
    bar = float(scores[label]) - delta
    others = [s for k, s in enumerate(scores.tolist()) if not k == label]
    over = list(filter(lambda s: s > bar, others))
    return sum(over) - len(over) * bar""",
    "softmax_loss_single": """def softmax_loss_single(scores, label):
    top = sorted(scores.tolist(), reverse=True)[0]
    mass = sum(np.e ** (s - top) for s in scores)
    return top - scores[label] - np.log(1 / mass)""",
}
OWN_PROSE = (
    "Honestly the hinge could not care less here, the gap is huge before and after the move so "
    "nothing is paid. Softmax gets a tiny bit grumpier. I think this means the machine only ever "
    "listens to the awkward points near the fence and ignores everybody else."
)
ODD = "def l2_penalty(W, reg):\n    return reg * np.sum(np.abs(W) ** 2.3)"


def renamed(code):
    names = r"\b(wide|bar|others|over|top|mass|ones|loss|j|shifted)\b"
    return {name: re.sub(names, r"my_\1", source) for name, source in code.items()}


def without_markers(code):
    return {name: re.sub(r" *###.*\n?", "", source) for name, source in code.items()}


def people(findings):
    return [sorted(finding.people) for finding in findings]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_pasted_lesson_is_found_without_its_markers(lesson):
    source = Lesson.load(Course.bundled(), lesson)
    pasted = Work("a", without_markers(published_work(source).code))
    found = compare(source, [pasted, Work("b", pasted.code)])
    assert [finding.people[0] for finding in found.published] == ["a", "b"]
    assert not found.code


def test_short_answers_that_equal_the_published_ones_prove_nothing():
    short = {n: s for n, s in without_markers(PUBLISHED.code).items() if "hinge" not in n}
    found = compare(LESSON, [Work(str(n), short, {QUESTION: "It stays 0."}) for n in range(3)])
    assert not (found.published or found.code or found.written)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_galleries_other_styles_raise_no_alarm(lesson):
    styles = {}
    for entry in gallery_of(lesson).entries:
        if entry.right:
            source = inspect.getsource(entry.function)
            styles.setdefault(entry.exercise, []).append(source[source.index("def ") :])
    works = [
        Work(str(n), {name: found[n] for name, found in styles.items() if n < len(found)})
        for n in range(max(map(len, styles.values())))
    ]
    found = compare(Lesson.load(Course.bundled(), lesson), works)
    assert not (found.published or found.code)


def test_rare_code_is_found_under_other_names_until_it_is_usual():
    others = [Work(f"other {n}", {"l2_penalty": f"x = {n}"}) for n in range(40)]
    pair = [Work("a", OWN_CODE), Work("b", renamed(OWN_CODE))]
    assert people(compare(LESSON, pair + others).code) == [["a", "b"]]
    taught = [Work(f"taught {n}", OWN_CODE) for n in range(15)]
    assert not compare(LESSON, pair + others + taught).code


@given(st.lists(st.integers(0, 44), max_size=3), st.integers(1, 50))
def test_prose_is_found_with_a_few_words_changed_however_many_share_it(places, copies):
    words = OWN_PROSE.upper().split()
    edited = " ".join("indeed" if place in places else word for place, word in enumerate(words))
    works = [Work(f"{n:02}", written={QUESTION: OWN_PROSE}) for n in range(copies)]
    works.append(Work("z", written={QUESTION: edited}))
    assert people(compare(LESSON, works).written) == [[work.who for work in works]]


def test_quoting_the_lesson_is_no_match():
    quoted = max((cell.released for cell in LESSON.cells if cell.kind == "markdown"), key=len)
    found = compare(LESSON, [Work(who, written={QUESTION: quoted}) for who in "ab"])
    assert not (found.written or found.published)


@pytest.mark.parametrize("lesson", CLASSES)
def test_an_honest_class_raises_no_alarm(lesson):
    assert not listed(compare(Lesson.load(Course.bundled(), lesson), CLASSES[lesson]))


def test_a_class_from_the_notebooks_to_the_page(tmp_path):
    course = make_course(tmp_path, HINGE)
    marked = next(cell.source for cell in LESSON.cells if cell.grade_id == "l2_penalty")
    halved = "def l2_penalty(W, reg):\n    return reg * (W * W).sum() / 2"
    hostile = f"{OWN_PROSE} <script>alert(1)</script>"
    for student, answers in {
        "paster": {"l2_penalty": marked},
        "parrot": {QUESTION: "I think that " + MODEL.replace("So", "Therefore")},
        "twin1": OWN_CODE | {QUESTION: hostile},
        "twin2": renamed(OWN_CODE) | {QUESTION: OWN_PROSE},
        "odd1": {"l2_penalty": ODD},
        "odd2": {"l2_penalty": ODD.replace("np.sum(np.abs(W) ** 2.3)", "(abs(W) ** 2.3).sum()")},
        "half1": {"l2_penalty": halved},
        "half2": {"l2_penalty": halved},
        "blank": {},
    }.items():
        content = json.dumps(notebook(HINGE, answers)).encode()
        hand_in(course, HINGE, Sample(student, "work.ipynb", content, {}))
    hand_in(course, HINGE, Sample("damaged", "work.ipynb", b"{", {}))
    grade(course, sandbox=False)
    before = read_results(course)

    (found,) = compare_class(course)
    assert [finding.people[0] for finding in found.published] == ["parrot", "paster"]
    assert people(found.written) == people(found.code) == [["twin1", "twin2"]]
    assert people(found.wrong) == [["odd1", "odd2"]]

    assert "twin1, twin2" in run("autograder", "similar", cwd=course.root)
    page = BeautifulSoup((course.root / "similar.html").read_bytes(), "html.parser")
    assert not page.script
    assert "<script>alert(1)</script>" in page.text
    assert any("awkward points" in mark.text for mark in page.select("mark"))
    assert read_results(course) == before
    assert not course.feedback.exists()


def test_starter_code_and_its_comments_are_no_published_answer():
    given = """def double(x):
    # Check the input before anything else is done.
    values = np.asarray(x, dtype=float).reshape(-1, 1)[::-1][::-1]
    if values.ndim != 2 or values.shape[1] != 1 or not np.isfinite(values).all():
        raise ValueError("finite numbers, please", values.shape, values.dtype, len(values))
"""
    answer = "    # Twice is the same as adding it to itself.\n    return values + values\n"
    source = f"{given}    ### BEGIN SOLUTION\n{answer}    ### END SOLUTION"
    lesson = Lesson.parse(OWN, edited(own_lesson(), double=source))
    bodies = {
        "honest": "    return 2 * values",
        "same": "    return values + values",
        "paste": answer,
    }
    found = compare(lesson, [Work(who, {"double": given + body}) for who, body in bodies.items()])
    assert [finding.people[0] for finding in found.published] == ["paste"]
