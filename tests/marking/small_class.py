"""A graded class of seven, in a lesson of an instructor's own that has a rubric."""

import json
from dataclasses import asdict

from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import Marking, read_answers
from autograder.grading.run import grade
from autograder.lessons.samples import solved_notebook
from autograder.marking.merge import checksum
from autograder.marking.server import Requests
from autograder.marking.workload import read_workload
from tests.grading import courses
from tests.grading.courses import OWN

WHY = "written_why"
SCHEME = """- 1 point: SECRET, it distributes over a sum.
  - Feedback: Names the law that is used.
- 1 point: SECRET, an example such as $2(1 + 3)$."""
ANSWERS = {
    "ada.king": "It distributes: $2(a + b) = 2a + 2b$. Yours, ada.king",
    "benno": "I do not know.",
    "cleopatra": "I do  not\nknow.",
    "dmitri": "Since multiplication is commutative.",
    "eleanor": "Multiplication is commutative, that is why.",
}


def lesson(scheme=SCHEME, points=2):
    fenced = f"=== BEGIN MARK SCHEME ===\n{scheme}\n=== END MARK SCHEME ==="
    document = courses.edited(
        courses.own_lesson(), question_why=f"Why does doubling keep sums?\n\n{fenced}"
    )
    courses.cell_of(document, WHY)["metadata"]["nbgrader"]["points"] = points
    return document


def hand_in(course, student, answer, attachments=None, **more):
    document = courses.edited(solved_notebook(course, OWN), written_why=answer, **more)
    courses.cell_of(document, WHY)["attachments"] = attachments or {}
    return courses.submit(course, student, OWN, document)


def regrade(course):
    """The sandbox has its own tests, and these must also pass where there is none."""
    grade(course, sandbox=False)


def make_class(root):
    course = courses.make_course(root, OWN)
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.CourseEngine.sandbox = False\n")
    courses.write_own_lesson(course, lesson())
    for student, answer in {**ANSWERS, "blank": "YOUR ANSWER HERE"}.items():
        hand_in(course, student, answer)
    courses.submit(course, "damaged", OWN, b"{")
    regrade(course)
    return course


def answers_of(course, name=WHY):
    with open_gradebook(course) as db:
        return {answer.student: answer for answer in read_answers(db, OWN, name)}


def scores_of(course):
    return {who: a.score for who, a in answers_of(course).items() if a.score is not None}


def requests_of(course):
    return Requests(course, read_workload(course, OWN))


def as_sent(marking):
    return json.loads(json.dumps(asdict(marking)))


def give(course, student, *lines, points=None, comments=(), seen=None, marker="Ida"):
    """As the page does. Lines are counted from 1. Returns why it was refused, if it was."""
    requests = requests_of(course)
    answer = seen or answers_of(course)[student]
    keys = list(requests.workload.piles[0].rubric)
    ticks = None if points is not None else tuple(keys[line - 1] for line in lines)
    before, after = as_sent(answer.marking), as_sent(Marking(ticks, points, comments))
    return requests.mark(WHY, [answer.notebook], answer.work, keys, before, after, marker)[
        "refused"
    ]


def pack_data(path):
    text = path.read_text(encoding="utf-8")
    return json.JSONDecoder().raw_decode(text.partition("const DATA = ")[2])[0]


def marks_file(pack, points, changed=1):
    """What the pack saves once all its answers have these points."""
    data = pack_data(pack)
    marking = as_sent(Marking(points=points, comments=("Très bien.",)))
    marks = [
        {"question": question["name"], "id": answer["id"], "marking": marking, "changed": changed}
        for question in data["questions"]
        for answer in question["answers"]
    ]
    path = pack.with_name(f"{pack.stem}-{changed}.json")
    path.write_text(json.dumps({"pack": data["key"], "marks": marks, "checksum": checksum(marks)}))
    return path
