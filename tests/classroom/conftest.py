import json
from itertools import count

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.submissions.collect import collect
from tests.classroom.helpers import ONE, tiny_course, zipped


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


@pytest.fixture
def sheet(tmp_path):
    numbers = count()

    def write(text):
        path = tmp_path / f"sheet-{next(numbers)}.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def graded(run, download):
    def grade(files, *options):
        run("collect", download(files), *options)
        return run("grade", "--no-sandbox")

    return grade


@pytest.fixture
def exported(run):
    def export(field="score", lesson=ONE):
        rows = json.loads(run("export", lesson, "--format", "json"))
        return {row["student"]: row[field] for row in rows}

    return export
