"""How far a student has come in a lesson, by the visible checks on its notebook as last saved.

Saved outputs may be older than the code above them, so they count for nothing. The checks run in a
process of their own, and their result is kept until the notebook's code or the lesson changes.
"""

import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.notebook import UnreadableNotebook, read_notebook
from autograder.notebooks.rebuild import rebuild
from autograder.student.work_folder import as_given
from course_lib.checking import lesson_files
from course_lib.checking.lost_cells import describe, lost

RECORDS = ".progress"
State = Literal["right", "partly", "blank", "written", "unknown"]


@dataclass(frozen=True)
class Step:
    name: str  # As `solution` and `restore` take it.
    cell_id: str
    is_written: bool
    is_optional: bool
    state: State

    @property
    def is_done(self) -> bool:
        return self.state in ("right", "written")


@dataclass(frozen=True)
class Progress:
    steps: list[Step] = field(default_factory=list)
    saved_at: float = 0
    awaits_check: bool = False
    trouble: str = ""  # Why the notebook could not be read or checked.
    lost_cells: list[str] = field(default_factory=list)
    is_older: bool = False

    @property
    def is_begun(self) -> bool:
        return any(step.state != "blank" for step in self.steps)

    @property
    def to_do(self) -> list[Step]:
        return [step for step in self.steps if not step.is_done and not step.is_optional]

    @property
    def is_finished(self) -> bool:
        return self.is_begun and not self.to_do


@dataclass(frozen=True)
class _Saved:
    """What can be told of a notebook without running it."""

    answers: dict[int, bool]  # By the index of the lesson's cell, whether it has an attempt.
    code_digest: str
    lost_cells: list[str]
    is_older: bool


class Tracker:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The fault may be the machine's, so these are tried again at the next start.
        self._failures: dict[str, str] = {}

    def progress(self, lesson: str) -> Progress:
        path = self.folder / f"{lesson}.ipynb"
        try:
            saved, saved_at = self._saved(lesson), path.stat().st_mtime
        except FileNotFoundError:
            return Progress(trouble=f"{path.name} is gone. The next start brings a fresh copy.")
        except UnreadableNotebook as error:
            return Progress(trouble=f"{path.name} {error}. Rename it to get a fresh copy.")
        source = _lesson(lesson)
        record = self._record(lesson)
        passed = record.get("passed") if record.get("code") == saved.code_digest else None
        points = {cell.name: cell.points for cell in source.having(Role.CHECK)}
        written = [place for place, cell in enumerate(source.cells) if cell.role is Role.WRITTEN]
        steps = []
        for place, is_attempted in saved.answers.items():
            cell, is_written = source.cells[place], place in written
            state: State = "blank"
            if is_attempted and is_written:
                state = "written"
            elif is_attempted:
                state = "unknown"
                if passed is not None:
                    state = "right" if cell.grade_id in passed else "partly"
            name = f"question {written.index(place) + 1}" if is_written else cell.grade_id
            steps.append(Step(name, cell.id, is_written, points.get(name) == 0, state))
        trouble = self._failures.get(saved.code_digest, "")
        awaits = not trouble and any(step.state == "unknown" for step in steps)
        return Progress(steps, saved_at, awaits, trouble, saved.lost_cells, saved.is_older)

    def check(self, lesson: str) -> None:
        """Takes a second or more."""
        path, before = self.folder / f"{lesson}.ipynb", self._saved(lesson).code_digest
        command = [sys.executable, "-P", "-m", __name__, str(path)]
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        if self._saved(lesson).code_digest != before:
            return
        result = {"trouble": "The checks stopped before they were done."}
        if done.returncode == 0:
            result = json.loads(done.stdout.splitlines()[-1])
        if "trouble" in result:
            self._failures[before] = f"It could not be checked. {result['trouble']}"
        else:
            self.keep(f"{lesson}.json", json.dumps(result | {"code": before}))

    def keep(self, name: str, text: str) -> None:
        (self.folder / RECORDS).mkdir(exist_ok=True)
        (self.folder / RECORDS / name).write_text(text, encoding="utf-8")

    def kept(self, name: str) -> str:
        path = self.folder / RECORDS / name
        return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""

    def _record(self, lesson: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.kept(f"{lesson}.json")))
        except (ValueError, TypeError):
            return {}

    def _saved(self, lesson: str) -> _Saved:
        path = self.folder / f"{lesson}.ipynb"
        status = path.stat()
        return _read(path, status.st_mtime_ns, status.st_size)


@cache
def _lesson(name: str) -> Lesson:
    return Lesson.load(Course.bundled(), name)


@lru_cache(maxsize=64)
def _read(path: Path, *stamp: int) -> _Saved:
    lesson = _lesson(path.stem)
    places = [i for i, cell in enumerate(lesson.cells) if cell.role in (Role.ANSWER, Role.WRITTEN)]
    notebook = read_notebook(path)
    if [cell.source for cell in notebook] == [cell.released for cell in lesson.cells] and all(
        theirs.kind == given.kind for theirs, given in zip(notebook, lesson.cells, strict=True)
    ):
        return _Saved(dict.fromkeys(places, False), "", [], False)
    rebuilt, document = rebuild(lesson, notebook), lesson_files.read(path)
    original = as_given(path, document) if document else None
    attempted = {lesson.answer_places[name] for name in rebuilt.program.attempted}
    attempted |= rebuilt.written.keys()
    # An earlier edition is not blamed for what the lesson has gained since.
    given = {cell.grade_id for cell in notebook}
    given |= {lesson_files.grade_id(cell) for cell in original["cells"]} if original else set()
    answers = {
        place: place in attempted
        for place in places
        if place in attempted or lesson.cells[place].grade_id in given or given == {""}
    }
    code = [cell.source for cell in notebook if cell.kind == "code" and cell.source.strip()]
    basis = repr((version("svm-course"), lesson.digest, code, sorted(rebuilt.program.work)))
    gone = lost(original, document) if original and document else []
    return _Saved(
        answers,
        hashlib.sha256(basis.encode()).hexdigest(),
        [describe(original["cells"][place]) for place in gone] if original else [],
        is_older=original is None,
    )


def _run_checks(path: Path) -> dict[str, Any]:
    from autograder.grading.one_notebook import score_notebook

    lesson = _lesson(path.stem)
    try:
        rebuilt = rebuild(lesson, read_notebook(path))
        scores = score_notebook(Course.bundled(), lesson.name, rebuilt, secret=None, sandbox=False)
    except CourseError as error:
        return {"trouble": str(error)}
    if scores.review:
        return {"trouble": " ".join(scores.review)}
    states = {
        name: (result.diagnosis or {}).get("state") for name, result in scores.exercises.items()
    }
    return {"passed": [name for name, state in states.items() if state == "right"]}


if __name__ == "__main__":
    print(json.dumps(_run_checks(Path(sys.argv[1]))))
