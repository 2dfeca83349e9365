"""The student's version of a source notebook, as `nbgrader generate_assignment` makes it."""

from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets import Bool

from autograder.course import Course
from autograder.notebooks.releases import stamp_release

_REGIONS = {
    steps.ClearSolutions: "solution",
    steps.ClearHiddenTests: "test",
    steps.ClearMarkScheme: "mark_scheme",
}


class PrepareRelease(steps.NbGraderPreprocessor):
    """Stamps the notebook, and keeps the standard delimiters working where a course has others."""

    remember = Bool(True, help="Whether the course is to count this among its releases.")

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for kind, region in _REGIONS.items():
            for end in ("begin", "end"):
                trait = f"{end}_{region}_delimeter"
                standard = kind.class_traits()[trait].default()
                chosen = getattr(kind(config=self.config), trait)
                for cell in nb.cells:
                    lines = cell.source.split("\n")
                    cell.source = "\n".join(
                        line if chosen in line else line.replace(standard, chosen) for line in lines
                    )
        course = Course(Path(self.config.CourseDirectory.root))
        stamp_release(course, resources["nbgrader"]["assignment"], nb, remember=self.remember)
        return nb, resources


# nbgrader's own steps, less those that write to the gradebook.
_STEPS = (
    partial(PrepareRelease, remember=False),
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    steps.CheckCellMetadata,
)


def release(course: Course, lesson: str, source: NotebookNode) -> NotebookNode:
    config, notebook = course.config(), deepcopy(source)
    for step in _STEPS:
        notebook, _ = step(config=config).preprocess(notebook, {"nbgrader": {"assignment": lesson}})
    return notebook
