"""The by-hand problems of lesson 03."""

import numpy as np

from autograder.lessons.practice import Dice, Problem, dot, require, tex


def broadcast_shape(dice: Dice) -> Problem:
    """The shape of a broadcast."""
    a, b, c = dice.shuffled(range(2, 9))[:3]
    first, second = dice.pick([((a, 1, c), (b, 1)), ((a, b, 1), (c,)), ((a, 1, 1), (b, c))])
    padded = (1,) * (3 - len(second)) + second
    from_left = second + (1,) * (3 - len(second))
    return Problem(
        f"`A` has shape `{first}`, and `B` has shape `{second}`. What is the shape of `A - B`?",
        answer=(a, b, c),
        working=[
            f"Shapes are lined up from the right, so `B` counts as `{padded}`.",
            f"Along each axis a length of 1 stretches to match the other: `{(a, b, c)}`.",
        ],
        mistakes={
            "the shapes are lined up from the left. NumPy starts at the right.": np.maximum(
                first, from_left
            ),
            "only `B` may stretch. An axis of length 1 stretches in either array.": first,
        },
        given={"first": first, "second": second},
    )


def fancy_index(dice: Dice) -> Problem:
    """Fancy indexing."""
    S, y = dice.array(0, 9, 3, 3), [dice.pick(range(3)) for _ in range(3)]
    picked = S[range(3), y]
    return Problem(
        f"With `y = np.array({y})` and the scores $$S = {tex(S)},$$ what is `S[np.arange(3), y]`?",
        answer=picked,
        working=[
            "The two arrays are paired, entry by entry, as (row, column): "
            + ", ".join(f"`S[{row}, {column}]`" for row, column in enumerate(y))
            + f". That gives ${tex(picked)}$, each sample's score for its true class."
        ],
        mistakes={
            "`y` chooses the rows. The first index is the row, so it chooses columns.": (
                S[y, range(3)]
            ),
            "all three come from the first row. Each sample has a row of its own.": S[0, y],
        },
        given={"S": S, "y": y},
    )


def margin_sum(dice: Dice) -> Problem:
    """The data loss from a margin matrix."""
    S, y = dice.array(-2, 6, 2, 3), dice.shuffled(range(3))[:2]
    true = S[range(2), y]
    shifted = S - true[:, None] + 1
    M = np.maximum(shifted, 0)
    M[range(2), y] = 0
    require((M > 0).sum() == 3)
    loss = M.sum() / 2
    return Problem(
        rf"Two samples with the labels ${tex(y)}$ have the scores $$S = {tex(S)}.$$ Work out their "
        r"margin matrix, with $\Delta = 1$. What is the data loss?",
        answer=loss,
        working=[
            f"The true scores are ${tex(true)}$. Take each from its own row, and add 1. Then clip "
            "at 0, and set the true classes' entries to 0:",
            rf"$${tex(shifted)} \quad\text{{becomes}}\quad M = {tex(M)}.$$",
            f"The entries add up to {M.sum()}, and the mean over the 2 samples is ${tex(loss)}$.",
        ],
        mistakes={
            "the true classes' entries stay in the matrix. Each of them is 1.": loss + 1,
            "the sum is not divided by the number of samples.": 2 * loss,
            "the mean is taken over all six entries, and not over the two samples.": loss / 3,
        },
        given={"S": S, "y": y},
    )


def product_entry(dice: Dice) -> Problem:
    """From the margin matrix to the gradient."""
    x, y = dice.array(-4, 5, 3, zero=False), dice.shuffled(range(3))
    M = dice.array(0, 3, 3, 3)
    M[range(3), y] = 0
    c = dice.pick(range(3))
    owner = y.index(c)
    require((M[owner] > 0).sum() == 2 and (M[:, c] > 0).sum() == 1)
    marks = (M[:, c] > 0).astype(int)
    column = np.where(np.arange(3) == owner, -2, marks)
    total = x @ column
    return Problem(
        f"Three samples have the labels ${tex(y)}$ and the margin matrix $$M = {tex(M)}.$$ Their "
        rf"first feature is ${tex(x)}$. What is entry $(0, {c})$ of $X^\top A$, where $A$ is the "
        "coefficient matrix? Count from 0.",
        answer=total,
        working=[
            f"Only column {c} of $A$ is needed. It has a 1 where $M$ is above 0. Sample {owner} "
            f"has the label {c} and two violations, so it gets $-2$: the column is "
            f"${tex(column)}$.",
            f"Its product with the first feature is ${dot(x, column)} = {total}$.",
        ],
        mistakes={
            "the true class's coefficient is left at 0.": x @ marks,
            "the true class gets $-1$. It gets minus the number of violations.": total + x[owner],
            "a violation's coefficient is its cost. Its slope is 1, whatever it costs.": (
                x @ M[:, c] - 2 * x[owner]
            ),
        },
        given={"x": x, "y": y, "M": M, "c": c},
    )


KINDS = [broadcast_shape, fancy_index, margin_sum, product_entry]
