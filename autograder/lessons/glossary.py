"""The one glossary: a Markdown text that the book shows, and that students get with a lesson."""

from pathlib import Path

from autograder.course import Course

GLOSSARY = "glossary.md"


def glossary_path(course: Course) -> Path:
    return course.root / "solutions" / GLOSSARY


def read_glossary(course: Course) -> bytes:
    """The course's own, or else the shipped one."""
    own = glossary_path(course)
    return (own if own.is_file() else glossary_path(Course.bundled())).read_bytes()
