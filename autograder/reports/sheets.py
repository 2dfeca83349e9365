"""Fills final grades into the sheet that the instructor exported from Canvas or Moodle."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.identities import Matcher
from autograder.gradebook.names import could_be_one
from autograder.gradebook.roster import Roster
from autograder.grading.results import Result, read_results
from autograder.notebooks.lesson import Lesson
from autograder.reports.columns import canvas_columns, named_column
from autograder.reports.export import STATUS_WORDS
from autograder.reports.render import title_of
from autograder.submissions.enrolment import (
    assignments_of,
    changing_roster,
    read_roster,
    take_worksheet,
)
from autograder.submissions.lms_sheets import IF_GROUPS, CanvasSheet, Listed, MoodleSheet, Sheet
from autograder.submissions.records import read_records
from autograder.submissions.table import Row, plain_title
from autograder.times import in_zone

TIME_UNKNOWN = "possibly late, with no known time (see `svm-course report`)"
SENT_SINCE = "changed in Moodle since they were collected (download and collect both files again)"
MAY_BE_GROUPS = "filed by Canvas under another name; if those are groups, see `svm-course groups`"


@dataclass(frozen=True)
class FilledSheet:
    content: bytes  # In the sheet's own encoding, so write it as bytes.
    messages: list[str]  # For the instructor: what was filled, and what was not.


def fill_sheet(
    course: Course,
    lms: str,
    sheet: Path,
    lessons: Sequence[str] | None = None,
    column: str | None = None,
) -> FilledSheet:
    """The sheet with final grades in it. `lms` is "canvas" or "moodle".

    The lessons and the column are worked out from the sheet unless they are given. Lessons that
    share a column are added up.
    """
    layout = CanvasSheet(sheet) if lms == "canvas" else MoodleSheet(sheet)
    wanted = sorted({result.lesson for result in read_results(course, lessons or None)})
    if not wanted:
        raise CourseError("There are no grades yet. Run `svm-course collect` and `grade` first.")
    if isinstance(layout, MoodleSheet):
        chosen = _moodle_lessons(course, layout, lessons or (), wanted)
        columns = {layout.named_column(column) if column else layout.grade_column: chosen}
    else:
        headings = {name: title_of(lesson) for name, lesson in Lesson.load_all(course).items()}
        if column:
            columns = named_column(layout, column, lessons or (), wanted, headings)
        else:
            columns = canvas_columns(layout, wanted, headings)
    results = read_results(course, [lesson for group in columns.values() for lesson in group])
    filler = _Filler(layout, results, Matcher(read_roster(course), layout.people))
    messages = [line for index, group in columns.items() for line in filler.fill(index, group)]
    if lms == "canvas" and not column and (left := set(wanted).difference(*columns.values())):
        messages.append(
            f"No column is named after {', '.join(sorted(left))}. "
            "Export each by itself, with --column TITLE."
        )
    return FilledSheet(layout.table.to_bytes(), messages)


def _moodle_lessons(
    course: Course, sheet: MoodleSheet, typed: Sequence[str], handed_in: list[str]
) -> list[str]:
    """A participant id belongs to one assignment, so the ids say which lesson a sheet is for.

    The sheet's groups and extensions are then taken in, as `collect --sheet` would have done.
    """
    records = [
        (lesson, record)
        for (_, lesson), record in read_records(course).items()
        if record.lms == "moodle" and record.download_lesson and lesson in handed_in
    ]
    hits = [(lesson, record.download_lesson) for lesson, record in records if sheet.authors(record)]
    if sheet.groups:
        roster = read_roster(course)
        seen = assignments_of(sheet, roster)
        hits = [hit for hit in hits if (hit[1] in seen if seen else not _has_sheet(roster, hit[1]))]
        if not typed and len({assignment for _, assignment in hits}) > 1:
            raise CourseError(
                f"The groups of {sheet.table.name} handed in several lessons. Name this one."
            )
    if not hits:
        all_from_moodle = {lesson for lesson, _ in records} >= {*handed_in}
        if all_from_moodle or (len(handed_in) > 1 and not typed):
            raise CourseError(
                f"No collected work belongs to {sheet.table.name}. Is it the sheet of another "
                "assignment? Collect its download, or name its lesson."
                + f" {IF_GROUPS}"
                * (not sheet.groups)
            )
        return handed_in
    counts = Counter(lesson for lesson, _ in hits)
    found = [lesson for lesson in counts if 2 * counts[lesson] > max(counts.values())]
    with changing_roster(course) as (db, roster):
        take_worksheet(db, roster, sheet, found)
    return sorted(typed or found)


def _has_sheet(roster: Roster, lesson: str) -> bool:
    """Whether the members of a lesson's groups have their numbers for it."""
    members = (roster.students.get(m) for ids in roster.groups[lesson].values() for m in ids)
    return any(lesson in member.keys.values() for member in members if member)


