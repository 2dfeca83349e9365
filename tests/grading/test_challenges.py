"""Grading leaves a challenge to the card, unless it has points."""

import json

import pytest

from autograder.grading.one_notebook import score_notebook
from autograder.lessons.samples import solved_notebook
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import parse_notebook
from autograder.notebooks.rebuild import rebuild
from tests.grading.courses import HINGE, make_course
from tests.shipped import exercises_of

(CHALLENGE,) = [exercise.name for exercise in exercises_of(HINGE) if exercise.challenge]


@pytest.mark.parametrize(
    ("points", "secret", "is_run"), [(0, "secret", False), (0, None, True), (2, "secret", True)]
)
def test_a_challenge_is_run_for_its_points_or_for_the_student(tmp_path, points, secret, is_run):
    course = make_course(tmp_path, HINGE)
    source = course.source_notebook(HINGE)
    document = json.loads(source.read_bytes())
    for cell in document["cells"]:
        flags = cell["metadata"].get("nbgrader", {})
        if flags.get("grade_id") == f"check_{CHALLENGE}":
            flags["points"] = points
    source.write_text(json.dumps(document), encoding="utf-8")
    notebook = parse_notebook(json.dumps(solved_notebook(course, HINGE)).encode())
    rebuilt = rebuild(Lesson.load(course, HINGE), notebook)
    scores = score_notebook(course, HINGE, rebuilt, secret=secret, sandbox=False)
    result = scores.exercises[CHALLENGE]
    assert (result.score, result.max_score, result.attempted) == (points, points, True)
    assert (result.diagnosis is not None) == is_run
    assert ("does not run it" in result.feedback) != is_run
