"""The exercises of lesson 12: the derivation here, and the solver in solver.py."""

from autograder.lessons.spec import Exercise, Mistake, Part, prediction
from course_lib.reference import regression as reference

from . import cases
from .solver import BIAS, LIMITS, SOLVER

_BOTH_EDGES = "[errors, -errors]"

_SLACKS = Exercise(
    reference.tube_slacks,
    section="A tube in place of a street",
    cases=cases.slack_cases,
    returns=["array"],
    parts=[Part("the slacks", 1, ["array"])],
    hints=[
        "Start from the errors, target minus prediction. By how much does each exceed ε?",
        "Row 1 asks the same of minus the errors. `np.maximum` keeps both from going negative, "
        "and `np.array([first, second])` makes two rows.",
    ],
    mistakes=[
        Mistake(
            "rows_swapped",
            "Your rows are swapped. Row 0 is for targets above the tube, where the target is "
            "larger than the prediction.",
            edits={"y - predictions": "predictions - y"},
        ),
        Mistake(
            "from_the_curve",
            "You measure from the prediction. Slack starts at the tube's edge, ε away from it.",
            edits={" - epsilon": ""},
        ),
        Mistake(
            "epsilon_as_width",
            "Your tube is ε wide in all. It reaches ε to each side.",
            edits={"- epsilon": "- epsilon / 2"},
        ),
        Mistake(
            "negative_slack",
            "Some of your slacks are negative. A point that does not pass an edge needs 0 there.",
            edits={"np.maximum(0, ": "("},
        ),
        Mistake(
            "loss_in_both_rows",
            "Both of your rows hold the whole loss. A point is above the tube or below it, so at "
            "most one of its slacks is positive.",
            edits={_BOTH_EDGES: "[abs(errors), abs(errors)]"},
        ),
    ],
)

_LAGRANGIAN = Exercise(
    reference.tube_lagrangian,
    section="Derive the dual",
    cases=cases.lagrangian_cases,
    other_calls=["tube_slacks(X @ w + b, y, epsilon)"],
    returns=["Lagrangian"],
    parts=[Part("the Lagrangian", 2, ["Lagrangian"])],
    hints=[
        "Write each constraint as something ≥ 0. That something is its room: the larger side "
        "minus the smaller.",
        "There are four sums to subtract from the objective: one for each edge, and one for each "
        "row of slacks, whose room is the slack itself. Use `xi` as given, and not `tube_slacks`.",
    ],
    mistakes=[
        Mistake(
            "rooms_added",
            "Your edges' terms have the wrong sign. A room is positive on the allowed side, and "
            "L subtracts price times room.",
            edits={"- np.sum(alpha": "+ np.sum(alpha"},
        ),
        Mistake(
            "edges_swapped",
            "Your errors enter with the wrong signs. Row 0 is the upper edge, whose room shrinks "
            "as the target rises.",
            edits={_BOTH_EDGES: "[-errors, errors]"},
        ),
        Mistake(
            "one_sign_for_both",
            "The error has the same sign in both of your rooms. A target that moves towards one "
            "edge moves away from the other.",
            edits={_BOTH_EDGES: "[errors, errors]"},
            forms=[{_BOTH_EDGES: "[-errors, -errors]"}],
        ),
        Mistake(
            "mu_left_out",
            "Your value has no terms in μ. That a slack is at least 0 is a constraint too.",
            edits={" - np.sum(mu * xi)": ""},
        ),
        Mistake(
            "slack_gives_no_room",
            "Your edges' rooms leave out the slacks. Each unit of slack is a unit of room.",
            edits={"epsilon + xi": "epsilon"},
        ),
        Mistake(
            "least_slacks",
            "Your value is the one for the least slacks that the line needs. In L they are "
            "unknowns like w and b, so use `xi` as it is given.",
            edits={
                "    rooms =": f"    xi = (np.array({_BOTH_EDGES}) - epsilon).clip(0)\n    rooms ="
            },
            rare=True,
        ),
        Mistake(
            "half_lost", "Your objective has ‖w‖² without its ½.", edits={"w @ w / 2": "w @ w"}
        ),
    ],
)

