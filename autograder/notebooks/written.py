"""Finds the written answers: in their cells, beside them, in code cells, or anywhere else."""

import ast
import inspect
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.matching import Match
from autograder.notebooks.notebook import NotebookCell
from autograder.notebooks.settings import TEXT_STUB
from autograder.notebooks.statements import Statement, statements

# Fewer words than this are a label in a code cell, and "see below" in an answer's cell.
SENTENCE_WORDS = 5
COMMENT = re.compile(r"^#+ ?(.*)", re.MULTILINE)
WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Writing:
    """Keys are indices of the lesson's cells."""

    answers: dict[int, NotebookCell]
    extras: dict[int, list[NotebookCell]]  # The student's other cells below one; -1 is the top.
    notes: list[str]


def find_writing(lesson: Lesson, matches: list[Match], absent: frozenset[int]) -> Writing:
    """Text that belongs to no question is shown to the marker of each that seems unanswered."""
    texts, extras, strays, notes = defaultdict(list), defaultdict(list), [], []
    for match in matches:
        cell = match.cell
        in_code_cell = match.place is not None and lesson.cells[match.place].kind == "code"
        if cell.is_untouched or cell.source.strip() in lesson.source_places:
            continue
        if in_code_cell and (match.role is Role.ANSWER or cell.kind != "code"):
            continue
        place = None if in_code_cell else _answered_place(lesson, match)
        words = _own_words(lesson, match, least=1 if place is not None else SENTENCE_WORDS)
        found = replace(cell, kind="markdown", source=words, outputs=[])
        if words and place is not None:
            texts[place].append(found)
            if match.place != place:
                name = lesson.cells[place].grade_id
                notes.append(f"The text in cell {match.number} was taken as the answer `{name}`.")
            continue
        if words:
            strays.append(replace(found, source=f"*Found in cell {match.number}:*\n\n{words}"))
        if not in_code_cell and (words or cell.kind == "code"):
            extras[match.after].append(cell if cell.kind == "code" else found)
    for place, question in enumerate(lesson.cells):
        is_unanswered = sum(len(cell.source.split()) for cell in texts[place]) < SENTENCE_WORDS
        if question.role is Role.WRITTEN and is_unanswered and place not in absent:
            texts[place] += strays
    answers = {place: _joined(cells) for place, cells in texts.items() if cells}
    return Writing(answers, dict(extras), notes)


def _own_words(lesson: Lesson, match: Match, least: int) -> str:
    source = match.cell.source.replace(TEXT_STUB, "")
    if match.cell.kind == "code":
        source = _prose_in_code(lesson, source, least, whole=match.role is Role.WRITTEN)
    lines = source.split("\n")
    own = [line for line in lines if line.strip() not in lesson.line_places]
    if not "".join(own).strip():
        return ""
    return "\n".join(own if match.role is Role.PROSE else lines).strip()


def _prose_in_code(lesson: Lesson, source: str, least: int, whole: bool) -> str:
    """Strings, comments and lines that are not Python. A remark on scratch work is no answer."""
    own = [each for each in statements(source) if each.key not in lesson.statement_places]
    strings = [string for each in own if (string := _string_in(each))]
    code = [each for each in own if not each.error and not _string_in(each)]
    broken = [each.python for each in own if each.error and not each.is_definition]
    if (broken and not any(each.binds for each in code)) or (whole and code):
        found = [source if len(own) == len(statements(source)) else "\n".join(broken)]
    else:
        lines = [m[1] for m in COMMENT.finditer(source) if m[0].strip() not in lesson.line_places]
        comments = "\n".join(lines)
        is_remark = code and len(WORD.findall(comments)) < 3 * SENTENCE_WORDS
        found = strings if is_remark or comments in "".join(strings) else [comments, *strings]
    return "\n\n".join(part for part in found if len(WORD.findall(part)) >= least or whole)


def _string_in(statement: Statement) -> str:
    """The text of a string that stands alone, or is only assigned or printed."""
    if statement.error or statement.is_definition or '"' not in statement.key:
        return ""
    with warnings.catch_warnings(action="ignore"):
        node = ast.parse(statement.python).body[0]
    match getattr(node, "value", None):
        case ast.Call(ast.Name("print" | "Markdown"), [value]) | value:
            if isinstance(value, ast.Constant) and isinstance(value.value, str):
                # As typed, since Python would read TeX's \\nabla as a line break.
                typed = ast.get_source_segment(statement.python, value) or ""
                quoted = re.fullmatch(r"(?s)\w?(\"{3}|'{3}|\"|')(.*)\1", typed)
                is_plain = quoted and quoted[1] not in quoted[2]
                return inspect.cleandoc(quoted[2] if quoted and is_plain else value.value)
    return ""


def _answered_place(lesson: Lesson, match: Match) -> int | None:
    """The written answer that a cell is, or that it stands right beside."""
    for place in (match.after, match.after + 1):
        if 0 <= place < len(lesson.cells) and lesson.cells[place].role is Role.WRITTEN:
            return place
    return None


def _joined(cells: list[NotebookCell]) -> NotebookCell:
    source = "\n\n".join(dict.fromkeys(cell.source for cell in cells))
    attachments = {name: data for cell in cells for name, data in cell.attachments.items()}
    return NotebookCell("markdown", source, attachments=attachments)
