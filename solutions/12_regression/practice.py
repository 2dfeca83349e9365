"""The by-hand problems of lesson 12."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, added, factor, require, tex


def tube_objective(dice: Dice) -> Problem:
    """The objective of a regression."""
    w, b, C, epsilon = dice.number(-3, 3), dice.number(-3, 3), dice.number(2, 4), dice.number(1, 2)
    x = np.array(sorted(dice.shuffled(range(-2, 4))[:3]))
    above, below = epsilon + dice.number(1, 4), -epsilon - dice.number(1, 4)
    errors = np.array(dice.shuffled([above, dice.number(-1, 1), below]))
    require(w)
    y, losses = w * x + b + errors, np.maximum(0, abs(errors) - epsilon)
    flatness, total = w * w / 2, losses.sum()
    return Problem(
        f"The points $x = {tex(x)}$ on a line have the targets ${tex(y)}$. With $C = {C}$ and "
        rf"$\varepsilon = {epsilon}$, what is the primal objective of regression at $w = {w}$ and "
        f"$b = {b}$, with the least slacks?",
        answer=flatness + C * total,
        working=[
            f"The predictions are ${tex(w * x + b)}$, so the errors are ${tex(errors)}$.",
            rf"Only the part of an error's size beyond $\varepsilon$ counts: ${added(losses)} = "
            f"{total}$.",
            rf"The objective is $\tfrac12 \cdot {w * w} + {C} \cdot {total} = "
            f"{tex(flatness + C * total)}$.",
        ],
        mistakes={
            "a point outside the tube pays for its whole error. Slack starts at the edge.": (
                flatness + C * (above - below)
            ),
            "only the point above the tube pays.": flatness + C * (above - epsilon),
            r"$\tfrac12 w^2$ is left out.": C * total,
            "the slacks are not multiplied by $C$.": flatness + total,
        },
        given={"w": w, "b": b, "x": x, "y": y, "C": C, "epsilon": epsilon},
    )


def two_point_tube(dice: Dice) -> Problem:
    """The dual of a regression on two points."""
    left, distance, epsilon = dice.number(-2, 3), dice.number(2, 4), dice.number(1, 3)
    low, excess = dice.number(-4, 4), dice.number(1, 8)
    rise, eta = 2 * epsilon + excess, distance**2
    x, y = np.array([left, left + distance]), np.array([low, low + rise])
    return Problem(
        f"The points $x = {tex(x)}$ on a line have the targets ${tex(y)}$. With "
        rf"$\varepsilon = {epsilon}$ and $C = 10$, what is the second point's optimal $\beta$?",
        answer=excess / eta,
        working=[
            r"The pulls balance, and the higher point pulls up, so $\beta = (-t, t)$ with "
            rf"$t \ge 0$. Then $w = {distance}t$.",
            rf"The dual is ${rise}t - {epsilon} \cdot 2t - \tfrac12 \cdot {eta}t^2$.",
            f"Its slope, ${excess} - {eta}t$, is 0 at $t = {tex(excess / eta)}$, below the cap.",
        ],
        mistakes={
            r"the term in $\varepsilon$ is left out.": rise / eta,
            r"$\varepsilon$ is charged for one pull only. Both have the size $t$.": (
                (rise - epsilon) / eta
            ),
            r"$w$ is given in place of $\beta$.": excess / distance,
            "the signs are swapped. The higher point pulls up.": -excess / eta,
        },
        given={"x": x, "y": y, "epsilon": epsilon},
    )


def step_to_zero(dice: Dice) -> Problem:
    """One step of SMO for regression."""
    C, epsilon, eta = dice.number(7, 9), dice.number(1, 2), dice.number(1, 3)
    t, other, way = dice.number(1, 3), dice.number(1, 3), dice.pick((-1, 1))
    top, ceiling = t + dice.number(1, 2), dice.number(-5, 3)
    # Both pulls have one sign, so one of them moves towards 0 and the other away from it.
    beta = np.array([other, t] if way > 0 else [-t, -other])
    floor, along = ceiling + top * eta, np.array([1, -1])
    wanted, new = np.array([floor, ceiling]) + way * epsilon, beta + along * t
    return Problem(
        rf"In a regression with $C = {C}$ and $\varepsilon = {epsilon}$, SMO is to raise $\beta_i$ "
        rf"and lower $\beta_j$, from $(\beta_i, \beta_j) = {tex(beta)}$. The curve would pass "
        f"through these points with the biases $(b_i, b_j) = {tex(wanted)}$, and their curvature "
        rf"is $\eta = {eta}$. What is $(\beta_i, \beta_j)$ after the lesson's clipped step?",
        answer=new,
        working=[
            f"Both points belong on the {'upper' if way > 0 else 'lower'} edge, so the floor of "
            f"$i$ is ${floor}$ and the ceiling of $j$ is ${ceiling}$.",
            f"The parabola's top is at $t = ({floor} - {factor(ceiling)}) / {eta} = {top}$.",
            rf"But $\beta_{'j' if way > 0 else 'i'}$ reaches 0 at $t = {t}$, before any cap. The "
            f"step stops there, at ${tex(new)}$.",
        ],
        mistakes={
            "the step runs on through 0, where the parabola no longer holds.": beta + along * top,
            "one pull stops at 0 and the other goes on. That upsets the balance: clip $t$.": (
                way * np.maximum(0, way * (beta + along * top))
            ),
        },
        given={"beta": beta, "wanted": wanted, "eta": eta, "C": C, "epsilon": epsilon},
    )


def tube_bias(dice: Dice) -> Problem:
    """The bias of a regression."""
    C, epsilon, b = dice.number(2, 5), dice.number(1, 3), dice.number(-5, 5)
    way, share = dice.pick((-1, 1)), dice.number(1, int(C) - 1)
    # As (pull, error): two free points on one edge, a capped one beyond the other, an idle one.
    points = [(share, epsilon), (C - share, epsilon), (-C, -epsilon - dice.number(1, 6))]
    idle = (Fraction(0), dice.number(1 - int(epsilon), int(epsilon) - 1))
    beta, errors = way * np.array(dice.shuffled([*points, idle])).T
    wanted, free = b + errors, b + way * epsilon
    return Problem(
        rf"A regression with $C = {C}$ and $\varepsilon = {epsilon}$ has the optimal pulls "
        rf"$\beta = {tex(beta)}$. For its four points, $y - K\beta = {tex(wanted)}$. What is $b$?",
        answer=b,
        working=[
            r"Only a free point, with $0 < |\beta_i| < C$, is sure to lie on an edge. There are "
            f"two, and the curve would pass through them with the bias ${free}$.",
            f"They pull {'up' if way > 0 else 'down'}, so their error is ${way * epsilon}$, and "
            f"$b = {free} - {factor(way * epsilon)} = {b}$.",
        ],
        mistakes={
            "the curve is put through the free points. They lie on an edge of the tube.": free,
            "the free points are put on the other edge.": free + way * epsilon,
            "the capped point is put on its edge too, and the three biases are averaged.": (
                b + (errors[beta != 0].sum() - way * epsilon) / 3
            ),
        },
        given={"beta": beta, "wanted": wanted, "C": C, "epsilon": epsilon},
    )


KINDS = [tube_objective, two_point_tube, step_to_zero, tube_bias]
