"""Imports the Python files in lessons' folders.

The lessons of a course form one package, in which each is known by its slug. So a lesson's files
import each other with `from . import cases`, and another lesson's with `from ..max_margin import
cases`. A file that a course lacks is looked for in the shipped lesson of the same name.
"""

import hashlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from autograder.course import Course, lesson_slug
from autograder.errors import CourseError

_PREFIX = "_lessons_"


def code_files(folder: Path) -> list[Path]:
    """The Python files in a lesson's folder, other than its script."""
    return sorted(path for path in folder.glob("*.py") if path.stem != folder.name)


def with_relative_imports(path: Path) -> bytes:
    """A file's text. `import helpers`, as a notebook says it, becomes `from . import helpers`."""
    source = path.read_bytes()
    for other in code_files(path.parent):
        name = re.escape(other.stem).encode()
        source = re.sub(
            rb"(?m)^( *)(import %b( as \w+)?\s*(#.*)?$)" % name, rb"\1from . \2", source
        )
        source = re.sub(rb"(?m)^( *from )(%b import )" % name, rb"\1.\2", source)
    return source


class _Loader(SourceFileLoader):
    """Leaves no bytecode in a lesson's folder, where it could outlive a quick edit."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and spec.origin:
            spec.loader = cls(name, spec.origin)
        return spec

    def get_code(self, fullname: str) -> CodeType:
        return compile(with_relative_imports(Path(self.path)), self.path, "exec")


class Packages:
    def __init__(self, course: Course) -> None:
        shipped = Course.bundled()
        self.course = course
        self.names: dict[str, str] = {}
        for lesson in dict.fromkeys([*shipped.lessons(), *course.lessons()]):
            name = lesson if lesson_slug(lesson) in self.names.values() else lesson_slug(lesson)
            self.names[lesson] = re.sub(r"\W", "_", name)
        self._files: dict[str, dict[str, Path]] = {}

    def folders(self, lesson: str) -> list[Path]:
        """Where a lesson's files are looked for, in order.

        While its copies are unedited the installed ones are used, because those fit the installed
        references, whether or not `upgrade` has been run.
        """
        own, shipped = (c.lesson_folder(lesson) for c in (self.course, Course.bundled()))
        originals = self.course.originals(lesson)
        unedited = shipped.is_dir() and all(
            (originals / path.name).is_file()
            and (originals / path.name).read_bytes() == path.read_bytes()
            for path in code_files(own)
        )
        return [shipped] if unedited or own == shipped else [own, shipped]

    def files(self, lesson: str) -> dict[str, Path]:
        if lesson not in self._files:
            folders = reversed(self.folders(lesson))
            self._files[lesson] = {p.stem: p for folder in folders for p in code_files(folder)}
        return self._files[lesson]

    def load(self, lesson: str, stem: str) -> ModuleType | None:
        if stem not in self.files(lesson):
            return None
        with explained(self.course, self.files(lesson)[stem]):
            return import_module(f"{self._root}.{self.names[lesson]}.{stem}")

    @cached_property
    def _root(self) -> str:
        """Named after the files' state, so that a long-lived process sees an edit."""
        files = (path for lesson in self.names for path in self.files(lesson).values())
        state = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
        root = _PREFIX + hashlib.sha256(repr((self.names, state)).encode()).hexdigest()[:12]
        if root not in sys.modules:
            invalidate_caches()
            if _Loader not in sys.meta_path:
                sys.meta_path.insert(0, _Loader)
            places = {f"{root}.{name}": self.folders(lesson) for lesson, name in self.names.items()}
            places[root] = []
            for name, folders in places.items():
                spec = ModuleSpec(name, None, is_package=True)
                spec.submodule_search_locations = list(map(str, folders))
                sys.modules[name] = module_from_spec(spec)
        return root


@contextmanager
def explained(course: Course, where: object) -> Iterator[None]:
    """Reports an error in an instructor's own code by the last line that is theirs."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).is_relative_to(course.root / "solutions")]
        place = f"{own[-1].filename}, line {own[-1].lineno}" if own else where
        raise CourseError(f"{place}: {type(error).__name__}: {error}") from error
