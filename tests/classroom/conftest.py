from itertools import count

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.submissions.collect import collect
from tests.classroom.helpers import tiny_course, zipped


@pytest.fixture
def course(tmp_path):
    return tiny_course(tmp_path / "course")


@pytest.fixture
def download(tmp_path):
    numbers = count()

    def write(files):
        path = tmp_path / f"download-{next(numbers)}.zip"
        path.write_bytes(zipped(files))
        return path

    return write


@pytest.fixture
def take(course, download):
    return lambda files, **options: collect(course, download(files), **options)


@pytest.fixture
def run(course, monkeypatch):
    """Runs `svm-course` in the course directory, and returns what it printed."""
    monkeypatch.chdir(course.root)
    return lambda *words: (
        CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output
    )
