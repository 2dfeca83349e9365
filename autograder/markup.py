"""The one Markdown renderer. Its HTML holds no script, and needs neither script nor network.

Who wrote a text decides what it may hold:

    by        links          pictures      typed HTML           headings
    student   shown as text  pasted ones   shown as text        bold
    marker    work           pasted ones   shown as text        bold
    author    work           any           kept, less scripts   kept
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from html import unescape
from itertools import pairwise
from typing import Any, Literal
from urllib.parse import unquote
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

Writer = Literal["student", "marker", "author"]

LONGEST_TEXT = 30_000
LONGEST_FORMULA = 2_000
CUT = "\n[Cut short here. The rest is in the submitted file.]"
PROSE_TAGS = "p br em strong s code pre ul ol li blockquote hr table thead tbody tr th td div span"
MATH_TAGS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom"
)
MATH_ATTRIBUTES = (
    "display displaystyle mathvariant stretchy fence form accent linethickness columnalign "
    "lspace rspace minsize maxsize symmetric"
)
# A macro can grow without bound as it is expanded.
MACRO = re.compile(r"\\(?:re)?new|\\def|\\Declare")
# The forms that Jupyter takes. It finds them before Markdown can see a list or emphasis in them.
FORMULA = re.compile(
    r"(?P<code>```.*?```|`[^`\n]*`|\\\$)|\$\$(?P<display>[^`]{1,2000}?)\$\$"
    r"|\$(?P<inline>(?:(?!\n\n)[^$`]){1,500})\$|\\{1,2}\((?P<round>[^`]{1,500}?)\\{1,2}\)"
    r"|\\{1,2}\[(?P<square>[^`]{1,2000}?)\\{1,2}\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}[^`]{1,2000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
PRODUCT = re.compile(r"(?<=[0-9A-Za-zΑ-ω)\]|²])\*{1,2}(?=[0-9A-Za-zΑ-ω(\[|])")
CLOSERS = {*")]}⟩⌋⌉|‖′!%…⋯∞"}
PICTURE_STARTS = {"image/png": "iVBORw0KGgo", "image/jpeg": "/9j/", "image/gif": "R0lGOD"}
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")
PASTED = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=]+)")
ATTACHED = "attachment:"


def markdown(
    text: str, by: Writer = "student", attachments: Mapping[str, Any] | None = None
) -> Markup:
    """Markdown as HTML, with its mathematics as MathML. `attachments` are a notebook cell's."""
    if attachments or len(text) > LONGEST_TEXT:
        return _rendered(text, by, attachments)
    return _remembered(text, by)


def with_code(text: str) -> Markup:
    """Plain text in which backticks mark code. A `*` in a diagnosis is a product, not emphasis."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(_cut(text)))))


def clean_html(html: str) -> Markup:
    """An author's HTML, less its scripts and style sheets."""
    return Markup(_cleaner("author").clean(html))


def raster(bundle: Any) -> tuple[str, str] | None:
    """The type and base64 of the picture in a notebook's MIME bundle, if it is one."""
    for kind, start in PICTURE_STARTS.items():
        saved = bundle.get(kind, "") if isinstance(bundle, dict) else ""
        data = "".join(map(str, saved if isinstance(saved, list) else [saved])).replace("\n", "")
        if data.startswith(start) and BASE64.fullmatch(data):
            return kind, data
    return None


def lift_pictures(
    text: str, attachments: Mapping[str, Any] | None = None
) -> tuple[str, dict[str, dict[str, str]]]:
    """The text and its attachments, with every picture attached under the digest of its content.

    The text is then short, and differs from another wherever their pictures do.
    """
    lifted = {}

    def lift(bundle: Any, otherwise: str) -> str:
        if (picture := raster(bundle)) is None:
            return otherwise
        name = hashlib.sha256(picture[1].encode()).hexdigest()[:16]
        lifted[name] = dict([picture])
        return ATTACHED + name

    @cache
    def attached(name: str) -> str:
        return lift((attachments or {}).get(unquote(name)), ATTACHED + name)

    text = re.sub(rf"{ATTACHED}([^)\"'>\n]*[^)\"'>\s])", lambda match: attached(match[1]), text)
    return PASTED.sub(lambda match: lift({match[1]: match[2]}, "pasted"), text), lifted


@lru_cache(maxsize=512)
def _remembered(text: str, by: Writer) -> Markup:
    return _rendered(text, by, None)


def _rendered(text: str, by: Writer, attachments: Mapping[str, Any] | None) -> Markup:
    text, bundles = lift_pictures(text, attachments)
    pictures = {
        ATTACHED + name: f"data:{kind};base64,{data}"
        for name, bundle in bundles.items()
        for kind, data in bundle.items()
    }
    source = FORMULA.sub(_on_one_line, text if by == "author" else _cut(text))
    html = _parser(by).render(source, {"pictures": pictures})
    if by == "author":
        html = re.sub(rf"{ATTACHED}\w+", lambda match: pictures.get(match[0], ""), html)
    else:
        # The page has its own outline, so a heading in an answer is only bold.
        html = re.sub(r"</h\d>", "</strong></p>", re.sub(r"<h\d>", "<p><strong>", html))
        # Those that are left were placed with HTML, which is shown as text.
        html += "".join(f'<p><img alt="A picture" src="{p}"></p>' for p in pictures.values())
    return Markup(_cleaner(by).clean(html.encode(errors="replace").decode()))


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + CUT


