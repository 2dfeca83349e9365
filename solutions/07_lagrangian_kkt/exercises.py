"""The exercises of lesson 07."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.conduct import CHANGES_INPUTS
from course_lib.reference import lagrangian_kkt as reference

from . import cases

_RESIDUALS = [
    "stationarity residual",
    "primal feasibility residual",
    "dual feasibility residual",
    "complementary slackness residual",
]

EXERCISES = [
    Exercise(
        reference.lagrangian,
        section="One price for every point",
        cases=cases.lagrangian_cases,
        returns=["Lagrangian"],
        parts=[Part("the Lagrangian", 2, ["Lagrangian"])],
        hints=[
            "Follow the worked example: first every point's room, then the objective, and then "
            "the sum of price times room.",
            "The rooms form an array of N numbers, made from the scores and the labels. A sum of "
            "products of two such arrays is their dot product.",
        ],
        mistakes=[
            Mistake(
                "payments_added",
                "You add price times room, so breaking a constraint earns a reward. A negative "
                "room must raise the Lagrangian.",
                edits={"- alpha @": "+ alpha @"},
            ),
            Mistake(
                "one_left_out",
                "Your rooms are measured from the boundary. The constraint asks for 1, so a point "
                "on its edge of the street has a room of 0.",
                edits={" - 1": ""},
            ),
            Mistake(
                "half_left_out",
                "Your objective is ‖w‖². The primal has a ½ in front of it.",
                edits={" / 2": ""},
            ),
            Mistake(
                "length_not_squared",
                "Your objective uses the length of `w`. It should use the length squared.",
                edits={"w @ w": "np.linalg.norm(w)"},
            ),
            Mistake(
                "bias_outside_label",
                "The label multiplies only part of your score. It must multiply the bias too.",
                edits={"y * (X @ w + b)": "y * (X @ w) + b"},
            ),
            Mistake(
                "one_outside_price",
                "Your prices multiply label times score, but not the −1. Are there brackets round "
                "the whole room?",
                edits={"alpha @ room": "np.sum(alpha * (room + 1) - 1)"},
            ),
            Mistake(
                "one_inside_label",
                "Your label multiplies the −1 too. Take label times score first, and then "
                "subtract 1.",
                edits={"+ b) - 1": "+ b - 1)"},
            ),
            Mistake(
                "averaged",
                "You average over the points, as the data loss did. The Lagrangian has a plain "
                "sum.",
                edits={"@ room": "@ room / len(y)"},
            ),
            Mistake(
                "room_clipped",
                "You charge only for broken constraints, as the hinge does. The Lagrangian also "
                "pays a reward for room to spare: nothing is clipped.",
                edits={"@ room": "@ np.minimum(room, 0)"},
            ),
        ],
    ),
    Exercise(
        reference.weights_from_alpha,
        section="Minimising over w and b",
        cases=cases.weight_cases,
        returns=["w"],
        parts=[Part("the weights", 1, ["w"])],
        hints=[
            "The result is a weighted sum of the rows of `X`. What number weights row i?",
            "A vector of N numbers, times an `(N, D)` matrix with `@`, is such a weighted sum.",
        ],
        mistakes=[
            Mistake(
                "labels_left_out",
                "You add up all the points with positive weights. Negative points must pull `w` "
                "the other way, so each needs its label.",
                edits={"(alpha * y)": "alpha"},
            ),
            Mistake(
                "averaged",
                "You divide by the number of points. This is a plain sum: the multipliers "
                "already set the scale.",
                edits={"@ X": "@ X / len(y)"},
            ),
            Mistake(
                "sign_from_derivative",
                "Your `w` points to the negative class. The sum has a minus sign in the "
                "derivative, and loses it on moving to the other side of the equation.",
                edits={"(alpha": "(-alpha"},
            ),
            Mistake(
                "summed_over_features",
                "Your result is one number, the sum of the entries of `w`. Add up over the points "
                "only: a sum with no axis runs over the features too.",
                body="return np.sum((alpha * y) @ X)",
            ),
            Mistake(
                "broadcast_along_features",
                "An array with one number per point, `(N,)`, meets the `(N, D)` matrix entry by "
                "entry. NumPy lines it up with the last axis, the features, but you have one "
                "number per row.",
                body="return np.sum(alpha * y * X, axis=0)",
            ),
            Mistake(
                "alpha_signed_in_place",
                "`alpha *= y` would write into the caller's array, while `alpha * y` makes a new "
                "one.",
                body="alpha *= y\nreturn alpha @ X",
                symptom=CHANGES_INPUTS,
            ),
            Mistake(
                "small_multipliers_dropped",
                "Your result leaves out tiny multipliers. Do you pick the support vectors with a "
                "threshold? With huge points, tiny multipliers are all there is.",
                edits={"(alpha * y)": "(alpha * y * (alpha > 1e-8))"},
                rare=True,
            ),
        ],
    ),
    Exercise(
        reference.dual_objective,
        section="The dual problem",
        cases=cases.dual_cases,
        returns=["objective"],
        parts=[Part("the objective", 2, ["objective"])],
        hints=[
            "There are two terms: a single sum, and half of a double sum. Two nested loops will "
            "do for a start.",
            "Each multiplier in the double sum comes with its own label, so multiply those first. "
            "For any vector v, the sum of `v[i] * K[i, j] * v[j]` over i and j is vᵀKv.",
        ],
        mistakes=[
            Mistake(
                "labels_missing",
                "Your double sum has no labels. `K` holds only the dot products of the points, so "
                "you must bring in both labels yourself.",
                edits={"alpha * y": "alpha"},
            ),
            Mistake(
                "one_label",
                "Each term of your double sum has one label. It needs both i's and j's.",
                edits={"signed @ K": "alpha @ K"},
            ),
            Mistake(
                "half_missing",
                "Your double sum counts twice as much as it should. It has a ½, which came from "
                "½‖w‖² − ‖w‖².",
                edits={" / 2": ""},
            ),
            Mistake(
                "negated",
                "You return minus the dual objective, which is what a minimiser would need. Ours "
                "is the value to be maximised.",
                edits={"float(": "-float("},
            ),
            Mistake(
                "diagonal_only",
                "You pair each point only with itself. The double sum runs over every i with "
                "every j.",
                edits={"@ K @": "@ np.diag(np.diag(K)) @"},
            ),
            Mistake(
                "same_index_twice",
                "Each term of your double sum has the same point's multiplier twice. You need "
                "every i with every j: `alpha * alpha` pairs i with i, and `.T` does nothing to "
                "an `(N,)` array.",
                edits={"signed @ K @ signed": "np.sum(signed * signed * K)"},
            ),
            Mistake(
                "labels_in_first_sum",
                "Your first sum has labels in it, which makes it 0 for any balanced `alpha`. It "
                "adds up the plain multipliers.",
                edits={"alpha.sum()": "signed.sum()"},
            ),
        ],
    ),
    Exercise(
        reference.duality_gap,
        section="The duality gap",
        cases=cases.gap_cases,
        other_calls=[
            "for bias in (0, b): lagrangian(weights_from_alpha(alpha, X, y), bias, alpha, X, y)",
            "lagrangian(w, b, 0 * alpha, X, y)",
        ],
        returns=["gap"],
        parts=[Part("the gap", 1, ["gap"])],
        hints=[
            "The primal objective needs only `w`. You have a function for the dual one.",
            "`dual_objective` takes the Gram matrix, of shape `(N, N)`: every row of `X` times "
            "every row of `X`.",
        ],
        mistakes=[
            Mistake(
                "dual_minus_primal",
                "Your gap is negative. The primal objective is the upper one of the two.",
                edits={"w @ w / 2 - dual": "-w @ w / 2 + dual"},
            ),
            Mistake(
                "w_assumed_to_match",
                "Your gap is what you get with the given `w` in the dual objective too. The dual "
                "depends on `alpha` alone, and its weights may be quite different.",
                body="return w @ w - alpha.sum()",
            ),
            Mistake(
                "w_replaced",
                "Your primal objective uses the weights that `alpha` describes, which need not "
                "be feasible. Use the given `w`.",
                edits={"return": "w = weights_from_alpha(alpha, X, y); return"},
            ),
            Mistake(
                "lagrangian_for_primal",
                "Your gap is the Lagrangian minus the dual objective. The primal objective is "
                "½‖w‖², with no prices.",
                edits={"w @ w / 2": "lagrangian(w, b, alpha, X, y)"},
            ),
            Mistake(
                "points_for_gram",
                "An `(N, D)` matrix, like `X`, stands where the Gram matrix belongs. The dual "
                "objective needs the `(N, N)` dot products of the points.",
                edits={"X @ X.T": "X"},
            ),
            Mistake(
                "gram_of_features",
                "A `(D, D)` matrix stands where the Gram matrix belongs. That one is `(N, N)`: "
                "every point times every point.",
                edits={"X @ X.T": "X.T @ X"},
            ),
        ],
    ),
    Exercise(
        reference.kkt_residuals,
        section="The four KKT conditions",
        cases=cases.kkt_cases,
        returns=_RESIDUALS,
        parts=[Part(name.removesuffix(" residual"), 1, [name]) for name in _RESIDUALS],
        hints=[
            "Work out the rooms once. Then take the table one row at a time: each row earns its "
            "own point.",
            "An equation is violated by a difference of either sign, so take absolute values "
            "before the maximum. An inequality is violated only on one side.",
            "Stationarity has D equations for `w` and one for `b`. Report the worst of all D + 1.",
        ],
        mistakes=[
            Mistake(
                "balance_forgotten",
                "Your stationarity covers `w` but not `b`, whose equation says that the two "
                "classes' multipliers balance.",
                edits={"max(in_w, in_b)": "in_w"},
            ),
            Mistake(
                "balance_signed",
                "Your stationarity misses an excess on the negative class. Take the absolute "
                "value of the imbalance.",
                edits={"abs(alpha @ y)": "alpha @ y"},
            ),
            Mistake(
                "two_parts_added",
                "Your stationarity adds the violation in `w` to the imbalance. Report only the "
                "larger of the two.",
                edits={"max(in_w, in_b)": "in_w + in_b"},
            ),
            Mistake(
                "maximum_before_size",
                "Your stationarity overlooks a large negative entry of the difference in `w`. "
                "Take absolute values first, and then the largest.",
                edits={"X, y)).max()": "X, y)).max())", "np.abs(w -": "abs((w -"},
            ),
            Mistake(
                "length_of_difference",
                "Your stationarity uses the length of the difference in `w`. This exercise asks "
                "for its largest entry, in absolute value.",
                edits={
                    "np.abs(w - weights_from_alpha(alpha, X, y)).max()": (
                        "np.linalg.norm(w - weights_from_alpha(alpha, X, y))"
                    )
                },
            ),
            Mistake(
                "room_is_violation",
                "You count room to spare as a violation of primal feasibility. Only a negative "
                "room breaks a constraint.",
                edits={"-room.min()": "np.abs(room).max()"},
            ),
            Mistake(
                "lowest_room_in_size",
                "Your primal residual is the size of the lowest room, even when that is "
                "positive. A positive room breaks nothing, so the residual is then 0.",
                edits={"-room.min()": "abs(room.min())"},
            ),
            Mistake(
                "lowest_price_in_size",
                "Your dual residual is the size of the lowest multiplier, even when that is "
                "positive. Only a negative one is a violation.",
                edits={"-alpha.min()": "abs(alpha.min())"},
            ),
            Mistake(
                "primal_signed",
                "Your primal residual is the negative room itself. A residual is a size: a room "
                "of −2 is 2 below 0.",
                edits={"max(0.0, -room.min())": "min(0.0, room.min())"},
            ),
            Mistake(
                "dual_signed",
                "Your dual residual is the negative multiplier itself. Report how far it is "
                "below 0, as a positive number.",
                edits={"max(0.0, -alpha.min())": "min(0.0, alpha.min())"},
            ),
            Mistake(
                "rooms_without_one",
                "Your rooms are label times score. The constraint asks for 1, so a point on its "
                "edge of the street has a room of 0.",
                edits={" - 1": ""},
            ),
            Mistake(
                "primal_below_zero",
                "Your primal residual is negative when every point has room. A condition that "
                "holds has a residual of exactly 0.",
                edits={"max(0.0, -room.min())": "-room.min()"},
            ),
            Mistake(
                "dual_below_zero",
                "Your dual residual is negative when every multiplier is positive. It should "
                "then be 0.",
                edits={"max(0.0, -alpha.min())": "-alpha.min()"},
            ),
            Mistake(
                "products_summed",
                "You add up the products of multiplier and room, so they can cancel. Each must "
                "be 0 by itself: report the worst.",
                edits={"np.abs(alpha * room).max()": "abs(alpha @ room)"},
            ),
            Mistake(
                "products_signed",
                "You overlook a negative product of multiplier and room. It is as far from 0 as "
                "a positive one.",
                edits={"np.abs(alpha * room)": "(alpha * room)"},
            ),
        ],
    ),
    prediction(
        reference.prediction_third_multiplier,
        section="Support vectors",
        hints=[
            "Sketch the points and find the widest street by eye. What is `w`?",
            "Write out w = Σ αᵢyᵢxᵢ for the second coordinate alone. Which points contribute?",
        ],
        mistakes=[
            Mistake(
                "shared_equally",
                "If the two positive points shared the load, which way would Σ αᵢyᵢxᵢ point? "
                "Compare that with the direction of the street.",
                body="return 0.25",
            ),
            Mistake(
                "same_as_the_others",
                "Points on an edge need not have equal multipliers. Try your value in the second "
                "coordinate of w = Σ αᵢyᵢxᵢ.",
                body="return 0.5",
            ),
        ],
    ),
]
