"""Where the students and the grades are in a Canvas gradebook and in a Moodle worksheet."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.errors import CourseError
from autograder.submissions.table import Row, Table, plain_title, read_table
from autograder.times import parse_time

LOGIN_TITLES = ("SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Username")
# Spreadsheets turn 4711 into 4711.0, 4,711 or '4711.
ID = re.compile(r"\D*(\d{1,3}(?:[,. \xa0]\d{3})+|\d+)(?:[.,]0{1,2})?")


@dataclass(frozen=True)
class Person:
    row: Row
    lms_id: str
    logins: tuple[str, ...]
    email: str = ""


class Sheet:
    table: Table
    people: list[Person]

    def maximum(self, person: Person, column: int) -> str:
        raise NotImplementedError

    def sent(self, person: Person) -> datetime | None:
        return None

    def named_column(self, title: str) -> int:
        wanted = plain_title(title)
        found = [
            column
            for column, header in enumerate(map(plain_title, self.table.header))
            if wanted in (header, re.sub(r" ?\(\d+\)$", "", header))
        ]
        if len(found) != 1:
            raise CourseError(
                f"{self.table.name} has {len(found) or 'no'} columns called {title!r}. "
                f"Its columns are: {', '.join(self.table.header)}."
            )
        return found[0]

    def _people(self, id_column: int) -> list[Person]:
        logins = [self.table.column(title) for title in LOGIN_TITLES]
        people = []
        for row in self.table.body:
            if re.fullmatch(r"\d[.,]?\d*E\+\d+", row[id_column], re.IGNORECASE):
                raise CourseError(
                    f"{self.table.name}, line {row.line}: a spreadsheet has rounded the id to "
                    f"{row[id_column]}. Export the sheet again, and use it without saving it."
                )
            if match := ID.fullmatch(row[id_column]):
                lms_id = re.sub(r"\D", "", match[1]).lstrip("0")
                email = next((c for c in row.cells if re.fullmatch(r"[^\s@]+@[^\s@]+", c)), "")
                known_as = (*(row[column] for column in logins), email)
                people.append(Person(row, lms_id, tuple(filter(None, known_as)), email.casefold()))
        if not people:
            raise CourseError(f"{self.table.name} lists no students.")
        return people


class CanvasSheet(Sheet):
    def __init__(self, path: Path) -> None:
        self.table = read_table(
            path,
            lambda titles: "id" in titles and bool({"student", "lastname"} & set(titles)),
            "a Canvas gradebook export, which has the columns Student and ID",
        )
        self.people = self._people(self.named_column("ID"))
        self._points = next(
            (row for row in self.table.body if "points possible" in map(plain_title, row.cells)),
            None,
        )

    def assignments(self) -> dict[int, str]:
        """The titles of the columns that take grades. Canvas ends each with its id."""
        return {
            column: match[1]
            for column, title in enumerate(self.table.header)
            if (match := re.fullmatch(r"(.*?)\s*[(（]\d+[)）]", title, re.DOTALL))
        }

    def maximum(self, person: Person, column: int) -> str:
        if self._points is None:
            raise CourseError(
                f"{self.table.name} has lost its Points Possible row, which says what the grades "
                "are out of. Export the gradebook again."
            )
        return self._points[column]


class MoodleSheet(Sheet):
    """Moodle translates its headers, but `Last modified (grade)` always names the grade column."""

    def __init__(self, path: Path) -> None:
        self.table = read_table(
            path,
            lambda titles: _grade_columns(titles) is not None,
            "a Moodle grading worksheet, which has the columns Identifier, Grade and "
            "Last modified (grade), or their translations",
        )
        titles = [plain_title(title) for title in self.table.header]
        columns = _grade_columns(titles)
        assert columns is not None
        self.grade_column, modified = columns
        first = next(column for column, title in enumerate(titles) if title)
        identifier = self.table.column("Identifier")
        self.people = self._people(first if identifier is None else identifier)
        self._maximum = self.table.column("Maximum grade")
        stem = _split(titles[modified])[0]
        self._sent = next(
            (c for c, title in enumerate(titles) if c != modified and _split(title)[0] == stem),
            None,
        )

    def maximum(self, person: Person, column: int) -> str:
        return person.row[column + 1 if self._maximum is None else self._maximum]

    def sent(self, person: Person) -> datetime | None:
        text = person.row[self._sent]
        if not re.search(r"\d", text):
            return None
        try:
            if not re.search(r"\d[:.h]\d\d(?![.\d])", text):
                raise CourseError(f"{text!r} has no time of day.")
            return parse_time(text)
        except CourseError as error:
            raise CourseError(f"{self.table.name}, line {person.row.line}: {error}") from error


def _split(title: str) -> tuple[str, str]:
    stem, _, rest = title.partition("(")
    return stem.strip(), rest.removesuffix(")").strip()


def _grade_columns(titles: list[str]) -> tuple[int, int] | None:
    """The columns `Grade` and `Last modified (grade)`."""
    parts = [_split(title) for title in titles]
    stems = {stem: column for column, (stem, _) in reversed(list(enumerate(parts))) if stem}
    pairs = [(stems[inner], column) for column, (_, inner) in enumerate(parts) if inner in stems]
    return pairs[-1] if pairs else None
