"""Serves formgrader alone, open at the first submission that waits for a mark."""

import os
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import open_gradebook
from autograder.gradebook.entries import ENTRIES, graded_lessons

# Logged for every page: that there is no exchange, and that figures have no description.
HARMLESS = ("Unwritable directory", "Alternative text is missing")


def first_page(course: Course, lesson: str | None) -> tuple[str, str]:
    """Where to begin, and a sentence that says so. With no lesson, the earliest that has work."""
    with open_gradebook(course) as db:
        graded = graded_lessons(db)
        # formgrader's Next button goes through submissions in the order of their ids.
        waiting = db.execute(
            f"""SELECT a.name, count(*), min(n.id) {ENTRIES}
            WHERE a.name = coalesce(?, a.name)
            AND EXISTS (SELECT 1 FROM grade WHERE notebook_id = n.id AND needs_manual_grade)
            GROUP BY a.name ORDER BY a.name""",
            [lesson],
        ).fetchone()
    if not graded or (lesson and lesson not in graded):
        where = f" in {lesson}" if lesson else ""
        raise CourseError(f"Nothing has been graded{where} yet. Run `svm-course grade` first.")
    if waiting:
        name, count, submission = waiting
        return f"/formgrader/submissions/{submission}/", f"To mark in {name}: {count}."
    listing = f"/{quote(lesson)}/{quote(lesson)}" if lesson else ""
    return f"/formgrader/gradebook{listing}", "Nothing is waiting for a mark."


def serve(course: Course, page: str, options: list[str]) -> None:
    """Runs until the marker stops it."""
    os.chdir(course.root)  # formgrader reads nbgrader_config.py from the working directory.
    extensions = {"nbgrader.server_extensions.formgrader": True}
    defaults = Config({"ServerApp": {"jpserver_extensions": extensions, "open_browser": True}})
    server = ServerApp.instance(config=defaults)
    settings = [
        f"--ServerApp.root_dir={course.root}",
        f"--ServerApp.default_url={page}",
        # Containers often have no other user, and the server listens on localhost with a token.
        "--allow-root",
    ]
    server.initialize([*settings, *options], find_extensions=False)
    # formgrader's handlers would tie the login to the first page, and refuse every mark.
    server.identity_provider.cookie_options.setdefault("path", server.base_url)
    server.log.addFilter(lambda record: not str(record.msg).startswith(HARMLESS))
    server.start()
