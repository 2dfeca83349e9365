"""Due dates, extensions and late penalties, all kept in nbgrader's gradebook.

A penalty is a share of the lesson's full marks for each day begun. It does not depend on the
score, so it stays right when marks change in formgrader.
"""

import math
import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, tzinfo

from autograder.course import Course
from autograder.gradebook import history
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.names import GroupNames
from autograder.gradebook.roster import Roster
from autograder.times import in_zone, loaded, saved_zone, stored, system_zone

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EVERY_LESSON = ""  # In place of a lesson, for a standing allowance.


@dataclass(frozen=True)
class Lateness:
    """One submission against its student's own due date."""

    zone: tzinfo = UTC
    sent: datetime | None = None
    due: datetime | None = None
    days: int = 0
    is_flagged: bool = False  # The LMS calls it late, and no time is known.
    is_open: bool = False  # Its time is unknown or in doubt, and could cost points.


@dataclass(frozen=True)
class Deadline:
    zone: tzinfo
    due: datetime | None = None
    percent_per_day: float = 0.0
    extended: dict[str, datetime] = field(default_factory=dict)
    is_absolute: bool = True  # False if `due` was typed for these clocks, and follows the zone.

    def due_for(self, student: str) -> datetime | None:
        return self.extended.get(student, self.due)

    def days_late(self, student: str, sent: datetime | None) -> int:
        due = self.due_for(student)
        if due is None or sent is None:
            return 0
        return max(0, math.ceil((in_zone(sent, UTC) - due) / timedelta(days=1)))

    def lateness(
        self,
        student: str,
        sent: datetime | None,
        collected: datetime | None = None,
        flag: bool | None = None,
    ) -> Lateness:
        """With no time, there is when it was `collected`, and the LMS's `flag` for late work."""
        sent = sent and in_zone(sent, UTC)
        known = Lateness(self.zone, sent, self.due_for(student), self.days_late(student, sent))
        if sent or not collected or flag is False:
            return known
        # Work that was collected before it was due is on time. An extension overrules the LMS.
        if not self.days_late(student, collected) and (not flag or student in self.extended):
            return known
        return replace(
            known, is_flagged=bool(flag), is_open=bool(self.due and self.percent_per_day)
        )

    def penalty(self, student: str, sent: datetime | None, max_score: float) -> float:
        percent = min(100.0, self.percent_per_day * self.days_late(student, sent))
        return round(max_score * percent / 100, 4)


def read_deadlines(course: Course) -> dict[str, Deadline]:
    """Every lesson's deadline. One with no zone of its own has the zone that was named last."""
    if not course.gradebook.exists():
        return dict.fromkeys(course.lessons(), Deadline(system_zone()))
    with open_gradebook(course) as db:
        return deadlines_in(db, course, Roster(db, course))


def deadlines_in(db: sqlite3.Connection, course: Course, roster: Roster) -> dict[str, Deadline]:
    policies = {
        lesson: rest for lesson, *rest in db.execute("SELECT * FROM late_policy ORDER BY rowid")
    }
    usual_zone = saved_zone([*policies.values()][-1][0]) if policies else system_zone()
    due_dates = dict(db.execute("SELECT name, duedate FROM assignment"))
    # A later one replaces an earlier one, and what the instructor typed replaces the LMS's.
    extensions: dict[str, dict[str, tuple[str, float, str | None]]] = defaultdict(dict)
    for lesson, student, *terms in db.execute(
        "SELECT * FROM svm_extension ORDER BY source != 'lms', rowid"
    ):
        extensions[lesson][roster.owner(student)] = tuple(terms)
    deadlines = {}
    for lesson in course.lessons():
        name, percent, is_absolute = policies.get(lesson, (None, 0.0, True))
        zone = saved_zone(name) if name else usual_zone
        due = loaded(text) if (text := due_dates.get(lesson)) else None
        extended: dict[str, datetime] = {}
        if due:
            for student, terms in (*extensions[lesson].items(), *extensions[EVERY_LESSON].items()):
                extended[student] = max(extended.get(student, due), _extended(due, zone, *terms))
            _share_within_groups(extended, roster, lesson)
        deadlines[lesson] = Deadline(zone, due, percent, extended, bool(is_absolute))
    return deadlines


def _extended(due: datetime, zone: tzinfo, source: str, days: float, until: str | None) -> datetime:
    if until:
        return loaded(until, zone)
    # Our days are counted on local clocks, so that 23:59 stays 23:59 when summer time begins.
    clocks = UTC if source == "nbgrader" else zone
    return (due.astimezone(clocks) + timedelta(seconds=round(days * 86400))).astimezone(UTC)


def _share_within_groups(extended: dict[str, datetime], roster: Roster, lesson: str) -> None:
    """A group hands in once, so it has as long as any of its members."""
    if not (extended and roster.groups[lesson]):
        return
    stand_ins, names = defaultdict(list), GroupNames(roster.groups[lesson])
    for student in roster.stand_ins():
        stand_ins[names.find(roster.students[student].label)].append(student)
    own = dict(extended)
    for name, members in roster.groups[lesson].items():
        everyone = [*members, *stand_ins[name]]
        if times := [own[student] for student in everyone if student in own]:
            extended |= dict.fromkeys(everyone, max(times))


