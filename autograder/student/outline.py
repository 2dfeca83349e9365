"""What the course says of itself: each lesson's opening, and the routes through the lessons."""

import re
import tomllib
from dataclasses import dataclass

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks.notebook import read_notebook

ROUTES_FILE = "solutions/routes.toml"


@dataclass(frozen=True)
class Opening:
    number: str
    title: str
    question: str  # Markdown.
    time: str


@dataclass(frozen=True)
class Route:
    name: str
    about: str
    lessons: list[str]


def opening(course: Course, lesson: str) -> Opening:
    cells = read_notebook(course.release_notebook(lesson))
    text = next((cell.source for cell in cells if cell.kind == "markdown"), "")
    heading = re.search(r"(?m)^# +(?:(\d+)\. )?(.+)", text)
    question = re.search(r"(?m)^\*\*([^*]+)\*\*$", text)
    time = re.search(r"Allow (?:about )?(\d[\d to]* (?:minutes|hours))", text)
    return Opening(
        number=(heading and heading[1]) or lesson.partition("_")[0].lstrip("0"),
        title=heading[2] if heading else lesson,
        question=question[1] if question else "",
        time=time[1] if time else "",
    )


def routes(course: Course) -> list[Route]:
    path = course.root / ROUTES_FILE
    whole = Route("The whole course", "Every lesson, in order.", course.lessons())
    try:
        listed = tomllib.loads(path.read_text("utf-8"))["route"] if path.is_file() else []
        return [whole, *(Route(r["name"], r["about"], course.chosen(r["lessons"])) for r in listed)]
    except (ValueError, KeyError, CourseError) as error:
        raise CourseError(f"Cannot read {path} ({error}).") from error
