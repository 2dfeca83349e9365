"""The challenge of lesson 12: lesson 07's ball, with slack and a kernel, as a novelty detector."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.compare import span
from course_lib.reference import regression as reference

from .solver import SOLVER

_RADIUS = "float(floors[i] + ceilings[j]) / 2"


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, points: ArrayLike, new: int, C: float, rbf: bool = False) -> Case:
        X = rng.permutation(np.array(points, float).reshape(len(np.array(points)), -1))
        both = np.vstack([X, rng.uniform(-2, 2, (new, X.shape[1])).round(1)])
        both += rng.integers(5, 10, X.shape[1]) / 10
        G = np.exp(-((both[:, None] - both) ** 2).sum(axis=2)) if rbf else both @ both.T
        K = G[:-new, :-new]
        inputs = {"K": K, "K_new": G[:-new, -new:], "k_self": G.diagonal()[-new:].copy(), "C": C}
        if (1 / C) % 1:
            return Case(description, inputs)
        # Exactly 1 / C points may be outside, so the rim may be anywhere short of the last.
        own = np.sort(reference.novelty_ball(K, K, K.diagonal(), C)[0])
        low, high = own[-round(1 / C) - 1], own[-round(1 / C)]
        return Case(description, inputs, accept={"s": span(low, [high - low])})

    yield case("three points on a line, and none is left out", [-1, -0.5, 2], 2, 0.9)
    yield case("two points are left out", [-1, 0, 0.5, 3], 3, 0.4)
    yield case("no price is free", [-2, -1.5, 0, 0.25, 1.5, 4], 2, 0.25)
    yield case("points that coincide", [-1, -1, 0.5, 0.5, 0.75, 3, 3], 1, 0.3)
    plane = [(0, 2), (-1.5, -1), (2, -1), (0, 0), (0.5, -0.5)]
    yield case("five points in the plane, and five new ones", plane, 5, 0.45)
    yield case("an RBF kernel", [*plane, (0.25, 0), (1, 0.5)], 3, 0.18, rbf=True)


def _mistake(name: str, message: str, *forms: dict[str, str]) -> Mistake:
    return Mistake(name, message, edits=forms[0], forms=forms[1:], rare=True)


EXERCISES = [
    Exercise(
        reference.novelty_ball,
        section="Challenge",
        challenge=True,
        cases=_cases,
        returns=["array of distances", "s"],
        parts=[
            Part("the distances", 3, ["array of distances"]),
            Part("the squared radius", 1, ["s"]),
        ],
        forbidden=SOLVER.forbidden,
        tolerance=1e-3,
        seconds=10.0,
        hints=[
            "The slopes in s, c and the slacks say what the prices add up to, where the centre "
            "is, and what the cap is. All zeros is not feasible here, but equal prices are.",
            "Multiply out ‖φ(z) − c‖² with your c: three terms, each made of kernel values. For a "
            "training point, that is the s it wants. It is a floor for s if its price can rise, "
            "and a ceiling if its price can fall.",
            "Move t of price from the lowest ceiling to the highest floor. The gain starts with "
            "the violation as its slope, but this dual has no ½, so work out the parabola's top "
            "afresh. Go on until the violation is below 1e-6.",
        ],
        mistakes=[
            _mistake(
                "centre_is_the_mean",
                "Your centre is the plain mean of the points, as equal prices give it. That is a "
                "feasible start. Does your loop move on from it?",
                {"violation <= 1e-6": "True"},
            ),
            _mistake(
                "no_cap",
                "Your ball holds every point, as lesson 7's does. What does the slope in a slack "
                "say about its price?",
                {"    alpha = np.full": "    C = 2\n    alpha = np.full"},
            ),
            _mistake(
                "centre_squared_lost",
                "Your squared distances lack ‖c‖². It is the same for every point, but a distance "
                "needs it.",
                {"alpha @ K @ alpha": "0"},
                {"K_new + centre": "K_new"},
            ),
            _mistake(
                "cross_term_once",
                "The cross term counts once in your new points' distances. Multiplying out a "
                "square gives it twice.",
                {"2 * alpha @ K_new": "alpha @ K_new"},
            ),
            _mistake(
                "unit_lengths",
                "Your distances are those for k(z, z) = 1. That holds for the RBF kernel, but not "
                "for all.",
                {"return k_self": "return 1"},
            ),
            _mistake(
                "farthest_point",
                "Your s reaches the farthest training point. One at the cap may lie outside the "
                "ball, so it only bounds s.",
                {_RADIUS: "wanted.max()"},
            ),
            _mistake(
                "capped_averaged",
                "Your s is a mean over all points with a price. Those at the cap may lie outside "
                "the ball, so they only bound s.",
                {_RADIUS: "wanted[alpha > 1e-12].mean()"},
                {_RADIUS: "wanted @ alpha"},
            ),
            _mistake(
                "radius_for_square",
                "You return the radius, and s is its square.",
                {_RADIUS: f"np.sqrt(abs({_RADIUS}))"},
            ),
        ],
    )
]
