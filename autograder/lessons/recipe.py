"""What an assignment was made of. It is kept in the assignment's folder."""

import json
from dataclasses import asdict, dataclass, field

from autograder.course import Course
from autograder.errors import CourseError

RECIPE_FILE = "assignment.json"


@dataclass(frozen=True)
class Recipe:
    lessons: list[str]
    without: list[str] = field(default_factory=list)
    give: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course, lesson: str) -> "Recipe | None":
        path = course.lesson_folder(lesson) / RECIPE_FILE
        try:
            return cls(**json.loads(path.read_bytes())) if path.is_file() else None
        except (ValueError, TypeError) as error:
            raise CourseError(f"Cannot read {path} ({error}).") from error

    def dumps(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode() + b"\n"
