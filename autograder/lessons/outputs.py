"""Runs a source notebook, and keeps only the outputs that are worth storing."""

import subprocess
import tempfile

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from autograder.errors import CourseError
from course_lib.widgets.live import WIDGET_VIEW


def execute(lesson: str, notebook: NotebookNode) -> None:
    metadata = notebook.metadata.copy()
    client = NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            # A cell's errors arrive as outputs. The kernel's own stderr holds only its notices.
            client.execute(cwd=folder, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            raise CourseError(f"{lesson} does not run to its end.\n{error}") from error
    notebook.metadata = metadata
    for cell in notebook.cells:
        # Images from a data set are not ours to pass on, so only their alt text is stored.
        photographs = "photographs" in cell.metadata.get("tags", [])
        kept = ("text/plain",) if photographs else ("image/png", "text/plain")
        if "outputs" in cell:
            # A widget is dead without its kernel. Its still picture is an output of its own.
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                # The HTML repeats the picture.
                output.data = {kind: output.data[kind] for kind in kept}
