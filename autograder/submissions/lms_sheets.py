"""Where the students and the grades are in a Canvas gradebook and in a Moodle worksheet."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from autograder.errors import CourseError
from autograder.gradebook.identities import Person
from autograder.gradebook.names import GroupNames, could_be_one
from autograder.submissions.records import Record
from autograder.submissions.table import Row, Table, is_legible, plain_title, read_table
from autograder.times import parse_time

LOGIN_TITLES = ("SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Username")
EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
# Moodle's words for these columns. Its other columns are found by their places.
STATUS_TITLES = (
    *("Status", "Statut", "Estado", "Estatus", "Estat", "Stato", "Stav", "Tila", "Durum"),
    *("Állapot", "Stare", "Статус", "Κατάσταση", "状态", "狀態", "ステータス", "상태"),
)
DUE_TITLES = (
    "Due date",
    "Fälligkeitsdatum",
    "Date de remise",
    "Fecha de entrega",
    "Data de entrega",
)
GROUP_TITLES = (
    *("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grup", "Grupa", "Ryhmä"),
    *("Skupina", "Csoport", "Группа", "Група", "Ομάδα", "小组", "群組", "グループ", "모둠"),
)
# Where Moodle requires a group, this stands in the place of one.
NO_GROUP = re.compile(r"(?i)-$|not a member of any group|member of more than one group")


@dataclass(frozen=True, eq=False)
class Listed:
    row: Row
    person: Person


class Sheet:
    lms: str
    description: str
    table: Table
    name_columns: list[int | None]
    listed: list[Listed]

    def __init__(self, path: Path) -> None:
        self.table = read_table(path, self.is_header, self.description)

    @staticmethod
    def is_header(titles: list[str]) -> bool:
        raise NotImplementedError

    def maximum(self, row: Row, column: int) -> str:
        raise NotImplementedError

    @property
    def people(self) -> list[Person]:
        return [listed.person for listed in self.listed]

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

    def _list(self, id_column: int, name_columns: list[int | None], group: int | None) -> None:
        logins = [self.table.column(title) for title in LOGIN_TITLES]
        section = self.table.column("Section")
        self.listed = []
        for row in self.table.body:
            if not (match := re.fullmatch(r"\D*0*(\d+)", self.table.identifier(row, id_column))):
                continue
            name = ", ".join(filter(None, (" ".join(row[c].split()) for c in name_columns)))
            email = next((cell for cell in map(str.strip, row.cells) if EMAIL.fullmatch(cell)), "")
            known_as = (
                *(self.table.identifier(row, column, is_needed=False) for column in logins),
                email,
            )
            person = Person(
                *(
                    self.lms,
                    match[1],
                    name * is_legible(name),
                    email.casefold() * is_legible(email),
                ),
                logins=tuple(login for login in known_as if login and is_legible(login)),
                section=row[section] * is_legible(row[section]),
                group="" if NO_GROUP.match(row[group]) else self.table.text(row, group),
                from_sheet=True,
            )
            self.listed.append(Listed(row, person))
        if not self.listed:
            raise CourseError(f"{self.table.name} lists no students.")


class CanvasSheet(Sheet):
    lms = "canvas"
    description = "a Canvas gradebook export, which has the columns Student and ID"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.name_columns = [self.table.column(t) for t in ("Student", "LastName", "FirstName")]
        self._list(self.named_column("ID"), self.name_columns, None)
        self.points = next(
            (row for row in self.table.body if "points possible" in map(plain_title, row.cells)),
            None,
        )

    @staticmethod
    def is_header(titles: list[str]) -> bool:
        return "id" in titles and bool({"student", "lastname"} & set(titles))

    @property
    def people(self) -> list[Person]:
        """Without the student whom Canvas makes up for its Student View."""
        return [p for p in super().people if p.name.casefold() != "student, test"]

    def assignments(self) -> dict[int, str]:
        """The titles of the columns that take grades. Canvas ends each with its id."""
        return {
            column: match[1]
            for column, title in enumerate(self.table.header)
            if (match := re.fullmatch(r"(.*?)\s*[(（]\d+[)）]", title, re.DOTALL))
        }

    def maximum(self, row: Row, column: int) -> str:
        if self.points is None:
            raise CourseError(
                f"{self.table.name} has lost its Points Possible row, which says what the grades "
                "are out of. Export the gradebook again."
            )
        return self.points[column]


class MoodleSheet(Sheet):
    """Moodle translates its headers, but `Last modified (grade)` always names the grade column."""

    lms = "moodle"
    description = (
        "a Moodle grading worksheet, which has the columns Identifier, Grade and "
        "Last modified (grade), or their translations"
    )

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        table, titles = self.table, [plain_title(title) for title in self.table.header]
        columns = _grade_columns(titles)
        assert columns is not None
        self.grade_column, modified = columns
        self._maximum, self._due = table.column("Maximum grade"), table.column(*DUE_TITLES)
        stem = _split(titles[modified])[0]
        self._sent = next(
            (c for c, title in enumerate(titles) if c != modified and _split(title)[0] == stem),
            None,
        )
        identifier, name = table.column("Identifier"), table.column("Full name")
        self._status, group = table.column(*STATUS_TITLES), table.column(*GROUP_TITLES)
        if identifier is None:
            identifier = next(column for column, title in enumerate(titles) if title)
            if self._status is None and identifier + 1 < self.grade_column:
                self._status = (self.grade_column if group is None else group) - 1
            if name is None and identifier + 1 not in (self._status, self.grade_column):
                name = identifier + 1
        self.name_columns = [name]
        self._list(identifier, self.name_columns, group)

    @staticmethod
    def is_header(titles: list[str]) -> bool:
        return _grade_columns(titles) is not None

    def maximum(self, row: Row, column: int) -> str:
        return row[column + 1 if self._maximum is None else self._maximum]

    @cached_property
    def groups(self) -> dict[str, list[Listed]]:
        """Only an assignment that is handed in by groups has any."""
        groups = defaultdict(list)
        for listed in self.listed:
            if listed.person.group:
                groups[listed.person.group].append(listed)
        return dict(groups)

    @cached_property
    def _group_names(self) -> GroupNames:
        return GroupNames(self.groups)

    @cached_property
    def _by_id(self) -> dict[str, Listed]:
        return {listed.person.id: listed for listed in self.listed}

    def authors(self, record: Record) -> list[Listed]:
        """Whose folder this is. A group's bears the group's number, which is no participant's."""
        if members := self.groups.get(self._group_names.find(record.name)):
            return members
        listed = self._by_id.get(record.lms_id)
        return [listed] if listed and could_be_one(listed.person.name, record.name) else []

    def sent(self, row: Row) -> datetime | None:
        return self._time(row, row[self._sent]) if re.search(r"\d", row[self._sent]) else None

    def is_draft(self, row: Row) -> bool:
        """In each language, `Draft (not submitted)` is the one status with brackets."""
        status = plain_title(self._status_parts(row)[0])
        return status.startswith("draft") or status.endswith(")")

    def extension(self, row: Row) -> datetime | None:
        """One that was granted, or else the due date, which is listed if some have their own."""
        own = row[self._due]
        return self._granted(row) or (self._time(row, own) if re.search(r"\d", own) else None)

    def _granted(self, row: Row) -> datetime | None:
        """`Extension granted until: …` comes last, and is the one remark with a date."""
        remark = self._status_parts(row)[-1]
        if not re.search(r"(?<!\d)\d{4}(?!\d)", remark):
            return None
        worded = re.fullmatch(r"(?i)(?:[^\d]*[:：]|extension granted until)(.*)", remark)
        return self._time(row, worded[1] if worded else remark)

    def _status_parts(self, row: Row) -> list[str]:
        return re.split(r"\s+-\s+(?=\D)|\s*\n\s*", row[self._status].rstrip("- "))

    def _time(self, row: Row, text: str) -> datetime:
        try:
            if not is_legible(text):
                raise CourseError("This is not UTF-8. Use the worksheet as Moodle made it.")
            if not re.search(r"\d ?[:.h时時] ?\d\d(?![.\d])", text):
                raise CourseError(f"{text!r} has no time of day.")
            return parse_time(text)
        except CourseError as error:
            raise CourseError(f"{self.table.name}, line {row.line}: {error}") from error


def _split(title: str) -> tuple[str, str]:
    stem, _, rest = title.partition("(")
    return stem.strip(), rest.removesuffix(")").strip()


def _grade_columns(titles: list[str]) -> tuple[int, int] | None:
    """The columns `Grade` and `Last modified (grade)`."""
    parts = [_split(title) for title in titles]
    stems = {stem: column for column, (stem, _) in reversed(list(enumerate(parts))) if stem}
    pairs = [(stems[inner], column) for column, (_, inner) in enumerate(parts) if inner in stems]
    return pairs[-1] if pairs else None
