"""Joins two sets of changes to one original: the instructor's (ours) and a release's (theirs).

Where both changed the same lines, ours win, and the clash is reported.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from nbformat import NotebookNode, from_dict

from autograder.lessons.script import content, grade_id

_ALIKE = 0.5


def merge_text(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """The joined text, and whether any of theirs was left out."""
    lines = base.split("\n")
    own, new = _changes(lines, ours), _changes(lines, theirs)
    new = [change for change in new if change not in own]
    fitting = [change for change in new if not any(_overlap(change, other) for other in own)]
    for start, end, replacement in sorted([*own, *fitting], key=lambda c: c[:2], reverse=True):
        lines[start:end] = replacement
    return "\n".join(lines), len(fitting) < len(new)


def _changes(lines: list[str], text: str) -> list[tuple[int, int, list[str]]]:
    changed = text.split("\n")
    steps = SequenceMatcher(None, lines, changed, autojunk=False).get_opcodes()
    found = []
    for kind, start, end, first, last in steps:
        if kind == "replace" and end - start == last - first:
            found += [(start + n, start + n + 1, [changed[first + n]]) for n in range(end - start)]
        elif kind != "equal":
            found.append((start, end, changed[first:last]))
    return [(start, end, new) for start, end, new in found if lines[start:end] != new]


def _overlap(one: tuple[int, int, Any], other: tuple[int, int, Any]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


@dataclass
class MergedCells:
    cells: list[NotebookNode] = field(default_factory=list)
    clashes: list[NotebookNode] = field(default_factory=list)


def merge_cells(
    base: Sequence[NotebookNode], ours: Sequence[NotebookNode], theirs: Sequence[NotebookNode]
) -> MergedCells:
    """A cell that we removed stays removed, and one that we edited stays, whatever they did."""
    own, new = _by_origin(base, ours, "ours"), _by_origin(base, theirs, "theirs")
    result, merged = MergedCells(), {}
    for key in dict.fromkeys([*own, *new]):
        original = base[key] if isinstance(key, int) else None
        if key in own and key in new:
            merged[key], clash = _merge_cell(original or new[key], own[key], new[key])
            result.clashes += [merged[key]] * clash
        elif original is None:
            merged[key] = deepcopy(own[key] if key in own else new[key])
        elif key in own and content(own[key]) != content(original):
            merged[key] = deepcopy(own[key])
            result.clashes.append(merged[key])
    kept = [key for key in own if isinstance(key, int)]
    leading, following = (new, own) if kept == sorted(kept) else (own, new)
    order, place = [key for key in leading if key in merged], 0
    for key in following:
        if key in merged:
            if key not in order:
                order.insert(place, key)
            place = order.index(key) + 1
    result.cells = [merged[key] for key in order]
    return result


def _by_origin(
    base: Sequence[NotebookNode], cells: Sequence[NotebookNode], side: str
) -> dict[Any, NotebookNode]:
    """Each cell under the index of its original. A new one is under its grade id or its text."""
    origins: dict[int, int] = {}
    pairs = [
        (-likeness, abs(index - origin), index, origin)
        for index, cell in enumerate(cells)
        for origin, original in enumerate(base)
        if (likeness := _likeness(original, cell)) >= _ALIKE
    ]
    for *_, index, origin in sorted(pairs):
        if index not in origins and origin not in origins.values():
            origins[index] = origin
    found: dict[Any, NotebookNode] = {}
    for index, cell in enumerate(cells):
        key = origins.get(index, grade_id(cell) or cell.source)
        found[(side, index) if key in found else key] = cell
    return found


def _likeness(old: NotebookNode, new: NotebookNode) -> float:
    if grade_id(old) or grade_id(new) or old.cell_type != new.cell_type:
        return bool(grade_id(old)) and grade_id(old) == grade_id(new)
    if old.source == new.source:
        return 2
    matcher = SequenceMatcher(None, old.source.split(), new.source.split(), autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio()


def _merge_cell(
    base: NotebookNode, ours: NotebookNode, theirs: NotebookNode
) -> tuple[NotebookNode, bool]:
    cell = deepcopy(ours)
    text, clash = merge_text(base.source, ours.source, theirs.source)
    # Half of a change to code is worse than none.
    if not (clash and cell.cell_type == "code"):
        cell.source = text
    cell.metadata = from_dict(_merge_values(base.metadata, ours.metadata, theirs.metadata))
    return cell, clash


def _merge_values(base: Any, ours: Any, theirs: Any) -> Any:
    if not all(isinstance(value, dict) for value in (base, ours, theirs)):
        return deepcopy(theirs if ours == base else ours)
    merged = {k: _merge_values(base.get(k), ours.get(k), theirs.get(k)) for k in {**ours, **theirs}}
    return {name: value for name, value in merged.items() if value is not None}
