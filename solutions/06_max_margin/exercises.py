"""The exercises of lesson 06."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import BORROWS, CHANGES_INPUTS
from course_lib.checking.rules import max_margin as rules
from course_lib.reference import max_margin as reference

from . import cases

READY_MADE = ["sklearn.svm", "sklearn.linear_model", "course_lib.black_box"]
# The reference with exact derivatives, which makes its variants several times quicker to try.
_QUICK_PRIMAL = """
rows = y[:, None] * np.column_stack([X, np.ones(len(y))])
mask = np.append(np.ones(X.shape[1]), 0)
limits = {"type": "ineq", "fun": lambda v: rows @ v - 1, "jac": lambda v: rows}
result = minimize(lambda v: (mask @ v**2 / 2, mask * v), 0 * mask, jac=True, constraints=limits)
if not result.success:
    raise ValueError(result.message)
return result.x[:-1], result.x[-1]
"""

EXERCISES = [
    Exercise(
        reference.signed_distances,
        section="The distance to a boundary",
        cases=cases.distance_cases,
        returns=["array of distances"],
        parts=[Part("the distances", 1, ["array of distances"])],
        hints=[
            "Start with the scores: one for each row of `X`, as in lesson 1.",
            "A score is the distance stretched by one number, the same for every point. "
            "`np.linalg.norm` gives the length of a vector.",
        ],
        mistakes=[
            Mistake(
                "scores_for_distances",
                "These are the scores. Doubling `w` and `b` doubles them, although the boundary "
                "stays where it is, so they cannot be distances yet.",
                edits={" / np.linalg.norm(w)": ""},
            ),
            Mistake(
                "divided_by_squared_length",
                "Your distances are the scores divided by ‖w‖². That gives p, the number of "
                "copies of `w` in the step from the boundary. Each copy has length ‖w‖.",
                edits={"np.linalg.norm(w)": "(w @ w)"},
            ),
            Mistake(
                "sign_dropped",
                "Your distances are all positive. Keep the sign: it says on which side a point is.",
                edits={"(X @ w + b)": "abs(X @ w + b)"},
            ),
            Mistake(
                "bias_left_out",
                "You measure from a parallel boundary through the origin. The score includes `b`.",
                edits={" + b": ""},
            ),
            Mistake(
                "bias_subtracted",
                "You subtract `b`, as some books do. In this course the score adds it.",
                edits={"+ b": "- b"},
            ),
            Mistake(
                "bias_in_length",
                "Your distances are what you get if `b` is counted in the length of `w`. The bias "
                "moves the boundary, but has no part in how fast the score changes across it.",
                edits={"norm(w)": "norm(np.append(w, b))"},
            ),
            Mistake(
                "only_bias_divided",
                "Only `b` is divided by ‖w‖ in your result. Are there brackets round the whole "
                "score? `/` comes before `+`.",
                edits={"(X @ w + b)": "X @ w + b"},
            ),
            Mistake(
                "entries_counted",
                "Your scores are divided by the number of entries of `w`, which is what `len(w)` "
                "gives. Its length as a vector, ‖w‖, is the square root of their sum of squares.",
                edits={"np.linalg.norm(w)": "len(w)"},
            ),
            Mistake(
                "points_as_columns",
                "The shapes in your product are those of `w` on the left of `X`. The formula wᵀx "
                "is for one point, while `X` has a point in each row: it is `(N, D)`, and `w` is "
                "`(D,)`.",
                edits={"X @ w": "w.T @ X"},
            ),
            Mistake(
                "bias_not_divided",
                "Your distances are those of `w` at length 1 with `b` left as it was, which moves "
                "the boundary. The whole score must be divided.",
                body="return X @ w / np.linalg.norm(w) + b",
            ),
            Mistake(
                "length_guarded",
                "With tiny weights your distances collapse to 0. Do you add a small number to "
                "‖w‖, or put a floor under it? `w` is never zero, and a distance must not depend "
                "on its scale.",
                edits={"np.linalg.norm(w)": "(np.linalg.norm(w) + 1e-10)"},
            ),
        ],
    ),
    Exercise(
        reference.geometric_margin,
        section="The margin and the street",
        cases=cases.margin_cases,
        returns=["margin"],
        parts=[Part("the margin", 1, ["margin"])],
        hints=[
            "You have the signed distances. What makes one positive exactly when its point is on "
            "the correct side?",
            "The margin belongs to the point that is worst off. It is one of the N numbers, with "
            "its sign.",
        ],
        mistakes=[
            Mistake(
                "sides_ignored",
                "You take the nearest point, whichever side it is on. A point on the wrong side "
                "must make the margin negative, so the labels are needed.",
                edits={"y * signed_distances(w, b, X)": "abs(signed_distances(w, b, X))"},
            ),
            Mistake(
                "labels_left_out",
                "You take the lowest signed distance, which belongs to the farthest negative "
                "point. That point is safe: its label should turn the sign round.",
                edits={"y * ": ""},
            ),
            Mistake(
                "mean_distance",
                "You average over the points. The street ends at the first point that it meets.",
                edits={"np.min": "np.mean"},
            ),
            Mistake(
                "width_for_margin",
                "That is the width of the whole street, 2ρ. The margin runs from the boundary to "
                "one edge.",
                edits={"np.min": "2 * np.min"},
            ),
            Mistake(
                "margin_in_scores",
                "Your margin is measured in scores, so it grows when `w` and `b` are scaled up. "
                "Measure it in distances.",
                edits={"signed_distances(w, b, X)": "(X @ w + b)"},
            ),
            Mistake(
                "divided_twice",
                "Your margin is divided by ‖w‖ twice. A signed distance has been divided already.",
                edits={"(w, b, X))": "(w, b, X)) / np.linalg.norm(w)"},
            ),
            Mistake(
                "canonical_assumed",
                "You return 1/‖w‖. That is the margin only when `w` and `b` are in canonical "
                "form. These may have any scale, so look at the points.",
                body="return 1 / np.linalg.norm(w)",
            ),
        ],
    ),
    Exercise(
        reference.canonical_form,
        section="Fixing the scale",
        cases=cases.canonical_cases,
        other_calls=["geometric_margin(w, b, X, y)"],
        returns=["w", "b"],
        parts=[Part("w", 0.5, ["w"]), Part("b", 0.5, ["b"])],
        hints=[
            "Work out label times score for every point. Which of these must become 1?",
            "Dividing `w` and `b` by the same positive number divides every score by it.",
        ],
        mistakes=[
            Mistake(
                "bias_not_scaled",
                "You return `b` as it was. Unless it is scaled along with `w`, the boundary moves.",
                edits={"b / smallest": "b"},
            ),
            Mistake(
                "unit_length",
                "You scale `w` to length 1. That is another convention. In ours it is the nearest "
                "point's score that has size 1.",
                edits={"np.min(y * (X @ w + b))": "np.linalg.norm(w)"},
            ),
            Mistake(
                "scaled_by_distance",
                "You divide by the margin, which is a distance. The number that must become 1 is "
                "a score.",
                edits={"np.min(y * (X @ w + b))": "geometric_margin(w, b, X, y)"},
            ),
            Mistake(
                "lowest_score",
                "You divide by the lowest score, which is negative and belongs to the farthest "
                "negative point. The nearest point has the smallest label times score.",
                edits={"y * (X @ w + b)": "X @ w + b"},
            ),
            Mistake(
                "multiplied",
                "You multiply by the smallest label times score, which squares it. It should "
                "become 1.",
                edits={"/ smallest": "* smallest"},
            ),
            Mistake(
                "scaled_in_place",
                "`w /= k` would write into the caller's array, while `w / k` makes a new one.",
                edits={"return w / smallest": "w /= smallest; return w"},
                symptom=CHANGES_INPUTS,
            ),
        ],
    ),
    Exercise(
        reference.solve_primal,
        section="The primal problem",
        cases=cases.primal_cases,
        returns=["w", "b"],
        rule=rules.Primal,
        parts=[
            Part("the widest street", 3, ["boundary"]),
            Part("an error only where there is no street", 1, ["refusal"]),
        ],
        forbidden=READY_MADE,
        tolerance=0.02,
        seconds=30,
        hints=[
            "SciPy varies one flat vector. Let it have D + 1 entries, the weights and then the "
            "bias, and take it apart again in each function that receives it.",
            "Write two small functions inside yours, where they can see `X` and `y`. The objective "
            "ignores the last entry. The constraint function returns N numbers, each of which "
            "must be 0 or more. Return them all: SciPy can stall at the kinks of their minimum.",
            "Move the 1 of each constraint to the left-hand side. Start from zeros. Afterwards, "
            "look at `result.success`, and `raise ValueError(...)` if it is false.",
        ],
        mistakes=[
            Mistake(
                "bias_penalised",
                "Your boundary is the one that makes ‖w‖² + b² smallest, which pulls it towards "
                "the origin at the cost of a narrower street. Is `b` in your objective? Only `w` "
                "belongs there. (SciPy also ends up there if the objective is flat.)",
                body=_QUICK_PRIMAL,
                edits={"[1]), 0)": "[1]), 1)"},
            ),
            Mistake(
                "weights_collapse",
                "Your `w` is zero, or nearly. Do your constraints allow that? In each, the label "
                "multiplies the whole score, the 1 is there, and SciPy keeps the result at 0 or "
                "above. If you make them in a loop, beware: every `lambda` sees only the loop's "
                "last point.",
                body=_QUICK_PRIMAL,
                edits={"@ v - 1": "@ v"},
                symptom=rules.FLAT,
            ),
            Mistake(
                "failure_ignored",
                "Where no boundary exists, your function returns one all the same. SciPy raises "
                "no error of its own when the constraints cannot be met, so you have to ask "
                "whether it succeeded.",
                body=_QUICK_PRIMAL,
                edits={"not result.success": "False"},
                symptom=rules.NO_REFUSAL,
            ),
            Mistake(
                "other_refusal",
                "Where no boundary exists, the docstring asks for one kind of error, and callers "
                "wait for just that one. Write `raise ValueError(...)` there.",
                body=_QUICK_PRIMAL,
                edits={"raise ValueError": "raise RuntimeError"},
                forms=[{"raise ValueError": "return ValueError"}],
                symptom=rules.OTHER_REFUSAL,
            ),
            Mistake(
                "separable_refused",
                "You raise `ValueError` on points that can be separated. Do your constraints ask "
                "too much? They are inequalities, they include `b`, and weights may be negative. "
                "And is the test for success the right way round?",
                body=_QUICK_PRIMAL,
                edits={'"ineq"': '"eq"'},
                symptom=rules.FALSE_REFUSAL,
            ),
            Mistake(
                "bias_negated",
                "Your `w` is right and your `b` has the wrong sign. The score adds `b`.",
                body=_QUICK_PRIMAL,
                edits={"[X, np.ones": "[X, -np.ones"},
                symptom=rules.BIAS_NEGATED,
            ),
            Mistake(
                "classes_swapped",
                "The boundary is in the right place, but `w` points to the negative class. Look "
                "for a stray minus sign in the constraints.",
                body=_QUICK_PRIMAL,
                edits={"rows = y": "rows = -y"},
                symptom=rules.FLIPPED,
            ),
            Mistake(
                "not_canonical",
                "The boundary is in the right place, but not in canonical form. The nearest "
                "points should score exactly ±1.",
                body=_QUICK_PRIMAL,
                edits={"@ v - 1": "@ v - 2"},
                symptom=rules.RESCALED,
            ),
            Mistake(
                "ready_made_svm",
                "Here the exercise is to state the objective and the constraints yourself, and "
                "hand those to SciPy.",
                body="""
                from sklearn.svm import SVC
                model = SVC(kernel="linear", C=100).fit(X, y)
                return model.coef_[0], model.intercept_[0]
                """,
                symptom=BORROWS,
            ),
        ],
    ),
    prediction(
        reference.prediction_stretched_weights,
        section="Why a wide street helps",
        hints=[
            "Picture the same drawing, enlarged ten times. What happens to the street?",
            "Find the new margin first. How are the margin and ‖w‖ related in canonical form?",
        ],
        mistakes=[
            Mistake(
                "weights_stretched",
                "Ten times the coordinates and ten times the weights would make the scores huge. "
                "The nearest points must still score ±1.",
                body="return 5",
            ),
            Mistake(
                "weights_unchanged",
                "The same length of `w` would mean the same margin. Is the gap between the "
                "classes the same?",
                body="return 0.5",
            ),
            Mistake(
                "squared_length_scaled",
                "It is ‖w‖² that falls by a factor of 100. What does ‖w‖ do?",
                body="return 0.005",
            ),
            Mistake(
                "margin_for_length",
                "That is the new margin. The question asks for the length of `w`.",
                body="return 20",
            ),
        ],
    ),
    Exercise(
        reference.capacity_bound,
        section="Why a wide street helps",
        cases=cases.capacity_cases,
        returns=["bound"],
        parts=[Part("the bound", 1, ["bound"])],
        hints=[
            "Work from the inside out: the ratio, its square, the rounding, the smaller of two.",
            "The brackets ⌈ ⌉ mean rounding up, which is `np.ceil`. The 1 is added last.",
        ],
        mistakes=[
            Mistake(
                "ratio_not_squared",
                "You use R/ρ. The bound has its square.",
                edits={" ** 2": ""},
            ),
            Mistake(
                "rounded_down",
                "You round down, perhaps with `int` or `//`. The brackets ⌈ ⌉ round up.",
                edits={"np.ceil": "np.floor"},
            ),
            Mistake(
                "rounded_to_nearest",
                "You round to the nearest whole number. The brackets ⌈ ⌉ always round up.",
                edits={"np.ceil": "np.round"},
            ),
            Mistake(
                "whole_number_raised",
                "Your bound is 1 too high where the number to be rounded is whole already. Do you "
                "round down and add 1? Rounding up leaves a whole number alone.",
                edits={"np.ceil(": "1 + np.floor("},
            ),
            Mistake(
                "limit_as_axis",
                "`np.min` takes one array, and reads its second argument as an axis. Python's "
                "own `min` compares two numbers.",
                edits={"min(": "np.min("},
            ),
            Mistake(
                "features_ignored",
                "Your bound can pass D + 1, which no linear classifier does, however thin its "
                "margin.",
                edits={", D)": ", np.inf)"},
            ),
            Mistake(
                "one_left_out",
                "Your bound is 1 too small. A line in the plane shatters 3 points, not 2.",
                edits={" + 1": ""},
            ),
            Mistake(
                "larger_limit",
                "You take the larger of the two limits. Both hold, so the smaller one decides.",
                edits={"min(": "max("},
            ),
        ],
    ),
]