_SLOPES = Exercise(
    reference.tube_slopes,
    section="Derive the dual",
    cases=cases.slope_cases,
    returns=["dw", "db", "dxi"],
    parts=[
        Part("the slope in w", 1, ["dw"]),
        Part("the slope in b", 1, ["db"]),
        Part("the slopes in the slacks", 1, ["dxi"]),
    ],
    hints=[
        "Put f(x_i) = wᵀx_i + b into the rooms, and multiply out. Then gather the terms that hold "
        "w, those that hold b, and those that hold one slack.",
        "f(x_i) is in both rooms of point i, once with each sign, and L subtracts both. Each "
        "slack is in three terms: the objective, its edge's room, and its own constraint.",
    ],
    mistakes=[
        Mistake(
            "prices_added",
            "A point's two prices add up in your slopes. f(x_i) has opposite signs in its two "
            "rooms, so the prices work against each other.",
            edits={"alpha[0] - alpha[1]": "alpha[0] + alpha[1]"},
        ),
        Mistake(
            "prices_swapped",
            "The prices have the wrong signs in your `dw` and `db`. A higher f(x_i) gives the "
            "upper edge, row 0, more room, and L subtracts price times room.",
            edits={"alpha[0] - alpha[1]": "alpha[1] - alpha[0]"},
        ),
        Mistake(
            "db_sign",
            "Your `db` has the wrong sign. That does not matter once it is set to 0, but here we "
            "want the slope itself.",
            edits={"-beta.sum()": "beta.sum()"},
        ),
        Mistake(
            "objective_left_out",
            "Your `dw` has only the constraints' terms. ½‖w‖² has a slope too.",
            edits={"w - beta": "-beta"},
        ),
        Mistake(
            "slack_in_two_terms",
            "Your `dxi` lacks one of the two prices. A slack is in its edge's room, and is also "
            "the room of its own constraint.",
            edits={" - mu": ""},
            forms=[{"C - alpha": "C"}],
        ),
    ],
)

_DUAL = Exercise(
    reference.tube_dual,
    section="Derive the dual",
    cases=cases.dual_cases,
    returns=["dual objective"],
    parts=[Part("the dual objective", 2, ["dual objective"])],
    hints=[
        "The terms in b and in the slacks vanish, since their slopes are 0. Which terms of L hold "
        "none of w, b and the slacks?",
        "The two terms in w combine as in lesson 7: a half minus a whole. Write ‖w‖² with `K`. Of "
        "the rest, one sum holds y and one holds ε. Mind the sign of each price in each.",
    ],
    mistakes=[
        Mistake(
            "prices_cancelled",
            "Your term in ε is the one that |β| gives. That is right only if one of each point's "
            "prices is 0, and here both may be positive. What multiplies ε in L?",
            edits={"alpha.sum()": "np.abs(beta).sum()"},
        ),
        Mistake(
            "epsilon_lost",
            "Your value does not depend on ε. It is in both rooms with the same sign, so its terms "
            "do not cancel.",
            edits={" - epsilon * alpha.sum()": ""},
        ),
        Mistake(
            "epsilon_sign",
            "Your term in ε has the wrong sign. It adds to each room, and L subtracts the rooms.",
            edits={"- epsilon": "+ epsilon"},
        ),
        Mistake(
            "targets_sign",
            "Your term in y has the wrong sign. A higher target has less room at the upper edge.",
            edits={"beta @ y": "-beta @ y"},
        ),
        Mistake(
            "quadratic_factor",
            "Your double sum has the wrong factor. L has ½‖w‖², and a second term in w that comes "
            "to a whole ‖w‖², subtracted.",
            edits={"beta / 2": "beta"},
            forms=[{"- beta @ K": "+ beta @ K"}],
        ),
        Mistake(
            "targets_as_labels",
            "Your double sum is weighted by y, as a classifier's is by its labels. Here w is a sum "
            "of β_i x_i, with no y in it.",
            edits={"beta @ K @ beta": "(beta * y) @ K @ (beta * y)"},
        ),
    ],
)

_PREDICTION = prediction(
    reference.prediction_flat_epsilon,
    section="Break it: a tube wider than the targets",
    hints=[
        "With no support vector, w is 0. What does the tube look like then?",
        "A level tube must hold the highest target and the lowest. You may choose its b freely.",
    ],
    mistakes=[
        Mistake("whole_range", "That is the tube's whole height, which is 2ε.", body="return 4"),
        Mistake(
            "around_the_mean",
            "That is the reach that a tube around the mean needs. Is that the best b?",
            body="return 2.1667",
        ),
        Mistake(
            "around_the_median",
            "That is the reach that a tube around the median needs. Is that the best b?",
            body="return 2.5",
        ),
        Mistake(
            "around_zero",
            "That is the reach that a tube around 0 needs. But b costs nothing.",
            body="return 5",
        ),
    ],
)

EXERCISES = [_SLACKS, _LAGRANGIAN, _SLOPES, _DUAL, LIMITS, SOLVER, BIAS, _PREDICTION]
