"""`solution`: the model answer and why it works, for those who learn alone.

This module holds no answer. It reads the course's own files, which a handout does not have.
"""

import os
import re
import runpy
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from course_lib import display
from course_lib.checking import lesson_files as files
from course_lib.checking.finding import exercise_names, visible_key
from course_lib.checking.judge import judge
from course_lib.checking.lesson_files import Cell, Document
from course_lib.checking.lost_cells import counterparts
from course_lib.checking.observe import observe

SWITCH = "SVM_COURSE_SOLUTIONS"
_ON = ("", "on", "1", "yes", "true")
_MARKER = re.compile(r"(?m)^.*\b(BEGIN|END) SOLUTION\b.*\n?")
_SCHEME = re.compile(r"(?s)BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME")
_FEEDBACK = re.compile(r"(?mi)^\s*[-*+] +feedback:.*\n?")


def solutions_allowed() -> bool:
    here, is_on = Path.cwd(), os.environ.get(SWITCH, "").strip().lower() in _ON
    # A handout may be run on the installed library, and nbgrader's executor always is.
    in_handout = any(
        (folder / files.HANDOUT_ORIGINALS).is_dir() for folder in (here, *here.parents)
    )
    is_homework = in_handout or "NBGRADER_EXECUTION" in os.environ
    return is_on and not is_homework and files.course_root() is not None


def solution(exercise: Any = "") -> None:
    """After an attempt, shows an exercise's model answer and why it works.

    `solution("question 1")` sets your saved answer to a written question beside its rubric.
    """
    if not solutions_allowed():
        return display.note(
            "Model answers are not given out here.",
            'If you are stuck, `hint("the_function_name")` gives hints, and `check` says what is '
            "wrong. Your instructor can take you further.",
        )
    names, typed = sys._getframe(1).f_globals, files.typed_name(exercise)
    lessons, saved = files.lesson_documents("solutions"), files.last_save(names)
    current = files.lesson_of(lessons, saved, names)
    documents = {path: files.read(path) for path in lessons.values()}
    for path, document in sorted(documents.items(), key=lambda item: item[1] != current):
        for name, cell in files.answer_cells(document).items() if document else ():
            if document and (typed == files.grade_id(cell) or (typed, document) == (name, current)):
                if cell["cell_type"] == "code":
                    return _show_code(path.parent, cell, names)
                return _show_rubric(document, cell, saved)
    known = files.answer_cells(current) if current else {}
    calls = ", ".join(f'`solution("{name}")`' for name in known)
    display.note(
        f"There is no exercise “{typed}” here." if typed else "Which exercise?",
        f"Choose from {calls}." if known else "Save the notebook, or give a function's name.",
    )


def _show_code(folder: Path, cell: Cell, names: Mapping[str, Any]) -> None:
    name = files.grade_id(cell)
    if name not in names:
        return display.note(
            "Run your attempt first.",
            f"`{name}` is not defined yet. A notebook that is opened anew has run none of its "
            "cells. Once you have had a go at it, run its cell, and then this one.",
        )
    if not _is_attempted(name, names):
        return display.note(
            "Have a go first.",
            f"Write an attempt at `{name}` and run its cell. It need not be right: a model answer "
            f'teaches most when you have one of your own to compare. `hint("{name}")` can start '
            "you off.",
        )
    code = _MARKER.sub("", files.source(cell)).rstrip()
    why = explanation(folder, name)
    display.markdown(
        f"**A model answer to `{name}`**",
        f"```python\n{code}\n```",
        f"**Why it works.** {why}" if why else "",
    )


def _is_attempted(name: str, names: Mapping[str, Any]) -> bool:
    if name not in exercise_names():
        return True  # Tested by assertions, so there is no check to ask.
    key = visible_key(name)
    return judge(key, observe(key.task(), names)).attempted


def explanation(folder: Path, name: str) -> str:
    """From the lesson's own folder, or else from the lesson that the exercise was taken from."""
    for home in (folder, *sorted(folder.parent.iterdir())):
        path = home / "explanations.py"
        if path.is_file() and (why := runpy.run_path(str(path)).get("WHY", {}).get(name)):
            return "\n".join(line.strip() for line in why.strip().splitlines())
    return ""


def _show_rubric(lesson: Document, cell: Cell, saved: Document | None) -> None:
    place = lesson["cells"].index(cell)
    index = counterparts(lesson, saved).get(place) if saved else None
    if saved is None or index is None or not files.is_written_in(saved["cells"][index]):
        return display.note(
            "Write your own answer first.",
            "Put it in the cell under the question, save the notebook, and run this again.",
        )
    scheme = _SCHEME.search(files.source(lesson["cells"][place - 1]))
    rubric = _FEEDBACK.sub("", scheme[1]).strip() if scheme else ""
    display.markdown(
        "**Your answer, as last saved**",
        re.sub(r"(?m)^", "> ", files.source(saved["cells"][index]).strip()),
        "**The rubric.** No program judges this. Give yourself a line's points only if you can "
        f"point to where your answer says it.\n\n{rubric}"
        if rubric
        else "",
        f"**A model answer.** {_MARKER.sub('', files.source(cell)).strip()}",
    )
