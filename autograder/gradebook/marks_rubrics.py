"""Rubrics as they stand: the lesson's lines, with what markers have changed in the page.

Whichever of the two changes a line's points, every mark that has the line follows.
"""

import json
import math
import secrets
import sqlite3
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches

from autograder.errors import CourseError
from autograder.gradebook.database import transaction
from autograder.gradebook.marks import Answer, raise_doubt, read_answers, score_of, write_score
from autograder.notebooks.lesson import Lesson
from autograder.notebooks.questions import Question, RubricLine, questions

Rubric = dict[str, RubricLine]  # By id, in order.
ALIKE = 0.7  # A line whose text is this close to an old one's is that line, reworded.


@dataclass(frozen=True)
class _Kept:
    now: RubricLine
    in_lesson: RubricLine | None  # When the lesson was last read. None if a marker added it.


def prices(rubric: Rubric, seen: Collection[str]) -> dict[str, float]:
    """The points of those lines that a marker had before them."""
    return {key: line.points for key, line in rubric.items() if key in seen}


def read_rubric(db: sqlite3.Connection, lesson: str, name: str) -> Rubric:
    return {key: kept.now for key, kept in _read(db, lesson, name)[1].items()}


def follow_lesson(db: sqlite3.Connection, lesson: Lesson) -> None:
    """Takes in what has changed in the lesson's rubrics and points, if anything has."""
    for question in questions(lesson):
        points, old = _read(db, lesson.name, question.name)
        if (points, [*old.items()]) != (question.points, [*_followed(old, question).items()]):
            with transaction(db):
                _, old = _read(db, lesson.name, question.name)
                _write(db, lesson.name, question, _followed(old, question))


def edit_line(
    db: sqlite3.Connection,
    lesson: str,
    question: Question,
    key: str | None,
    seen: RubricLine | None,
    new: RubricLine,
) -> None:
    """Changes a line that is still as it was `seen`. With no key, adds one."""
    _, lines = _read(db, lesson, question.name)
    if key is None:
        lines[secrets.token_hex(4)] = _Kept(new, None)
    elif key in lines and lines[key].now == seen:
        lines[key] = replace(lines[key], now=new)
    else:
        raise CourseError("Someone has changed this line meanwhile. Close this, and look again.")
    _write(db, lesson, question, lines)


def _followed(old: dict[str, _Kept], question: Question) -> dict[str, _Kept]:
    free = {key: kept.in_lesson or kept.now for key, kept in old.items()}
    keys: dict[int, str] = {}
    for cutoff in (1.0, ALIKE):
        for place, line in enumerate(question.lines):
            texts = {known.text: key for key, known in reversed(free.items())}
            if place not in keys and (alike := get_close_matches(line.text, texts, 1, cutoff)):
                keys[place] = texts[alike[0]]
                del free[keys[place]]
    new = {}
    for place, line in enumerate(question.lines):
        if kept := old.get(keys.get(place, "")):
            before = asdict(kept.in_lesson or kept.now)
            edits = {part: value for part, value in asdict(line).items() if value != before[part]}
            new[keys[place]] = _Kept(replace(kept.now, **edits), line)
        else:
            new[secrets.token_hex(4)] = _Kept(line, line)
    return new | {key: old[key] for key in free if old[key].in_lesson is None}


def _read(db: sqlite3.Connection, lesson: str, name: str) -> tuple[float | None, dict[str, _Kept]]:
    points, lines = db.execute(
        "SELECT points, lines FROM svm_rubric WHERE lesson = ? AND name = ?", [lesson, name]
    ).fetchone() or (None, "{}")
    return points, {
        key: _Kept(RubricLine(**kept["now"]), kept["in_lesson"] and RubricLine(**kept["in_lesson"]))
        for key, kept in json.loads(lines).items()
    }


def _write(
    db: sqlite3.Connection, lesson: str, question: Question, lines: dict[str, _Kept]
) -> None:
    points_before, _ = _read(db, lesson, question.name)
    stored = json.dumps({key: asdict(kept) for key, kept in lines.items()})
    db.execute(
        "REPLACE INTO svm_rubric VALUES (?, ?, ?, ?)",
        [lesson, question.name, question.points, stored],
    )
    worth = {key: kept.now.points for key, kept in lines.items()}
    for answer in list(read_answers(db, lesson, question.name)):
        ticks, in_doubt = answer.marking.ticks, answer.marking.in_doubt
        before = answer.max_score if points_before is None else points_before
        is_outdated = before != question.points and not _carries_over(
            answer, before, worth, question
        )
        if ticks is not None and not worth.keys() >= {*ticks}:
            raise_doubt(db, answer, "rubric")
            continue
        score = answer.score if ticks is None else score_of(ticks, worth, question.points)
        if score != answer.score:
            write_score(db, answer, score, answer.judged, answer.marker, in_doubt)
        if score is not None and not in_doubt and (is_outdated or score > question.points):
            raise_doubt(db, replace(answer, score=score), "maximum")


def _carries_over(answer: Answer, before: float, worth: dict[str, float], now: Question) -> bool:
    """Whether a mark means the same under other points: its lines follow them, or it is nothing."""
    gains = {key: points for key, points in worth.items() if points > 0}
    if answer.marking.ticks is not None:
        if not answer.judged.keys() >= gains.keys():
            return False
        if math.isclose(sum(gains.values()), now.points):
            return True
    return not now.points or (answer.score == 0 and before > 0)
