"""What a course's nbgrader_config.py sets about reading and running its notebooks."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError

# For each region, its nbgrader preprocessor and the middle of its settings' names.
REGIONS = {
    "SOLUTION": ("ClearSolutions", "solution"),
    "HIDDEN TESTS": ("ClearHiddenTests", "test"),
    "MARK SCHEME": ("ClearMarkScheme", "mark_scheme"),
}
OF_INTEREST = re.compile(r"\w+_delimeter|code_stub|text_stub|cell_seconds")
TEXT_STUB = "YOUR ANSWER HERE"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@dataclass(frozen=True)
class Settings:
    changed: dict[str, Any] = field(default_factory=dict)  # By `Class.trait`.

    def delimiters(self, region: str, edge: str) -> tuple[str, str]:
        """The standard `begin` or `end`, which the shipped lessons use, and the course's own."""
        owner, name = REGIONS[region]
        standard = f"{edge.upper()} {region}"
        return standard, self.changed.get(f"{owner}.{edge}_{name}_delimeter", standard)

    def stub(self, kind: str) -> str:
        if kind == "code":
            return self.changed.get("ClearSolutions.code_stub", {}).get("python", CODE_STUB)
        return self.changed.get("ClearSolutions.text_stub", TEXT_STUB)

    @property
    def cell_seconds(self) -> float | None:
        return self.changed.get("CourseEngine.cell_seconds")

    def as_config(self) -> str:
        return "".join(f"c.{name} = {value!r}\n" for name, value in self.changed.items())


def read_settings(course: Course) -> Settings:
    path = course.root / CONFIG_FILE
    return _load(path, path.read_bytes()) if path.is_file() else Settings()


@lru_cache(maxsize=8)
def _load(path: Path, content: bytes) -> Settings:
    # Running the file imports nbgrader, which takes seconds.
    code = re.sub(r"(?m)^\s*#.*", "", content.decode(errors="replace"))
    if not (OF_INTEREST.search(code) or "load_subconfig" in code):
        return Settings()
    from traitlets.config import Config

    config = Course(path.parent).config()
    settings = Settings(
        {
            f"{owner}.{name}": value
            for owner, section in config.items()
            if isinstance(section, Config)
            for name, value in section.items()
            if OF_INTEREST.fullmatch(name) and isinstance(value, str | dict | int | float)
        }
    )
    seconds = settings.cell_seconds
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise CourseError(f"In {path}, `cell_seconds` must be a number above 0, not {seconds!r}.")
    return settings
