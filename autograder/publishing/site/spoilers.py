"""Decides what a reader sees of a lesson: what is shown, what is folded, and what is left out.

All text is the release's. Only outputs come from the solution, and any that could be an answer
stays behind.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

from autograder.lessons.cells import GIVEN_PREFIX
from autograder.notebooks.statements import statements

Cell = dict[str, Any]

# Their outputs would tell how the solution fared, or how to write it.
_CHECKING = frozenset({"check", "hidden_check", "hint", "score_card", "solution"})
_ONLY_CHECKS = re.compile(
    r"(\s*((check|score_card)\(.*\)|from course_lib\.checking import .*))*\s*"
)
_HEADING = re.compile(r"(?s:```.*?```)|^(?P<heading> {0,3}#{1,6} )", re.MULTILINE)
_ASKS = re.compile(
    r"^#+ +(predict(?! the (class|label))|guess|(make )?(a|your) (prediction|guess))\b"
    r"|(^|[.!?] +)[*_]*(predict|guess|prediction:)(?!\w)"
    r"|\bbefore (you run|running)\b|\bbefore you [^.\n]{1,40}\b(decide|guess|predict)\b"
    r"|\bwhat do you (expect|think|predict)\b",
    re.IGNORECASE | re.MULTILINE,
)
_REVEALS = re.compile(r".*\b(answer|outcome|results?|reveal|what happen(s|ed)|you right)\b", re.I)
_MOVES = re.compile(r"\b(explore|play)(_\w+)?\(")
_SHORTEST_SECRET = 12  # Characters. Shorter lines, such as `else:`, turn up by chance.


@dataclass(frozen=True)
class Block:
    kind: Literal["prose", "code", "exercise", "given", "outputs", "withheld"]
    text: str = ""  # For outputs, the code that made them.
    outputs: Sequence[Cell] = ()
    attachments: dict[str, Any] = field(default_factory=dict)
    fold: Literal["", "prediction", "challenge"] = ""
    # Whether a prediction is asked for here, and whether these outputs use one.
    asks: bool = False
    tells: bool = False

    @property
    def moves(self) -> bool:
        """Whether this is the still picture of a widget."""
        return self.kind == "outputs" and bool(_MOVES.search(self.text))


def readable(source: Sequence[Cell], release: Sequence[Cell], challenges: set[str]) -> list[Block]:
    return list(_folded(list(_blocks(source, release, challenges))))


def _blocks(
    source: Sequence[Cell], release: Sequence[Cell], challenges: set[str]
) -> Iterator[Block]:
    secrets = _secret_lines(source, release)
    # The names that hold each kind of answer.
    stated: set[str] = set()
    predicted: set[str] = set()
    derived = set(challenges)
    asked = False
    for solved, cell in zip(source, release, strict=True):
        text, label = cell["source"], cell["metadata"].get("nbgrader", {})
        name, is_answer = label.get("grade_id", ""), label.get("solution")
        if cell["cell_type"] != "code":
            if cell["cell_type"] == "markdown" and not is_answer:
                for part in _sections(text):
                    asked = bool(_ASKS.search(part))
                    yield Block("prose", part, attachments=cell.get("attachments", {}), asks=asked)
        elif name.startswith(GIVEN_PREFIX):
            yield Block("given", name.removeprefix(GIVEN_PREFIX))
        elif is_answer:
            values = _values_in(solved["source"])
            predicts = name.startswith("prediction") or (asked and bool(values))
            (predicted if predicts else stated).update(values)
            yield Block("exercise", text, asks=predicts)
            asked = False
        elif not _ONLY_CHECKS.fullmatch(text):
            yield Block("code", text)
            asked = False
            states, derives = _uses(text, stated), _uses(text, derived)
            tells = not predicted.isdisjoint(re.findall(r"\w+", text))
            outputs = [out for out in solved.get("outputs", []) if _is_result(out)]
            if not outputs or any(_CHECKING & one.reads for one in statements(text)):
                continue
            if states or solved["source"].strip() != text.strip() or _quotes(outputs, secrets):
                outputs = []
            elif derives:
                outputs = [out for out in outputs if "image/png" in out.get("data", {})]
            fold: Literal["", "challenge"] = "challenge" if derives and outputs else ""
            yield Block("outputs" if outputs else "withheld", text, outputs, fold=fold, tells=tells)


def _folded(blocks: list[Block]) -> Iterator[Block]:
    """A fold holds an outcome and the prose about it, up to the next heading or code.

    A prediction is "asked", then "made" (by an answer, or at a widget), then come its "outcome",
    and the prose by which it is "explained".
    """
    state = "open"
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_heading = block.kind == "prose" and bool(re.match(r" {0,3}#{1,6} ", block.text))
        if block.asks:
            state = "made" if block.kind == "exercise" else "asked"
        elif is_heading and state != "open" and _REVEALS.match(block.text):
            state = "outcome"
        elif is_heading or block.kind == "exercise":
            state = "open"
        elif block.moves and state == "asked":
            state = "made"  # Its still picture is only the start.
        elif block.kind in ("outputs", "withheld"):
            state = "outcome" if block.tells or state != "open" else "open"
        elif block.kind == "prose":
            state = {"made": "outcome", "outcome": "explained"}.get(state, state)
        elif state == "explained" and not (following and following.tells):
            state = "open"
        yield replace(block, fold="prediction") if state in ("outcome", "explained") else block


def _sections(text: str) -> list[str]:
    """Cut at each heading, and before a paragraph that asks for a prediction."""
    starts = [found.start() for found in _HEADING.finditer(text) if found["heading"]]
    if "```" not in text:
        starts += (text.rfind("\n\n", 0, found.end()) + 1 for found in _ASKS.finditer(text))
    parts = (text[start:end] for start, end in pairwise([0, *sorted(starts), None]))
    return [part for part in parts if part.strip()]


def _values_in(answer: str) -> set[str]:
    """Its variables, and its functions without parameters: to show their value is to answer."""
    variables = (one.binds for one in statements(answer) if not one.is_definition)
    return set(re.findall(r"(?m)^def (\w+)\(\s*\)", answer)).union(*variables)


def _uses(code: str, names: set[str]) -> bool:
    """Whether the code uses one of the names. They gain what it computes from them."""
    used = False
    for one in statements(code):
        if names & {*one.reads, *re.findall(r"""["'](\w+)["']""", one.python)}:
            names |= one.binds
            used = True
        else:
            names -= one.binds
    return used


def _is_result(output: Cell) -> bool:
    """A traceback or a warning quotes the solution's code, and the paths of its author."""
    return output["output_type"] != "error" and output.get("name") != "stderr"


def _secret_lines(source: Sequence[Cell], release: Sequence[Cell]) -> set[str]:
    public = "\n".join(cell["source"] for cell in release)
    lines = {line.strip() for cell in source for line in cell["source"].splitlines()}
    return {line for line in lines if len(line) >= _SHORTEST_SECRET and line not in public}


def _quotes(outputs: Sequence[Cell], secrets: set[str]) -> bool:
    texts = (
        str(text)
        for output in outputs
        for kind, text in output.get("data", {"text/plain": output.get("text")}).items()
        if kind.startswith("text/")
    )
    return any(secret in text for text in texts for secret in secrets)
