"""The settings that every course directory's nbgrader_config.py applies."""

import os
import sysconfig
from pathlib import Path

from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config

from autograder.course import EXPERIMENT_TAG
from autograder.lessons.release import PrepareRelease
from autograder.nbgrader import exchange, plugins, validate
from autograder.nbgrader.collect import Collect
from autograder.nbgrader.formgrader import boxes, handlers, lists
from autograder.nbgrader.own_files import CopyOwnFiles
from autograder.nbgrader.release_feedback import ReleaseFeedback


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that was not activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def configure(c: Config, config_file: str) -> None:
    put_scripts_on_path()
    c.CourseDirectory.root = str(Path(config_file).resolve().parent)
    c.CourseDirectory.course_id = "svm-course"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    # The paired script holds the answers, and nbgrader copies whatever it is not told to ignore.
    c.CourseDirectory.ignore = [
        ".ipynb_checkpoints",
        "__pycache__",
        "*.pyc",
        "*.py",
        "feedback",
        "keys",
    ]
    c.Execute.skip_cells_with_tag = EXPERIMENT_TAG
    # A rubric sits in its question, which is a read-only cell and not one of nbgrader's tasks.
    c.ClearMarkScheme.enforce_metadata = False

    plugins.install()
    handlers.install()
    boxes.install()
    lists.install()
    validate.install()
    c.CourseEngine.enabled = True
    steps = GenerateAssignment.preprocessors.default()
    c.GenerateAssignment.preprocessors = [
        PrepareRelease,
        *(plugins.SaveChangedCells if step is SaveCells else step for step in steps),
    ]
    c.Autograde.autograde_preprocessors = [
        CopyOwnFiles,
        *Autograde.autograde_preprocessors.default(),
    ]
    c.ExportApp.plugin_class = plugins.CsvExport
    c.ExchangeFactory.release_assignment = exchange.ReleaseHandout
    c.ExchangeFactory.fetch_assignment = exchange.FetchHandout
    c.ExchangeFactory.list = exchange.ListLessons
    c.ExchangeFactory.collect = Collect
    c.ExchangeFactory.release_feedback = ReleaseFeedback
