"""Gives each person in a download the id that they have had in this course, or a new one."""

import re
import unicodedata
from collections import Counter, defaultdict

from autograder.gradebook.names import slug
from autograder.submissions.records import Record


class Identities:
    def __init__(self, records: dict[tuple[str, str], Record], roster: dict[str, str]) -> None:
        """`roster` has the gradebook's students, each with their `lms_user_id` or nothing."""
        self._by_lms_user_id = {lms_id: student for student, lms_id in roster.items() if lms_id}
        self._by_id: dict[tuple[str, str], str] = {}
        self._by_email: dict[str, str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._history: dict[str, dict[str, Record]] = defaultdict(dict)
        for (student, lesson), record in records.items():
            self._by_id[record.lms, record.lms_id] = student
            self._history[student][lesson] = record
            if record.email:
                self._by_email[record.email] = student
            if record.lms == "moodle":
                self._by_name[_name(record)].add(student)
        self._taken = {student.casefold() for student in self._history}
        self.doubtful: list[str] = []  # New ids of people who may have had one already.

    def assign(self, people: list[Record], lesson: str) -> dict[str, str]:
        """The student for each LMS id in a download for this lesson."""
        namesakes = Counter(map(_name, people))
        students = {p.lms_id: student for p in people if (student := self._certain(p))}
        claimed = set(students.values())
        for person in people:
            if person.lms_id in students:
                continue
            unique = namesakes[_name(person)] == 1
            student = self._likely(person, lesson, unique)
            if not student or student in claimed:
                student = self._new(person, unique)
                if (
                    person.lms == "moodle"
                    and not person.email
                    and self._by_name[_name(person)] - claimed
                ):
                    self.doubtful.append(student)
            students[person.lms_id] = student
            claimed.add(student)
        return students

    def _certain(self, person: Record) -> str | None:
        from_roster = None if person.lms == "moodle" else self._by_lms_user_id.get(person.lms_id)
        return self._by_id.get((person.lms, person.lms_id)) or from_roster

    def _likely(self, person: Record, lesson: str, unique: bool) -> str | None:
        """Moodle gives a person a new number for each assignment, which leaves email and name."""
        if person.lms == "folder":
            return person.lms_id if person.lms_id in self._history else None
        if person.email in self._by_email:
            return self._by_email[person.email]
        known = self._by_name.get(_name(person), ())
        if person.lms != "moodle" or not unique or len(known) != 1:
            return None
        [student] = known
        for record in self._history[student].values():
            other_participant = record.lms == "moodle" and record.download_lesson == lesson
            if other_participant or (record.email and person.email):
                return None
        return student

    def _new(self, person: Record, unique: bool) -> str:
        number = slug(person.lms_id)
        if person.lms in ("folder", "blackboard"):
            plain = re.fullmatch(r"\w[\w.@-]{0,38}\w|\w", person.lms_id)
            wanted = person.lms_id if plain else number
        elif person.lms == "moodle" and unique and slug(person.name) not in self._taken:
            wanted = slug(person.name)
        else:
            wanted = f"{slug(person.name)}-{number}" if person.name else number
        student, copy = wanted, 1
        # Ids must differ by more than case, since folders do not on macOS and Windows.
        while student.casefold() in self._taken:
            copy += 1
            student = f"{wanted}-{copy}"
        self._taken.add(student.casefold())
        return student


def _name(record: Record) -> str:
    return " ".join(unicodedata.normalize("NFKC", record.name).casefold().split())
