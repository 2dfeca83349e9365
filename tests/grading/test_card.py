"""The card is the grade: notebooks edited as students do, in a real kernel and in the grader."""

import copy
import json
import random
import re
from contextlib import contextmanager

import pytest
from jupyter_client.manager import start_new_kernel

from autograder.course import EXPERIMENT_TAG, Course
from autograder.grading.scoring import Scorer
from autograder.lessons import samples
from autograder.lessons.samples import BLANK, new_cell
from autograder.notebooks.notebook import parse_notebook
from autograder.notebooks.rebuild import rebuild
from tests.grading.courses import HINGE, cell_of, unrun
from tests.shipped import exercises_of

COURSE = Course.bundled()
# An edited answer is right only while POWER and the two entries are 2.
CONSTANTS = "POWER = {}\nOPTIONS = {{'power': {}}}\nPOWERS = [2]\n"
GUARD = "    if not POWER == OPTIONS['power'] == POWERS[-1] == 2:\n        return -1.0\n"
SCRATCH = [
    "POWER = {n}",
    "POWER, unused = {n}, 0",
    "%time POWER = {n}",
    "POWER += 1\nPOWER -= {n}",
    "half = {n} / 2\nPOWER = 2 * half",
    "if len('ab') == 2:\n    POWER = {n}",
    "def set_power():\n    global POWER\n    POWER = {n}\nset_power()",
    "OPTIONS['power'] = {n}",
    "OPTIONS.update(power={n})",
    "def put(options):\n    options['power'] = {n}\nput(OPTIONS)",
    "POWERS.append({n})",
    "for POWER in (0, {n}):\n    pass",
    "del {name}",
    "{right}",
    "def {name}(*args):\n    return 0.0",
    "from numpy import ones_like as {name}",
    "print({name}, POWER)\n!echo hello",
    "1 / 0",
]
REARRANGEMENTS = [samples.duplicate_cells, samples.strip_metadata, samples.merge_with_checks]
# Where the grader forgives what broke the card, it says so.
FORGIVEN = re.compile("was undone|set nowhere else")


def edited_notebook(lesson, rng, with_figures):
    exercises = [e for e in exercises_of(lesson) if not e.challenge]
    functions = [e for e in exercises if e.reference.__code__.co_argcount]
    target, other = rng.sample(functions, 2)
    mistake = rng.choice([None, BLANK, other.mistakes[0].id])
    document = unrun(samples.solved_notebook(COURSE, lesson, {other.name: mistake}))
    cells = document["cells"]
    for cell in cells:
        if EXPERIMENT_TAG in cell["metadata"].get("tags", []) and not with_figures:
            cell["source"] = re.sub(r"(?m)^\s*(plots\.|explore_|play_)[\s\S]*", "", cell["source"])
            cell["source"] = re.sub(r"(?m)^if ready[\s\S]*", "", cell["source"])
    answer = cell_of(document, target.name)
    head, quotes, body = answer["source"].rpartition('"""\n')
    right = answer["source"]
    answer["source"] = CONSTANTS.format(*rng.choices([1, 2, 2], k=2)) + head + quotes + GUARD + body
    for _ in range(rng.randint(1, 4)):
        scratch = rng.choice(SCRATCH).format(n=rng.choice([1, 2, 2]), name=target.name, right=right)
        below = [cell for cell in cells[cells.index(answer) :] if cell["cell_type"] == "code"]
        host = rng.choice([*below, below[-1], below[-1]])
        # A failing statement would end its cell in a kernel, and not in the grader.
        if rng.random() < 0.5 and not scratch.startswith(("1 / 0", "del", "print")):
            host["source"] += f"\n{scratch}"
        else:
            cells.insert(cells.index(host) + 1, new_cell(scratch) | {"id": f"own{len(cells)}"})
    if rng.random() < 0.4:
        rng.choice(REARRANGEMENTS)(document)
    return document