def _on_one_line(match: re.Match[str]) -> str:
    if match["code"]:
        return match[0]
    tex = match[match.lastgroup or 0]
    start = match.string.rfind("\n", 0, match.start()) + 1
    line = match.string[start : start + 8].lstrip()
    if line.startswith(">"):
        tex = re.sub(r"\n *>", " ", tex)
    elif line.startswith("|"):
        tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
    fence = "$" if match["inline"] or match["round"] else "$$"
    return f"{fence}{' '.join(tex.split())}{fence}" if tex.strip() else match[0]


@lru_cache(maxsize=4096)
def _formula(tex: str, display: bool) -> str:
    """Pointing at the result shows what was typed."""
    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > LONGEST_FORMULA or MACRO.search(tex):
        return as_typed
    # In TeX a bare percent sign begins a comment, and the marker would never see the rest.
    source = re.sub(r"(?<!\\)%", r"\\%", re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", tex))
    try:
        math = convert_to_element(source, display="block" if display else "inline")
    except Exception:  # The converter has a dozen errors of its own, with no common base.
        return as_typed
    for element in math.iter():
        element.text = element.text and unescape(element.text)
    for element in math.iter():
        if element.get("minsize"):
            # The converter leaves the delimiter after `\Big` as it was typed.
            symbol = convert_symbol(element.text or "")
            element.text = chr(int(symbol, 16)) if symbol else element.text
            element.attrib.update(stretchy="true", symmetric="true", lspace="0", rspace="0")
        elif element.text in ("|", "‖") and "stretchy" not in element.attrib:
            element.set("stretchy", "false")  # Without `\left`, TeX keeps a bar small.
        elif element.tag == "msup" and element[-1].text in ("′", "″", "‴"):
            # A prime is small and raised already. As a superscript it would be a speck.
            element.tag = "mrow"
            element[-1].tag = "mi"
    for script in math.findall(".//mo[@minsize]/.."):
        if script.tag in ("msup", "msub", "msubsup"):
            # Chromium stretches a delimiter only within a row.
            base, script[0] = script[0], ElementTree.Element("mrow")
            script[0].append(base)
    for row in list(math.iter("mrow")):
        _space_as_tex(row)
    return f'<span title="{escape(tex)}">{ElementTree.tostring(math, encoding="unicode")}</span>'


def _space_as_tex(row: ElementTree.Element) -> None:
    """Browsers would space the sign in `b = -1` as a subtraction, and run `ln 2` together."""
    parts = [part for part in row if part.tag != "mspace" and part.text != "\xa0"]
    for before, part in pairwise(parts):
        if part.text in ("−", "+", "±") and before.tag == "mo" and before.text not in CLOSERS:
            part.set("form", "prefix")
        if any(map(_is_function, (before, part))) and all(
            one.tag != "mo" or _is_function(one) or (one is before and one.text in CLOSERS)
            for one in (before, part)
        ):
            row.insert(list(row).index(part), ElementTree.Element("mspace", width="0.17em"))
    for part in parts:
        if _is_function(part) or part.text in ("|", "‖", "/", "∞"):
            (part[0] if len(part) else part).attrib.update(lspace="0", rspace="0")


def _is_function(part: ElementTree.Element) -> bool:
    name = part[0] if part.tag in ("msub", "msup", "munder") and len(part) else part
    return name.tag in ("mi", "mo") and len(name.text or "") > 1 and str(name.text).isalpha()


def _picture(_: Any, tokens: Sequence[Token], place: int, __: Any, env: dict[str, Any]) -> str:
    """Each is shown once, so that a short text cannot make a huge page."""
    token = tokens[place]
    address = str(token.attrs["src"])
    if data := env["pictures"].pop(address, None):
        return f'<img alt="{escape(token.content)}" src="{data}">'
    return f"[A picture that is not shown: {escape(token.content or address)}]"


def _address(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
    opening = next(tokens[i] for i in range(place, -1, -1) if tokens[i].type == "link_open")
    return "" if opening.markup == "autolink" else f" ({escape(opening.attrs['href'])})"


def _product(state: StateInline, silent: bool) -> bool:
    """Markdown would take the stars of `2*reg*W` for emphasis, and show `2regW`."""
    stars = PRODUCT.match(state.src, state.pos, state.posMax)
    if stars:
        state.pending += "" if silent else stars[0]
        state.pos = stars.end()
    return bool(stars)


@cache
def _parser(by: Writer) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": by == "author"}).use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, options: _formula(tex, options["display_mode"]),
    )
    # Every formula is on one line by now, and this rule would drop the words that follow one.
    parser.disable("math_block")
    parser.add_render_rule(
        "math_inline_double", lambda _, tokens, place, *__: _formula(tokens[place].content, True)
    )
    if by != "author":
        parser.disable("reference")  # `[1]: see above` would vanish.
        parser.inline.ruler.before("emphasis", "product", _product)
        parser.add_render_rule("image", _picture)
    if by == "student":
        parser.add_render_rule("link_open", lambda *_: "")
        parser.add_render_rule("link_close", _address)
    return parser


@cache
def _cleaner(by: Writer) -> nh3.Cleaner:
    tags = {*PROSE_TAGS.split(), *MATH_TAGS.split(), "img"}
    attributes = {"*": {*MATH_ATTRIBUTES.split()}, "ol": {"start"}, "mspace": {"width"}}
    attributes |= {"span": {"title"}, "img": {"alt", "src"}, "a": {"href"}}
    if by == "marker":
        tags.add("a")
    elif by == "author":
        tags |= nh3.ALLOWED_TAGS
        attributes["*"] |= {"class", "id", "style", "width", "height", "colspan", "rowspan", "open"}
    return nh3.Cleaner(
        tags=tags,
        attributes=attributes,
        url_schemes={"http", "https", "mailto", "data"},
        attribute_filter=lambda _, name, value: (
            None if name == "href" and value.lower().startswith("data:") else value
        ),
    )
