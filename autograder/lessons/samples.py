"""Plainly generated submissions, with the mistakes and accidents of real ones."""

import copy
import json
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from autograder.course import EXPERIMENT_TAG, Course
from autograder.lessons.folder import LessonFolder
from autograder.lessons.variants import answer_source
from autograder.notebooks.lesson import CARD, Lesson, Role

Document = dict[str, Any]
BLANK = "blank"


@dataclass(frozen=True)
class Sample:
    student: str
    file_name: str
    content: bytes
    mistakes: dict[str, str]  # By exercise: a mistake's id, or BLANK.
    accident: str = ""


def solved_notebook(
    course: Course, lesson: str, mistakes: Mapping[str, str] | None = None, author: str = "a sample"
) -> Document:
    """The release, filled in and saved with its figures. Answers are right but for `mistakes`."""
    mistakes = mistakes or {}
    exercises = {exercise.name: exercise for exercise in LessonFolder(course, lesson).exercises}
    document = json.loads(course.source_notebook(lesson).read_bytes())
    cells = Lesson.parse(lesson, document).cells
    for saved, cell in zip(document["cells"], cells, strict=True):
        saved["source"] = cell.released
        if mistakes and (cell.is_autograded or CARD in cell.source) and cell.kind == "code":
            # The solution's verdicts would say that a wrong answer had passed.
            saved.update(outputs=[], execution_count=None)
        wrong = mistakes.get(cell.grade_id)
        if wrong == BLANK:
            continue
        if cell.role is Role.WRITTEN:
            saved["source"] = f"A generated answer by {author}, with some TeX: $s_j - s_y + 1 > 0$."
        elif exercise := exercises.get(cell.grade_id):
            mistake = {known.id: known for known in exercise.mistakes}[wrong] if wrong else None
            saved["source"] = f"{answer_source(exercise, mistake)}\n    # Generated for {author}."
        elif cell.role is Role.ANSWER:
            saved["source"] = cell.source
    return document


def generate_class(
    course: Course, lesson: str, count: int, seed: int = 0, accident_rate: float = 0.25
) -> Iterator[Sample]:
    """Distinct submissions. A few mistakes are common and the rest are rare, as in a real class."""
    rng, exercises = random.Random(seed), LessonFolder(course, lesson).exercises
    for number in range(1, count + 1):
        student = f"sample{number:04}"
        mistakes = {}
        for exercise in exercises:
            if rng.random() < 0.3:
                ids = [*(mistake.id for mistake in exercise.mistakes), BLANK]
                weights = [1 / rank for rank in range(1, len(ids) + 1)]
                mistakes[exercise.name] = rng.choices(ids, weights)[0]
        document = solved_notebook(course, lesson, mistakes, student)
        accident = rng.choice(list(ACCIDENTS)) if rng.random() < accident_rate else ""
        if accident:
            ACCIDENTS[accident](document)
        name = f"{lesson} (1).ipynb" if accident and rng.random() < 0.5 else f"{lesson}.ipynb"
        yield Sample(student, name, json.dumps(document, indent=1).encode(), mistakes, accident)


def hand_in(course: Course, lesson: str, sample: Sample) -> None:
    folder = course.submitted / sample.student / lesson
    folder.mkdir(parents=True, exist_ok=True)
    (folder / sample.file_name).write_bytes(sample.content)


def new_cell(source: str, kind: str = "code") -> Document:
    cell = {"cell_type": kind, "metadata": {}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def _graded(document: Document, flag: str) -> list[int]:
    return [
        index
        for index, cell in enumerate(document["cells"])
        if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get(flag)
    ]


def duplicate_cells(document: Document) -> None:
    cells = document["cells"]
    for index in (_graded(document, "grade")[0], _graded(document, "solution")[0]):
        cells.insert(index, copy.deepcopy(cells[index]) | {"id": f"copy-{index}"})


def split_answers(document: Document) -> None:
    cells = document["cells"]
    for index in reversed(_graded(document, "solution")):
        lines = cells[index]["source"].split("\n")
        cut = max(1, len(lines) - 2)
        cells.insert(index + 1, copy.deepcopy(cells[index]) | {"id": f"piece-{index}"})
        cells[index]["source"] = "\n".join(lines[:cut])
        cells[index + 1]["source"] = "\n".join(lines[cut:])


def merge_with_checks(document: Document) -> None:
    cells = document["cells"]
    for index in reversed(_graded(document, "solution")):
        if cells[index + 1 : index + 2] and cells[index + 1]["cell_type"] == "code":
            answer = cells.pop(index)
            cells[index]["source"] = f"{answer['source']}\n\n{cells[index]['source']}"


def move_answer(document: Document) -> None:
    document["cells"].insert(0, document["cells"].pop(_graded(document, "solution")[-1]))


def delete_locked_cells(document: Document) -> None:
    for index in reversed(_graded(document, "locked")):
        del document["cells"][index]


def retype_answer(document: Document) -> None:
    cell = document["cells"][_graded(document, "solution")[0]]
    cell["cell_type"] = "markdown"
    del cell["outputs"], cell["execution_count"]


def strip_metadata(document: Document) -> None:
    document.update(metadata={}, nbformat_minor=2)
    for cell in document["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


def save_in_colab(document: Document) -> None:
    answer = document["cells"][_graded(document, "solution")[0]]
    answer["source"] = f"from google.colab import drive\n{answer['source']}"
    document["cells"].insert(0, new_cell('!unzip -qo "*.zip" "course_lib/*"\n%matplotlib inline'))
    document.update(metadata={"colab": {"provenance": []}}, nbformat_minor=0)
    for number, cell in enumerate(document["cells"]):
        cell["metadata"] = {"id": cell.pop("id", f"colab{number}")}


def answer_in_an_experiment(document: Document) -> None:
    cells = document["cells"]
    tagged = [cell for cell in cells if EXPERIMENT_TAG in cell["metadata"].get("tags", [])]
    if tagged:
        tagged[-1]["source"] += "\n" + cells.pop(_graded(document, "solution")[0])["source"]


# None of these changes a score.
ACCIDENTS: dict[str, Callable[[Document], None]] = {
    accident.__name__: accident
    for accident in (
        *(duplicate_cells, split_answers, merge_with_checks, move_answer, delete_locked_cells),
        *(retype_answer, strip_metadata, save_in_colab, answer_in_an_experiment),
    )
}
