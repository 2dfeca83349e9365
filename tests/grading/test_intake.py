import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course import Course
from autograder.lessons import samples
from autograder.lessons.samples import new_cell
from autograder.notebooks.lesson import Lesson, Role
from autograder.notebooks.notebook import (
    MAX_CELLS,
    UnreadableNotebook,
    parse_notebook,
    read_notebook,
)
from autograder.notebooks.rebuild import rebuild
from autograder.notebooks.recognise import Recogniser
from tests.grading.courses import OWN, RIGHT, cell_of, edited, graded_cell, own_lesson
from tests.old import old_course

LESSON = Lesson.parse(OWN, own_lesson())
BUNDLED = Lesson.load_all(Course.bundled())
LONG = '''def double(x):
    """Scale x,
    carefully."""
    total = 0
    for part in (x,
                 x):
        total += part
    return total'''


def release(**sources):
    document = own_lesson()
    for saved, cell in zip(document["cells"], LESSON.cells, strict=True):
        saved["source"] = cell.released
    return edited(document, **sources)


def parsed(document):
    return parse_notebook(json.dumps(document).encode())


def rebuilt(document):
    return rebuild(LESSON, parsed(document))


def run(document):
    """The names that grading would see. The code is this file's own."""
    cells = [cell for cell in rebuilt(document).program.cells if not cell.test_id]
    names = {}
    for statement in (found for cell in cells for found in cell.statements if not found.error):
        assert "10**12" not in statement.python
        exec(statement.python, names)
    return names


def with_cells(document, position, *cells):
    document["cells"][position:position] = cells
    return document


def test_a_clean_notebook_needs_no_repair():
    assert rebuilt(release(double=RIGHT, written_why="Because.")).notes == ()


@pytest.mark.parametrize("stripped", [False, True])
@given(cuts=st.lists(st.sampled_from([i for i, c in enumerate(LONG) if c == "\n"]), unique=True))
def test_an_answer_split_between_any_lines_is_joined(cuts, stripped):
    bounds = [0, *sorted(cuts), len(LONG)]
    pieces = [LONG[a:b].strip("\n") for a, b in pairwise(bounds)]
    document = release(double=pieces[0])
    with_cells(document, 3, *(cell_of(document, "double") | {"source": p} for p in pieces[1:]))
    if stripped:
        samples.strip_metadata(document)
    assert run(document)["double"](4) == 8


def test_a_split_answer_is_not_joined_to_the_cell_above():
    document = with_cells(release(double="def double(x):"), 3, new_cell("    return 2 * x"))
    assert [cell.source for cell in rebuilt(document).copies[2]] == [RIGHT]


def test_an_answer_split_after_its_indentation_is_joined():
    document = with_cells(release(double="def double(x):\n    "), 3, new_cell("return 2 * x"))
    assert run(document)["double"](4) == 8


@given(order=st.permutations(range(8)), merged=st.booleans(), stripped=st.booleans())
def test_cells_in_any_order_give_the_same_answer(order, merged, stripped):
    document = release(double="def double(x):\n    return math.fsum([x, x])")
    document["cells"] = [document["cells"][index] for index in order]
    if merged:
        code = [cell for cell in document["cells"] if cell["cell_type"] == "code"]
        document["cells"] = [code[0] | {"source": "\n\n".join(cell["source"] for cell in code)}]
    if stripped:
        samples.strip_metadata(document)
    assert run(document)["double"](4) == 8


@pytest.mark.parametrize("position", [0, 8])
def test_a_stub_never_replaces_an_attempt(position):
    older_stub = new_cell('def double(x):\n    """Older words."""\n    raise NotImplementedError')
    assert run(with_cells(release(double=RIGHT), position, older_stub))["double"](4) == 8


def test_the_last_of_two_attempts_is_graded_and_noted():
    document = with_cells(release(double="def double(x):\n    return x"), 8, new_cell(RIGHT))
    assert run(document)["double"](4) == 8
    assert "defined in 2 ways" in " ".join(rebuilt(document).notes)


