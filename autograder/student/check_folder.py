"""`svm-course check` on a folder: one line for each notebook in it."""

from collections.abc import Callable
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.one_notebook import score_notebook
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import UnreadableNotebook, read_notebook
from autograder.notebooks.rebuild import Rebuilt, rebuild
from autograder.notebooks.recognise import Recogniser

FULL_MARKS, BELOW, NOT_CHECKED = 0, 1, 2


def check_folder(folder: Path, say: Callable[[str], None]) -> int:
    """Returns the worst outcome. A notebook that is no lesson is passed over."""
    course = Course.find_or_bundled()
    lessons = Lesson.load_all(course)
    recogniser, outcomes = Recogniser(lessons.values()), []
    # As in notebooks/, each may lie in a folder of its own.
    found = _notebooks(folder, "*") or _notebooks(folder, "*/*")
    width = max((len(str(path.relative_to(folder))) for path in found), default=0)
    for path in found:
        try:
            notebook = read_notebook(path)
            lesson = recogniser.lesson_of(notebook, expected=path.stem)
            if lesson is None:
                outcome = NOT_CHECKED if path.stem in lessons else None
                text = "does not look like one of this course's lessons"
            else:
                outcome, text = _check(course, lessons[lesson], rebuild(lessons[lesson], notebook))
        except UnreadableNotebook as error:
            outcome, text = NOT_CHECKED, str(error)
        outcomes += [] if outcome is None else [outcome]
        say(f"{path.relative_to(folder)!s:{width}}  {text}")
    if not outcomes:
        raise CourseError(f"{folder} holds no notebook of this course's lessons.")
    if BELOW in outcomes:
        say("To see what is wrong with an answer, check its notebook alone.")
    return max(outcomes)


def _notebooks(folder: Path, pattern: str) -> list[Path]:
    paths = (path for path in folder.glob(pattern) if path.suffix.lower() == ".ipynb")
    return sorted(p for p in paths if not any(n[0] == "." for n in p.relative_to(folder).parts))


def _check(course: Course, lesson: Lesson, rebuilt: Rebuilt) -> tuple[int | None, str]:
    tests = [cell for cell in lesson.cells if cell.is_autograded]
    if not tests:
        return None, "has no check or test"
    if not rebuilt.program.work and not rebuilt.review:
        return BELOW, "no exercise attempted"
    scores = score_notebook(course, lesson.name, rebuilt, secret=None, sandbox=False)
    if scores.review:
        return NOT_CHECKED, f"could not be checked. {' '.join(scores.review)}"
    results = scores.exercises.values()
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    text = f"{score:g} of {most:g} autograded points on the visible checks"
    if wrong := [r.name for r in results if r.attempted and r.score < r.max_score]:
        text += f". Not right yet: {', '.join(wrong)}"
    if blank := [r.name for r in results if not r.attempted and r.max_score]:
        text += f". Not attempted: {', '.join(blank)}"
    return (FULL_MARKS if score == most else BELOW), text
