"""Finds the keys that apply to the running notebook.

A student's lie in the library: a handout's copy holds one lesson's, and an installed one holds all
that are shipped. Inside a course directory, the keys that `build` put beside the lesson come first.
"""

from functools import lru_cache
from pathlib import Path

from course_lib.checking.key import Key

KEY_FOLDER = Path(__file__).parent / "keys"
# In a lesson's folder of keys: the questions that it had, and that its instructor took out.
DROPPED_QUESTIONS = "dropped.txt"
# Likewise: the by-hand problems of each lesson that it is made of, as LESSON.jsonl.
PROBLEMS = "practice"


def visible_key(name: str) -> Key:
    paths = _paths()
    if name not in paths:
        raise LookupError(f"There is no exercise {name!r}. Choose from {', '.join(sorted(paths))}.")
    return read_key(paths[name])


def visible_keys(lesson: str) -> list[Key]:
    folders = _folders()
    if lesson not in folders:
        raise LookupError(f"There is no lesson {lesson!r}. Choose from {', '.join(folders)}.")
    return sorted(map(read_key, folders[lesson].glob("*.json")), key=lambda key: key.position)


def exercise_names() -> list[str]:
    return sorted(_paths())


def lesson_names() -> list[str]:
    return list(_folders())


def lessons_meant(typed: str, lessons: list[str]) -> list[str]:
    """Those that go by this name, number or slug."""
    return [name for name in lessons if typed.zfill(2) in (name, *name.partition("_")[::2])]


def problem_files() -> dict[str, Path]:
    found = (sorted((folder / PROBLEMS).glob("*.jsonl")) for folder in _folders().values())
    return {path.stem: path for paths in found for path in paths}


def dropped_questions() -> list[str]:
    lists = (folder / DROPPED_QUESTIONS for folder in _folders().values())
    return [name for path in lists if path.is_file() for name in path.read_text("utf-8").split()]


def read_key(path: Path) -> Key:
    return _parse(path.read_text(encoding="utf-8"))


_parse = lru_cache(maxsize=256)(Key.loads)


def _paths() -> dict[str, Path]:
    return {path.stem: path for folder in _folders().values() for path in folder.glob("*.json")}


def _folders() -> dict[str, Path]:
    here = Path.cwd()
    if not (here / "course_lib").is_dir():
        # solutions/L, notebooks/L and autograded/STUDENT/L are all named after the lesson.
        for root in here.parents[:3]:
            if (built := root / "solutions" / here.name / "keys").is_dir():
                _admit_rules(built)
                return {here.name: built}
    return {folder.name: folder for folder in sorted(KEY_FOLDER.glob("*")) if folder.is_dir()}


def _admit_rules(folder: Path) -> None:
    """`build` leaves a copy of a lesson's own rules with the keys that name them."""
    from course_lib.checking import rules

    if str(folder) not in rules.__path__:
        rules.__path__.append(str(folder))
