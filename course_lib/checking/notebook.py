"""What a student calls from a notebook: `check`, `hint`, `ready` and `score_card`."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from course_lib import display
from course_lib.checking import carry
from course_lib.checking import lesson_files as files
from course_lib.checking.crash_text import listed
from course_lib.checking.earlier import obstacle
from course_lib.checking.finding import (
    exercise_names,
    lesson_names,
    lessons_meant,
    visible_key,
    visible_keys,
)
from course_lib.checking.judge import judge
from course_lib.checking.key import Key
from course_lib.checking.model_answers import solutions_allowed
from course_lib.checking.observe import observe
from course_lib.checking.report import MARKS, RIGHT, Report
from course_lib.checking.tidy import put_back, tidied
from course_lib.checking.unrun import refusal
from course_lib.checking.waiting import SOLVERS, let_cells_wait, running_shell


class UnknownName(LookupError):
    """In a notebook it shows its message alone: a traceback would be no help."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def run_check(key: Key, namespace: Mapping[str, Any]) -> Report:
    """One answer as it stands, with the student's own helpers."""
    return judge(key, observe(key.task(), namespace))


def run_checks(keys: list[Key], namespace: Mapping[str, Any]) -> dict[str, Report]:
    """Some exercises of one lesson, as grading scores them: a wrong helper costs only once."""
    return _settled({key.name: key for key in keys}, {}, namespace)


def check_with_helpers(
    key_of: Callable[[str], Key], name: str, namespace: Mapping[str, Any]
) -> Report:
    """One exercise, with the same outcome as `run_checks`. Its helpers are checked only at need."""
    key = key_of(name)
    report = run_check(key, namespace)
    helpers = {used: key_of(used) for used in report.uses if report.share < 1}
    return _settled(helpers | {name: key}, {name: report}, namespace)[name]


def _settled(
    keys: dict[str, Key], known: dict[str, Report], namespace: Mapping[str, Any]
) -> dict[str, Report]:
    reports = {name: known.get(name) or run_check(key, namespace) for name, key in keys.items()}
    tasks = carry.second_tasks(keys, reports)
    return carry.settle(keys, reports, {name: observe(t, namespace) for name, t in tasks.items()})


def check(exercise: str | Callable[..., Any] = "") -> Report:
    """Tries your answer to an exercise on the visible cases, and says what is wrong with it."""
    names = _callers_names()
    name = _exercise_name(exercise, names, "check")
    if callable(exercise):
        names = getattr(inspect.unwrap(exercise), "__globals__", names) | {name: exercise}
    report = check_with_helpers(visible_key, name, names)
    if refused := refusal(name, names):
        older = ["This result is for the version before it.", *report.messages]
        report.messages = [refused, *older] if report.attempted else [refused]
    if os.environ.get("NBGRADER_EXECUTION") == "validate" and report.score < report.max_score:
        # Validate shows what a cell wrote here. Failing that, it calls any score "partial credit".
        print(report.text(), file=sys.stderr)
    _show_in_any_case(report)
    return report


def hint(exercise: str | Callable[..., Any] = "", stage: int = 1) -> None:
    """Shows a hint. Each stage gives away more than the one before it."""
    try:
        name = _exercise_name(exercise, _callers_names(), "hint")
    except UnknownName as error:
        return display.note("Which exercise?", str(error))
    if not (hints := visible_key(name).hints):
        return display.note("No hints", f"`{name}` has none.")
    stage = min(max(int(stage) if str(stage).isdecimal() else 1, 1), len(hints))
    more = [f'For more, run `hint("{name}", {stage + 1})`.'] if stage < len(hints) else []
    if not more and "solution" in _callers_names() and solutions_allowed():
        more = [f'If it still beats you, `solution("{name}")` shows a model answer.']
    display.note(f"Hint {stage} of {len(hints)}", hints[stage - 1], *more)


