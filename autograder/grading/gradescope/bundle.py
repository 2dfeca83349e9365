"""Writes the zip. It carries this installation's own code, so the image fetches only libraries."""

import json
import zipfile
from collections.abc import Iterable
from importlib.metadata import requires
from pathlib import Path

from autograder.course import CONFIG_FILE, PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.freshness import unbuilt
from autograder.lessons.holdings import own_files
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.releases import record_path, releases_of
from autograder.notebooks.settings import read_settings

SETTINGS = "settings.json"
SCRIPTS = ("setup.sh", "run_autograder")


def write_bundle(course: Course, lesson: str, path: Path, *, sandbox: bool = True) -> None:
    if stale := unbuilt(course, lesson):
        raise CourseError(stale)
    settings = {"lesson": lesson, "secret": course.secret(), "sandbox": sandbox}
    needed = [line for line in requires("svm-course") or [] if "extra ==" not in line]
    files = {
        SETTINGS: json.dumps(settings).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in needed).encode(),
        # A checkout made on Windows may have changed the line ends, which bash minds.
        **{
            name: Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
            for name in SCRIPTS
        },
    }
    files |= _engine() | _lessons(course, lesson)
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.create_system = 3  # Unix, without which the mode is not read.
            entry.external_attr = (0o100755 if member in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _engine() -> dict[str, bytes]:
    """The packages as a wheel lays them out, with the shipped lessons' Python files inside."""
    code = (
        path for name in ("autograder", "course_lib") for path in (PACKAGE_ROOT / name).rglob("*")
    )
    material = PACKAGE_ROOT / "autograder" / "material"
    shipped = Course.bundled().root
    scripts = _read(shipped, shipped.glob("solutions/**/*.py"))
    return _read(PACKAGE_ROOT, (path for path in code if material not in path.parents)) | {
        f"autograder/material/{name}": content for name, content in scripts.items()
    }


def _lessons(course: Course, lesson: str) -> dict[str, bytes]:
    """The other lessons may lend it exercises, and tell a student which was uploaded by mistake."""
    releases_of(course, Lesson.load(course, lesson))  # Brings their record up to date.
    folder = LessonFolder(course, lesson)
    paths = [
        *map(course.source_notebook, course.lessons()),
        *course.root.glob("solutions/**/*.py"),
        *course.root.glob("solutions/.originals/**/*"),
        *course.root.glob("solutions/*/assignment.json"),
        # Its cases may read files that students do not get.
        *(path for home in folder.homes for path in course.lesson_folder(home).rglob("*")),
        record_path(course, lesson),
    ]
    return {
        **_read(course.root, paths),
        **{f"solutions/{lesson}/{name}": data for name, data in own_files(folder).items()},
        # The rest of the course's configuration is for its own machine.
        CONFIG_FILE: read_settings(course).as_config().encode(),
    }


def _read(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    wanted = (path for path in sorted(paths) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in wanted}
