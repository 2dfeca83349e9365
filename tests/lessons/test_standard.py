"""What every lesson has, and what no release may have."""

import re

import nbformat
import pytest

from autograder.course import EXPERIMENT_TAG, Course
from autograder.lessons.variants import answer_source, marked_source
from tests.shipped import LESSONS, exercises_of, folder_of

COURSE = Course.bundled()
each_lesson = pytest.mark.parametrize("lesson", LESSONS)


def cells_of(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def text_of(path, kind):
    return "\n".join(cell.source for cell in cells_of(path, kind))


@each_lesson
def test_exercises_are_complete(lesson):
    exercises = exercises_of(lesson)
    predictions = [exercise for exercise in exercises if exercise.is_prediction]
    assert predictions
    assert len(exercises) - len(predictions) >= 3
    headings = re.findall(r"^#+ (.*)$", text_of(COURSE.release_notebook(lesson), "markdown"), re.M)
    for exercise in exercises:
        assert 2 <= len(exercise.hints) <= 3, exercise.name
        assert exercise.section in headings
        assert exercise.mistakes
        assert len({mistake.id for mistake in exercise.mistakes}) == len(exercise.mistakes)
        assert len({mistake.message for mistake in exercise.mistakes}) == len(exercise.mistakes)


@each_lesson
def test_a_lesson_has_its_parts(lesson):
    prose = text_of(COURSE.release_notebook(lesson), "markdown")
    assert "## Summary" in prose
    assert "## Further reading" in prose
    assert "YOUR ANSWER HERE" in prose
    assert "BEGIN MARK SCHEME" in text_of(COURSE.source_notebook(lesson), "markdown")
    code = text_of(COURSE.release_notebook(lesson), "code")
    assert f'score_card("{lesson}")' in code
    assert "course_lib.widgets" in code or "course_lib.playground" in code


@each_lesson
def test_stored_outputs_are_clean(lesson):
    pictures = 0
    for cell in cells_of(COURSE.source_notebook(lesson), "code"):
        assert ("nbgrader" in cell.metadata) != (EXPERIMENT_TAG in cell.metadata.get("tags", []))
        assert cell.execution_count, "the notebook is stored without having been run"
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr", output.text
            text = output.get("text") or output.data["text/plain"]
            assert "runs on your own code" not in text
            if "image/png" in output.get("data", {}):
                pictures += 1
                assert len(output.metadata["image/png"]["alt"]) > 40
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            assert float(cell.outputs[-1].data["text/plain"]) == points
    assert pictures >= 3
    assert COURSE.source_notebook(lesson).stat().st_size < 1_200_000


@each_lesson
def test_release_holds_no_answer_or_hidden_test(lesson):
    release = COURSE.release_notebook(lesson)
    assert [path.name for path in release.parent.iterdir() if path.is_file()] == [release.name]
    text = text_of(release, "code") + text_of(release, "markdown")
    assert not re.search(r"BEGIN|HIDDEN|MARK SCHEME|hidden_check|autograder", text)
    assert not any(cell.outputs for cell in cells_of(release, "code"))
    answers = {cell.id: cell.source for cell in cells_of(release, "code")}
    for exercise in exercises_of(lesson):
        assert answers[exercise.name].endswith("# YOUR CODE HERE\n    raise NotImplementedError()")
        solution = answer_source(exercise).rpartition('"""')[2]
        lines = [line.strip() for line in solution.splitlines() if len(line.strip()) > 40]
        assert not [line for line in lines if line in text]
    for cell in cells_of(COURSE.source_notebook(lesson), "markdown"):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            assert max(cell.source.splitlines(), key=len) not in text


@each_lesson
def test_every_declared_exercise_is_placed_as_its_reference_has_it(lesson):
    folder = folder_of(lesson)
    assert folder.available.keys() == folder.placed.keys()
    cells = {cell.id: cell.source for cell in cells_of(COURSE.source_notebook(lesson), "code")}
    for exercise in folder.exercises:
        assert cells[exercise.name] == marked_source(exercise)


def test_exercise_names_are_unique():
    names = [exercise.name for lesson in LESSONS for exercise in exercises_of(lesson)]
    assert len(names) == len(set(names))


@each_lesson
def test_the_prose_renders_and_names_only_what_is_there(lesson):
    release = COURSE.release_notebook(lesson)
    names = {"the_function_name", *(exercise.name for exercise in exercises_of(lesson))}
    for cell in cells_of(release, "markdown"):
        prose = re.sub(r"`[^`]*`|\\\$", "", cell.source)
        assert prose.count("$") % 2 == 0, cell.source
        for formula in re.findall(r"\$+([^$]+)\$+", prose):
            braces = re.sub(r"\\[{}]", "", formula)
            assert braces.count("{") == braces.count("}"), formula
            assert len(re.findall(r"\\left\b", formula)) == len(re.findall(r"\\right\b", formula))
        assert set(re.findall(r'(?:check|hint|solution)\("(\w+)"', cell.source)) <= names
        for number in re.findall(r"[Ll]essons? (\d+)", prose):
            assert 1 <= int(number) <= len(LESSONS)
