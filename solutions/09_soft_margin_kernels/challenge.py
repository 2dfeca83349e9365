"""The challenge of lesson 09: a vector that proves that a function is no kernel."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.checking.rules.soft_margin_kernels_challenge import ACQUITTAL, PROOF, Witness
from course_lib.reference import soft_margin_kernels as reference


def _case(description: str, K: np.ndarray, passes: bool, if_missed: str = "") -> Case:
    K = (K + K.T) / 2
    vectors = np.linalg.eigh(K)[1]
    # In smaller matrices, a row and a column can be alike. Those that pass repeat the eigenvalue
    # 0, whose eigenvectors differ from one processor to the next.
    is_telling = len(K) > 3 and not passes
    lookalikes = {"highest_sum": vectors.T[-1:], "row_taken": vectors} if is_telling else {}
    facts = {"passes": passes, "if_missed": if_missed, "lookalikes": lookalikes}
    return Case(description, {"K": K}, facts=facts)


def _one_bad_direction(rng: np.random.Generator, size: int, depth: float) -> np.ndarray:
    """Every entry of the direction has one size, so that no few points reveal it."""
    bad = rng.choice([-1, 1], size) / size**0.5
    directions = np.linalg.qr(np.column_stack([bad, rng.normal(size=(size, size - 1))]))[0]
    return (directions * [-depth, *np.linspace(1, 2, size - 1)]) @ directions.T


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    x = np.array([0, 1, 3]) * rng.integers(2, 9) / 2
    yield _case("the distances between three points", np.abs(x[:, None] - x), False)
    yield _case("one point", -rng.uniform(1, 3, (1, 1)).round(1), False)
    near = round(rng.uniform(0.8, 0.95), 2)
    neighbours = np.array([[1, near, 0], [near, 1, near], [0, near, 1]])
    yield _case("no two of the three points prove it", neighbours, False, "needs_many_points")
    yield _case("six points", _one_bad_direction(rng, 6, 0.1), False)
    pair = np.array([[1, 1 + near], [1 + near, 1]])
    yield _case("the determinant is positive", np.kron(np.diag([1, 2]), pair), False)
    yield _case("a narrow failure among twelve points", _one_bad_direction(rng, 12, 1e-4), False)
    yield _case("tiny entries", 1e-12 * neighbours, False)

    X = rng.normal(size=(9, 2)).round(1)
    yield _case("a linear kernel with a negative entry", np.outer(x - 2, x - 2) + np.eye(3), True)
    yield _case("a linear kernel on more points than features", X @ X.T, True)
    yield _case("a linear kernel with huge entries", (X * 1e6 / 3) @ X.T * 1e6, True)
    yield _case("every entry is 0", np.zeros((2, 2)), True)


EXERCISES = [
    Exercise(
        reference.mercer_witness,
        section="Challenge",
        challenge=True,
        cases=_cases,
        rule=Witness,
        returns=[PROOF],
        parts=[Part("the proofs", 2, [PROOF]), Part("`None` for a kernel", 1, [ACQUITTAL])],
        hints=[
            "Doubling v multiplies the sum by 4, and keeps its sign. So look only at vectors of "
            "length 1: minimise vᵀKv subject to vᵀv = 1.",
            "Give that constraint a price λ, of either sign, and set the gradient of the "
            "Lagrangian to 0. The gradient of vᵀKv is 2Kv. What is vᵀKv at a solution?",
            "The solutions are the eigenvectors of `K`, and λ is the eigenvalue. Read "
            "`help(np.linalg.eigh)` for the order and the layout of its results.",
        ],
        mistakes=[
            Mistake(
                "highest_sum",
                "Your vector is the one of length 1 that makes the sum highest. You need the "
                "other end.",
                edits={"vectors[:, 0]": "vectors[:, -1]"},
                symptom="highest_sum",
            ),
            Mistake(
                "row_taken",
                "Your vector equals a row of the matrix of eigenvectors. NumPy returns each "
                "eigenvector as a column.",
                edits={"vectors[:, 0]": "vectors[0]"},
                symptom="row_taken",
            ),
            Mistake(
                "kernel_accused",
                "You return a vector for a matrix that passes. A negative entry is no proof, and "
                "nor is a sum that only rounding has put below 0. Does your allowance for that "
                "grow with the entries, as in the docstring?",
                edits={"-1e-9 * np.abs(K).max()": "np.inf"},
                symptom="kernel_accused",
            ),
            Mistake(
                "needs_many_points",
                "You miss a matrix in which every single point and every pair passes. A proof "
                "may need all the points at once.",
                edits={"values[0] <": "np.diag(K).min() <"},
                symptom="needs_many_points",
            ),
        ],
    )
]
