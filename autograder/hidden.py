"""The hidden check, for nbgrader's stock executor, which runs it in the student's own kernel."""

import sys

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.record import record
from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import run_check
from course_lib.checking.report import Report


def hidden_check(name: str) -> Report:
    lesson = LessonFolder.shipped(visible_key(name).lesson)
    (exercise,) = (exercise for exercise in lesson.exercises if exercise.name == name)
    try:
        secret = Course.find().secret()
    except CourseError:
        # Outside a course directory nobody is being graded, so any other cases will do.
        secret = "practice"
    return run_check(record(lesson, exercise, secret), sys._getframe(1).f_globals)
