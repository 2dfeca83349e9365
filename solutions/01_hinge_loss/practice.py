"""The by-hand problems of lesson 01."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, added, dot, factor, require, tex


def shortfalls(scores: np.ndarray, label: int, delta: Fraction | int = 1) -> np.ndarray:
    """Each rival's term before it is clipped."""
    return np.delete(scores - scores[label] + delta, label)


def class_scores(dice: Dice) -> Problem:
    """The scores of a sample."""
    x, W = dice.array(-3, 4, 2, zero=False), dice.array(-3, 4, 3, 3)
    extended = np.append(x, 1)
    return Problem(
        rf"A sample is $x = {tex(x)}$. The weights for three classes are $$W = {tex(W)},$$ with "
        "the biases in the last row. What are the three scores?",
        answer=extended @ W,
        working=[
            f"The bias trick gives the sample a last feature of 1, which makes it "
            f"${tex(extended)}$. Each class's score is its product with that class's column.",
            *(f"$s_{c} = {dot(extended, W[:, c])} = {tex(extended @ W[:, c])}$" for c in range(3)),
        ],
        mistakes={
            "the biases are left out. They meet an extra feature, which is always 1.": x @ W[:2],
            "the sample meets the rows of $W$. A class's weights are a column.": W @ extended,
            "the 1 goes in front of the sample. It belongs at the end.": np.append(1, x) @ W,
        },
        given={"x": x, "W": W},
    )


def hinge_loss(dice: Dice) -> Problem:
    """The hinge loss of one sample."""
    scores, label, delta = dice.array(-4, 9, 4), dice.pick(range(4)), dice.number(2, 4)
    terms = shortfalls(scores, label, delta)
    require((terms > 0).sum() == 2 and terms.all())
    costs = np.maximum(terms, 0)
    loss = costs.sum()
    return Problem(
        rf"A sample has the scores ${tex(scores)}$ for classes 0 to 3, and its label is {label}. "
        rf"What is its hinge loss with $\Delta = {delta}$?",
        answer=loss,
        working=[
            rf"The true class scores ${scores[label]}$, so a rival's term is "
            rf"$s_j - {factor(scores[label])} + {delta}$. For the three rivals that gives "
            f"${tex(terms)}$.",
            f"A negative term costs nothing, so the loss is ${added(costs)} = {loss}$.",
        ],
        mistakes={
            r"the true class is counted as its own rival, which adds $\Delta$.": loss + delta,
            "a rival that is far behind lowers the total. No term may be below 0.": terms.sum(),
            "only the worst rival pays. This loss adds up all of them.": costs.max(),
            r"$\Delta$ is left out. A rival that loses narrowly must pay too.": np.maximum(
                terms - delta, 0
            ).sum(),
        },
        given={"scores": scores, "label": label, "delta": delta},
    )


def total_loss(dice: Dice) -> Problem:
    """The loss with its penalty."""
    losses, W = dice.array(0, 6, 3), dice.array(-3, 3, 2, 2)
    reg = dice.pick([Fraction(1, 10), Fraction(1, 5), Fraction(1, 2)])
    require(losses.sum() % 3 == 0)
    mean, squares = losses.sum() / 3, (W**2).sum()
    return Problem(
        rf"Under the weights $$W = {tex(W)},$$ three samples have the hinge losses "
        rf"${tex(losses)}$. What is the full loss $L(W)$, with $\text{{reg}} = {tex(reg)}$?",
        answer=mean + reg * squares,
        working=[
            f"The data loss is the mean, $({added(losses)}) / 3 = {mean}$.",
            f"The squares of the weights add up to ${added(W.ravel() ** 2)} = {squares}$.",
            rf"So $L = {mean} + {tex(reg)} \cdot {squares} = {tex(mean + reg * squares)}$.",
        ],
        mistakes={
            "the samples' losses are added up, and not averaged.": 3 * mean + reg * squares,
            "the penalty has a ½ in front. In this course it has none.": mean + reg * squares / 2,
            "the weights are added up before they are squared.": mean + reg * W.sum() ** 2,
            "the penalty is left out.": mean,
        },
        given={"losses": losses, "W": W, "reg": reg},
    )


def equivalent_strength(dice: Dice) -> Problem:
    """Trading the margin for the penalty."""
    delta, reg = dice.number(2, 10), dice.number(1, 9) / dice.pick([10, 100])
    return Problem(
        rf"A classifier was trained to its optimum with $\Delta = {delta}$ and "
        rf"$\text{{reg}} = {tex(reg)}$. Which reg gives the same predictions with $\Delta = 1$?",
        answer=reg * delta,
        working=[
            rf"Write $W = {delta}\,V$. Each hinge is then {delta} times the hinge of $V$ with "
            rf"margin 1, and the penalty is ${tex(reg)} \cdot {delta}^2 \sum V^2$.",
            rf"Dividing the whole loss by {delta} does not move its minimum, and leaves the "
            rf"strength ${tex(reg)} \cdot {delta} = {tex(reg * delta)}$.",
        ],
        mistakes={
            r"reg is divided by $\Delta$. The new weights are smaller, so reg must grow.": (
                reg / delta
            ),
            r"the penalty's $\Delta^2$ is kept whole. The hinges grow by $\Delta$ too.": (
                reg * delta**2
            ),
            "reg stays as it is. The weights shrink, and the penalty must make up for it.": reg,
        },
        given={"delta": delta, "reg": reg},
    )


KINDS = [class_scores, hinge_loss, total_loss, equivalent_strength]
