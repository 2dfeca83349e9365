"""Runs on Gradescope: grades the folder `submission` and writes `results/results.json`."""

import json
import sys
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.execution import probe_sandbox
from autograder.execution.single import score_notebook
from autograder.gradescope.bundle import SETTINGS
from autograder.grading.scoring import Scores
from autograder.intake.lesson import Lesson
from autograder.intake.notebook import Notebook, UnreadableNotebook, read_notebook
from autograder.intake.rebuild import rebuild
from autograder.intake.recognise import Recogniser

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
    notebook, notes = _submitted_notebook(course, lesson, root / "submission")

    def scores(secret: str | None) -> Scores:
        found = score_notebook(course, lesson, notebook, secret=secret, sandbox=sandbox)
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
        "output": "\n".join([summary, *notes, *visible.notes]),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [*previews, *tests],
    }


def _submitted_notebook(course: Course, lesson: str, folder: Path) -> tuple[Notebook, list[str]]:
    """Of several copies, the one that holds all the work of the others."""
    recogniser, source = Recogniser.of(course), Lesson.load(course, lesson)
    copies, notes = [], []
    for path in sorted(folder.rglob("*.ipynb")):
        if any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts):
            continue
        try:
            notebook = read_notebook(path)
        except UnreadableNotebook as error:
            raise CourseError(f"{path.name} {error}.") from None
        if (found := recogniser.lesson_of(notebook, lesson)) == lesson:
            copies.append((rebuild(source, notebook).work, notebook))
        else:
            notes.append(f"{path.name} is {found or 'no lesson'}, and was left out.")
    for work, notebook in copies:
        if all(other <= work for other, _ in copies):
            return notebook, notes
    if copies:
        raise CourseError(f"There are different versions of {lesson}. Submit just one.")
    raise CourseError(" ".join([f"There is no notebook of {lesson}.", *notes]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
