"""The challenge of lesson 08: a second-order choice of pair, judged by the steps that it saves."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.dual_solver_challenge import SHORT, SOUND, ShortPath
from course_lib.reference import dual_solver as reference

# Labels alternate from +1. On each, the best gain needs well under the budget of steps, however
# ties are broken. The steepest pair needs far more on the first two, and the longest step on the
# third.
ZIGZAGS: list[tuple[str, list[list[float]], float]] = [
    (
        "seven points, with a cap",
        [[0.3, -0.3, 0.3, -0.7, 0.4, -0.4, 0.2], [-4.5, 1.6, -2.0, -0.4, -2.1, -2.5, -5.5]],
        5.0,
    ),
    (
        "eight points, with no cap",
        [[1.7, -0.6, 0.1, -0.7, 0, -1.5, 1, -1.3], [1.9, 0.4, 2.9, 4.6, -0.5, 3.1, 1.7, 0.8]],
        np.inf,
    ),
    (
        "eight points, with a low cap",
        [[0, -1.4, 0.8, -0.1, 1, -0.4, 0.7, -0.8], [6.8, 1.3, 2.8, 5.3, -4.7, -4, -3.6, -1.7]],
        2.0,
    ),
]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, coordinates, C in [
        ("three points on a line", [[6.0, 0, 4]], np.inf),
        ("points that coincide", [[0.0, 0, 1, -2, 1]], 2.0),
        *ZIGZAGS,
    ]:
        # Moving all the points changes K, and neither the gains nor the steps.
        X = np.transpose(coordinates) + rng.integers(-20, 21, len(coordinates)) / 10
        yield Case(description, {"K": X @ X.T, "y": np.resize([1.0, -1.0], len(X)), "C": C})


def _mistake(symptom: str, message: str, edits: dict[str, str]) -> Mistake:
    return Mistake(symptom, message, edits=edits | {"range(200)": "range(45)"}, symptom=symptom)


EXERCISES = [
    Exercise(
        reference.second_order_path,
        section="Challenge",
        challenge=True,
        cases=_cases,
        rule=ShortPath,
        returns=[SOUND],
        parts=[Part("a path of pair steps", 1, [SOUND]), Part("the steps saved", 3, [SHORT])],
        seconds=10.0,
        hints=[
            "You know the gain of a step t, and the best t. Put the one into the other. The "
            "result depends on the disagreement of the pair and on its curvature.",
            "With i fixed, work out that best gain for every j at once: `np.diag(K)` and `K[i]` "
            "give all the curvatures. Keep them above 1e-12, as in `pair_step`.",
            "Your formula is positive even for a j that wants a higher bias than i, where the "
            "step may be blocked. Choose only among ceilings below i. The stopping test still "
            "uses the lowest ceiling.",
        ],
        mistakes=[
            _mistake(
                "too_many_steps",
                "Your path takes too many steps. Do you rank the partners by what the best step "
                "gains? The steepest slope, the longest step and the nearest point each tell only "
                "part of that.",
                {"slopes**2 / (2 * curvatures)": "slopes"},
            ),
            _mistake(
                "stuck",
                "Your solver comes to steps that move nothing. Is the partner always a ceiling, "
                "under this cap, that wants a lower bias than i? Do you keep each new `alpha`?",
                {"is_ceiling & (slopes > 0)": "slopes > 0"},
            ),
            _mistake(
                "stops_early",
                "Your path ends before the optimum. Do you measure the violation against the "
                "lowest ceiling? The partner that you chose may disagree much less.",
                {"<= 1e-3": "<= 0.5"},
            ),
            _mistake(
                "start_missing",
                "Your path does not begin at α = 0. Put the start in the list, and make sure "
                "that no later step writes into that array.",
                {"return path": "return path[1:]"},
            ),
            _mistake(
                "over_cap",
                "A multiplier passes the cap. Does `C` reach `pair_step`?",
                {"i, j, C)": "i, j)"},
            ),
        ],
    )
]
