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
NEARLY = 0.9


class Recogniser:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._owners: dict[str, list[str]] = {}
        self._names: set[str] = set()
        self._sizes: dict[str, int] = {}
        for lesson in lessons:
            names = {cell.grade_id for cell in lesson.having(Role.ANSWER, Role.CHECK, Role.WRITTEN)}
            lines = {line for line in lesson.line_places if len(line) >= SHORTEST_TELLING_LINE}
            self._names |= names
            self._sizes[lesson.name] = ENOUGH * len(names) + len(lines)
            for sign in names | lines:
                self._owners.setdefault(sign, []).append(lesson.name)

    @classmethod
    def of(cls, course: Course) -> "Recogniser":
        return cls(Lesson.load_all(course).values())

    def digest(self) -> str:
        """Changes whenever a notebook might be recognised differently."""
        return hashlib.sha256(repr((NEARLY, sorted(self._owners.items()))).encode()).hexdigest()[
            :16
        ]

    def lesson_of(self, notebook: Notebook, expected: str | None = None) -> str | None:
        """None if it is like no lesson, or much like two of which neither is `expected`.

        An assignment made of several lessons has all that they have. What tells them apart is
        how much of each the notebook lacks.
        """
        signs = {cell.grade_id for cell in notebook}
        for cell in notebook:
            signs.update(lines_of(cell.source), FUNCTION.findall(cell.source))
        evidence: Counter[str] = Counter()
        known = 0
        for sign in signs & self._owners.keys():
            weight = ENOUGH if sign in self._names else 1
            evidence.update(dict.fromkeys(self._owners[sign], weight))
            known += weight
        enough = max(ENOUGH, max(evidence.values(), default=0) / 2)
        overlap = {
            name: amount / (known + self._sizes[name] - amount)
            for name, amount in evidence.items()
            if amount >= enough
        }
        if not overlap:
            return None
        best, *others = sorted(overlap, key=overlap.__getitem__, reverse=True)
        is_clear = not others or (
            evidence[best] >= NEARLY * known and overlap[best] > overlap[others[0]]
        )
        if expected in overlap:
            is_whole = 2 * evidence[best] >= self._sizes[best]
            is_refuted = is_clear and is_whole and overlap[expected] < NEARLY * overlap[best]
            return best if is_refuted else expected
        return best if is_clear else None
