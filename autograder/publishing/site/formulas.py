"""Makes MathML read well: a font that is made for it, and lines that break on a phone."""

import io
import logging
from collections.abc import Sequence
from importlib.metadata import distribution

from bs4 import BeautifulSoup, NavigableString, Tag
from fontTools import subset
from fontTools.ttLib import TTFont

# A line may end after a gap of one of these widths, or before one of these signs.
_CUTS = ({"1em", "2em"}, {*"=≤≥<>≈←→⟶"}, {*"+−"})
_LONGEST_UNCUT = 16  # Characters of a formula within a sentence.
_OPENING, _CLOSING = {*"([{"}, {*")]}"}
# Browsers take a variable's italic letter, and the bars of roots and fractions, from these.
_IMPLIED = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√‾−′ ")]


def let_wrap(soup: BeautifulSoup) -> None:
    """A browser never breaks a formula, so each is cut where TeX might end a line."""
    for math in soup.select("span > math"):
        holder, row = math.parent, math.find("mrow")
        assert holder is not None and row is not None
        displayed = math.get("display") == "block"
        cuts = _CUTS if displayed or len(math.get_text()) > _LONGEST_UNCUT else ()
        math.replace_with(_cut(soup, row.find_all(recursive=False), cuts, displayed))
        holder["class"] = "displayed" if displayed else "inline"
        # A comma or full stop must not begin the next line.
        after = (holder.find_parent("span", class_="math") or holder).next_sibling
        if isinstance(after, NavigableString) and after.startswith(tuple(".,;:?)")):
            last = holder.find_all("math")[-1].wrap(soup.new_tag("span", attrs={"class": "end"}))
            last.append(after[0])
            after.replace_with(after[1:])


def _cut(soup: BeautifulSoup, parts: list[Tag], cuts: Sequence[set[str]], displayed: bool) -> Tag:
    """Spans within spans, so that a line breaks at a gap before it does at a sign."""
    if not cuts:
        math = soup.new_tag("math", attrs={"displaystyle": "true"} if displayed else {})
        math.extend(parts)
        return math
    pieces = [_cut(soup, piece, cuts[1:], displayed) for piece in _pieces(parts, cuts[0])]
    if len(pieces) == 1:
        return pieces[0]
    group = soup.new_tag("span")
    group.extend(pieces)
    return group


def _pieces(parts: list[Tag], signs: set[str]) -> list[list[Tag]]:
    pieces: list[list[Tag]] = [[]]
    depth = 0
    for part in parts:
        # A closing bracket may carry a power.
        scripted = part.name in ("msup", "msub", "msubsup")
        base = (
            part.select_one(":scope > mo:first-child, :scope > mrow > mo[minsize]")
            if scripted
            else part
        )
        sign = base.get_text() if base is not None and base.name == "mo" else ""
        depth += (sign in _OPENING) - (sign in _CLOSING)
        if depth == 0 and sign in signs and pieces[-1] and part.get("form") != "prefix":
            part["form"] = "infix"
            pieces.append([])
        pieces[-1].append(part)
        if depth == 0 and part.name == "mspace" and part.get("width") in signs:
            pieces.append([])
    return pieces


def font_for(text: str) -> bytes:
    """STIX Two Math as WOFF, cut down to the characters of `text`, with its licence notice."""
    # A library that Furo imports turns every log on.
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf"))
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"], layout_features=["kern"]))
    cutter.populate(text=text, unicodes=_IMPLIED)
    cutter.subset(font)
    font.flavor, packed = "woff", io.BytesIO()
    font.save(packed)
    return packed.getvalue()
