import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from autograder.lessons.holdings import write_files
from tests.site.books import shipped_book


@pytest.fixture
def address(tmp_path, thorough):
    """Of the book, under a sub-path as on GitHub Pages."""
    write_files(shipped_book(thorough)[1], tmp_path / "a course")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/a course/"
        server.shutdown()


def test_a_reader_on_a_phone_searches_unfolds_and_downloads(page, address, thorough):
    missing = []
    page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
    page.on("pageerror", missing.append)
    page.set_viewport_size({"width": 360, "height": 740})

    page.goto(f"{address}search.html?q=surplus")
    expect(page.locator("#search-results").get_by_role("link", name="Glossary")).to_be_visible()
    page.goto(f"{address}search.html?q=ninth digit")
    expect(page.locator("#search-results .context").first).to_be_visible()
    expect(page.locator("#search-results")).not_to_contain_text("broken the method")
    page.get_by_role("link", name="4. Checking a gradient").last.click()

    outcome = page.get_by_text("float32: 0.000")
    expect(outcome).to_be_hidden()
    page.get_by_text("Made your prediction?").first.click()
    expect(outcome).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the handout").click()
    assert download.value.path().read_bytes().startswith(b"PK")

    for name in (name for name in shipped_book(thorough)[1] if name.endswith(".html")):
        page.goto(address + name)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("document.fonts.ready.then(() => null)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        if name.startswith("lessons/"):
            assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert [url for url in missing if "favicon" not in str(url)] == []
