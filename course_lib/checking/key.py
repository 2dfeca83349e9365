"""A key: all that is needed to check one exercise, with no code of the answer in it."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from course_lib.checking import plain

# Hidden cases are there to catch an answer that only fits the visible ones, and such an answer is
# far off. They get more room and time, so that one near a limit has one verdict under every secret.
HIDDEN_SLACK, LOOSEST_TOLERANCE, HIDDEN_TIME = 100, 0.05, 2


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
    """A sentence for the student. Without a `symptom`, variants or `sizes` are its evidence."""

    id: str
    message: str
    symptom: str = ""


@dataclass
class Variant:
    """What the reference did on the visible cases, with one mistake in it or with two."""

    mistakes: list[str]
    # For each aspect that it spoils, a `fingerprint` in each case; nan where a case tells nothing.
    outputs: dict[str, np.ndarray]
    # If it ever raises: for each case, the `signature` of the operation that failed, or "".
    crashes: list[str] = field(default_factory=list)


@dataclass
class Key:
    name: str
    lesson: str
    position: int
    section: str
    signature: str
    rule: str
    returns: list[str]
    tolerance: float
    seconds: float
    forbidden: list[str]
    growth: list[dict[str, Any]]
    parts: list[Part]
    hints: list[str]
    cases: list[Case]
    # What the exercise counts for in its lesson. The parts share it in proportion to their own.
    points: float
    challenge: bool
    mistakes: list[KnownMistake] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    # A digest of the code that the results were made from.
    variants_of: str = ""
    # By mistake: expressions that may stand in for a size, and that size in each visible case.
    sizes: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The fields of `spec.Memory`, if an experiment calls the answer on large arrays.
    memory: dict[str, Any] = field(default_factory=dict)
    # The lesson's earlier exercises, and the calls of them that right answers make.
    helpers: list[str] = field(default_factory=list)
    helper_calls: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def parameters(self) -> list[str]:
        return re.findall(r"(?:^\(|, )([^\W\d]\w*)(?=[=,)])", self.signature)

    @property
    def visible(self) -> int:
        """How many cases are visible. They come first."""
        return sum(not case.hidden for case in self.cases)

    def tolerance_in(self, case: Case) -> float:
        loose = min(HIDDEN_SLACK * self.tolerance, LOOSEST_TOLERANCE)
        return max(self.tolerance, loose) if case.hidden else self.tolerance

    def task(self) -> dict[str, Any]:
        """What `observe` needs. It holds no expected value, so student code may see it."""
        hidden_seconds = HIDDEN_TIME * self.seconds * (self.visible < len(self.cases))
        return {
            "name": self.name,
            "parameters": self.parameters,
            "rule": self.rule,
            "returns": self.returns,
            "seconds": self.seconds + hidden_seconds,
            "hidden_seconds": hidden_seconds,
            "forbidden": self.forbidden,
            "growth": self.growth,
            "memory": self.memory,
            "sizes": self.sizes,
            "helpers": self.helpers,
            "inputs": [case.inputs for case in self.cases],
            "visible": self.visible,
        }

    def dumps(self) -> str:
        """One line for each field, case, mistake and variant."""

        def lines(value: Any) -> str:
            if isinstance(value, list) and value and isinstance(value[0], dict):
                return "[\n  " + ",\n  ".join(map(plain.dumps, value)) + "\n ]"
            return plain.dumps(value)

        fields = (f' "{name}": {lines(value)}' for name, value in asdict(self).items())
        return "{\n" + ",\n".join(fields) + "\n}\n"

    @classmethod
    def loads(cls, text: str) -> "Key":
        fields = plain.loads(text)
        kinds = {"parts": Part, "cases": Case, "mistakes": KnownMistake, "variants": Variant}
        for name, kind in kinds.items():
            fields[name] = [kind(**item) for item in fields[name]]
        return cls(**fields)
