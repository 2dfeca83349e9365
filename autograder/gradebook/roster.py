"""Who is in the class, what each is known by elsewhere, and who works with whom."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.names import spellings, squashed

# A system and what it calls somebody: "canvas", "moodle", "brightspace", "login", "email" or
# "folder". "name" is a spelling in a download, and "id" one that was joined to this student.
Identifier = tuple[str, str]
Groups = dict[str, set[str]]  # The members of each, by its name.
NO_LESSON = ""  # Under it are the groups that a list named, and that share no work so far.


@dataclass
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    section: str = ""
    dropped: bool = False
    # With its lesson where that is known, since Moodle numbers people afresh in each assignment.
    keys: dict[Identifier, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def names(self) -> set[str]:
        return {self.name, *self.known_in("name")} - {""}

    def known_in(self, system: str) -> set[str]:
        found = {value for kind, value in self.keys if kind == system}
        return found | {self.email.casefold()} if system == "email" and self.email else found


class Roster:
    """Everybody in the gradebook or in submitted/. Changes last once they are saved."""

    def __init__(self, db: sqlite3.Connection, course: Course) -> None:
        self.students: dict[str, Student] = {}
        for *details, dropped, keys in db.execute(
            """SELECT id, first_name, last_name, email, lms_user_id, section, dropped, keys
            FROM student LEFT JOIN svm_student USING (id)"""
        ):
            texts: list[Any] = [text or "" for text in details]
            student = Student(*texts)
            student.dropped = bool(dropped)
            student.keys = {(kind, value): at for kind, value, at in json.loads(keys or "[]")}
            self.students[student.id] = student
        for folder in course.submitted.glob("*/"):
            if folder.name.isprintable() and not folder.name.startswith((".", "__")):
                self.students.setdefault(folder.name, Student(folder.name))
        self.aliases = self._aliases()
        for alias in self.aliases:
            self.students.pop(alias, None)
        self.groups: dict[str, Groups] = defaultdict(dict)
        for lesson, name, member in db.execute("SELECT * FROM svm_member"):
            self.groups[lesson].setdefault(name, set()).add(self.owner(member))
        self.moves: list[tuple[str, str, str | None]] = []  # From, to, and one lesson or all.
        self._saved = {student.id: _row(student) for student in self.students.values()}

    def _by_login(self) -> dict[str, set[str]]:
        owners = defaultdict(set)
        for student in self.students.values():
            for login in student.known_in("login") | student.known_in("email"):
                owners[login].add(student.id)
        return owners

    def _aliases(self) -> dict[str, str]:
        """A folder that the exchange named by a login is that of the student with the login."""
        owners = self._by_login()
        by_login = {
            student.id: min(found)
            for student in self.students.values()
            if not student.keys and len(found := owners[student.id.casefold()]) == 1
            if student.id not in found
        }
        joined = {old: s.id for s in self.students.values() for old in s.known_in("id")}
        return by_login | joined

    def save(self, db: sqlite3.Connection) -> None:
        changed = [row for s in self.students.values() if (row := _row(s)) != self._saved.get(s.id)]
        db.executemany(
            """INSERT INTO student (id, first_name, last_name, email, lms_user_id)
            VALUES (?1, ?2, ?3, nullif(?4, ''), nullif(?5, '')) ON CONFLICT (id) DO UPDATE SET
            first_name = ?2, last_name = ?3,
            email = nullif(?4, ''), lms_user_id = nullif(?5, '')""",
            [row[:5] for row in changed],
        )
        db.executemany(
            "REPLACE INTO svm_student VALUES (?, ?, ?, ?)", [row[:1] + row[5:] for row in changed]
        )
        db.executemany("DELETE FROM svm_student WHERE id = ?", zip(self.aliases))
        db.execute("DELETE FROM svm_member")
        db.executemany(
            "INSERT INTO svm_member VALUES (?, ?, ?)",
            [
                (lesson, name, member)
                for lesson, groups in self.groups.items()
                for name, members in groups.items()
                for member in members
            ],
        )

    def owner(self, folder: str) -> str:
        """The student whose work is kept under this id."""
        return self.aliases.get(folder, folder)

    def ids_of(self, student: str) -> list[str]:
        """Those under which their work may be kept, with their own first."""
        return [student, *sorted(old for old, owner in self.aliases.items() if owner == student)]

    def login_finder(self) -> Callable[[str], str]:
        """Gives the id of the student with a login. One that fits nobody is its own id."""
        owners = self._by_login()

        def student_of(login: str) -> str:
            found = owners[login.casefold()]
            is_known = self.owner(login) in self.students
            return self.owner(login) if is_known or len(found) != 1 else min(found)

        return student_of

    def stand_ins(self) -> set[str]:
        """The ids that are no person's, because an LMS named the work after a group."""
        names = {squashed(name) for groups in self.groups.values() for name in groups} - {""}
        members = {m for groups in self.groups.values() for ids in groups.values() for m in ids}
        return {
            student.id
            for student in (self.students.values() if names else ())
            if squashed(student.label) in names and student.id not in members and not student.email
        }

    def enrolled(self) -> list[Student]:
        stand_ins = self.stand_ins()
        students = (student for _, student in sorted(self.students.items()))
        return [s for s in students if not s.dropped and s.id not in stand_ins]

    def join(self, kept: Student, other: Student) -> None:
        """All that was `other`'s is `kept`'s from now on."""
        kept.keys = other.keys | kept.keys | {("id", other.id): ""}
        kept.keys |= {("email", email): "" for email in other.known_in("email")}
        kept.keys.pop(("id", kept.id), None)
        if not kept.name:
            kept.first_name, kept.last_name = other.first_name, other.last_name
        for detail in ("email", "lms_user_id", "section"):
            setattr(kept, detail, getattr(kept, detail) or getattr(other, detail))
        del self.students[other.id]
        self.aliases |= dict.fromkeys(kept.known_in("id"), kept.id)
        self.aliases.pop(kept.id, None)
        for members in (members for groups in self.groups.values() for members in groups.values()):
            if other.id in members:
                members.remove(other.id)
                members.add(kept.id)
        self.moves.append((other.id, kept.id, None))

    def find(self, typed: str) -> Student:
        """The student with this id, LMS id, login, email address or full name."""
        if student := self.students.get(self.owner(typed)):
            return student
        everyone = self.students.values()
        exact, loose = typed.strip().casefold(), spellings(typed)
        found = [
            s
            for s in everyone
            if exact in {s.id.casefold(), s.email.casefold(), s.lms_user_id} - {""}
            or any(value == exact for system, value in s.keys if system not in ("name", "moodle"))
        ] or [s for s in everyone if loose & {*map(squashed, {s.id, *s.names})}]
        if len(found) == 1:
            return found[0]
        if found:
            ids = " or ".join(sorted(student.id for student in found))
            raise CourseError(f"{typed!r} could be {ids}. Give one of these ids.")
        raise CourseError(
            f"There is no student {typed!r}. `svm-course roster` lists the class, and "
            "`svm-course roster SHEET` adds those who have handed in nothing yet."
        )


def _row(student: Student) -> tuple[str | bool, ...]:
    keys = json.dumps(sorted((*key, lesson) for key, lesson in student.keys.items()))
    return (
        *(student.id, student.first_name, student.last_name, student.email, student.lms_user_id),
        *(student.section, student.dropped, keys),
    )


def forget_unused(db: sqlite3.Connection, ids: list[str]) -> None:
    """Takes ids that were joined to others out of nbgrader's lists, unless they hold work."""
    db.executemany(
        """DELETE FROM student WHERE id = ?1
        AND NOT EXISTS (SELECT 1 FROM submitted_assignment WHERE student_id = ?1)""",
        zip(ids),
    )
