"""What is listed: who, why, and the texts to set side by side."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Comparison:
    name: str
    left: str
    right: str
    is_code: bool
    remark: str = ""


@dataclass(frozen=True)
class Finding:
    """The texts are the first one's and the second's. Any others have matching work too."""

    people: list[str]
    comparisons: list[Comparison]


@dataclass(frozen=True)
class Findings:
    lesson: str
    compared: int
    published: list[Finding] = field(default_factory=list)
    written: list[Finding] = field(default_factory=list)
    code: list[Finding] = field(default_factory=list)
    wrong: list[Finding] = field(default_factory=list)
