import shutil

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.course import Course
from tests.marking.small_class import make_class


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    return make_class(tmp_path_factory.mktemp("class"))


@pytest.fixture
def course(graded_class, tmp_path):
    return Course(shutil.copytree(graded_class.root, tmp_path / "course").resolve())


@pytest.fixture
def mark(course, monkeypatch):
    """Runs `svm-course mark`."""
    monkeypatch.chdir(course.root)
    return lambda *words: CliRunner().invoke(
        app, ["mark", *map(str, words)], catch_exceptions=False
    )
