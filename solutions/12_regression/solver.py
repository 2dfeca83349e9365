"""Lesson 12's solver, which any correct method may answer, with its limits and its bias."""

from functools import partial

from autograder.lessons.spec import Exercise, Mistake, Part
from course_lib.checking.rules.dual_solver import PRECISE
from course_lib.checking.rules.regression import CAPPED, FREE, Limits, OptimalPulls
from course_lib.reference import regression as reference

from ..dual_solver.solver_loop import SOLVE_DUAL, loop_mistake
from . import cases

LIMITS = Exercise(
    reference.bias_limits,
    section="Floors and ceilings again",
    cases=cases.limit_cases,
    returns=["floors", "ceilings"],
    rule=Limits,
    parts=[Part("the floors", 1, ["floors"]), Part("the ceilings", 1, ["ceilings"])],
    hints=[
        "The error is b_i − b. Put that into each row of the table, and solve for b. A point on an "
        "edge has the same floor and ceiling.",
        "Every finite limit is b_i − ε or b_i + ε. A capped point keeps one limit of the free "
        "point next to it in the table, and loses the other.",
        "Build each array with two uses of `np.where`: one picks the sign of ε, and one puts in "
        "the infinity. Use strict inequalities with the allowance, so that all zeros works.",
    ],
    mistakes=[
        Mistake(
            "epsilon_mirrored",
            "Your ε has the wrong sign throughout. A point on the upper edge is above the curve, "
            "so b is below the bias that would put the curve through it.",
            edits={"    dust =": "    epsilon = -epsilon\n    dust ="},
        ),
        Mistake(
            "all_as_idle",
            "You give a point that pulls the limits of an idle one. A free point must be exactly "
            "on its edge, and a capped one on it or beyond.",
            edits={"beta < -dust": "False", "beta > dust,": "False,"},
        ),
        Mistake(
            "idle_without_range",
            "Your idle points have their floor equal to their ceiling. They may be anywhere in "
            "the tube, so the two are 2ε apart.",
            edits={"beta < -dust": "beta <= dust"},
            forms=[
                {"beta > dust,": "beta >= -dust,"},
                {
                    "can_rise, floors": "can_rise, np.where(abs(beta) > dust, floors, wanted)",
                    "can_fall, ceilings": "can_fall, np.where(abs(beta) > dust, ceilings, wanted)",
                },
            ],
        ),
        Mistake(
            "cap_ignored",
            "Your capped points have both limits. One at the cap may be any distance beyond its "
            "edge, so one of its limits is infinite.",
            edits={"beta < C - dust, beta > dust - C": "True, True"},
        ),
        Mistake(
            "caps_swapped",
            "Your capped points lose the wrong limit. One at +C is on or above the upper edge, "
            "and stays so however low b goes.",
            edits={"can_rise, can_fall =": "can_fall, can_rise ="},
        ),
        Mistake(
            "no_allowance",
            "You take a pull that rounding has left just off −C, 0 or C for a free one. Allow for "
            "that, as the docstring says.",
            edits={"1e-8 * np.abs(beta).max()": "0"},
        ),
        Mistake(
            "allowance_scale",
            "In some cases you put a pull on a bound that it is not on, or miss one that it is "
            "on. The allowance is relative to the largest pull of either sign.",
            edits={" * np.abs(beta).max()": ""},
            forms=[{"np.abs(beta).max()": other} for other in ("beta.max()", "C")],
            rare=True,
        ),
        Mistake(
            "targets_as_labels",
            "Your scores weigh each point by β times y, as a classifier's would. β carries its "
            "own sign.",
            edits={"K @ beta": "K @ (beta * y)"},
        ),
    ],
)

_solver_mistake = partial(loop_mistake, "5_000 * len(y)", "beta")

