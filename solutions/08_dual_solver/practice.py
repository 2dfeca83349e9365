"""The by-hand problems of lesson 08."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, dot, factor, require, tex

from ..lagrangian_kkt.practice import balanced


def wanted_bias(dice: Dice) -> Problem:
    """A point's wanted bias."""
    (y, alpha), X, i = balanced(dice), dice.array(-2, 2, 3, 2), dice.pick(range(3))
    K = X @ X.T
    score = K[i] @ (alpha * y)
    return Problem(
        rf"Three points have the labels ${tex(y)}$, the multipliers ${tex(alpha)}$ and the Gram "
        f"matrix $$K = {tex(K)}.$$ Counting from 0, which bias would put point {i} exactly on "
        "its edge?",
        answer=y[i] - score,
        working=[
            rf"With $\alpha_k y_k = {tex(alpha * y)}$ and row {i} of $K$, the point's score "
            f"without a bias is ${dot(alpha * y, K[i])} = {score}$.",
            f"On its edge it scores its label, so $b = {y[i]} - {factor(score)} = {y[i] - score}$.",
        ],
        mistakes={
            "the labels are left out of the sum. $K$ does not hold them.": y[i] - K[i] @ alpha,
            "the subtraction is the wrong way round.": score - y[i],
            "the point aims at the other class's edge.": -y[i] - score,
        },
        given={"alpha": alpha, "K": K, "y": y, "i": i},
    )


def clipped_step(dice: Dice) -> Problem:
    """One clipped step of SMO."""
    C, y = dice.number(4, 8), np.array([dice.pick((-1, 1)), dice.pick((-1, 1))])
    alpha, wanted = dice.array(1, int(C) - 1, 2), dice.array(-9, 9, 2)
    X = dice.array(-1, 2, 2, 2)
    K = X @ X.T
    eta = K[0, 0] + K[1, 1] - 2 * K[0, 1]
    require(0 < eta <= 5 and K[0, 1] and wanted[0] > wanted[1])
    free, along = (wanted[0] - wanted[1]) / eta, y * [1, -1]
    rooms = np.where(along > 0, C - alpha, alpha)
    t = rooms.min()
    require(free.denominator == 1 and free > t and rooms[0] != rooms[1])
    new = alpha + along * t
    moves = [f"{'rises' if way > 0 else 'falls'}" for way in along]
    return Problem(
        rf"SMO has chosen two points with $(y_i, y_j) = {tex(y)}$, $(\alpha_i, \alpha_j) = "
        f"{tex(alpha)}$ and the wanted biases $(b_i, b_j) = {tex(wanted)}$. Also $K_{{ii}} = "
        f"{K[0, 0]}$, $K_{{jj}} = {K[1, 1]}$, $K_{{ij}} = {K[0, 1]}$ and $C = {C}$. What is "
        r"$(\alpha_i, \alpha_j)$ after the step?",
        answer=new,
        working=[
            rf"The curvature is $\eta = {K[0, 0]} + {K[1, 1]} - 2 \cdot {factor(K[0, 1])} = {eta}$,"
            rf" so the parabola's top is at $t = (b_i - b_j) / \eta = {free}$.",
            rf"The step adds $y_i t$ to $\alpha_i$, which {moves[0]} and may move by {rooms[0]}. "
            rf"It takes $y_j t$ from $\alpha_j$, which {moves[1]} and may move by {rooms[1]}.",
            f"So $t$ is clipped to {t}, and the multipliers become ${tex(new)}$.",
        ],
        mistakes={
            "the step is not clipped. Both must stay from 0 to $C$.": alpha + along * free,
            "each multiplier is clipped by itself. That upsets the balance: clip $t$.": np.clip(
                alpha + along * free, 0, C
            ),
            "the step goes the wrong way, until it meets a bound.": (
                alpha - along * min(free, (C - rooms).min())
            ),
        },
        given={"alpha": alpha, "wanted": wanted, "K": K, "y": y, "C": C},
    )


