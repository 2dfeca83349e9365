"""What a student calls from a notebook: `check`, `hint`, `ready` and `score_card`."""

import sys
from collections.abc import Callable
from typing import Any

from course_lib import display
from course_lib.checking.earlier import obstacle
from course_lib.checking.finding import visible_key, visible_keys
from course_lib.checking.judge import judge
from course_lib.checking.key import Key
from course_lib.checking.observe import observe
from course_lib.checking.report import MARKS, RIGHT, Report


def run_check(key: Key, namespace: dict[str, Any]) -> Report:
    return judge(key, observe(key.task(), namespace))


def check(exercise: str | Callable[..., Any]) -> Report:
    """Tries your answer to an exercise on the visible cases, and says what is wrong with it."""
    if isinstance(exercise, str):
        return run_check(visible_key(exercise), _callers_names())
    return run_check(visible_key(exercise.__name__), {exercise.__name__: exercise})


def hint(exercise: str | Callable[..., Any], stage: int = 1) -> None:
    """Shows a hint. Each stage gives away more than the one before it."""
    name = exercise if isinstance(exercise, str) else exercise.__name__
    hints = visible_key(name).hints
    stage = min(max(stage, 1), len(hints))
    more = [f'For more, run `hint("{name}", {stage + 1})`.'] if stage < len(hints) else []
    display.note(f"Hint {stage} of {len(hints)}", hints[stage - 1], *more)


def ready(*exercises: str) -> bool:
    """Whether the answers that an experiment uses pass their checks. If not, it says so."""
    names = _callers_names()
    obstacles = {name: obstacle(name, names) for name in exercises}
    own = [name for name, found in obstacles.items() if found is None]
    reasons = [found for found in obstacles.values() if found]
    if waiting := [name for name in own if run_check(visible_key(name), names).state != RIGHT]:
        listed = ", ".join(f"`{name}`" for name in waiting)
        reasons.insert(
            0, f"It is waiting for {listed}. Read on, and run it again when the check passes."
        )
    if reasons:
        display.note("This cell runs on your own code.", *reasons)
    return not reasons


def score_card(lesson: str) -> None:
    """Checks every exercise of a lesson, and shows the points side by side."""
    names = _callers_names()
    reports = [run_check(key, names) for key in visible_keys(lesson)]
    score, maximum = sum(r.score for r in reports), sum(r.max_score for r in reports)
    reports.sort(key=lambda report: report.challenge)
    display.note(
        f"{score:g} of {maximum:g} autograded points",
        *(f"{MARKS[r.state]} {'Challenge, ' * r.challenge}{r.headline}" for r in reports),
        "Grading also tries cases that you cannot see here, and a person marks written answers.",
        tone=display.GOOD if score == maximum else display.NEUTRAL,
    )


def _callers_names() -> dict[str, Any]:
    return sys._getframe(2).f_globals
