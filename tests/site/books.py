"""The shipped lessons as a book, less the slow proof that their handouts can earn full marks."""

from functools import cache

from autograder.course import Course
from autograder.lessons.handout import gather_handout
from autograder.publishing.site.book import bind, chapter


@cache
def shipped_book(thorough):
    course = Course.bundled()
    lessons = course.lessons() if thorough else [course.lesson(n) for n in ("04", "07")]
    chapters = [chapter(course, name, lessons, gather_handout(course, name)) for name in lessons]
    return lessons, bind(course, chapters, "Support vector machines")
