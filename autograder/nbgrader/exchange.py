"""Makes nbgrader's exchange deliver what `svm-course handout` would zip."""

from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeReleaseAssignment

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.handout import handout_files


class ReleaseHandout(ExchangeReleaseAssignment):
    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        try:
            files = handout_files(Course(Path(self.coursedir.root)), self.coursedir.assignment_id)
        except CourseError as error:
            self.fail(str(error))
        for name, content in files.items():
            path = Path(dest, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


class FetchHandout(ExchangeFetchAssignment):
    def do_copy(self, src: str, dest: str) -> None:
        # The course ignores scripts to keep answers in. The ones in a handout are its library.
        ignored = self.coursedir.ignore
        self.coursedir.ignore = [pattern for pattern in ignored if pattern != "*.py"]
        try:
            super().do_copy(src, dest)
        finally:
            self.coursedir.ignore = ignored
