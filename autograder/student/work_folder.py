"""A student's work folder: finding it, filling it, and mending a notebook in it."""

import json
import shutil
import time
from pathlib import Path

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons.glossary import GLOSSARY, read_glossary
from course_lib.checking import lesson_files
from course_lib.checking.lesson_files import ORIGINAL, WORK_ORIGINALS, Document
from course_lib.checking.lost_cells import lost, repaired, same_edition

DEFAULT_NAME = "my-svm-course"
BACKUPS = "backups"


def find_work_folder(typed: str | None) -> Path:
    """With no name, the one that is here or around here, or else a new one."""
    here = Path.cwd()
    if typed:
        return Path(typed).expanduser().resolve()
    found = (folder for folder in (here / DEFAULT_NAME, here, *here.parents) if _is_one(folder))
    return next(found, here / DEFAULT_NAME)


def _is_one(folder: Path) -> bool:
    """Release 0.1.0 left no mark on it but the notebooks. A few could be anyone's downloads."""
    lessons = Course.bundled().lessons()
    try:
        held = sum((folder / f"{lesson}.ipynb").is_file() for lesson in lessons)
        is_marked = any((folder / WORK_ORIGINALS).glob(f"*{ORIGINAL}"))
        return (is_marked or 2 * held > len(lessons)) and not _is_handout(folder)
    except OSError:
        return False


def _is_handout(folder: Path) -> bool:
    return (folder / "course_lib").is_dir() and folder.resolve() != PACKAGE_ROOT


def copy_lessons(folder: Path) -> list[Path]:
    """Puts each lesson's notebook in `folder`, unless it is there. Returns the new ones."""
    if _is_handout(folder):
        raise CourseError(
            f"{folder} holds a handout, whose library serves its own lesson only. To work on it, "
            "follow its README.md. For the whole course, name another folder."
        )
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Name the folder that your notebooks are in.")
    course, created = Course.bundled(), []
    (folder / WORK_ORIGINALS).mkdir(parents=True, exist_ok=True)
    if not (folder / GLOSSARY).exists():
        (folder / GLOSSARY).write_bytes(read_glossary(course))
    for lesson in course.lessons():
        path, content = folder / f"{lesson}.ipynb", course.release_notebook(lesson).read_bytes()
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            continue
        # A later release may change the lesson, and this is what its cells are restored from.
        (folder / WORK_ORIGINALS / f"{lesson}{ORIGINAL}").write_bytes(content)
        created.append(path)
    return created


def as_given(path: Path, saved: Document) -> Document | None:
    """The lesson as this notebook began. None if it is of an edition that is no longer here."""
    kept = lesson_files.read(path.parent / WORK_ORIGINALS / f"{path.stem}{ORIGINAL}")
    original = kept or lesson_files.read(Course.bundled().release_notebook(path.stem))
    return original if original and same_edition(original, saved) else None


def put_back_lost_cells(path: Path) -> Path | None:
    """Returns the copy that it kept of the notebook as it was, if there was anything to do."""
    saved = lesson_files.read(path)
    original = as_given(path, saved) if saved else None
    if not (saved and original and lost(original, saved)):
        return None
    (path.parent / BACKUPS).mkdir(exist_ok=True)
    backup = path.parent / BACKUPS / f"{path.stem} {time.strftime('%Y-%m-%d %H.%M.%S')}.ipynb"
    while backup.exists():
        backup = backup.with_stem(f"{backup.stem}+")
    shutil.copy2(path, backup)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(json.dumps(repaired(original, saved), indent=1) + "\n", encoding="utf-8")
    draft.replace(path)
    return backup
