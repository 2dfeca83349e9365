"""The students in the gradebook: saving who they are, and finding the one that a user means."""

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import Gradebook, open_gradebook
from autograder.gradebook.names import words


def lms_user_ids(course: Course) -> dict[str, str]:
    with open_gradebook(course) as db:
        return dict(db.execute("SELECT id, coalesce(lms_user_id, '') FROM student"))


def student_names(db: Gradebook) -> dict[str, str]:
    rows = db.execute("SELECT id, first_name, last_name FROM student")
    return {student: " ".join(filter(None, name)) for student, *name in rows}


def save_students(course: Course, people: list[tuple[str, str, str, str]]) -> None:
    """Adds what the gradebook lacks. Names that an instructor has entered stay."""
    rows = [
        (student, *(part or None for part in (*name.rpartition(" ")[::2], email, user_id)))
        for student, name, email, user_id in people
    ]
    with open_gradebook(course) as db:
        db.executemany(
            """INSERT INTO student (id, first_name, last_name, email, lms_user_id)
            VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id) DO UPDATE SET
            first_name = iif(last_name IS NULL, coalesce(first_name, ?2), first_name),
            last_name = coalesce(last_name, ?3), email = coalesce(email, ?4),
            lms_user_id = coalesce(lms_user_id, ?5)""",
            rows,
        )


def find_student(course: Course, typed: str) -> str:
    """The student with this id, LMS id, email address or full name."""
    with open_gradebook(course) as db:
        rows = db.execute("SELECT id, first_name, last_name, email, lms_user_id FROM student")
        known = {student: [text or "" for text in rest] for student, *rest in rows}
    for folder in course.submitted.glob("*/"):
        known.setdefault(folder.name, [""] * 4)
    if typed in known:
        return typed
    parts = words(typed)
    # Canvas gives only `doejane`, so each place where the surname could start is tried.
    spellings = {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}
    found = [
        student
        for student, (first, last, *ids) in known.items()
        if spellings & {"".join(words(text)) for text in (student, first + " " + last, *ids)}
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"{typed!r} could be {' or '.join(found)}. Give one of these ids.")
    raise CourseError(
        f"There is no student {typed!r}. Give the name of their folder in submitted/. "
        "If they have handed in nothing yet, do this after collecting their work."
    )
