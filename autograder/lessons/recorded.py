"""What `build` records in a lesson's folder of keys. All of it goes to students."""

from autograder.lessons.folder import LessonFolder
from autograder.lessons.packages import explained
from autograder.lessons.practice.recording import recorded_problems
from autograder.lessons.record import record
from autograder.lessons.spec import Exercise
from autograder.lessons.stored_keys import same_key, stored_key
from autograder.lessons.usable import dropped_questions
from course_lib.checking.finding import DROPPED_QUESTIONS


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
    path = lesson.key_folder / f"{exercise.name}.json"
    with explained(lesson.course, f"`{exercise.name}`"):
        key, stored = record(lesson, exercise), stored_key(path)
        return path.read_text(encoding="utf-8") if stored and same_key(stored, key) else key.dumps()
