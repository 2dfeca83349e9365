"""Runs on Gradescope: grades the folder `submission` and writes `results/results.json`."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution.probe import NoSandbox
from autograder.grading.gradescope.bundle import SETTINGS
from autograder.grading.one_notebook import score_notebook
from autograder.grading.scoring import Scores
from autograder.notebooks.lesson import Lesson
from autograder.submissions.choice import Choice, choose
from autograder.submissions.survey import Survey

Json = dict[str, Any]

WITHHELD = "after_published"
WAY_FORWARD = "To grade without it, make the zip again with `svm-course gradescope --no-sandbox`."
FORMAT = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
SUMMARY = "Your points also depend on hidden cases, and appear when grades are published."


def main(root: Path) -> None:
    try:
        results = grade(root)
    except NoSandbox as error:
        results = _not_graded([error.reason, WAY_FORWARD])
    except CourseError as error:
        print(error)
        results = _not_graded(["The autograder is not set up properly."])
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(FORMAT | results), encoding="utf-8")


def grade(root: Path) -> Json:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course, name, sandbox = Course(root / "source"), settings["lesson"], settings["sandbox"]
    lessons = Lesson.load_all(course)
    choice = _choose_notebook(lessons, name, root / "submission")
    if choice.review or choice.rebuilt is None:
        return _not_graded([*choice.review, f"Upload one notebook of {name}, as an .ipynb file."])
    # Separate runs, so that student code cannot carry a hidden case into what is shown at once.
    visible, graded = (
        score_notebook(course, name, choice.rebuilt, secret=secret, sandbox=sandbox)
        for secret in (None, settings["secret"])
    )
    # Only instructors see what is printed.
    print(*graded.review, *graded.instructor_notes, sep="\n")
    if not graded.exercises and graded.review:
        return _not_graded([*visible.review] or ["The notebook could not be run to its end."])
    previews = [
        _test(
            f"{exercise} (visible cases)",
            result.feedback,
            "visible",
            status="passed" if result.score == result.max_score else "failed",
        )
        for exercise, result in visible.exercises.items()
        if result.max_score
    ]
    tests = _scored_tests(lessons[name], graded)
    held = [f"Held for your instructor's review: {', '.join(graded.held)}."] * bool(graded.held)
    return {
        "score": round(sum(test["score"] for test in tests), 4),
        "output": "\n".join([SUMMARY, *held, *visible.review, *choice.notes, *visible.notes]),
        "tests": [*previews, *tests],
        "extra_data": {"status": "needs_review" if graded.held else "graded"},
    }


def _scored_tests(lesson: Lesson, scores: Scores) -> list[Json]:
    """Gradescope has one maximum for all, so what is not counted gets the share of the rest."""
    results = scores.exercises.values()
    share = sum(r.score for r in results) / (sum(r.max_score for r in results) or 1)
    tests = []
    for cell in (cell for cell in lesson.cells if cell.is_autograded):
        result = scores.exercises[cell.name]
        if not (cell.points or result.attempted):
            continue
        doubt = scores.held.get(cell.name)
        output = (f"Held for review. {doubt.reason}\n" if doubt else "") + result.feedback
        score = result.score if result.counted else round(share * cell.points, 4)
        tests.append(_test(cell.name, output, WITHHELD, score=score, max_score=cell.points))
    return tests


def _not_graded(reasons: list[str]) -> Json:
    """Gradescope shows nothing of results that have no score, and has no way to say "ungraded"."""
    output = f"Not graded. {' '.join(reasons)} The 0 shown here is not a grade."
    test = _test("Not graded", output, "visible", status="failed", score=0)
    return {
        "output": output,
        "tests": [test],
        "extra_data": {"status": "needs_review"},
    }


def _test(name: str, output: str, visibility: str, **more: Any) -> Json:
    return {"name": name, "output": output, "visibility": visibility, **more}


def _choose_notebook(lessons: dict[str, Lesson], lesson: str, folder: Path) -> Choice:
    """By the rules of `svm-course grade`, for a class of one."""
    with tempfile.TemporaryDirectory() as scratch:
        class_of_one = Course(Path(scratch))
        shutil.copytree(folder, class_of_one.submitted / "student" / lesson, symlinks=True)
        survey = Survey(class_of_one, lessons, known={})
        return choose(lessons[lesson], survey.submissions["student", lesson])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
