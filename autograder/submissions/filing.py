"""Puts one attempt into submitted/, or among the earlier attempts. Nothing is ever thrown away."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.gradebook.deadlines import Deadline
from autograder.gradebook.names import shortened
from autograder.submissions.records import Record
from autograder.submissions.unpacking import Found
from autograder.times import loaded

NEW, REPLACED, UNCHANGED, OLDER = "new", "replaced", "unchanged", "older"


@dataclass
class LessonAttempt:
    record: Record
    notebooks: list[Found]
    modified: float

    def __post_init__(self) -> None:
        self.notebooks = list({found.digest: found for found in self.notebooks}.values())
        self.record = replace(
            self.record,
            digest=_digest(found.digest for found in self.notebooks),
            notes=list(self.record.notes),
        )


def attempts_folder(course: Course) -> Path:
    return course.root / "attempts"


class LessonFiling:
    """One student's folder for one lesson."""

    def __init__(
        self, course: Course, student: str, lesson: str, deadline: Deadline, scratch: Path
    ) -> None:
        self.student, self.lesson, self.deadline, self.scratch = student, lesson, deadline, scratch
        self.folder = course.submitted / student / lesson
        self.earlier = attempts_folder(course) / student / lesson

    def receive(self, attempts: list[LessonAttempt]) -> str:
        """Makes the last of these attempts the one to grade, unless a later one is here."""
        attempts = [attempt for attempt in attempts if attempt.notebooks] or attempts
        latest = attempts[-1]
        # Sending the same notebook again does not make it late.
        same = [a for a in attempts if a.record.digest == latest.record.digest]
        latest.record.sent = same[0].record.sent
        outcome = self._put(latest)
        for attempt in attempts:
            if attempt.record.digest != latest.record.digest:
                self._keep(attempt)
        return outcome

    def _put(self, new: LessonAttempt) -> str:
        if not self.folder.exists():
            self._write(new, self.folder)
            return NEW
        hashes = {hashlib.sha256(p.read_bytes()).hexdigest() for p in self.folder.glob("*.ipynb")}
        old = Record.read(self.folder)
        # The record's digest also counts, so that an instructor's repair to a file is not undone.
        if new.record.digest in (_digest(hashes), old and old.digest):
            _merged(old, new.record).stamp(self.folder, self.deadline.zone)
            return UNCHANGED
        if hashes and not (new.notebooks and (old is None or self._is_newer(new, old))):
            self._keep(new)
            return OLDER
        self.earlier.mkdir(parents=True, exist_ok=True)
        self.folder.rename(self._free_slot(old.digest if old else _digest(hashes)))
        self._write(new, self.folder)
        return REPLACED

    def _is_newer(self, new: LessonAttempt, old: Record) -> bool:
        record = new.record
        if record.lms != "folder" and record.download_lesson != self.lesson:
            # It came along with another lesson, as when a student zips their whole folder.
            if record.download_lesson != old.download_lesson:
                return False
        elif old.lms != "folder" and old.download_lesson != self.lesson:
            return True
        if record.attachment and old.attachment and record.attachment != old.attachment:
            return record.attachment > old.attachment
        if record.sent and old.sent and record.sent != old.sent:
            return self._instant(record.sent) > self._instant(old.sent)
        # With no order to go by, work that was seen before is new again only in a fresh download.
        seen = self._slot(record.digest).exists()
        return not seen or new.modified > self._instant(old.collected).timestamp()

    def _instant(self, text: str) -> datetime:
        return loaded(text, self.deadline.zone)

    def _keep(self, attempt: LessonAttempt) -> None:
        if attempt.notebooks and not (slot := self._slot(attempt.record.digest)).exists():
            self._write(attempt, slot)

    def _slot(self, digest: str) -> Path:
        return self.earlier / digest[:12]

    def _free_slot(self, digest: str) -> Path:
        slot = self._slot(digest)
        while slot.exists():
            slot = slot.with_name(slot.name + "+")
        return slot

    def _write(self, attempt: LessonAttempt, target: Path) -> None:
        """The folder appears whole or not at all."""
        draft = Path(tempfile.mkdtemp(dir=self.scratch)) / self.lesson
        draft.mkdir()
        taken: set[str] = set()
        for found in attempt.notebooks:
            # nbgrader's own commands look for a notebook under the lesson's name.
            stem = self.lesson if len(attempt.notebooks) == 1 else _safe_stem(found.name)
            while stem.casefold() in taken:
                stem += "+"
            taken.add(stem.casefold())
            shutil.copyfile(found.copy, draft / f"{stem}.ipynb")
        attempt.record.stamp(draft, self.deadline.zone)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)


def _merged(old: Record | None, new: Record) -> Record:
    """The same work again: it keeps its first time, and takes the LMS's newest names."""
    if old is None:
        return new
    if new.download_lesson != old.download_lesson and old.download_lesson:
        nearer = bool(new.download_lesson) and new.download_lesson < old.download_lesson
        if not nearer:
            return old
    if new.attachment < old.attachment or (new.lms == "folder" and old.lms != "folder"):
        return old
    return replace(
        new,
        sent=old.sent or new.sent,
        collected=old.collected,
        email=new.email or old.email,
        late=False if old.late is False and old.attachment < new.attachment else new.late,
    )


def _digest(hashes: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()


def _safe_stem(name: str) -> str:
    stem = re.sub(r"(?i)\.ipynb.*|\.(json|txt)$", "", name)
    return shortened(re.sub(r"[^\w ().-]", "_", stem), 100).strip(" .") or "notebook"
