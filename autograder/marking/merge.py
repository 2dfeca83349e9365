"""Takes back the file that an assistant's pack saves."""

import json
import unicodedata
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook, transaction
from autograder.gradebook.marks import Answer, Marking, read_answers, save_marking, score_of
from autograder.gradebook.marks_packs import read_pack, save_pack
from autograder.gradebook.marks_rubrics import follow_lesson, prices, read_rubric
from autograder.marking.changes import REFUSALS, read_marking
from autograder.notebooks.lesson import Lesson

LARGEST_FILE = 50_000_000


@dataclass
class Merged:
    lesson: str
    marker: str
    saved: int = 0
    unchanged: int = 0
    unmarked: int = 0
    refused: list[str] = field(default_factory=list)


def merge(course: Course, path: Path, lesson: str | None = None) -> Merged:
    """A file that is damaged or foreign changes nothing. A conflict spoils only its own answer."""
    pack_id, marks = _read_file(path)
    with open_gradebook(course) as db:
        if (pack := read_pack(db, pack_id)) is None:
            raise CourseError(f"{path} is from a pack that this course directory did not make.")
        if lesson not in (None, pack.lesson):
            raise CourseError(f"{path} holds marks for {pack.lesson}, not for {lesson}.")
        if marks.keys() - {(lent.question, lent.notebook) for lent in pack.lent}:
            raise CourseError(f"{path} holds marks for answers that were not in its pack.")
        follow_lesson(db, Lesson.load(course, pack.lesson))
    with open_gradebook(course, [pack.lesson]) as db, transaction(db):
        pack = read_pack(db, pack_id) or pack  # Another merge may have come between.
        worth = {
            name: prices(read_rubric(db, pack.lesson, name), lines)
            for name, lines in pack.rubrics.items()
        }
        answers = {(a.name, a.notebook): a for a in read_answers(db, pack.lesson)}
        merged = Merged(pack.lesson, pack.marker)
        for place, lent in enumerate(pack.lent):
            key = lent.question, lent.notebook
            marking, changed = marks.get(key, (lent.marking, 0))
            merged.unmarked += not marking.is_given
            if changed <= lent.changed or marking == lent.marking:
                merged.unchanged += marking.is_given
                pack.lent[place] = replace(lent, changed=max(changed, lent.changed))
                continue
            if (answer := answers.get(key)) is None:
                merged.refused.append(f"An answer to {lent.question}: {REFUSALS['gone']}.")
                continue
            lines = worth[lent.question]
            outcome = save_marking(db, answer, lent.work, lent.marking, marking, lines, pack.marker)
            if outcome in REFUSALS:
                both = _both(answer, marking, lines, pack.marker)
                merged.refused.append(
                    f"{answer.student}, {answer.name}: {REFUSALS[outcome]}. {both}"
                )
                continue
            merged.saved += outcome == "saved"
            merged.unchanged += outcome == "unchanged"
            pack.lent[place] = replace(lent, marking=marking, changed=changed)
        save_pack(db, pack)
    return merged


def _both(answer: Answer, offered: Marking, worth: dict[str, float], marker: str) -> str:
    score = offered.points
    if offered.ticks is not None:
        score = score_of(worth.keys() & offered.ticks, worth, answer.max_score)
    theirs, kept = ("no mark" if one is None else f"{one:g}" for one in (score, answer.score))
    comments = "".join(f", “{comment}”" for comment in offered.comments)
    by = f" from {answer.marker}" if answer.marker and answer.score is not None else ""
    return f"{marker} gave {theirs}{comments}. It keeps {kept}{by}."


def checksum(marks: Any) -> int:
    """Of the content alone, whatever an editor or a mail program does to its layout."""
    text = json.dumps(marks, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return zlib.adler32(unicodedata.normalize("NFC", text).encode())


def _as_javascript_writes(number: str) -> float:
    return int(float(number)) if float(number).is_integer() else float(number)


def _read_file(path: Path) -> tuple[str, dict[tuple[str, str], tuple[Marking, float]]]:
    """The pack's id, and by question and submission each mark and when it was given."""
    if path.stat().st_size > LARGEST_FILE:
        raise CourseError(f"{path} is far too large to be a file of marks.")
    content = path.read_bytes()
    if content[:20].lower().lstrip().startswith(b"<!doctype"):
        raise CourseError(
            f"{path} is a page, and holds no marks. Ask for the file that “Save marks” makes."
        )
    try:
        saved = json.loads(content, parse_float=_as_javascript_writes)
        if checksum(saved["marks"]) != saved["checksum"]:
            raise ValueError
        return str(saved["pack"]), {
            (row["question"], row["id"]): (read_marking(row["marking"]), float(row["changed"]))
            for row in saved["marks"]
        }
    except (ValueError, KeyError, TypeError, RecursionError, CourseError) as error:
        raise CourseError(
            f"{path} is damaged, was edited, or is no file of marks. Ask for it to be saved again."
        ) from error
