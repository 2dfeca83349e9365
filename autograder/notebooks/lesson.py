"""The instructor's copy of a lesson: what each cell is for, and how it looks to a student."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from autograder.course import CHECK_PREFIX, EXPERIMENT_TAG, Course
from autograder.errors import CourseError
from autograder.notebooks.notebook import parse_cell
from autograder.notebooks.settings import Settings, read_settings
from autograder.notebooks.statements import statements

CARD = "score_card"


class Role(Enum):
    PROSE = auto()
    GIVEN = auto()  # Code that runs in grading, from the instructor's copy.
    EXPERIMENT = auto()
    ANSWER = auto()  # Code that the student writes.
    WRITTEN = auto()  # Text that the student writes.
    CHECK = auto()  # Carries the points of one exercise.
    TEST = auto()  # An instructor's own assertions.


@dataclass(frozen=True)
class LessonCell:
    role: Role
    kind: str
    id: str
    grade_id: str
    source: str  # With its solution, hidden tests and mark scheme.
    released: str  # Without them.
    solution: str
    mark_scheme: str
    flags: dict[str, Any]  # Its nbgrader metadata.
    attachments: dict[str, Any]

    @classmethod
    def parse(cls, saved: dict[str, Any], settings: Settings) -> "LessonCell":
        cell = parse_cell(saved)
        flags = dict(saved.get("metadata", {}).get("nbgrader", {}))
        flags.pop("checksum", None)
        if flags.get("solution"):
            role = Role.ANSWER if cell.kind == "code" else Role.WRITTEN
        elif cell.kind != "code":
            role = Role.PROSE
        elif flags.get("grade"):
            name = cell.grade_id.removeprefix(CHECK_PREFIX)
            is_check = f'check("{name}")' in cell.source.replace("'", '"')
            role = Role.CHECK if is_check and name != cell.grade_id else Role.TEST
        else:
            role = Role.EXPERIMENT if EXPERIMENT_TAG in cell.tags else Role.GIVEN
        stub = settings.stub(cell.kind)
        released, solution = _cut(cell.source, "SOLUTION", settings, stub)
        if flags.get("solution") and released == cell.source:
            released, solution = stub, cell.source
        released, _ = _cut(released, "HIDDEN TESTS", settings)
        released, scheme = _cut(released, "MARK SCHEME", settings)
        return cls(
            *(role, cell.kind, cell.id, cell.grade_id, cell.source, released, solution, scheme),
            flags=flags,
            attachments=cell.attachments,
        )

    @property
    def has_points(self) -> bool:
        return bool(self.flags.get("grade") or self.flags.get("task"))

    @property
    def points(self) -> float:
        return float(self.flags.get("points", 0))

    @property
    def is_autograded(self) -> bool:
        return self.role in (Role.CHECK, Role.TEST)

    @property
    def name(self) -> str:
        """The name under which its score is reported."""
        return self.grade_id.removeprefix(CHECK_PREFIX if self.role is Role.CHECK else "")


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: tuple[LessonCell, ...]
    kernelspec: dict[str, Any]

    @classmethod
    def load(cls, course: Course, name: str) -> "Lesson":
        path = course.source_notebook(name)
        try:
            return cls.parse(name, json.loads(path.read_bytes()), read_settings(course))
        except (FileNotFoundError, ValueError, KeyError) as error:
            raise CourseError(f"Cannot read {path} ({error}). Run `svm-course build`.") from error

    @classmethod
    def load_all(cls, course: Course) -> dict[str, "Lesson"]:
        built = [name for name in course.lessons() if course.source_notebook(name).is_file()]
        return {name: cls.load(course, name) for name in built}

    @classmethod
    def parse(
        cls, name: str, document: dict[str, Any], settings: Settings | None = None
    ) -> "Lesson":
        cells = tuple(LessonCell.parse(cell, settings or Settings()) for cell in document["cells"])
        for grade_id, count in Counter(cell.grade_id for cell in cells).items():
            if grade_id and count > 1:
                raise CourseError(f"{count} cells of lesson {name} have the id {grade_id!r}.")
        return cls(name, cells, document["metadata"].get("kernelspec", {}))

    def having(self, *roles: Role) -> list[LessonCell]:
        return [cell for cell in self.cells if cell.role in roles]

    def names_tested(self, cell: LessonCell) -> set[str]:
        if cell.role is Role.CHECK:
            return {cell.name}
        return {name for statement in statements(cell.source) for name in statement.reads}

    @cached_property
    def graded_ids(self) -> set[str]:
        return {cell.grade_id for cell in self.cells if cell.has_points}

    @cached_property
    def given_names(self) -> set[str]:
        """What the set-up provides."""
        given = (each for cell in self.having(Role.GIVEN) for each in statements(cell.source))
        return {name for each in given for name in each.binds} - self.answer_places.keys()

    @cached_property
    def cards(self) -> dict[str, str]:
        """By exercise or test, the key of the next score card's statement. Empty below the last."""
        cards, card = {}, ""
        for cell in reversed(self.cells):
            if cell.is_autograded:
                cards[cell.name] = card
            elif cell.kind == "code" and CARD in cell.source:
                shown = (each for each in statements(cell.source) if CARD in each.reads)
                card = next((each.key for each in shown if not each.is_definition), card)
        return cards

    @cached_property
    def digest(self) -> str:
        """Changes with the cells, and not with their outputs."""
        return hashlib.sha256(repr(self.cells).encode()).hexdigest()

    @cached_property
    def answer_places(self) -> dict[str, int]:
        """Each name that the student is to define, and the index of its cell."""
        return {
            name: index
            for index, cell in enumerate(self.cells)
            if cell.role is Role.ANSWER
            for statement in statements(cell.source)
            if not statement.is_import
            for name in statement.binds
        }

    @cached_property
    def line_places(self) -> dict[str, list[int]]:
        """Each line of the release, and the indices of the cells that have it."""
        return _places(lines_of(cell.released) for cell in self.cells)

    @cached_property
    def source_places(self) -> dict[str, list[int]]:
        return _places([cell.released.strip()] for cell in self.cells)

    @cached_property
    def statement_places(self) -> dict[str, list[int]]:
        return _places(
            [statement.key for statement in statements(cell.released)]
            if cell.kind == "code"
            else []
            for cell in self.cells
        )


def lines_of(source: str) -> list[str]:
    return [stripped for line in source.split("\n") if (stripped := line.strip())]


def _places(contents: Iterable[list[str]]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, items in enumerate(contents):
        for item in dict.fromkeys(items):
            places.setdefault(item, []).append(index)
    return places


def _cut(source: str, region: str, settings: Settings, stub: str = "") -> tuple[str, str]:
    """The text outside nbgrader's regions of one kind, and the text inside them."""
    begins, ends = settings.delimiters(region, "begin"), settings.delimiters(region, "end")
    if not any(mark in source for mark in begins):
        return source, ""
    outside: list[str] = []
    inside: list[str] = []
    current = outside
    for line in source.split("\n"):
        if any(mark in line for mark in begins):
            indent = line[: len(line) - len(line.lstrip())]
            outside += [indent + stub_line for stub_line in stub.splitlines()]
            current = inside
        elif any(mark in line for mark in ends):
            current = outside
        else:
            current.append(line)
    return "\n".join(outside), "\n".join(inside).strip()
