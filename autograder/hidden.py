"""The hidden check, for nbgrader's stock executor, which runs it in the student's own kernel."""

import sys
from dataclasses import replace

from autograder.course import CHECK_PREFIX, Course
from autograder.errors import CourseError
from autograder.lessons.folder import LessonFolder
from autograder.lessons.record import record
from course_lib.checking.finding import visible_key, visible_keys
from course_lib.checking.key import Key
from course_lib.checking.notebook import check_with_helpers
from course_lib.checking.report import Report


def hidden_check(name: str) -> Report:
    visible = visible_key(name)
    try:
        course = Course.find()
        secret = course.secret()
    except CourseError:
        # Outside a course directory nobody is being graded, so any other cases will do.
        course, secret = Course.bundled(), "practice"
    # The keys say what the lesson places. During a build, its stored cells are out of date.
    labels = (
        {"grade_id": CHECK_PREFIX + key.name, "points": key.points}
        for key in visible_keys(visible.lesson)
    )
    cells = [{"cell_type": "code", "source": "", "metadata": {"nbgrader": la}} for la in labels]
    lesson = LessonFolder(course, visible.lesson, cells)
    namespace = sys._getframe(1).f_globals

    def key_of(name: str) -> Key:
        key = record(lesson, lesson.available[name], secret)
        return replace(key, forbidden=visible_key(name).forbidden)

    return check_with_helpers(key_of, name, namespace)
