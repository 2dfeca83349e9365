"""A lesson is a folder under solutions/. Its Python files are imported from there.

The lessons of a course form one package, in which each is known by its slug. So a lesson's files
import each other with `from . import cases`, and another lesson's with `from ..max_margin import
cases`. A file that a course lacks is looked for in the shipped lesson of the same name.
"""

import hashlib
import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from autograder.course import Course, lesson_slug

if TYPE_CHECKING:
    from autograder.lessons.spec import Exercise


@dataclass(frozen=True)
class LessonFolder:
    course: Course
    name: str

    @classmethod
    def shipped(cls, name: str) -> "LessonFolder":
        return cls(Course.bundled(), name)

    @property
    def path(self) -> Path:
        return self.course.source_notebook(self.name).parent

    def module(self, stem: str) -> ModuleType | None:
        """The lesson's file `stem`.py, if it has one."""
        name = f"{_register(self.course)}.{lesson_slug(self.name) or self.name}.{stem}"
        return import_module(name) if find_spec(name) else None

    @property
    def exercises(self) -> list["Exercise"]:
        """A lesson that is graded by assert cells alone has none."""
        modules = filter(None, map(self.module, ("exercises", "challenge")))
        return [exercise for module in modules for exercise in module.EXERCISES]

    def points(self, exercise: "Exercise") -> float:
        """What the exercise counts for in this lesson."""
        return 0 if exercise.challenge else exercise.points

    @property
    def withheld_references(self) -> list[str]:
        """The reference modules that a student of this lesson may neither hold nor call."""
        shipped = Course.bundled().lessons()
        later = shipped[shipped.index(self.name) :] if self.name in shipped else shipped
        return [f"course_lib.reference.{lesson_slug(name)}" for name in later]


def _register(course: Course) -> str:
    """Makes the course's lessons importable, and returns the name of their package."""
    package = f"_lessons_{hashlib.sha256(bytes(course.root)).hexdigest()[:12]}"
    folders: dict[str, list[str]] = {package: []}
    for source in dict.fromkeys([course, Course.bundled()]):
        for lesson in source.lessons():
            name = f"{package}.{lesson_slug(lesson) or lesson}"
            folders.setdefault(name, []).append(str(LessonFolder(source, lesson).path))
    for name in folders.keys() - sys.modules.keys():
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = folders[name]
        sys.modules[name] = module_from_spec(spec)
    return package
