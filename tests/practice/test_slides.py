"""Decks build from their text, with the lessons' figures."""

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from autograder.course import Course
from autograder.errors import CourseError
from autograder.reports.slides import build_deck, deck_texts

SHIPPED = Course.bundled()


def built(tmp_path, text):
    (tmp_path / "deck.md").write_bytes(text.encode())
    return BeautifulSoup(build_deck(SHIPPED, tmp_path / "deck.md"), "html.parser")


@pytest.mark.parametrize("deck", deck_texts(SHIPPED, []), ids=lambda path: path.stem)
def test_a_shipped_deck_has_its_figures_formulas_and_notes(deck):
    page = BeautifulSoup(build_deck(SHIPPED, deck), "html.parser")
    pictures = page.select("img")
    assert len(pictures) == deck.read_text(encoding="utf-8").count("](figure:")
    assert all(p["src"].startswith("data:image/png") and p["alt"] for p in pictures)
    for slide in page.select("article"):
        assert slide.aside.text.strip()
        assert not {"$", "\\"} & set(slide.text)


def test_a_deck_saved_on_windows_has_the_same_slides_steps_and_notes(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "Own.JPG")
    text = "# One\n\nNOTES: Say it.\n--- \n## Two\na\n--\n![mine](Own.JPG)\n\n----\n"
    page = built(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    assert page == built(tmp_path, text)
    assert [len(slide.select(".step")) for slide in page.select("article")] == [1, 2]
    assert (page.title.text, page.aside.text.strip()) == ("One", "Say it.")
    assert page.img["src"].startswith("data:image/jpeg")


@pytest.mark.parametrize("address", ["figure:01/nothing", "figure:99/plot", "https://a.b/c.png"])
def test_a_picture_that_cannot_be_had_is_named_with_its_slide(tmp_path, address):
    with pytest.raises(CourseError, match=r"deck\.md, slide 2"):
        built(tmp_path, f"# One\n\n---\n\n![]({address})")


def test_an_edited_deck_is_kept_and_a_deleted_one_comes_back(tmp_path):
    (tmp_path / "solutions").mkdir()
    first, second, _ = deck_texts(Course(tmp_path), [])
    first.write_text("# Mine")
    second.unlink()
    assert deck_texts(Course(tmp_path), ["HW1.md"])[0].read_text() == "# Mine"
    assert second.is_file()
