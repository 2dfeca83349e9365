"""Whose work counts for each student: their own, their group's, or that under a joined id."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from autograder.course import Course
from autograder.gradebook.database import Gradebook, open_gradebook
from autograder.gradebook.entries import chosen_copies, scored_copies
from autograder.gradebook.names import GroupNames, squashed
from autograder.gradebook.roster import Roster
from autograder.notebooks.lesson import Lesson
from autograder.submissions.survey import Submission, Survey, survey_submitted


@dataclass(frozen=True)
class Credit:
    holder: str  # The id under which the work is kept.
    has_work: bool = False
    groups: tuple[str, ...] = ()  # More than one is for the instructor to settle.
    rivals: tuple[str, ...] = ()  # Ids with different work, among which they must choose.
    lacks_members: bool = False  # It is a group's, and nothing says who was in it this time.

    @property
    def is_settled(self) -> bool:
        return self.has_work and len(self.groups) <= 1 and not self.rivals


def credit(db: Gradebook, roster: Roster, survey: Survey, lesson: str) -> dict[str, Credit]:
    """For each student who is enrolled, and each group whose work has reached nobody."""
    submitted = {s.student: s for s in survey.submissions.values() if s.lesson == lesson}
    is_marked, chosen = scored_copies(db, lesson), chosen_copies(db, lesson)
    groups, stand_ins = roster.groups[lesson], roster.stand_ins()
    by_name = GroupNames(groups)
    groups_of = defaultdict(list)
    for name, members in sorted(groups.items()):
        for member in members:
            groups_of[member].append(name)

    own: dict[str, list[str]] = defaultdict(list)
    shared: dict[str, list[str]] = defaultdict(list)
    for holder in sorted({*submitted, *is_marked}):
        student = roster.owner(holder)
        record = submitted[holder].arrival.record if groups and holder in submitted else None
        named = record and by_name.find(record.name)
        if not named and student in stand_ins:
            named = by_name.find(roster.students[student].label)
        names: tuple[str, ...] = (named,) if named else tuple(groups_of[student])
        (shared[names[0]] if len(names) == 1 else own[student]).append(holder)

    def choose(holders: list[str], group: str = "") -> tuple[str, ...]:
        if picked := [holder for holder in chosen if holder in holders]:
            return (picked[-1],)
        present = [submitted[holder] for holder in holders if holder in submitted]
        copies = [copy for copy in present if copy.notebooks] or present[:1]
        return _distinct(copies, is_marked, group) if copies else tuple(holders)

    of_group = {name: choose(holders, name) for name, holders in shared.items()}
    credits = {}
    for student in (student.id for student in roster.enrolled()):
        names = tuple(groups_of[student])
        found = of_group.get(names[0], ()) if len(names) == 1 else choose(own[student])
        credits[student] = Credit(
            found[0] if found else student, bool(found), names, found * (len(found) > 1)
        )
    for student in (student for student in stand_ins if own[student]):
        credits[student] = Credit(own[student][0], has_work=True, lacks_members=True)
    return credits


def read_credits(course: Course, lesson: str) -> dict[str, Credit]:
    with open_gradebook(course) as db:
        survey = survey_submitted(db, course, Lesson.load_all(course))
        return credit(db, Roster(db, course), survey, lesson)


def holder_of(course: Course, lesson: str, student: str) -> str:
    return read_credits(course, lesson).get(student, Credit(student)).holder


def _distinct(copies: list[Submission], is_marked: dict[str, bool], group: str) -> tuple[str, ...]:
    """One id if the copies agree or one has replaced the rest, and otherwise all."""
    if len(copies) == 1:
        return (copies[0].student,)
    if len({frozenset(file.digest for file in copy.notebooks) for copy in copies}) == 1:
        first = min(
            copies, key=lambda c: (not is_marked.get(c.student), c.arrival.sent or datetime.max)
        )
        return (first.student,)
    # Canvas files a group's work under any one member, and not always under the same.
    uploads = {
        record.attachment: copy.student
        for copy in copies
        if (record := copy.arrival.record) and record.attachment
        if not group or squashed(record.name) == squashed(group)
    }
    times = {sent: c.student for c in copies if (sent := c.arrival.sent) and not group}
    if len(uploads) == len(copies):
        return (uploads[max(uploads)],)
    if len(times) == len(copies):
        return (times[max(times)],)
    return tuple(copy.student for copy in copies)
