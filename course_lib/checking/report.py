"""The outcome of a check, as plain data, as text and as HTML."""

import zlib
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
    crashed: bool = False
    inputs: dict[str, Any] = field(default_factory=dict)
    printed: str = ""

    @property
    def title(self) -> str:
        if not self.description:
            return ""
        kind = "A hidden case that fails" if self.hidden else "A small case that fails"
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
    # Those of the messages that hold even if a helper is wrong.
    certain: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    # The lesson's earlier exercises that the answer calls, and those of them that are still wrong.
    uses: list[str] = field(default_factory=list)
    waits_for: list[str] = field(default_factory=list)
    # Whether points were lost that may be a wrong helper's doing alone.
    undecided: bool = False
    shown: bool = field(default=False, compare=False)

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
        return {
            "name": self.name,
            "state": self.state,
            "score": self.score,
            "max_score": self.max_score,
            "challenge": self.challenge,
            "section": self.section,
            "mistakes": list(self.mistakes),
            "waits_for": list(self.waits_for),
            "headline": self.headline,
            "sentences": self._diagnosis(),
            "examples": [
                {
                    "title": example.title,
                    "hidden": example.hidden,
                    "faults": [
                        {"text": f.text, "entries": _entries(f), "fingerprint": _fingerprint(f)}
                        for f in example.faults
                    ],
                }
                for example in self._examples()
            ],
        }

    def text(self) -> str:
        self.shown = True
        lines = [self.headline, *self._diagnosis()]
        for example in self._examples():
            lines.append(example.title)
            for fault in example.faults:
                lines += [fault.text, *(f"  {entry}" for entry in _entries(fault))]
        return "\n".join(filter(None, lines))

    def html(self) -> str:
        self.shown = True
        body = [display.paragraph(text) for text in self._diagnosis()]
        for example in self._examples():
            body.append(display.paragraph(example.title))
            body.append(display.row(display.value(*item) for item in example.inputs.items()))
            body += map(_fault_html, example.faults)
            if example.printed:
                body.append(f"<p>Your function printed:</p><pre>{escape(example.printed)}</pre>")
        if self.state == WRONG and self.hint_count and not self.waits_for:
            advice = f'Reread “{self.section}”, or run `hint("{self.name}")` in a new cell.'
            body.append(display.paragraph(advice))
        return display.box(f"{MARKS[self.state]} {self.headline}", body, TONES[self.state])

    def _diagnosis(self) -> list[str]:
        right = [name for name, passed in self.parts.items() if passed]
        wrong = [name for name, passed in self.parts.items() if not passed]
        summary = f"Right: {'; '.join(right)}. Not yet: {'; '.join(wrong)}."
        return [summary, *self.messages] if right and wrong else self.messages

    def _examples(self) -> list[Example]:
        # A prediction has no case to show, so a named mistake says all that there is to say.
        return [example for example in self.examples if example.description or not self.mistakes]

    def _repr_html_(self) -> str:
        return self.html()

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        # nbgrader reads a test cell's plain result as its score, if that is a bare number.
        return repr(float(self.score))


def _entries(fault: Fault) -> list[str]:
    if fault.wrong_entries is None or fault.got is None or fault.expected is None:
        return []
    positions = [tuple(index) for index in np.argwhere(fault.wrong_entries).tolist() if index]
    got, expected = fault.got + 0.0, fault.expected + 0.0  # no negative zeros
    return [f"at {list(i)}: yours {got[i]:.6g}, expected {expected[i]:.6g}" for i in positions[:3]]


def _fault_html(fault: Fault) -> str:
    if fault.got is None or fault.expected is None or fault.got.ndim == 0:
        return display.paragraph(fault.text)
    # A difference of 1e-17 is rounding, and would only distract. Inputs are shown as they are.
    yours = display.value("yours", fault.got.round(12), fault.wrong_entries)
    expected = display.value("expected", fault.expected.round(12), fault.wrong_entries)
    return display.paragraph(fault.text) + display.row([yours, expected])


def _fingerprint(fault: Fault) -> int | None:
    """Equal for equal wrong numbers. Small whole ones, and nan, come about in too many ways."""
    got = fault.got
    if got is None or not np.isfinite(got).all() or (got == got.round().clip(-9, 9)).all():
        return None
    return zlib.crc32(" ".join(f"{entry:.5g}" for entry in got.ravel()[:200].round(9) + 0).encode())
