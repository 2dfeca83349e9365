"""Scores one notebook, with no gradebook: for `svm-course check` and for Gradescope."""

from dataclasses import replace
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import run_jobs
from autograder.grading.scoring import Scorer, Scores
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.notebook import UnreadableNotebook, read_notebook
from autograder.notebooks.rebuild import Rebuilt, rebuild
from autograder.notebooks.recognise import Recogniser


def score_notebook(
    course: Course, lesson: str, rebuilt: Rebuilt, *, secret: str | None, sandbox: bool
) -> Scores:
    """Without a secret, no hidden case or hidden test comes near the student's code."""
    scorer = Scorer.prepare(course, lesson, secret)
    tests = scorer.lesson.having(Role.TEST) if secret is None else []
    hidden = {cell.grade_id for cell in tests if cell.source != cell.released}
    job = scorer.job(lesson, rebuilt)
    cells = (replace(cell, source="") if cell.test_id in hidden else cell for cell in job.cells)
    (outcome,) = run_jobs(
        scorer.shared, [replace(job, cells=tuple(cells))], sandbox=sandbox, workers=1
    )
    scores = scorer.score(rebuilt, outcome)
    shown = {name: result for name, result in scores.exercises.items() if name not in hidden}
    return replace(scores, exercises=shown)


def check_notebook(path: Path) -> tuple[str, bool]:
    """A report on the visible checks, and whether they all gave full marks."""
    try:
        course = Course.find()
    except CourseError:
        course = Course.bundled()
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
        raise CourseError(f"{path.name} could not be checked. {' '.join(scores.review)}")
    results = scores.exercises.values()
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    paragraphs = [
        *(result.feedback.replace("\n", "\n    ") for result in results),
        *(f"Note: {note}" for note in scores.notes),
        f"\n{lesson}: {score:g} of {most:g} autograded points on the visible checks.",
    ]
    return "\n".join(paragraphs), score == most
