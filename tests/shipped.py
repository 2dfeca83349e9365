"""The lessons that come with the package."""

from functools import cache

from autograder.course import Course
from autograder.lessons.folder import LessonFolder
from autograder.lessons.record import record

LESSONS = Course.bundled().lessons()
folder_of = cache(LessonFolder.shipped)


def exercises_of(lesson):
    return folder_of(lesson).exercises


def grading_keys(lesson, secret):
    return {e.name: record(folder_of(lesson), e, secret) for e in exercises_of(lesson)}


def gallery_of(lesson):
    return folder_of(lesson).module("gallery").gallery
