"""Decides which student each person in a download or a sheet is, and adds those who are new.

An id or an email address settles it. A name does only if it fits one student and nothing tells
against it, and a later sheet can undo that.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.errors import CourseError
from autograder.gradebook.names import could_be_one, folded, slug, spellings, squashed
from autograder.gradebook.roster import Identifier, Roster, Student

NUMBERING_SYSTEMS = ("canvas", "brightspace")  # Each gives a person one number for good.


@dataclass
class Person:
    """What one download or sheet says of somebody."""

    system: str  # An LMS, "folder" or "list".
    id: str = ""  # In that system.
    name: str = ""  # "Jane Doe" or "Doe, Jane".
    email: str = ""
    logins: tuple[str, ...] = ()
    section: str = ""
    group: str = ""
    lesson: str = ""  # That of Moodle's assignment.
    from_sheet: bool = False

    @property
    def keys(self) -> list[Identifier]:
        """The surest first."""
        is_login = self.system in ("folder", "blackboard", "list")
        keys = [("folder" if is_login else self.system, self.id), ("email", self.email)]
        keys += [("login", login.casefold()) for login in (self.id * is_login, *self.logins)]
        return [key for key in dict.fromkeys(keys) if key[1]]

    @property
    def parted_name(self) -> tuple[str, str]:
        last, comma, first = self.name.partition(",")
        if not comma:
            first, _, last = self.name.rpartition(" ")
        return first.strip(), last.strip()


@dataclass
class Identified:
    students: list[str] = field(default_factory=list)  # One for each person, in their order.
    added: list[str] = field(default_factory=list)
    by_name: list[str] = field(default_factory=list)  # Across systems, on no other evidence.
    namesakes: list[str] = field(default_factory=list)  # Added, but perhaps here already.


def identify(roster: Roster, people: list[Person], rename: bool = False) -> Identified:
    """With `rename`, these names also replace those that a sheet or the instructor gave."""
    matcher, found = Matcher(roster, people), Identified()
    detached = [matcher.detach_if_contradicted(person) for person in people]
    students = [matcher.merged(person) for person in people]
    claimed = {student.id for student in students if student}
    for number, person in enumerate(people):
        if (student := students[number]) is None:
            candidates = [s for s in matcher.same_name(person) if s.id not in claimed]
            if len(candidates) == 1 and matcher.is_unique(person):
                [student] = candidates
                if not student.known_in(person.system):
                    found.by_name.append(student.id)
            elif candidates and not person.keys:
                raise CourseError(
                    f"{person.name} could be {' or '.join(s.id for s in candidates)}. "
                    "Give the list a column of ids or of email addresses."
                )
            else:
                student = matcher.add(person)
                found.added.append(student.id)
                found.namesakes += [student.id] * bool(candidates)
        student = roster.students[roster.owner(student.id)]
        if matcher.has_a_better_id(person, student):
            student, old = matcher.add(person), student
            student.dropped = old.dropped
            roster.join(student, old)
        claimed.add(student.id)
        learn(student, person, rename, matcher.repeated)
        found.students.append(student.id)
        if wrong := detached[number]:
            roster.moves.append((wrong[0], student.id, wrong[1]))
    for ids in vars(found).values():
        ids[:] = map(roster.owner, ids)
    return found


def learn(
    student: Student, person: Person, rename: bool = False, but: Iterable[Identifier] = ()
) -> None:
    for key in {*person.keys}.difference(but):
        student.keys[key] = (person.lesson if key[0] == "moodle" else "") or student.keys.get(
            key, ""
        )
    replaceable = person.from_sheet and (rename or student.name in student.known_in("name"))
    if person.name and (replaceable or not student.name):
        student.first_name, student.last_name = person.parted_name
    if person.name and not person.from_sheet:
        student.keys["name", " ".join(filter(None, person.parted_name))] = ""
    student.email = student.email or person.email
    student.section = person.section or student.section
    if person.system in (*NUMBERING_SYSTEMS, "blackboard"):
        student.lms_user_id = student.lms_user_id or person.id


class Matcher:
    def __init__(self, roster: Roster, people: list[Person]) -> None:
        self.roster = roster
        counts = Counter(key for person in people for key in person.keys)
        # An address or a login that two people share says nothing about either.
        self.repeated = {k for k, n in counts.items() if n > 1 and k[0] in ("email", "login")}
        self._name_counts = Counter(_exact(person) for person in people)
        groups = [
            *(p.group for p in people),
            *(n for named in roster.groups.values() for n in named),
        ]
        self._group_names = {*map(squashed, set(groups))} - {""}
        self._taken = {name.casefold() for name in (*roster.students, *roster.aliases)}
        self._by_key: dict[Identifier, list[str]] = defaultdict(list)
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for student in roster.students.values():
            own = [student.id, *student.known_in("id")]
            keys = [*student.keys, ("email", student.email.casefold())]
            keys += [key for name in own for key in (("folder", name), ("login", name.casefold()))]
            if not any(map(student.known_in, NUMBERING_SYSTEMS)):
                keys += [(system, student.lms_user_id) for system in (*NUMBERING_SYSTEMS, "login")]
            for key in dict.fromkeys(keys):
                self._by_key[key].append(student.id)
            mailboxes = [email.partition("@")[0] for email in student.known_in("email")]
            for name in (*student.names, *mailboxes, student.id):
                self._by_spelling[squashed(name)].add(student.id)

    def _having(self, key: Identifier) -> list[Student]:
        ids = dict.fromkeys(map(self.roster.owner, self._by_key.get(key, ())))
        return [self.roster.students[student] for student in ids]

    def certain(self, person: Person) -> list[Student]:
        """The students who have one of this person's ids, the surest first."""
        found = {}
        for key in (key for key in person.keys if key not in self.repeated):
            for student in self._having(key):
                if key[0] == "moodle":
                    fits = self._is_participant(student, person)
                else:
                    # One lesson may be two assignments in Moodle, as for two sections.
                    fits = person.system == "moodle" or not _differ(student, person)
                if fits:
                    found[student.id] = student
        # A list's number may be the LMS's, or the university's. The name says which.
        for system in {"canvas": ["login"], "list": ["canvas"]}.get(person.system, []):
            for student in self._having((system, person.id)):
                if spellings(person.name) & {*map(squashed, student.names)}:
                    found[student.id] = student
        return list(found.values())

    def _is_participant(self, student: Student, person: Person) -> bool:
        """Moodle numbers groups too, so participant 12 need not be the 12 in a download."""
        names = {squashed(student.name), squashed(person.name)}
        if names & self._group_names:
            return len(names) == 1
        return any(could_be_one(name, person.name) for name in student.names or [""])

    def merged(self, person: Person) -> Student | None:
        """The person's student. Two ids that turn out to be both theirs are joined."""
        found = self.certain(person)
        found = [s for s in found if s is found[0] or not _are_two(found[0], s)]
        if not found:
            return None
        kept = min(found, key=lambda s: (not s.known_in("folder"), not s.email, len(s.id), s.id))
        for other in found:
            if other is not kept:
                kept.dropped |= other.dropped
                self.roster.join(kept, other)
        return kept

    def detach_if_contradicted(self, person: Person) -> tuple[str, str] | None:
        """Takes back a participant whom only a name tied to a student. Returns whom, and where."""
        key = (person.system, person.id)
        for student in self._having(key) if person.system == "moodle" else ():
            if (
                self._is_participant(student, person)
                and _other_email(student, person)
                and len(student.known_in("moodle")) > 1
            ):
                self._by_key[key].remove(student.id)
                return student.id, student.keys.pop(key)
        return None

    def same_name(self, person: Person) -> list[Student]:
        """A name is compared with names, ids and mailboxes, but never an id with an id."""
        described = bool(person.name or person.email)
        wanted = spellings(person.name) | {squashed(person.email.partition("@")[0])}
        wanted |= {squashed(person.id)} if person.system in ("folder", "list") else set()
        ids = {self.roster.owner(s) for w in wanted - {""} for s in self._by_spelling.get(w, ())}
        found = [
            student
            for student in map(self.roster.students.__getitem__, sorted(ids))
            if (described or student.name or student.email)
            if not (_differ(student, person) or _other_email(student, person))
            if not _other_login(student, person)
            if not (student.name and person.name)
            or spellings(person.name) & {*map(squashed, student.names)}
        ]
        return [s for s in found if _exact(person) in map(folded, s.names)] or found

    def has_a_better_id(self, person: Person, student: Student) -> bool:
        """The instructor's own replaces one made from a name, as any does one from a group's."""
        if person.system == "canvas" and person.from_sheet:
            name = squashed(student.id.removesuffix(f"-{person.id}"))
            return name in self._group_names and name not in spellings(person.name)
        if person.system != "list" or not person.id or student.known_in("folder"):
            return False
        is_theirs = person.id.casefold() in map(str.casefold, {student.id, *student.known_in("id")})
        return not is_theirs and any(map(student.known_in, ("moodle", *NUMBERING_SYSTEMS)))

    def is_unique(self, person: Person) -> bool:
        return not person.name or self._name_counts[_exact(person)] == 1

    def add(self, person: Person) -> Student:
        number, name = slug(person.id), slug(" ".join(person.parted_name))
        if person.system in ("folder", "blackboard", "list") and person.id:
            wanted = person.id if is_plain_id(person.id) else number
        elif person.system == "list":
            wanted = name if person.name else slug(person.email.partition("@")[0])
        elif not person.name:
            wanted = f"participant-{number}" if person.system == "moodle" else number
        elif person.system == "moodle" and self.is_unique(person) and name not in self._taken:
            wanted = name
        elif person.system == "canvas" and person.from_sheet:
            # As Canvas spells it in a download.
            wanted = f"{slug(squashed(' '.join(reversed(person.parted_name))))}-{number}"
        else:
            wanted = f"{name}-{number}"
        student, copy = Student(wanted), 1
        # Ids must differ by more than case, since folders do not on macOS and Windows.
        while student.id.casefold() in self._taken:
            copy += 1
            student.id = f"{wanted}-{copy}"
        self._taken.add(student.id.casefold())
        self.roster.students[student.id] = student
        return student


def is_plain_id(text: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.@-]{0,62}\w|\w", text))


def _differ(student: Student, person: Person) -> bool:
    """Whether the student has another number where the person has theirs."""
    numbers = {
        value
        for (system, value), lesson in student.keys.items()
        if system == person.system and (system in NUMBERING_SYSTEMS or lesson)
        if system != "moodle" or lesson == person.lesson
    }
    return bool(numbers) and person.id not in numbers


def _are_two(student: Student, other: Student) -> bool:
    return any(
        _differ(student, Person(system, value, lesson=lesson))
        for (system, value), lesson in other.keys.items()
    )


def _other_email(student: Student, person: Person) -> bool:
    emails = student.known_in("email")
    return bool(emails and person.email) and person.email not in emails


def _other_login(student: Student, person: Person) -> bool:
    """Two of one name who have different logins in the same system are two people."""
    has_login = person.system in ("blackboard", "list") and person.id and person.name
    return bool(has_login and student.name and student.known_in("folder"))


def _exact(person: Person) -> str:
    return folded(" ".join(person.parted_name))
