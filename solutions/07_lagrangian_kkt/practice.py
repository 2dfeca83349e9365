"""The by-hand problems of lesson 07."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, dot, factor, require, tex

from ..max_margin.practice import listed


def balanced(dice: Dice) -> tuple[np.ndarray, np.ndarray]:
    """Three labels, and whole prices that balance."""
    one, other, lone = dice.number(1, 3), dice.number(1, 2), dice.pick((-1, 1))
    y, alpha = zip(*dice.shuffled([(lone, one + other), (-lone, one), (-lone, other)]), strict=True)
    return np.array(y), np.array(alpha)


def one_constraint(dice: Dice) -> Problem:
    """The price of one constraint."""
    a, centre = dice.number(1, 4), dice.number(-4, 4, zero=False)
    bound = centre + dice.number(1, 4)
    price, scale = 2 * a * (bound - centre), a if a > 1 else ""
    offset = f"x {'-' if centre > 0 else '+'} {abs(centre)}"
    return Problem(
        rf"Minimise ${scale}({offset})^2$ subject to $x \ge {bound}$. What is the constraint's "
        r"multiplier $\alpha$ at the optimum?",
        answer=price,
        working=[
            f"Without the constraint the minimum is at ${centre}$, which it forbids. So the "
            f"optimum is on the bound, $x = {bound}$.",
            rf"The Lagrangian is ${scale}({offset})^2 - \alpha\,(x - {factor(bound)})$. Its slope "
            rf"${2 * a}({offset}) - \alpha$ must be 0 there, so $\alpha = {price}$.",
        ],
        mistakes={
            r"the constraint is added to the objective. A price is never negative.": -price,
            "the square's derivative lacks its 2.": price / 2,
            "the constraint is taken to have room. Here it holds the optimum back.": 0,
        },
        given={"a": a, "centre": centre, "bound": bound},
    )


def weights_from_prices(dice: Dice) -> Problem:
    """The weights from the multipliers."""
    (y, alpha), X = balanced(dice), dice.array(-3, 4, 3, 2)
    w = (alpha * y) @ X
    return Problem(
        rf"The data is {listed(X, y)}. Which $w$ minimises the Lagrangian at the multipliers "
        rf"$\alpha = {tex(alpha)}$?",
        answer=w,
        working=[
            r"Stationarity gives $w = \sum_i \alpha_i y_i x_i$, and $\alpha_i y_i$ is "
            f"${tex(alpha * y)}$.",
            *(f"$w_{d + 1} = {dot(alpha * y, X[:, d])} = {w[d]}$" for d in range(2)),
        ],
        mistakes={
            "the labels are left out. A negative point pushes the other way.": alpha @ X,
            "the multipliers are left out.": y @ X,
            "the sign is reversed. $w$ points towards the positive class.": -w,
        },
        given={"alpha": alpha, "X": X, "y": y},
    )


def two_point_dual(dice: Dice) -> Problem:
    """The dual of two points."""
    minus, step = dice.array(-3, 3, 2), dice.array(-4, 4, 2, zero=False)
    X, y, squared = np.array([minus, minus + step]), np.array([-1, 1]), step @ step
    require(squared <= 20)
    price = 2 / squared
    return Problem(
        f"The data is {listed(X, y)}. Solve the hard-margin dual. What is the multiplier of the "
        "positive point?",
        answer=price,
        working=[
            rf"The prices balance, so both are some $a$. Then $w = a\,(x_+ - x_-) = a\,{tex(step)}$"
            rf", and $\|w\|^2 = {squared}\,a^2$.",
            rf"The dual is $2a - \tfrac12 \cdot {squared}\,a^2$. Its slope $2 - {squared}\,a$ is 0 "
            f"at $a = {tex(price)}$.",
        ],
        mistakes={
            r"$\sum_i \alpha_i$ is taken as $a$, or the dual's ½ is lost.": price / 2,
            "the two multipliers are added up.": 2 * price,
            "the last division is upside down.": 1 / price,
        },
        given={"X": X, "y": y},
    )


def three_point_dual(dice: Dice) -> Problem:
    """The dual of three points."""
    gap, up, down = dice.number(1, 4), dice.number(1, 3), dice.number(1, 3)
    minus = dice.array(-2, 2, 2)
    X = minus + np.array([[0, 0], [gap, up], [gap, -down]])
    y, total, sides = np.array([-1, 1, 1]), 2 / gap**2, up + down
    alpha = np.array([total, total * down / sides, total * up / sides])
    return Problem(
        f"The data is {listed(X, y)}. All three lie on the edges of the widest street. What are "
        "their three multipliers?",
        answer=alpha,
        working=[
            f"One edge passes through both positive points, so it is upright, and the street "
            rf"is {gap} wide. The width is $2/\|w\|$, so $w = {tex([2 / gap, 0])}$.",
            r"The prices balance: $\alpha_1 = \alpha_2 + \alpha_3$. With that, stationarity reads "
            rf"$w = \alpha_2\,{tex([gap, up])} + \alpha_3\,{tex([gap, -down])}$.",
            rf"The first entry gives $\alpha_2 + \alpha_3 = {tex(total)}$, and the second "
            rf"${up} \cdot \alpha_2 = {down} \cdot \alpha_3$. So $\alpha = {tex(alpha)}$.",
        ],
        mistakes={
            "the positive points share the price equally. The one more nearly opposite the "
            "negative point takes more.": [total, total / 2, total / 2],
            "the two positive points' shares are swapped.": alpha[[0, 2, 1]],
            r"the street's width is taken as $1/\|w\|$. That is half of it.": alpha / 2,
        },
        given={"X": X, "y": y},
    )


def dual_value(dice: Dice) -> Problem:
    """The value of the dual objective."""
    (y, whole), X = balanced(dice), dice.array(-2, 2, 3, 2)
    alpha = whole / 2
    w = (alpha * y) @ X
    require(w.all() and w @ w <= 20 and all(entry.denominator == 1 for entry in w))
    value = alpha.sum() - w @ w / 2
    return Problem(
        rf"The data is {listed(X, y)}. What is the dual objective at $\alpha = {tex(alpha)}$?",
        answer=value,
        working=[
            r"The double sum is $\|w\|^2$, so it is quickest to find "
            rf"$w = \sum_i \alpha_i y_i x_i = {tex(w)}$ first.",
            rf"$D = \sum_i \alpha_i - \tfrac12\|w\|^2 = {tex(alpha.sum())} - \tfrac12 \cdot "
            f"{w @ w} = {tex(value)}$.",
        ],
        mistakes={
            "the ½ is left out.": alpha.sum() - w @ w,
            "the labels are left out.": alpha.sum() - (alpha @ X) @ (alpha @ X) / 2,
            r"$\tfrac12\|w\|^2$ is added, and not taken away.": alpha.sum() + w @ w / 2,
        },
        given={"alpha": alpha, "X": X, "y": y},
    )


def failing_condition(dice: Dice) -> Problem:
    """Which KKT condition fails."""
    names = ["stationarity", "primal feasibility", "dual feasibility", "complementary slackness"]
    failing, left, gap = dice.pick(names), dice.number(-4, 2), dice.number(1, 2) * 2
    beyond, price = left + gap + dice.number(1, 3), 2 / gap**2
    X, alpha = np.array([left, left + gap, beyond]), np.array([price, price, Fraction(0)])
    w = 2 / gap
    if failing == "stationarity":
        alpha = alpha * dice.pick([2, Fraction(1, 2)])
    elif failing == "primal feasibility":
        X[2] = left + gap - 1
    elif failing == "dual feasibility":
        X[2], alpha = X[1], np.array([price, 2 * price, -price])
    else:
        alpha = np.array([w / (beyond - left), 0, w / (beyond - left)])
    y, b = np.array([-1, 1, 1]), -1 - w * left
    room = y * (w * X + b) - 1
    facts = [
        rf"$\sum_i \alpha_i y_i x_i = {tex((alpha * y) @ X)}$ beside $w = {tex(w)}$, and "
        r"$\sum_i \alpha_i y_i = 0$",
        f"the rooms $r_i = y_i (w x_i + b) - 1$ are ${tex(room)}$",
        f"the smallest multiplier is ${tex(alpha.min())}$",
        rf"the products $\alpha_i r_i$ are ${tex(alpha * room)}$",
    ]
    evidence = dict(zip(names, facts, strict=True))
    return Problem(
        rf"On a line, the data is {listed(X, y)}. Someone proposes $w = {tex(w)}$, $b = {tex(b)}$ "
        rf"and $\alpha = {tex(alpha)}$ for the hard margin. Which KKT condition fails?",
        answer=failing,
        working=[
            f"{name.capitalize()} {'**fails**' if name == failing else 'holds'}: {fact}."
            for name, fact in evidence.items()
        ],
        choices={name: f"That one holds: {fact}." for name, fact in evidence.items()},
        given={"w": w, "b": b, "alpha": alpha, "X": X, "y": y},
    )


KINDS = [
    one_constraint,
    weights_from_prices,
    two_point_dual,
    three_point_dual,
    dual_value,
    failing_condition,
]
