"""Compares a class's work, and writes the instructor's page of what matches."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from markupsafe import Markup, escape

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.grading.results import read_results
from autograder.notebooks.lesson import Lesson
from autograder.reports.render import render
from autograder.similarity.findings import Comparison, Findings
from autograder.similarity.pairs import matching_code, matching_prose, matching_wrong_numbers
from autograder.similarity.published import published_matches
from autograder.similarity.texts import phrases
from autograder.similarity.work import Work, published_work, read_work, starter_code
from autograder.submissions.survey import survey_submitted

Tracker = Callable[[Iterable[Work], str, int], Iterable[Work]]
PIECE = re.compile(r"\s*(?:\w+|\S)")
DOCSTRING = re.compile(r'(?s)(?<=:\n)[ \t]*""".*?"""\n')
LONGEST_SHOWN = 4000
SHORTEST_RUN = 3


def compare_class(
    course: Course, lessons: Sequence[str] = (), track: Tracker = lambda works, *_: works
) -> Iterator[Findings]:
    sources = Lesson.load_all(course)
    with open_gradebook(course) as db:
        survey = survey_submitted(db, course, sources)
    results = read_results(course, lessons, survey)
    handed_in = {
        (result.lesson, result.holder): (result, submission)
        for result in results
        if (submission := survey.submissions.get((result.holder, result.lesson)))
    }
    if not handed_in:
        raise CourseError("Nothing was handed in. Run `svm-course collect` first.")
    for name, keys in groupby(sorted(handed_in), key=lambda key: key[0]):
        pairs = [handed_in[key] for key in keys]
        yield compare(sources[name], list(track(read_work(sources[name], pairs), name, len(pairs))))


def compare(lesson: Lesson, works: list[Work]) -> Findings:
    published = published_work(lesson)
    given = frozenset().union(*(phrases(cell.released) for cell in lesson.cells))
    return Findings(
        lesson.name,
        len(works),
        published=list(published_matches(works, published, given, starter_code(lesson))),
        written=list(matching_prose(works, published, given)),
        code=list(matching_code(works, published)),
        wrong=list(matching_wrong_numbers(works)),
    )


def write_page(findings: list[Findings], path: Path) -> None:
    path.write_bytes(render("similar.html", lessons=findings, side_by_side=_side_by_side))


def _side_by_side(comparison: Comparison) -> tuple[Markup, ...]:
    texts = (comparison.left, comparison.right)
    return _marked_up(*(DOCSTRING.sub("", text, 1)[:LONGEST_SHOWN] for text in texts))


@lru_cache(maxsize=1024)
def _marked_up(left: str, right: str) -> tuple[Markup, ...]:
    """Both texts, escaped, with the runs that they share marked."""
    sides = [PIECE.findall(text) for text in (left, right)]
    one, other = ([piece.strip().casefold() for piece in side] for side in sides)
    runs = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    marked = [list(map(escape, side)) for side in sides]
    for *starts, length in runs:
        for pieces, start in zip(marked, starts, strict=True):
            if length >= SHORTEST_RUN:
                pieces[start] = Markup("<mark>") + pieces[start]
                pieces[start + length - 1] += Markup("</mark>")
    return tuple(Markup("").join(pieces) for pieces in marked)
