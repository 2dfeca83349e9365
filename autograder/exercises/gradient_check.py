"""The exercises of lesson 04."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.exercises.spec import Case, Exercise, Mistake, Part, prediction
from course_lib.checking.judge import CHANGES_INPUTS
from course_lib.checking.rules import gradient_check as rules
from course_lib.reference import gradient_check as reference


def _entries(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Numbers of both signs, none of them near 0."""
    signs = np.resize([1, -1, 1], shape)
    return signs * rng.uniform(0.5, 2, shape).round(2)


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    with_zero = _entries(rng, 2, 2) * np.tri(2)
    for description, f, x, h in [
        ("two entries and a large step", rules.CUBES, _entries(rng, 2), 0.5),
        ("entries that affect each other, and a large step", rules.COUPLED, _entries(rng, 3), 0.25),
        ("a wide matrix", rules.WAVES, _entries(rng, 2, 3), 0.1),
        ("a tall matrix and a small step", rules.CORNER, _entries(rng, 3, 2), 1e-6),
        ("a square matrix with a zero in it", rules.COUPLED, with_zero, 0.2),
        ("three axes", rules.CORNER, _entries(rng, 2, 2, 2), 0.3),
        ("four axes, two of length 1", rules.COUPLED, _entries(rng, 1, 2, 1, 2), 0.01),
        ("a long vector of large entries", rules.CUBES, 20 * _entries(rng, 11), 1.5),
        ("an array of integers", rules.WAVES, rng.integers(1, 9, 4) * [1, -1, 1, 1], 0.01),
    ]:
        yield Case(description, {"f": f, "x": x, "h": h})
    yield Case("the default step", {"f": rules.WAVES, "x": _entries(rng, 3)})


def _error_cases(rng: np.random.Generator) -> Iterator[Case]:
    def pair(*factors: float) -> dict[str, np.ndarray]:
        a = _entries(rng, len(factors))
        return {"a": a, "b": a * factors}

    yield Case("two pairs", pair(1.5, 1.1))
    yield Case("the worst pair is negative", pair(1.1, rng.uniform(0.2, 0.4), 1.2))
    yield Case("the worst pair is a little too large", pair(1, 1, rng.uniform(1.01, 1.02)))
    yield Case("opposite signs", pair(1.2, 1, -0.5))
    a, b = pair(1.05, 1.1, 1, 1, 2, 0.9).values()
    sizes = np.array([100, 1, 1, 1, 0.01, 1])
    matrices = {"a": (a * sizes).reshape(2, 3), "b": (b * sizes).reshape(2, 3)}
    yield Case("a matrix whose worst pair is its smallest", matrices)
    yield Case("tiny entries", {name: 1e-6 * v for name, v in pair(3, 1, 1.1).items()})
    yield Case("a pair of zeros", {name: v * [1, 0, 1] for name, v in pair(1.3, 1, 1).items()})
    yield Case("one entry of a pair is zero", pair(1, 0, 1.1))
    yield Case("nothing but zeros", {"a": np.zeros(3), "b": np.zeros(3)})


def _direction_cases(rng: np.random.Generator) -> Iterator[Case]:
    for description, f, shape, h in [
        ("two entries and a large step", rules.CUBES, (2,), 0.5),
        ("a matrix", rules.COUPLED, (2, 3), 0.25),
        ("three axes and a small step", rules.WAVES, (3, 2, 2), 1e-4),
    ]:
        x, v = _entries(rng, *shape), _entries(rng, *shape)
        yield Case(description, {"f": f, "x": x, "v": v, "h": h})
    inputs = {"f": rules.CORNER, "x": _entries(rng, 4), "v": _entries(rng, 4)}
    yield Case("the default step", inputs)


def _kink_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The first rival's term rises through 0 and the second's falls, so their total stays put.
    X = rng.uniform(0.9, 1.1, (1, 1))
    W, V = np.array([[1.0, 0, 0]]), np.array([[0.0, 1, -1]])
    inputs = {"W": W, "V": V, "X": X, "y": np.array([0]), "h": 0.5}
    yield Case("one violation appears and another goes", inputs)
    for description, (N, D, C), h in [
        ("a step too small to cross anything", (4, 2, 3), 1e-9),
        ("many samples", (60, 3, 5), 0.3),
        ("as many samples as classes", (12, 4, 12), 0.15),
        ("a long step", (30, 2, 4), 2.0),
    ]:
        W, V = rng.normal(size=(2, D, C))
        X, y = rng.normal(size=(N, D)), rng.integers(C, size=N)
        yield Case(description, {"W": W, "V": V, "X": X, "y": y, "h": h})


