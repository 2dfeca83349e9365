"""Compares a notebook with its lesson as first given, and puts back the cells that it has lost."""

import re
from copy import deepcopy
from difflib import SequenceMatcher
from uuid import uuid4

from course_lib.checking.lesson_files import Cell, Document, grade_id, label, source

_MUCH_ALIKE = 0.6


def same_edition(original: Document, saved: Document) -> bool:
    """A notebook of an earlier release differs in many cells, and has lost none of them."""
    stamps = [each.get("metadata", {}).get("svm_course") for each in (original, saved)]
    ids = {cell.get("id") for cell in original["cells"]}
    known = sum(cell.get("id") in ids for cell in saved["cells"])
    return stamps[0] == stamps[1] or known == len(saved["cells"])


def counterparts(original: Document, saved: Document) -> dict[int, int]:
    """For each of the lesson's cells that is still there, its index in the saved notebook."""
    given, theirs = original["cells"], saved["cells"]
    found: dict[int, int] = {}
    for clue in (grade_id, lambda cell: cell.get("id"), lambda cell: source(cell).strip()):
        taken = set(found.values())
        free: dict[str, list[int]] = {}
        for index, cell in enumerate(theirs):
            if index not in taken and (sign := clue(cell)):
                free.setdefault(str(sign), []).append(index)
        for place, cell in enumerate(given):
            if place not in found and (copies := free.get(str(clue(cell)))):
                found[place] = copies.pop(0)
    # A cell that was typed anew stands where the lesson's was.
    for place, cell in enumerate(given):
        index = found.get(place - 1, len(theirs)) + 1
        is_free = place not in found and index < len(theirs) and index not in found.values()
        if is_free and _stands_for(theirs[index], cell):
            found[place] = index
    return found


def _stands_for(theirs: Cell, given: Cell) -> bool:
    if theirs["cell_type"] != given["cell_type"]:
        return False
    if label(given).get("solution"):
        return given["cell_type"] == "markdown" or _defines(theirs, given)
    typed, lessons = (source(cell).split()[:300] for cell in (theirs, given))
    return SequenceMatcher(None, typed, lessons).ratio() > _MUCH_ALIKE


def lost(original: Document, saved: Document) -> list[int]:
    """The lesson's cells that are gone, emptied or broken. An edit alone is the student's right."""
    found, theirs = counterparts(original, saved), saved["cells"]
    texts = {source(cell).strip() for cell in theirs if cell["cell_type"] == "code"}
    places = []
    for place, cell in enumerate(original["cells"]):
        copy = theirs[found[place]] if place in found else None
        if cell["cell_type"] != "code":
            is_there = copy and (label(cell).get("solution") or source(copy).strip())
        elif label(cell).get("solution") and _function_of(cell):
            is_there = any(_defines(each, cell) for each in theirs)
        elif label(cell).get("locked"):
            line = source(cell).strip()
            is_there = any(line in text for text in texts)
        else:
            is_there = source(cell).strip() in texts or (
                copy and copy["cell_type"] == "code" and source(copy).strip()
            )
        if not is_there and source(cell).strip():
            places.append(place)
    return places


def _function_of(answer: Cell) -> str:
    name = grade_id(answer)
    return name if f"def {name}(" in source(answer) else ""


def _defines(cell: Cell, answer: Cell) -> bool:
    name = re.escape(_function_of(answer))
    pattern = rf"(?m)^(def +{name} *\(|{name} *=)"
    return bool(name) and cell["cell_type"] == "code" and bool(re.search(pattern, source(cell)))


def repaired(original: Document, saved: Document) -> Document:
    """With every lost cell in its place. What stood there stays below it, as raw text."""
    found, result = counterparts(original, saved), deepcopy(saved)
    cells = [[cell] for cell in result["cells"]] + [[]]
    top: list[Cell] = []
    places, latest = set(lost(original, saved)), top
    for place, cell in enumerate(deepcopy(original["cells"])):
        if place in found:
            latest = cells[found[place]]
        if place not in places:
            continue
        if place in found:
            text = source(latest.pop())
            kept = {"cell_type": "raw", "id": uuid4().hex[:8], "metadata": {}, "source": text}
            latest += [cell, *[kept] * bool(text.strip())]
        else:
            latest.append(cell)
    result["cells"] = [cell for group in (top, *cells) for cell in group]
    # A program that saves no ids gives an older format, which allows none.
    if result.get("nbformat_minor", 5) < 5:
        for cell in result["cells"]:
            cell.pop("id", None)
    return result


def describe(cell: Cell) -> str:
    """Words between backticks are code."""
    if label(cell).get("solution"):
        is_code = cell["cell_type"] == "code"
        return f"the exercise `{grade_id(cell)}`" if is_code else "the cell for a written answer"
    line = source(cell).strip().partition("\n")[0].replace("`", "")
    line = line if len(line) <= 60 else f"{line[:60]}…"
    return (
        f"the cell `{line}`" if cell["cell_type"] == "code" else f"the text “{line.lstrip('# ')}”"
    )