@pytest.mark.parametrize("place", ["setup", "test_double", "trial"])
@pytest.mark.parametrize(
    "helper",
    ["from operator import add", "def add(a, b):\n    return a + b", "%time add = int.__add__"],
)
def test_a_helper_added_to_any_cell_is_kept(place, helper):
    answer = "def double(x):\n    return add(x, x)"
    assert run(release(double=answer, **{place: "{old}\n" + helper}))["double"](4) == 8


def test_an_answer_may_use_a_name_that_an_experiment_sets():
    assert run(release(double="def double(x):\n    return factor * x"))["double"](4) == 8


def test_an_edited_experiment_without_metadata_is_not_run():
    document = release(double=RIGHT, trial="slower = sum(range(2 * 10**12))")
    samples.strip_metadata(document)
    assert "slower" not in run(document)


@pytest.mark.parametrize("text", [RIGHT, f"# {RIGHT}", f"Mine:\n```python\n{RIGHT}\n```\nDone."])
def test_an_answer_in_a_text_cell_is_run(text):
    document = release(double=text)
    cell_of(document, "double")["cell_type"] = "markdown"
    assert run(document)["double"](4) == 8


def test_a_draft_in_a_text_cell_does_not_replace_the_answer():
    draft = new_cell("def double(x):\n    return x", "raw")
    assert run(with_cells(release(double=RIGHT), 4, draft))["double"](4) == 8


def test_a_syntax_error_costs_only_its_own_definition():
    assert run(release(double=f"def other(:\n    pass\n\n{RIGHT}"))["double"](4) == 8


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("way", ["in place", "below", "in the question", "as code"])
def test_a_written_answer_is_found(way, stripped):
    words = "It is linear, so sums are kept."
    document = {
        "in place": release(written_why="{old}\n" + words),
        "below": with_cells(release(), 7, new_cell(words, "markdown")),
        "in the question": release(question_why="{old}\n" + words),
        "as code": release(written_why=words),
    }[way]
    if way == "as code":
        cell_of(document, "written_why")["cell_type"] = "code"
    if stripped:
        samples.strip_metadata(document)
    assert [cell.source for cell in rebuilt(document).written.values()] == [words]


@pytest.mark.parametrize("position", [7, 8])
@pytest.mark.parametrize(
    "form", ['"""\n{}\n"""', "# {}", "answer = r'{}'", 'print("{}")', "{}", "x = 1\n'{}'"]
)
def test_a_written_answer_in_a_code_cell_is_found_wherever_it_is(form, position):
    words = r"Doubling is linear, so $\nabla$ and all sums are kept."
    (answer,) = rebuilt(
        with_cells(release(), position, new_cell(form.format(words)))
    ).written.values()
    assert answer.source.endswith(words)


@pytest.mark.parametrize("scratch", ["# try it on a few numbers\ndouble(2)", "print('it works')"])
def test_scratch_work_is_no_written_answer(scratch):
    assert not rebuilt(with_cells(release(), 8, new_cell(scratch))).written


def test_text_elsewhere_joins_only_an_answer_that_says_next_to_nothing():
    elsewhere = new_cell("It is linear.", "markdown")
    for answer, is_joined in {"See below.": True, "Doubling is a linear map.": False}.items():
        (found,) = rebuilt(with_cells(release(written_why=answer), 8, elsewhere)).written.values()
        assert ("It is linear." in found.source) == is_joined


def test_a_notebook_of_the_first_release_draws_no_note(tmp_path):
    course, _ = old_course(tmp_path)
    for name in ("01_hinge_loss", "02_naive_loop"):
        found = rebuild(BUNDLED[name], read_notebook(course.release_notebook(name)))
        assert (found.notes, found.review, found.written, found.extras) == ((), (), {}, {})
        assert not any(BUNDLED[name].cells[place].points for place in found.absent)


