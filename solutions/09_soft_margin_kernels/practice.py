"""The by-hand problems of lesson 09."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, added, dot, factor, require, tex

from ..lagrangian_kkt.practice import balanced
from ..max_margin.practice import listed


def soft_objective(dice: Dice) -> Problem:
    """The soft margin's objective."""
    w, b, C = dice.array(-2, 2, 2, zero=False), dice.number(-2, 2), dice.number(2, 5)
    X, y = dice.array(-2, 2, 3, 2), np.array(dice.shuffled([1, -1, dice.pick((-1, 1))]))
    leads = y * (X @ w + b)
    require((leads < 1).sum() == 2 and leads.min() >= -4)
    slack, half = np.maximum(1 - leads, 0), w @ w / 2
    value = half + C * slack.sum()
    return Problem(
        f"The data is {listed(X, y)}. With $C = {C}$, what is the soft margin's objective at "
        f"$w = {tex(w)}$, $b = {b}$?",
        answer=value,
        working=[
            f"Label times score is ${tex(leads)}$. A point's slack is how far that falls short of "
            rf"1, so $\xi = {tex(slack)}$.",
            rf"$P = \tfrac12 \cdot {w @ w} + {C} \cdot {slack.sum()} = {tex(value)}$.",
        ],
        mistakes={
            "a point behind its edge gets a negative slack.": half + C * (1 - leads).sum(),
            "slack is measured from the boundary. It starts at the edge.": (
                half + C * np.maximum(-leads, 0).sum()
            ),
            "the ½ is left out.": value + half,
            "the slacks are not multiplied by $C$.": half + slack.sum(),
        },
        given={"w": w, "b": b, "X": X, "y": y, "C": C},
    )


def kind_of_point(dice: Dice) -> Problem:
    """A point's kind."""
    w, x, label = dice.array(-3, 3, 2, zero=False) / 2, dice.array(-4, 4, 2), dice.pick((-1, 1))
    lead = dice.pick([Fraction(n, 2) for n in (-2, -1, 1, 1, 2, 2, 2, 3, 4, 5)])
    b = label * lead - w @ x
    idle, capped, any_kind = "it is idle", "it is capped", "any kind is possible"
    answer, where = (idle, "behind") if lead > 1 else (capped, "short of")
    reason = (
        r"Its constraint has room, so complementary slackness makes $\alpha_i = 0$."
        if lead > 1
        else r"It needs slack, and $(C - \alpha_i)\,\xi_i = 0$ then makes $\alpha_i = C$."
    )
    if lead == 1:
        answer, where = any_kind, "exactly on"
        reason = r"It has neither room nor slack, so any $\alpha_i$ from 0 to $C$ could be its own."
    place = f"Label times score is ${tex(lead)}$, so it lies {where} its edge."
    return Problem(
        f"The optimum of a soft margin is $w = {tex(w)}$, $b = {tex(b)}$. One training point is "
        f"${tex(x)}$ with $y = {label:+}$. What do the KKT conditions say of it?",
        answer=answer,
        working=[
            f"Its score is ${dot(w, x)} + {factor(b)} = {tex(label * lead)}$. {place}",
            reason,
        ],
        choices={
            idle: f"Only a point behind its edge is sure to be idle. {place}",
            "it is free": f"A point's position alone never shows that it is free. {place}",
            capped: f"Only a point short of its edge is sure to be capped. {place}",
            any_kind: f"That is so only for a point exactly on its edge. {place}",
        },
        given={"w": w, "b": b, "x": x, "label": label},
    )


