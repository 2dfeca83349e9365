"""Reads who is in the class: from an LMS's sheet, Canvas's groups, or a list that was typed."""

import re
from dataclasses import replace
from pathlib import Path

from autograder.errors import CourseError
from autograder.gradebook.identities import Person, is_plain_id
from autograder.gradebook.names import could_be_one
from autograder.submissions.lms_sheets import EMAIL, CanvasSheet, MoodleSheet, Sheet
from autograder.submissions.table import Row, Table, plain_title, read_table

# The first of these that a list has gives the ids. All are remembered as logins.
ID_TITLES = (
    *("id", "student id", "username", "user name", "login", "login id", "sis login id", "netid"),
    *("user id", "sis user id", "id number", "student number", "orgdefinedid"),
)
TITLES = {
    "canvas": ("canvas user id",),
    "name": ("name", "full name", "student name"),
    "first": ("first name", "given name", "forename"),
    "last": ("last name", "surname", "family name"),
    "email": ("email", "email address", "mail"),
    "section": ("section", "sections"),
    "group": ("group", "group name", "groups", "team"),
}
NAMING = {
    "student",
    *ID_TITLES,
    *(t for part in ("canvas", "name", "last", "email") for t in TITLES[part]),
}
HEADINGS = ("students", "participants", "class", "classlist", "roster", "names", "usernames")
EXPECTED = (
    "a class list. Give Canvas's gradebook, Moodle's worksheet, one student on each line, or a "
    "CSV file whose header has some of: id, name, email, section, group"
)


def read_class(path: Path, strictly: bool = True) -> list[Person]:
    """Unless `strictly`, an LMS's sheet may have names that cannot be read, which are left out."""
    table = read_table(path, _is_header, EXPECTED, or_one_column=True)
    titles = [plain_title(title) for title in table.header]
    is_canvas = "sis login id" in titles or any(
        "points possible" in map(plain_title, row.cells) for row in table.body[:5]
    )
    if MoodleSheet.is_header(titles):
        return _of_sheet(MoodleSheet(path), strictly)
    if is_canvas and CanvasSheet.is_header(titles):
        return _of_sheet(CanvasSheet(path), strictly)
    return _of_list(table)


def _is_header(titles: list[str]) -> bool:
    return MoodleSheet.is_header(titles) or not {*map(_bare, NAMING)}.isdisjoint(map(_bare, titles))


def _bare(title: str) -> str:
    return re.sub(r"\W", "", plain_title(title))


def _of_sheet(sheet: Sheet, strictly: bool) -> list[Person]:
    for listed in sheet.listed if strictly else ():
        for column in (*sheet.name_columns, sheet.table.column("Section")):
            sheet.table.text(listed.row, column)
    return sheet.people


def _of_list(table: Table) -> list[Person]:
    header = [*map(_bare, table.header)]

    def columns(*titles: str) -> list[int]:
        return [header.index(title) for title in map(_bare, titles) if title in header]

    where = {part: next(iter(columns(*titles)), None) for part, titles in TITLES.items()}
    ids = columns(*ID_TITLES)
    # A column that may hold ids, names or addresses.
    loose = columns("student") if header else [0]
    people: dict[str, Person] = {}
    for row in _filled_rows(table):
        said = {part: table.text(row, column) for part, column in where.items()}
        logins = [table.identifier(row, column).lstrip("#") for column in ids]
        for text in (table.text(row, column) and table.identifier(row, column) for column in loose):
            if EMAIL.fullmatch(text):
                said["email"] = said["email"] or text
            elif is_plain_id(text) and not ids:
                logins.append(text)
            else:
                said["name"] = said["name"] or text
        person = _person(said | {"canvas": table.identifier(row, where["canvas"])}, logins)
        _check(table, row, person)
        earlier = people.setdefault(person.id.casefold() or person.email or person.name, person)
        if earlier is not person:
            _add_row(table, row, earlier, person)
    if not people:
        raise CourseError(f"{table.name} lists no students.")
    return list(people.values())


def _filled_rows(table: Table) -> list[Row]:
    header = [*map(_bare, table.header)]
    rows = [r for r in table.body if "".join(r.cells).strip() and [*map(_bare, r.cells)] != header]
    for row in rows:
        if len(header) == 1:
            row.cells = [", ".join(filter(str.strip, row.cells))]
        elif header and "".join(row.cells[len(header) :]).strip():
            raise CourseError(
                f"{table.name}, line {row.line}: it has more cells than the header. "
                "Put a name that holds a comma in quotes."
            )
    return rows if header else _below_titles([row for row in rows if re.search(r"\w", row[0])])


def _below_titles(rows: list[Row]) -> list[Row]:
    """In a list with no header, first lines that are unlike all the rest are its titles."""
    lines = [row[0] for row in rows]
    if not lines or _bare(lines[0]) in HEADINGS:
        return rows[1:]
    # `alee` is like `bng2`, but not like a number or an address.
    unlike = r"@|^[\d\W]+$" if lines[0].islower() else r"[\d@]"
    first, *rest = (bool(re.search(unlike, line)) for line in lines)
    if len(rest) > 1 and all(rest) and not first:
        return rows[1:]
    are_ids = [is_plain_id(line) or bool(EMAIL.fullmatch(line)) for line in lines]
    start = are_ids.count(False)
    numbered = sum(bool(re.search(r"[\d@]", line)) for line in lines[start:])
    is_of_ids = all(are_ids[start:]) and numbered > max(1, len(lines[start:]) / 2)
    return rows[start:] if is_of_ids else rows


def _person(said: dict[str, str], logins: list[str]) -> Person:
    name, first, last = said["name"], said["first"], said["last"]
    # Beside a column of first names, Name is the surname.
    last = last or (name if first and first not in name else "")
    person = Person(
        "list",
        next(filter(None, logins), ""),
        f"{last}, {first}" if first and last else name or last or first,
        said["email"].casefold(),
        tuple(filter(None, logins)),
        said["section"],
        said["group"],
        from_sheet=True,
    )
    return replace(person, system="canvas", id=said["canvas"]) if said["canvas"] else person


def _check(table: Table, row: Row, person: Person) -> None:
    problem = ""
    if person.id and not is_plain_id(person.id):
        problem = f"{person.id!r} is not an id, which has letters, digits and . _ - @ only."
    elif person.email and not EMAIL.fullmatch(person.email):
        problem = f"{person.email!r} is not an email address."
    elif not (person.id or person.name or person.email):
        problem = "it has no id, name or email address."
    if problem:
        raise CourseError(f"{table.name}, line {row.line}: {problem} Correct or delete the line.")


def _add_row(table: Table, row: Row, earlier: Person, person: Person) -> None:
    """Somebody may be listed once for each of their sections."""
    if not (person.id or person.email):
        raise CourseError(
            f"{table.name}, line {row.line}: {person.name} is listed twice. If these are two "
            "people, give the list a column of ids or of email addresses."
        )
    what = "names" if not could_be_one(earlier.name, person.name) else ""
    what = what or ("groups" if len({earlier.group, person.group} - {""}) > 1 else "")
    if what:
        raise CourseError(
            f"{table.name}, line {row.line}: {person.id or person.email} is listed twice, with "
            f"different {what}. Correct or delete one of the lines."
        )
    earlier.group = earlier.group or person.group
    sections = {*earlier.section.split(" and "), person.section} - {""}
    earlier.section = " and ".join(sorted(sections))
