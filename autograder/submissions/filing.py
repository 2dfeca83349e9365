"""Puts one attempt into submitted/, or among the earlier attempts. Nothing is ever thrown away."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

from autograder.course import Course
from autograder.gradebook.names import shortened
from autograder.submissions.recency import latest, merged
from autograder.submissions.records import Record
from autograder.submissions.unpacking import Found

NEW, REPLACED, UNCHANGED, OLDER = "new", "replaced", "unchanged", "older"
NO_NOTEBOOKS = hashlib.sha256().hexdigest()


@dataclass
class LessonAttempt:
    record: Record
    notebooks: list[Found]

    def __post_init__(self) -> None:
        self.notebooks = list({found.digest: found for found in self.notebooks}.values())
        self.record = replace(
            self.record,
            digest=_digest(found.digest for found in self.notebooks),
            notes=list(self.record.notes),
        )


def attempts_folder(course: Course) -> Path:
    return course.root / "attempts"


def free_slot(folder: Path, name: str) -> Path:
    slot = folder / name
    while slot.exists():
        slot = slot.with_name(slot.name + "+")
    return slot


class LessonFiling:
    """One student's folder for one lesson, and their other attempts at it."""

    def __init__(
        self, course: Course, student: str, lesson: str, zone: tzinfo, scratch: Path
    ) -> None:
        self.lesson, self.zone, self.scratch = lesson, zone, scratch
        self.folder = course.submitted / student / lesson
        self.earlier = attempts_folder(course) / student / lesson

    def receive(self, attempts: list[LessonAttempt]) -> str:
        """Adds these to the attempts that are here, and makes the latest the one to grade."""
        places, records = self._present()
        before = next((digest for digest, place in places.items() if place == self.folder), None)
        on_disk = _digest_of(self.folder)
        incoming = {}
        for attempt in attempts:
            # The instructor may have put this very work in place of what was collected.
            digest = (
                before if before and attempt.record.digest == on_disk else attempt.record.digest
            )
            record = replace(attempt.record, digest=digest)
            records[digest] = merged(records.get(digest, record), record, self.lesson, self.zone)
            incoming[digest] = attempt
        with_work = [
            record
            for digest, record in records.items()
            if digest != NO_NOTEBOOKS or (digest == before and on_disk != NO_NOTEBOOKS)
        ]
        best, *tied = latest(with_work or list(records.values()), self.lesson, self.zone)

        existed = self.folder.exists()
        is_same = best.digest in (before, on_disk) and existed
        if existed and not is_same:
            self.earlier.mkdir(parents=True, exist_ok=True)
            places[before or ""] = self.folder.rename(self._free_slot(before or on_disk))
        if is_same:
            places[best.digest] = self.folder
        elif best.digest in places:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            places[best.digest] = places[best.digest].rename(self.folder)
        for digest, record in records.items():
            record.is_tied = bool(tied) and record is best
            if digest in places:
                record.stamp(places[digest], self.zone)
            elif record is best or digest != NO_NOTEBOOKS:
                target = self.folder if record is best else self._free_slot(digest)
                self._write(incoming[digest].notebooks, record, target)
        if not is_same:
            return REPLACED if existed else NEW
        return UNCHANGED if best.digest in incoming else OLDER

    def _present(self) -> tuple[dict[str, Path], dict[str, Record]]:
        """By digest. A record keeps its digest, so an instructor's repair is not undone."""
        places, records = {}, {}
        for place in (*sorted(self.earlier.glob("*/")), self.folder):
            record = Record.read(place)
            # What release 0.1.0 set aside cannot be put in order, and stays aside.
            if record and (record.downloaded or place == self.folder):
                places[record.digest], records[record.digest] = place, record
        return places, records

    def _free_slot(self, digest: str) -> Path:
        return free_slot(self.earlier, digest[:12])

    def _write(self, notebooks: list[Found], record: Record, target: Path) -> None:
        """The folder appears whole or not at all."""
        draft = Path(tempfile.mkdtemp(dir=self.scratch)) / self.lesson
        draft.mkdir()
        taken: set[str] = set()
        for found in notebooks:
            # nbgrader's own commands look for a notebook under the lesson's name.
            stem = self.lesson if len(notebooks) == 1 else _safe_stem(found.name)
            while stem.casefold() in taken:
                stem += "+"
            taken.add(stem.casefold())
            shutil.copyfile(found.copy, draft / f"{stem}.ipynb")
        record.stamp(draft, self.zone)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, target)


def _digest_of(folder: Path) -> str:
    return _digest(hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*.ipynb"))


def _digest(hashes: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()


def _safe_stem(name: str) -> str:
    stem = re.sub(r"(?i)\.ipynb.*|\.(json|txt)$", "", name)
    return shortened(re.sub(r"[^\w ().-]", "_", stem), 100).strip(" .") or "notebook"
