"""Fills final grades into the sheet that the instructor exported from Canvas or Moodle."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course, lesson_slug
from autograder.errors import CourseError
from autograder.gradebook.deadlines import Deadline, read_deadlines
from autograder.gradebook.names import words
from autograder.grading.results import Result, read_results
from autograder.reports.export import STATUS_WORDS
from autograder.submissions.lms_sheets import CanvasSheet, MoodleSheet, Person, Sheet
from autograder.submissions.records import Record, read_records
from autograder.submissions.table import plain_title
from autograder.times import in_zone

Records = dict[tuple[str, str], Record]
TIME_UNKNOWN = "possibly late, with no time recorded (see `svm-course report`)"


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
    results = read_results(course, lessons or None)
    handed_in = sorted({result.lesson for result in results})
    if not handed_in:
        raise CourseError("There are no grades yet. Run `svm-course collect` and `grade` first.")
    records = read_records(course)
    if isinstance(layout, MoodleSheet):
        chosen = list(lessons or _moodle_lessons(layout, handed_in, records))
        columns = {layout.named_column(column) if column else layout.grade_column: chosen}
    elif column:
        if not lessons and len(handed_in) > 1:
            raise CourseError(f"Name the lesson that goes in {column!r}: {', '.join(handed_in)}.")
        columns = {layout.named_column(column): handed_in}
    else:
        columns = _canvas_columns(layout, handed_in, course.lessons())
    filler = _Filler(layout, lms, results, records, read_deadlines(course))
    messages = [line for index, group in columns.items() for line in filler.fill(index, group)]
    if lms == "canvas" and (left := set(handed_in).difference(*columns.values())):
        messages.append(
            f"No column is named after {', '.join(sorted(left))}. "
            "Export each by itself, with --column TITLE."
        )
    return FilledSheet(layout.table.to_bytes(), messages)


def _moodle_lessons(sheet: MoodleSheet, handed_in: list[str], records: Records) -> list[str]:
    """A participant id belongs to one assignment, so the ids say which lesson a sheet is for."""
    ids = {person.lms_id for person in sheet.people}
    hits = Counter(
        lesson
        for (_, lesson), record in records.items()
        if record.lms == "moodle" and record.lms_id in ids and record.download_lesson
    )
    if hits:
        return sorted(lesson for lesson in hits if 2 * hits[lesson] > max(hits.values()))
    if len(handed_in) > 1:
        raise CourseError(
            f"No collected work belongs to the assignment of {sheet.table.name}. "
            f"Collect its download, or name the lesson: {', '.join(handed_in)}."
        )
    return handed_in


def _canvas_columns(
    sheet: CanvasSheet, handed_in: list[str], all_lessons: list[str]
) -> dict[int, list[str]]:
    titles = sheet.assignments()
    columns = defaultdict(list)
    for lesson in handed_in:
        found = [column for column, title in titles.items() if _names(title, lesson)]
        if len(found) > 1:
            raise CourseError(
                f"{lesson} could go in {' or '.join(repr(titles[column]) for column in found)}. "
                "Choose with --column TITLE."
            )
        for column in found:
            columns[column].append(lesson)
    if columns:
        return columns
    if len(titles) == len(handed_in) == 1:
        [(column, title)] = titles.items()
        if not any(_names(title, lesson) for lesson in all_lessons):
            return {column: handed_in}
    raise CourseError(
        f"No column of {sheet.table.name} is named after {', '.join(handed_in)}. Name the lesson, "
        f"and choose with --column TITLE from: {', '.join(titles.values()) or 'no assignments'}."
    )


def _names(title: str, lesson: str) -> bool:
    """Whether a title holds a lesson's name, or `Lesson 2`. `Quiz 2` says too little."""
    text = " ".join(words(title))
    name = re.escape(" ".join(words(lesson_slug(lesson) or lesson)))
    number = re.escape(lesson.partition("_")[0].lstrip("0"))
    return bool(re.search(rf"\b({name}|(lesson|svm) ?0?{number})\b", text))


