"""Runs on Gradescope: grades the folder `submission` and writes `results/results.json`."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import probe_sandbox
from autograder.grading.gradescope.bundle import SETTINGS
from autograder.grading.one_notebook import score_notebook
from autograder.grading.scoring import Scores
from autograder.notebooks.lesson import Lesson
from autograder.submissions.choice import Choice, choose
from autograder.submissions.survey import Survey

WITHHELD = "after_published"
WAY_FORWARD = "To grade without it, make the zip again with `svm-course gradescope --no-sandbox`."


def main(root: Path) -> None:
    try:
        results = grade(root)
    except CourseError as error:
        # No score at all, since a zero would pass for a grade.
        results = {"output": f"Not graded. {error}", "extra_data": {"status": "needs_review"}}
        print(results["output"])
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results), encoding="utf-8")


def grade(root: Path) -> dict[str, Any]:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course, lesson, sandbox = Course(root / "source"), settings["lesson"], settings["sandbox"]
    if sandbox:
        try:
            probe_sandbox()
        except CourseError as error:
            raise CourseError(f"{str(error).splitlines()[0]} {WAY_FORWARD}") from None
    choice = _choose_notebook(course, lesson, root / "submission")
    rebuilt = choice.rebuilt
    if choice.review or rebuilt is None:
        raise CourseError(" ".join(choice.review))

    def scores(secret: str | None) -> Scores:
        found = score_notebook(course, lesson, rebuilt, secret=secret, sandbox=sandbox)
        if found.review:
            raise CourseError(" ".join(found.review))
        return found

    # Separate runs, so that student code cannot carry a hidden case into what is shown at once.
    visible, graded = scores(None), scores(settings["secret"])
    previews = [
        {
            "name": f"{name} (visible cases)",
            "status": "passed" if result.score == result.max_score else "failed",
            "output": result.feedback,
            "visibility": "visible",
        }
        for name, result in visible.exercises.items()
    ]
    tests = [
        {
            "name": name,
            "score": result.score,
            "max_score": result.max_score,
            "output": result.feedback,
            "visibility": WITHHELD,
        }
        for name, result in graded.exercises.items()
    ]
    summary = "Your points also depend on hidden cases, and appear when grades are published."
    return {
        "score": round(sum(result.score for result in graded.exercises.values()), 4),
        "output": "\n".join([summary, *choice.notes, *visible.notes]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [*previews, *tests],
    }


def _choose_notebook(course: Course, lesson: str, folder: Path) -> Choice:
    """By the rules of `svm-course grade`, for a class of one."""
    lessons = Lesson.load_all(course)
    with tempfile.TemporaryDirectory() as scratch:
        class_of_one = Course(Path(scratch))
        shutil.copytree(folder, class_of_one.submitted / "student" / lesson, symlinks=True)
        survey = Survey(class_of_one, lessons, known={})
        return choose(lessons[lesson], survey.submissions["student", lesson])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
