"""What wrong answers with known faults are told, and how long their checks take."""

from collections import Counter

from tests.benchmarks.measure import Row, timed
from tests.diagnosis import corpus

VERDICTS = (corpus.NAMED, corpus.PARTLY, corpus.UNNAMED, corpus.FALSELY, corpus.PASSED)


def run(quick):
    tallies, slowest = {"one fault": Counter(), "several faults": Counter()}, 0.0
    for answer in [answer for answer in corpus.read() if answer.faults][:: 5 if quick else 1]:
        seconds, report = timed(lambda answer=answer: corpus.check(answer))
        slowest = max(slowest, seconds)
        group = "one fault" if len(answer.faults) == 1 else "several faults"
        tallies[group][corpus.verdict(answer, report)] += 1
    for group, tally in {"known faults": sum(tallies.values(), Counter()), **tallies}.items():
        for verdict in VERDICTS:
            yield Row(
                f"{tally.total()} answers with {group}: {verdict}",
                100 * tally[verdict] / tally.total(),
                unit="%",
                target="0" if verdict in (corpus.FALSELY, corpus.PASSED) else "",
                note=f"{tally[verdict]} answers",
            )
    yield Row("The slowest check of a wrong answer", slowest, target="under 0.2 s")