def cap_from_reg(dice: Dice) -> Problem:
    """From reg to C."""
    N = dice.pick([10, 20, 25, 40, 50, 100, 200, 500])
    reg = dice.pick([Fraction(n, 1000) for n in (1, 2, 5, 10, 20, 50, 100)])
    C = 1 / (2 * reg * N)
    return Problem(
        rf"The mean hinge loss of {N} points is minimised with the penalty ${tex(reg)}\,\|w\|^2$. "
        "Which $C$ gives the soft margin the same optimum?",
        answer=C,
        working=[
            rf"Divide that objective by $2 \cdot {tex(reg)}$, so that its penalty becomes "
            rf"$\tfrac12\|w\|^2$. The mean holds a $1/{N}$, so the sum of the hinges now has the "
            rf"factor $1 / (2 \cdot {tex(reg)} \cdot {N}) = {tex(C)}$."
        ],
        mistakes={
            "the 2 is lost. The soft margin's penalty has a ½.": 2 * C,
            "$N$ is left out. One objective has a mean, and the other a sum.": N * C,
            "the fraction is upside down. A stronger penalty means a lower $C$.": 1 / C,
        },
        given={"N": N, "reg": reg},
    )


def polynomial_value(dice: Dice) -> Problem:
    """A value of the polynomial kernel."""
    x, z, degree = dice.array(-3, 3, 2), dice.array(-3, 3, 2), dice.pick((2, 3))
    gamma, c = dice.pick([Fraction(1, 2), Fraction(2)]), dice.number(1, 3)
    base = gamma * (x @ z) + c
    require(base.denominator == 1 and 2 <= abs(base) <= 12 / (degree - 1))
    return Problem(
        rf"What is the polynomial kernel of degree {degree}, with $\gamma = {tex(gamma)}$ and "
        f"$c = {c}$, between $x = {tex(x)}$ and $z = {tex(z)}$?",
        answer=base**degree,
        working=[
            rf"$x^\top z = {dot(x, z)} = {x @ z}$.",
            rf"$k = (\gamma\, x^\top z + c)^{degree} = {factor(base)}^{degree} = {base**degree}$.",
        ],
        mistakes={
            "the constant is added after taking the power.": (base - c) ** degree + c,
            r"$\gamma$ is left out.": (x @ z + c) ** degree,
            r"$\gamma$ scales the constant too.": (gamma * (x @ z + c)) ** degree,
        },
        given={"x": x, "z": z, "degree": degree, "gamma": gamma, "c": c},
    )


def rbf_value(dice: Dice) -> Problem:
    """A value of the RBF kernel."""
    x, step = dice.array(-3, 3, 3), dice.array(-2, 2, 3)
    z, squared = x + step, step @ step
    require(2 <= squared <= 6 and abs(x @ z) <= 6)
    half = Fraction(1, 2)
    return Problem(
        rf"What is the RBF kernel between $x = {tex(x)}$ and $z = {tex(z)}$, with "
        r"$\gamma = \ln 2$? That makes $e^{-\gamma} = \tfrac12$.",
        answer=half**squared,
        working=[
            rf"$\|x - z\|^2 = {added(step**2)} = {squared}$.",
            rf"$k = e^{{-\gamma \cdot {squared}}} = (\tfrac12)^{squared} = {tex(half**squared)}$.",
        ],
        mistakes={
            "the exponent's minus sign is lost. The kernel falls with distance.": 2**squared,
            "the dot product stands in for the squared distance.": half ** (x @ z),
            "the distance is not squared.": 0.5 ** float(squared) ** 0.5,
        },
        given={"x": x, "z": z},
    )


def kernel_score(dice: Dice) -> Problem:
    """A new point's score."""
    (y, alpha), k = balanced(dice), dice.array(1, 9, 3) / 10
    b = dice.number(-9, 9, zero=False) / 10
    score = (alpha * y) @ k + b
    return Problem(
        f"Three support vectors have the labels ${tex(y)}$ and the multipliers ${tex(alpha)}$, and "
        f"$b = {tex(b)}$. Their kernel values with a new point are ${tex(k)}$. What is its score?",
        answer=score,
        working=[
            r"Each support vector votes with $\alpha_i y_i$, times its likeness to the point:",
            f"$${dot(alpha * y, k)} + {factor(b)} = {tex(score)}.$$",
        ],
        mistakes={
            "the labels are left out, so that every vote is positive.": alpha @ k + b,
            "the bias is left out.": score - b,
            "the multipliers are left out.": y @ k + b,
        },
        given={"alpha": alpha, "y": y, "k": k, "b": b},
    )


KINDS = [soft_objective, kind_of_point, cap_from_reg, polynomial_value, rbf_value, kernel_score]
