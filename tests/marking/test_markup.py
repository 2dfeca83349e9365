import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import Course
from autograder.markup import (
    MATH_ATTRIBUTES,
    MATH_TAGS,
    PROSE_TAGS,
    lift_pictures,
    markdown,
    with_code,
)
from autograder.notebooks.lesson import Lesson
from tests.grading.test_inert import ACTIVE, png

PIECES = [*ACTIVE, *"$`\n{}<>\\|%", "$$", "\\text{", "\\(", "\\)", "> ", "[a](data:text/html,x)"]
LINK = "See [the notes](https://example.org/notes)."


def page(*arguments):
    return BeautifulSoup(markdown(*arguments), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        r"$\sum_i \alpha_i$",
        r"\(\sum_i \alpha_i\)",
        "so\n$$\\sum_i \\alpha_i\n- b$$\nholds",
        "> $$\n> \\alpha_i\n> $$",
        "| a |\n|---|\n| $|\\alpha|$ |",
        r"$$\begin{aligned} w &= \sum_i \alpha_i \\ b &= 0 \end{aligned}$$",
        "so \\begin{align}\nw &= \\sum_i \\alpha_i\n\\end{align}",
    ],
)
def test_mathematics_becomes_mathml(text):
    shown = page(text)
    assert shown.find("mi", string="α") and not {*"\\$>"} & {*shown.text}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("$50% + x$", "50%+x"),
        ("`$x$`", "$x$"),
        (r"\(a < b\)", "a<b"),
        ("$$a\n\n+ b$$ (1) and so", "a+b (1) and so"),
        ("$x^$", "x^"),
        (r"$\def\a{\a\a}\a$", r"\def\a{\a\a}\a"),
        ("[1]: above", "[1]: above"),
        ("a <b and c> d", "a <b and c> d"),
        (LINK, "See the notes (https://example.org/notes)."),
    ],
)
def test_nothing_that_a_student_typed_is_hidden(typed, shown):
    assert page(typed).text.strip() == shown


def test_signs_and_functions_are_spaced_as_in_tex():
    shown = page(r"$(-1,\ -2) - |x| - \ln 2 = +\max(0, y)$")
    signs = [sign.get("form") for sign in shown("mo", string=["−", "+"])]
    assert signs == ["prefix", "prefix", None, None, "prefix"]
    assert [space.previous_sibling.text for space in shown("mspace")] == ["ln"]


def test_who_wrote_it_decides_on_links_and_html():
    text = f"# Title\n\n{LINK} <kbd>Tab</kbd>"
    found = {by: {tag.name for tag in page(text, by)()} for by in ("student", "marker", "author")}
    assert found == {
        "student": {"p", "strong"},
        "marker": {"p", "strong", "a"},
        "author": {"p", "h1", "a", "kbd"},
    }


@pytest.mark.parametrize("by", ["student", "marker", "author"])
@pytest.mark.parametrize(
    "text",
    [
        "![a](attachment:a%20b.png)",
        '<img src="attachment:a b.png">',
        "![](data:image/png;base64,{})",
    ],
)
def test_a_pasted_picture_is_shown(text, by):
    shown = page(text.format(png()), by, {"a b.png": {"image/png": png()}})
    assert [image["src"] for image in shown("img")] == [f"data:image/png;base64,{png()}"]


def test_texts_differ_where_their_pictures_do():
    text = "![image.png](attachment:image.png)"
    one, two = (lift_pictures(text, {"image.png": {"image/png": png(n)}})[0] for n in (2, 3))
    assert one != two


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_text_yields_active_markup(text):
    allowed = {*f"{PROSE_TAGS} {MATH_TAGS} {MATH_ATTRIBUTES} start width title".split()}
    for tag in BeautifulSoup(markdown(text) + with_code(text), "html.parser")():
        assert {tag.name, *tag.attrs} <= allowed
    for tag in (*page(text, "marker")(), *page(text, "author")()):
        assert tag.name != "script" and not any(name.startswith("on") for name in tag.attrs)
        assert not tag.get("href", "").startswith(("javascript:", "data:"))


@pytest.mark.thorough
def test_every_formula_of_the_lessons_is_drawn():
    for lesson in Lesson.load_all(Course.bundled()).values():
        for cell in lesson.cells:
            if cell.kind == "markdown":
                assert "\\" not in page(cell.source, "author").text, cell.source


def test_a_big_delimiter_is_its_symbol_at_its_size():
    bars = page(r"$\Big\| x \Big\} \lVert y$").select("mo")
    assert [bar.get_text() for bar in bars] == ["‖", "}", "‖"]
    assert [bar.get("stretchy") for bar in bars] == ["true", "true", "false"]
    assert bars[0]["minsize"] == "1.623em"
    assert page(r"$\Big( x \Big)^2$").select("msup > mrow > mo[minsize]")


def test_a_prime_is_not_raised_twice():
    formula = page("$f''(x) + x^2$")
    assert [power.get_text() for power in formula.select("msup")] == ["x2"]
    assert "f″" in formula.get_text()


@pytest.mark.parametrize("by", ["student", "marker"])
@pytest.mark.parametrize(
    "typed", ["dW = 2*reg*W", "w**2 + b**2", "(1-2*η*reg)*W", "y[i]*(w@x)*|b|*|c|", "2*a and 3*b"]
)
def test_a_typed_product_keeps_its_stars(typed, by):
    shown = page(f"*So* {typed}, **always**.", by)
    assert shown.get_text().strip() == f"So {typed}, always."
    assert (shown.em.get_text(), shown.strong.get_text()) == ("So", "always")
