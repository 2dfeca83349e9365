"""The by-hand problems of lesson 02."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, added, factor, require, tex

from ..hinge_loss.practice import shortfalls


def _sample(dice: Dice) -> tuple[np.ndarray, int, np.ndarray]:
    """Four scores and a label, with two violations and no kink, and the rivals' shortfalls."""
    scores, label = dice.array(-3, 7, 4), dice.pick(range(4))
    terms = shortfalls(scores, label)
    require((terms > 0).sum() == 2 and terms.all())
    return scores, label, terms


def score_gradient(dice: Dice) -> Problem:
    """The gradient with respect to the scores."""
    scores, label, terms = _sample(dice)
    violating = (terms > 0).astype(int)
    slopes = np.insert(violating, label, -2)
    return Problem(
        f"A sample has the scores ${tex(scores)}$ for classes 0 to 3, and its label is {label}. "
        r"With $\Delta = 1$, what is the gradient of its hinge loss with respect to the scores?",
        answer=slopes,
        working=[
            f"The rivals' shortfalls $s_j - {factor(scores[label])} + 1$ are ${tex(terms)}$. "
            "Two are above 0, so there are two violations.",
            "Each violation has slope 1, and the safe rival has slope 0. The true score stands in "
            f"both violations with a minus sign, so its slope is $-2$: $g = {tex(slopes)}$.",
        ],
        mistakes={
            "the true class gets $-1$. It loses 1 for each violation.": np.insert(
                violating, label, -1
            ),
            "the true class is left at 0. Raising its score lowers the loss.": np.insert(
                violating, label, 0
            ),
            "every sign is reversed. The gradient points uphill.": -slopes,
            "every rival is counted. A safe one has slope 0.": np.insert([1, 1, 1], label, -3),
        },
        given={"scores": scores, "label": label},
    )


def weight_gradient(dice: Dice) -> Problem:
    """The true class's column of the gradient."""
    scores, label, terms = _sample(dice)
    x = dice.array(-4, 5, 2, zero=False)
    return Problem(
        f"The sample $x = {tex(x)}$ has the scores ${tex(scores)}$ for classes 0 to 3, and its "
        rf"label is {label}. With $\Delta = 1$, what is column {label} of the gradient of its "
        "hinge loss with respect to $W$?",
        answer=-2 * x,
        working=[
            f"The rivals' shortfalls are ${tex(terms)}$, so two rivals violate the margin, and the "
            "slope in the true score is $-2$.",
            f"That score is $x$ times column {label}. By the chain rule, the column's gradient is "
            f"$-2x = {tex(-2 * x)}$.",
        ],
        mistakes={
            "the true class loses $x$ only once. It loses it once for each violation.": -x,
            "the true class is counted as a violation of its own, or the safe rival is.": -3 * x,
            "the sign is lost. A higher true score means a lower loss.": 2 * x,
        },
        given={"scores": scores, "label": label, "x": x},
    )


def gradient_entry(dice: Dice) -> Problem:
    """One entry of the full gradient."""
    slopes, weight = dice.array(-6, 6, 4), dice.number(-5, 5, zero=False)
    reg = dice.pick([Fraction(1, 10), Fraction(1, 4), Fraction(1, 2)])
    require(slopes.sum() % 2 == 0)
    mean, pull = slopes.sum() / 4, 2 * reg * weight
    return Problem(
        f"One weight is ${weight}$. The losses of the four samples have the slopes ${tex(slopes)}$ "
        rf"in it. What is the slope of the full loss in it, with $\text{{reg}} = {tex(reg)}$?",
        answer=mean + pull,
        working=[
            f"The data loss is a mean, so its slope is $({added(slopes)}) / 4 = {tex(mean)}$.",
            rf"The penalty has the term $\text{{reg}} \cdot w^2$, whose slope is "
            rf"$2 \cdot {tex(reg)} \cdot {factor(weight)} = {tex(pull)}$.",
            f"Together, ${added([mean, pull])} = {tex(mean + pull)}$.",
        ],
        mistakes={
            "the penalty's slope lacks its 2. The derivative of $w^2$ is $2w$.": mean + pull / 2,
            "the penalty is left out.": mean,
            "the samples' slopes are added up, and not averaged.": 4 * mean + pull,
            "the penalty's slope is divided by the number of samples too.": mean + pull / 4,
        },
        given={"slopes": slopes, "weight": weight, "reg": reg},
    )


def descent_step(dice: Dice) -> Problem:
    """One step of gradient descent."""
    w, gradient = dice.array(-4, 5, 2), 2 * dice.array(-5, 5, 2, zero=False)
    rate = dice.pick([Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)])
    new = w - rate * gradient
    return Problem(
        f"Two weights are ${tex(w)}$, and the gradient of the full loss there is "
        rf"${tex(gradient)}$. Where does one step of descent with $\eta = {tex(rate)}$ take them?",
        answer=new,
        working=[
            r"The gradient points uphill, so the step is $-\eta$ times it:",
            rf"$${tex(w)} - {tex(rate)} \cdot {tex(gradient)} = {tex(new)}.$$",
        ],
        mistakes={
            "the step goes along the gradient, which is uphill.": w + rate * gradient,
            "the learning rate is left out.": w - gradient,
            "the step replaces the weights, and is not added to them.": -rate * gradient,
        },
        given={"w": w, "gradient": gradient, "rate": rate},
    )


KINDS = [score_gradient, weight_gradient, gradient_entry, descent_step]
