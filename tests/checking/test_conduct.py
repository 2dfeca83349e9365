"""What costs points besides wrong values, and what must not."""

import logging
from dataclasses import replace

import numpy as np
import pytest

from course_lib.checking.finding import visible_key
from course_lib.checking.notebook import run_check
from tests.checking.notebooks import card, edited, graded, notebook

PRINTS = [
    "print(margins)",
    "print(f'{margins!r} and {margins.tolist()}')",
    "text = np.array2string(margins, threshold=10**6); print(text)",
    "import logging; logging.getLogger('mine').warning('%s', margins)",
    "import pprint; pprint.pprint(margins.tolist())",
    "import warnings; warnings.warn(str(margins))",
    "for n, row in enumerate(margins):\n        if row.any():\n            print(n, row.max())",
    "print([round(float(row.sum()), 2) for row in margins])",
]


@pytest.mark.parametrize("statement", PRINTS)
def test_printing_is_no_loop(statement, capfd):
    cell = edited("margin_matrix", ("return margins", f"{statement}\n    return margins"))
    assert graded("margin_matrix", cell).share == 1
    assert capfd.readouterr() == ("", "")
    assert logging.root.manager.disable == logging.NOTSET


@pytest.mark.parametrize(
    "loop",
    [
        "for n in range(len(y)): margins[n, y[n]] = 0; print(n)",
        "print([margins[n].put(y[n], 0) for n in range(len(y))])",
    ],
)
def test_a_print_hides_no_loop(loop):
    cell = edited("margin_matrix", ("margins[np.arange(len(y)), y] = 0", loop))
    assert card("margin_matrix", cell).share == 0.5


def test_arrays_are_not_formatted_once_nobody_will_read_them():
    cell = """
        lengths = []
        def l2_penalty(W, reg):
            for _ in range(5):
                lengths.append(len(text := str(np.arange(900.0))))
                print(text)
            return reg * np.sum(W**2)
    """
    namespace, options = notebook("l2_penalty", cell), np.get_printoptions()
    assert run_check(visible_key("l2_penalty"), namespace).share == 1
    assert namespace["lengths"][0] > 2000 > 20 > namespace["lengths"][4]
    assert np.get_printoptions() == options


def test_an_endless_loop_that_prints_still_ends():
    namespace = notebook("l2_penalty", "def l2_penalty(W, reg):\n    while True: print(W)")
    report = run_check(replace(visible_key("l2_penalty"), seconds=0.1), namespace)
    assert "ran out of time" in report.text()


def test_a_borderline_answer_has_the_cards_verdict_under_every_secret():
    name = "softmax_loss_single"
    single = edited(
        name, ("    shifted =", "    scores = scores.astype(np.float32)\n    shifted =")
    )
    answers = [
        single,
        *(edited(name, ("return ", f"return {gap} + ")) for gap in (3e-6, 9e-6, 2e-5, 1e-3)),
    ]
    assert [card(name, cell).share for cell in answers] == [1, 1, 1, 0, 0]
    for secret in "abcde":
        assert [graded(name, cell, secret=secret).share for cell in answers] == [1, 1, 1, 0, 0]


SVD = "variances, directions = np.linalg.eigh(covariance)"
DOT = "(patches @ dictionary.T)"
CHUNKS = "np.vstack([(p[:, None] * dictionary).sum(2) for p in np.split(patches, range(500, len(patches), 500))])"  # noqa: E501


@pytest.mark.parametrize(
    ("name", "edit", "share"),
    [
        ("whitening_matrix", (SVD, f"np.linalg.svd(centred); {SVD}"), 0.75),
        ("whitening_matrix", (SVD, f"np.linalg.svd(centred, full_matrices=False); {SVD}"), 1),
        ("dictionary_step", (DOT, "(patches[:, None] * dictionary).sum(2)"), 0.75),
        ("dictionary_step", (DOT, CHUNKS), 1),
        ("normalize_contrast", ("return centred", "return np.eye(len(centred)) @ centred"), 0.75),
    ],
)
def test_an_answer_that_would_exhaust_the_memory_is_told_first(name, edit, share):
    report = card(name, edited(name, edit))
    assert report.share == share
    assert ("GB there" in report.text()) == (share < 1)
