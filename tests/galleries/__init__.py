"""Answers as students write them, one module per lesson, each with a `gallery`."""

import inspect
from dataclasses import dataclass, field
from importlib import import_module

from autograder.course import lesson_slug


@dataclass(frozen=True)
class Entry:
    exercise: str
    function: object
    right: bool
    mistakes: tuple = ()
    score: float | None = None


@dataclass
class Gallery:
    entries: list = field(default_factory=list)

    def right(self, exercise):
        """Marks an answer that must earn full marks."""
        return self._adder(exercise, True)

    def wrong(self, exercise, *mistakes, score=None):
        """Marks an answer that must lose points, and be told of `mistakes` if any are given."""
        return self._adder(exercise, False, mistakes, score)

    def _adder(self, exercise, *expectations):
        def add(function):
            assert inspect.isfunction(function)
            self.entries.append(Entry(exercise, function, *expectations))
            return function

        return add


def gallery_of(lesson):
    return import_module(f"{__name__}.{lesson_slug(lesson)}").gallery
