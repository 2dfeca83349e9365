"""Answers as students write them. A lesson's gallery.py holds one `gallery` of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Answer = Callable[..., Any]


@dataclass(frozen=True)
class Entry:
    exercise: str
    function: Answer
    right: bool
    mistakes: tuple[str, ...] = ()
    score: float | None = None


@dataclass
class Gallery:
    entries: list[Entry] = field(default_factory=list)

    def right(self, exercise: str) -> Callable[[Answer], Answer]:
        """Marks an answer that must earn full marks."""
        return self._adder(exercise, True)

    def wrong(
        self, exercise: str, *mistakes: str, score: float | None = None
    ) -> Callable[[Answer], Answer]:
        """Marks an answer that must lose points, and be told of `mistakes` if any are given."""
        return self._adder(exercise, False, mistakes, score)

    def _adder(self, exercise: str, *expectations: Any) -> Callable[[Answer], Answer]:
        def add(function: Answer) -> Answer:
            self.entries.append(Entry(exercise, function, *expectations))
            return function

        return add
