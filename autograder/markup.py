"""Turns untrusted text into HTML that can only be read: no script, link, image or style."""

import re
from functools import lru_cache
from html import unescape
from typing import Any
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_TEXT = 20_000
MAX_FORMULA = 2_000
PROSE_TAGS = "p br em strong s code pre ul ol li blockquote hr table thead tbody tr th td div span"
MATH_TAGS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom"
)
MATH_ATTRIBUTES = "display displaystyle mathvariant stretchy fence form accent linethickness"
# A macro can grow without bound as it is expanded.
MACRO = re.compile(r"\\(?:re)?new|\\def|\\Declare")
BRACKETED = re.compile(r"(```.*?```|`[^`\n]*`)|\\{1,2}([(\[])([^`]{1,500}?)\\{1,2}[)\]]", re.DOTALL)


def _formula(latex: str, display: bool) -> str:
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or MACRO.search(latex):
        return as_typed
    latex = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex)
    try:
        math = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # The converter has a dozen errors of its own, with no common base.
        return as_typed
    for element in math.iter():
        element.text = element.text and unescape(element.text)
    return ElementTree.tostring(math, encoding="unicode")


def _dollars(latex: str, options: dict[str, Any]) -> str:
    return _formula(latex, options["display_mode"])


def _with_dollars(match: re.Match[str]) -> str:
    """Jupyter also takes `\\( \\)` and `\\[ \\]` around mathematics."""
    fence = "$" if match[2] == "(" else "$$"
    return match[1] or f"{fence}{match[3].strip()}{fence}"


_MARKDOWN = (
    MarkdownIt("js-default", {"breaks": False})
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_dollars)
    .use(amsmath_plugin, renderer=lambda latex: _formula(latex, display=True))
)
_CLEANER = nh3.Cleaner(
    tags={*PROSE_TAGS.split(), *MATH_TAGS.split()},
    attributes={"*": set(MATH_ATTRIBUTES.split()), "ol": {"start"}, "mspace": {"width"}},
)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + " [the rest is left out]"


@lru_cache(maxsize=512)
def markdown(text: str) -> Markup:
    """Markdown with its mathematics as MathML, which browsers draw by themselves."""
    html = _MARKDOWN.render(BRACKETED.sub(_with_dollars, _cut(text)))
    # The page has its own outline, so a heading in an answer is only bold.
    html = re.sub(r"</h\d>", "</strong></p>", re.sub(r"<h\d>", "<p><strong>", html))
    return Markup(_CLEANER.clean(html))


def with_code(text: str) -> Markup:
    """Plain text in which backticks mark code. A `*` in a diagnosis is a product, not emphasis."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(_cut(text)))))
