"""Tests an exercise's checks on answers that are known to be right or wrong."""

from collections.abc import Iterator
from dataclasses import replace

from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.gallery import Entry, Gallery
from autograder.lessons.packages import explained
from autograder.lessons.record import record
from autograder.lessons.spec import Exercise
from autograder.lessons.variants import answer_source, define
from autograder.lessons.waiting import bar
from course_lib.checking.notebook import run_check
from course_lib.checking.report import Report

_MISTAKE = "the mistake"


def complaints(lesson: LessonFolder, exercise: Exercise, secrets: int) -> list[str]:
    """Tries the reference, each named mistake and the gallery's answers.

    It uses the visible cases and then those of `secrets` courses, and stops at the first that fail.
    """
    entries = list(_entries(lesson, exercise))
    for secret in bar([None, *(f"secret {n}" for n in range(secrets))], exercise.name, "rounds"):
        # A gallery's scores are in the parts' own points, whatever the lesson gives.
        with explained(lesson.course, f"`{exercise.name}`"):
            key = replace(record(lesson, exercise, secret), points=exercise.points)
        found = []
        for label, entry in entries:
            report = run_check(key, {exercise.name: entry.function})
            if text := _complaint(entry, report):
                found.append(f"With {secret or 'the visible cases'}, {label} {text}:\n{report}")
        if found:
            return found
        # Only the visible cases name mistakes, so a variant that they know needs no further trial.
        entries = [(label, entry) for label, entry in entries if not label.startswith(_MISTAKE)]
    return []


def gallery_entries(lesson: LessonFolder) -> list[Entry]:
    entries = []
    for home in lesson.homes:
        if module := lesson.packages.load(home, "gallery"):
            if not isinstance(getattr(module, "gallery", None), Gallery):
                raise CourseError(f"{module.__file__} needs the line `gallery = Gallery()`.")
            declared = {exercise.name for exercise in lesson.declared_in(home)}
            if unknown := {entry.exercise for entry in module.gallery.entries} - declared:
                raise CourseError(
                    f"{module.__file__} names `{min(unknown)}`, which is no exercise."
                )
            entries += module.gallery.entries
    return entries


def _entries(lesson: LessonFolder, exercise: Exercise) -> Iterator[tuple[str, Entry]]:
    yield "the reference", Entry(exercise.name, define(exercise, answer_source(exercise)), True)
    for mistake in exercise.mistakes:
        for form in mistake.each_form:
            variant = define(exercise, answer_source(exercise, form))
            yield f"{_MISTAKE} {mistake.id}", Entry(exercise.name, variant, False, (mistake.id,))
    for entry in gallery_entries(lesson):
        if entry.exercise == exercise.name:
            yield getattr(entry.function, "__name__", "an answer"), entry


def _complaint(entry: Entry, report: Report) -> str:
    if entry.right:
        return "is right, but lost points" * (report.share < 1)
    if report.share == 1:
        return "is wrong, but earned every point"
    if not set(entry.mistakes) <= set(report.mistakes):
        return f"should be told of {entry.mistakes}, but was told of {report.mistakes}"
    if entry.score is not None and report.score != entry.score:
        return f"should earn {entry.score}"
    return "got no diagnosis" * (not (report.messages or report.examples))
