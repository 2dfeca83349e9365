"""The challenge of lesson 04: a gradient checker that is not told where the kinks are."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.gradient_check_challenge import HINGES, Verdict
from course_lib.reference import gradient_check as reference

# A little more than the least by which the docstring says that a wrong claim misses.
_MISS = 0.0125


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        description: str,
        symptom: str,
        shape: tuple[int, ...],
        kinks: float | np.ndarray | None = None,
        *,
        share: float | None = None,
        miss: tuple[int, float] | None = None,
        bend: float = 0.25,
    ) -> Case:
        """Each entry of x has a hinge of its own, whose kink lies `kinks` below it, or far off.

        The claim takes `share` of those hinges' slopes, and `miss` adds an error to one entry.
        """
        x = rng.choice([-1, 1], shape) * rng.integers(4, 13, shape) / 8
        size = x.size
        distances = np.resize([0.5, -0.75] if kinks is None else kinks, size)
        # Two more hinges, one on its slope and one flat, tie all the entries together.
        common = rng.integers(-7, 8, (2, size)) / 10
        A = np.vstack([np.diag(rng.integers(10, 21, size) / 10), common])
        b = np.r_[distances * np.diag(A), 3, -3] - A @ x.ravel()
        shares = distances > 0 if share is None else np.full(size, share)
        claimed = np.r_[shares, 1, 0] @ A + 2 * bend * x.ravel()
        if miss:
            claimed[miss[0]] += miss[1]
        inputs = {"f": HINGES, "x": x, "claimed": claimed.reshape(shape), "A": A, "b": b}
        facts = {"right": miss is None, "symptom": symptom}
        return Case(description, inputs | {"bend": bend}, facts=facts)

    beside = np.array([1, -1]) * 10.0 ** -np.array([[3.5], [5.5], [7.5], [12]])
    flat = case("a slope of 0, claimed as 1e-12", "alarm_at_zero", (2,), -1, bend=0)
    flat.inputs["A"][:, 0], flat.inputs["claimed"][0] = 0, 1e-12
    flat.inputs["b"] = np.array([-3, -3, 3, -3]) - flat.inputs["A"] @ flat.inputs["x"]
    cases = [
        case("a right claim, far from any kink", "alarm_when_smooth", (2,)),
        case("a right claim, where f is straight", "alarm_when_smooth", (4, 6), bend=0),
        flat,
        case("a right claim, just beside a kink", "alarm_at_kink", (1,), 1e-12),
        case("a right claim, beside many kinks", "alarm_at_kink", (2, 2, 2), beside.ravel()),
        case("on kinks, the lowest subgradient", "alarm_at_kink", (3,), 0, share=0),
        case("on kinks, the highest subgradient", "alarm_at_kink", (3,), 0, share=1),
        case("on kinks, a subgradient in between", "alarm_at_kink", (3,), 0, share=0.3),
        case("the first entry is far too high", "missed_when_smooth", (2,), miss=(0, 1)),
        case("one entry is a little too low", "missed_when_smooth", (3,), miss=(1, -_MISS)),
        case("the last of many is a little high", "missed_when_smooth", (4, 6), miss=(-1, _MISS)),
        case(
            "on kinks, one entry is too high", "missed_at_kink", (4,), 0, share=1, miss=(2, _MISS)
        ),
        case(
            "on kinks, one entry is too low", "missed_at_kink", (4,), 0, share=0, miss=(1, -_MISS)
        ),
        case(
            "on many kinks, one is far off", "missed_at_kink", (4, 6), 0, share=0.5, miss=(7, 1.1)
        ),
        case("one entry is nan", "missed_nan", (3,), miss=(1, np.nan)),
    ]
    # In a fixed order, the verdicts could be given from memory.
    yield from (cases[index] for index in rng.permutation(len(cases)))


_TEST = "backward - slack <= claimed[index] <= forward + slack"

EXERCISES = [
    Exercise(
        reference.gradient_is_right,
        section="Challenge",
        cases=_cases,
        returns=["verdict"],
        rule=Verdict,
        parts=[Part("the verdicts", 4, ["verdict"])],
        challenge=True,
        hints=[
            "A central difference blends the two sides of x. Draw the hinge, and a chord to each "
            "side of a point: far from the kink, just beside it, and on it. Where does the true "
            "slope lie, compared with the two chords?",
            "A chord's slope is the mean of the slopes along it, and the slope of a convex "
            "function never falls. That bounds the slope at x from both sides, for any step.",
            "Test every entry against its bounds. Rounding moves a chord's slope by about "
            "1e-16 times f, divided by h, so widen them by more than that and less than 0.01.",
        ],
        mistakes=[
            Mistake(
                "alarm_when_smooth",
                "You reject a right claim with no kink near. Does your test leave room for "
                "rounding error, and is every difference divided by its own run?",
                edits={"1e-5, 1e-6": "1e-5, 0"},
                symptom="alarm_when_smooth",
            ),
            Mistake(
                "alarm_at_zero",
                "You reject a claim of 1e-12 for a slope of 0. Their relative error is 1, but "
                "their difference is only rounding.",
                edits={_TEST: f"({_TEST} and (forward != 0 or claimed[index] == 0))"},
                symptom="alarm_at_zero",
            ),
            Mistake(
                "alarm_at_kink",
                "You reject a right claim when a kink is on or beside x. No step is short enough "
                "to avoid every kink, and on one a whole range of slopes is right.",
                edits={_TEST: "abs((backward + forward) / 2 - claimed[index]) < 1e-4"},
                symptom="alarm_at_kink",
            ),
            Mistake(
                "missed_when_smooth",
                "You accept a claim with one wrong entry, where no kink is near. Is every entry "
                "tested, from both sides, and closely enough to see an error of 0.01?",
                edits={"1e-5, 1e-6": "1e-5, 0.1"},
                symptom="missed_when_smooth",
            ),
            Mistake(
                "missed_at_kink",
                "You accept a wrong claim when every entry is on a kink. A kink allows a range "
                "of slopes, but not all of them, and having no evidence is not a pass.",
                edits={"if not": "if forward - backward < 1e-3 and not"},
                symptom="missed_at_kink",
            ),
            Mistake(
                "missed_nan",
                "You accept a claim that holds `nan`. Every `<` and `>` with `nan` is false, so "
                "ask whether an entry is good, and not whether it is bad.",
                edits={_TEST: f"({_TEST} or np.isnan(claimed[index]))"},
                symptom="missed_nan",
            ),
        ],
    )
]
