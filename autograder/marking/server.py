"""Serves the marking page beside formgrader, on one Jupyter server and behind its one token."""

import asyncio
import json
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import web
from traitlets.config import Config

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import lesson_ids, open_gradebook, transaction
from autograder.gradebook.history import sign, user_name
from autograder.gradebook.marks import checked_points, read_answers, reword_comment, save_marking
from autograder.gradebook.marks_rubrics import edit_line, prices, read_rubric
from autograder.marking.changes import REFUSALS, read_marking
from autograder.marking.page import answer_data, class_data, drawn_comments, render_page
from autograder.marking.workload import Pile, Workload, read_workload
from autograder.notebooks.questions import RubricLine

# Logged for every page: that there is no exchange, and that figures have no description.
HARMLESS = ("Unwritable directory", "Alternative text is missing")


@dataclass
class Requests:
    """What the page can ask about one lesson. Each takes the fields of a JSON object."""

    course: Course
    workload: Workload

    @property
    def lesson(self) -> str:
        return self.workload.lesson.name

    def state(self) -> dict[str, Any]:
        self.workload = read_workload(self.course, self.lesson)
        return class_data(self.workload)

    def texts(self, question: str, ids: list[str]) -> dict[str, Any]:
        with open_gradebook(self.course) as db:
            answers = list(read_answers(db, self.lesson, question, ids))
        pile = self._pile(question)
        return {
            f"{answer.notebook} {answer.work}": answer_data(
                self.course, self.workload, pile, answer
            )
            for answer in answers
        }

    def mark(
        self,
        question: str,
        ids: list[str],
        work: str,
        lines: list[str],
        seen: Any,
        marking: Any,
        marker: str,
    ) -> dict[str, Any]:
        before, after = read_marking(seen), read_marking(marking)
        with open_gradebook(self.course) as db, transaction(db):
            worth = prices(read_rubric(db, self.lesson, question), lines)
            outcomes = [
                save_marking(db, answer, work, before, after, worth, marker or user_name())
                for answer in list(read_answers(db, self.lesson, question, ids))
            ]
        outcomes += ["gone"] * (len(outcomes) < len(ids))
        refused = next((REFUSALS[one] for one in outcomes if one in REFUSALS), None)
        return {"refused": refused, "comments": list(drawn_comments(after.comments).items())}

    def whose(self, key: str) -> list[str]:
        return [review.student for review in self.workload.reviews if review.key == key]

    def reword(self, question: str, old: str, new: str, marker: str) -> dict[str, Any]:
        with open_gradebook(self.course) as db, transaction(db):
            sign(db, marker or user_name())
            reword_comment(db, self.lesson, question, old, new)
        return {}

    def line(
        self, question: str, key: str | None, seen: Any, line: Any, marker: str
    ) -> dict[str, Any]:
        asked = self._pile(question).question
        points = checked_points(line["points"], asked.points, -asked.points)
        new = RubricLine(points, str(line["text"]), str(line["feedback"]))
        with open_gradebook(self.course) as db, transaction(db):
            sign(db, marker or user_name())
            edit_line(db, self.lesson, asked, key, seen and RubricLine(**seen), new)
        return {}

    def _pile(self, question: str) -> Pile:
        for pile in self.workload.piles:
            if pile.question.name == question:
                return pile
        raise CourseError(f"{self.lesson} no longer has this question. Reload the page.")


class _Handler(JupyterHandler):
    def initialize(self, course: Course, lessons: dict[str, Requests]) -> None:
        self.course, self.lessons = course, lessons
        self.set_header("Cache-Control", "no-store")

    def _requests(self, lesson: str) -> Requests:
        if lesson not in self.lessons:
            self.lessons[lesson] = Requests(self.course, read_workload(self.course, lesson))
        return self.lessons[lesson]


class PageHandler(_Handler):
    @web.authenticated
    def get(self, lesson: str, notebook: str) -> None:
        try:
            workload = self._requests(lesson).workload
        except CourseError as error:
            raise web.HTTPError(404, "%s", error) from error
        with open_gradebook(self.course) as db:
            _, key = lesson_ids(db, lesson)
        data = {
            "key": key,
            "start": notebook,
            "marker": user_name(),
            "xsrf": self.xsrf_token.decode(),
            "api": f"{self.base_url}marking-api/{quote(lesson)}/",
            "formgrader": f"{self.base_url}formgrader/",
        }
        self.write(render_page(workload, "served.js", data))


class ApiHandler(_Handler):
    @web.authenticated
    async def post(self, lesson: str, action: str) -> None:
        fields = self.get_json_body() or {}
        try:
            # In a thread, since a grading run can hold the gradebook for a while.
            reply = await asyncio.to_thread(
                lambda: getattr(self._requests(lesson), action)(**fields)
            )
        except CourseError as error:
            self.set_status(409)
            reply = {"error": str(error)}
        self.set_header("Content-Type", "application/json")
        self.write(json.dumps(reply))


def serve(course: Course, workload: Workload, notebook: str, options: list[str]) -> None:
    """Opens at this submission, or else at the first unmarked answer. Runs until it is stopped."""
    lesson = workload.lesson.name
    os.chdir(course.root)  # formgrader reads nbgrader_config.py from the working directory.
    extensions = {"nbgrader.server_extensions.formgrader": True}
    defaults = Config({"ServerApp": {"jpserver_extensions": extensions, "open_browser": True}})
    server = ServerApp.instance(config=defaults)
    settings = [
        f"--ServerApp.root_dir={course.root}",
        f"--ServerApp.default_url=/marking/{quote(lesson)}/{notebook}",
        # Containers often have no other user, and the server listens on localhost with a token.
        "--allow-root",
    ]
    server.initialize([*settings, *options], find_extensions=False)
    shared = {"course": course, "lessons": {lesson: Requests(course, workload)}}
    routes = {
        r"marking/([^/]+)/?(\w*)": PageHandler,
        r"marking-api/([^/]+)/(state|texts|mark|reword|line|whose)": ApiHandler,
    }
    server.web_app.add_handlers(
        ".*$", [(server.base_url + path, handler, shared) for path, handler in routes.items()]
    )
    # formgrader's handlers would tie the login to their first page, and refuse every mark.
    server.identity_provider.cookie_options.setdefault("path", server.base_url)
    server.log.addFilter(lambda record: not str(record.msg).startswith(HARMLESS))
    server.start()
