"""Lesson 08's `solve_dual`, which any correct method may answer."""

from functools import partial

from autograder.lessons.spec import Exercise, Mistake, Part
from course_lib.checking.rules.dual_solver import CAPPED, HARD, PRECISE, OptimalMultipliers
from course_lib.reference import dual_solver as reference

from . import cases

_READY_MADE_SOLVERS = [
    *("sklearn", "scipy.optimize", "cvxopt", "cvxpy", "libsvm", "osqp", "qpsolvers"),
    "course_lib.reference.max_margin",
]
_STEP = "alpha = pair_step(alpha, wanted, K, y, i, j, C)"


def loop_mistake(
    limit: str, result: str, symptom: str, message: str, edits: dict[str, str], steps: int = 30
) -> Mistake:
    """Solvers differ too much to be known by their outputs, so the rule names a symptom.

    The variant has `steps` in place of the reference's `limit`, and then returns its `result`.
    """
    gives_up = {limit: str(steps), "raise RuntimeError(": f"return {result}  # "}
    return Mistake(symptom, message, edits=edits | gives_up, symptom=symptom)


_solver_mistake = partial(loop_mistake, "2_000 * len(y)", "alpha")


SOLVE_DUAL = Exercise(
    reference.solve_dual,
    section="The solver",
    cases=cases.solver_cases,
    returns=["alpha"],
    rule=OptimalMultipliers,
    parts=[
        Part("the hard margin", 3, [HARD]),
        Part("with a cap", 2, [CAPPED]),
        Part("a small tol", 1, [PRECISE]),
    ],
    forbidden=_READY_MADE_SOLVERS,
    seconds=10.0,
    # A loop may take its step first, and test afterwards.
    other_calls=[
        """
        alpha = solve_dual(K, y, C, tol)
        for _ in range(2):
            wanted = wanted_biases(alpha, K, y)
            alpha = pair_step(alpha, wanted, K, y, *choose_pair(alpha, wanted, y, C), C)
        """
    ],
    hints=[
        "All zeros is a feasible start, and every pair step keeps α feasible. Your earlier "
        "functions do all of the arithmetic.",
        "Each pass needs wanted biases for the current α. The pair that you choose from them "
        "also gives you the violation. Hand `C` on to every function that takes it.",
    ],
    mistakes=[
        _solver_mistake(
            "never_moved",
            "You return the starting point. Is the stopping test the right way round? The "
            "violation is floor minus ceiling, and you stop when it is small. Also, `pair_step` "
            "returns new multipliers, which you must keep.",
            {"<= tol": ">= tol"},
        ),
        _solver_mistake(
            "one_pair",
            "On a problem that needs many multipliers, only one pair of yours has moved. Are the "
            "wanted biases worked out afresh after every step? Is your `return` reached in the "
            "first pass?",
            {"wanted_biases(alpha, K, y)": "y"},
            steps=3,
        ),
        _solver_mistake(
            "labels_missing",
            "Your α solves another problem, whose quadratic term is α_i α_j K_ij with no labels. "
            "`K` is the plain Gram matrix: bring the labels in, and only once.",
            {"alpha = np.zeros": "K = K * np.outer(y, y)\n    alpha = np.zeros"},
        ),
        _solver_mistake(
            "unbalanced",
            "Your multipliers break the constraint Σ α_i y_i = 0. Is one of them ever moved or "
            "clipped by itself?",
            {_STEP: "alpha = (alpha + y * wanted / np.trace(K)).clip(0, C)"},
            steps=2,
        ),
        _solver_mistake(
            "negative",
            "Some of your multipliers are negative. Each step must stop where one reaches 0.",
            {_STEP: "alpha = alpha + y * (wanted - wanted.mean()) / np.trace(K)"},
            steps=12,
        ),
        _solver_mistake(
            "over_cap",
            "Some of your multipliers are above the cap. Does `C` reach every function that "
            "takes it? If you leave it out, it is infinite.",
            {"i, j, C)": "i, j)"},
        ),
        _solver_mistake(
            "signed",
            "You return α times the labels, as scikit-learn's `dual_coef_` does. Return α "
            "itself, which is never negative.",
            {"return alpha": "return alpha * y"},
        ),
        _solver_mistake(
            "not_finite",
            "Your multipliers hold `nan` or `inf`. Look for a division by a curvature of 0, and "
            "for arithmetic with `C`, which may be infinite.",
            {"np.zeros(len(y))": "np.zeros(len(y)) * C"},
            steps=2,
        ),
        _solver_mistake(
            "not_optimal",
            "On some problems your multipliers are feasible but not optimal. If no other cause "
            "is named here, look at when you stop: only once the violation is within `tol`, and "
            "not after a set number of steps or because one step was small.",
            {},
            steps=4,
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
            "Your solver gave up on a problem that has an optimum. Does it allow the 100,000 "
            "steps that the lesson asks for? If the earlier exercises pass, check too that each "
            "pass keeps the result of `pair_step`, works out fresh wanted biases and gives "
            "`choose_pair` the cap. Stop at any violation up to `tol`, negative ones too, and "
            "raise the error only after the loop.",
            edits={"wanted, y, C)": "wanted, y)", "2_000 * len(y)": "10"},
            symptom="gives_up",
        ),
    ],
)
