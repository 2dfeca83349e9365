"""What a new lesson may be called."""

import re

from autograder.course import Course, lesson_slug
from autograder.errors import CourseError
from autograder.lessons.holdings import INSTRUCTORS_MODULES


def refuse_bad_name(course: Course, name: str) -> None:
    if not re.fullmatch(r"(?!\d+$)[^\W_][\w-]{0,59}", name) or name in INSTRUCTORS_MODULES:
        raise CourseError(
            f"A lesson cannot be called {name!r}. Use up to 60 letters, digits, _ and -, "
            "as in hw1 or 20_logistic."
        )
    folders = [path.name for path in (course.root / "solutions").iterdir()]
    for other in (*folders, *Course.bundled().lessons()):
        if name.lower() in (other.lower(), lesson_slug(other).lower()):
            raise CourseError(f"{name!r} already means the lesson {other}. Choose another name.")
