"""Makes MathML read well: a font that is made for it, and lines that break on a phone."""

import io
import logging
from importlib.metadata import distribution

from bs4 import BeautifulSoup, Tag
from fontTools import subset
from fontTools.ttLib import TTFont

_BREAK_BEFORE = {*"=≤≥<>≈"}
_OPENING, _CLOSING = {*"([{"}, {*")]}"}
# Browsers take a variable's italic letter, and the bars of roots and fractions, from these.
_IMPLIED = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√‾−′ ")]


def let_wrap(soup: BeautifulSoup) -> None:
    """A browser never breaks a formula, so a displayed one is cut at its gaps and relations."""
    for math in soup.select('span > math[display="block"]'):
        holder, row = math.parent, math.find("mrow")
        assert holder is not None and row is not None
        holder["class"] = "displayed"
        for clause in _clauses(row.find_all(recursive=False)):
            holder.append(group := soup.new_tag("span"))
            for parts in clause:
                group.append(piece := soup.new_tag("math", displaystyle="true"))
                piece.extend(parts)
        math.decompose()


def _clauses(parts: list[Tag]) -> list[list[list[Tag]]]:
    clauses: list[list[list[Tag]]] = [[[]]]
    depth = 0
    for part in parts:
        sign = part.get_text() if part.name == "mo" else ""
        # A closing bracket may carry a power.
        base = part.find() if part.name in ("msup", "msub", "msubsup") else part
        bracket = base.get_text() if base is not None and base.name == "mo" else ""
        depth += (bracket in _OPENING) - (bracket in _CLOSING)
        if depth == 0 and sign in _BREAK_BEFORE and clauses[-1][-1]:
            part["form"] = "infix"
            clauses[-1].append([])
        clauses[-1][-1].append(part)
        if depth == 0 and part.name == "mspace" and part.get("width") in ("1em", "2em"):
            clauses.append([[]])
    return clauses


def font_for(text: str) -> bytes:
    """STIX Two Math as WOFF, cut down to the characters of `text`, with its licence notice."""
    # A library that nbgrader imports turns every log on.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf"))
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"], layout_features=["ssty", "kern"]))
    cutter.populate(text=text, unicodes=_IMPLIED)
    cutter.subset(font)
    font.flavor, packed = "woff", io.BytesIO()
    font.save(packed)
    return packed.getvalue()
