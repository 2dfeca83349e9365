"""What the gradebook says now, marks made in formgrader included."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from autograder.course import Course
from autograder.gradebook.database import open_gradebook, snapshot
from autograder.gradebook.deadlines import Deadline, Lateness, apply_late_penalties, deadlines_in
from autograder.gradebook.entries import GradedWork, Mark, graded_lessons, read_entries
from autograder.gradebook.marks_rubrics import follow_lesson
from autograder.gradebook.roster import Roster, Student
from autograder.grading.exercise_result import ExerciseResult
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import questions
from autograder.submissions.credit import Credit, credit
from autograder.submissions.records import Arrival, Record
from autograder.submissions.survey import Submission, Survey, survey_submitted

Status = Literal["graded", "awaiting_marks", "needs_review", "missing"]

NOT_GRADED = "This has not been graded yet."
CHANGED = "The submission has changed since it was graded."
LESSON_CHANGED = "The lesson has changed since this was graded."
RUN_GRADE = "Run `svm-course grade`."
GONE = "The notebook is no longer in submitted/. Its last grade stands."
CHANGED_AND_GONE = "The notebook is no longer in submitted/, so it cannot be graded again."


@dataclass(frozen=True)
class WrittenResult:
    """One answer that a person marks. The texts are Markdown, and the answer is untrusted."""

    name: str
    score: float | None  # None until it is marked. An answer left blank scores 0 unmarked.
    max_score: float
    question: str = ""  # Without the rubric.
    answer: str = ""
    comment: str = ""
    counted: bool = True  # False if the student's release lacked it. It is then worth 0 of 0.


@dataclass(frozen=True)
class Result:
    """One student's standing in one lesson."""

    student: str
    lesson: str
    status: Status
    score: float | None  # After the late penalty. None for `needs_review` and `missing`.
    max_score: float
    late_penalty: float = 0.0  # In points.
    timestamp: datetime | None = None  # In UTC without a zone, as nbgrader keeps it.
    notes: tuple[str, ...] = ()  # Fit for the student: reasons for review first, then repairs.
    instructor_notes: tuple[str, ...] = ()  # Never shown to a student.
    exercises: dict[str, ExerciseResult] = field(default_factory=dict)
    written: dict[str, WrittenResult] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)  # What each of those scores is made of.
    lateness: Lateness = field(default_factory=Lateness)
    record: Record | None = None
    student_name: str = ""
    section: str = ""
    group: str = ""
    holder: str = ""  # The id under which the work is kept. A group's members share one.

    @property
    def raw_score(self) -> float:
        """Before the late penalty."""
        parts: list[ExerciseResult | WrittenResult] = [
            *self.exercises.values(),
            *self.written.values(),
        ]
        return round(sum(part.score or 0.0 for part in parts), 4)

    @property
    def is_final(self) -> bool:
        return self.status == "graded" and not self.lateness.is_open


def read_results(
    course: Course, lessons: Sequence[str] | None = None, survey: Survey | None = None
) -> list[Result]:
    """One result per student and lesson, sorted by student and then by lesson.

    Students are those of the roster who have not dropped. Lessons default to those that anyone
    has handed in. Work that is new or has changed since it was graded is `needs_review`.
    A run that has just looked through submitted/ can pass its `survey`.
    """
    sources = Lesson.load_all(course)
    with open_gradebook(course) as db:
        survey = survey or survey_submitted(db, course, sources)
        for name in graded_lessons(db) & sources.keys():
            follow_lesson(db, sources[name])
        roster = Roster(db, course)
        apply_late_penalties(db, course, roster)
        with snapshot(db):
            deadlines = deadlines_in(db, course, roster)
            handed_in = {lesson for _, lesson in survey.submissions} | graded_lessons(db)
            names = sorted({*(lessons or handed_in)} & sources.keys())
            entries = {name: read_entries(db, name) for name in names}
            credits = {name: credit(db, roster, survey, name) for name in names}
    asked = {name: {q.name: q.text for q in questions(sources[name])} for name in names}

    def result_of(student: Student, name: str) -> Result:
        credited = credits[name][student.id]
        entry = entries[name].get(credited.holder) if credited.has_work else None
        submission = survey.submissions.get((credited.holder, name)) if credited.has_work else None
        result = _result(student.id, sources[name], asked[name], deadlines[name], entry, submission)
        return replace(
            _held(result, credited),
            student_name=student.name,
            section=student.section,
            group=" and ".join(credited.groups),
            holder=credited.holder,
        )

    pairs = sorted((student, name) for name in names for student in credits[name])
    return [result_of(roster.students[student], name) for student, name in pairs]


