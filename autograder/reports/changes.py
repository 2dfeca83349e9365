"""One student's record of changes, in words, for when they ask for a regrade."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from autograder.course import Course
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.deadlines import read_deadlines
from autograder.gradebook.history import Change, Value, read_changes
from autograder.gradebook.roster import Student
from autograder.grading.results import read_results
from autograder.reports.export import STATUS_WORDS
from autograder.times import loaded, shown

SUBJECTS = {
    "time": "handed in",
    "due": "the class's due date",
    "zone": "the class's time zone",
    "penalty": "percent lost for each day",
    "lms_extension": "extension in Moodle",
    "joined": "joined with the id",
    "chosen": "the copy that counts",
}


def describe_changes(course: Course, student: Student, lessons: Sequence[str]) -> list[str]:
    """Oldest first, and then how each lesson stands. A group's changes are each member's."""
    results = [r for r in read_results(course, lessons) if r.student == student.id]
    own = {student.id, *student.known_in("id")}
    shared = {(result.holder, result.lesson) for result in results}
    with open_gradebook(course) as db:
        changes = read_changes(db, own | {holder for holder, _ in shared})
    deadlines = read_deadlines(course)
    usual = next(iter(deadlines.values()))
    lines = [
        _line(change, deadlines.get(change.lesson or "", usual).zone)
        for change in _without_repeats(changes)
        if change.student in (None, *own) or (change.student, change.lesson) in shared
        if not lessons or change.lesson in (None, *lessons)
    ] or ["No change is recorded."]
    for result in results:
        score = "" if result.score is None else f", {result.score:g} of {result.max_score:g} points"
        late = f" after a late penalty of {result.late_penalty:g}" * bool(result.late_penalty)
        lines.append(f"Now: {result.lesson} is {STATUS_WORDS[result.status]}{score}{late}.")
    return lines


def _without_repeats(changes: list[Change]) -> Iterator[Change]:
    """A time that was entered before grading is recorded again when grading stores it."""
    last: dict[tuple[str | None, ...], Value] = {}
    for change in changes:
        key = (change.student, change.lesson, change.kind)
        if change.kind != "time" or last.get(key) != change.after:
            yield change
        last[key] = change.after


def _line(change: Change, zone: tzinfo) -> str:
    subject = SUBJECTS.get(change.kind, change.kind.replace("_", " "))
    subject += f" for {change.cell}" if change.cell else ""
    before, after = (_value(change.kind, value, zone) for value in (change.before, change.after))
    what = after if change.before is None else f"{before} -> {after}"
    when = change.at.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S %Z")
    who = change.who or "another program"
    return f"{when}  {who}  {change.lesson or 'all lessons'}  {subject}: {what}"


def _value(kind: str, value: Value, zone: tzinfo) -> str:
    if value is None:
        return "none"
    if kind == "dropped":
        return "yes" if value else "no"
    if not isinstance(value, str):
        return f"{value:g}" + f" day{'s' * (value != 1)}" * (kind == "extension")
    if kind in ("time", "due"):
        return shown(loaded(value), zone)
    if kind.endswith("extension"):
        return f"until {shown(loaded(value, zone), zone)}"
    return f"“{value}”" if kind == "comment" else value
