"""Which lesson a notebook is, judged by what is in it."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from autograder.course import Course
from autograder.notebooks.lesson import Lesson, Role, lines_of
from autograder.notebooks.notebook import Notebook

FUNCTION = re.compile(r"def +(\w+)")
SHORTEST_TELLING_LINE = 25
# An exercise's name is evidence enough. Without one it takes this many of the lesson's lines.
ENOUGH = 10


class Recogniser:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._owners: dict[str, list[str]] = {}
        self._names: set[str] = set()
        for lesson in lessons:
            names = {cell.grade_id for cell in lesson.having(Role.ANSWER, Role.CHECK, Role.WRITTEN)}
            lines = {line for line in lesson.line_places if len(line) >= SHORTEST_TELLING_LINE}
            self._names |= names
            for sign in names | lines:
                self._owners.setdefault(sign, []).append(lesson.name)

    @classmethod
    def of(cls, course: Course) -> "Recogniser":
        return cls(Lesson.load_all(course).values())

    def digest(self) -> str:
        """Changes whenever a notebook might be recognised differently."""
        return hashlib.sha256(repr(sorted(self._owners.items())).encode()).hexdigest()[:16]

    def lesson_of(self, notebook: Notebook, expected: str | None = None) -> str | None:
        """None if it is like no lesson, or much like two of which neither is `expected`."""
        signs = {cell.grade_id for cell in notebook}
        for cell in notebook:
            signs.update(lines_of(cell.source), FUNCTION.findall(cell.source))
        evidence: Counter[str] = Counter()
        for sign in signs & self._owners.keys():
            if sign in self._names:
                evidence.update(dict.fromkeys(self._owners[sign], ENOUGH))
            elif len(self._owners[sign]) == 1:
                evidence.update(self._owners[sign])
        most = max(evidence.values(), default=0)
        likely = [name for name, amount in evidence.items() if amount >= max(ENOUGH, most / 2)]
        if len(likely) == 1:
            return likely[0]
        return expected if expected in likely else None
