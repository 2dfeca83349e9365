"""What a student holds for one lesson: the notebook, and the part of course_lib that it needs."""

import ast
import json
import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

from autograder.course import PACKAGE_ROOT, Course, lesson_slug
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder

_STUDENT_PACKAGES = re.compile(
    r"(ipywidgets|jupyterlab|matplotlib|numpy|pillow|pooch|scikit-learn|scipy|threadpoolctl|tqdm)\b"
)
_IMPORT = re.compile(
    r"^\s*(?:from course_lib\S* import (?:\([^)]*\)|.*)|import course_lib.*)", re.M
)
_PRIVATE = re.compile(r"(^|/)\.|\.pyc?$")
_NOTE = """\
# {lesson}

Keep `course_lib` beside the notebook, which imports it. Hand in `{lesson}.ipynb` alone.

## On your own computer

You need Python 3.11 or newer. In this folder, run:

    python -m pip install -r requirements.txt
    python -m jupyterlab {lesson}.ipynb

## On Colab

1. Open `{lesson}.ipynb` with File > Upload notebook.
2. Drag the zip that you were given into the Files panel, on the left.
3. Add a cell at the top with `!unzip -qo "*.zip" "course_lib/*"`, and run it.

Colab forgets uploaded files when it disconnects, so repeat steps 2 and 3 then. To hand in, use
File > Download > Download .ipynb. The extra cell costs no points.
"""


def write_handout(course: Course, lesson: str, path: Path) -> None:
    files = handout_files(course, lesson)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def handout_files(course: Course, lesson: str) -> dict[str, bytes]:
    release = course.release_notebook(lesson)
    if not release.is_file():
        raise CourseError(f"{lesson} has no release yet. Run `svm-course build`.")
    needed = [line for line in requires("svm-course") or [] if _STUDENT_PACKAGES.match(line)]
    # An instructor's own data files go along. Scripts and hidden files may hold answers.
    own = [path.relative_to(release.parent) for path in sorted(release.parent.rglob("*"))]
    return {
        **{
            path.as_posix(): (release.parent / path).read_bytes()
            for path in own
            if (release.parent / path).is_file() and not _PRIVATE.search(path.as_posix())
        },
        "README.md": _NOTE.format(lesson=lesson).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in needed).encode(),
        **library_files(course, lesson),
    }


def library_files(course: Course, lesson: str) -> dict[str, bytes]:
    """The modules that the lesson imports, its keys, and the references of earlier lessons."""
    notebook = json.loads(course.source_notebook(lesson).read_bytes())
    code = "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "code")
    statements = "\n".join(statement.strip() for statement in _IMPORT.findall(code))
    keys = sorted((PACKAGE_ROOT / "course_lib" / "checking" / "keys" / lesson).glob("*.json"))
    withheld = LessonFolder(course, lesson).withheld_references
    references = {
        f"course_lib.reference.{lesson_slug(name)}" for name in Course.bundled().lessons()
    }
    modules = _closure(
        {"course_lib.checking", *_imports(ast.parse(statements))}
        | {json.loads(key.read_bytes())["rule"].partition(":")[0] for key in keys}
        | references.difference(withheld)
    )
    if leaked := sorted(modules.keys() & withheld):
        raise CourseError(f"{lesson} imports {leaked[0]}, which would hand its students answers.")
    paths = sorted([*modules.values(), *keys])
    return {path.relative_to(PACKAGE_ROOT).as_posix(): path.read_bytes() for path in paths}


def _closure(names: set[str]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in found or name.partition(".")[0] != "course_lib":
            continue
        base = PACKAGE_ROOT.joinpath(*name.split("."))
        for path in (base / "__init__.py", base.with_suffix(".py")):
            # On a file system that ignores case, an imported class could pass for a module.
            if name.islower() and path.is_file():
                found[name] = path
                waiting += [name.rpartition(".")[0], *_imports(ast.parse(path.read_bytes()))]
    return found


def _imports(node: ast.AST) -> Iterator[str]:
    """Every name that the code may import as a module when it runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child)
