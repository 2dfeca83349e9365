"""A course directory: where its parts lie, its lessons and its secret."""

import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import CourseError

EXPERIMENT_TAG = "experiment"
CHECK_PREFIX = "check_"
PACKAGE_ROOT = Path(__file__).resolve().parent.parent


def lesson_slug(lesson: str) -> str:
    """The name of a lesson's modules: `02_naive_loop` has `naive_loop`."""
    return lesson.partition("_")[2]


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course directory at or above `start`, which defaults to the working directory."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / "nbgrader_config.py").is_file() and (folder / "solutions").is_dir():
                return cls(folder)
        raise CourseError(
            f"{start} is not in a course directory. "
            "Change to one, or make one with `svm-course init DIR`."
        )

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

    def source_notebook(self, lesson: str) -> Path:
        return self.root / "solutions" / lesson / f"{lesson}.ipynb"

    def source_script(self, lesson: str) -> Path:
        return self.source_notebook(lesson).with_suffix(".py")

    def release_notebook(self, lesson: str) -> Path:
        return self.root / "notebooks" / lesson / f"{lesson}.ipynb"

    def lessons(self) -> list[str]:
        names = sorted(folder.name for folder in (self.root / "solutions").iterdir())
        return [
            name
            for name in names
            if self.source_script(name).is_file() or self.source_notebook(name).is_file()
        ]

    def lesson(self, typed: str) -> str:
        """The lesson that a user means by `02_naive_loop`, `naive_loop`, `02` or `2`."""
        wanted = Path(typed).stem.lower()
        for name in self.lessons():
            number, _, slug = name.lower().partition("_")
            if wanted in (name.lower(), slug) or wanted.zfill(2) == number:
                return name
        raise CourseError(f"There is no lesson {typed!r}. Choose from {', '.join(self.lessons())}.")

    def chosen(self, typed: list[str] | None) -> list[str]:
        """The lessons that a user named, or all of them."""
        return [self.lesson(name) for name in typed] if typed else self.lessons()

    def secret(self) -> str:
        """The seed of the hidden cases, made once per course directory."""
        path = self.private / "secret"
        if not path.exists():
            # Linking a finished file means that two first runs agree on one whole secret.
            with tempfile.NamedTemporaryFile("w", dir=self.private) as draft:
                draft.write(secrets.token_hex(32))
                draft.flush()
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
