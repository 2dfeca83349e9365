"""How an exercise is declared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.checking.key import Case, Part
from course_lib.checking.rule import Prediction, Rule

__all__ = ["Case", "Exercise", "Mistake", "Part", "prediction"]


@dataclass(frozen=True)
class Mistake:
    """A wrong variant of the reference, and what to tell a student who writes it.

    The variant is the reference with each of `edits` (old text: new text) made, or with `body`
    as its solution. An answer is taken to have made the mistake if it gives the variant's
    outputs. Where those vary from student to student, set one of these instead:

    - `symptom`: a fault of the exercise's rule has this symptom, or it is one in `judge`.
    - `error`: the answer raises an error whose "Type: message" holds this text.
    - `by_cases`: the answer fails exactly the cases that the variant fails.
    """

    id: str
    message: str
    edits: dict[str, str] = field(default_factory=dict)
    body: str = ""
    symptom: str = ""
    error: str = ""
    by_cases: bool = False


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
    # CPU time for all the cases together.
    seconds: float = 3.0
    # A challenge stands apart on the score card, and has no points until its cell is given some.
    challenge: bool = False

    @property
    def name(self) -> str:
        return self.reference.__name__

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
