"""Every kind of by-hand problem has the references' answer, and tells its mistakes apart."""

import re
from fractions import Fraction

import numpy as np
import pytest

from autograder.errors import CourseError
from autograder.lessons.practice import Problem
from autograder.lessons.practice.kinds import draw, plain_value, set_problem
from autograder.markup import markdown
from tests.practice.oracles import ORACLES
from tests.shipped import LESSONS, folder_of

MODULES = filter(None, (folder_of(lesson).module("practice") for lesson in LESSONS))
each_kind = pytest.mark.parametrize(
    "kind", [kind for module in MODULES for kind in module.KINDS], ids=lambda kind: kind.__name__
)


@each_kind
def test_the_answer_is_the_references_and_no_mistakes(kind, thorough):
    for seed in range(1000 if thorough else 25):
        problem = draw(kind, str(seed))
        given = {name: np.array(value, float)[()] for name, value in problem.given.items()}
        expected = plain_value(ORACLES[kind.__name__](**given))
        if problem.choices:
            assert problem.answer == expected, seed
            continue
        assert plain_value(problem.answer) == pytest.approx(expected, rel=1e-5, abs=1e-7), seed
        for value in problem.mistakes.values():
            assert plain_value(value) != pytest.approx(expected, rel=0.01), seed
        for number in map(Fraction, np.ravel(problem.answer)):
            assert abs(number.numerator) <= 1500, "too large for a pencil"
            assert number.denominator <= 200


@each_kind
def test_each_answer_gets_its_own_verdict_and_every_formula_is_drawn(kind):
    for seed in "ab":
        problem = set_problem(kind, seed)
        assert problem.judge(problem.answer).right
        assert len(problem.mistakes) >= 2
        for value, sentence in problem.mistakes:
            verdict = problem.judge(value)
            assert (verdict.right, verdict.text) == (False, sentence)
        texts = [problem.question, problem.working, *(text for _, text in problem.mistakes)]
        page = re.sub("<[^>]*>", "", markdown("\n\n".join(texts), by="author"))
        assert not [sign for sign in ("$", "\\", "Fraction", "np.int") if sign in page]


def test_a_mistake_that_always_gives_the_answer_is_refused():
    def careless(dice):
        n = dice.number(1, 9)
        return Problem(f"Double {n}.", 2 * n, [], {"it is added to itself.": n + n})

    with pytest.raises(CourseError, match="careless"):
        draw(careless, "any")
