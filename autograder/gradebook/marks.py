"""Marks and comments that people give. They live in nbgrader's own rows.

Every write says what its writer last saw, and changes nothing if the row or the work has moved on.
"""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from autograder.errors import CourseError
from autograder.gradebook.entries import ENTRIES
from autograder.gradebook.history import sign
from autograder.markup import ATTACHED, LONGEST_TEXT

LONGEST_COMMENT = 20_000
BETWEEN_COMMENTS = "\n\n"

Refusal = Literal[
    "marked_since", "answer_changed", "rubric_changed", "out_of_range", "too_long", "gone"
]
Outcome = Literal["saved", "unchanged"] | Refusal
Doubt = Literal["answer", "rubric", "maximum"]


@dataclass(frozen=True)
class Marking:
    """What a person gave one answer: rubric lines, or else a number, or so far neither."""

    ticks: tuple[str, ...] | None = None  # The ids of the lines, sorted.
    points: float | None = None
    comments: tuple[str, ...] = ()  # The paragraphs of nbgrader's one comment.
    in_doubt: bool = False  # The mark waits to be confirmed.

    @property
    def is_given(self) -> bool:
        return self.ticks is not None or self.points is not None


@dataclass(frozen=True)
class Answer:
    """One graded cell of one submission."""

    notebook: str  # The submission's id, in nbgrader's table and in formgrader's addresses.
    student: str
    name: str
    text: str
    work: str  # A digest of what is marked. Answers that share it are identical.
    max_score: float
    automatic: float | None
    score: float | None  # The marker's, without extra credit.
    extra_credit: float | None
    marking: Marking
    judged: dict[str, bool]  # Each rubric line that the marker saw, and whether it was earned.
    marker: str
    doubt: Doubt | None
    marked_text: str  # What the mark was given to, where that is known.
    notes: tuple[str, ...]


def read_answers(
    db: sqlite3.Connection,
    lesson: str,
    name: str | None = None,
    notebooks: Collection[str] | None = None,
) -> Iterator[Answer]:
    # CROSS JOIN fixes the order, so that a few notebooks are found by their keys.
    rows = db.execute(
        f"""SELECT n.id, s.student_id, c.name, r.files, r.details,
            coalesce(gc.max_score, tc.max_score), gc.cell_type IS 'markdown',
            g.auto_score, nullif(g.manual_score, ''), nullif(g.extra_credit, ''),
            g.needs_manual_grade, k.judged, k.marker, k.doubt, k.answer,
            (SELECT manual_comment FROM comment m CROSS JOIN base_cell b ON b.id = m.cell_id
             WHERE m.notebook_id = n.id AND b.name = c.name)
        {ENTRIES} CROSS JOIN grade g ON g.notebook_id = n.id
        CROSS JOIN base_cell c ON c.id = g.cell_id
        LEFT JOIN grade_cells gc ON gc.id = c.id LEFT JOIN task_cells tc ON tc.id = c.id
        LEFT JOIN svm_mark k ON (k.notebook_id, k.name, k.score) = (n.id, c.name, g.manual_score)
        WHERE a.name = :lesson AND c.name = coalesce(:name, c.name)
        {"" if notebooks is None else "AND r.id IN (SELECT value FROM json_each(:notebooks))"}""",
        {"lesson": lesson, "name": name, "notebooks": json.dumps(list(notebooks or ()))},
    )
    parsed: tuple[str, dict[str, Any]] = "", {}
    for notebook, student, cell, files, details, most, is_prose, automatic, *given in rows:
        score, extra, waits, judged, marker, doubt, marked_text, comment = given
        if parsed[0] != notebook:
            parsed = notebook, json.loads(details)
        text = parsed[1]["answers"].get(cell, "")
        lines = json.loads(judged or "{}")
        marking = Marking(
            tuple(sorted(line for line, earned in lines.items() if earned)) if judged else None,
            None if judged else score,
            tuple(comment.split(BETWEEN_COMMENTS)) if comment else (),
            bool(waits) and score is not None,
        )
        yield Answer(
            notebook=notebook,
            student=student,
            name=cell,
            text=text,
            work=_work(text if is_prose else "", notebook, files),
            max_score=most,
            automatic=automatic,
            score=score,
            extra_credit=extra,
            marking=marking,
            judged=lines,
            marker=marker or "",
            doubt=(doubt or "answer") if marking.in_doubt else None,
            marked_text=marked_text or "",
            notes=(*parsed[1]["notes"], *parsed[1].get("instructor_notes", ())),
        )


def _work(prose: str, notebook: str, files: str) -> str:
    """Only prose that is stored whole stands for itself. Code leans on its notebook."""
    if not prose or len(prose) >= LONGEST_TEXT:
        prose = f"{notebook} {files}"
    elif ATTACHED in prose or "(pasted)" in prose:
        prose = f"{notebook} {prose}"
    return hashlib.sha256(" ".join(prose.split()).encode(errors="replace")).hexdigest()[:20]


