"""What there is to mark in a lesson: its answers by question, and what needs a second look."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.entries import graded_lessons
from autograder.gradebook.marks import Answer, read_answers
from autograder.gradebook.marks_rubrics import Rubric, read_rubric
from autograder.gradebook.roster import Roster
from autograder.grading.results import Result, read_results
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import Question, questions

HIDDEN_NAME = "[name]"


@dataclass(frozen=True)
class Pile:
    """One question, and the class's answers to it."""

    question: Question
    rubric: Rubric
    answers: list[Answer]

    @property
    def waiting(self) -> list[Answer]:
        return [answer for answer in self.answers if waits(answer)]

    def in_like_order(self) -> list[Answer]:
        from autograder.marking.likeness import like_order

        identical = defaultdict(list)
        for answer in sorted(self.answers, key=lambda answer: (answer.work, answer.notebook)):
            identical[answer.work].append(answer)
        groups = list(identical.values())
        order = like_order(tuple(group[0].text for group in groups))
        return [answer for place in order for answer in groups[place]]

    def means(self) -> list[tuple[str, int, float]]:
        """Each marker, how many answers they marked, and their mean."""
        scores = defaultdict(list)
        for answer in self.answers:
            if answer.score is not None:
                scores[answer.marker or "not recorded"].append(answer.score)
        return [(marker, len(given), fmean(given)) for marker, given in sorted(scores.items())]


@dataclass(frozen=True)
class Review:
    """A submission that has to be seen whole."""

    student: str
    notebook: str | None  # None until it has been graded.
    reasons: tuple[str, ...]

    @property
    def key(self) -> str:
        """Stands for the student in the page, until the marker asks who it is."""
        return hashlib.sha256(self.student.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Workload:
    lesson: Lesson
    piles: list[Pile]
    reviews: list[Review]
    people: dict[str, list[Result]]  # By the id that holds their work.

    @property
    def waiting(self) -> int:
        return sum(len(pile.waiting) for pile in self.piles)

    @cached_property
    def _lesson_words(self) -> set[str]:
        return {*re.findall(r"[^\W_]+", " ".join(c.source for c in self.lesson.cells).casefold())}

    def without_names(self, text: str, holder: str) -> str:
        """Hides a signature. A name that is also one of the lesson's words stays, as Max would."""
        names = {holder}
        for person in self.people.get(holder, []):
            names |= {person.student, person.student_name, *re.split("[, ]", person.student_name)}
        for name in sorted(names, key=len, reverse=True):
            if (
                len(name) > (4 if name.isdigit() else 2)
                and name.casefold() not in self._lesson_words
            ):
                # Grant is not grant, but an id or a whole name is itself in any case.
                pattern = re.escape(name) if name.isalpha() else f"(?i:{re.escape(name)})"
                if name.casefold() in text.casefold():
                    text = re.sub(rf"(?<![^\W_]|\\){pattern}(?![^\W_])", HIDDEN_NAME, text)
        return text


def waits(answer: Answer) -> bool:
    unmarked = answer.score is None and answer.automatic is None and answer.max_score > 0
    return unmarked or answer.marking.in_doubt


def notebook_of(course: Course, workload: Workload, typed: str) -> str:
    with open_gradebook(course) as db:
        student = Roster(db, course).find(typed).id
    for answer in (answer for pile in workload.piles for answer in pile.answers):
        if any(student == person.student for person in workload.people[answer.student]):
            return answer.notebook
    raise CourseError(f"{student} has no written answer to show in {workload.lesson.name}.")


def first_workload(course: Course, lesson: str | None) -> Workload:
    """With no lesson, the earliest in which something waits, or else the last."""
    names = [lesson] if lesson else _graded(course)
    if not names:
        raise CourseError("Nothing has been graded yet. Run `svm-course grade` first.")
    to_review = None
    for name in names:
        workload = read_workload(course, name)
        if workload.waiting:
            return workload
        to_review = to_review or (workload if workload.reviews else None)
    return to_review or workload


def _graded(course: Course) -> list[str]:
    with open_gradebook(course) as db:
        graded = graded_lessons(db)
    return [name for name in course.lessons() if name in graded]


def read_workload(course: Course, name: str) -> Workload:
    if name not in _graded(course):
        raise CourseError(f"Nothing has been graded in {name} yet. Run `svm-course grade` first.")
    lesson = Lesson.load(course, name)
    asked = questions(lesson)
    people = defaultdict(list)
    for result in read_results(course, [name]):
        if result.status != "missing":
            people[result.holder].append(result)
    with open_gradebook(course, [name]) as db:
        rubrics = {question.name: read_rubric(db, name, question.name) for question in asked}
        answers = list(read_answers(db, name))

    piles = {question.name: Pile(question, rubrics[question.name], []) for question in asked}
    reasons = {
        holder: [*result.instructor_notes, *result.notes]
        for holder, (result, *_) in people.items()
        if result.status == "needs_review"
    }
    unreadable = set(reasons)
    for answer in answers:
        if answer.student not in people:
            continue
        if answer.name not in piles:
            if answer.marking.in_doubt:
                reason = f"The work changed after `{answer.name}` was given a score by hand."
                reasons.setdefault(answer.student, []).append(reason)
        elif answer.text or (
            answer.student not in unreadable and (waits(answer) or answer.marking.is_given)
        ):
            piles[answer.name].answers.append(answer)
    notebooks = {answer.student: answer.notebook for answer in answers}
    reviews = [Review(holder, notebooks.get(holder), tuple(why)) for holder, why in reasons.items()]
    # A question that is worth nothing can be read and commented on, and comes last.
    ordered = sorted(piles.values(), key=lambda pile: not pile.question.points)
    return Workload(lesson, ordered, reviews, dict(people))
