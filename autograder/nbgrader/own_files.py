"""Gives nbgrader's stock executor a lesson's own modules, which its copying is told to ignore."""

from pathlib import Path
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Course
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import own_files, write_files


class CopyOwnFiles(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = Course(Path(self.config.CourseDirectory.root))
        lesson = LessonFolder(course, resources["nbgrader"]["assignment"])
        write_files(own_files(lesson), Path(resources["metadata"]["path"]))
        return nb, resources
