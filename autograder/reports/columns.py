"""Which column of a Canvas gradebook takes which lessons. A title must say so beyond doubt."""

import re
from collections.abc import Sequence

from autograder.errors import CourseError
from autograder.gradebook.names import words
from autograder.submissions.lms_sheets import CanvasSheet

# What a title may hold besides a lesson's name. Any other word, such as "quiz", may mean that the
# column is for something else about that lesson.
FILLER = re.compile(
    r"(?:homework|hw|assignment|lab|notebook|week|problem|set|pset|ps|programming|jupyter|svms?"
    r"|the|and)?\d*"
)
NUMBERS = re.compile(r"\b(?:lessons?|svm) ?(\d+(?: ?(?:,|&|\+|and|, and|-|–|to) ?\d+\b)*)")


def lessons_in(title: str, headings: dict[str, str]) -> list[str]:
    """The lessons that a title names, by name or as `Lessons 1 and 2`. `Quiz 2` says too little.

    `headings` has each lesson of the course, with the title that its notebook gives it.
    """
    title = " ".join(title.casefold().split())
    numbers = {number for match in NUMBERS.findall(title) for number in _numbers(match)}
    numbered = {name for name in headings if _parted(name)[0] in numbers}
    rest, named = f" {' '.join(words(NUMBERS.sub(' ', title)))} ", set()
    spellings = [
        (" ".join(words(NUMBERS.sub(" ", text.casefold()))), name)
        for name, heading in headings.items()
        for text in (_parted(name)[1], re.sub(r"^[\d.: ]+", "", heading))
    ]
    for spelling, name in sorted(spellings, key=lambda pair: -len(pair[0])):
        # "HW 1" is "hw1".
        pattern = re.sub(r" ?(\d+)", r" ?0*\1", spelling)
        rest, found = re.subn(rf"(?<= ){pattern}(?= )", "", rest) if spelling else (rest, 0)
        named |= {name} if found else set()
    disagree = len(numbered) != len(numbers) or (numbered and named and numbered != named)
    return (
        [] if disagree or not all(map(FILLER.fullmatch, rest.split())) else sorted(numbered | named)
    )


def _numbers(text: str) -> list[int]:
    spans = re.findall(r"(\d{1,3})(?: ?(?:-|–|to) ?(\d{1,3}))?", text)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def _parted(lesson: str) -> tuple[int | None, str]:
    number, _, name = lesson.partition("_")
    return (int(number), name) if number.isdecimal() else (None, lesson)


def canvas_columns(
    sheet: CanvasSheet, wanted: Sequence[str], headings: dict[str, str]
) -> dict[int, list[str]]:
    """A column has all the lessons that it names, whether or not they are among the `wanted`."""
    titles = sheet.assignments()
    named = {column: lessons_in(title, headings) for column, title in titles.items()}
    columns = {column: lessons for column, lessons in named.items() if {*lessons} & {*wanted}}
    for lesson in wanted:
        if len(found := [repr(titles[c]) for c in columns if lesson in columns[c]]) > 1:
            raise CourseError(
                f"{lesson} could go in {' or '.join(found)}. Choose with --column TITLE."
            )
    if not columns:
        raise CourseError(
            f"No column of {sheet.table.name} is named after {', '.join(wanted)} and nothing else. "
            "Name the lesson, and choose with --column TITLE from: "
            f"{', '.join(titles.values()) or 'no assignments'}."
        )
    return columns


def named_column(
    sheet: CanvasSheet,
    title: str,
    typed: Sequence[str],
    handed_in: list[str],
    headings: dict[str, str],
) -> dict[int, list[str]]:
    column = sheet.named_column(title)
    if column not in sheet.assignments():
        raise CourseError(f"{title!r} is not an assignment's column, whose title ends in a number.")
    named = lessons_in(sheet.assignments()[column], headings)
    if not (typed or named) and len(handed_in) > 1:
        raise CourseError(f"Name the lesson that goes in {title!r}: {', '.join(handed_in)}.")
    return {column: named if {*typed} <= {*named} and named else list(typed or handed_in)}
