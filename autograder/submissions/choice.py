"""Picks the one notebook of a submission to grade, or says why a person must."""

from dataclasses import dataclass

from autograder.notebooks.lesson import Lesson
from autograder.notebooks.notebook import UnreadableNotebook, parse_notebook, read_bytes, text
from autograder.notebooks.rebuild import Rebuilt, rebuild
from autograder.submissions.survey import Submission, SubmittedFile

MOST_NOTEBOOKS = 20
MOST_NAMES = 5


@dataclass(frozen=True)
class Choice:
    """With a reason for `review`, any notebook here is only for the marker to look at."""

    rebuilt: Rebuilt | None = None
    notes: tuple[str, ...] = ()
    review: tuple[str, ...] = ()
    instructor_notes: tuple[str, ...] = ()


def choose(lesson: Lesson, submission: Submission) -> Choice:
    own = submission.notebooks
    distinct = list({file.digest: file for file in reversed(own)}.values())
    if len(distinct) > MOST_NOTEBOOKS:
        return Choice(review=(f"There are over {MOST_NOTEBOOKS} notebooks for this lesson.",))
    unknown = [file for file in submission.files if file.digest and not file.lesson]
    readable, damaged = {}, []
    for file in [*distinct, *unknown[:MOST_NOTEBOOKS]]:
        try:
            notebook = parse_notebook(read_bytes(submission.path(file), follow_links=False))
        except UnreadableNotebook as error:
            damaged.append(f"{_names([file])} {error}.")
        else:
            if file.lesson:
                readable[file] = rebuild(lesson, notebook)
    if not readable:
        return Choice(review=tuple(damaged) or (_why_there_is_none(submission),))

    usual = f"{lesson.name}.ipynb"
    best = max(readable, key=lambda file: (len(readable[file].work), file.name == usual))
    rebuilt = readable[best]
    review, advice = [*rebuilt.review], []
    if rivals := [file for file in readable if not readable[file].work <= rebuilt.work]:
        review.append(f"{_names([best, *rivals])} hold different answers.")
        advice.append("Remove all but the one to grade, and grade again.")
    strays = [file for file in submission.files if file.lesson == lesson.name and file not in own]
    if strays and not rebuilt.work:
        review.append(
            f"{_names([best])} has no answers, but the folder `{text(strays[0].folder)}` holds "
            "another notebook of this lesson."
        )
        advice.append("Remove the one that is not meant, and grade again.")
    if damaged:
        review += [*damaged, f"That may be newer than {_names([best])}."]
        advice.append("If the damaged file is not the newer, remove it and grade again.")
    notes = []
    if best.folder != lesson.name:
        place = f"the folder `{text(best.folder)}`" if best.folder else "no lesson's folder"
        notes.append(f"{_names([best])} was in {place}, and was recognised by its content.")
    elif best.name != usual:
        notes.append(f"{_names([best])} was recognised by its content.")
    if not rivals and (copies := [file for file in own if file != best]):
        notes.append(f"{_names([best])} was graded. It has all the work of {_names(copies)}.")
    if others := [file for file in submission.files if file.digest and file not in own]:
        notes.append(f"Not graded for this lesson: {_names(others)}.")
    return Choice(rebuilt, tuple(notes), tuple(review), tuple(advice))


def _why_there_is_none(submission: Submission) -> str:
    for file in submission.files:
        if file.lesson:
            return f"{_names([file])} is a notebook of {file.lesson}, and none is of this lesson."
    if unknown := [file for file in submission.files if file.digest]:
        return f"The lesson cannot be recognised in {_names(unknown)}."
    if submission.files:
        return f"There is no notebook, only {_names(submission.files)}."
    return "There is no notebook to grade."


def _names(files: list[SubmittedFile]) -> str:
    shown = ", ".join(f"`{text(file.name)}`" for file in files[:MOST_NAMES])
    return shown + (f" and {len(files) - MOST_NAMES} more" if len(files) > MOST_NAMES else "")