def test_an_answer_to_a_renamed_exercise_needs_review():
    document = release()
    document["cells"][2] = graded_cell("def twice(x):\n    return 2 * x", "twice", solution=True)
    assert "`twice`" in rebuilt(document).review[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_endings_read_alike(encoding):
    saved = json.dumps(release(double=f"# é\n{RIGHT}".replace("\n", "\r\n")), ensure_ascii=False)
    assert parse_notebook(saved.encode(encoding))[2].source == f"# é\n{RIGHT}"


def test_the_format_of_ipython_2_is_read():
    cell = {"cell_type": "code", "input": RIGHT, "language": "python", "outputs": []}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert run(old)["double"](4) == 8


@pytest.mark.parametrize(
    "data",
    [b"", b"%PDF-1.4\xff", b'{"cells": [', b"[]", b"[" * 10**5, b'{"cells": [1]}'],
    ids=range(6),
)
def test_what_is_no_notebook_is_refused(data):
    with pytest.raises(UnreadableNotebook):
        parse_notebook(data)


def test_too_many_cells_are_refused():
    with pytest.raises(UnreadableNotebook, match="cells"):
        parsed({"cells": [{}] * (MAX_CELLS + 1)})


@given(st.lists(st.tuples(st.text("def x(:)\n \"'%!@\\\x00=é;", max_size=40), st.booleans())))
def test_no_text_stops_the_rebuild(cells):
    junk = [new_cell(text, "code" if is_code else "markdown") for text, is_code in cells]
    assert "double" in rebuilt(with_cells(release(double=RIGHT), 8, *junk)).program.attempted


@pytest.mark.parametrize(
    "lesson", [pytest.param(n, marks=[pytest.mark.thorough] * (n[1] not in "15")) for n in BUNDLED]
)
def test_every_lesson_survives_every_accident(lesson):
    recogniser = Recogniser(BUNDLED.values())
    clean = json.dumps(samples.solved_notebook(Course.bundled(), lesson))
    expected = rebuild(BUNDLED[lesson], parse_notebook(clean.encode()))
    assert expected.notes == ()
    assert expected.program.attempted == BUNDLED[lesson].answer_places.keys()
    for accident in samples.ACCIDENTS.values():
        document = json.loads(clean)
        accident(document)
        assert recogniser.lesson_of(parsed(document)) == lesson
        repaired = rebuild(BUNDLED[lesson], parsed(document))
        assert repaired.work == expected.work, accident
        assert repaired.notes and not repaired.review, accident


def test_an_assignment_is_told_from_the_lessons_that_it_is_made_of():
    first, second, *_ = BUNDLED.values()
    both = Lesson("both", first.cells + second.cells, {})
    recogniser = Recogniser([*BUNDLED.values(), both])
    for lesson in (first, second, both):
        notebook = parsed({"cells": [new_cell(c.released, c.kind) for c in lesson.cells]})
        for expected in (None, first.name, second.name, "both"):
            assert recogniser.lesson_of(notebook, expected) == lesson.name
    bare = parsed({"cells": [new_cell(cell.source) for cell in first.having(Role.ANSWER)]})
    assert [recogniser.lesson_of(bare, name) for name in (None, "both")] == [first.name, "both"]


def test_an_unrelated_notebook_is_no_lesson():
    unrelated = parsed({"cells": [new_cell("import numpy as np\nprint(np.pi)")]})
    assert Recogniser(BUNDLED.values()).lesson_of(unrelated, next(iter(BUNDLED))) is None


def test_an_answer_may_be_a_variable_whose_name_starts_like_an_import():
    cell = graded_cell("from math import pi\nimportance = 2", "importance", solution=True)
    assert Lesson.parse(OWN, own_lesson(cell)).answer_places.keys() == {"double", "importance"}