_NUMERICAL_GRADIENT = Exercise(
    reference.numerical_gradient,
    section="One entry at a time",
    cases=_gradient_cases,
    rule=rules.NumericalGradient,
    returns=["gradient"],
    forbidden=["scipy"],
    parts=[
        Part("arrays of floats", 3.5, ["gradient"]),
        Part("arrays of integers", 0.5, ["gradient", rules.INTEGER_GRADIENT]),
    ],
    hints=[
        "Visit every entry with `np.ndindex`. For each one you need two values of `f`, and both "
        "times `f` is given the whole array.",
        "Work on a copy that holds floats. Remember the entry's value before you move it, so that "
        "you can set it from that value each time, and put it back before the next entry.",
    ],
    mistakes=[
        Mistake(
            "forward_difference",
            "This is a forward difference: it compares f above the entry with f at the entry. A "
            "central difference takes one step to each side.",
            edits={"centre - h": "centre", "(2 * h)": "h"},
        ),
        Mistake(
            "backward_difference",
            "You compare f at the entry with f below it, which is as lopsided as a forward "
            "difference. Take one step to each side.",
            edits={"centre + h": "centre", "(2 * h)": "h"},
        ),
        Mistake(
            "divided_by_h",
            "Your slopes are twice too steep. How far apart are your two points?",
            edits={"(2 * h)": "h"},
        ),
        Mistake(
            "multiplied_by_h",
            "You multiply by h where you should divide. Python reads `a / 2 * h` from the left.",
            edits={"(2 * h)": "2 * h"},
        ),
        Mistake(
            "step_undone",
            "Your second point is x itself. After a step up, one step down only brings you back.",
            edits={"centre - h": "centre"},
        ),
        Mistake(
            "ends_swapped",
            "Every slope has the wrong sign. The rise is the value above less the value below.",
            edits={"above - below": "below - above"},
        ),
        Mistake(
            "not_restored",
            "Each entry stays where you last moved it, so later slopes are measured at the wrong "
            "point. Put an entry back before you go on to the next.",
            edits={"        point[index] = centre\n": ""},
        ),
        Mistake(
            "aliased_points",
            "Every slope is 0, so `f` saw the same numbers twice. `a = x` makes no copy: it is a "
            "second name for one array, and a change through either name shows in both.",
            edits={"= f(point)": "= point", "above - below": "f(above) - f(below)"},
        ),
        Mistake(
            "step_ignored",
            "Your result is that of a tiny step, whatever `h` is. Use the `h` that you are given.",
            edits={"    gradient = np": "    h = 1e-5\n    gradient = np"},
        ),
        Mistake(
            "half_steps",
            "You step h / 2 to each side. That is a central difference too, but not the one asked "
            "for: here each point lies a whole h from x.",
            edits={"    gradient = np": "    h = h / 2\n    gradient = np"},
        ),
        Mistake(
            "all_at_once",
            "You move every entry at once, which gives one slope for them all. A partial "
            "derivative moves one entry and holds the others still.",
            body="return np.full(x.shape, (f(x + h) - f(x - h)) / (2 * h))",
        ),
        Mistake(
            "rows_moved",
            "Your loop runs over the first axis only, so in a matrix it moves a whole row at once. "
            "Visit every single entry.",
            edits={"np.ndindex(x.shape)": "range(len(x))", "= point[index]": "= point[index] + 0"},
        ),
        Mistake(
            "integers_swallow_h",
            "Your function treats integers differently from the same numbers as floats. An integer "
            "array cannot hold 3 + h or a slope of 0.5, and nor can its `copy` or `zeros_like`.",
            edits={"x.astype(float)": "x.copy()"},
            symptom=rules.SWALLOWED_STEP,
        ),
        Mistake(
            "x_left_changed",
            "`x` is different after your function returns, so a check would damage the weights "
            "that it checks. Put every entry back, or work on a copy.",
            edits={"    return gradient": "    x[...] = x - h\n    return gradient"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_TINY_STEP = prediction(
    reference.prediction_tiny_step,
    section="How small should h be?",
    hints=[
        "Write out 2 + h and 2 − h in full. How many significant digits does each need?",
        "Round both to what float32 can hold, and only then cube and subtract them.",
    ],
    mistakes=[
        Mistake(
            "exact_arithmetic",
            "That is the true slope, which exact arithmetic would give. What does float32 store "
            "for 2 + h?",
            body="return 12",
        ),
        Mistake(
            "step_rounded_to_zero",
            "There is no division by zero: h on its own is a perfectly good float. Look at the "
            "top of the fraction.",
            body="return np.nan",
        ),
    ],
)

_RELATIVE_ERROR = Exercise(
    reference.relative_error,
    section="How close is close?",
    cases=_error_cases,
    returns=["error"],
    parts=[Part("the error", 2, ["error"])],
    hints=[
        "Work out an array of errors, one for each pair of entries, and only then take the worst.",
        "Where the bottom of the fraction is 0, so is the top. Any other bottom gives 0 there.",
    ],
    mistakes=[
        Mistake(
            "absolute_error",
            "That is the largest difference. Divide each difference by the size of its own pair.",
            body="return np.max(np.abs(a - b))",
        ),
        Mistake(
            "signed_difference",
            "Your differences keep their sign, so an entry of `a` that is too low goes unnoticed.",
            edits={"np.abs(a - b)": "(a - b)"},
        ),
        Mistake(
            "mean_error",
            "You average the errors, so many good entries can hide one bad one. Take the worst.",
            edits={"np.max": "np.mean"},
        ),
        Mistake(
            "larger_entry",
            "You divide by the larger of the two sizes. Some books do; here it is their sum.",
            edits={"np.abs(a) + np.abs(b)": "np.maximum(np.abs(a), np.abs(b))"},
        ),
        Mistake(
            "sizes_cancel",
            "You add the two entries before taking their size, so opposite signs cancel.",
            edits={"np.abs(a) + np.abs(b)": "np.abs(a + b)"},
        ),
        Mistake(
            "zero_over_zero",
            "Where both entries are 0 you divide 0 by 0, and the `nan` spreads to the result.",
            edits={"np.where(size == 0, np.inf, size)": "size"},
        ),
        Mistake(
            "padded_denominator",
            "You add a small number to the bottom of every fraction. For tiny entries it is not "
            "small, and it shrinks their error. Treat only the pairs of zeros specially.",
            edits={"np.where(size == 0, np.inf, size)": "(size + 1e-8)"},
        ),
    ],
)

_DIRECTIONAL_DERIVATIVE = Exercise(
    reference.directional_derivative,
    section="Every entry at once",
    cases=_direction_cases,
    rule=rules.DirectionalDerivative,
    returns=["slope"],
    forbidden=["scipy"],
    parts=[Part("the slope", 1, ["slope", rules.CALLS])],
    hints=[
        "This is a central difference of g(t) = f(x + tv), a function of one number, at t = 0.",
        "There is no loop. Which two arrays are the points for t = h and t = −h?",
    ],
    mistakes=[
        Mistake(
            "one_sided",
            "You step along v but not against it. Take a central difference.",
            body="return (f(x + h * v) - f(x)) / h",
        ),
        Mistake(
            "direction_normalised",
            "You rescale v to length 1. The slope is to be compared with the gradient times v as "
            "it was given, so leave its length alone.",
            edits={"    ahead, behind =": "    v = v / np.linalg.norm(v)\n    ahead, behind ="},
        ),
        Mistake(
            "half_the_run",
            "Your slope is twice too steep: t runs all the way from −h to h.",
            edits={"(2 * h)": "h"},
        ),
        Mistake(
            "whole_gradient",
            "You call `f` for every entry. A direction is worth having because two calls do.",
            body="return np.sum(numerical_gradient(f, x, h) * v)",
            symptom=rules.TOO_MANY_CALLS,
        ),
    ],
)

_COUNT_KINKS = Exercise(
    reference.count_kinks,
    section="When correct code fails",
    cases=_kink_cases,
    returns=["count"],
    parts=[Part("the count", 2, ["count"])],
    hints=[
        "Each end of the step is a weight matrix, with scores and a margin matrix of its own.",
        "Turn each margin matrix into booleans that mark the violations. Where do they disagree?",
    ],
    mistakes=[
        Mistake(
            "totals_compared",
            "You compare the numbers of violations. One can appear while another goes, so compare "
            "them pair by pair.",
            edits={"np.sum(ahead != behind)": "abs(ahead.sum() - behind.sum())"},
        ),
        Mistake(
            "half_the_step",
            "You look between W and one end only. A central difference reaches to both sides.",
            edits={"(W - h * V)": "W"},
        ),
        Mistake(
            "costs_compared",
            "You count every cost that changes. A violation that merely grows or shrinks stays on "
            "the slope of its hinge: ask only whether each pair is a violation.",
            edits={" > 0": ""},
        ),
        Mistake(
            "one_way_crossings",
            "You count the violations that appear, and miss those that go. Both cross a kink.",
            edits={"ahead != behind": "ahead & ~behind"},
        ),
    ],
)

_HUNT = replace(
    prediction(
        reference.wrong_suspects,
        section="The hunt",
        hints=[
            "A fault shows only if the code that holds it affects the result. With the settings "
            "that you were given, how large is the penalty? How many rivals are not violations?",
            "Raise `reg` and the size of the weights to about 1, first one and then both.",
        ],
        mistakes=[
            Mistake(
                "nobody_accused",
                "At least one is wrong. The settings that you were given are too gentle.",
                body="return ''",
            ),
            Mistake(
                "penalty_untested",
                "There is more to find. Was the penalty large enough to matter in your tests?",
                body="return 'C'",
            ),
            Mistake(
                "hinge_untested",
                "There is more to find. Did your tests include rivals that are not violations?",
                body="return 'BF'",
            ),
            Mistake(
                "everyone_accused",
                "At least one is right. Does your check cross kinks, or use a poor `h`?",
                body="return 'ABCDEF'",
            ),
        ],
    ),
    rule=rules.Letters,
    returns=["verdict"],
    parts=[Part("the verdict", 2, ["verdict"])],
)

EXERCISES = [
    _NUMERICAL_GRADIENT,
    _TINY_STEP,
    _RELATIVE_ERROR,
    _DIRECTIONAL_DERIVATIVE,
    _COUNT_KINKS,
    _HUNT,
]
