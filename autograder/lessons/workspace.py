"""Makes a student's work folder or an instructor's course directory, never over existing files."""

from collections.abc import Iterable
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError

_KEEP_OUT_OF_GIT = (
    "/.svm-course/\n/gradebook.db*\n/submitted/\n/attempts/\n/autograded/\n/feedback/\n"
    "/report.html\n"
)


def copy_lessons(folder: Path) -> list[Path]:
    """Puts each lesson's notebook in `folder`, unless it is there. Returns the new ones."""
    course = Course.bundled()
    releases = (course.release_notebook(lesson) for lesson in course.lessons())
    return _create((folder / release.name, release.read_bytes()) for release in releases)


def init_course(folder: Path) -> Course:
    bundled, course = Course.bundled(), Course(folder.resolve())
    config = course.root / "nbgrader_config.py"
    if config.exists() and b"autograder.nbgrader_settings" not in config.read_bytes():
        raise CourseError(f"{folder} already holds another nbgrader course. Choose a new folder.")
    paths = [bundled.root / config.name, bundled.root / "solutions" / "jupytext.toml"]
    # A lesson's files belong together, so one that is there in any form is left as it is.
    for lesson in bundled.lessons():
        if not course.source_notebook(lesson).parent.exists():
            paths += [
                bundled.source_notebook(lesson),
                bundled.source_script(lesson),
                bundled.release_notebook(lesson),
            ]
    _create((course.root / path.relative_to(bundled.root), path.read_bytes()) for path in paths)
    _create([(course.root / ".gitignore", _KEEP_OUT_OF_GIT.encode())])
    course.submitted.mkdir(exist_ok=True)
    course.secret()
    return course


def _create(files: Iterable[tuple[Path, bytes]]) -> list[Path]:
    created = []
    for path, content in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            continue
        created.append(path)
    return created
