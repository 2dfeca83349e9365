"""What the checks showed when a notebook was saved. It may be stale or forged: it earns nothing."""

import re

from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.matching import Match
from autograder.notebooks.notebook import NotebookCell, mapping, text

# The first line of a check, and a line of the score card. Saved notebooks hold nothing plainer.
HEADLINE = re.compile(r"\b(\w+): (?:(\d+\.?\d*) of (\d+\.?\d*) point|not attempted)")
TAG = re.compile(r"<[^<>]*>")
LONGEST_OUTPUT = 50_000


def saved_shares(lesson: Lesson, matches: list[Match]) -> dict[str, float]:
    """By exercise or test, its share of the points in the output that was made last."""
    shares = {}
    for match in sorted(matches, key=lambda match: match.cell.execution_count):
        cell = match.cell
        if match.role is Role.TEST and match.place is not None and cell.execution_count:
            failed = any(mapping(output).get("output_type") == "error" for output in cell.outputs)
            shares[lesson.cells[match.place].name] = float(not failed)
        elif "check" in cell.source or "score_card" in cell.source:
            for name, score, most in HEADLINE.findall(_shown(cell)):
                shares[name] = float(score) / float(most) if most and float(most) else 0.0
    return shares


def _shown(cell: NotebookCell) -> str:
    parts = []
    for output in map(mapping, cell.outputs):
        data = mapping(output.get("data"))
        shown = text(data.get("text/html") or data.get("text/plain") or output.get("text"))
        parts.append(TAG.sub(" ", shown[:LONGEST_OUTPUT]).replace(" :", ":"))
    return "\n".join(parts)
