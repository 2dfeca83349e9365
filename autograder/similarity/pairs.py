"""Students whose work matches, weighed by how rare the match is in the class."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction import DictVectorizer

from autograder.similarity.findings import Comparison, Finding
from autograder.similarity.texts import code_of, phrases, size
from autograder.similarity.work import Work

# A smaller class cannot show what is usual, so it is judged as if it were this large.
SMALLEST_CLASS = 30
# A line of code that more than this share of the class has is no evidence, nor more than so many.
USUAL_SHARE, MOST_SHARERS = 0.15, 150
# A line's weight, in bits, is the surprise that a second student has it. One habit shows in many
# lines, so only a part counts, and a short line has only so many forms.
INDEPENDENT_SHARE, BITS_PER_TOKEN = 0.7, 0.6
# Lines that more others have tend to come together, as one known way of answering.
FEW_OTHERS = 4
# Beyond the bits that pick one pair out of the class.
SPARE_BITS = 16
# Of the two answers' weight, or of the shorter one's phrases, this much must be shared.
CODE_SHARE, PROSE_SHARE = 0.7, 0.4
ENOUGH_PHRASES = 12


def matching_code(works: list[Work], published: Work) -> Iterator[Finding]:
    """The published answers' lines are left out: they are every student's likeliest guess."""
    count = max(len(works), SMALLEST_CLASS)
    by_exercise = {
        name: _code_bits(works, published, name, "named", count).maximum(
            _code_bits(works, published, name, "shape", count)
        )
        for name in published.code
    }
    total = sum(by_exercise.values(), sparse.csr_array((len(works), len(works))))
    total.data[total.data < 2 * math.log2(count) + SPARE_BITS] = 0
    for members in _circles(total):
        first, second = works[members[0]], works[members[1]]
        shared = [name for name, bits in by_exercise.items() if bits[members[0], members[1]]]
        comparisons = [Comparison(n, first.code[n], second.code[n], True) for n in shared]
        yield Finding([works[member].who for member in members], comparisons)


def matching_prose(works: list[Work], published: Work, given: frozenset[str]) -> Iterator[Finding]:
    for name, model in published.written.items():
        # Equal answers count once here, so that a text does not become usual by being passed round.
        authors, common = defaultdict(list), given | phrases(model)
        for work in works:
            if len(own := phrases(work.written.get(name, "")) - common) >= ENOUGH_PHRASES:
                authors[own].append(work)
        texts = list(authors)
        shared = _overlaps([dict.fromkeys(text, 1.0) for text in texts], MOST_SHARERS)
        sizes = np.array([len(text) for text in texts])
        shorter = np.minimum(sizes[shared.row], sizes[shared.col])
        shared.data[shared.data < np.maximum(ENOUGH_PHRASES, PROSE_SHARE * shorter)] = 0
        circles = list(_circles(shared.tocsr()))
        joined = {member for members in circles for member in members}
        for members in [*circles, *([i] for i in range(len(texts)) if i not in joined)]:
            circle = [work for member in members for work in authors[texts[member]]]
            if len(circle) > 1:
                left, right = (work.written[name] for work in circle[:2])
                yield Finding([work.who for work in circle], [Comparison(name, left, right, False)])


def matching_wrong_numbers(works: list[Work]) -> Iterator[Finding]:
    sharers = defaultdict(list)
    for work in works:
        for name, (fingerprint, _) in work.wrong.items():
            if name in work.code:
                sharers[name, fingerprint].append(work)
    for (name, _), circle in sharers.items():
        if 2 <= len(circle) <= max(3, len(works) // 200):
            first, second = circle[:2]
            remark = first.wrong[name][1]
            comparison = Comparison(name, first.code[name], second.code[name], True, remark)
            yield Finding([work.who for work in circle], [comparison])


def _code_bits(
    works: list[Work], published: Work, name: str, view: Literal["named", "shape"], count: int
) -> sparse.csr_array:
    """For each two students, the weight of the lines that they share, if that is most of it."""
    *answers, usual = (getattr(code_of(w.code.get(name, "")), view) for w in [*works, published])
    answers = [lines - usual for lines in answers]
    sharers = Counter(line for lines in answers for line in lines)
    most = min(USUAL_SHARE * count, MOST_SHARERS)
    bits = {line: _line_bits(line, n, count) for line, n in sharers.items() if n <= most}
    weighted = [{line: bits[line] for line in lines if line in bits} for lines in answers]
    shared = _overlaps(weighted, most)
    own = np.array([sum(lines.values()) for lines in weighted])
    shared.data[shared.data < CODE_SHARE * (own[shared.row] + own[shared.col]) / 2] = 0
    return shared.tocsr()


def _line_bits(line: str, sharers: int, count: int) -> float:
    others = max(sharers - 1, 1)
    surprise = min(INDEPENDENT_SHARE * math.log2(count / others), BITS_PER_TOKEN * size(line))
    return surprise * min(1, FEW_OTHERS / others)


def _overlaps(items: Sequence[dict[str, float]], most_sharers: float) -> sparse.coo_array:
    """For each two items, the total weight of the pieces that both have and few others do."""
    if not any(items):
        return sparse.coo_array((len(items), len(items)))
    weights = sparse.csc_array(DictVectorizer(sort=False).fit_transform(items))
    sharers = np.diff(weights.indptr)
    weights = weights[:, (sharers > 1) & (sharers <= most_sharers)]
    shared = (weights @ (weights > 0).T).tocoo()
    shared.data[shared.row == shared.col] = 0
    return shared


def _circles(links: sparse.csr_array) -> Iterator[list[int]]:
    """Those that are joined by links, with the most strongly linked two in front."""
    links.eliminate_zeros()
    if not links.nnz:
        return
    _, labels = connected_components(links, directed=False)
    strongest = links.max(axis=1).toarray().ravel()
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label)
        first = int(members[strongest[members].argmax()])
        second = int(links[[first]].argmax())
        yield list(dict.fromkeys([first, second, *members.tolist()]))
