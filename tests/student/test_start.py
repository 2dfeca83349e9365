import shlex
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import Course
from autograder.student import lab
from autograder.student.front_page import FrontPage, go_on_with
from autograder.student.progress import Tracker
from tests.student.notebooks import HINGE, RIGHT, WRONG, edit, solve


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port=8899 mine", "mine", ["--port=8899"]),
        ("mine --port=8899", "mine", ["--port=8899"]),
        ("--port 8899 mine", "mine", ["--port", "8899"]),
        ("--no-browser mine -y", "mine", ["--no-browser", "-y"]),
        ("--port 8899", "my-svm-course", ["--port", "8899"]),
    ],
)
def test_options_may_stand_on_either_side(tmp_path, monkeypatch, words, folder, options):
    opened = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "open_lab", lambda *arguments: opened.append(arguments))
    assert command("start", *words.split()).exit_code == 0
    assert opened == [(tmp_path / folder, options)]


@pytest.mark.parametrize("is_marked", [True, False])
def test_starting_inside_the_work_folder_nests_nothing(notebook, monkeypatch, is_marked):
    if not is_marked:
        shutil.rmtree(".originals")
    (notebook.parent / "notes").mkdir()
    monkeypatch.chdir("notes")
    assert f"{notebook.parent} (0 new)" in command("start", "--no-lab").output
    assert not list(notebook.parent.rglob("my-svm-course"))


def test_a_handout_or_two_folders_are_refused(tmp_path):
    (tmp_path / "course_lib").mkdir()
    assert "holds a handout" in str(command("start", "--no-lab", tmp_path).exception)
    assert "in quotes" in str(command("start", "--no-lab", "my", "work").exception)
    assert not list(tmp_path.glob("*.ipynb"))


@pytest.mark.skipif(sys.platform == "win32", reason="splits a POSIX command")
def test_the_banner_gives_a_command_that_works_off_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    line = command("start", "--no-lab", tmp_path / "my work").output.partition("run: ")[2]
    again = subprocess.run([*shlex.split(line), "--no-lab"], capture_output=True, text=True)
    assert "my work (0 new)" in again.stdout


def test_progress_follows_the_saved_code(notebook):
    def states():
        # A new tracker each time, as after a restart.
        return [step.state for step in Tracker(notebook.parent).progress(HINGE).steps]

    assert set(states()) == {"blank"}
    edit(notebook, add_bias_column=RIGHT, written_safe_samples="It stays at zero.")
    assert states()[0] == "unknown" and "written" in states()
    Tracker(notebook.parent).check(HINGE)
    assert states()[:2] == ["right", "blank"]
    edit(notebook, add_bias_column=WRONG)
    assert states()[0] == "unknown"
    Tracker(notebook.parent).check(HINGE)
    assert states()[0] == "partly"


def test_the_page_goes_on_along_the_chosen_route(notebook):
    page = FrontPage(notebook.parent)
    whole, short, *_ = page.routes
    assert go_on_with(page.rows(), whole).lesson == HINGE
    assert all(row.opening.question and row.opening.time for row in page.rows())
    solve(notebook.with_stem(short.lessons[2]))
    page.check_next()
    assert [go_on_with(page.rows(), r).lesson[:2] for r in (whole, short)] == ["04", "06"]


def test_a_damaged_or_deleted_notebook_leaves_the_page_standing(notebook):
    notebook.write_text("<b>")
    notebook.with_stem(Course.bundled().lessons()[1]).unlink()
    html = FrontPage(notebook.parent).html(base="/", xsrf="", told={"open": "", "restored": ""})
    assert "is damaged" in html and "is gone" in html


def test_check_takes_a_folder(notebook, tmp_path):
    folder = tmp_path / "hand in"
    folder.mkdir()
    assert "holds no notebook" in str(command("check", folder).exception)
    solve(notebook)
    shutil.copy(notebook, folder / "mine.ipynb")
    (folder / "scratch.ipynb").write_text('{"cells": []}')
    assert command("check", folder).exit_code == 0
    edit(folder / "mine.ipynb", add_bias_column=WRONG, l2_penalty=None)
    shutil.copy(notebook.with_stem("02_naive_loop"), folder)
    result = command("check", folder)
    assert result.exit_code == 1
    assert "Not right yet: add_bias_column. Not attempted: l2_penalty\n" in result.output
    assert "no exercise attempted" in result.output
    (folder / "mine.ipynb").write_text("{")
    assert command("check", folder).exit_code == 2