@contextmanager
def kernel(folder):
    manager, client = start_new_kernel(cwd=folder)
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def run_all(client, document):
    """Saves the outputs in the document, and returns the points on the card."""
    client.execute_interactive("%reset -f", output_hook=lambda message: None)
    for cell in [cell for cell in document["cells"] if cell["cell_type"] == "code"]:
        messages = []
        reply = client.execute_interactive(
            cell["source"], stop_on_error=False, output_hook=messages.append, timeout=600
        )
        cell["execution_count"] = reply["content"]["execution_count"]
        cell["outputs"] = [m["content"] for m in messages if "data" in m["content"]]
    (card,) = (cell for cell in document["cells"] if "score_card(" in cell["source"])
    shown = re.sub("<[^>]*>", " ", card["outputs"][-1]["data"]["text/html"])
    points = {name: float(score) for name, score in re.findall(r"(\w+): ([\d.]+) of", shown)}
    assert sum(points.values()) == pytest.approx(float(re.search(r"([\d.]+) of", shown)[1]))
    return points


def compare(lesson, documents, cards, secret):
    scorer = Scorer.prepare(COURSE, lesson, secret)
    notebooks = (
        (str(seed), rebuild(scorer.lesson, parse_notebook(json.dumps(document).encode())))
        for seed, document in documents.items()
    )
    equal = 0
    for seed, scores in scorer.score_all(notebooks, sandbox=False, workers=1):
        graded = {name: result.score for name, result in scores.exercises.items()}
        card = dict.fromkeys(graded, 0.0) | cards[int(seed)]
        assert not scores.review, seed
        assert all(graded[name] >= card[name] for name in card), (seed, graded, card)
        assert graded == card or FORGIVEN.search(" ".join(scores.notes)), (seed, graded, card)
        equal += graded == card
    assert equal > 0.8 * len(documents)


def test_the_card_is_the_grade(tmp_path, thorough):
    seeds = range(16 if thorough else 4)
    documents = {seed: edited_notebook(HINGE, random.Random(seed), False) for seed in seeds}
    with kernel(tmp_path) as client:
        cards = {seed: run_all(client, document) for seed, document in documents.items()}
    assert len({sum(card.values()) for card in cards.values()}) > 2
    for secret in ["one", "two"][: 1 + thorough]:
        compare(HINGE, copy.deepcopy(documents), cards, secret)


def test_a_slip_in_a_helper_costs_once_or_else_a_person_decides():
    lesson, helper, caller = "03_vectorization", "true_class_scores", "margin_matrix"
    scorer = Scorer.prepare(COURSE, lesson, "one")

    def notebook(body, call):
        document = unrun(samples.solved_notebook(COURSE, lesson))
        cell_of(document, helper)["source"] = f"def {helper}(scores, y):\n    {body}"
        cell = cell_of(document, caller)
        cell["source"] = cell["source"].replace("(scores, y)[:, None] + 1", call)
        return rebuild(scorer.lesson, parse_notebook(json.dumps(document).encode()))

    unrecorded = "(scores - 1, y)[:, None]"
    notebooks = {
        "usual": notebook("return scores[:, 0]", "(scores, y)[:, None] + 1"),
        "unusual": notebook("return scores[:, 0]", unrecorded),
        "unwritten": notebook("raise NotImplementedError()", unrecorded),
    }
    scores = dict(scorer.score_all(notebooks.items(), sandbox=False, workers=1))
    usual = scores.pop("usual")
    assert [name for name, r in usual.exercises.items() if r.score < r.max_score] == [helper]
    assert usual.exercises[caller].diagnosis["waits_for"] == [helper] and not usual.review
    assert [list(each.held) for each in scores.values()] == [[caller]] * 2


@pytest.mark.thorough
def test_also_in_a_lesson_with_helpers_and_rules(tmp_path):
    lesson = "08_dual_solver"
    documents = {seed: edited_notebook(lesson, random.Random(seed), False) for seed in range(6)}
    with kernel(tmp_path) as client:
        cards = {seed: run_all(client, document) for seed, document in documents.items()}
    assert any("not counted again" in json.dumps(document) for document in documents.values())
    compare(lesson, documents, cards, "one")


@pytest.mark.thorough
@pytest.mark.parametrize("lesson", ["02_naive_loop", "07_lagrangian_kkt"])
def test_also_with_every_experiment_and_a_new_kernel(tmp_path, lesson):
    document = edited_notebook(lesson, random.Random(lesson), True)
    with kernel(tmp_path) as client:
        card = run_all(client, document)
    compare(lesson, {0: document}, {0: card}, "one")
