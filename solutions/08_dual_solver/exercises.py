"""The exercises of lesson 08."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.checking.rules.dual_solver import FLOAT_INDEX, Indices, PairStep
from course_lib.reference import dual_solver as reference

from . import cases
from .solver_loop import SOLVE_DUAL

_CLIP = "t = min(max(t, low_i, low_j), high_i, high_j)"
_WANTED = "wanted_biases(alpha, K, y)"


_WANTED_BIASES = Exercise(
    reference.wanted_biases,
    section="The bias that each point wants",
    cases=cases.wanted_cases,
    returns=["array"],
    parts=[Part("the wanted biases", 1, ["array"])],
    hints=[
        "The sum over k pairs row i of `K` with one number per point. Which number?",
        "Make the vector whose entry k is α_k y_k. One matrix product then gives all N sums.",
    ],
    mistakes=[
        Mistake(
            "labels_left_out",
            "Your sum weighs each point by α alone. In w, each point is weighed by α times its "
            "label, and `K` holds no labels.",
            edits={"(alpha * y)": "alpha"},
        ),
        Mistake(
            "outer_label",
            "You multiply the sum by the label of point i. The label inside the sum belongs to "
            "the point that is summed over, k.",
            edits={"K @ (alpha * y)": "y * (K @ alpha)"},
        ),
        Mistake(
            "fixed_index_summed",
            "Your sum for point i uses α_i y_i in every term. Index i stays fixed, while α and y "
            "run over k together with the columns of `K`.",
            edits={"K @ (alpha * y)": "alpha * y * K.sum(axis=1)"},
        ),
        Mistake(
            "error_for_bias",
            "You return score minus label, which some books call the error. The wanted bias is "
            "what must be added to the score to reach the label: the opposite sign.",
            body="return K @ (alpha * y) - y",
        ),
        Mistake(
            "one_for_label",
            "You aim every score at +1. A negative point's edge of the street is at −1.",
            edits={"return y -": "return 1 -"},
        ),
        Mistake(
            "whole_matrix_summed",
            "You add up the whole matrix, so every point gets the same sum. Each point needs the "
            "sum along its own row.",
            edits={"K @ (alpha * y)": "np.sum(K * alpha * y)"},
        ),
        Mistake(
            "small_multipliers_dropped",
            "Your result leaves out tiny multipliers. Do you pick the support vectors with a "
            "threshold? With huge points, tiny multipliers are all there is.",
            edits={"(alpha * y)": "(alpha * y * (alpha > 1e-8))"},
            rare=True,
        ),
    ],
)

_PAIR_STEP = Exercise(
    reference.pair_step,
    section="Moving two multipliers",
    cases=cases.step_cases,
    other_calls=[_WANTED],
    returns=["alpha"],
    rule=PairStep,
    parts=[Part("the step", 3, ["alpha"])],
    hints=[
        "Go in three stages: the best t with no bounds, the interval of t that keeps both "
        "multipliers in [0, C], and then the move itself, on a copy of `alpha`.",
        "Solve 0 ≤ α_i + y_i t ≤ C for t, once for y_i = +1 and once for −1. Then do the same "
        "for 0 ≤ α_j − y_j t ≤ C. You get two intervals, and t must lie in both.",
        "For y_i = +1 the first interval is [−α_i, C − α_i]. The overlap of two intervals runs "
        "from the larger of their lower ends to the smaller of their upper ends.",
    ],
    mistakes=[
        Mistake(
            "step_downhill",
            "Your step goes the wrong way, and lowers the objective. With t added to y_i α_i, "
            "the slope is the wanted bias of i minus that of j.",
            edits={"wanted[i] - wanted[j]": "wanted[j] - wanted[i]"},
        ),
        Mistake(
            "curvature_lacks_two",
            "Your curvature counts K_ij once. Expanding ‖x_i − x_j‖² gives the cross term twice.",
            edits={"2 * K[i, j]": "K[i, j]"},
        ),
        Mistake(
            "labels_in_curvature",
            "Your curvature depends on the labels. They cancel in the change of w, which is "
            "t (x_i − x_j) whatever they are.",
            edits={"2 * K[i, j]": "2 * y[i] * y[j] * K[i, j]"},
        ),
        Mistake(
            "move_without_labels",
            "You add t to α_i and take it from α_j, which is right only for two positive points. "
            "t is the change in y α, so each multiplier's move depends on its label.",
            edits={"y[i] * t": "t", "y[j] * t": "t", ", C)\n": ", np.inf)\n"},
        ),
        Mistake(
            "not_clipped",
            "Your step goes to the top of the parabola even when that takes a multiplier out of "
            "[0, C]. Clip t first.",
            edits={_CLIP: "C = np.inf"},
        ),
        Mistake(
            "clipped_separately",
            "Your step is what you get by clipping each multiplier after the move. One then "
            "travels further than the other, and `alpha @ y` is no longer 0. Clip t, which moves "
            "both.",
            edits={_CLIP: "", "return new": "return new.clip(0, C)"},
        ),
        Mistake(
            "only_i_clipped",
            "Your step respects the bounds of α_i but not those of α_j. t must suit both.",
            edits={_CLIP: "t, C = min(max(t, low_i), high_i), np.inf"},
        ),
        Mistake(
            "only_j_clipped",
            "Your step respects the bounds of α_j but not those of α_i. t must suit both.",
            edits={_CLIP: "t, C = min(max(t, low_j), high_j), np.inf"},
        ),
        Mistake(
            "step_ignores_cap",
            "Your step stops at 0, but passes through the cap C.",
            edits={"curvature = max": "C = np.inf\n    curvature = max"},
        ),
        Mistake(
            "forward_only",
            "Your step respects the bounds only when t is positive. When the wanted bias of i is "
            "below that of j, the best t is negative and can meet a bound on that side.",
            edits={_CLIP: "t, C = min(t, high_i, high_j), np.inf"},
        ),
        Mistake(
            "flat_pair",
            "Your step stands still when the two points coincide. The curvature is then 0 and the "
            "objective is a straight line: if it slopes, go uphill as far as the bounds allow.",
            edits={"/ curvature": "/ curvature if curvature > 1e-12 else 0.0"},
        ),
        Mistake(
            "zero_over_zero",
            "Your step gives `nan` for two copies of one point, where slope and curvature are "
            "both 0. Keep the curvature above some tiny number.",
            edits={", 1e-12)": ", np.float64(0))"},
        ),
        Mistake(
            "alpha_overwritten",
            "A record of the steps would then hold the same array over and over. Work on a copy.",
            edits={"alpha.astype(float)": "alpha"},
            symptom=CHANGES_INPUTS,
        ),
    ],
)

_FLOORS_AND_CEILINGS = Exercise(
    reference.floors_and_ceilings,
    section="Floors and ceilings",
    cases=cases.floor_cases,
    returns=["is_floor", "is_ceiling"],
    parts=[Part("the floors and ceilings", 1, ["is_floor", "is_ceiling"])],
    hints=[
        "First make two boolean arrays that ignore the labels: which multipliers can grow, and "
        "which can shrink.",
        "y α rises when a positive point's α grows, or when a negative point's α shrinks. "
        "`np.where(condition, a, b)` picks from `a` or `b`, entry by entry.",
    ],
    mistakes=[
        Mistake(
            "inequality_reversed",
            "Your floors are the ceilings and your ceilings the floors. A positive point with "
            "α = 0 needs a score of at least 1, so it needs b to be at least its wanted bias.",
            edits={"y > 0": "y < 0"},
        ),
        Mistake(
            "labels_ignored",
            "You treat every point as positive. Multiplying an inequality by y = −1 reverses it, "
            "so the two roles swap for a negative point.",
            edits={"y > 0": "True"},
        ),
        Mistake(
            "cap_ignored",
            "You count a multiplier at C as free. It cannot grow, so it has only one role.",
            edits={"C - dust": "np.inf"},
        ),
        Mistake(
            "exact_bounds",
            "A multiplier that is 2e-15 from its bound counts as free in your function. Allow for "
            "rounding, as the docstring says.",
            edits={"1e-8": "0"},
        ),
        Mistake(
            "start_counted_as_free",
            "When every multiplier is 0, you take them all for free. The allowance for rounding "
            "is then 0 too, and a multiplier that equals the allowance is still on its bound.",
            edits={"alpha > dust": "alpha >= dust"},
        ),
        Mistake(
            "allowance_fixed",
            "With a tiny cap, you count every multiplier as on a bound. Is your allowance a fixed "
            "number? Scale it by the largest multiplier.",
            edits={"1e-8 * alpha.max()": "1e-8"},
            forms=[{"1e-8 * alpha.max()": "1e-6"}, {"1e-8 * alpha.max()": "1e-10"}],
        ),
    ],
)

_CHOOSE_PAIR = Exercise(
    reference.choose_pair,
    section="Floors and ceilings",
    cases=cases.pair_cases,
    returns=["i", "j"],
    rule=Indices,
    parts=[Part("the pair", 1, ["i", "j"])],
    hints=[
        "Call `floors_and_ceilings`. You need positions in the whole array, so do not drop the "
        "other points: give them a value that cannot win.",
        "No entry of `-np.inf` wins an `argmax`. What is the counterpart for `argmin`?",
    ],
    mistakes=[
        Mistake(
            "extremes_of_all",
            "You take the extremes of all the wanted biases. Such a point may be unable to "
            "move that way: choose i among the floors and j among the ceilings.",
            body="return wanted.argmax(), wanted.argmin()",
        ),
        Mistake(
            "index_in_subset",
            "Your indices count only the floors, or only the ceilings. Do you search "
            "`wanted[mask]`? That is a shorter array, whose positions are not those of `alpha`.",
            edits={
                "np.where(is_floor, wanted, -np.inf)": "wanted[is_floor]",
                "np.where(is_ceiling, wanted, np.inf)": "wanted[is_ceiling]",
            },
        ),
        Mistake(
            "masked_with_zero",
            "Your choice is the one that you get by hiding the other points as 0. But 0 wins the "
            "maximum when all floors are negative, and the minimum when all ceilings are "
            "positive.",
            edits={"-np.inf": "0", "np.inf": "0"},
        ),
        Mistake(
            "cap_not_passed",
            "Your choice ignores the cap. Do you hand `C` on? If you leave it out, it is infinite.",
            edits={"y, C)": "y)"},
        ),
        Mistake(
            "biases_for_indices",
            "You return the two wanted biases. The solver needs to know which points have them.",
            edits={"int(i), int(j)": "wanted[i], wanted[j]"},
        ),
        Mistake(
            "pair_swapped",
            "You have the right two points in the wrong order. The highest floor comes first.",
            edits={"int(i), int(j)": "int(j), int(i)"},
        ),
        Mistake(
            "value_looked_up",
            "On a tie, you return a point that has the right wanted bias but cannot move that way. "
            "Do you look the best value up in all of `wanted`? Other points may share it.",
            edits={
                "int(i), int(j)": "list(wanted).index(wanted[i]), list(wanted).index(wanted[j])"
            },
            forms=[
                {"int(i), int(j)": "[np.flatnonzero(wanted == wanted[k])[-1] for k in (i, j)]"},
                {"int(i), int(j)": "list(wanted).index(wanted[i]), j"},
            ],
        ),
        Mistake(
            "indices_are_floats",
            "Your indices are floats. The solver needs integers, for `wanted[i]`.",
            edits={"int(i), int(j)": "float(i), float(j)"},
            symptom=FLOAT_INDEX,
        ),
    ],
)

_RECOVER_BIAS = Exercise(
    reference.recover_bias,
    section="The bias",
    cases=cases.bias_cases,
    other_calls=[f"choose_pair(alpha, {_WANTED}, y, C)"],
    returns=["bias"],
    parts=[Part("the bias", 3, ["bias"])],
    hints=[
        "Start from the wanted biases. Which points demand that b equal theirs exactly?",
        "A free point is both a floor and a ceiling. If there is none, any b from the highest "
        "floor to the lowest ceiling is right.",
    ],
    mistakes=[
        Mistake(
            "bias_sign",
            "Your bias has the wrong sign. Our score is wᵀx + b, though some books write wᵀx − b.",
            edits={"return float": "return -float"},
        ),
        Mistake(
            "capped_averaged",
            "Your bias is the average over all support vectors. One at the cap can lie inside the "
            "street or beyond it, so it only bounds b. Average over 0 < α < C.",
            edits={"is_floor & is_ceiling": "alpha > 1e-8"},
            forms=[
                {"is_floor & is_ceiling": "alpha > 1e-8 * alpha.max()"},
                {"is_floor & is_ceiling": "alpha > 1e-8", "free.any()": "True"},
            ],
        ),
        Mistake(
            "every_positive_averaged",
            "Your bias is the average over every α above 0. A point at the cap only bounds b, and "
            "so does one whose α is 0 but for rounding. Average over the free points.",
            edits={"is_floor & is_ceiling": "alpha > 0"},
        ),
        Mistake(
            "all_averaged",
            "Your bias is the average over every point. One with α = 0 need not be on its edge of "
            "the street, so it only bounds b.",
            body=f"return {_WANTED}.mean()",
        ),
        Mistake(
            "bias_summed",
            "You add up the free points' wanted biases. Each of them is b already: take the mean.",
            edits={".mean()": ".sum()"},
        ),
        Mistake(
            "bias_without_labels",
            "Your scores weigh each point by α alone. They need α times the label.",
            edits={_WANTED: "y - K @ alpha"},
        ),
        Mistake(
            "wrong_kernel",
            "Your bias is what you get from dot products of the rows of `K`, as if they were the "
            "points. `K` already holds the dot products that the solver used, and b must use the "
            "same ones.",
            edits={_WANTED: "wanted_biases(alpha, K @ K.T, y)"},
        ),
        Mistake(
            "dust_counted",
            "You count a multiplier that is 2e-15 from its bound as free, so a point far from "
            "the street gets a say in b. Allow for rounding.",
            edits={"is_floor & is_ceiling": "(alpha > 0) & (alpha < C)"},
        ),
        Mistake(
            "no_free_vector",
            "Your bias is right whenever there is a free support vector. Without one, no average "
            "is safe, and neither is 0: b must lie between the highest floor and lowest ceiling.",
            edits={"if free.any():": "if True:"},
            forms=[
                {"float(wanted[is_floor].max() + wanted[is_ceiling].min()) / 2": other}
                for other in ("0.0", "wanted.mean()", "wanted[alpha > 1e-8].mean()")
            ],
        ),
    ],
)

_MARGIN_FROM_ALPHA = Exercise(
    reference.margin_from_alpha,
    section="The margin",
    cases=cases.margin_cases,
    other_calls=[_WANTED, "dual_objective(alpha, K, y)"],
    returns=["margin"],
    parts=[Part("the margin", 1, ["margin"])],
    hints=[
        "You have no w, but you need only its length. Put w = Σ α_i y_i x_i into wᵀw.",
        "‖w‖² is the double sum in the dual objective, without the ½.",
    ],
    mistakes=[
        Mistake(
            "sum_of_alpha",
            "Your margin is the one that ‖w‖² = Σα gives. That holds at the hard-margin optimum, "
            "but not once a multiplier is held back by the cap. Work ‖w‖² out from `K`.",
            edits={"signed @ K @ signed": "alpha.sum()"},
        ),
        Mistake(
            "root_missing",
            "You return 1/‖w‖². The margin is a length, 1/‖w‖.",
            edits={"np.sqrt": ""},
        ),
        Mistake(
            "whole_street",
            "You return the width of the whole street. The margin ρ is half of that.",
            edits={"1 /": "2 /"},
        ),
        Mistake(
            "norm_without_labels",
            "Your ‖w‖² leaves out the labels. `K` does not hold them.",
            edits={"alpha * y": "alpha"},
        ),
        Mistake(
            "scores_for_weights",
            "Your margin comes from the length of the vector that holds the N values of wᵀx_i. "
            "That vector is not w. You can get ‖w‖² from `K`, but not w itself.",
            edits={"np.sqrt(signed @ K @ signed)": "np.linalg.norm(K @ signed)"},
        ),
    ],
)

_PREDICTION = prediction(
    reference.prediction_capped_margin,
    section="The margin",
    hints=[
        "Without a cap, two multipliers were 1/8. How far can they get now?",
        "Both stop at the cap, and the third stays 0. Work out w = Σ α_i y_i x_i, and then ρ.",
    ],
    mistakes=[
        Mistake(
            "cap_has_no_effect",
            "That is the hard margin. It needed multipliers of 1/8, which this cap forbids.",
            body="return 2",
        ),
        Mistake(
            "shortcut_under_cap",
            "That is 1/√Σα. Did the proof of ‖w‖² = Σα allow for multipliers at a cap?",
            body="return 2.24",
        ),
        Mistake("weight_for_margin", "That is w. One more step gives ρ.", body="return 0.4"),
        Mistake("width_for_margin", "That is the whole street, which is 2ρ wide.", body="return 5"),
    ],
)

EXERCISES = [
    _WANTED_BIASES,
    _PAIR_STEP,
    _FLOORS_AND_CEILINGS,
    _CHOOSE_PAIR,
    SOLVE_DUAL,
    _RECOVER_BIAS,
    _PREDICTION,
    _MARGIN_FROM_ALPHA,
]
