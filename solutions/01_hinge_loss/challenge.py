"""The challenge of lesson 01: a margin for each confusion, and only the worst rival pays."""

from collections.abc import Iterator

import numpy as np

from autograder.lessons.spec import Case, Exercise, Mistake, Part
from course_lib.reference import hinge_loss as reference


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(
        description: str, leads: list[float], wanted: list[float], label: int, level: float = 0
    ) -> Case:
        """The true class has `leads` over its rivals, and should have `wanted`."""
        own = level + rng.integers(8, 24) / 4
        scores = np.insert(own - np.array(leads), label, own)
        deltas = rng.integers(80, 120, (len(scores), len(scores))) / 4
        np.fill_diagonal(deltas, 0)
        extra = rng.integers(0, 3, len(wanted)) / 8 * np.sign(wanted)
        deltas[label] = np.insert(wanted + extra, label, 0)
        return Case(description, {"scores": scores, "label": label, "deltas": deltas})

    yield case("the rival with the lower score costs more", [6, 1], [9, 2], 0)
    yield case("the rival with the smaller margin costs more", [-3, 4, 9], [1, 5, 2], 2)
    yield case("every rival is safe", [3, 8, 5], [1, 6, 2], 3)
    yield case("two classes", [-1], [2], 1)
    yield case("the worst rival ties with the true class", [0, 2, 0], [4, 3, 1], 1)
    yield case("a margin of 0", [-0.5, 3], [0, 1], 1)
    yield case("every score is negative", [1, 2, 0.5], [1.5, 4, 1], 0, level=-40)
    yield case("twelve classes", [*rng.integers(0, 9, 10), -2], [*rng.integers(1, 4, 10), 3], 4)
    filled = case("the diagonal is not 0", [1, 3], [2, 5], 2)
    np.fill_diagonal(filled.inputs["deltas"], 7)
    yield filled


_COST = "scores[j] - scores[label] + deltas[label, j]"

EXERCISES = [
    Exercise(
        reference.worst_rival_loss,
        section="Challenge",
        cases=_cases,
        returns=["loss"],
        parts=[Part("the loss", 3, ["loss"])],
        challenge=True,
        hints=[
            "Redo the table in 'The loss of one sample' for the cat, with one more column: the "
            "lead that is wanted over this rival. Which row of `deltas` fills it?",
            "Each rival's cost is worked out as before, from its own margin. The worst rival is "
            "the one with the largest cost, which you know only when you have them all.",
            "If every rival is safe the loss is 0, and the true class is never its own rival.",
        ],
        mistakes=[
            Mistake(
                "all_rivals_pay",
                "Your loss is the sum of all the rivals' costs. Here only the worst one pays.",
                edits={"loss = max(loss, ": "loss += max(0.0, "},
            ),
            Mistake(
                "table_transposed",
                "Your loss is what you get by reading `deltas` with the rival as the row. The "
                "table is not symmetric: the row is the true class.",
                edits={"deltas[label, j]": "deltas[j, label]"},
            ),
            Mistake(
                "top_score_pays",
                "Your loss is the cost of the rival with the highest score. When margins differ, "
                "a rival with a lower score can fall shorter of its own.",
                body=f"""
                j = max((j for j in range(len(scores)) if j != label), key=lambda j: scores[j])
                return max(0.0, {_COST})
                """,
            ),
            Mistake(
                "largest_margin_for_all",
                "Your loss is what you get when every rival is held to the largest margin in "
                "the row. Each has its own.",
                edits={"deltas[label, j]": "np.delete(deltas[label], label).max()"},
            ),
            Mistake(
                "diagonal_counted",
                "Your loss is never below the diagonal's entry, as if the true class were its "
                "own rival. That entry may hold any number.",
                edits={"j != label": "True"},
            ),
            Mistake(
                "not_clipped",
                "When every rival is safe, your loss is negative. Spare lead earns nothing.",
                edits={"loss = 0.0": "loss = -np.inf"},
            ),
            Mistake(
                "margin_of_one",
                "Your loss is what you get with a margin of 1 for every rival. Take each margin "
                "from `deltas`.",
                edits={"deltas[label, j]": "1"},
            ),
            Mistake(
                "cost_scaled",
                "Your loss is what you get by multiplying the usual cost by the entry of "
                "`deltas`. That is another well-known loss. Here the entry is the lead to reach.",
                edits={_COST: "(scores[j] - scores[label] + 1) * deltas[label, j]"},
            ),
            Mistake(
                "scores_swapped",
                "Your loss grows when the true class pulls ahead. Which of the two scores should "
                "carry the minus sign?",
                edits={"scores[j] - scores[label]": "scores[label] - scores[j]"},
            ),
        ],
    )
]
