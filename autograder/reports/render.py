"""The templates, and what they share."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.markup import markdown, with_code
from autograder.notebooks.lesson import Lesson


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(markdown=markdown, with_code=with_code, points=points)
    return environment


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode("utf-8", "replace")


def points(score: float) -> str:
    return f"{round(score, 2):g}"


def title_of(lesson: Lesson) -> str:
    prose = (cell.released for cell in lesson.cells if cell.kind == "markdown")
    headings = (match[1] for text in prose if (match := re.search(r"(?m)^# +(.+)", text)))
    return next(headings, lesson.name)
