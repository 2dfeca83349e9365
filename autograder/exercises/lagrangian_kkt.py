"""The exercises of lesson 07."""

from autograder.exercises import lagrangian_kkt_cases as cases
from autograder.exercises.spec import Exercise, Mistake, Part, prediction
from course_lib.checking.judge import CHANGES_INPUTS
from course_lib.reference import lagrangian_kkt as reference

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
            "the payments.",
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
                "broadcast_along_features",
                "Your shapes do not line up. `*` matches an array of shape `(N,)` with the last "
                "axis of `X`, the features. You have one number per row.",
                body="return np.sum(alpha * y * X, axis=0)",
                error="could not be broadcast",
            ),
            Mistake(
                "alpha_signed_in_place",
                "Your function changes the caller's `alpha`. `alpha *= y` writes into their "
                "array, while `alpha * y` makes a new one.",
                body="alpha *= y\nreturn alpha @ X",
                symptom=CHANGES_INPUTS,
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
                "Your double sum has lost its ½. It came from ½‖w‖² − ‖w‖².",
                edits={" / 2": ""},
            ),
            Mistake(
                "negated",
                "You return minus the dual objective, as one would for a minimiser. Ours is the "
                "value to be maximised.",
                edits={"float(": "-float("},
            ),
            Mistake(
                "diagonal_only",
                "You pair each point only with itself. The double sum runs over every i with "
                "every j.",
                edits={"@ K @": "@ np.diag(np.diag(K)) @"},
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
                edits={"float(": "-float("},
            ),
            Mistake(
                "w_assumed_to_match",
                "You use the given `w` in the dual objective too. The dual depends on `alpha` "
                "alone, and its weights may be quite different.",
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
                "You start from the Lagrangian. The primal objective is ½‖w‖² with no payments.",
                edits={"w @ w / 2": "lagrangian(w, b, alpha, X, y)"},
            ),
            Mistake(
                "gram_of_features",
                "The shapes in a matrix product do not fit. `dual_objective` needs the `(N, N)` "
                "Gram matrix of the points: not `X` itself, and not a `(D, D)` matrix.",
                edits={"X @ X.T": "X.T @ X"},
                error="mismatch in its core dimension",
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
                "Your stationarity covers `w` and forgets `b`, whose equation says that the two "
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
