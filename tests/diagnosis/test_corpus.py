from collections import Counter
from pathlib import Path

import pytest

from tests.diagnosis import corpus


@pytest.mark.parametrize("path", corpus.FILES, ids=lambda path: Path(path).stem)
def test_no_answer_is_told_a_mistake_that_it_does_not_have(path):
    verdicts = Counter()
    for answer in corpus.read([path]):
        report = corpus.check(answer)
        verdict = corpus.verdict(answer, report)
        told = f"{answer.where}, with {answer.faults}: {verdict}\n{answer.source}\n{report}"
        assert verdict not in (corpus.FALSELY, corpus.PASSED, corpus.REFUSED), told
        assert report.share == 1 or report.messages or report.examples, told
        verdicts[verdict] += 1
    # Silence would be one way never to say anything false.
    assert verdicts[corpus.NAMED] + verdicts[corpus.PARTLY] > verdicts[corpus.UNNAMED]


def test_there_are_enough_wrong_answers():
    assert len({answer.source for answer in corpus.read() if answer.faults}) >= 500
