from playwright.sync_api import expect

from autograder.course import Course
from autograder.reports.slides import build_deck, deck_texts


def test_a_lecture_steps_on_in_both_windows_and_survives_a_reload(page, tmp_path):
    course, deck = Course.bundled(), tmp_path / "deck.html"
    deck.write_bytes(build_deck(course, deck_texts(course, ["hw1"])[0]))
    page.context.unroute_all()  # The page is a file, and its own policy forbids every request.
    page.goto(deck.as_uri())
    page.keyboard.press("ArrowRight")
    question, notes = "Should we be satisfied?", "Work the first row"
    expect(page.get_by_text("A score for each class")).to_be_visible()
    expect(page.get_by_text(question)).to_be_hidden()
    expect(page.get_by_text(notes)).to_be_hidden()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.get_by_text(notes)).to_be_visible()
    opened.value.keyboard.press("Space")
    expect(page.get_by_text(question)).to_be_visible()
    page.reload()
    expect(page.get_by_text(question)).to_be_visible()
