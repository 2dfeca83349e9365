"""Writes the zip. It carries this installation's own code, so the image fetches only libraries."""

import json
import zipfile
from importlib.metadata import requires
from pathlib import Path

from autograder.course import PACKAGE_ROOT, Course
from autograder.notebooks.lesson import Lesson

SETTINGS = "settings.json"
SCRIPTS = ("setup.sh", "run_autograder")


def write_bundle(course: Course, lesson: str, path: Path, *, sandbox: bool = True) -> None:
    Lesson.load(course, lesson)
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
    for package in ("autograder", "course_lib"):
        for file in sorted((PACKAGE_ROOT / package).rglob("*")):
            name = file.relative_to(PACKAGE_ROOT)
            if file.is_file() and {"__pycache__", "material"}.isdisjoint(name.parts):
                files[name.as_posix()] = file.read_bytes()
    # The other lessons let it tell a student which one was uploaded by mistake.
    for notebook in map(course.source_notebook, course.lessons()):
        if notebook.is_file():
            files[notebook.relative_to(course.root).as_posix()] = notebook.read_bytes()

    for source in (Course.bundled(), course):
        for script in source.root.glob("solutions/*/*.py"):
            files[script.relative_to(source.root).as_posix()] = script.read_bytes()
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.create_system = 3  # Unix, without which the mode is not read.
            entry.external_attr = (0o100755 if member in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
