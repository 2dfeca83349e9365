"""`practice`: a problem for pencil and paper, from those that `build` recorded for a lesson."""

import json
import random
from pathlib import Path
from typing import Any

from course_lib import display
from course_lib.checking.finding import lesson_names, lessons_meant, problem_files
from course_lib.checking.problem import SetProblem


class Practice:
    """Run `practice("07")` for a problem from lesson 7, and then `practice.answer("1/8")`.

    A lesson's kinds of problem take turns. For one kind again, give words from its title, as in
    `practice("07", "KKT")`. `practice.working()` shows the solution without an answer.
    """

    def __init__(self) -> None:
        self._unseen: dict[Path, list[SetProblem]] = {}
        self._turns: list[str] = []
        self._current: SetProblem | None = None
        self.random = random.Random()

    def __call__(self, lesson: str | int = "", title: str = "") -> None:
        files, typed = problem_files(), str(lesson).strip()
        meant = lessons_meant(typed, list(files)) if lesson else list(files)
        if len(meant) != 1:
            listed = ", ".join(f'`practice("{name.partition("_")[0]}")`' for name in files)
            advice = f"Run one of {listed}." if files else ""
            heading = "Which lesson's problems?"
            if not files or (not meant and lessons_meant(typed, lesson_names())):
                heading = "This lesson has no problems for pencil and paper."
            display.note(heading, advice)
            return
        (name,) = meant
        problem = self._next(files[name], title.casefold())
        if problem is None:
            titles = dict.fromkeys(problem.title for problem in _read(files[name]))
            display.note(f"No title has “{title}” in it.", f"They are: {'; '.join(titles)}.")
            return
        self._current = problem
        display.markdown(
            f"**{problem.title}**",
            problem.question,
            f'*Work it out on paper. Then run* `practice.answer("...")` *in a new cell, with '
            f"{problem.form}.*",
        )

    def answer(self, *typed: Any) -> None:
        """Judges your answer to the latest problem, and shows the working."""
        if self._current is None:
            self.working()
            return
        verdict = self._current.judge(typed[0] if len(typed) == 1 else typed)
        if not verdict.understood:
            display.note("That cannot be read as an answer.", verdict.text)
            return
        display.markdown(
            "**✓ That is right.**" if verdict.right else f"**✗ Not quite.** {verdict.text}"
        )
        self.working()

    def working(self) -> None:
        """Shows the solution of the latest problem."""
        if self._current is None:
            display.note("There is no problem yet.", 'Ask for one, as in `practice("07")`.')
            return
        display.markdown(self._current.working, f"The answer is {self._current.shown_answer}.")

    def _next(self, path: Path, words: str) -> SetProblem | None:
        """One that has not been seen, of the kind that has waited longest."""
        unseen = self._unseen.setdefault(path, [])
        if not any(words in problem.title.casefold() for problem in unseen):
            unseen += [problem for problem in _read(path) if words in problem.title.casefold()]
            self.random.shuffle(unseen)
        last_turn = {kind: turn for turn, kind in enumerate(self._turns)}
        fitting = (problem for problem in unseen if words in problem.title.casefold())
        problem = min(fitting, key=lambda problem: last_turn.get(problem.kind, -1), default=None)
        if problem:
            unseen.remove(problem)
            self._turns.append(problem.kind)
        return problem


def _read(path: Path) -> list[SetProblem]:
    return [SetProblem(**json.loads(line)) for line in path.read_bytes().splitlines()]


practice = Practice()
