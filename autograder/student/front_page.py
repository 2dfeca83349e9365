"""The page that `svm-course start` opens, served by JupyterLab's own server."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, authenticated

from autograder import reports
from autograder.course import Course
from autograder.lessons.glossary import read_glossary
from autograder.markup import markdown, with_code
from autograder.student.outline import Opening, Route, opening, routes
from autograder.student.progress import Progress, Step, Tracker
from autograder.student.work_folder import put_back_lost_cells
from course_lib.checking.model_answers import solutions_allowed

ADDRESS = "course"


@dataclass(frozen=True)
class Row:
    lesson: str
    opening: Opening
    progress: Progress

    def link(self, step: Step | None = None) -> str:
        place = f"#cell-id={quote(step.cell_id)}" if step else ""
        return f"lab/tree/{quote(self.lesson)}.ipynb{place}"

    @property
    def next_step(self) -> Step | None:
        """The first thing left undone after the furthest answer, or failing that, before it."""
        steps, to_do = self.progress.steps, self.progress.to_do
        begun = [i for i, step in enumerate(steps) if step.state != "blank"]
        if not begun or not to_do:
            return None
        return next((step for step in steps[begun[-1] :] if step in to_do), to_do[0])


def go_on_with(rows: list[Row], route: Route) -> Row | None:
    """The lesson that was saved last, or if that is finished, the route's next unfinished one."""
    begun = [row for row in rows if row.progress.is_begun]
    latest = max(begun, key=lambda row: row.progress.saved_at, default=None)
    if latest and not latest.progress.is_finished:
        return latest
    by_name = {row.lesson: row for row in rows}
    start = route.lessons.index(latest.lesson) if latest and latest.lesson in route.lessons else 0
    ahead = (by_name[name] for name in [*route.lessons[start:], *route.lessons[:start]])
    return next((row for row in ahead if row.progress.steps and not row.progress.is_finished), None)


class FrontPage:
    def __init__(self, folder: Path) -> None:
        self.course, self.tracker = Course.bundled(), Tracker(folder)
        self.routes = routes(self.course)
        self.openings = {name: opening(self.course, name) for name in self.course.lessons()}
        self.one_at_a_time = asyncio.Lock()
        folders = [Path(file).with_name("templates") for file in (__file__, reports.__file__)]
        self._templates = Environment(
            loader=FileSystemLoader(folders), autoescape=True, undefined=StrictUndefined
        )
        self._templates.filters.update(markdown=markdown, with_code=with_code)

    def rows(self) -> list[Row]:
        return [
            Row(name, each, self.tracker.progress(name)) for name, each in self.openings.items()
        ]

    def check_next(self) -> None:
        if waiting := [row for row in self.rows() if row.progress.awaits_check]:
            self.tracker.check(max(waiting, key=lambda row: row.progress.saved_at).lesson)

    def html(self, **values: Any) -> str:
        rows, chosen = self.rows(), self.tracker.kept("route")
        route = next((each for each in self.routes if each.name == chosen), self.routes[0])
        return self._templates.get_template("front.html").render(
            rows=rows,
            routes=self.routes,
            route=route,
            next=go_on_with(rows, route),
            folder=self.tracker.folder,
            has_solutions=solutions_allowed(),
            **values,
        )

    def glossary(self, **values: Any) -> str:
        text = read_glossary(self.course).decode()
        return self._templates.get_template("glossary.html").render(text=text, **values)


class _Handler(JupyterHandler):
    def initialize(self, page: FrontPage) -> None:
        self.page = page

    @authenticated
    async def get(self, part: str | None) -> None:
        self.set_header("Cache-Control", "no-store")
        if part == "glossary":
            self.finish(self.page.glossary(base=self.base_url))
        elif part:
            raise HTTPError(404)
        else:
            told = {name: self.get_argument(name, "") for name in ("open", "restored")}
            values = {"base": self.base_url, "xsrf": self.xsrf_token.decode(), "told": told}
            self.finish(await asyncio.to_thread(self.page.html, **values))

    @authenticated
    async def post(self, part: str | None) -> None:
        told = {}
        if part == "check":
            async with self.page.one_at_a_time:
                await asyncio.to_thread(self.page.check_next)
        elif part == "route":
            self.page.tracker.keep("route", self.get_argument("route"))
        elif part == "restore" and (lesson := self.get_argument("lesson")) in self.page.openings:
            path = self.page.tracker.folder / f"{lesson}.ipynb"
            if await self._is_open(path):
                told = {"open": lesson}
            elif put_back_lost_cells(path):
                told = {"restored": lesson}
        else:
            raise HTTPError(404)
        self.redirect(f"{self.base_url}{ADDRESS}?{urlencode(told)}".rstrip("?"), status=303)

    async def _is_open(self, path: Path) -> bool:
        """An editor's text is newer than the file's, and its next save would undo the repair."""
        sessions = await self.session_manager.list_sessions()
        return any(s["path"] == path.name and s["kernel"]["connections"] for s in sessions)


def add_front_page(web_app: Any, folder: Path) -> None:
    pattern = rf"{web_app.settings['base_url']}{ADDRESS}(?:/(\w*))?"
    web_app.add_handlers(".*$", [(pattern, _Handler, {"page": FrontPage(folder)})])