def _table(y: np.ndarray, alpha: np.ndarray, wanted: np.ndarray) -> str:
    rows = {"point": range(len(y)), "$y_i$": y, r"$\alpha_i$": alpha, "$b_i$": wanted}
    lines = [f"| {name} | {' | '.join(f'${tex(v)}$' for v in row)} |" for name, row in rows.items()]
    return "\n".join([lines[0], "|---" * (len(y) + 1) + "|", *lines[1:]])


def _six_points(dice: Dice) -> tuple[Fraction, np.ndarray, np.ndarray]:
    """A cap, and balanced multipliers: in each class one idle, one free and one capped."""
    C = dice.number(2, 5)
    free = dice.number(1, int(C) - 1)
    points = dice.shuffled([(label, a) for label in (-1, 1) for a in (0, free, C)])
    y, alpha = zip(*points, strict=True)
    return C, np.array(y), np.array(alpha)


def worst_pair(dice: Dice) -> Problem:
    """Choosing the pair."""
    C, y, alpha = _six_points(dice)
    wanted = np.array(dice.shuffled(range(-6, 7))[:6])

    def pair(floors: np.ndarray, ceilings: np.ndarray) -> np.ndarray:
        return np.array(
            [np.where(floors, wanted, -99).argmax(), np.where(ceilings, wanted, 99).argmin()]
        )

    floors, ceilings = np.where(y > 0, alpha < C, alpha > 0), np.where(y > 0, alpha > 0, alpha < C)
    i, j = best = pair(floors, ceilings)
    require(wanted[i] > wanted[j])
    named = [", ".join(map(str, np.flatnonzero(kind))) for kind in (floors, ceilings)]
    return Problem(
        f"With $C = {C}$, six points have these labels, multipliers and wanted biases.\n\n"
        f"{_table(y, alpha, wanted)}\n\nWhich pair does SMO move next? Give the highest floor's "
        "number, and then the lowest ceiling's.",
        answer=best,
        working=[
            r"A point is a floor if $y_i \alpha_i$ can rise, and a ceiling if it can fall. The "
            f"floors are the points {named[0]}, and the ceilings are {named[1]}.",
            f"The highest floor is point {i}, at ${wanted[i]}$. The lowest ceiling is point "
            f"{j}, at ${wanted[j]}$.",
        ],
        mistakes={
            "every point counts as both. One on a bound can move only one way.": pair(y * y, y * y),
            "the pair is given in the other order.": best[::-1],
        },
        given={"alpha": alpha, "wanted": wanted, "y": y, "C": C},
    )


def bias_with_a_cap(dice: Dice) -> Problem:
    """The bias when there is a cap."""
    (C, y, alpha), b = _six_points(dice), dice.number(-5, 5)
    # An idle point lies behind its edge, and a capped one short of it.
    wanted = b + y * np.where(alpha == 0, -1, np.where(alpha == C, 1, 0)) * dice.array(1, 6, 6)
    free = " and ".join(map(str, np.flatnonzero((alpha > 0) & (alpha < C))))
    return Problem(
        f"SMO has reached the optimum with $C = {C}$, and these labels, multipliers and wanted "
        f"biases.\n\n{_table(y, alpha, wanted)}\n\nWhat is $b$?",
        answer=b,
        working=[
            r"Only a free point, with $0 < \alpha_i < C$, is sure to lie on its edge. Those are "
            f"the points {free}, and both want $b = {b}$.",
            "A capped point may lie inside the street, so its wanted bias is only a bound on $b$.",
        ],
        mistakes={
            "the mean is taken over all support vectors, capped ones too.": (
                wanted[alpha > 0].sum() / 4
            ),
            "the mean is taken over all the points.": wanted.sum() / 6,
        },
        given={"alpha": alpha, "wanted": wanted, "y": y, "C": C},
    )


KINDS = [wanted_bias, clipped_step, worst_pair, bias_with_a_cap]
