"""Replaces the TeX in a piece of HTML with MathML, which needs neither script nor network."""

import html
import re
from functools import lru_cache

from bs4 import BeautifulSoup, NavigableString

from autograder.grading.sanitiser import MATHEMATICS
from autograder.markup import markdown

AS_TYPED = ["code", "pre", "script", "style"]
# In TeX the rest of the line would be a comment, and the marker would never see it.
BARE_PERCENT = re.compile(r"(?<!\\)%")


@lru_cache(maxsize=256)
def typeset(fragment: str) -> tuple[str, int]:
    """The HTML with its formulas drawn, and how many there were."""
    soup = BeautifulSoup(fragment, "html.parser")
    count = 0
    for text in soup.find_all(string=MATHEMATICS):
        if type(text) is not NavigableString or text.find_parent(AS_TYPED):
            continue
        pieces, done = [], 0
        for match in MATHEMATICS.finditer(text):
            pieces += [html.escape(text[done : match.start()]), _formula(match[0])]
            done = match.end()
            count += 1
        text.replace_with(BeautifulSoup("".join(pieces) + html.escape(text[done:]), "html.parser"))
    return (str(soup) if count else fragment), count


def _formula(tex: str) -> str:
    """One formula, with its delimiters. Pointing at the result shows what was typed."""
    drawn = markdown(" ".join(BARE_PERCENT.sub(r"\\%", tex).split()))
    found = re.findall(r"<math\b.*?</math>", drawn, re.DOTALL)
    if len(found) != 1:
        return html.escape(tex)
    return f'<span title="{html.escape(tex)}">{found[0]}</span>'