def _held(result: Result, credited: Credit) -> Result:
    """With no score, if it is not clear that this is the work which the student handed in."""
    lesson, student, record = result.lesson, result.student, result.record
    if len(credited.groups) > 1:
        reason = f"It is not clear which group this is for: {' or '.join(credited.groups)}."
        advice = f"Give the right ones with `svm-course groups {lesson} --sheet FILE`."
    elif credited.lacks_members:
        reason = "This is a group's work, and its members for this lesson are not known."
        advice = "Collect it again with Moodle's worksheet as --sheet."
    elif credited.rivals:
        reason = "Different work was handed in more than once."
        advice = (
            f"It is under {' and '.join(credited.rivals)}. "
            f"Say which counts with `svm-course choose {lesson} ID`."
        )
    elif record and record.is_tied:
        reason = "Two downloads hold different work, and it is not clear which is the later."
        advice = "Download it again, with any worksheet, and collect that."
    elif record and record.is_draft and not record.received:
        reason = "This is a draft in Moodle, and was not submitted."
        advice = f"To accept it, run `svm-course received {lesson} {student} TIME`."
    else:
        return result
    return replace(
        result,
        status="needs_review",
        score=None,
        late_penalty=0.0,
        notes=(reason,),
        instructor_notes=(advice,),
        exercises={},
        written={},
        marks={},
    )


def _result(
    student: str,
    lesson: Lesson,
    asked: dict[str, str],
    deadline: Deadline,
    entry: GradedWork | None,
    submission: Submission | None,
) -> Result:
    full_marks = sum(cell.points for cell in lesson.cells if cell.has_points)
    result = Result(student, lesson.name, "missing", None, full_marks)
    # Work that could not be graded, and was then taken away, was in effect never handed in.
    if submission is None and (entry is None or not entry.has_scores):
        return replace(result, lateness=deadline.lateness(student, None))
    arrival = submission.arrival if submission else Arrival(entry.timestamp if entry else None)
    record = arrival.record
    result = replace(
        result,
        status="needs_review",
        timestamp=arrival.sent,
        notes=tuple(record.notes if record else ()),
        instructor_notes=arrival.problems,
        lateness=arrival.lateness(deadline, student),
        record=record,
    )
    if entry is None or (submission and submission.digest != entry.files):
        return _noted(result, [NOT_GRADED if entry is None else CHANGED], [RUN_GRADE])
    details = entry.details
    result = replace(result, notes=(*result.notes, *details["notes"]))
    result = _noted(result, [], details.get("instructor_notes", []))
    # A new cell without points, such as a challenge that an upgrade brings, changes no grade.
    cells = [c for c in lesson.cells if c.is_autograded and (c.points or details["review"])]
    if any(entry.marks.get(cell.grade_id, Mark()).score is None for cell in cells):
        if details["review"]:
            return _noted(result, details["review"], [])
        return _noted(result, [LESSON_CHANGED], [RUN_GRADE if submission else CHANGED_AND_GONE])
    return _noted(_scored(result, lesson, asked, entry), [], [] if submission else [GONE])


def _noted(result: Result, notes: list[str], instructor_notes: list[str]) -> Result:
    """With these in front of the notes that it has."""
    return replace(
        result,
        notes=(*notes, *result.notes),
        instructor_notes=(*instructor_notes, *result.instructor_notes),
    )


def _scored(result: Result, lesson: Lesson, asked: dict[str, str], entry: GradedWork) -> Result:
    exercises, written, marks, doubts = {}, {}, {}, []
    for cell in lesson.cells:
        if not cell.has_points:
            continue
        mark = entry.marks.get(cell.grade_id, Mark())
        if mark.score is None and not cell.points:
            mark = replace(mark, automatic=0.0)
        marks[cell.name] = mark
        counted = mark.manual is not None or cell.grade_id not in entry.not_counted
        shared: dict[str, Any] = {
            "name": cell.name,
            "score": mark.score,
            "max_score": cell.points * counted,
            "comment": entry.comments.get(cell.name, ""),
            "counted": counted,
        }
        if cell.is_autograded:
            saved = entry.details["exercises"].get(cell.name, {"attempted": bool(mark.score)})
            exercises[cell.name] = ExerciseResult.restore(saved, **shared)
        else:
            answer = entry.details["answers"].get(cell.grade_id, "")
            written[cell.name] = WrittenResult(question=asked[cell.name], answer=answer, **shared)
        if mark.manual is not None and mark.needs_marking:
            doubts.append(
                f"`{cell.name}` changed after it was marked. "
                "The mark is kept: confirm it with `svm-course mark`."
            )
    parts: list[ExerciseResult | WrittenResult] = [*exercises.values(), *written.values()]
    is_open = doubts or any(part.score is None for part in parts)
    result = replace(
        result,
        status="awaiting_marks" if is_open else "graded",
        score=round(max(0.0, sum(part.score or 0.0 for part in parts) - entry.late_penalty), 4),
        max_score=sum(part.max_score for part in parts),
        late_penalty=entry.late_penalty,
        exercises=exercises,
        written=written,
        marks=marks,
    )
    by_hand = [f"Marked by hand: {reason}" for reason in entry.details["review"]]
    return _noted(result, [], [*doubts, *by_hand])
