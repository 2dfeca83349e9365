"""Makes nbgrader's exchange deliver what `svm-course handout` would zip."""

from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeReleaseAssignment

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.holdings import write_files


class ReleaseHandout(ExchangeReleaseAssignment):
    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        from autograder.publishing import publish

        try:
            handout, _ = publish(Course(Path(self.coursedir.root)), self.coursedir.assignment_id)
        except CourseError as error:
            self.fail(str(error))
        write_files(handout.files, Path(dest))


class FetchHandout(ExchangeFetchAssignment):
    def do_copy(self, src: str, dest: str) -> None:
        # The course ignores these to keep them out of a release. A handout's are its library.
        ignored = self.coursedir.ignore
        self.coursedir.ignore = [pattern for pattern in ignored if pattern not in ("*.py", "keys")]
        try:
            super().do_copy(src, dest)
        finally:
            self.coursedir.ignore = ignored
