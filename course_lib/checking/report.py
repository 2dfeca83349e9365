"""The outcome of a check, as text and as HTML."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from course_lib import display
from course_lib.checking.compare import Fault

NOT_ATTEMPTED, WRONG, RIGHT = "not attempted", "wrong", "right"
TONES = {NOT_ATTEMPTED: display.NEUTRAL, WRONG: display.WARNING, RIGHT: display.GOOD}
MARKS = {NOT_ATTEMPTED: "○", WRONG: "✗", RIGHT: "✓"}


@dataclass
class Example:
    """A failing case. A hidden one has a description, but no inputs or values."""

    description: str
    hidden: bool
    faults: list[Fault]
    inputs: dict[str, Any] = field(default_factory=dict)
    printed: str = ""

    @property
    def title(self) -> str:
        if not self.description:
            return ""
        kind = "A hidden case that fails" if self.hidden else "The smallest case that fails"
        return f"{kind}: {self.description}."


@dataclass(repr=False)
class Report:
    name: str
    max_score: float
    section: str
    challenge: bool = False
    hint_count: int = 0
    # How much of the exercise was earned, from 0 to 1. It tells right from wrong at 0 points too.
    share: float = 0.0
    attempted: bool = True
    parts: dict[str, bool] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    example: Example | None = None

    @property
    def score(self) -> float:
        return self.max_score if self.share == 1 else round(self.share * self.max_score, 2)

    @property
    def state(self) -> str:
        if not self.attempted:
            return NOT_ATTEMPTED
        return RIGHT if self.share == 1 else WRONG

    @property
    def headline(self) -> str:
        if not self.attempted:
            return f"{self.name}: not attempted yet."
        if not self.max_score:
            return f"{self.name}: {'right' if self.state == RIGHT else 'not right yet'}."
        unit = "point" if self.max_score == 1 else "points"
        return f"{self.name}: {self.score:g} of {self.max_score:g} {unit}."

    def data(self) -> dict[str, Any]:
        """All that `text` says, as JSON's own types. Words between backticks are code."""
        examples = [self.example] if self.example and self._faults() else []
        return {
            "name": self.name,
            "state": self.state,
            "score": self.score,
            "max_score": self.max_score,
            "challenge": self.challenge,
            "section": self.section,
            "mistakes": list(self.mistakes),
            "waits_for": [],
            "headline": self.headline,
            "sentences": self._diagnosis(),
            "examples": [
                {
                    "title": example.title,
                    "hidden": example.hidden,
                    "faults": [
                        {
                            "text": fault.text,
                            "entries": [e.strip() for e in _wrong_positions(fault)],
                        }
                        for fault in example.faults
                        if fault.text
                    ],
                }
                for example in examples
            ],
        }

    def text(self) -> str:
        lines = [self.headline, *self._diagnosis()]
        if self.example and self.example.title:
            lines.append(self.example.title)
        for fault in self._faults():
            lines += [fault.text, *_wrong_positions(fault)]
        return "\n".join(filter(None, lines))

    def html(self) -> str:
        body = [display.paragraph(text) for text in self._diagnosis()]
        if self.example and self.example.title:
            body.append(display.paragraph(self.example.title))
            body.append(display.row(display.value(*item) for item in self.example.inputs.items()))
        body += [_fault_html(fault) for fault in self._faults()]
        if self.example and self.example.printed:
            body.append(f"<p>Your function printed:</p><pre>{escape(self.example.printed)}</pre>")
        if self.state == WRONG and self.hint_count:
            advice = f'Reread “{self.section}”, or run `hint("{self.name}")` in a new cell.'
            body.append(display.paragraph(advice))
        return display.box(f"{MARKS[self.state]} {self.headline}", body, TONES[self.state])

    def _diagnosis(self) -> list[str]:
        right = [name for name, passed in self.parts.items() if passed]
        wrong = [name for name, passed in self.parts.items() if not passed]
        summary = f"Right: {', '.join(right)}. Not yet: {', '.join(wrong)}."
        return [summary, *self.messages] if right and wrong else self.messages

    def _faults(self) -> list[Fault]:
        # A prediction has no case to show, so a named mistake says all that there is to say.
        if not self.example or (self.mistakes and not self.example.description):
            return []
        return self.example.faults

    def _repr_html_(self) -> str:
        return self.html()

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        # nbgrader reads a test cell's plain result as its score, if that is a bare number.
        return repr(float(self.score))


def _wrong_positions(fault: Fault) -> list[str]:
    if fault.wrong_entries is None or fault.got is None or fault.expected is None:
        return []
    positions = [tuple(index) for index in np.argwhere(fault.wrong_entries).tolist() if index]
    return [
        f"  at {list(index)}: yours {fault.got[index]:.6g}, expected {fault.expected[index]:.6g}"
        for index in positions[:3]
    ]


def _fault_html(fault: Fault) -> str:
    if fault.got is None or fault.got.ndim == 0:
        return display.paragraph(fault.text)
    yours = display.value("yours", fault.got, fault.wrong_entries)
    expected = display.value("expected", fault.expected, fault.wrong_entries)
    return display.paragraph(fault.text) + display.row([yours, expected])
