"""Changes to who is in the class, and the moves of work that follow from them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook import history
from autograder.gradebook.database import Gradebook, open_gradebook, transaction
from autograder.gradebook.deadlines import save_lms_extension
from autograder.gradebook.entries import handed_in_by, move_entry
from autograder.gradebook.identities import Identified, Matcher, Person, identify, learn
from autograder.gradebook.names import folded, squashed
from autograder.gradebook.roster import NO_LESSON, Groups, Roster, Student, forget_unused
from autograder.submissions.filing import attempts_folder
from autograder.submissions.lms_sheets import MoodleSheet
from autograder.submissions.records import read_records


def read_roster(course: Course) -> Roster:
    with open_gradebook(course) as db:
        return Roster(db, course)


@contextmanager
def changing_roster(course: Course) -> Iterator[tuple[Gradebook, Roster]]:
    """Saves it on a clean exit, and moves the work of those who were joined or told apart."""
    with FileLock(course.private / "roster.lock"), open_gradebook(course) as db:
        roster = Roster(db, course)
        # Release 0.1.0 kept the LMS's ids only beside the work.
        for (folder, _), record in read_records(course).items():
            student = roster.students.get(roster.owner(folder))
            if student and not student.keys.keys() & record.person.keys[:1]:
                learn(student, record.person)
        with transaction(db):
            yield db, roster
            roster.save(db)
            lessons = course.lessons()
            for old, new, lesson in roster.moves:
                if lesson is None:
                    history.record(db, new, None, "joined", None, old)
                _move(db, course, old, roster.owner(new), lessons if lesson is None else [lesson])
            forget_unused(db, list(roster.aliases))


def _move(db: Gradebook, course: Course, old: str, new: str, lessons: list[str]) -> None:
    """Where both have work for a lesson, both stay, and `credit` says which counts."""
    graded = handed_in_by(db, new)
    for lesson in filter(None, lessons):
        if lesson in graded or (course.submitted / new / lesson).exists():
            continue
        for root in (course.submitted, attempts_folder(course), course.autograded, course.feedback):
            _move_folder(root / old / lesson, root / new / lesson)
        move_entry(db, lesson, old, new)


def _move_folder(source: Path, target: Path) -> None:
    if source.exists() and not target.exists():
        target.parent.mkdir(exist_ok=True)
        source.rename(target)
        with suppress(OSError):
            source.parent.rmdir()


def enrol(course: Course, people: list[Person]) -> tuple[Identified, list[Student]]:
    """Adds and updates these people. Also returns those of the class who are not among them."""
    with changing_roster(course) as (_, roster):
        found = identify(roster, people, rename=True)
        name_groups(roster, people, found.students)
        listed = set(found.students)
        absent = [student for student in roster.enrolled() if student.id not in listed]
    adopt_named_groups(course)
    return found, absent


def name_groups(roster: Roster, people: list[Person], students: list[str]) -> None:
    """A class list's groups may only be tutorials, so they share no work by themselves."""
    if new := _groups(people, students):
        groups = roster.groups[NO_LESSON]
        for members in groups.values():
            members.difference_update(students)
        for name, members in new.items():
            groups.setdefault(name, set()).update(members)


def adopt_named_groups(course: Course) -> None:
    """They do for a lesson whose work the LMS named after them."""
    if not read_roster(course).groups[NO_LESSON]:
        return
    with changing_roster(course) as (_, roster):
        named = roster.groups[NO_LESSON]
        names = {*map(squashed, named)}
        for (_folder, lesson), record in read_records(course).items():
            if squashed(record.name) in names and not roster.groups[lesson]:
                roster.groups[lesson] = {name: set(members) for name, members in named.items()}


def set_groups(course: Course, lessons: list[str], people: list[Person] | None) -> Identified:
    """These groups, or none, replace any that the lessons had."""
    if people is not None and not any(person.group for person in people):
        raise CourseError("That list has no column Group, Team or group_name with a group in it.")
    with changing_roster(course) as (db, roster):
        found = identify(roster, people or [])
        name_groups(roster, people or [], found.students)
        for lesson in lessons:
            before = _group_of(roster.groups[lesson])
            roster.groups[lesson] = _groups(people or [], found.students)
            after = _group_of(roster.groups[lesson])
            for student in sorted({*before, *after}):
                history.record(
                    db, student, lesson, "group", before.get(student), after.get(student)
                )
    return found


def _groups(people: list[Person], students: list[str]) -> Groups:
    groups: Groups = {}
    spelt: dict[str, str] = {}
    for person, student in zip(people, students, strict=True):
        if person.group:
            name = spelt.setdefault(folded(person.group).rstrip("."), person.group)
            groups.setdefault(name, set()).add(student)
    return groups


def _group_of(groups: Groups) -> dict[str, str]:
    return {student: name for name, members in groups.items() for student in members}


def assignments_of(sheet: MoodleSheet, roster: Roster) -> set[str]:
    """The lessons for which its participants were seen. Groups' numbers would not tell."""
    matcher = Matcher(roster, sheet.people)
    seen = (s.keys.get(person.keys[0]) for person in sheet.people for s in matcher.certain(person))
    return set(filter(None, seen))


def take_worksheet(
    db: Gradebook, roster: Roster, sheet: MoodleSheet, lessons: Iterable[str]
) -> Identified:
    """Takes its people, groups and extensions as those of these lessons."""
    lessons = sorted(lessons)
    people = [replace(person, lesson=lessons[-1]) for person in sheet.people]
    extensions = [sheet.extension(listed.row) for listed in sheet.listed]
    if sheet.groups and (others := assignments_of(sheet, roster) - {*lessons}):
        raise CourseError(
            f"{sheet.table.name} is the worksheet of {min(others)}, whose groups are the same."
        )
    found = identify(roster, people)
    for lesson in lessons:
        for name, members in _groups(people, found.students).items():
            roster.groups[lesson].setdefault(name, set()).update(members)
        for student, until in zip(found.students, extensions, strict=True):
            if until:
                save_lms_extension(db, lesson, student, until)
    return found


def drop(course: Course, typed: list[str], dropped: bool) -> list[Student]:
    with changing_roster(course) as (db, roster):
        students = [roster.find(name) for name in typed]
        for student in students:
            history.record(db, student.id, None, "dropped", student.dropped, dropped)
            student.dropped = dropped
    return students


def join(course: Course, kept: str, other: str) -> tuple[str, str]:
    with changing_roster(course) as (_, roster):
        first, second = roster.find(kept), roster.find(other)
        if first is second:
            raise CourseError(f"{kept} and {other} are one student already: {first.id}.")
        roster.join(first, second)
    return first.id, second.id
