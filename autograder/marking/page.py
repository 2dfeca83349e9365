"""The marking page, and the data that its script draws."""

import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.course import Course
from autograder.gradebook.marks import Answer
from autograder.grading.marker_copy import own_text, shown_answer
from autograder.marking.workload import Pile, Workload
from autograder.markup import markdown, with_code
from autograder.reports.render import title_of

MOST_OFFERED = 100
DOUBTS = {
    "answer": "The work changed after it was marked.",
    "rubric": "A line left the rubric after this was marked.",
    "maximum": "The question's points changed after this was marked.",
}
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
)


def render_page(workload: Workload, store: str, data: dict[str, Any]) -> bytes:
    """`store` is the script that keeps the marks: `served.js` or `packed.js`."""
    page = _TEMPLATES.get_template("marking.html").render(
        title=title_of(workload.lesson), store=store, data=data, nonce=secrets.token_hex(16)
    )
    return page.encode("utf-8", "replace")


def drawn_comments(comments: Iterable[str]) -> dict[str, str]:
    """Each is the face of a button, where a link must not work."""
    return {comment: markdown(comment) for comment in comments}


def question_data(pile: Pile, answers: list[Answer], least_uses: int = 1) -> dict[str, Any]:
    """It offers the comments that the class has at least `least_uses` times."""
    question = pile.question
    uses = Counter(comment for answer in pile.answers for comment in answer.marking.comments)
    offered = (text for text, count in uses.most_common(MOST_OFFERED) if count >= least_uses)
    return {
        "name": question.name,
        "points": question.points,
        "text": markdown(question.text, "author", question.attachments),
        "guidance": markdown(question.guidance, "author"),
        "model": markdown(question.model, "author"),
        "comments": list(drawn_comments(offered).items()),
        "rubric": [
            {"id": key, "line": asdict(line), "html": markdown(line.text, "marker")}
            for key, line in pile.rubric.items()
        ],
        "answers": [
            {
                "id": answer.notebook,
                "work": answer.work,
                "marking": vars(answer.marking),
                "marker": answer.marker,
                "extra": answer.extra_credit,
                "doubt": answer.doubt and DOUBTS[answer.doubt],
            }
            for answer in answers
        ],
    }


def answer_html(course: Course, workload: Workload, pile: Pile, answer: Answer, text: str) -> str:
    text = workload.without_names(text, answer.student)
    return shown_answer(course, answer.student, workload.lesson.name, text, pile.question.is_code)


def answer_data(course: Course, workload: Workload, pile: Pile, answer: Answer) -> dict[str, Any]:
    """The answer with what only the instructor sees beside it."""
    is_rewritten = answer.doubt == "answer" and answer.marked_text not in ("", answer.text)
    elsewhere = "" if answer.text else own_text(course, answer.student, workload.lesson.name)
    return {
        "html": answer.text and answer_html(course, workload, pile, answer, answer.text),
        "elsewhere": workload.without_names(elsewhere, answer.student),
        "before": is_rewritten and answer_html(course, workload, pile, answer, answer.marked_text),
        "notes": [with_code(workload.without_names(note, answer.student)) for note in answer.notes],
    }


def class_data(workload: Workload) -> dict[str, Any]:
    return {
        "questions": [
            question_data(pile, pile.in_like_order()) | {"means": pile.means()}
            for pile in workload.piles
        ],
        "reviews": [
            {
                "id": review.notebook,
                "key": review.key,
                "reasons": [
                    with_code(workload.without_names(reason, review.student))
                    for reason in review.reasons
                ],
            }
            for review in workload.reviews
        ],
    }
