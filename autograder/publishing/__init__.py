"""Lets a handout go out only after its own solution has earned full marks from the real grader."""

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import has_sandbox
from autograder.grading.one_notebook import score_notebook
from autograder.lessons.build import Built, build
from autograder.lessons.handout import Handout, gather_handout
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import read_notebook
from autograder.notebooks.rebuild import rebuild


def publish(course: Course, lesson: str, *, with_answers: bool = False) -> tuple[Handout, Built]:
    """The handout, and what building the lesson first has changed."""
    built = build(course, lesson, write=True)
    prove(course, lesson)
    return gather_handout(course, lesson, with_answers=with_answers), built


def prove(course: Course, lesson: str) -> None:
    rebuilt = rebuild(Lesson.load(course, lesson), read_notebook(course.source_notebook(lesson)))
    # An instructor's own solution needs no sandbox, but only in one does it run as students' will.
    scores = score_notebook(course, lesson, rebuilt, secret=course.secret(), sandbox=has_sandbox())
    lost = [r.feedback for r in scores.exercises.values() if r.score < r.max_score]
    if lost or scores.review:
        raise CourseError(
            f"The solution of {lesson} does not earn full marks in grading, so no student could. "
            "Grading has only the files of the handout, and runs no experiment.\n"
            + "\n".join([*scores.review, *scores.notes, *lost])
        )
