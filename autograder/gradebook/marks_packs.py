"""What each assistant was given to mark, and what has come back."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from typing import Any

from autograder.gradebook.marks import Marking


@dataclass(frozen=True)
class Lent:
    """One answer in a pack. Identical answers share their `work`."""

    question: str
    work: str
    notebook: str
    marking: Marking  # As it was packed, or as it was last merged.
    changed: float = 0  # When the assistant gave that, by their own clock.


@dataclass(frozen=True)
class Pack:
    id: str
    lesson: str
    marker: str
    rubrics: dict[str, list[str]]  # By question, the ids of the lines that the assistant sees.
    lent: list[Lent]


def save_pack(db: sqlite3.Connection, pack: Pack) -> None:
    db.execute("REPLACE INTO svm_pack VALUES (?, ?)", [pack.id, json.dumps(asdict(pack))])


def read_pack(db: sqlite3.Connection, pack_id: str) -> Pack | None:
    row = db.execute("SELECT content FROM svm_pack WHERE id = ?", [pack_id]).fetchone()
    if row is None:
        return None
    saved = json.loads(row[0])
    lent = [Lent(**one | {"marking": _marking(**one["marking"])}) for one in saved["lent"]]
    return Pack(**saved | {"lent": lent})


def _marking(ticks: list[str] | None, comments: list[str], **rest: Any) -> Marking:
    return Marking(None if ticks is None else tuple(ticks), comments=tuple(comments), **rest)
