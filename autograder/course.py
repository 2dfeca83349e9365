"""A course directory: where its parts lie, its lessons and its secret."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.errors import CourseError

EXPERIMENT_TAG = "experiment"
CHECK_PREFIX = "check_"
CONFIG_FILE = "nbgrader_config.py"
PACKAGE_ROOT = Path(__file__).resolve().parent.parent


def lesson_slug(lesson: str) -> str:
    """The name of a lesson's modules: `02_naive_loop` has `naive_loop`."""
    number, _, slug = lesson.partition("_")
    return slug if number.isdigit() and slug else lesson


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course directory at or above `start`, which defaults to the working directory."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / CONFIG_FILE).is_file() and (folder / "solutions").is_dir():
                return cls(folder)
        raise CourseError(
            f"{start} is not in a course directory. "
            "Change to one, or make one with `svm-course init DIR`."
        )

    @classmethod
    def find_or_bundled(cls) -> "Course":
        try:
            return cls.find()
        except CourseError:
            return cls.bundled()

    @classmethod
    def bundled(cls) -> "Course":
        """The lessons that came with this installation. Treat them as read-only."""
        from_wheel = PACKAGE_ROOT / "autograder" / "material"
        return cls(from_wheel if from_wheel.is_dir() else PACKAGE_ROOT)

    @property
    def submitted(self) -> Path:
        return self.root / "submitted"

    @property
    def autograded(self) -> Path:
        return self.root / "autograded"

    @property
    def feedback(self) -> Path:
        return self.root / "feedback"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def private(self) -> Path:
        """The folder for what only the grader may read, made on first use."""
        folder = self.root / ".svm-course"
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def lesson_folder(self, lesson: str) -> Path:
        return self.root / "solutions" / lesson

    def originals(self, lesson: str) -> Path:
        """A lesson's files as they came, from which `upgrade` tells the instructor's edits."""
        return self.root / "solutions" / ".originals" / lesson

    def source_notebook(self, lesson: str) -> Path:
        return self.lesson_folder(lesson) / f"{lesson}.ipynb"

    def source_script(self, lesson: str) -> Path:
        return self.lesson_folder(lesson) / f"{lesson}.py"

    def release_notebook(self, lesson: str) -> Path:
        return self.root / "notebooks" / lesson / f"{lesson}.ipynb"

    def config(self) -> Any:
        """nbgrader's settings. Loading them imports nbgrader, which takes a second."""
        from traitlets.config import PyFileConfigLoader

        try:
            return PyFileConfigLoader(CONFIG_FILE, path=str(self.root)).load_config()
        except Exception as error:  # It is a program of the instructor's.
            path = self.root / CONFIG_FILE
            raise CourseError(f"{path} fails: {type(error).__name__}: {error}") from error

    def ignored(self) -> list[str]:
        """The patterns of files that nbgrader is told to keep back, if the course changes them."""
        path = self.root / CONFIG_FILE
        if not path.is_file() or b".ignore" not in path.read_bytes():
            return []
        return list(self.config().CourseDirectory.ignore)

    def lessons(self) -> list[str]:
        names = sorted(folder.name for folder in (self.root / "solutions").iterdir())
        return [
            name
            for name in names
            if self.source_script(name).is_file() or self.source_notebook(name).is_file()
        ]

    def lesson(self, typed: str) -> str:
        """The lesson that a user means by `02_naive_loop`, `naive_loop`, `02` or `2`."""
        wanted, lessons = re.sub(r"\.(py|ipynb|zip)$", "", Path(typed).name.lower()), self.lessons()
        found = [name for name in lessons if name.lower() == wanted] or [
            name
            for name in lessons
            if wanted == lesson_slug(name).lower()
            or (wanted.isdigit() and wanted.zfill(2) == name.partition("_")[0])
        ]
        if len(found) > 1:
            raise CourseError(f"{typed!r} could mean {' or '.join(found)}. Give the whole name.")
        if found:
            return found[0]
        raise CourseError(f"There is no lesson {typed!r}. Choose from {', '.join(self.lessons())}.")

    def chosen(self, typed: list[str] | None) -> list[str]:
        """The lessons that a user named, or all of them."""
        return [self.lesson(name) for name in typed] if typed else self.lessons()

    def secret(self) -> str:
        """The seed of the hidden cases, made once per course directory."""
        path = self.private / "secret"
        if not path.exists():
            from filelock import FileLock

            # Two first runs must agree on one whole secret.
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    draft = path.with_suffix(".new")
                    draft.write_text(secrets.token_hex(32))
                    draft.replace(path)
        return path.read_text().strip()