def ready(*exercises: str) -> bool:
    """Whether the answers that an experiment uses pass their checks. If not, it says so."""
    names = _callers_names()
    obstacles = {name: obstacle(name, names) for name in exercises}
    own = [name for name, found in obstacles.items() if found is None]
    reasons = [found for found in obstacles.values() if found]
    if waiting := [name for name in own if run_check(visible_key(name), names).state != RIGHT]:
        which = ", ".join(f"`{name}`" for name in waiting)
        reasons.insert(
            0, f"It is waiting for {which}. Read on, and run it again when the check passes."
        )
    if reasons:
        display.note("This cell runs on your own code.", *reasons)
        return False
    names |= {name: tidied(visible_key(name), names[name]) for name in own}
    if SOLVERS.intersection(exercises):
        let_cells_wait()
    return True


def score_card(lesson: str | int = "") -> None:
    """Checks every exercise of a lesson, and shows the points side by side."""
    names = _callers_names()
    try:
        keys = visible_keys(_lesson_name(str(lesson), names))
    except UnknownName as error:
        return display.note("Which lesson?", str(error))
    reports = sorted(run_checks(keys, names).values(), key=lambda report: report.challenge)
    score, maximum = sum(r.score for r in reports), sum(r.max_score for r in reports)
    display.note(
        f"{score:g} of {maximum:g} autograded points",
        *map(_card_line, reports),
        *filter(None, (refusal(report.name, names) for report in reports)),
        "Grading also tries cases that you cannot see here, and a person marks written answers.",
        tone=display.GOOD if score == maximum > 0 else display.NEUTRAL,
    )


def _card_line(report: Report) -> str:
    line = f"{MARKS[report.state]} {'Challenge, ' * report.challenge}{report.headline}"
    if not report.waits_for:
        return line
    helpers = listed([f"`{name}`" for name in report.waits_for])
    if report.undecided:
        return f"{line} Put {helpers} right first: this one may be right already."
    return f"{line} It calls {helpers}, whose fault is not counted again here."


def _exercise_name(exercise: Any, names: Mapping[str, Any], command: str) -> str:
    known, typed = exercise_names(), files.typed_name(exercise)
    if typed in known:
        return typed
    lesson = files.lesson_of(files.originals(), files.last_save(names), names)
    here = [name for name in (files.answer_cells(lesson) if lesson else names) if name in known]
    here = here or known
    close = [name for name in here if typed.lower() in name] if typed else []
    choices = (close or get_close_matches(typed, here) or here)[:12]
    calls = ", ".join(f'`{command}("{name}")`' for name in choices)
    problem = "An exercise goes by its function's name."
    if typed.isidentifier():
        problem = f"There is no exercise `{typed}`."
    raise UnknownName(f"{problem} Choose from {calls}.")


def _lesson_name(typed: str, names: Mapping[str, Any]) -> str:
    """Takes a lesson's name, its number, or nothing if the notebook's answers tell."""
    lessons, typed = lesson_names(), typed.strip().removesuffix(".ipynb")
    if typed in lessons:
        return typed
    if typed:
        fits = lessons_meant(typed, lessons)
    else:
        fits = [name for name in lessons if all(key.name in names for key in visible_keys(name))]
    if len(fits) == 1:
        return fits[0]
    calls = ", ".join(f'`score_card("{name}")`' for name in lessons)
    raise UnknownName(f"{f'There is no lesson `{typed}`. ' * bool(typed)}Choose from {calls}.")


_unshown: list[Report] = []


def _show_in_any_case(report: Report) -> None:
    """Jupyter shows only a cell's last value, and a check may stand anywhere in a cell."""
    if (shell := running_shell()) is None:
        return
    if _show_the_unshown not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _show_the_unshown)
    _show_the_unshown(None)
    _unshown.append(report)


def _show_the_unshown(outcome: Any) -> None:
    # In an instructor's copy the cell ends with the hidden check, which says it all again.
    last = getattr(outcome, "result", None)
    while _unshown:
        report = _unshown.pop()
        if not report.shown and not (isinstance(last, Report) and last.name == report.name):
            display.publish({"text/html": report.html(), "text/plain": report.text()})


def _callers_names() -> dict[str, Any]:
    names = sys._getframe(2).f_globals
    put_back(names)
    return names