class _Filler:
    def __init__(self, sheet: Sheet, results: list[Result], matcher: Matcher) -> None:
        self.sheet = sheet
        self.work = {(r.student, r.lesson): r for r in results if r.status != "missing"}
        self.students = {listed: matcher.certain(listed.person) for listed in sheet.listed}

    def fill(self, column: int, lessons: list[str]) -> list[str]:
        title = self.sheet.table.header[column]
        held: Counter[str] = Counter()
        remarks: Counter[str] = Counter()
        filled = 0
        for listed, students in self.students.items():
            found = [
                [self.work[s.id, lesson] for s in students if (s.id, lesson) in self.work]
                for lesson in lessons
            ]
            before = listed.row[column]
            if before.casefold() in ("ex", "excused"):
                held["excused"] += 1
            elif students and all(student.dropped for student in students):
                held["dropped"] += 1
            elif reason := next(filter(None, (self._held(listed, r) for r in found)), ""):
                held[reason] += 1
                remarks["not final here, but keep the grade that the sheet had"] += bool(before)
            else:
                self._write(listed.row, column, [result for [result] in found], remarks)
                remarks[MAY_BE_GROUPS] += any(_named_otherwise(listed, r) for [r] in found)
                filled += 1
        authors = {student for student, lesson in self.work if lesson in lessons}
        absent = authors - {s.id for students in self.students.values() for s in students}
        if authors and absent == authors:
            raise CourseError(
                f"Nobody in {self.sheet.table.name} handed in {', '.join(lessons)}. "
                "Is it the sheet of another assignment or course?"
            )
        messages = [f"{title}: filled in {filled} from {' + '.join(lessons)}."]
        if awaited := sorted({*lessons} - {lesson for _, lesson in self.work}):
            messages.append(f"  Nobody has handed in {' or '.join(awaited)} yet.")
        if held:
            reasons = ", ".join(f"{count} {reason}" for reason, count in held.items())
            messages.append(f"  Left {held.total()} unfilled: {reasons}.")
        messages += [f"  {count} {remark}." for remark, count in remarks.items() if count]
        if absent:
            messages.append(f"  {len(absent)} not in the sheet: {', '.join(sorted(absent))}.")
        return messages

    def _held(self, listed: Listed, results: list[Result]) -> str:
        """Why a lesson's grade stays out of this row, if it does."""
        if len(results) != 1:
            return (
                "handed in under two ids (see `svm-course join`)"
                if results
                else STATUS_WORDS["missing"]
            )
        [result] = results
        if result.status != "graded":
            return STATUS_WORDS[result.status]
        lateness, record = result.lateness, result.record
        if not isinstance(self.sheet, MoodleSheet) or (record and record.received):
            return TIME_UNKNOWN * lateness.is_open
        if self.sheet.is_draft(listed.row):
            return "still drafts in Moodle"
        try:
            written = self.sheet.sent(listed.row)
        except CourseError:
            written = None  # A spreadsheet has respelt it, which is no reason to hold every grade.
        if not written:
            return TIME_UNKNOWN * lateness.is_open
        sent = in_zone(written, lateness.zone)
        if record and record.lms == "moodle" and lateness.sent and sent > lateness.sent:
            return SENT_SINCE
        return TIME_UNKNOWN if lateness.is_open and lateness.due and sent > lateness.due else ""

    def _write(self, row: Row, column: int, results: list[Result], remarks: Counter[str]) -> None:
        score = sum(result.score or 0.0 for result in results)
        out_of = sum(result.max_score for result in results)
        written = plain_title(self.sheet.maximum(row, column))
        maximum = self._number(written, column)
        if maximum and out_of and maximum != out_of:
            score *= maximum / out_of
            remarks[f"scaled from {out_of:g} points to the sheet's {maximum:g}"] += 1
        if self.sheet.lms == "moodle" and score > maximum + 1e-9:
            score = maximum
            remarks["lowered to the maximum, since Moodle skips a grade above it"] += 1
        text = f"{score:.2f}"
        before = row[column].replace(",", ".")
        is_same = re.fullmatch(r"\d+\.?\d*", before) and float(before) == float(text)
        remarks["replace a different grade"] += bool(before and not is_same)
        row[column] = text.replace(".", ",") if self._uses_commas(written) else text

    def _uses_commas(self, maximum: str) -> bool:
        marks = re.findall(r"[.,]", maximum)
        return marks[-1] == "," if marks else self.sheet.table.separator == ";"

    def _number(self, text: str, column: int) -> float:
        """Moodle writes up to five decimals and never groups thousands. Canvas does both."""
        if self.sheet.lms == "moodle" and re.fullmatch(r"\d+[.,]\d+", text):
            return float(text.replace(",", "."))
        match = re.fullmatch(r"'?(\d+(?:[,. \xa0]\d{3})*)(?:[.,](\d{1,2}|\d{4,}))?", text)
        if not match or re.fullmatch(r"\d+[.,]\d{3}", text):
            raise CourseError(
                f"{self.sheet.table.name}: {self.sheet.table.header[column]!r} is out of {text!r}, "
                "which is not a clear number of points. Use a column that is graded in points, "
                "with its maximum written like 100.00."
            )
        return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))


def _named_otherwise(listed: Listed, result: Result) -> bool:
    record = result.record
    is_canvas = record and record.lms == "canvas" and not result.group
    return bool(record and is_canvas and not could_be_one(listed.person.name, record.name))