def save_deadline(course: Course, lesson: str, deadline: Deadline) -> None:
    with open_gradebook(course, [lesson]) as db:
        due = stored(deadline.due) if deadline.due else None
        db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", (due, lesson))
        query = "SELECT timezone, percent_per_day FROM late_policy WHERE lesson = ?"
        zone, percent = db.execute(query, [lesson]).fetchone() or (None, 0.0)
        history.record(db, None, lesson, "zone", zone, str(deadline.zone))
        history.record(db, None, lesson, "penalty", percent, deadline.percent_per_day)
        policy = (lesson, str(deadline.zone), deadline.percent_per_day, deadline.is_absolute)
        db.execute("REPLACE INTO late_policy VALUES (?, ?, ?, ?)", policy)


def save_extension(
    course: Course, lesson: str, student: str, days: float, until: datetime | None
) -> None:
    """Replaces any earlier extension. `until` stays put when the due date moves; `days` moves."""
    text = until and until.isoformat()
    with open_gradebook(course) as db:
        before = db.execute(
            """SELECT coalesce(until, days) FROM svm_extension WHERE lesson = ? AND student = ?
            ORDER BY source = 'lms', rowid DESC""",
            [lesson, student],
        ).fetchone()
        history.record(db, student, lesson or None, "extension", before and before[0], text or days)
        db.execute(
            "REPLACE INTO svm_extension VALUES (?, ?, 'typed', ?, ?)", (lesson, student, days, text)
        )


def save_lms_extension(db: sqlite3.Connection, lesson: str, student: str, until: datetime) -> None:
    """Sheets do not say which is the newer, so the longest extension in any of them stands."""
    (before,) = db.execute(
        "SELECT max(until) FROM svm_extension WHERE lesson = ? AND student = ? AND source = 'lms'",
        [lesson, student],
    ).fetchone()
    if (text := until.isoformat()) > (before or ""):
        history.record(db, student, lesson, "lms_extension", before, text)
        db.execute("REPLACE INTO svm_extension VALUES (?, ?, 'lms', 0, ?)", (lesson, student, text))


def standing_allowances(db: sqlite3.Connection, roster: Roster) -> dict[str, float]:
    """In days, by student."""
    rows = db.execute(
        "SELECT student, days FROM svm_extension WHERE lesson = ? ORDER BY rowid", [EVERY_LESSON]
    )
    return {s: days for s, days in {roster.owner(s): days for s, days in rows}.items() if days}


def apply_late_penalties(db: sqlite3.Connection, course: Course, roster: Roster) -> None:
    """Brings nbgrader's columns for extensions and penalties up to date.

    Lessons with no policy are left alone.
    """
    if any(_outdated(db, course, roster)):
        with transaction(db):
            extensions, penalties = _outdated(db, course, roster)
            db.execute("INSERT INTO svm_copying VALUES (1)")
            db.executemany("UPDATE submitted_assignment SET extension = ? WHERE id = ?", extensions)
            db.execute("DELETE FROM svm_copying")
            db.executemany(
                "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?", penalties
            )


def _outdated(
    db: sqlite3.Connection, course: Course, roster: Roster
) -> tuple[list[tuple[str | None, str]], list[tuple[float | None, str]]]:
    deadlines = deadlines_in(db, course, roster)
    extensions, penalties = [], []
    for lesson, submission, holder, sent, extension, notebook, old in db.execute(
        """SELECT a.name, s.id, s.student_id, s.timestamp, s.extension, n.id,
        n.late_submission_penalty
        FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
        JOIN late_policy p ON p.lesson = a.name
        JOIN submitted_notebook n ON n.assignment_id = s.id"""
    ).fetchall():
        if (deadline := deadlines.get(lesson)) is None:
            continue
        student, sent = roster.owner(holder), sent and loaded(sent)
        due = deadline.due_for(student)
        extra = due - deadline.due if due and deadline.due else None
        if (interval := stored(EPOCH + extra) if extra else None) != extension:
            extensions.append((interval, submission))
        full_marks = _full_marks(db, notebook) if deadline.days_late(student, sent) else 0
        if (penalty := deadline.penalty(student, sent, full_marks) or None) != old:
            penalties.append((penalty, notebook))
    return extensions, penalties


def _full_marks(db: sqlite3.Connection, notebook: str) -> float:
    """Without the cells that the student's release lacked, unless a marker has scored them."""
    return db.execute(
        """SELECT total(coalesce(x.max_score, t.max_score)) FROM grade g
        JOIN base_cell c ON c.id = g.cell_id
        LEFT JOIN grade_cells x ON x.id = c.id LEFT JOIN task_cells t ON t.id = c.id
        WHERE g.notebook_id = ?1 AND (nullif(manual_score, '') NOT NULL OR c.name NOT IN (
        SELECT value FROM svm_record r, json_each(details, '$.not_counted') WHERE r.id = ?1))""",
        [notebook],
    ).fetchone()[0]
