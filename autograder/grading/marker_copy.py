"""The notebook in autograded/, which formgrader shows."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograder.course import Course
from autograder.gradebook.entries import NO_ANSWER
from autograder.grading.sanitiser import Sanitiser, stream
from autograder.grading.scoring import Scores
from autograder.markup import ATTACHED, LONGEST_TEXT, lift_pictures, markdown
from autograder.notebooks.lesson import Lesson, LessonCell, Role, lines_of
from autograder.notebooks.notebook import NotebookCell
from autograder.notebooks.rebuild import Rebuilt
from autograder.notebooks.statements import statements

OWN_TEXT = "own-text"
GRADING_NOTE = "grading-note"

Saved = dict[str, Any]


def write_marker_copy(
    course: Course, student: str, lesson: Lesson, rebuilt: Rebuilt | None, scores: Scores
) -> None:
    cells = list(_Pages(lesson, rebuilt, scores).cells())
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    metadata = {"kernelspec": lesson.kernelspec} if lesson.kernelspec else {}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path = _path(course, student, lesson.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_text(json.dumps(document), encoding="utf-8")
    draft.replace(path)


def shown_answer(course: Course, student: str, lesson: str, text: str, is_code: bool) -> Markup:
    """An answer from the gradebook, with its pictures, which only this copy keeps."""
    if is_code:
        return Markup("<pre><code>{}</code></pre>").format(text)
    if ATTACHED not in text:
        return markdown(text)
    sources = "\n".join(cell["source"] for cell in _saved_cells(course, student, lesson))
    return markdown(text, attachments=lift_pictures(sources)[1])


def own_text(course: Course, student: str, lesson: str) -> Markup:
    """The text cells that the student added, where an answer that seems blank may be."""
    cells = _saved_cells(course, student, lesson)
    own = (cell["source"] for cell in cells if OWN_TEXT in cell["metadata"].get("tags", []))
    return markdown("\n\n".join(own), "author")


def _path(course: Course, student: str, lesson: str) -> Path:
    return course.autograded / student / lesson / f"{lesson}.ipynb"


def _saved_cells(course: Course, student: str, lesson: str) -> list[Saved]:
    path = _path(course, student, lesson)
    return json.loads(path.read_bytes())["cells"] if path.is_file() else []


class _Pages:
    def __init__(self, lesson: Lesson, rebuilt: Rebuilt | None, scores: Scores) -> None:
        self.lesson, self.scores = lesson, scores
        self.copies = rebuilt.copies if rebuilt else {}
        self.extras = rebuilt.extras if rebuilt else {}
        self.safe = Sanitiser()
        # The answers go first, so that a flood elsewhere cannot use up their share.
        self.written = {
            place: self.safe.markdown(cell.source, cell.attachments)
            for place, cell in (rebuilt.written if rebuilt else {}).items()
        }

    def cells(self) -> Iterator[Saved]:
        if self.scores.review:
            yield self._listing("This needs review. Its scores are not final.", self.scores.review)
        if self.scores.notes:
            yield self._listing("Notes from grading", self.scores.notes)
        yield from map(self._own, self.extras.get(-1, []))
        for place, cell in enumerate(self.lesson.cells):
            yield from self._lesson_cell(place, cell)
            yield from map(self._own, self.extras.get(place, []))

    def _lesson_cell(self, place: int, cell: LessonCell) -> Iterator[Saved]:
        copies = self.copies.get(place, [])
        source = cell.released
        outputs = self.safe.outputs([output for copy in copies for output in copy.outputs])
        if cell.role is Role.WRITTEN:
            source = self.written.get(place, NO_ANSWER)
        elif cell.role in (Role.ANSWER, Role.EXPERIMENT) and copies:
            typed = "\n\n".join(dict.fromkeys(copy.source for copy in copies))
            source = self.safe.cut(typed, LONGEST_TEXT)
        elif cell.is_autograded:
            result = self.scores.exercises.get(cell.name)
            outputs = stream(result.feedback if result else "Not graded.")
        saved = _cell(cell.kind, source, outputs)
        if cell.flags:
            saved["metadata"]["nbgrader"] = cell.flags
        if cell.role is Role.PROSE and cell.attachments:
            saved["attachments"] = cell.attachments
        yield saved

        if cell.role is Role.GIVEN or cell.is_autograded:
            yield from (self._own(c) for c in copies if self._has_additions(cell, c))
        if cell.mark_scheme:
            yield _for_marker("Rubric", cell.mark_scheme)
        if cell.solution and cell.role is Role.WRITTEN:
            yield _for_marker("Model answer", cell.solution)
        elif cell.solution and cell.has_points:
            yield _for_marker("Model answer", f"```python\n{cell.solution}\n```")

    def _has_additions(self, cell: LessonCell, copy: NotebookCell) -> bool:
        return lines_of(copy.source) != lines_of(cell.released) and any(
            statement.key not in self.lesson.statement_places
            for statement in statements(copy.source)
        )

    def _own(self, cell: NotebookCell) -> Saved:
        if cell.kind == "code":
            source = self.safe.cut(cell.source, LONGEST_TEXT)
            return _cell("code", source, self.safe.outputs(cell.outputs))
        shown = self.safe.markdown(cell.source, cell.attachments)
        panel = _panel("In the submitted notebook", shown)
        return _cell("markdown", panel) | {"metadata": {"tags": [OWN_TEXT]}}

    def _listing(self, title: str, lines: tuple[str, ...]) -> Saved:
        shown = self.safe.markdown("\n".join(f"- {' '.join(line.split())}" for line in lines))
        return _cell("markdown", _panel(title, shown)) | {"metadata": {"tags": [GRADING_NOTE]}}


def _cell(kind: str, source: str, outputs: list[Saved] | None = None) -> Saved:
    cell: Saved = {"cell_type": kind, "metadata": {}, "source": source}
    return cell | ({"outputs": outputs, "execution_count": None} if kind == "code" else {})


def _panel(title: str, body: str, tone: str = "warning") -> str:
    return f'<div class="alert alert-{tone}"><b>{html.escape(title)}</b>\n\n{body}\n\n</div>'


def _for_marker(title: str, body: str) -> Saved:
    return _cell("markdown", _panel(f"{title} (not shown to the student)", body, "info"))
