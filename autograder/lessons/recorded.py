"""What `build` records in a lesson's folder of keys. All of it goes to students."""

from itertools import repeat
from typing import Any

import numpy as np

from autograder.lessons.folder import LessonFolder
from autograder.lessons.packages import explained
from autograder.lessons.practice.recording import recorded_problems
from autograder.lessons.record import record
from autograder.lessons.spec import Exercise
from autograder.lessons.usable import dropped_questions
from course_lib.checking import plain
from course_lib.checking.compare import same
from course_lib.checking.finding import DROPPED_QUESTIONS

_ROUNDING = 1e-8


def record_files(lesson: LessonFolder) -> dict[str, str]:
    """By path within the folder. A key is NAME.json, so other JSON belongs in a subfolder."""
    files = {f"{e.name}.json": _key_text(lesson, e) for e in lesson.exercises}
    if dropped := dropped_questions(lesson):
        files[DROPPED_QUESTIONS] = "".join(f"{name}\n" for name in dropped)
    for home in lesson.homes:
        if path := lesson.packages.files(home).get("rules"):
            stem = lesson.rules_module(home).rpartition(".")[2]
            files[f"{stem}.py"] = path.read_text(encoding="utf-8-sig")
    return files | dict(recorded_problems(lesson))


def _key_text(lesson: LessonFolder, exercise: Exercise) -> str:
    with explained(lesson.course, f"`{exercise.name}`"):
        text = record(lesson, exercise).dumps()
    path = lesson.key_folder / f"{exercise.name}.json"
    stored = path.read_text(encoding="utf-8") if path.exists() else "null"
    # Another processor or SciPy rounds differently, which is no reason to rewrite a key.
    precision = max(_ROUNDING, exercise.tolerance / 100)
    return stored if _alike(plain.loads(stored), plain.loads(text), precision) else text


def _alike(old: Any, new: Any, precision: float) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        settings_agree = old.keys() == new.keys() and old.get("tolerance") == new.get("tolerance")
        return settings_agree and all(
            _alike(old[name], new[name], _ROUNDING if name == "inputs" else precision)
            for name in old
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new, repeat(precision)))
    if isinstance(new, np.ndarray | float):
        return same(old, new, precision)
    return type(old) is type(new) and old == new