class _Filler:
    def __init__(
        self,
        sheet: Sheet,
        lms: str,
        results: list[Result],
        records: Records,
        deadlines: dict[str, Deadline],
    ) -> None:
        self.sheet, self.lms, self.records, self.deadlines = sheet, lms, records, deadlines
        self.handed_in = [result for result in results if result.status != "missing"]
        self.by_key: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
        for result in self.handed_in:
            record = records.get((result.student, result.lesson))
            if record and record.lms == lms:
                self.by_key[result.lesson, "id", record.lms_id].append(result)
            else:
                login = record.lms_id if record else result.student
                self.by_key[result.lesson, "login", login.casefold()].append(result)

    def fill(self, column: int, lessons: list[str]) -> list[str]:
        title = self.sheet.table.header[column]
        held: Counter[str] = Counter()
        remarks: Counter[str] = Counter()
        placed: set[tuple[str, str]] = set()
        filled = 0
        for person in self.sheet.people:
            found = [self._results_of(person, lesson) for lesson in lessons]
            placed.update((result.student, result.lesson) for group in found for result in group)
            before = person.row[column]
            if before.casefold() in ("ex", "excused"):
                held["excused"] += 1
            elif reason := self._reason_to_hold(person, found):
                held[reason] += 1
                remarks["not final here, but keep the grade that the sheet had"] += bool(before)
            else:
                self._write(person, column, [group[0] for group in found], remarks)
                filled += 1
        work = [(r.student, r.lesson) for r in self.handed_in if r.lesson in lessons]
        if work and not placed:
            raise CourseError(
                f"Nobody in {self.sheet.table.name} handed in {', '.join(lessons)}. "
                "Is it the sheet of another assignment or course?"
            )
        messages = [f"{title}: filled in {filled} from {' + '.join(lessons)}."]
        if held:
            reasons = ", ".join(f"{count} {reason}" for reason, count in held.items())
            messages.append(f"  Left {held.total()} unfilled: {reasons}.")
        messages += [f"  {count} {remark}." for remark, count in remarks.items() if count]
        if absent := sorted({student for student, _ in set(work) - placed}):
            messages.append(f"  {len(absent)} not in the sheet: {', '.join(absent)}.")
        return messages

    def _results_of(self, person: Person, lesson: str) -> list[Result]:
        keys = {("id", person.lms_id), *(("login", login.casefold()) for login in person.logins)}
        return [result for key in keys for result in self.by_key.get((lesson, *key), ())]

    def _reason_to_hold(self, person: Person, found: list[list[Result]]) -> str:
        for group in found:
            if len(group) != 1:
                return "handed in under two ids" if group else STATUS_WORDS["missing"]
            [result] = group
            if result.status != "graded":
                return STATUS_WORDS[result.status]
            deadline = self.deadlines[result.lesson]
            if result.lateness.is_open:
                sent = self.sheet.sent(person)
                if not sent or deadline.days_late(result.student, in_zone(sent, deadline.zone)):
                    return TIME_UNKNOWN
        return ""

    def _write(
        self, person: Person, column: int, results: list[Result], remarks: Counter[str]
    ) -> None:
        score = sum(result.score or 0.0 for result in results)
        out_of = sum(result.max_score for result in results)
        written = plain_title(self.sheet.maximum(person, column))
        maximum = self._number(written, column)
        if maximum and out_of and maximum != out_of:
            score *= maximum / out_of
            remarks[f"scaled from {out_of:g} points to the sheet's {maximum:g}"] += 1
        if self.lms == "moodle" and score > maximum + 1e-9:
            score = maximum
            remarks["lowered to the maximum, since Moodle skips a grade above it"] += 1
        text = f"{score:.2f}"
        before = person.row[column].replace(",", ".")
        remarks["replace a different grade"] += before not in ("", text, f"{float(text):g}")
        person.row[column] = text.replace(".", ",") if self._uses_commas(written) else text

    def _uses_commas(self, maximum: str) -> bool:
        marks = re.findall(r"[.,]", maximum)
        return marks[-1] == "," if marks else self.sheet.table.separator == ";"

    def _number(self, text: str, column: int) -> float:
        """Both systems write two decimals, so three digits after a mark are thousands."""
        match = re.fullmatch(r"'?(\d+(?:[,. \xa0]\d{3})*)(?:[.,](\d{1,2}|\d{4,}))?", text)
        if not match or re.fullmatch(r"\d+[.,]\d{3}", text):
            raise CourseError(
                f"{self.sheet.table.name}: {self.sheet.table.header[column]!r} is out of {text!r}, "
                "which is not a clear number of points. Use a column that is graded in points, "
                "with its maximum written like 100.00."
            )
        return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))