SOLVER = Exercise(
    reference.solve_regression_dual,
    section="The solver",
    cases=cases.solver_cases,
    returns=["beta"],
    rule=OptimalPulls,
    parts=[
        Part("with no pull at the cap", 3, [FREE]),
        Part("with pulls at the cap", 2, [CAPPED]),
        Part("a small tol", 1, [PRECISE]),
    ],
    forbidden=SOLVE_DUAL.forbidden,
    seconds=10.0,
    hints=[
        "Start from zeros, as floats. In each pass get the limits, find the highest floor i and "
        "the lowest ceiling j, and return if their difference is at most `tol`.",
        "The step t is the smallest of three positive numbers: the top of the parabola, how far "
        "β_i may rise, and how far β_j may fall.",
        "A negative β_i may rise to 0, and any other to C. A positive β_j may fall to 0, and any "
        "other to −C. Keep the curvature at 1e-12 or more.",
    ],
    mistakes=[
        _solver_mistake(
            "never_moved",
            "You return all zeros where the optimum has pulls. Is the violation floor minus "
            "ceiling? Can a pull leave 0, in either direction? Is `beta` an array of floats, even "
            "when `y` holds integers?",
            {"<= tol": ">= tol"},
        ),
        _solver_mistake(
            "over_cap",
            "Some of your pulls are beyond the cap. Does each step stop where β_i reaches C, and "
            "where β_j reaches −C?",
            {"C - beta[i]": "np.inf", "C + beta[j]": "2 * C"},
        ),
        _solver_mistake(
            "unbalanced",
            "Your pulls do not add up to 0. Is one of them ever moved or clipped by itself? Clip "
            "t, and then move both.",
            {"beta[j] -= t": "beta[j] -= t / 2"},
        ),
        _solver_mistake(
            "negated",
            "On some problems you return minus the optimal pulls. A point above the curve has a "
            "positive β.",
            {"return beta\n": "return -beta\n"},
        ),
        _solver_mistake(
            "no_tube",
            "On some problems your pulls are the optimal ones for ε = 0. Does `epsilon` reach the "
            "floors and ceilings?",
            {"y, C, epsilon)": "y, C, 0)"},
            steps=100,
        ),
        _solver_mistake(
            "not_finite",
            "Your pulls hold `nan` or `inf`. Look for a division by a curvature of 0, and for "
            "arithmetic with an infinite floor or ceiling.",
            {"np.zeros(len(y))": "np.zeros(len(y)) * np.inf"},
            steps=2,
        ),
        _solver_mistake(
            "not_optimal",
            "On some problems your pulls are feasible but not optimal. If no other cause is named "
            "here, check that a step stops where a pull reaches 0, and that the loop ends only "
            "once the violation is within `tol`.",
            {},
            steps=2,
        ),
        _solver_mistake(
            "imprecise",
            "Your answer is close, but not as close as a small `tol` asks. Does your stopping "
            "test use that argument, and does the loop run until it is met?",
            {"<= tol": "<= 1e-3"},
            steps=1000,
        ),
        Mistake(
            "gives_up",
            "Your solver gave up on a problem that has an optimum. If `bias_limits` passes, check "
            "the step. Does it stop where a pull reaches 0? Can a pull that is at 0 leave it? Are "
            "the pulls floats, and the limits worked out afresh in each pass?",
            edits={"-beta[i] if beta[i] < 0": "-beta[i] if beta[i] <= 0", "5_000 * len(y)": "10"},
            symptom="gives_up",
        ),
    ],
)

_FREE_POINTS = """
size = np.abs(beta)
free = (size > 1e-8 * size.max()) & (size < C - 1e-8 * size.max())
wanted = y - K @ beta - epsilon * np.sign(beta)
if free.any():
    return wanted[free].mean()
floors, ceilings = bias_limits(beta, K, y, C, epsilon)
return (np.max(floors) + np.min(ceilings)) / 2
""".strip()
_MIDPOINT = "(np.max(floors) + np.min(ceilings)) / 2"

BIAS = Exercise(
    reference.regression_bias,
    section="The bias",
    cases=cases.bias_cases,
    returns=["bias"],
    parts=[Part("the bias", 2, ["bias"])],
    hints=[
        "`bias_limits` tells you what every point accepts. Which floor and which ceiling matter?",
        "Take the middle of the highest floor and the lowest ceiling. That works with free points "
        "and without, and also when `tol` has left the floor a little above the ceiling.",
    ],
    mistakes=[
        Mistake(
            "curve_through_the_point",
            "Your bias puts the curve through the free points, on average. They lie on the tube's "
            "edges, ε above the curve or ε below it.",
            body=_FREE_POINTS,
            edits={" - epsilon * np.sign(beta)": ""},
        ),
        Mistake(
            "wrong_edge",
            "Your bias puts free points on the wrong edge. A positive β belongs to the upper edge, "
            "and a negative one to the lower.",
            body=_FREE_POINTS,
            edits={"- epsilon * np.sign(beta)": "+ epsilon * np.sign(beta)"},
            forms=[{" * np.sign(beta)": ""}],
        ),
        Mistake(
            "capped_averaged",
            "Your bias is the average over all support vectors. One at the cap may be far outside "
            "the tube, so it only bounds b.",
            body=_FREE_POINTS,
            edits={" & (size < C - 1e-8 * size.max())": ""},
        ),
        Mistake(
            "no_free_point",
            "Your bias is right whenever there is a free point. Without one, no average is safe, "
            "and neither is 0: b must lie between the highest floor and the lowest ceiling.",
            body=_FREE_POINTS,
            edits={"if free.any():": "if True:"},
            forms=[
                {_MIDPOINT: other} for other in ("0.0", "wanted.mean()", "np.mean(y - K @ beta)")
            ],
        ),
        Mistake(
            "dust_counted",
            "You count a pull that is 2e-15 from 0 or from the cap as free. Allow for rounding.",
            body=_FREE_POINTS,
            edits={"size > 1e-8 * size.max()": "size > 0", "C - 1e-8 * size.max()": "C"},
        ),
        Mistake(
            "mean_error",
            "Your bias makes the mean error 0, as in least squares. Here a point inside the tube "
            "or beyond it only bounds b.",
            body="return np.mean(y - K @ beta)",
        ),
        Mistake(
            "loosest_limits",
            "Your bias is the one that the lowest floor and the highest ceiling give. To suit "
            "every point, b must be above the highest floor and below the lowest ceiling.",
            edits={"np.max(floors) + np.min(ceilings)": "np.min(floors) + np.max(ceilings)"},
        ),
    ],
)
