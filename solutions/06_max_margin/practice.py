"""The by-hand problems of lesson 06."""

from typing import Any

import numpy as np

from autograder.lessons.practice import Dice, Problem, added, dot, factor, require, tex


def listed(X: np.ndarray, y: np.ndarray) -> str:
    """Labelled points, for a sentence."""
    points = [f"${tex(x)}$ with $y = {int(label):+}$" for x, label in zip(X, y, strict=True)]
    return f"{', '.join(points[:-1])} and {points[-1]}"


def _separated(dice: Dice, w: np.ndarray) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
    """A bias, three points that it classifies rightly, their labels, and label times score."""
    b, X = dice.number(-9, 9, zero=False), dice.array(-3, 3, 3, 2)
    scores = X @ w + b
    require(scores.min() < 0 < scores.max() and scores.all() and len(set(abs(scores))) == 3)
    return b, X, np.where(scores > 0, 1, -1), abs(scores)


def signed_distance(dice: Dice) -> Problem:
    """The distance to a boundary."""
    (w, length), b, x = dice.whole_length(), dice.number(-9, 9, zero=False), dice.array(-4, 4, 2)
    score = w @ x + b
    return Problem(
        f"A boundary has $w = {tex(w)}$ and $b = {b}$. What is the signed distance of the point "
        f"${tex(x)}$ from it?",
        answer=score / length,
        working=[
            f"The score is ${dot(w, x)} + {factor(b)} = {score}$.",
            rf"$\|w\| = \sqrt{{{added(w**2)}}} = {length}$, and the distance is the score divided "
            f"by that: ${tex(score / length)}$.",
        ],
        mistakes={
            r"the score is not divided by $\|w\|$.": score,
            r"the score is divided by $\|w\|^2$. That counts steps of $w$, not length.": (
                score / length**2
            ),
            "the bias is left out.": (score - b) / length,
            "the sign is reversed. It is positive on the side that $w$ points to.": -score / length,
        },
        given={"w": w, "b": b, "x": x},
    )


def margin_of_points(dice: Dice) -> Problem:
    """The margin of a boundary."""
    w, length = dice.whole_length()
    require(length == 5)
    b, X, y, leads = _separated(dice, w)
    margin = leads.min() / length
    return Problem(
        rf"The data is {listed(X, y)}. What is the margin $\rho$ of the boundary $w = {tex(w)}$, "
        f"$b = {b}$?",
        answer=margin,
        working=[
            f"The scores are ${tex(X @ w + b)}$, so label times score is ${tex(leads)}$.",
            rf"The worst is {leads.min()}. Divided by $\|w\| = {length}$, it is ${tex(margin)}$.",
        ],
        mistakes={
            r"the score is not divided by $\|w\|$. That is the functional margin.": leads.min(),
            "the labels are left out, so that a negative point's distance is negative.": (
                (X @ w + b).min() / length
            ),
            r"$1/\|w\|$ is used. That holds only in canonical form.": 1 / length,
            r"the street's whole width is given. That is $2\rho$.": 2 * margin,
        },
        given={"w": w, "b": b, "X": X, "y": y},
    )


def canonical_scale(dice: Dice) -> Problem:
    """Canonical form."""
    w = dice.array(-6, 6, 2, zero=False)
    b, X, y, leads = _separated(dice, w)
    least, both = leads.min(), np.append(w, b)
    require(least in (2, 4))
    return Problem(
        f"The data is {listed(X, y)}. Put the boundary $w = {tex(w)}$, $b = {b}$ in canonical "
        "form. What is the new $(w_1, w_2, b)$?",
        answer=both / least,
        working=[
            f"Label times score is ${tex(leads)}$. In canonical form the smallest of these is 1.",
            f"So divide both $w$ and $b$ by {least}, which leaves the boundary where it is: "
            f"${tex(both / least)}$.",
        ],
        mistakes={
            "$b$ is not scaled. That moves the boundary.": np.append(w / least, b),
            "both are multiplied by the smallest value, and not divided.": both * least,
            "both are divided by the largest value. The nearest point decides.": both / leads.max(),
        },
        given={"w": w, "b": b, "X": X, "y": y},
    )


def capacity(dice: Dice) -> Problem:
    """The bound on capacity."""
    R, rho, D = dice.number(3, 12), dice.number(2, 5), dice.pick([3, 5, 10, 20, 50, 100])
    ratio = (R / rho) ** 2
    require(ratio.denominator > 1 and rho < R)
    ceiling = int(ratio) + 1
    bound = min(ceiling, D) + 1
    return Problem(
        f"Data with {D} features lies within a radius of {R}. What is the bound on the VC "
        f"dimension of the classifiers that keep a margin of {rho}?",
        answer=bound,
        working=[
            rf"$R^2 / \rho^2 = {R**2}/{rho**2}$, which rounds up to {ceiling}.",
            rf"The bound is $\min({ceiling}, {D}) + 1 = {bound}$.",
        ],
        mistakes={
            "the final 1 is left out, or the ratio is rounded down.": bound - 1,
            "the larger of the two is taken. Each is a bound, so the smaller holds.": (
                max(ceiling, D) + 1
            ),
            r"the ratio $R/\rho$ is not squared.": min(-(-R // rho), D) + 1,
        },
        given={"R": R, "rho": rho, "D": D},
    )


KINDS = [signed_distance, margin_of_points, canonical_scale, capacity]
