"""Wrong answers whose faults are known, and what the checks make of them.

Every `answers/*.txt` is read. A file is a series of notebook cells, each under a heading:

    # %% EXERCISE: FAULT, FAULT        a wrong answer, with all the faults that it has
    # %% EXERCISE                      a right answer, to be followed by any number of
    # slip FAULT: old => new && old => new

Each slip makes a wrong answer of the right one, and so do some pairs of slips. A FAULT is the ids
of the mistakes that describe it truly, joined by `|`. Any other word is a fault that has no name.
Two slips can add up to a third, as a forward difference does. A line `# also ID: FAULT, FAULT` says
that ID is true of an answer with both, though it does not count as naming them.
NumPy is imported as `np`, and the lesson's other answers are right unless the cell defines them.

`python -m tests.diagnosis.corpus [FILE ...]` lists the answers that are not told all their faults.
"""

import random
import re
import sys
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from tests.checking.notebooks import card

FILES = sorted((Path(__file__).parent / "answers").glob("*.txt"))
PAIRS_PER_ANSWER = 40
NAMED, PARTLY, UNNAMED = "told every fault", "told some faults", "given facts, and no name"
FALSELY, PASSED = "told a mistake that it does not have", "wrong, but given full marks"
RIGHT, REFUSED = "right", "right, but refused"


@dataclass(frozen=True)
class Answer:
    exercise: str
    source: str
    faults: tuple[str, ...]
    where: str
    also: tuple[tuple[str, str], ...] = ()


def read(paths=FILES):
    for path in paths:
        cells = re.split(r"^# %% (.*)\n", Path(path).read_text(encoding="utf-8"), flags=re.M)[1:]
        for number, (heading, text) in enumerate(zip(cells[::2], cells[1::2], strict=True), 1):
            exercise, _, faults = heading.partition(":")
            source = re.sub(r"^# (slip|also) .*\n?", "", text, flags=re.M)
            faults = tuple(filter(None, map(str.strip, faults.split(","))))
            also = tuple(re.findall(r"^# also (\S+): (.*)$", text, flags=re.M))
            where = f"{Path(path).name}, cell {number}"
            answer = Answer(exercise.strip(), source, faults, where, also)
            yield answer
            yield from _slipped(answer, re.findall(r"^# slip (\S+): (.*)$", text, flags=re.M))


def _slipped(right, slips):
    def made(chosen):
        source = right.source
        for _, edits in chosen:
            for edit in edits.replace("\\n", "\n").split(" && "):
                old, new = edit.split(" => ")
                if old not in right.source:
                    raise ValueError(f"{right.where} has no {old!r}")
                if source.count(old) != right.source.count(old):
                    return None
                source = source.replace(old, new)
        return replace(right, source=source, faults=tuple(fault for fault, _ in chosen))

    yield from (made([slip]) for slip in slips)
    pairs = [pair for pair in combinations(slips, 2) if made(pair) and made(pair[::-1])]
    random.Random(right.source).shuffle(pairs)
    yield from map(made, pairs[:PAIRS_PER_ANSWER])


def check(answer):
    return card(answer.exercise, answer.source)


def verdict(answer, report):
    if not answer.faults:
        return RIGHT if report.share == 1 else REFUSED
    if report.share == 1:
        return PASSED
    true = [set(fault.split("|")) for fault in answer.faults]
    made = set().union(*true)
    also = {name for name, faults in answer.also if made.issuperset(faults.split(", "))}
    if set(report.mistakes) - made - also:
        return FALSELY
    told = [bool(names.intersection(report.mistakes)) for names in true]
    return NAMED if all(told) else PARTLY if any(told) else UNNAMED


if __name__ == "__main__":
    for each in read(sys.argv[1:] or FILES):
        outcome = check(each)
        if (found := verdict(each, outcome)) not in (NAMED, RIGHT):
            print(f"{each.where}: {each.exercise} with {each.faults}: {found} {outcome.mistakes}")
