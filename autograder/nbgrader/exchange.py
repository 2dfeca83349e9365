"""Makes nbgrader's exchange deliver what `svm-course handout` would zip."""

import stat
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import (
    Exchange,
    ExchangeFetchAssignment,
    ExchangeList,
    ExchangeReleaseAssignment,
)

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.holdings import write_files


def name_in_exchange(lesson: str) -> str:
    """Students run nbgrader as it comes, which reads square brackets as a pattern."""
    return lesson.replace("[", "(").replace("]", ")")


def close_course(course: Course, exchange: Any) -> None:
    """Students of an exchange have accounts on this machine, and the course holds the answers."""
    if Path(exchange.root).resolve().is_relative_to(course.root):
        raise CourseError(
            f"The exchange lies in {course.root}, which students must not enter. "
            "Set `c.Exchange.root` to a folder outside it."
        )
    others = stat.S_IRWXO if exchange.coursedir.groupshared else stat.S_IRWXO | stat.S_IRWXG
    if (mode := stat.S_IMODE(course.root.stat().st_mode)) & others:
        try:
            course.root.chmod(mode & ~others)
        except PermissionError as error:
            raise CourseError(
                f"Students may be able to read {course.root}. "
                f"Its owner must run `chmod {mode & ~others:o}` on it."
            ) from error
        exchange.log.warning(
            "Closed %s to other users, as it holds the answers. To share it with its Unix group, "
            "set `c.CourseDirectory.groupshared = True` and run `chmod g+rwx` on it.",
            course.root,
        )


class _UnderExchangeName(Exchange):
    def init_dest(self) -> None:
        self.coursedir.assignment_id = name_in_exchange(self.coursedir.assignment_id)
        super().init_dest()


class ReleaseHandout(_UnderExchangeName, ExchangeReleaseAssignment):
    def init_src(self) -> None:
        from autograder.publishing import publish

        # Before `--force` removes the last release, which must stay if this one is refused.
        try:
            course = Course(Path(self.coursedir.root).resolve())
            lesson = self.coursedir.assignment_id = course.lesson(self.coursedir.assignment_id)
            close_course(course, self)
            self.handout, _ = publish(course, lesson)
        except CourseError as error:
            self.fail(str(error))
        self.src_path = str(course.lesson_folder(lesson))

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        write_files(self.handout.files, Path(dest))


class ListLessons(_UnderExchangeName, ExchangeList):
    pass


class FetchHandout(ExchangeFetchAssignment):
    def do_copy(self, src: str, dest: str) -> None:
        # The course ignores these to keep them out of a release. A handout's are its library.
        ignored = self.coursedir.ignore
        self.coursedir.ignore = [pattern for pattern in ignored if pattern not in ("*.py", "keys")]
        try:
            super().do_copy(src, dest)
        finally:
            self.coursedir.ignore = ignored
