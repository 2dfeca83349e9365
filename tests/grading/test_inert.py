import base64
import io

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html
from PIL import Image

from autograder.grading.sanitiser import TAGS, Sanitiser

ACTIVE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<svg onload=alert(1)>",
    "[link](javascript:alert(1))",
    "![image](https://example.invalid/a.png)",
    "https://example.invalid",
    r"$\href{javascript:alert(1)}{x}$",
    "$<script>alert(1)</script>$",
]


def png():
    file = io.BytesIO()
    Image.new("RGB", (2, 2)).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def as_formgrader_shows(source, attachments=None):
    return BeautifulSoup(markdown2html(Sanitiser().markdown(source, attachments)), "html.parser")


@given(st.lists(st.sampled_from([*ACTIVE, "\n", "\n\n", "```", "`", "$", "$$", "</div>", "> "])))
def test_markdown_holds_nothing_active(pieces):
    page = as_formgrader_shows("".join(pieces))
    assert all(tag.name in {*TAGS, "div"} and not tag.attrs for tag in page.find_all())
    assert r"\href" not in page.get_text()


@pytest.mark.parametrize(
    "tex", [r"$a_i < b_j * c_k * d$", "$$x\n- y \\\\ z$$", r"\begin{align}a &= \{b\}\end{align}"]
)
def test_tex_and_emphasis_survive(tex):
    page = as_formgrader_shows(f"**So** {tex}")
    assert tex in page.get_text()
    assert page.strong.text == "So"


def test_pasted_pictures_survive():
    source = f"![a](attachment:a.png) ![b](data:image/png;base64,{png()})"
    page = as_formgrader_shows(source, {"a.png": {"image/png": png()}})
    assert [image["src"] for image in page("img")] == [f"data:image/png;base64,{png()}"] * 2


def test_outputs_keep_only_figures_and_capped_text():
    rich = {"text/html": ACTIVE[0], "image/svg+xml": ACTIVE[2], "text/plain": "a table"}
    saved = [
        {"data": rich},
        {"data": {"image/png": png()}, "metadata": {"image/png": {"width": ACTIVE[1]}}},
        {"data": {"image/png": png() + '" onerror="alert(1)'}},
        {"output_type": "stream", "text": "x" * 30_000_000},
        "not an output",
    ]
    printed, figure = Sanitiser().outputs(saved)
    assert printed["text"].startswith("a table") and len(printed["text"]) < 5000
    assert figure == {"output_type": "display_data", "data": {"image/png": png()}, "metadata": {}}
