import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course import Course
from autograder.grading.one_notebook import check_notebook
from autograder.student.progress import Tracker
from autograder.student.work_folder import put_back_lost_cells
from course_lib.checking.lesson_files import source
from course_lib.checking.lost_cells import lost, repaired
from tests.student.notebooks import HINGE, RIGHT, cell, edit, release

ACCIDENTS = st.sampled_from(["delete", "empty", "retype", "overwrite", "unlabel"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(ACCIDENTS, st.integers(0, 30)), max_size=8))
def test_a_repair_is_whole_and_keeps_every_text(accidents):
    original, saved = release(), release()
    for accident, index in accidents:
        victim = saved["cells"][index]
        if accident == "delete":
            del saved["cells"][index]
        elif accident == "unlabel":
            victim.update(metadata={}, id=f"new-{victim['id']}"[:60])
        elif accident == "retype":
            kept = {name: victim[name] for name in ("id", "metadata", "source")}
            saved["cells"][index] = kept | {"cell_type": "markdown"}
        else:
            victim["source"] = "" if accident == "empty" else f"my own words {index}"
    mended = repaired(original, saved)
    nbformat.validate(mended)
    assert not lost(original, mended)
    assert {source(c) for c in saved["cells"]} - {""} <= {source(c) for c in mended["cells"]}


@pytest.mark.parametrize("lesson", Course.bundled().lessons())
def test_any_deleted_cell_comes_back_in_its_place(lesson):
    original = release(lesson)
    for place in range(len(original["cells"])):
        saved = original | {"cells": original["cells"][:place] + original["cells"][place + 1 :]}
        assert repaired(original, saved) == original


def test_work_is_no_damage():
    saved = release()
    cell(saved, "add_bias_column").update(source=RIGHT, metadata={}, id="typed-anew")
    cell(saved, "written_safe_samples").update(source="It stays.", metadata={}, id="anew")
    next(c for c in saved["cells"] if c["metadata"].get("tags"))["source"] = "print(1)"
    assert not lost(release(), saved)


def test_the_notebook_as_it_was_is_kept(notebook):
    assert put_back_lost_cells(notebook) is None
    edit(notebook, add_bias_column=RIGHT, l2_penalty=None)
    before = notebook.read_bytes()
    assert put_back_lost_cells(notebook).read_bytes() == before
    mended = json.loads(notebook.read_bytes())
    assert source(cell(mended, "add_bias_column")) == RIGHT
    assert cell(mended, "l2_penalty") == cell(release(), "l2_penalty")


def test_restore_lists_and_gives_cells_and_writes_nothing(notebook, run):
    assert "has all its cells" in run("restore()")
    edit(notebook, l2_penalty=None)
    before = notebook.read_bytes()
    call = run("restore()").split("`")[1]
    assert run(call) == run('restore("l2_penalty")')
    assert source(cell(release(), "l2_penalty")) in run(call)
    assert "explore_scores()" in run('restore("explore_scores()")')
    assert "cells have those words" in run('restore("hinge")')
    assert "No cell" in run('restore("zebra")')
    assert notebook.read_bytes() == before


def test_a_notebook_of_the_first_release_has_lost_nothing(notebook, run):
    with zipfile.ZipFile(Path(__file__).parents[1] / "old" / "course-0.1.0.zip") as archive:
        name = next(n for n in archive.namelist() if n.endswith(f"notebooks/{HINGE}/{HINGE}.ipynb"))
        notebook.write_bytes(archive.read(name))
    progress = Tracker(notebook.parent).progress(HINGE)
    assert progress.is_older and progress.steps and not progress.is_begun
    assert put_back_lost_cells(notebook) is None
    assert "another edition" in run("restore()")
    assert "def l2_penalty" in run('restore("l2_penalty")')


def test_a_fresh_copy_without_its_labels_is_graded(notebook):
    document = edit(notebook, add_bias_column=None)
    document["cells"][2:2] = map(nbformat.v4.new_code_cell, ['restore("add_bias_column")', RIGHT])
    notebook.write_text(json.dumps(document), encoding="utf-8")
    assert "add_bias_column: 1 of 1" in check_notebook(notebook)[0]
    assert not lost(release(), document)
