"""The exercises of lesson 04."""

from dataclasses import replace

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.checking.rules import gradient_check as rules
from course_lib.reference import gradient_check as reference

from . import cases

_NUMERICAL_GRADIENT = Exercise(
    reference.numerical_gradient,
    section="One entry at a time",
    cases=cases.gradient_cases,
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
            "Your slopes are what you get by multiplying by h where you should divide. Python "
            "reads `a / 2 * h` from the left.",
            edits={"(2 * h)": "2 * h"},
        ),
        Mistake(
            "step_undone",
            "Your slopes are half of a forward difference, as when the second point is x itself. "
            "After a step up, one step down only brings you back.",
            edits={"centre - h": "centre"},
        ),
        Mistake(
            "ends_swapped",
            "Every slope has the wrong sign. The rise is the value above minus the value below.",
            edits={"above - below": "below - above"},
        ),
        Mistake(
            "not_restored",
            "Your slopes are what you get if each entry stays where it was last moved, so that "
            "later ones are measured at the wrong point. Put an entry back before you go on to "
            "the next.",
            edits={"        point[index] = centre\n": ""},
        ),
        Mistake(
            "aliased_points",
            "Every slope is 0. Does `f` see the same numbers twice? It does if your two points "
            "are one array (`a = x` makes no copy), or if you move a copy and give it the "
            "original (`flatten` and `astype` make copies). And is each slope stored?",
            edits={"= f(point)": "= point", "above - below": "f(above) - f(below)"},
        ),
        Mistake(
            "h_left_out",
            "Your slopes are half the rise, with no division by h. The run between your points is "
            "2h.",
            edits={"(2 * h)": "2"},
        ),
        Mistake(
            "rise_only",
            "You return the rise. A slope is the rise divided by the run.",
            edits={" / (2 * h)": ""},
        ),
        Mistake(
            "rise_not_bracketed",
            "Your slopes are what you get if only the second value of `f` is divided. Are there "
            "brackets round the whole rise?",
            edits={"(above - below)": "above - below"},
        ),
        Mistake(
            "first_entry_only",
            "Only the first entry has a slope. Is your `return` inside the loop?",
            edits={"    return gradient": "        return gradient"},
        ),
        Mistake(
            "last_entry_only",
            "Only the last entry has a slope. Is the line that stores it outside the loop?",
            edits={"        gradient[index]": "    gradient[index]"},
        ),
        Mistake(
            "steps_pile_up",
            "Your slopes are what you get if each entry's step is still there when the next is "
            "moved. Start from x afresh for every entry.",
            body="""
                step, gradient = np.zeros(x.shape), np.zeros(x.shape)
                for index in np.ndindex(x.shape):
                    step[index] = h
                    gradient[index] = (f(x + step) - f(x - step)) / (2 * h)
                return gradient
            """,
        ),
        Mistake(
            "values_as_indices",
            "You index with floats. Are they the values in `x`? Loop over its positions instead, "
            "which `np.ndindex` gives from its shape.",
            edits={"np.ndindex(x.shape)": "x"},
        ),
        Mistake(
            "matrices_only",
            "You ask for an axis that `x` does not have. It may have any number of axes, and "
            "`np.ndindex` copes with them all.",
            edits={"np.ndindex(x.shape)": "np.ndindex(x.shape[0], x.shape[1])"},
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
            "one_number",
            "You return one slope, from moving every entry at once. A gradient has a slope for "
            "each entry, found by moving that entry alone.",
            body="return (f(x + h) - f(x - h)) / (2 * h)",
        ),
        Mistake(
            "rows_moved",
            "In a matrix, your slopes are those of moving a whole row at once, as a loop over the "
            "first axis does. Visit every single entry.",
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
            "A gradient check must not damage the weights that it checks. Put every entry back, "
            "or work on a copy.",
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
    cases=cases.error_cases,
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
            "Your error is what you get by adding the two entries before taking their size, so "
            "that opposite signs cancel.",
            edits={"np.abs(a) + np.abs(b)": "np.abs(a + b)"},
        ),
        Mistake(
            "zero_over_zero",
            "Your result is `nan` wherever a pair of entries are both 0, which is what 0 / 0 "
            "gives. Such a pair has an error of 0.",
            edits={"np.where(size == 0, np.inf, size)": "size"},
        ),
        Mistake(
            "nothing_left",
            "When every pair is two zeros, nothing is left to take the largest of. Give such "
            "pairs an error of 0, and do not leave them out.",
            edits={"np.max(errors)": "np.max(errors[size > 0])"},
            forms=[{"np.inf": "np.nan", "np.max": "np.nanmax"}],
        ),
        Mistake(
            "gives_up_at_zeros",
            "Where there is a pair of zeros, you return 0 for the whole array. The others still "
            "count.",
            edits={"np.max(errors)": "np.max(errors) * np.all(size)"},
        ),
        Mistake(
            "all_errors",
            "Those are the errors of all the pairs. Return only the worst.",
            edits={"np.max(errors)": "errors"},
        ),
        Mistake(
            "array_as_one_truth",
            "A test for one number has been given a whole array. Pick out entries with a mask, "
            "and find the largest with `np.max`.",
            edits={"np.max(errors)": "np.max(errors) if size > 0 else 0"},
        ),
        Mistake(
            "padded_denominator",
            "Your error is too small for tiny entries, as if the bottom of the fraction had a "
            "floor or a small number added. Treat only the pairs of zeros specially.",
            edits={"np.where(size == 0, np.inf, size)": "(size + 1e-8)"},
        ),
    ],
)

