"""Lessons as an instructor might write them, with none of the course's names or tags."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.markup import markdown
from autograder.publishing.site.pages import Page
from autograder.publishing.site.spoilers import readable
from tests.grading.test_inert import png


def prose(text, **label):
    return {"cell_type": "markdown", "source": text, "metadata": {"nbgrader": label}}


def code(text, *outputs, **label):
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": out} if isinstance(out, str) else out
        for out in outputs
    ]
    return prose(text, **label) | {"cell_type": "code", "outputs": outputs}


def answer(text, *outputs, name="task"):
    return code(text.replace("«", "### BEGIN\n").replace("»", "\n### END"), *outputs) | {
        "metadata": {"nbgrader": {"solution": True, "grade_id": name}}
    }


def shown(**data):
    bundle = {kind.replace("_", "/"): value for kind, value in data.items()}
    return {"output_type": "display_data", "data": bundle, "metadata": {}}


def page_of(*cells, challenges=(), own=None):
    release = [
        cell | {"source": re.sub("(?s)### BEGIN.*END", "", cell["source"])} for cell in cells
    ]
    page = Page("lessons", ["01_first"], own or {})
    return page.render(readable(cells, release, set(challenges)))


def fate(soup):
    """What became of the word SPOILER."""
    if "SPOILER" not in str(soup):
        return "absent"
    for fold in soup.select("details:not([open])"):
        fold.decompose()
    return "shown" if "SPOILER" in str(soup) else "folded"


DOUBLE = answer("def double(x):\n    «return x + x  # SPOILER»")
CULPRITS = answer("def culprits():\n    «return 'B'»")
ERROR = {"output_type": "error", "ename": "E", "evalue": "SPOILER", "traceback": ["SPOILER"]}


@pytest.mark.parametrize(
    "cells",
    [
        [DOUBLE],
        [answer("«best = 3»\nprint(best)", "SPOILER")],
        [answer("«best = 3»"), code("print(best)", "SPOILER")],
        [CULPRITS, code("found = culprits()"), prose("## Next"), code("print(found)", "SPOILER")],
        [DOUBLE, code("print(getsource(double))", "def double(x):\n    return x + x  # SPOILER")],
        [DOUBLE, code("double(None)", ERROR)],
        [DOUBLE, code("double(1)", {"output_type": "stream", "name": "stderr", "text": "SPOILER"})],
        [DOUBLE, code('hint("double")', "SPOILER"), code('x = 1\nsolution("double")', "SPOILER")],
        [code("assert double(1)\n### BEGIN\nprint(double(7))\n### END", "SPOILER")],
        [prose("SPOILER", solution=True)],
        [code("def double(x):\n    return SPOILER", grade_id="given_double")],
        [DOUBLE, code("print(hard(2))", "SPOILER")],
    ],
)
def test_what_could_be_an_answer_is_left_out(cells):
    assert fate(page_of(*cells, challenges=["hard"])) == "absent"


ASKING = [
    "### Predict before you run\n\nWhich is larger?",
    "## Your prediction\n\nWhich is larger?",
    "Which is larger? Guess, and then look.",
    "**Predict:** which is larger?",
    "What do you think the next cell prints?",
    "Write down which is larger before running the cell.",
]
GUESS = answer("«guess = 3»")


@pytest.mark.parametrize("question", ASKING)
@pytest.mark.parametrize(
    "cells",
    [
        [code("run()", "SPOILER")],
        [code("setup()"), code("run()", "1"), code("more()", shown(text_plain="SPOILER"))],
        [code("run()", "1"), prose("It is SPOILER.\n\nWhat do you expect next?")],
        [prose("", solution=True), prose("## The result\n\nSPOILER"), code("run()", "SPOILER")],
        [GUESS, prose("It is SPOILER.")],
        [
            GUESS,
            prose("## Later"),
            DOUBLE,
            code("print(guess, run())", "SPOILER"),
            prose("SPOILER"),
        ],
    ],
)
def test_an_outcome_is_folded_and_its_question_is_not(question, cells):
    soup = page_of(prose(question), *cells)
    assert fate(soup) == "folded"
    assert re.search("larger|prints", soup.get_text())


@pytest.mark.parametrize(
    "cells",
    [
        [DOUBLE, code("print(double(2))", "SPOILER")],
        [prose("We predict the class with the highest score."), code("run()", "SPOILER")],
        [prose(ASKING[0]), code("run()", "1"), prose("So.\n\n## Next\n\nSPOILER")],
        [prose(ASKING[0]), code("run()", "1"), prose("So."), code("more()", "SPOILER")],
        [prose("**Before you drag it,** decide."), code("play_it()", "SPOILER"), prose("So.")],
        [answer("«best = 3»"), code("best = 5"), code("print(best)", "SPOILER")],
    ],
)
def test_the_rest_is_shown(cells):
    assert fate(page_of(*cells)) == "shown"


def test_nothing_is_loaded_from_elsewhere_and_own_pictures_are_kept():
    far = "https://example.org/a.png"
    soup = page_of(
        prose(f'![far]({far}) ![own](./img/a%20b.svg) <b style="background: url({far})">b</b>'),
        prose(f"[back](../01_first/01_first.ipynb#The-loss) <iframe src={far}></iframe>"),
        code("table", shown(text_html=f"<script src={far}></script><td>7</td><img src={far}>")),
        code("draw()", shown(image_png=png(), text_plain="<Figure size 640x480>")),
        own={"img/a b.svg": b"<svg/>"},
    )
    assert [tag["alt"] for tag in soup.select("[src]")] == [
        "own",
        "The figure that the code draws.",
    ]
    assert all(tag["src"].startswith("../figures/") for tag in soup.select("[src]"))
    assert not soup.select("[style], script, iframe")
    assert soup.find("a", string="back")["href"] == "01_first.html#the-loss"


def test_a_comma_stays_with_its_formula():
    assert page_of(prose("So $x$, then.")).select_one(".end").get_text() == "x,"


@given(st.lists(st.sampled_from([*"x=+-(),", r"\qquad ", r"\le ", "y^2", r"\frac12"]), min_size=1))
def test_cutting_a_formula_keeps_all_of_it_in_order(pieces):
    text = "So $${0}$$ and ${0} 1$, then.".format("".join(pieces))
    whole = BeautifulSoup(markdown(text, "author"), "html.parser").get_text()
    assert page_of(prose(text)).get_text() == whole
