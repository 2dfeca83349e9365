"""`restore`: a fresh copy of a cell, in the running notebook.

It writes no file, since the notebook's editor holds newer text than the file does.
"""

import sys
from html import escape
from typing import Any

from course_lib import display
from course_lib.checking import lesson_files as files
from course_lib.checking.lesson_files import Cell, Document
from course_lib.checking.lost_cells import describe, lost, same_edition
from course_lib.checking.waiting import running_shell

_MOST_LISTED = 20
_BY_NAME = (
    'To have any cell as it first was, give its exercise or a few of its words: `restore("...")`.'
)


def restore(which: Any = "") -> None:
    """Gives a fresh copy of a cell: by its exercise's name, by some of its words, or by number.

    With nothing between the brackets, it lists the cells that the saved notebook has lost.
    """
    names = sys._getframe(1).f_globals
    typed, saved, lessons = files.typed_name(which), files.last_save(names), files.originals()
    original = files.lesson_of(lessons, saved, names)
    if typed and not typed.isdecimal():
        # An exercise's name says which lesson is meant.
        for document in filter(None, [original] if original else map(files.read, lessons.values())):
            if typed.isidentifier() or original:
                for name, cell in files.answer_cells(document).items():
                    if typed in (name, files.grade_id(cell)):
                        return _give(cell)
    if original is None:
        advice = 'Save it and try again, or name an exercise, as in `restore("its_function")`.'
        return display.note("It is not clear which lesson this notebook is.", advice)
    if not typed:
        return _list_lost(original, saved)
    cells = original["cells"]
    if typed.isdecimal() and 1 <= int(typed) <= len(cells):
        return _give(cells[int(typed) - 1])
    places = [i for i, cell in enumerate(cells) if typed == files.grade_id(cell)] or [
        i
        for i, cell in enumerate(cells)
        if typed.casefold() in " ".join(files.source(cell).casefold().split())
    ]
    if len(places) == 1:
        return _give(cells[places[0]])
    if places:
        return display.note(f"{len(places)} cells have those words.", *_offers(original, places))
    calls = ", ".join(f'`restore("{name}")`' for name in files.answer_cells(original))
    display.note(f"No cell of this lesson has “{typed}” in it.", f"The answer cells are {calls}.")


def _list_lost(original: Document, saved: Document | None) -> None:
    if saved is None:
        display.note("There is no saved copy of this notebook here to compare.", _BY_NAME)
    elif not same_edition(original, saved):
        title = "This notebook is from another edition of the lesson, so they cannot be compared."
        display.note(title, _BY_NAME.replace("as it first was", "as the lesson has it now"))
    elif places := lost(original, saved):
        title = f"As last saved, this notebook lacks {len(places)} cell{'s' * (len(places) > 1)}."
        display.note(title, *_offers(original, places))
    else:
        advice = "If you have only just lost one, save the notebook and run this again."
        display.note("As last saved, this notebook has all its cells.", advice, _BY_NAME)


def _offers(original: Document, places: list[int]) -> list[str]:
    lines = [f"`restore({i + 1})` gives {describe(original['cells'][i])}." for i in places]
    more = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], *[f"There are {more} more."] * (more > 0)]


def _give(cell: Cell) -> None:
    text, shell = files.source(cell), running_shell()
    if shell:
        shell.set_next_input(text)
    title = f"Here is {describe(cell).replace('`', '')}, as the lesson gives it."
    steps = [
        "It is in a new cell below. If your editor has added none, copy it from here. "
        "Nothing of yours was changed.",
        "Drag it to its place, and delete the `restore` call, or Run All will add it again.",
    ]
    if cell["cell_type"] != "code":
        steps.append("It is text: select the new cell, and press M to make it Markdown.")
    if files.label(cell).get("solution") and cell["cell_type"] != "code":
        steps.append("A written answer belongs directly under its question.")
    elif files.label(cell).get("solution"):
        steps.append(
            "If the exercise's own cell is still there, copy the text into it and delete the new "
            "one. Of two cells that define a function, the one that ran last counts."
        )
    body = [*map(display.paragraph, steps), f"<pre>{escape(text)}</pre>"]
    display.publish(
        {
            "text/html": display.box(title, body, display.NEUTRAL),
            "text/plain": "\n".join([title, *steps, text]),
        }
    )
