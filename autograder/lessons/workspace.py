"""Makes an instructor's course directory, never over existing files."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.glossary import glossary_path, read_glossary
from autograder.lessons.holdings import Files
from autograder.lessons.originals import keep_originals

_KEEP_OUT_OF_GIT = (
    "/.svm-course/\n/gradebook.db*\n/submitted/\n/attempts/\n/autograded/\n/feedback/\n"
    "/marking/\n/report.html\n/similar.html\n/quiz.html\n/slides/\n/site/\n"
)


def init_course(folder: Path, last_term: Course | None = None) -> Course:
    """With `last_term`, the lessons and settings are that course's, and nothing else is."""
    source, course = last_term or Course.bundled(), Course(folder.resolve())
    config = course.root / CONFIG_FILE
    if config.exists() and b"autograder.nbgrader_settings" not in config.read_bytes():
        raise CourseError(f"{folder} already holds another nbgrader course. Choose a new folder.")
    if last_term and (config.exists() or course.root.is_relative_to(last_term.root)):
        raise CourseError(f"{folder} is a course, or lies in the old one. Choose a new folder.")
    paths = [source.root / CONFIG_FILE, *source.root.glob("solutions/jupytext.toml")]
    if last_term:
        found = (
            path for part in ("solutions", "notebooks") for path in (source.root / part).rglob("*")
        )
        paths += [path for path in found if path.is_file() and "__pycache__" not in path.parts]
    _create((course.root / path.relative_to(source.root), path.read_bytes()) for path in paths)
    _create([(glossary_path(course), read_glossary(source))])
    # A lesson's files belong together, so one that is there in any form is left as it is.
    for lesson in source.lessons():
        if not course.lesson_folder(lesson).exists():
            add_shipped_lesson(course, lesson)
    keep_out_of_git(course)
    course.submitted.mkdir(exist_ok=True)
    course.secret()
    return course


def keep_out_of_git(course: Course) -> None:
    """Adds whatever holds the secret or students' work to the course's .gitignore."""
    path = course.root / ".gitignore"
    text = path.read_bytes() if path.exists() else b""
    if missing := [line for line in _KEEP_OUT_OF_GIT.encode().split() if line not in text.split()]:
        path.write_bytes(b"\n".join([*text.splitlines(), *missing, b""]))


def add_shipped_lesson(course: Course, lesson: str) -> None:
    shipped, own = LessonFolder.shipped(lesson), LessonFolder(course, lesson)
    sources = shipped_sources(lesson)
    keep_originals(course, lesson, sources)
    shutil.copytree(shipped.key_folder, own.key_folder, copy_function=shutil.copyfile)
    generated = (Course.source_notebook, Course.release_notebook)
    _create((path(course, lesson), path(shipped.course, lesson).read_bytes()) for path in generated)
    # After the notebook, which Jupytext refuses to open if it is newer than its script.
    _create((own.path / name, content) for name, content in sources.items())


def shipped_sources(lesson: str) -> Files:
    """The files of a shipped lesson that an instructor may edit."""
    paths = sorted(Course.bundled().lesson_folder(lesson).iterdir())
    return {p.name: p.read_bytes() for p in paths if p.is_file() and p.suffix != ".ipynb"}


def _create(files: Iterable[tuple[Path, bytes]]) -> None:
    for path, content in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(content)
