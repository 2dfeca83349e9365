"""Work that holds the published answers.

How many students match cannot be the measure here, since half a class may have pasted. So it is
length: a short answer has few good forms, and a long one many.
"""

from collections.abc import Iterator

from autograder.similarity.findings import Comparison, Finding
from autograder.similarity.texts import Code, code_of, phrases, size
from autograder.similarity.work import Work

# So many tokens of any answer may match by chance. Past them, it takes this many to be listed.
FREE_TOKENS, ENOUGH_TOKENS = 20, 45
# Under other names a match counts for less.
RENAMED_SHARE = 0.6
MOST_LINES = 0.8
ENOUGH_PHRASES, MODEL_SHARE = 15, 0.3


def published_matches(
    works: list[Work], published: Work, given: frozenset[str], starters: dict[str, str]
) -> Iterator[Finding]:
    """Anyone may repeat the handout: the phrases in `given`, and the code in `starters`."""
    answers = {
        name: code_of(source) - code_of(starters.get(name, ""))
        for name, source in published.code.items()
    }
    model = {name: phrases(text) - given for name, text in published.written.items()}
    for work in works:
        matches = (*_code(work, published, answers), *_prose(work, published, model))
        found = {comparison.name: comparison for comparison in matches}
        for name, source in work.marked.items():
            answer = published.code.get(name) or published.written.get(name, "")
            remark = "It has the solutions' marker lines, which no handout has."
            found[name] = Comparison(name, source, answer, name not in published.written, remark)
        if found:
            yield Finding([work.who, published.who], list(found.values()))


def _code(work: Work, published: Work, answers: dict[str, Code]) -> list[Comparison]:
    found, tokens = [], 0.0
    for name, ours in answers.items():
        if name not in work.code:
            continue
        theirs = code_of(work.code[name])
        evidence = [
            (_beyond_chance(theirs.named, ours.named - ours.remarks, 1), "The same code."),
            (
                _beyond_chance(theirs.shape, ours.shape, RENAMED_SHARE),
                "The same code, but for its names.",
            ),
            (ENOUGH_TOKENS * bool(theirs.remarks & ours.remarks), "It has the same comment."),
        ]
        weight, remark = max(evidence)
        if weight > 0:
            tokens += weight
            found.append(Comparison(name, work.code[name], published.code[name], True, remark))
    return found if tokens >= ENOUGH_TOKENS else []


def _beyond_chance(theirs: frozenset[str], ours: frozenset[str], share: float) -> float:
    shared = sum(map(size, theirs & ours))
    return share * shared - FREE_TOKENS if shared >= MOST_LINES * sum(map(size, ours)) else 0


def _prose(work: Work, published: Work, model: dict[str, frozenset[str]]) -> Iterator[Comparison]:
    for name, text in work.written.items():
        theirs, ours = phrases(text), model.get(name, frozenset())
        shared = len(theirs & ours)
        if shared >= max(ENOUGH_PHRASES, MODEL_SHARE * min(len(ours), len(theirs))):
            remark = f"It has {shared / len(ours):.0%} of the model answer's phrases."
            yield Comparison(name, text, published.written[name], False, remark)
