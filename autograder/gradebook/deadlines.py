"""Due dates, extensions and late penalties, all kept in nbgrader's gradebook.

A penalty is a share of the lesson's full marks for each day begun. It does not depend on the
score, so it stays right when marks change in formgrader.
"""

import math
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from autograder.course import Course
from autograder.gradebook.database import open_gradebook, transaction
from autograder.times import in_zone, loaded, stored

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Lateness:
    """One submission against its student's own due date."""

    zone: tzinfo = UTC
    sent: datetime | None = None
    due: datetime | None = None
    days: int = 0
    is_flagged: bool = False  # The LMS calls it late, and no time is known.
    is_open: bool = False  # No time is known, and a penalty may be due.


@dataclass(frozen=True)
class Deadline:
    zone: tzinfo
    due: datetime | None = None
    percent_per_day: float = 0.0
    extended: dict[str, datetime] = field(default_factory=dict)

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
        return dict.fromkeys(course.lessons(), Deadline(get_localzone()))
    with open_gradebook(course) as db:
        return _deadlines(course, db)


def save_deadline(course: Course, lesson: str, deadline: Deadline) -> None:
    with open_gradebook(course, [lesson]) as db:
        due = stored(deadline.due) if deadline.due else None
        db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", (due, lesson))
        policy = (lesson, str(deadline.zone), deadline.percent_per_day)
        db.execute("REPLACE INTO late_policy VALUES (?, ?, ?)", policy)


def save_extension(
    course: Course, lesson: str, student: str, days: float, until: datetime | None
) -> None:
    """Replaces any earlier extension. `until` stays put when the due date moves; `days` moves."""
    with open_gradebook(course) as db:
        extension = (lesson, student, days, stored(until) if until else None)
        db.execute("REPLACE INTO granted_extension VALUES (?, ?, ?, ?)", extension)


def save_times(course: Course, lesson: str, times: dict[str, datetime]) -> None:
    """Corrects when students handed in work that has been graded."""
    with open_gradebook(course) as db:
        db.executemany(
            """UPDATE submitted_assignment SET timestamp = ? WHERE student_id = ?
            AND assignment_id = (SELECT id FROM assignment WHERE name = ?)""",
            [(stored(time), student, lesson) for student, time in times.items()],
        )


def apply_late_penalties(course: Course) -> None:
    """Brings every submission's extension and penalty up to date, writing only what differs.

    Call it with no write pending on the gradebook. Lessons with no policy are left alone.
    """
    if not course.gradebook.exists():
        return
    with open_gradebook(course) as db, transaction(db):
        deadlines = _deadlines(course, db)
        rows = db.execute("""
            SELECT a.name, s.id, s.student_id, s.timestamp, s.extension, n.id, n.notebook_id,
                   n.late_submission_penalty
            FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
            JOIN late_policy p ON p.lesson = a.name
            JOIN submitted_notebook n ON n.assignment_id = s.id""").fetchall()
        full_marks = dict(
            db.execute("""
            SELECT notebook_id, SUM(max_score) FROM base_cell JOIN (
                SELECT id, max_score FROM grade_cells UNION SELECT id, max_score FROM task_cells
            ) USING (id) GROUP BY notebook_id""")
        )
        for lesson, submission, student, sent, extension, notebook, source, old in rows:
            if (deadline := deadlines.get(lesson)) is None:
                continue
            due = deadline.due_for(student)
            extra = due - deadline.due if due and deadline.due else None
            if (interval := stored(EPOCH + extra) if extra else None) != extension:
                db.execute(
                    "UPDATE submitted_assignment SET extension = ? WHERE id = ?",
                    (interval, submission),
                )
            penalty = (
                deadline.penalty(student, sent and loaded(sent), full_marks.get(source, 0)) or None
            )
            if penalty != old:
                db.execute(
                    "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
                    (penalty, notebook),
                )


def _deadlines(course: Course, db: sqlite3.Connection) -> dict[str, Deadline]:
    policies = db.execute("SELECT * FROM late_policy ORDER BY rowid").fetchall()
    usual_zone = ZoneInfo(policies[-1][1]) if policies else get_localzone()
    terms = {lesson: (ZoneInfo(zone), percent) for lesson, zone, percent in policies}
    due_dates = dict(db.execute("SELECT name, duedate FROM assignment"))
    deadlines = {}
    for lesson in course.lessons():
        zone, percent = terms.get(lesson, (usual_zone, 0.0))
        due = loaded(text) if (text := due_dates.get(lesson)) else None
        extended = dict(_extensions(db, lesson, due, zone)) if due else {}
        deadlines[lesson] = Deadline(zone, due, percent, extended)
    return deadlines


def _extensions(
    db: sqlite3.Connection, lesson: str, due: datetime, zone: tzinfo
) -> Iterator[tuple[str, datetime]]:
    """Those granted through nbgrader, then ours, which replace them."""
    for student, interval in db.execute(
        """SELECT student_id, extension FROM submitted_assignment s
           JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? AND extension NOT NULL""",
        (lesson,),
    ):
        yield student, due + (loaded(interval) - EPOCH)
    for student, days, until in db.execute(
        "SELECT student, days, until FROM granted_extension WHERE lesson = ?", (lesson,)
    ):
        # Days are counted on local clocks, so that 23:59 stays 23:59 when summer time begins.
        moved = loaded(until) if until else due.astimezone(zone) + timedelta(days=days)
        yield student, max(due, moved.astimezone(UTC))
