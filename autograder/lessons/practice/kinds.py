"""What a generator makes, and how a sound problem is drawn from it.

A generator is a function of `Dice` that returns a `Problem`. The first line of its docstring is
the problem's title. It is called again until its numbers tell all its mistakes apart.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from string import ascii_lowercase
from typing import Any, TypeVar

import numpy as np

from autograder.errors import CourseError
from autograder.lessons.practice.tex import tex
from course_lib.checking.problem import SetProblem, Value, alike

T = TypeVar("T")
MOST_DRAWS = 5000


class Dice:
    """Exact random numbers. Of Python's methods, only `random` is the same in every version."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def number(self, low: int, high: int, zero: bool = True) -> Any:
        """A whole number from `low` to `high`, as a fraction, so that dividing it stays exact.

        It is typed as Any because NumPy takes a `Fraction`, and its type hints do not.
        """
        return Fraction(self.pick([n for n in range(low, high + 1) if n or zero]))

    def array(self, low: int, high: int, *shape: int, zero: bool = True) -> np.ndarray:
        numbers = [self.number(low, high, zero) for _ in range(int(np.prod(shape)))]
        return np.array(numbers, object).reshape(shape)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda item: self._random())

    def whole_length(self) -> tuple[np.ndarray, Fraction]:
        """A vector in the plane, and its length, which is a whole number."""
        *sides, length = self.pick([(3, 4, 5), (6, 8, 10), (5, 12, 13)])
        signed = [Fraction(side * self.pick((-1, 1))) for side in self.shuffled(sides)]
        return np.array(signed, object), Fraction(length)


@dataclass(frozen=True)
class Problem:
    question: str
    # A number, a vector, or one of the `choices`.
    answer: Any
    # The paragraphs of the worked solution.
    working: list[str]
    # What each mistake gives. A key completes the sentence "That is what comes out if ...".
    mistakes: dict[str, Any] = field(default_factory=dict)
    # For a question with options: each option, and what to tell someone who wrongly picks it.
    choices: dict[str, str] = field(default_factory=dict)
    # The numbers in the question, by which a test can work the answer out another way.
    given: dict[str, Any] = field(default_factory=dict)


Kind = Callable[[Dice], Problem]


class _Unsuitable(Exception):
    pass


def require(condition: Any) -> None:
    """Throws the numbers again unless they meet the condition."""
    if not condition:
        raise _Unsuitable


def draw(kind: Kind, seed: str) -> Problem:
    """A problem whose answer and mistakes all differ, by more than a student may round."""
    dice = Dice(f"{seed}/{kind.__name__}")
    for _ in range(MOST_DRAWS):
        try:
            problem = kind(dice)
        except _Unsuitable:
            continue
        values = map(plain_value, [problem.answer, *problem.mistakes.values()])
        if not any(alike(one, other, slack=3) for one, other in combinations(values, 2)):
            return problem
    raise CourseError(
        f"In {MOST_DRAWS:,} tries, the practice problem `{kind.__name__}` found no numbers that "
        "meet its requirements and give each of its mistakes a value of its own."
    )


def set_problem(kind: Kind, seed: str) -> SetProblem:
    problem = draw(kind, seed)
    question = problem.question
    mistakes = [
        (plain_value(value), f"That is what comes out if {clause}")
        for clause, value in problem.mistakes.items()
    ]
    if problem.choices:
        labels = {c: f"({k}) {c}" for k, c in zip(ascii_lowercase, problem.choices, strict=False)}
        question += "\n\n" + ", ".join(labels.values())
        mistakes += [(c, why) for c, why in problem.choices.items() if c != problem.answer]
    return SetProblem(
        kind=kind.__name__,
        title=(kind.__doc__ or kind.__name__).partition("\n")[0].rstrip("."),
        question=question,
        answer=plain_value(problem.answer),
        shown_answer=labels[problem.answer] if problem.choices else f"${tex(problem.answer)}$",
        working="\n\n".join(problem.working),
        mistakes=mistakes,
        choices=list(problem.choices),
    )


def plain_value(value: Any) -> Value:
    if isinstance(value, str):
        return value
    return [float(entry) for entry in value] if np.ndim(value) else float(value)
