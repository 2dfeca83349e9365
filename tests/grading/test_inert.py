import base64
import io

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html
from PIL import Image

from autograder.grading.sanitiser import Sanitiser
from autograder.markup import markdown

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


def png(size=2):
    file = io.BytesIO()
    Image.new("RGB", (size, size)).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def as_formgrader_shows(source, attachments=None):
    return BeautifulSoup(markdown2html(Sanitiser().markdown(source, attachments)), "html.parser")


@given(st.lists(st.sampled_from([*ACTIVE, "\n", "\n\n", "```", "`", "$", "$$", "</div>", "> "])))
def test_no_renderer_finds_more_in_the_markers_copy(pieces):
    source = "".join(pieces)
    expected = BeautifulSoup(f"<div>{markdown(source)}</div>", "html.parser").div
    assert as_formgrader_shows(source).div == expected
    again = BeautifulSoup(markdown(Sanitiser().markdown(source), "author"), "html.parser")
    assert again.div.get_text() == expected.get_text()


def test_pasted_pictures_survive():
    source = f"![a](attachment:a.png) ![b](data:image/png;base64,{png(3)})"
    page = as_formgrader_shows(source, {"a.png": {"image/png": png()}})
    assert [image["src"] for image in page("img")] == [
        f"data:image/png;base64,{png(n)}" for n in (2, 3)
    ]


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