def checked_points(value: Any, most: float, least: float = 0.0) -> float:
    """A number as JSON gives it. Text is refused: `0,5` and `1e1` have more than one reading."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise CourseError(f"{str(value)[:20]!r} is not a number. Type digits, such as 1 or 0.5.")
    if not least <= value <= most:
        raise CourseError(f"{str(value)[:20]} is not between {least:g} and {most:g}.")
    return float(value)


def score_of(ticks: Collection[str], prices: Mapping[str, float], most: float) -> float:
    return round(min(max(sum(prices[line] for line in ticks), 0.0), most), 4)


def save_marking(
    db: sqlite3.Connection,
    answer: Answer,
    work: str,
    seen: Marking,
    new: Marking,
    prices: Mapping[str, float],
    marker: str,
) -> Outcome:
    """Call it in the transaction that read `answer`. `prices` are the rubric lines' points."""
    comment = BETWEEN_COMMENTS.join(new.comments)
    is_new_mark = replace(new, comments=()) != replace(seen, comments=())
    if answer.work != work:
        return "answer_changed"
    if answer.marking == new:
        return "unchanged"
    if answer.marking != seen:
        return "marked_since"
    if not prices.keys() >= {*(new.ticks or ())}:
        return "rubric_changed"
    if is_new_mark and not 0 <= (new.points or 0) <= answer.max_score:
        return "out_of_range"
    if len(comment) > LONGEST_COMMENT:
        return "too_long"
    sign(db, marker)
    if is_new_mark:
        if new.ticks is None:
            write_score(db, answer, new.points, None, marker, new.in_doubt)
        else:
            score = score_of(new.ticks, prices, answer.max_score)
            judged = {line: line in new.ticks for line in prices}
            write_score(db, answer, score, judged, marker, new.in_doubt)
    write_comment(db, answer.notebook, answer.name, comment)
    return "saved"


def write_score(
    db: sqlite3.Connection,
    answer: Answer,
    score: float | None,
    judged: dict[str, bool] | None,
    marker: str,
    in_doubt: bool = False,
) -> None:
    db.execute(
        """UPDATE grade SET manual_score = ?1,
        needs_manual_grade = coalesce(?1, auto_score) IS NULL OR (?2 AND ?1 NOT NULL)
        WHERE notebook_id = ?3 AND (SELECT name FROM base_cell WHERE id = cell_id) = ?4""",
        [score, in_doubt, answer.notebook, answer.name],
    )
    db.execute(
        "REPLACE INTO svm_mark VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            *(answer.notebook, answer.name, score, json.dumps(judged) if judged else None, marker),
            *((answer.doubt, answer.marked_text) if in_doubt else (None, answer.text)),
        ],
    )


def write_comment(db: sqlite3.Connection, notebook: str, name: str, comment: str) -> None:
    if len(comment) > LONGEST_COMMENT:
        raise CourseError(f"The comments on one answer may have {LONGEST_COMMENT:,} characters.")
    db.execute(
        """UPDATE comment SET manual_comment = nullif(?, '')
        WHERE notebook_id = ? AND (SELECT name FROM base_cell WHERE id = cell_id) = ?""",
        [comment.encode(errors="replace").decode(), notebook, name],
    )


def raise_doubt(db: sqlite3.Connection, answer: Answer, doubt: Doubt) -> None:
    """The mark keeps its number, and the grade is not final until someone confirms it."""
    write_score(db, answer, answer.score, None, answer.marker, in_doubt=True)
    db.execute(
        "UPDATE svm_mark SET doubt = ? WHERE notebook_id = ? AND name = ?",
        [doubt, answer.notebook, answer.name],
    )
    # A regrade keeps the doubts that are listed here.
    db.execute(
        """UPDATE svm_record SET details = json_insert(details, '$.recheck[#]', ?1)
        WHERE id = ?2 AND ?1 NOT IN (SELECT value FROM json_each(details, '$.recheck'))""",
        [answer.name, answer.notebook],
    )


def reword_comment(db: sqlite3.Connection, lesson: str, name: str, old: str, new: str) -> None:
    """On every answer to the question that has it. An empty wording takes it away."""
    for answer in list(read_answers(db, lesson, name)):
        if old in answer.marking.comments:
            comments = dict.fromkeys(new if one == old else one for one in answer.marking.comments)
            write_comment(db, answer.notebook, name, BETWEEN_COMMENTS.join(filter(None, comments)))


def work_version(db: sqlite3.Connection, notebook: str) -> str:
    """Changes when other files of this student's have been graded."""
    row = db.execute("SELECT files FROM svm_record WHERE id = ?", [notebook]).fetchone()
    return row[0] if row else ""


def read_comments(db: sqlite3.Connection, lesson: str) -> Iterator[tuple[str, str, str]]:
    """The student, cell and text of every comment, also on cells that carry no points."""
    return db.execute(
        f"""SELECT s.student_id, c.name, manual_comment {ENTRIES}
        JOIN comment m ON m.notebook_id = n.id JOIN base_cell c ON c.id = m.cell_id
        WHERE a.name = ? AND manual_comment != ''""",
        [lesson],
    )
