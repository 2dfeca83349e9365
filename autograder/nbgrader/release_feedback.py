"""Releases feedback so that a student can fetch it, whatever they called their notebook."""

import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from autograder.errors import CourseError
from autograder.nbgrader.plugins import chosen_lessons, chosen_students, course_of
from autograder.reports.feedback import feedback_page
from autograder.submissions.enrolment import read_roster
from autograder.submissions.records import SECRET_FILE


class ReleaseFeedback(ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        try:
            course = course_of(self.coursedir)
            lessons = chosen_lessons(course, self.coursedir)
            roster = read_roster(course)
            everyone = [student.id for student in roster.enrolled()]
            students = chosen_students(everyone, self.coursedir, roster) or everyone
        except CourseError as error:
            self.fail(str(error))
        pages = [feedback_page(course, name, lesson) for name in students for lesson in lessons]
        pages = [page for page in pages if page.is_file()]
        if not pages:
            self.fail("There is no feedback to release. Generate it first.")
        elsewhere = []
        for page in pages:
            student, lesson = page.parent.parent.name, page.parent.name
            secret = page.with_name(SECRET_FILE)
            if not (key := secret.is_file() and secret.read_text("utf-8", errors="replace")):
                elsewhere.append(student)
                continue
            # `fetch_feedback` looks under the name of each notebook that was sent.
            folders = (course.submitted / name / lesson for name in roster.ids_of(student))
            sent = (notebook for folder in folders for notebook in folder.glob("*.ipynb"))
            for name in {lesson, *(notebook.stem for notebook in sent)}:
                address = notebook_hash(
                    secret=key, notebook_id=name.encode(errors="replace").decode()
                )
                draft = shutil.copyfile(page, Path(self.dest_path, f"{address}-tmp.html"))
                draft.chmod(0o644)  # Whatever the umask. Its folder cannot be listed.
                draft.replace(Path(self.dest_path, f"{address}.html"))
            self.log.info("Released feedback on %s for %s.", lesson, student)
        if elsewhere:
            self.log.warning(
                "These students did not hand in through the exchange, so they cannot fetch from "
                "it. Send them their pages from %s: %s",
                *(course.feedback, ", ".join(sorted(set(elsewhere)))),
            )
