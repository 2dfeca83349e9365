"""Converts a notebook in autograded/ with nbgrader's own templates, less their MathJax."""

from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, pass_context
from markupsafe import escape
from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode

from autograder.grading.marker_copy import GRADING_NOTE
from autograder.markup import markdown

TEMPLATES = Path(__file__).with_name("templates")
# nbgrader's template writes these into the page as they are.
FROM_STUDENTS = ("student", "first_name", "last_name", "notebook_path")


class FeedbackExporter(HTMLExporter):
    """For `nbgrader generate_feedback`."""

    # The folder's mathjax.html.j2 takes the place of nbconvert's, in the head of the page.
    folder = "feedback"

    def __init__(self, **options: Any) -> None:
        loader = FileSystemLoader([TEMPLATES / self.folder, TEMPLATES])
        super().__init__(extra_loaders=[loader], **options)

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        """What a student wrote is inert HTML already."""
        return str(markdown(source, "author", context.get("cell", {}).get("attachments")))


class MarkingExporter(FeedbackExporter):
    """For the page on which a submission is marked."""

    folder = "marking"

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **options: Any
    ) -> tuple[str, dict[str, Any]]:
        names = {key: escape(resources[key] or "") for key in FROM_STUDENTS}
        nb.cells = _with_notes_at_hand(nb.cells)
        return super().from_notebook_node(nb, resources | names, **options)


def _with_notes_at_hand(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The page opens at the first written answer, where notes at its top would go unread."""
    notes = [cell for cell in cells if GRADING_NOTE in cell.metadata.get("tags", [])]
    rest = [cell for cell in cells if GRADING_NOTE not in cell.metadata.get("tags", [])]
    place = next((place for place, cell in enumerate(rest) if _is_marked_by_hand(cell)), 0)
    return [*rest[:place], *notes, *rest[place:]]


def _is_marked_by_hand(cell: NotebookNode) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(flags.get("task") or (flags.get("grade") and flags.get("solution")))
