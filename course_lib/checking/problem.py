"""One by-hand problem with its numbers filled in, and what a typed answer to it amounts to."""

from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from course_lib.checking.typed import read_answer

Value = float | str | list[float]


@dataclass(frozen=True)
class Verdict:
    """`understood` is false where the answer has the wrong form, and so was not judged."""

    text: str
    right: bool = False
    understood: bool = True


@dataclass(frozen=True)
class SetProblem:
    """Its texts are Markdown. It holds numbers and sentences, and no code."""

    kind: str
    title: str
    question: str
    answer: Value
    shown_answer: str
    working: str
    # A wrong answer, and the sentence that explains it.
    mistakes: list[tuple[Value, str]]
    choices: list[str] = field(default_factory=list)

    def judge(self, typed: Any) -> Verdict:
        value = self._read(typed)
        if value is None:
            return Verdict(f"This one takes {self.form}.", understood=False)
        if alike(value, self.answer):
            return Verdict("That is right.", right=True)
        for mistaken, sentence in self.mistakes:
            if alike(value, mistaken):
                return Verdict(sentence)
        if isinstance(value, list) and isinstance(self.answer, list):
            pairs = enumerate(zip(value, self.answer, strict=False), 1)
            wrong = [str(place) for place, pair in pairs if not alike(*pair)]
            if 0 < len(wrong) < len(value) == len(self.answer):
                return Verdict(f"It differs from the answer in entry {' and '.join(wrong)}.")
        return Verdict("It is not what any of the usual mistakes gives. Compare your steps below.")

    @property
    def form(self) -> str:
        if self.choices:
            return f'a letter from "a" to "{ascii_lowercase[len(self.choices) - 1]}"'
        if isinstance(self.answer, list):
            return 'several numbers separated by commas, as in "2, -1/4"'
        return 'one number, such as "-5", "0.25" or "1/8"'

    def _read(self, typed: Any) -> Value | None:
        if isinstance(self.answer, list) and isinstance(typed, str) and ";" not in typed:
            # Here "3,4" is a pair, and so is "3 4".
            typed = typed.strip("()[] ")
            typed = typed.replace(",", "; ") if "," in typed else "; ".join(typed.split())
        value = read_answer(typed)
        if self.choices:
            letters = dict(zip(ascii_lowercase, self.choices, strict=False))
            if len(words := str(value)) <= 1:
                return letters.get(words)
            fitting = [choice for choice in self.choices if words in choice]
            return fitting[0] if len(fitting) == 1 else None
        if not isinstance(self.answer, list):
            return value if isinstance(value, float) else None
        entries = value if isinstance(value, tuple) else ()
        numbers = [entry for entry in entries if isinstance(entry, float)]
        return numbers if numbers and len(numbers) == len(entries) else None


def alike(value: Value, target: Value, slack: float = 1) -> bool:
    """Equal but for rounding to two decimals, or to two digits for a small number."""
    if isinstance(value, list) and isinstance(target, list):
        pairs = zip(value, target, strict=False)
        return len(value) == len(target) and all(alike(*pair, slack) for pair in pairs)
    if isinstance(value, float) and isinstance(target, float):
        return abs(value - target) <= slack * min(0.005, 0.05 * abs(target)) + 1e-9
    return value == target
