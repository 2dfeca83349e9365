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
# Moodle's words for two columns. Where it has others, they are found by their places.
STATUS_TITLES = (
    *("Status", "Statut", "Estado", "Estatus", "Estat", "Stato", "Stav", "Tila", "Durum"),
    *("Állapot", "Stare", "Статус", "Κατάσταση", "状态", "狀態", "ステータス", "상태"),
)
GROUP_TITLES = (
    *("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Grupp", "Grup", "Grupa", "Ryhmä"),
    *("Skupina", "Csoport", "Группы", "Група", "Ομάδα", "小组", "群组", "群組", "グループ", "모둠"),
    "المجموعة",
)
NO_GROUP = re.compile(r"(?i)-$|not a member of any group|member of more than one group")
LONGEST_GROUP_NAME = 40  # As against a sentence.
YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
TIME_OF_DAY = re.compile(r"\d ?[:.h时時] ?\d\d(?![.\d])")
IF_GROUPS = "If it was handed in by groups, rename the column of groups to Group."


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

    def _group(self, row: Row) -> str:
        return ""

    def _list(self, id_column: int) -> None:
        logins = [self.table.column(title) for title in LOGIN_TITLES]
        section = self.table.column("Section")
        self.listed = []
        for row in self.table.body:
            if not (match := re.fullmatch(r"\D*0*(\d+)", self.table.identifier(row, id_column))):
                continue
            name = ", ".join(filter(None, (" ".join(row[c].split()) for c in self.name_columns)))
            email = next((cell for cell in map(str.strip, row.cells) if EMAIL.fullmatch(cell)), "")
            known_as = (
                *(self.table.identifier(row, column, is_needed=False) for column in logins),
                email,
            )
            person = Person(
                self.lms,
                match[1],
                name * is_legible(name),
                email.casefold() * is_legible(email),
                logins=tuple(login for login in known_as if login and is_legible(login)),
                section=row[section] * is_legible(row[section]),
                group=self._group(row),
                from_sheet=True,
            )
            self.listed.append(Listed(row, person))
        if not self.listed:
            raise CourseError(
                f"{self.table.name} lists no students: no number stands under "
                f"{self.table.header[id_column]!r}. Use the sheet as it was downloaded."
            )


class CanvasSheet(Sheet):
    lms = "canvas"
    description = "a Canvas gradebook export, which has the columns Student and ID"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.name_columns = [self.table.column(t) for t in ("Student", "LastName", "FirstName")]
        self._list(self.named_column("ID"))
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
        "Last modified (grade). If it is one in another language, set Moodle's to English and "
        "download it again"
    )

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        table, titles = self.table, [plain_title(title) for title in self.table.header]
        columns = _grade_columns(titles)
        assert columns is not None
        self.grade_column, modified = columns
        self._maximum, self._due = table.column("Maximum grade"), table.column("Due date")
        stem = _split(titles[modified])[0]
        self._sent = next(
            (c for c, title in enumerate(titles) if c != modified and _split(title)[0] == stem),
            None,
        )
        identifier, name = table.column("Identifier"), table.column("Full name")
        self._status, self._team = table.column(*STATUS_TITLES), table.column(*GROUP_TITLES)
        if identifier is None:
            identifier = next(column for column, title in enumerate(titles) if title)
            self._find_by_place(identifier + 1)
            if name is None and identifier + 1 not in (self._status, self.grade_column):
                name = identifier + 1
        self.name_columns = [name]
        self._list(identifier)

    def _find_by_place(self, first: int) -> None:
        """Before the grade come the status and, each where it is in use, three dates, the group
        and the marker. The second date is the due date."""
        rows = [row for row in self.table.body if re.search(r"\d", row[first - 1])]
        end = self.grade_column if self._team is None else self._team
        first = first if self._status is None else self._status
        cells = {c: [_status_parts(row[c]) for row in rows] for c in range(first, end)}
        dated = [c for c in cells if any(_is_time(parts[-1]) for parts in cells[c])]
        remarked = [c for c in dated if any(parts[1:] for parts in cells[c])]
        dates = [c for c in dated if c not in (*remarked, self._status)]
        if self._status is None and dates:
            filled = (c for c in cells if c < dates[0] and any(parts[0] for parts in cells[c]))
            self._status = max(filled, default=None)
        elif self._status is None and cells:
            self._status = remarked[0] if remarked else end - 1
        if self._status is None:
            return
        following = self._status + 1
        if dates and following + 3 <= end:
            self._due, following = following + 1, following + 3
        # Markers come only with a workflow, whose state is one more column after the grade.
        has_workflow = self._sent is None or self._sent - self.grade_column > 3
        if self._team is None and end - following == 1 + has_workflow:
            self._team = following

    def _group(self, row: Row) -> str:
        """Moodle may require a group. It then has a sentence for those who cannot hand in."""
        name = self.table.text(row, self._team)
        is_sentence = len(name) > LONGEST_GROUP_NAME or name.endswith("。")
        is_none = NO_GROUP.match(name) or (is_sentence and not YEAR.search(row[self._sent]))
        return "" if is_none else name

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
        """`Draft (not submitted)` is the one status with brackets, in its translations too."""
        status = plain_title(_status_parts(row[self._status])[0])
        return status.startswith("draft") or status.endswith(")")

    def extension(self, row: Row) -> datetime | None:
        """One that was granted, or else the due date, which is listed if some have their own."""
        own = row[self._due]
        return self._granted(row) or (self._time(row, own) if re.search(r"\d", own) else None)

    def _granted(self, row: Row) -> datetime | None:
        """`Extension granted until: …` comes last, and is the one remark with a date."""
        remark = _status_parts(row[self._status])[-1]
        if not YEAR.search(remark):
            return None
        worded = re.fullmatch(r"(?i)(?:[^\d]*[:：]|extension granted until)(.*)", remark)
        return self._time(row, worded[1] if worded else remark)

    def _time(self, row: Row, text: str) -> datetime:
        try:
            if not is_legible(text):
                raise CourseError("This is not UTF-8. Use the worksheet as Moodle made it.")
            if not TIME_OF_DAY.search(text):
                raise CourseError(f"{text!r} has no time of day.")
            return parse_time(text)
        except CourseError as error:
            raise CourseError(f"{self.table.name}, line {row.line}: {error}") from error


def _status_parts(status: str) -> list[str]:
    return re.split(r"\s+-\s+(?=\D)|\s*\n\s*", status.rstrip("- "))


def _is_time(text: str) -> bool:
    return bool(YEAR.search(text) and TIME_OF_DAY.search(text))


def _split(title: str) -> tuple[str, str]:
    stem, _, rest = title.partition("(")
    return stem.strip(), rest.removesuffix(")").strip()


def _grade_columns(titles: list[str]) -> tuple[int, int] | None:
    """The columns `Grade` and `Last modified (grade)`."""
    parts = [_split(title) for title in titles]
    stems = {stem: column for column, (stem, _) in reversed(list(enumerate(parts))) if stem}
    pairs = [(stems[inner], column) for column, (_, inner) in enumerate(parts) if inner in stems]
    return pairs[-1] if pairs else None
