"""The student's version of a source notebook, as `nbgrader generate_assignment` makes it."""

from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets.config import PyFileConfigLoader

from autograder.course import Course

# nbgrader's own steps, less those that write to the gradebook.
_STEPS = (
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    steps.CheckCellMetadata,
)


def release(course: Course, source: NotebookNode) -> NotebookNode:
    config = PyFileConfigLoader("nbgrader_config.py", path=str(course.root)).load_config()
    notebook = deepcopy(source)
    for step in _STEPS:
        notebook, _ = step(config=config).preprocess(notebook, {})
    return notebook