_DIRECTIONAL_DERIVATIVE = Exercise(
    reference.directional_derivative,
    section="Every entry at once",
    cases=cases.direction_cases,
    rule=rules.DirectionalDerivative,
    returns=["slope"],
    forbidden=["scipy"],
    parts=[Part("the slope", 1, ["slope", rules.CALLS])],
    hints=[
        "This is a central difference of u(t) = f(x + tv), a function of one number, at t = 0.",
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
            "Your slope is the one along v rescaled to length 1. The slope is to be compared with "
            "the gradient times v as it was given, so leave its length alone.",
            edits={"    ahead, behind =": "    v = v / np.linalg.norm(v)\n    ahead, behind ="},
        ),
        Mistake(
            "half_the_run",
            "Your slope is twice too steep: t runs all the way from −h to h.",
            edits={"(2 * h)": "h"},
        ),
        Mistake(
            "multiplied_by_h",
            "Your slopes are what you get by multiplying by h where you should divide. Python "
            "reads `a / 2 * h` from the left.",
            edits={"(2 * h)": "2 * h"},
        ),
        Mistake(
            "direction_ignored",
            "You move every entry by h, whatever `v` is. The move should be h times `v`.",
            edits={"h * v": "h"},
        ),
        Mistake(
            "whole_direction",
            "Your points lie a whole `v` from x. They should lie only h times `v` from it.",
            edits={"h * v": "v"},
        ),
        Mistake(
            "divided_by_direction",
            "Your result is the array that dividing by `v` gives. The run is measured in t, from "
            "−h to h.",
            edits={"(2 * h)": "(2 * h * v)"},
        ),
        Mistake(
            "whole_gradient",
            "You call `f` more often than you need to. A direction is worth having because two "
            "calls do, however many entries `x` has.",
            body="return np.sum(numerical_gradient(f, x, h) * v)",
            symptom=rules.TOO_MANY_CALLS,
        ),
    ],
)

_COUNT_KINKS = Exercise(
    reference.count_kinks,
    section="When correct code fails",
    cases=cases.kink_cases,
    other_calls=["margin_matrix(X @ (W + h * V), y), margin_matrix(X @ (W - h * V), y)"],
    returns=["count"],
    parts=[Part("the count", 2, ["count"])],
    hints=[
        "Each end of the step is a weight matrix, with scores and a margin matrix of its own.",
        "Turn each margin matrix into booleans that mark the violations. Where do they disagree?",
    ],
    mistakes=[
        Mistake(
            "totals_compared",
            "Your count is the change in the number of violations. One can appear while another "
            "goes, so compare them pair by pair.",
            edits={"np.sum(ahead != behind)": "abs(ahead.sum() - behind.sum())"},
        ),
        Mistake(
            "half_the_step",
            "Your count is that of the kinks between W and one end only. A central difference "
            "reaches to both sides.",
            edits={"(W - h * V)": "W"},
        ),
        Mistake(
            "costs_compared",
            "You count every pair that is a violation at either end, as comparing the costs "
            "themselves does. One that is a violation at both ends never leaves its slope.",
            edits={" > 0": ""},
        ),
        Mistake(
            "never_negative",
            "Your count is always 0. If you look for a change of sign, remember that a margin "
            "matrix has no negative entries: a safe rival holds 0.",
            edits={"np.sum(ahead != behind)": "0"},
        ),
        Mistake(
            "masks_subtracted",
            "NumPy will not subtract one mask from another. Ask where the two are unequal.",
            edits={"ahead != behind": "ahead - behind"},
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
