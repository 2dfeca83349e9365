"""Lesson 01 as students hand it in."""

import json

from autograder.course import Course

LESSON = "01_hinge_loss"
COURSE = Course.bundled()


def write_notebook(path, *extra_cells, solved=True):
    """The release, with the right answers if `solved`, and more code cells above its card."""
    notebook = json.loads(COURSE.release_notebook(LESSON).read_bytes())
    source = json.loads(COURSE.source_notebook(LESSON).read_bytes())
    answers = {cell["id"]: cell["source"] for cell in source["cells"]}
    for cell in notebook["cells"]:
        is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
        if solved and is_answer and cell["cell_type"] == "code":
            cell["source"] = answers[cell["id"]]
    card = max(
        n for n, cell in enumerate(notebook["cells"]) if "score_card(" in str(cell["source"])
    )
    notebook["cells"][card:card] = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell} for cell in extra_cells
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path
