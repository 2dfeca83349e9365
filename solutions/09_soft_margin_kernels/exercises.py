"""The exercises of lesson 09."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.reference import soft_margin_kernels as reference

from . import cases

_SLACKS = Exercise(
    reference.slacks,
    section="Slack is the hinge",
    cases=cases.slack_cases,
    returns=["slack"],
    parts=[Part("the slacks", 1, ["slack"])],
    hints=[
        "Follow the columns of the hand example: the score, then label times score, then how far "
        "that falls short of 1.",
        "One matrix product gives all N scores. `np.maximum` clips each entry of an array.",
    ],
    mistakes=[
        Mistake(
            "negative_slack",
            "Points behind their edge get a negative slack from you. A point cannot sell its spare "
            "room to the others: no slack is below 0.",
            edits={"np.maximum(0, ": "("},
        ),
        Mistake(
            "slack_without_labels",
            "Your slacks are right for positive points only. A negative point wants a score of −1 "
            "or less, and the label is what turns its demand round.",
            edits={"y * ": ""},
        ),
        Mistake(
            "slack_from_boundary",
            "You measure from the boundary, so points inside the street go free. Slack begins at "
            "the point's own edge, where label times score is 1.",
            edits={"1 - y": "-y"},
        ),
        Mistake("slack_without_bias", "Your scores leave out the bias.", edits={" + b": ""}),
        Mistake(
            "label_misses_bias",
            "The label multiplies only part of your score. It must multiply the bias too.",
            edits={"y * (X @ w + b)": "(y * (X @ w) + b)"},
        ),
        Mistake(
            "bias_outside_score",
            "Your bias is added to the slack itself. It is part of the score, so bracket the "
            "whole score before the label multiplies it.",
            edits={"(X @ w + b)": "(X @ w) + b"},
        ),
        Mistake(
            "slack_on_both_sides",
            "You charge for distance from the edge on either side. A point that is behind its "
            "edge needs no slack.",
            edits={"np.maximum(0, ": "np.abs("},
        ),
        Mistake(
            "array_as_one_number",
            "A test for one number has been given a whole array. To work on every entry at once, "
            "use `np.maximum` or a mask.",
            edits={"np.maximum": "max"},
        ),
        Mistake(
            "largest_entry_for_clipping",
            "`np.max` finds the largest entry of one array. `np.maximum` compares two things, "
            "entry by entry.",
            edits={"np.maximum": "np.max"},
        ),
        Mistake(
            "slack_as_distance",
            "Your slacks are divided by ‖w‖, which makes them distances. Slack is measured in "
            "units of score.",
            edits={"+ b))": "+ b)) / np.linalg.norm(w)"},
        ),
    ],
)

_OBJECTIVE = Exercise(
    reference.soft_margin_objective,
    section="Slack is the hinge",
    cases=cases.objective_cases,
    returns=["objective"],
    parts=[Part("the objective", 1, ["objective"])],
    hints=[
        "There are two terms: lesson 6's objective, and the bill for the slack.",
        "`C` is the cost of each unit of slack, whoever uses it. Nothing is averaged.",
    ],
    mistakes=[
        Mistake(
            "slack_averaged",
            "You average the slacks, as lessons 1 to 5 did. The soft margin charges `C` for their "
            "total.",
            edits={"np.sum": "np.mean"},
        ),
        Mistake(
            "half_missing",
            "Your term for the weights is twice too large. The penalty of lessons 1 to 5 had no ½, "
            "but the primal has one.",
            edits={"0.5 * ": ""},
        ),
        Mistake(
            "cost_on_weights",
            "Your `C` multiplies the term for the weights, as `reg` did. It belongs to the slack.",
            edits={"0.5 *": "0.5 * C *", "+ C * ": "+ "},
        ),
        Mistake("cost_unused", "Your slack is not multiplied by `C`.", edits={"+ C * ": "+ "}),
        Mistake(
            "slack_squared",
            "You square the slacks. That is another machine, whose multipliers have no cap.",
            edits={"slacks(w, b, X, y)": "slacks(w, b, X, y) ** 2"},
        ),
        Mistake(
            "length_not_squared",
            "You use the length of `w`, where the objective has its square.",
            edits={"(w @ w)": "np.linalg.norm(w)"},
        ),
        Mistake(
            "bias_in_objective",
            "You charge for the size of `b`. Shifting the street does not narrow it, and is free.",
            edits={"(w @ w)": "(w @ w + b * b)"},
        ),
    ],
)

_KINDS = Exercise(
    reference.point_kinds,
    section="Three kinds of point",
    cases=cases.kind_cases,
    returns=["result"],
    parts=[Part("the kinds", 2, ["result"])],
    hints=[
        "Work out the allowance first. Then each multiplier is near 0, near `C`, or neither.",
        "Start by calling every point free. A boolean array used as an index can then overwrite "
        "the entries of one kind at a time.",
    ],
    mistakes=[
        Mistake(
            "bounds_compared_exactly",
            "A multiplier that is only rounding away from 0 or `C` counts as free in your "
            "function. Use the allowance in the docstring.",
            edits={"1e-8 * alpha.max()": "0"},
            forms=[{"alpha <= dust": "alpha == 0", "alpha >= C - dust": "alpha == C"}],
        ),
        Mistake(
            "allowance_fixed",
            "With a tiny cap, you count every multiplier as on a bound. Is your allowance a fixed "
            "number? Scale it by the largest multiplier.",
            edits={"1e-8 * alpha.max()": "1e-8"},
            forms=[{"1e-8 * alpha.max()": "1e-8", "] = 2": "] = 2; kinds[alpha <= dust] = 0"}],
        ),
        Mistake(
            "allowance_from_cap",
            "Your answer fails when `C` is infinite. Is your allowance scaled by `C`? It would "
            "then be infinite too. Scale it by the largest multiplier.",
            edits={"alpha.max()": "C"},
        ),
        Mistake(
            "allowance_excludes_its_end",
            "When every multiplier is 0, you do not call them idle. The allowance is then 0 too, "
            "and a multiplier that equals it is still on its bound.",
            edits={"alpha <= dust": "alpha < dust"},
        ),
        Mistake(
            "largest_taken_for_cap",
            "You call the largest multiplier capped, even when it is well below `C`.",
            edits={"C - dust": "alpha.max() - dust"},
        ),
        Mistake(
            "capped_called_free",
            "You give every support vector the kind 1. Those at the cap are a kind of their own. "
            "(If you added two boolean arrays: in NumPy, `True + True` is `True`.)",
            edits={"] = 2": "] = 1"},
        ),
    ],
)

_GRADIENT = Exercise(
    reference.binary_hinge_gradient,
    section="Two roads to one optimum",
    cases=cases.gradient_cases,
    returns=["dw", "db"],
    parts=[Part("the weights' gradient", 2, ["dw"]), Part("the bias's gradient", 1, ["db"])],
    hints=[
        "First find the points whose slack is above 0. The others add nothing to either sum.",
        "Make one number per point: the slope of its hinge with respect to its score. As in "
        "lesson 3, one product with `X` then gives the data's share of `dw`.",
        "Divide by the number of all the points. Add the penalty's share afterwards, to `dw` only.",
    ],
    mistakes=[
        Mistake(
            "only_errors_pull",
            "Only misclassified points pull in your gradient. A point that is classified correctly "
            "but stands in the street has slack, and pulls just as hard.",
            edits={"y)) > 0": "y)) > 1"},
        ),
        Mistake(
            "every_point_pulls",
            "Every point pulls in your gradient. Behind its edge, a point's hinge is flat.",
            edits={"y)) > 0": "y)) >= 0"},
        ),
        Mistake(
            "hinge_slope_sign",
            "The data's share has the wrong sign. Slack falls when label times score rises.",
            edits={"-y * short": "y * short"},
        ),
        Mistake(
            "hinge_slopes_summed",
            "You add up the points' shares, but J has their mean.",
            edits={" / len(y)": ""},
            forms=[
                {"np.sum(slopes)": "np.sum(slopes) * len(y)"},
                {"slopes @ X": "slopes @ X * len(y)"},
            ],
        ),
        Mistake(
            "mean_over_violators",
            "You average over the points that have slack. The mean is over all N, those that add "
            "0 included.",
            edits={"len(y)": "max(1, short.sum())"},
        ),
        Mistake(
            "mean_of_no_points",
            "Your gradient is an average over the points that have slack, and `nan` when there "
            "are none. Add up their shares, and divide by the number of all the points.",
            edits={"len(y)": "short.sum()"},
        ),
        Mistake(
            "pull_grows_with_slack",
            "You weight each point by its slack. The hinge is a straight line, so it is just as "
            "steep for a small slack as for a large one.",
            edits={"y)) > 0": "y))"},
        ),
        Mistake(
            "penalty_slope_averaged",
            "You divide the penalty's share by N as well. Only the hinges are averaged.",
            edits={"2 * reg * w": "2 * reg * w / len(y)"},
        ),
        Mistake(
            "features_summed_together",
            "Your sum runs over the features too, so every weight gets the same share. Sum over "
            "the points only, which leaves D numbers.",
            edits={"slopes @ X": "np.sum(slopes @ X)"},
        ),
        Mistake(
            "penalty_slope_halved",
            "The penalty's share of `dw` is half of what it should be. J has no ½ to cancel the 2 "
            "that comes from the square.",
            edits={"2 * reg": "reg"},
        ),
        Mistake(
            "penalty_slope_missing",
            "Your `dw` is the data's share alone. The penalty has a slope too.",
            edits={" + 2 * reg * w": ""},
        ),
        Mistake(
            "bias_shrunk",
            "Your `db` includes a penalty on the bias. J has none, and with one, descent would "
            "not reach the dual's optimum.",
            edits={"np.sum(slopes)": "np.sum(slopes) + 2 * reg * b"},
        ),
    ],
)

_POLYNOMIAL = Exercise(
    reference.polynomial_kernel,
    section="The kernel trick",
    cases=cases.polynomial_cases,
    returns=["matrix"],
    parts=[Part("the matrix", 1, ["matrix"])],
    forbidden=["sklearn"],
    hints=[
        "Start from the (N, M) table of plain dot products. Lesson 7 built it for Z = X.",
        "The rest happens entry by entry: scale, add the constant, and raise to the power last.",
    ],
    mistakes=[
        Mistake(
            "constant_after_power",
            "You add `coef0` after taking the power. That only shifts every entry. Inside the "
            "bracket, it brings in all the lower powers.",
            edits={" + coef0) ** degree": ") ** degree + coef0"},
        ),
        Mistake(
            "gamma_scales_constant",
            "Your `gamma` multiplies `coef0` as well. It scales the dot product alone.",
            edits={"gamma * (X @ Z.T) + coef0": "gamma * (X @ Z.T + coef0)"},
        ),
        Mistake(
            "gamma_outside_power",
            "Your `gamma` multiplies the finished power. It belongs inside the bracket, on the "
            "dot product alone.",
            edits={"(gamma * (X @ Z.T) + coef0)": "gamma * (X @ Z.T + coef0)"},
        ),
        Mistake(
            "polynomial_gamma_unused",
            "Your dot products are not scaled by `gamma`.",
            edits={"gamma * ": ""},
        ),
        Mistake(
            "degree_fixed",
            "Your power is 2, whatever `degree` is. Use that argument.",
            edits={"** degree": "** 2"},
        ),
        Mistake(
            "points_not_in_columns",
            "Your matrix product does not line up. It pairs rows on its left with columns on its "
            "right, but `X` and `Z` both keep their points in rows.",
            edits={"Z.T": "Z"},
        ),
        Mistake(
            "caret_for_power",
            "In Python `^` is not a power: it works on the bits of whole numbers. Use `**`.",
            edits={"** degree": "^ degree"},
        ),
    ],
)

_RBF = Exercise(
    reference.rbf_kernel,
    section="The RBF kernel",
    cases=cases.rbf_cases,
    returns=["matrix"],
    parts=[Part("the matrix", 2, ["matrix"])],
    forbidden=["sklearn"],
    hints=[
        "First build the (N, M) table of squared distances, and test it on the hand example.",
        "Of the three terms in the expanded square, one depends on the row alone, one on the "
        "column alone, and one is a table of dot products.",
        "An (N, 1) array plus an (M,) array broadcasts to (N, M), as in lesson 3.",
    ],
    mistakes=[
        Mistake(
            "distance_not_squared",
            "Your exponent holds the distance, perhaps from `np.linalg.norm`. It needs its square.",
            edits={"np.maximum(squared_distances, 0)": "np.maximum(squared_distances, 0) ** 0.5"},
        ),
        Mistake(
            "exponent_positive",
            "Your kernel grows with distance. It should be 1 for equal points, and fall towards 0.",
            edits={"-gamma": "gamma"},
        ),
        Mistake(
            "gamma_as_sigma",
            "Your kernel is what you get by dividing by 2σ², with `gamma` as a bell curve's width "
            "σ. Here it simply multiplies the squared distance.",
            edits={"-gamma": "-0.5 / gamma**2"},
        ),
        Mistake(
            "gamma_divides",
            "You divide by `gamma`. A larger `gamma` should make the bump narrower.",
            edits={"-gamma": "-1 / gamma"},
        ),
        Mistake(
            "cross_term_halved",
            "A point is not at distance 0 from itself in your table. When you multiply out the "
            "square, the dot product appears twice.",
            edits={"- 2 * (X": "- (X"},
        ),
        Mistake(
            "cross_term_added",
            "Your table holds ‖x + z‖². Check the sign of the dot product.",
            edits={"- 2 * (X": "+ 2 * (X"},
        ),
        Mistake(
            "differences_summed_first",
            "You add up the coordinates' differences and then square, so they can cancel. Square "
            "each difference first.",
            body="return np.exp(-gamma * (X[:, None] - Z).sum(axis=2) ** 2)",
        ),
        Mistake(
            "lengths_of_all_points",
            "Your table is what you get by adding up the squares of a whole array. Each point "
            "needs its own squared length, so sum along each row.",
            edits={".sum(axis=1)[:, None]": ".sum()", "(Z**2).sum(axis=1)": "(Z**2).sum()"},
        ),
        Mistake(
            "kernel_overflows",
            "Your kernel gives `nan` or `inf` far from the origin. Is the exponential taken in "
            "pieces? They can leave the range of a float, so finish the squared distance first.",
            body="lengths = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1)\n"
            "return np.exp(-gamma * lengths) * np.exp(2 * gamma * X @ Z.T)",
        ),
        Mistake(
            "rows_paired_off",
            "Something with an entry for each row of `X` meets something with one for each row of "
            "`Z`, entry by entry. Every row must meet every row, so what belongs to `X` runs down "
            "the table, and what belongs to `Z` runs across it.",
            edits={"[:, None]": ""},
            forms=[{"(X @ Z.T)": "(X - Z)"}],
        ),
    ],
)

_SCORES = Exercise(
    reference.kernel_scores,
    section="Scoring new points",
    cases=cases.score_cases,
    returns=["result"],
    parts=[Part("the scores", 2, ["result"])],
    hints=[
        "Column j of `K_new` holds all that you need to know about new point j.",
        "Each training point has one signed strength. The sum runs over the training points, "
        "which are the rows, and must leave M numbers.",
    ],
    mistakes=[
        Mistake(
            "votes_unsigned",
            "All your training points vote for +1. Multipliers are never negative, so the sign of "
            "a vote has to come from the label.",
            edits={"(alpha * y)": "alpha"},
        ),
        Mistake(
            "votes_unweighted",
            "Every training point has an equal vote in your sum. Its strength is its multiplier.",
            edits={"(alpha * y)": "y"},
        ),
        Mistake("score_without_bias", "You leave out the bias.", edits={" + b": ""}),
        Mistake(
            "bias_subtracted",
            "You subtract the bias, as some books do. In this course a score adds it.",
            edits={" + b": " - b"},
        ),
        Mistake(
            "bias_in_every_vote",
            "You add the bias once for each training point. Add it once, after the sum.",
            edits={" + b": " + len(y) * b"},
        ),
        Mistake(
            "labels_for_scores",
            "You return the predicted labels. Return the scores, before their sign is taken.",
            edits={"(alpha * y) @ K_new + b": "np.sign((alpha * y) @ K_new + b)"},
        ),
        Mistake(
            "summed_over_new_points",
            "Your product runs along the wrong axis. Unlike a Gram matrix, `K_new` is not "
            "symmetric: the training points are its rows.",
            edits={"(alpha * y) @ K_new": "K_new @ (alpha * y)"},
        ),
        Mistake(
            "small_multipliers_dropped",
            "Your result leaves out tiny multipliers. Do you pick the support vectors with a "
            "threshold? With huge kernel values, tiny multipliers are all there is.",
            edits={"(alpha * y)": "(alpha * y * (alpha > 1e-8))"},
            rare=True,
        ),
    ],
)

_NARROW_BUMPS = prediction(
    reference.prediction_narrow_bumps,
    section="Break it: bumps that are too narrow",
    hints=[
        "No bump reaches the new point. What is left of its score?",
        "A training point feels only its own bump, and is on its edge, so αᵢyᵢ + b = yᵢ. Add up "
        "these 40 equations, and remember that the multipliers balance.",
    ],
    mistakes=[
        Mistake(
            "bias_forgotten",
            "The sum over the training points is 0, but a score has one more term.",
            body="return 0",
        ),
        Mistake(
            "majority_label",
            "That is the label that it will get. The question asks for its score.",
            body="return 1",
        ),
        Mistake(
            "bias_favours_minority",
            "The size is right. Check the sign: which class needs less help from its own bumps, "
            "if the multipliers are to balance?",
            body="return -0.5",
        ),
        Mistake(
            "labels_summed",
            "That is the sum of the 40 labels. How many times does the bias appear when you add "
            "up the 40 scores?",
            body="return 20",
        ),
        Mistake(
            "share_of_positives",
            "That is the share of positive points. The negative ones count as −1, not as 0.",
            body="return 0.75",
        ),
    ],
)

EXERCISES = [_SLACKS, _OBJECTIVE, _KINDS, _GRADIENT, _POLYNOMIAL, _RBF, _SCORES, _NARROW_BUMPS]
