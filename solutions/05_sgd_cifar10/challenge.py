"""The challenge of lesson 05: a schedule with averaging, on a budget of steps."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.sgd_cifar10_challenge import ABSOLUTE_ERROR, NEAR, NEARER, Budget
from course_lib.reference import sgd_cifar10 as reference


@cache
def _problem(N: int, D: int, C: int, reg: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Samples, targets and the lowest loss, which is the highest value of the loss's dual."""
    from scipy.optimize import minimize  # Slow to import, and grading does without it.

    rng = np.random.default_rng([N, D, C])
    X = rng.normal(size=(N, D)).round(1)
    # Not rounded: an error could then be exactly 0, and the processor would decide its sign.
    Y = X @ rng.normal(size=(D, C)) / D**0.5 + 0.4 * rng.normal(size=(N, C))

    def negated_dual(signs: np.ndarray) -> tuple[float, np.ndarray]:
        W = X.T @ signs.reshape(N, C) / (2 * reg * N)
        return N * reg * np.vdot(W, W) - np.vdot(signs, Y), (X @ W - Y).ravel()

    bounds, options = [(-1, 1)] * Y.size, {"ftol": 1e-13}
    best = minimize(negated_dual, np.zeros(Y.size), jac=True, bounds=bounds, options=options)
    return X, Y, round(-best.fun / N, 3)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, (N, D, C), reg, steps, unit, start in [
        ("features of ordinary size", (40, 6, 12), 0.015, 600, 1, 0),
        ("large features and a large reg", (48, 8, 10), 0.02, 600, 64, 0),
        ("small features, a tiny reg and a distant start", (40, 7, 12), 0.02, 500, 1 / 64, 30),
    ]:
        X, Y, lowest = _problem(N, D, C, reg)
        # Reordering and negating the columns changes the best weights, and leaves the losses along
        # the way as they are. So an answer that is close to a goal has one verdict for all secrets.
        features = rng.permutation(np.diag(rng.choice([-1.0, 1.0], D)))
        targets = rng.permutation(np.diag(rng.choice([-1.0, 1.0], C)))
        inputs = {
            "gradient": ABSOLUTE_ERROR,
            "W": features.T @ np.full((D, C), start / unit) @ targets,
            "reg": reg * unit**2,
            "steps": steps,
            "X": unit * X @ features,
            "Y": Y @ targets,
        }
        yield Case(description, inputs, facts={"lowest": lowest})


_RATE = "1 / (2 * reg * t)"

EXERCISES = [
    Exercise(
        reference.descend_on_budget,
        section="Challenge",
        cases=_cases,
        returns=["W"],
        rule=Budget,
        parts=[Part("coming within 25%", 2, [NEAR]), Part("coming within 5%", 2, [NEARER])],
        challenge=True,
        hints=[
            "How does the mean of t numbers follow from the mean of the first t − 1, and the new "
            "one? Write that as a factor times the old mean, plus a share of the new number.",
            "Set it beside the step in 'A step too far', which is a factor times W plus a push. "
            "Which rate makes the two factors equal? See whether the pushes then agree too.",
            "Go on stepping from the latest weights, and keep a separate mean of them to return. "
            "The earliest weights are far off, and should count for little or nothing.",
        ],
        mistakes=[
            Mistake(
                "over_budget",
                "You call `gradient` more often than `steps` allows.",
                edits={"steps + 1": "steps + 2"},
                symptom="over_budget",
            ),
            Mistake(
                "uphill",
                "Your steps go along the gradient, which is uphill.",
                edits={"W - rate": "W + rate"},
                symptom="uphill",
            ),
            Mistake(
                "constant_rate",
                "Your rate is the same in the last step as in the first. A mean gives each new "
                "number a smaller share than the one before.",
                edits={_RATE: "0.01"},
                symptom="constant_rate",
            ),
            Mistake(
                "beyond_critical",
                "Your first steps are all above the critical rate of 'A step too far', where the "
                "factor is below −1. How should the rate depend on `reg`?",
                edits={_RATE: "1 / t"},
                symptom="beyond_critical",
            ),
            Mistake(
                "last_weights",
                "You return the last weights of your descent, which still carry the kicks of the "
                "last few minibatches. What makes noise smaller without another gradient?",
                edits={"total / count": "W"},
                symptom="last_weights",
            ),
            Mistake(
                "mean_of_all",
                "You return the plain mean of all the weights. The first ones are far from the "
                "minimum, and count as much as the last.",
                edits={"t > steps // 2": "True"},
                symptom="mean_of_all",
            ),
        ],
    )
]
