"""The challenge of lesson 06: the widest street, from the nearest points of two convex hulls."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.reference import max_margin as reference

from .cases import street
from .exercises import READY_MADE

_NEAREST = "u, v = shares @ plus, shares @ minus"
_WEIGHTS = "2 * (u - v) / np.sum((u - v) ** 2)"


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, sizes, sign, copies, width in [
        ("two points on a line", (1, 1, 1), 1, 1, 4),
        ("u lies between two points", (1, 3, 2), 1, 1, 0.8),
        ("v lies between two points", (2, 2, 2), -1, 1, 1.5),
        ("three features", (3, 2, 3), 1, 1, 0.5),
        ("every point occurs twice", (1, 2, 2), -1, 2, 3),
    ]:
        problem = street(rng, *sizes, offset=1)
        X = np.tile(problem.X * width * np.linalg.norm(problem.w) / 2, (copies, 1))
        yield Case(description, {"X": X.round(3), "y": sign * np.tile(problem.y, copies)})


EXERCISES = [
    Exercise(
        reference.street_from_hulls,
        section="Challenge",
        challenge=True,
        cases=_cases,
        returns=["u", "v", "w", "b"],
        parts=[Part("the nearest points", 2, ["u", "v"]), Part("the street", 2, ["w", "b"])],
        forbidden=READY_MADE,
        tolerance=0.02,
        seconds=30,
        hints=[
            "Let SciPy vary N shares, one for each point. The positive points' shares make u, "
            "and the others make v. Minimise the squared distance between the two.",
            "No share may be negative, and each class's shares add up to 1: that is one "
            '`"ineq"` constraint with N results, and one `"eq"` constraint with two.',
            "The street crosses the segment from v to u at a right angle, so w = k (u − v) for "
            "some number k. Write down that u scores +1 and v scores −1. Subtracting the two "
            "equations gives k, and adding them gives b.",
        ],
        mistakes=[
            Mistake(
                "nearest_data_points",
                "Your `u` and `v` are the nearest two data points. The hulls also hold all that "
                "lies between the points, and may come closer there.",
                edits={
                    _NEAREST: "pairs = [(p, q) for p in X[y > 0] for q in X[y < 0]]\n"
                    "    u, v = min(pairs, key=lambda pair: np.linalg.norm(pair[0] - pair[1]))"
                },
            ),
            Mistake(
                "class_means",
                "Your `u` and `v` are the means of the classes, which equal shares give. Do you "
                "use the shares that SciPy ended on?",
                edits={_NEAREST: "u, v = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)"},
            ),
            Mistake(
                "difference_unscaled",
                "Your `w` is u − v itself. That is the right direction, but its length must "
                "make u score +1 and v score −1.",
                edits={_WEIGHTS: "u - v"},
            ),
            Mistake(
                "unit_length",
                "Your `w` has length 1. In canonical form its length makes the edges score ±1.",
                edits={_WEIGHTS: "(u - v) / np.linalg.norm(u - v)"},
            ),
            Mistake(
                "distance_for_margin",
                "Your `w` is half as long as it should be. From v to u is the whole width of the "
                "street, and the score rises from −1 to +1.",
                edits={"2 * (u - v)": "(u - v)"},
            ),
            Mistake(
                "length_not_squared",
                "Your `w` has length 2, whatever the street's width. u − v has a length of its "
                "own, which must be divided out as well.",
                edits={"np.sum((u - v) ** 2)": "np.linalg.norm(u - v)"},
            ),
            Mistake(
                "towards_negatives",
                "Your `w` points from u to v. The score must rise towards the positive class.",
                edits={"2 * (u - v)": "2 * (v - u)"},
            ),
            Mistake(
                "bias_negated",
                "Your `b` has the wrong sign. The score adds `b`, and is 0 halfway from v to u.",
                edits={"-w @": "w @"},
            ),
            Mistake(
                "boundary_through_u",
                "Your boundary passes through u. That point belongs on an edge, with score +1.",
                edits={"(u + v) / 2": "u"},
            ),
        ],
    )
]
