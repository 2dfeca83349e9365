"""Scores one notebook, with no gradebook: for `svm-course check` and for Gradescope."""

from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.scoring import Scorer, Scores
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import UnreadableNotebook, read_notebook
from autograder.notebooks.rebuild import Rebuilt, rebuild
from autograder.notebooks.recognise import Recogniser


def score_notebook(
    course: Course, lesson: str, rebuilt: Rebuilt, *, secret: str | None, sandbox: bool
) -> Scores:
    """Without a secret, no hidden case or hidden test comes near the student's code."""
    scorer = Scorer.prepare(course, lesson, secret)
    ((_, scores),) = scorer.score_all([(lesson, rebuilt)], sandbox=sandbox, workers=1)
    return scores


def check_notebook(path: Path) -> tuple[str, bool]:
    """A report on the visible checks, and whether they all gave full marks."""
    course = Course.find_or_bundled()
    try:
        notebook = read_notebook(path)
    except UnreadableNotebook as error:
        raise CourseError(f"{path.name} {error}.") from None
    lesson = Recogniser.of(course).lesson_of(notebook, expected=path.stem)
    if lesson is None:
        raise CourseError(f"{path.name} does not look like one of this course's lessons.")
    rebuilt = rebuild(Lesson.load(course, lesson), notebook)
    scores = score_notebook(course, lesson, rebuilt, secret=None, sandbox=False)
    if scores.review:
        causes = [doubt.advice for doubt in scores.held.values() if doubt.cause == "set-up"]
        reasons = " ".join([*scores.review, *causes[:1]])
        raise CourseError(f"{path.name} could not be checked. {reasons}")
    if not scores.exercises:
        raise CourseError(f"{lesson} has no visible check or test, so there is nothing to check.")
    results = [r for r in scores.exercises.values() if r.max_score or r.attempted]
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    paragraphs = [
        *(result.feedback.replace("\n", "\n    ") for result in results),
        *(f"Note: {note}" for note in scores.notes),
        *["The file itself was not changed."] * bool(scores.notes),
        f"\n{lesson}: {score:g} of {most:g} autograded points on the visible checks.",
    ]
    return "\n".join(paragraphs), score == most
