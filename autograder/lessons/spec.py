"""How an exercise is declared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from course_lib.checking.key import Case, Part
from course_lib.checking.rule import Prediction, Rule

__all__ = ["Case", "Exercise", "Memory", "Mistake", "Part", "prediction"]


@dataclass(frozen=True)
class Mistake:
    """A wrong variant of the reference, and what to tell a student who writes it.

    The variant is the reference with each of `edits` (old text: new text) made, or with `body`
    as its solution. An answer is taken to have made the mistake if it gives the variant's values,
    or fails in the same operation on the same shapes. Other code can do either, so `message` may
    claim only what that shows. Mistakes that edit one body are also known two at a time.
    """

    id: str
    message: str
    edits: dict[str, str] = field(default_factory=dict)
    body: str = ""
    # Other ways of making it that give other values: each is `edits` of the same body.
    forms: Sequence[dict[str, str]] = ()
    # In place of the variant's values, the evidence is a fault or conduct with this symptom.
    symptom: str = ""
    # Or it is that the answer works once an expression in `written` is replaced by `size(inputs)`.
    written: Sequence[str] = ()
    size: Callable[[dict[str, Any]], int] | None = None
    # Two rare mistakes are not recorded together, which keeps a long list quick to record.
    rare: bool = False

    @property
    def each_form(self) -> list["Mistake"]:
        return [replace(self, edits=edits, forms=()) for edits in (self.edits, *self.forms)]


@dataclass(frozen=True)
class Memory:
    """The largest call that a lesson's experiments make, and the memory that it promises.

    `shapes` are the array arguments and `others` the rest, all in the function's order. The check
    tries fewer rows of the first array, and goes by how the answer's memory grows with them.
    """

    shapes: dict[str, tuple[int, ...]]
    gigabytes: float
    advice: str
    others: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Exercise:
    reference: Callable[..., Any]
    # The heading of the lesson's section to reread.
    section: str
    # Called with a public generator for the visible cases, and a secret one for the hidden.
    cases: Callable[[np.random.Generator], Iterable[Case]]
    parts: Sequence[Part]
    hints: Sequence[str]
    mistakes: Sequence[Mistake]
    # What reports call the returned values. They are the aspects, unless a rule makes others.
    returns: Sequence[str] = ("result",)
    rule: type[Rule] = Rule
    # Given for an answer that may not loop over samples: the inputs for n of them.
    growth: Callable[[np.random.Generator, int], dict[str, Any]] | None = None
    # Packages that the answer may not call, besides this lesson's and later references.
    forbidden: Sequence[str] = ()
    # Relative to the largest expected entry, or to 1 if that is larger.
    tolerance: float = 1e-5
    # CPU time for all the visible cases together.
    seconds: float = 3.0
    memory: Memory | None = None
    # Calls of earlier exercises that right answers make and the reference does not, as statements
    # in the function's parameters. An answer is excused a wrong helper only on recorded calls.
    other_calls: Sequence[str] = ()
    # A challenge stands apart on the score card, and has no points until its cell is given some.
    challenge: bool = False

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def is_prediction(self) -> bool:
        return issubclass(self.rule, Prediction)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


def prediction(
    reference: Callable[[], Any], section: str, hints: Sequence[str], mistakes: Sequence[Mistake]
) -> Exercise:
    """A predict-before-you-run question, worth one point."""
    return Exercise(
        reference,
        section,
        cases=lambda rng: [Case("", {})],
        parts=[Part("the prediction", 1, ["prediction"])],
        hints=hints,
        mistakes=mistakes,
        returns=["prediction"],
        rule=Prediction,
    )
