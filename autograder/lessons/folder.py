"""A lesson is a folder under solutions/. It has the exercises that its cells place.

An exercise is looked for in the lesson's own files, and then in those of the other lessons.
"""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from autograder.course import CHECK_PREFIX, PACKAGE_ROOT, Course, lesson_slug
from autograder.errors import CourseError
from autograder.lessons.imports import (
    REFERENCES,
    Needs,
    imported_by,
    imported_in,
    imports_of,
    module_file,
    needs,
)
from autograder.lessons.packages import Packages, with_relative_imports
from autograder.lessons.recipe import Recipe

if TYPE_CHECKING:
    from autograder.lessons.spec import Exercise

LIBRARY_KEYS = "course_lib/checking/keys"
RULES = "course_lib.checking.rules"
DECLARING = ("exercises", "challenge")
_DEFINITION = re.compile(r"^def (\w+)\(", re.MULTILINE)


@dataclass(frozen=True)
class LessonFolder:
    course: Course
    name: str
    # Cells to go by in place of the stored ones, while the lesson is being built.
    draft: Sequence[Mapping[str, Any]] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def shipped(cls, name: str) -> "LessonFolder":
        return cls(Course.bundled(), name)

    @property
    def path(self) -> Path:
        return self.course.lesson_folder(self.name)

    @property
    def key_folder(self) -> Path:
        """Where `build` puts the visible keys. The shipped ones are part of the library."""
        if self.course == Course.bundled():
            return PACKAGE_ROOT / LIBRARY_KEYS / self.name
        return self.path / "keys"

    @cached_property
    def packages(self) -> Packages:
        return Packages(self.course)

    def module(self, stem: str) -> ModuleType | None:
        """The lesson's file `stem`.py, if it has one."""
        return self.packages.load(self.name, stem)

    @cached_property
    def cells(self) -> Sequence[Mapping[str, Any]]:
        if self.draft is not None:
            return self.draft
        notebook = self.course.source_notebook(self.name)
        if not notebook.is_file():
            from autograder.lessons.script import read_script

            return read_script(self.course.source_script(self.name))
        try:
            return json.loads(notebook.read_bytes())["cells"]
        except (ValueError, KeyError) as error:
            raise CourseError(f"Cannot read {notebook} ({error}).") from error

    @cached_property
    def placed(self) -> dict[str, float | None]:
        """The exercises that have a check cell, in order, and the points given there."""
        found = {}
        for cell in self.cells:
            label = cell["metadata"].get("nbgrader", {})
            grade_id = str(label.get("grade_id"))
            name, source = grade_id.removeprefix(CHECK_PREFIX), "".join(cell["source"])
            calls_check = f'check("{name}")' in source.replace("'", '"')
            if name != grade_id and (calls_check or not source.strip()):
                found[name] = label.get("points")
        return found

    @cached_property
    def exercises(self) -> list["Exercise"]:
        """A lesson that is graded by assert cells alone has none."""
        if unknown := [name for name in self.placed if name not in self.available]:
            raise CourseError(
                f"{self.name} checks `{unknown[0]}`, but no exercises.py declares an exercise of "
                f"that name. Declare it in {self.path / 'exercises.py'}, or remove its cells."
            )
        return [self.available[name] for name in self.placed]

    @cached_property
    def available(self) -> dict[str, "Exercise"]:
        """Every exercise of the lessons that this one draws on, placed or not."""
        return {e.name: e for home in reversed(self.homes) for e in self.declared_in(home)}

    def declared_in(self, lesson: str) -> list["Exercise"]:
        modules = filter(None, (self.packages.load(lesson, stem) for stem in DECLARING))
        exercises = []
        for module in modules:
            if not hasattr(module, "EXERCISES"):
                raise CourseError(f"{module.__file__} needs a list called EXERCISES.")
            exercises += module.EXERCISES
        if rules := self.packages.load(lesson, "rules"):
            _publish(rules, self.rules_module(lesson))
        return exercises

    def points(self, exercise: "Exercise") -> float:
        """What the exercise counts for in this lesson."""
        given = self.placed.get(exercise.name)
        return given if given is not None else 0 if exercise.challenge else exercise.points

    @cached_property
    def homes(self) -> list[str]:
        """The lessons whose files declare this one's exercises, itself first. Imports nothing."""
        homes = [self.name]
        for home in homes:
            if recipe := Recipe.of(self.course, home):
                homes += [n for n in recipe.lessons if n in self.packages.names and n not in homes]
        wanted = set(self.placed).difference(*map(self.functions_of, homes))
        for lesson in self.packages.names:
            if wanted and not wanted.isdisjoint(defined := self.functions_of(lesson)):
                homes.append(lesson)
                wanted -= defined
        return homes

    def functions_of(self, lesson: str) -> set[str]:
        files = self.packages.files(lesson)
        paths = [files.get(stem) for stem in ("reference", *DECLARING)]
        if module := reference_modules().get(lesson):
            paths.append(module_file(PACKAGE_ROOT, module))
        texts = (path.read_text(encoding="utf-8-sig") for path in paths if path)
        return {name for text in texts for name in _DEFINITION.findall(text) if name[0] != "_"}

    @cached_property
    def check_files(self) -> tuple[list[Path], list[str]]:
        """The lessons' files that the checks are made from, and what else those import."""
        lessons = {name: lesson for lesson, name in self.packages.names.items()}
        starts = (self.packages.names[home] for home in self.homes)
        waiting = [f"_.{name}.{stem}" for name in starts for stem in (*DECLARING, "rules")]
        # Data that only the checks read has a name that begins with an underscore.
        folders = map(self.course.lesson_folder, self.homes)
        files = [p for folder in folders for p in sorted(folder.glob("_*.*")) if p.is_file()]
        for name in waiting:
            root, package, stem, *_ = (*name.split("."), "", "")
            if root == "_" and package in lessons:
                path = self.packages.files(lessons[package]).get(stem)
                if path and path not in files:
                    files.append(path)
                    waiting += imports_of(with_relative_imports(path), path, f"_.{package}")
        return files, [name for name in waiting if not name.startswith("_.")]

    def rules_module(self, lesson: str) -> str:
        """The name under which students get a lesson's own rules.py."""
        return f"{RULES}.own_{self.packages.names[lesson]}"

    @property
    def code(self) -> str:
        return "\n".join("".join(c["source"]) for c in self.cells if c["cell_type"] == "code")

    @cached_property
    def needs(self) -> Needs:
        """What the cells import, directly or not."""
        return needs(imported_in(self.code), map(self.course.lesson_folder, self.homes))

    @property
    def further_packages(self) -> set[str]:
        """The packages that the cells and the lesson's own modules import, besides course_lib."""
        names = [*imported_in(self.code), *chain(*map(imported_by, self.needs.own.values()))]
        return {name.partition(".")[0] for name in names} & self.needs.others

    @cached_property
    def withheld_references(self) -> list[str]:
        """The reference modules that an answer may not call: its own lesson's, and later ones."""
        modules = list(reference_modules().values())
        own = [i for i, lesson in enumerate(reference_modules()) if lesson in self.homes]
        return [
            module
            for index, module in enumerate(modules[min(own, default=0) :], min(own, default=0))
            if index in own or (own and index > own[-1]) or module not in self.needs.references
        ]


def reference_modules() -> dict[str, str]:
    """The shipped lessons in order, each with the module of its answers."""
    return {name: f"{REFERENCES}.{lesson_slug(name)}" for name in Course.bundled().lessons()}


def _publish(rules: ModuleType, name: str) -> None:
    """A key names its rule, so the rule needs the same name here as in a handout."""
    sys.modules[name] = rules
    for value in vars(rules).values():
        if isinstance(value, type) and value.__module__ == rules.__name__:
            value.__module__ = name
