"""Tells what has changed since a lesson was graded or built, quickly and without NumPy."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.holdings import code_and_data
from autograder.lessons.imports import module_file, needs

_RECORDING = ("evidence", "helper_calls", "record", "spec", "variants")


def checks_digest(course: Course, lesson: str) -> str:
    """Changes with all that the lesson's checks are made from, and not with other lessons."""
    folder = LessonFolder(course, lesson)
    files, imported = folder.check_files
    library = needs(imported)
    paths = [
        *files,
        *library.library.values(),
        *filter(None, (module_file(PACKAGE_ROOT, name) for name in library.references)),
        *filter(None, (module_file(Path(__file__).parent, name) for name in _RECORDING)),
    ]
    digest = hashlib.sha256()
    for content in (*code_and_data(folder).values(), *(path.read_bytes() for path in paths)):
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def unbuilt(course: Course, lesson: str) -> str | None:
    """A sentence, if the script has edits that the notebook, which grading goes by, lacks."""
    script, notebook = course.source_script(lesson), course.source_notebook(lesson)
    if not script.is_file():
        return None
    if notebook.is_file():
        built = json.loads(notebook.read_bytes())["metadata"].get("svm_course", {})
        if built.get("script") == short_digest(script.read_bytes()):
            return None
        from autograder.lessons.script import cells_digest, read_script, stored_notebook

        stored = stored_notebook(course, lesson)
        with suppress(CourseError):
            known = (built.get("built"), stored and cells_digest(stored.cells))
            if cells_digest(read_script(script)) in known:
                return None
    return f"{script.name} has edits that do not count until you run `svm-course build {lesson}`."
