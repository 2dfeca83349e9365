"""Starts a lesson of the instructor's own, from a small one that is complete."""

from pathlib import Path
from string import Template

from autograder.course import Course, lesson_slug
from autograder.lessons.holdings import write_files
from autograder.lessons.naming import refuse_bad_name


def new_lesson(course: Course, name: str) -> list[Path]:
    refuse_bad_name(course, name)
    title = lesson_slug(name).replace("_", " ").replace("-", " ").capitalize()
    files = {}
    for path in sorted(Path(__file__).with_name("template").glob("*.in")):
        text = Template(path.read_text(encoding="utf-8")).substitute(name=name, title=title)
        files[f"{name}.py" if path.stem == "lesson.py" else path.stem] = text.encode()
    write_files(files, course.lesson_folder(name))
    return [course.lesson_folder(name) / file for file in files]
