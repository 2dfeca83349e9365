import io
import json
import posixpath
import re
import zipfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lessons.glossary import glossary_path, read_glossary
from autograder.markup import markdown
from autograder.publishing.site.destination import RECORD, replace_book
from autograder.student.work_folder import copy_lessons
from tests.course.helpers import HINGE, command, course_of, edit, edit_cells
from tests.site.books import shipped_book

SHIPPED = Course.bundled()
HIDDEN = re.compile(r"(?s)BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)(.*?)END \1")


def soup_of(content):
    return BeautifulSoup(content, "html.parser")


def letters(text):
    return re.sub(r"[\W_]", "", text)


def test_a_lesson_has_every_figure_and_nothing_that_the_release_hides(thorough):
    lessons, files = shipped_book(thorough)
    for lesson in lessons:
        cells = nbformat.read(SHIPPED.source_notebook(lesson), 4).cells
        page = soup_of(files[f"lessons/{lesson}.html"]).article
        drawn = [out.data for c in cells for out in c.get("outputs", []) if "data" in out]
        alts = [data["text/plain"] for data in drawn if "image/png" in data]
        assert [image["alt"] for image in page.select("img")] == alts
        assert page.select("math") and page.select("details.fold:not([open])")
        assert not any("\\" in math.get_text() for math in page.select("math"))

        release = nbformat.read(SHIPPED.release_notebook(lesson), 4).cells
        public, text = letters("".join(c.source for c in release)), letters(page.get_text())
        lines = [
            letters(
                soup_of(markdown(line.strip(" -"))).get_text() if cell.cell_type != "code" else line
            )
            for cell in cells
            for _, region in HIDDEN.findall(cell.source)
            for line in region.splitlines()
        ]
        secrets = [line for line in lines if len(line) > 15 and line not in public]
        assert len(secrets) > 10
        assert [line for line in secrets if line in text] == []
    assert not [name for name in files if re.search(r"\.(ipynb|py|page|doctree)\b", name)]
    assert b"hidden_check" not in files["searchindex.js"]


def test_the_outcome_of_a_prediction_is_folded_with_its_explanation(thorough):
    page = soup_of(shipped_book(thorough)[1]["lessons/04_gradient_check.html"])
    folded = page.select_one("details.fold").get_text()
    assert "float32: 0.000" in folded and "We have broken the method" in folded
    assert "your verdict True" not in page.get_text()


def test_every_link_is_relative_and_leads_somewhere(thorough):
    _, files = shipped_book(thorough)
    for name in (name for name in files if name.endswith(".html") and "_static" not in name):
        for tag in soup_of(files[name]).select("[src], [href]"):
            address = urlsplit(tag.get("src") or tag["href"])
            if address.netloc:
                assert tag.name == "a"
            elif address.path:
                path = posixpath.join(posixpath.dirname(name), unquote(address.path))
                assert posixpath.normpath(path) in files, (name, tag)


@pytest.mark.thorough
def test_a_dropped_exercise_is_not_in_the_book(tmp_path):
    course = course_of(tmp_path, HINGE)
    edit_cells(course, HINGE, worst_rival_loss=None, check_worst_rival_loss=None)
    command(course, "site")
    text = soup_of((tmp_path / "site" / "lessons" / f"{HINGE}.html").read_bytes()).get_text()
    assert "def l2_penalty" in text and "def worst_rival_loss" not in text


def test_an_own_lesson_an_assignment_and_an_edited_glossary(tmp_path):
    course, book = course_of(tmp_path / "course", HINGE), tmp_path / "book"
    command(course, "new", "index")
    edit(course.source_script("index"), "Is it any good?", "Is it <any> good & zebrine?")
    edit(glossary_path(course), "| chord |", "| our own word |")
    command(course, "assign", "hw", "index", "--give=accuracy")

    said = command(course, "site", "-o", book, code=2)
    assert "The handout of hw gives `accuracy`, which is an exercise in index" in said
    assert not book.exists()

    edit_cells(course, "index", accuracy={"grade_id": "given_accuracy"}, check_accuracy=None)
    command(course, "site", "hw", "index", "-o", book, "--title", "A <b> course")
    front = soup_of((book / "index.html").read_bytes())
    assert front.h1.get_text().startswith("A <b> course") and "zebrine" in front.get_text()
    assert "our own word" in (book / "glossary.html").read_text(encoding="utf-8")
    assert "zebrin" in (book / "searchindex.js").read_text(encoding="utf-8")
    for lesson in ("hw", "index"):
        page = soup_of((book / "lessons" / f"{lesson}.html").read_bytes()).article
        assert len(page.select("h1")) == 1
        assert "0.9" in page.details.get_text()
        assert not re.search("commonest|np.mean", page.get_text())
        with zipfile.ZipFile(book / "handouts" / f"{lesson}.zip") as handout:
            assert b"our own word" in handout.read("glossary.md")
            assert b"commonest" not in handout.read(f"{lesson}.ipynb")
    assert not (book / "lessons" / f"{HINGE}.html").exists()


def test_only_the_books_own_files_are_replaced(tmp_path):
    course, book = Course(tmp_path / "course"), tmp_path / "book"
    book.mkdir()
    (book / "thesis.txt").write_text("mine")
    with pytest.raises(CourseError, match="not a book's"):
        replace_book(course, book, {"index.html": b"1"})
    (book / "thesis.txt").rename(tmp_path / "thesis.txt")
    replace_book(course, book, {"index.html": b"1", "lessons/old.html": b""})
    (book / "notes.html").write_text("mine")
    (book / RECORD).write_text(json.dumps(["index.html", "lessons/old.html", "../thesis.txt"]))
    with pytest.raises(CourseError, match=r"your own .*notes\.html"):
        replace_book(course, book, {"notes.html": b""})
    replace_book(course, book, {"index.html": b"2"})
    assert {path.name for path in book.iterdir()} == {RECORD, "index.html", "notes.html"}
    assert (book / "index.html").read_text() == "2" and (tmp_path / "thesis.txt").exists()
    with pytest.raises(CourseError, match="among the lessons"):
        replace_book(course, course.lesson_folder(HINGE) / "book", {})


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("autograder.cli.site.find_spec", lambda name: None)
    assert '".[site]"' in command(SHIPPED, "site", code=2)


def test_students_get_the_glossary_and_its_words_are_their_lessons(tmp_path, thorough):
    copy_lessons(tmp_path)
    handout = zipfile.ZipFile(
        io.BytesIO(shipped_book(thorough)[1]["handouts/04_gradient_check.zip"])
    )
    text = read_glossary(SHIPPED)
    assert (tmp_path / "glossary.md").read_bytes() == handout.read("glossary.md") == text
    rows = soup_of(markdown(text.decode(), "author")).select("tbody tr")
    assert len(rows) > 50
    for row in rows:
        word, _, _, lessons = (cell.get_text() for cell in row.select("td"))
        for lesson in lessons.split(", "):
            prose = SHIPPED.source_script(SHIPPED.lesson(lesson)).read_text(encoding="utf-8")
            assert re.split(r"\W", word)[0].lower() in prose.lower(), (word, lesson)
