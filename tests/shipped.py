"""The lessons that come with the package."""

from functools import cache

from autograder.course import Course
from autograder.lessons.folder import LessonFolder

LESSONS = Course.bundled().lessons()
folder_of = cache(LessonFolder.shipped)


def exercises_of(lesson):
    return folder_of(lesson).exercises


def gallery_of(lesson):
    return folder_of(lesson).module("gallery").gallery
