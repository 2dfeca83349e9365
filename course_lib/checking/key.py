"""A key: all that is needed to check one exercise, with no code of the answer in it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from course_lib.checking import plain


@dataclass
class Case:
    """One call. `inputs` are in the order of the function's parameters.

    `accept` widens what counts as right for an aspect: see `compare.span` and `compare.one_of`.
    `facts` are for a rule's judging, and never travel with the inputs.
    """

    description: str
    inputs: dict[str, Any]
    accept: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    expected: dict[str, Any] = field(default_factory=dict)
    hidden: bool = False


@dataclass
class Part:
    """Points that are earned when all of `aspects` are right in every case."""

    name: str
    points: float
    aspects: list[str]


@dataclass
class KnownMistake:
    """A sentence for the student, and how to recognise the mistake that it explains."""

    id: str
    message: str
    symptom: str = ""
    error: str = ""
    failing_cases: list[int] = field(default_factory=list)
    # For each aspect that the mistake spoils, its value in every case; None where it raises.
    outputs: dict[str, list[Any]] = field(default_factory=dict)


@dataclass
class Key:
    name: str
    lesson: str
    position: int
    section: str
    rule: str
    returns: list[str]
    tolerance: float
    seconds: float
    forbidden: list[str]
    growth: list[dict[str, Any]]
    parts: list[Part]
    hints: list[str]
    cases: list[Case]
    mistakes: list[KnownMistake]
    # What the exercise counts for in its lesson. The parts share it in proportion to their own.
    points: float
    challenge: bool

    @property
    def max_score(self) -> float:
        return float(self.points)

    def task(self) -> dict[str, Any]:
        """What `observe` needs. It holds no expected value, so student code may see it."""
        return {
            "name": self.name,
            "rule": self.rule,
            "returns": self.returns,
            "seconds": self.seconds,
            "forbidden": self.forbidden,
            "growth": self.growth,
            "inputs": [case.inputs for case in self.cases],
        }

    def dumps(self) -> str:
        return plain.dumps(asdict(self), indent=1) + "\n"

    @classmethod
    def loads(cls, text: str) -> "Key":
        fields = plain.loads(text)
        for name, kind in (("parts", Part), ("cases", Case), ("mistakes", KnownMistake)):
            fields[name] = [kind(**item) for item in fields[name]]
        return cls(**fields)
