"""Converts a notebook in autograded/ with nbgrader's own templates, less their MathJax."""

from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, pass_context
from markupsafe import escape
from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.marks import work_version
from autograder.grading.marker_copy import GRADING_NOTE
from autograder.markup import markdown

TEMPLATES = Path(__file__).with_name("templates")
# nbgrader's template writes these into the page as they are.
FROM_STUDENTS = ("student", "first_name", "last_name", "notebook_path")


class MarkingExporter(HTMLExporter):
    """For the page on which a submission is marked."""

    course: Course

    def __init__(self, **options: Any) -> None:
        # The folder's mathjax.html.j2 takes the place of nbconvert's, in the head of the page.
        super().__init__(extra_loaders=[FileSystemLoader(TEMPLATES)], **options)

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **options: Any
    ) -> tuple[str, dict[str, Any]]:
        names = {key: escape(resources[key] or "") for key in FROM_STUDENTS}
        nb.cells = _with_notes_at_hand(nb.cells)
        page, resources = super().from_notebook_node(nb, resources | names, **options)
        with open_gradebook(self.course) as db:
            work = escape(work_version(db, resources["submission_id"]))
        return page.replace("<head>", f'<head><meta name="work" content="{work}">', 1), resources

    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        """What a student wrote is inert HTML already."""
        return str(markdown(source, "author", context.get("cell", {}).get("attachments")))


def _with_notes_at_hand(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The page opens at the first written answer, where notes at its top would go unread."""
    notes = [cell for cell in cells if GRADING_NOTE in cell.metadata.get("tags", [])]
    rest = [cell for cell in cells if GRADING_NOTE not in cell.metadata.get("tags", [])]
    place = next((place for place, cell in enumerate(rest) if _is_marked_by_hand(cell)), 0)
    return [*rest[:place], *notes, *rest[place:]]


def _is_marked_by_hand(cell: NotebookNode) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(flags.get("task") or (flags.get("grade") and flags.get("solution")))
