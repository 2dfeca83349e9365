"""The challenge of lesson 07: the dual of the smallest ball that holds all the points."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.lagrangian_kkt_challenge import LowestValue
from course_lib.reference import lagrangian_kkt as reference

_TEST = "abs(alpha.sum() - 1) > 1e-9"
_VALUE = "alpha @ np.diag(K) - alpha @ K @ alpha"


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(description: str, alpha: ArrayLike, features: int, shift: float = 1) -> Case:
        prices = np.array(alpha, float)
        X = rng.uniform(0, 1, (len(prices), features)).round(1) + shift
        X[:, 0] += 2 * rng.permutation(len(prices))
        return Case(description, {"alpha": prices, "K": X @ X.T})

    yield case("two points on a line", [0.75, 0.25], 1)
    yield case("three points in the plane", [0.5, 0.125, 0.375], 2)
    yield case("some prices are 0", rng.permutation([0, 0.25, 0, 0.5, 0.25]), 3, shift=-4)
    yield case("one point", [1], 2)
    yield case("points far from the origin", [0.25] * 4, 4, shift=1000)
    for error in (1e-12, -1e-12):
        yield case(f"rounding has moved a price by {error}", [0.5, 0.25, 0.25 + error], 2)
    yield case("high prices", [1, 0.5, 0.75], 2)
    yield case("low prices", [0.25, 0.125, 0.25], 2)
    yield case("prices that miss by little", [0.5, 0.25, 0.252], 2)
    yield case("every price is 0", [0, 0, 0], 2)


EXERCISES = [
    Exercise(
        reference.ball_dual,
        section="Challenge",
        challenge=True,
        cases=_cases,
        rule=LowestValue,
        returns=["dual objective"],
        parts=[Part("the dual objective", 3, ["dual objective"])],
        hints=[
            "A point's room is what must not be negative: s minus its squared distance from c. "
            "Subtract price times room from the objective, and gather the terms in s.",
            "L is a straight line in s, as the SVM's was in b. For which prices is that line "
            "level? For those, set the gradient with respect to c to 0, and solve for c.",
            "Multiply out ‖x_i − c‖² = x_iᵀx_i − 2 x_iᵀc + cᵀc, and put in your c. Two of the "
            "three sums are then multiples of one double sum. Where in `K` is x_iᵀx_i?",
        ],
        mistakes=[
            Mistake(
                "always_bounded",
                "You return a finite value for all prices. Gather the terms of L that hold s: "
                "unless they cancel, s can drive L down for ever.",
                edits={_TEST: "False"},
            ),
            Mistake(
                "only_high_prices_refused",
                "Your value is finite for prices that are too low. The Lagrangian has no walls, "
                "so s may be negative too, and a line that slopes either way has no lowest point.",
                edits={_TEST: "alpha.sum() - 1 > 1e-9"},
            ),
            Mistake(
                "only_low_prices_refused",
                "Your value is finite for prices that are too high. A line in s that slopes "
                "either way has no lowest point.",
                edits={_TEST: "1 - alpha.sum() > 1e-9"},
            ),
            Mistake(
                "exact_equation",
                "You refuse prices that miss their equation by only 1e-12. Allow for rounding, "
                "as the docstring says.",
                edits={"> 1e-9": "> 0"},
            ),
            Mistake(
                "prices_rescaled",
                "You give the value of rescaled prices. The opponent has chosen these ones, and "
                "if s can drive L down for ever, the answer is `-np.inf`.",
                edits={f"if {_TEST}": "alpha = alpha / (alpha.sum() or 1)\n    if not alpha.any()"},
            ),
            Mistake(
                "half_carried_over",
                "Your double sum has a ½, as the SVM's has. That came from ½‖w‖², and this "
                "problem has no half in it.",
                edits={"@ K @ alpha": "@ K @ alpha / 2"},
            ),
            Mistake(
                "plain_sum_of_prices",
                "Your single sum adds up the plain prices, as the SVM's does. There each price "
                "multiplied the 1 in its room. What does it multiply here?",
                edits={"alpha @ np.diag(K)": "alpha.sum()"},
            ),
            Mistake(
                "centre_squared_lost",
                "Your double sum counts twice. Multiplying out ‖x_i − c‖² also gives cᵀc, which "
                "takes back part of the cross term.",
                edits={"- alpha @ K": "- 2 * alpha @ K"},
            ),
            Mistake(
                "negated",
                "Your finite values have the wrong sign. The room is positive for a point inside "
                "the ball, and L subtracts price times room.",
                edits={_VALUE: f"-({_VALUE})"},
            ),
            Mistake(
                "radius_for_square",
                "You return the square root of the dual objective. The primal minimises s, the "
                "squared radius, so D is a floor under that.",
                edits={_VALUE: f"np.sqrt(abs({_VALUE}))"},
            ),
        ],
    )
]
