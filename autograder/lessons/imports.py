"""Follows import statements from a lesson to the files that it needs, without running any."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from autograder.course import PACKAGE_ROOT
from autograder.errors import CourseError

REFERENCES = "course_lib.reference"
# By pattern, since a cell may hold magics, or a gap for the student to fill.
_STATEMENT = re.compile(r"^[ \t]*(from [\w.]+ import (?:\([^)]*\)|.*)|import .*)", re.MULTILINE)


@dataclass
class Needs:
    library: dict[str, Path] = field(default_factory=dict)  # Modules of course_lib.
    own: dict[str, Path] = field(default_factory=dict)  # Modules in the lesson's folders.
    # For each reference module, the names taken from it. "*" stands for the module as a whole.
    references: dict[str, set[str]] = field(default_factory=dict)
    others: set[str] = field(default_factory=set)  # Top-level packages found in neither place.


def needs(names: Iterable[str], folders: Iterable[Path] = ()) -> Needs:
    """All that importing `names` may load. It stops at references, which a handout replaces."""
    found, folders = Needs(), list(folders)
    waiting = list(dict.fromkeys(names))
    for name in waiting:
        package = name.partition(".")[0]
        if name.startswith(f"{REFERENCES}."):
            stem, _, taken = name.removeprefix(f"{REFERENCES}.").partition(".")
            found.references.setdefault(f"{REFERENCES}.{stem}", set()).add(taken or "*")
            more = [REFERENCES]
        else:
            roots, modules = (
                ([PACKAGE_ROOT], found.library) if package == "course_lib" else (folders, found.own)
            )
            parent = name.rpartition(".")[0]
            more = [parent] if parent else []
            if path := next(filter(None, (module_file(root, name) for root in roots)), None):
                modules[name] = path
                more += imported_by(path, name if path.stem == "__init__" else parent)
            elif parent:
                more += _lazily_loaded(name)
            elif not any((root / name).is_dir() for root in roots):
                found.others.add(name)
        waiting += [other for other in dict.fromkeys(more) if other not in waiting]
    return found


def module_file(root: Path, name: str) -> Path | None:
    *packages, stem = name.split(".")
    folder = os.path.join(root, *packages)
    for parts in ([stem, "__init__.py"], [f"{stem}.py"]):
        # On a file system that ignores case, an imported class could pass for a module.
        if os.path.isfile(os.path.join(folder, *parts)) and parts[0] in os.listdir(folder):
            return Path(folder, *parts)
    return None


def imported_in(code: str) -> list[str]:
    """What a notebook's cells import, as dotted names."""
    names: list[str] = []
    for statement in _STATEMENT.findall(code):
        try:
            names += _imports(ast.parse(statement), "")
        except SyntaxError:
            continue  # A line of a docstring that begins with "import".
    return names


def imported_by(path: Path, package: str = "") -> tuple[str, ...]:
    """What a file imports. Its relative imports start from `package`."""
    return imports_of(path.read_bytes(), path, package)


@lru_cache(maxsize=512)
def imports_of(source: bytes, path: Path, package: str) -> tuple[str, ...]:
    try:
        return tuple(_imports(ast.parse(source, path), package))
    except SyntaxError as error:
        raise CourseError(f"{path}, line {error.lineno}: {error.msg}.") from error


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        above = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
        module = ".".join(filter(None, [*above, node.module]))
        yield from (f"{module}.{alias.name}".lstrip(".") for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child, package)


def _lazily_loaded(name: str) -> list[str]:
    """`course_lib.models` imports the module that defines `LinearSVM` only when asked for it."""
    package, _, wanted = name.rpartition(".")
    start = module_file(PACKAGE_ROOT, package) if name.startswith("course_lib.") else None
    if start is None or start.stem != "__init__" or b"def __getattr__" not in start.read_bytes():
        return []
    definition = re.compile(rf"^(class|def) {re.escape(wanted)}\b".encode(), re.MULTILINE)
    siblings = sorted(start.parent.glob("*.py"))
    return [f"{package}.{path.stem}" for path in siblings if definition.search(path.read_bytes())]
