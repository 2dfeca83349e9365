"""What a student holds for a lesson: the one list for the handout, the sandbox and the build.

- `own_files`: the data in the lesson's folder, and the modules there that its cells import.
- `library_files`: the modules of course_lib that its cells or checks import, with their assets.
- `recorded_files`: the visible keys, and whatever else `build` records beside them.
- Earlier answers: stand-ins in a handout (see `earlier_answers`), and real ones in the sandbox.
"""

import fnmatch
import glob
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course import PACKAGE_ROOT, Course
from autograder.errors import CourseError
from autograder.lessons.earlier_answers import earlier_answers
from autograder.lessons.folder import (
    DECLARING,
    LIBRARY_KEYS,
    RULES,
    LessonFolder,
    reference_modules,
)
from autograder.lessons.imports import REFERENCES, imported_by, imported_in, module_file, needs
from autograder.lessons.recipe import RECIPE_FILE

Files = dict[str, bytes]

MOST_OWN_BYTES = 200 << 20
_CHECKING = "course_lib.checking"
INSTRUCTORS_MODULES = (*DECLARING, "reference", "cases", "gallery", "practice", "explanations")
# Copies and backups of the lesson hold its answers.
_PRIVATE = (".*", "_*", "#*", "*~", "*.py", "*.py[.co]*", "*.ipynb*", "*.bak", "*.orig")
_HOLDS_ANSWERS = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def sandbox_files(course: Course, lesson: str) -> Files:
    """Grading supplies the earlier answers, so that no points depend on the student's own."""
    folder = LessonFolder(course, lesson)
    return code_and_data(folder) | recorded_files(folder)


def code_and_data(folder: LessonFolder) -> Files:
    refuse_leaks(folder)
    allowed = [m for m in reference_modules().values() if m not in folder.withheld_references]
    references = _read(filter(None, (module_file(PACKAGE_ROOT, name) for name in allowed)))
    imported = [name for path in references for name in imported_by(PACKAGE_ROOT / path)]
    # A library module may import a reference that is withheld.
    stand_ins = earlier_answers(folder, supply=False).files
    stand_ins = {name: text for name, text in stand_ins.items() if name.endswith(".py")}
    library = library_files(folder, [REFERENCES, *imported])
    return own_files(folder) | library | stand_ins | references


def refuse_leaks(folder: LessonFolder) -> None:
    for name in imported_in(folder.code):
        if (module := ".".join(name.split(".")[:3])) in folder.withheld_references:
            raise CourseError(
                f"{folder.name} imports {module}, which holds its own answers or a later "
                "lesson's. Remove the import. (`svm-course assign` joins lessons for you.)"
            )
    for name, path in folder.needs.own.items():
        if name in (*INSTRUCTORS_MODULES, folder.name) or _HOLDS_ANSWERS.search(path.read_bytes()):
            raise CourseError(
                f"{folder.name} imports {path.name}, which would hand its students answers. "
                "Put what they need in a module of its own, beside the lesson."
            )


def own_files(folder: LessonFolder) -> Files:
    paths = {
        path.relative_to(root).as_posix(): path
        for root in map(folder.course.lesson_folder, folder.homes)
        for path in folder.needs.own.values()
        if path.is_relative_to(root)
    }
    for root in _data_folders(folder):
        paths |= {path.relative_to(root).as_posix(): path for path in _data_in(folder.course, root)}
    if sum(path.stat().st_size for path in paths.values()) > MOST_OWN_BYTES:
        largest = max(paths.values(), key=lambda path: path.stat().st_size)
        raise CourseError(
            f"The files beside {folder.name} exceed {MOST_OWN_BYTES >> 20} MB, which is the most "
            f"that students and grading can be given. The largest is {largest}."
        )
    files = {name: paths[name].read_bytes() for name in sorted(paths)}
    return {name: data for name, data in files.items() if not _HOLDS_ANSWERS.search(data)}


def _data_folders(folder: LessonFolder) -> Iterator[Path]:
    """Those that come later win. nbgrader's habit is to keep data beside the release."""
    for home in reversed(folder.homes):
        yield folder.course.release_notebook(home).parent
        yield folder.course.lesson_folder(home)


def _data_in(course: Course, root: Path) -> Iterator[Path]:
    exports = (f"{glob.escape(root.name)}*.{kind}" for kind in ("html", "pdf", "zip"))
    ignored = ["keys", "course_lib", RECIPE_FILE, *_PRIVATE, *exports, *course.ignored()]
    for path in root.rglob("*"):
        parts = path.relative_to(root).parts
        if path.is_file() and not any(fnmatch.filter(parts, pattern) for pattern in ignored):
            yield path


def library_files(folder: LessonFolder, more: Iterable[str] = ()) -> Files:
    """All but the references."""
    _, imported = folder.check_files
    wanted = [_CHECKING, *more, *(name for name in imported if name.startswith(RULES))]
    rules = {}
    for home in folder.homes:
        if path := folder.packages.files(home).get("rules"):
            rules[f"{folder.rules_module(home).replace('.', '/')}.py"] = path.read_bytes()
            wanted += [RULES, *imported_by(path)]
    modules = (folder.needs.library | needs(wanted).library).values()
    return _read([*modules, *_assets(modules)]) | rules


def _assets(modules: Iterable[Path]) -> Iterator[Path]:
    """What lies in a package without being Python, such as a widget's script and style sheet."""
    folders = list({path.parent for path in modules})
    for folder in folders:
        for path in folder.iterdir():
            if path.name[0] in "._" or path == PACKAGE_ROOT / LIBRARY_KEYS:
                continue
            if path.is_dir() and not (path / "__init__.py").exists():
                folders.append(path)
            elif path.is_file() and path.suffix not in (".py", ".toml"):
                yield path


def recorded_files(folder: LessonFolder) -> Files:
    """A course that 0.1.0 made has no keys of its own until it is built."""
    stored = folder.key_folder
    stored = stored if stored.is_dir() else PACKAGE_ROOT / LIBRARY_KEYS / folder.name
    return {
        f"{LIBRARY_KEYS}/{folder.name}/{path.relative_to(stored).as_posix()}": path.read_bytes()
        for path in sorted(stored.rglob("*"))
        if path.is_file() and path.suffix not in (".py", ".pyc")
    }


def _read(paths: Iterable[Path]) -> Files:
    return {path.relative_to(PACKAGE_ROOT).as_posix(): path.read_bytes() for path in sorted(paths)}


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
