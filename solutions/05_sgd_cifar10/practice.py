"""The by-hand problems of lesson 05."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, require, tex


def centred_sample(dice: Dice) -> Problem:
    """Preparing a test sample."""
    train, x = dice.array(0, 9, 3, 2), dice.array(0, 9, 2)
    mean = train.sum(axis=0) / 3
    require(all(entry.denominator == 1 for entry in mean))
    return Problem(
        f"The training samples are the rows of $${tex(train)}.$$ What does the test sample "
        f"${tex(x)}$ become, once it is centred and given its bias feature?",
        answer=np.append(x - mean, 1),
        working=[
            f"The mean of the training samples, feature by feature, is ${tex(mean)}$.",
            f"Take it from the sample, and only then add the 1: ${tex(np.append(x - mean, 1))}$.",
        ],
        mistakes={
            "the bias feature is added first. Centring then turns it into 0.": np.append(
                x - mean, 0
            ),
            "the sample is centred on its own mean.": np.append(x - x.sum() / 2, 1),
            "one mean is taken over all the features.": np.append(x - mean.sum() / 2, 1),
            "the bias feature is left out.": x - mean,
        },
        given={"train": train, "x": x},
    )


def critical_rate(dice: Dice) -> Problem:
    """The rate at which descent diverges."""
    digits = dice.pick([2, 3, 4, 5, 6, 7, 8, 9, 12, 14, 15, 16, 18, 24, 25, 32, 35, 45, 64, 75])
    reg = digits * Fraction(10) ** dice.pick(range(-3, 1))
    return Problem(
        rf"With $\text{{reg}} = {tex(reg)}$, above which learning rate does the penalty alone make "
        "the weights grow without end?",
        answer=1 / reg,
        working=[
            r"Each step multiplies the weights by $1 - 2\,\eta\,\text{reg}$. They grow once that "
            r"is below $-1$, which is when $\eta\,\text{reg} > 1$.",
            rf"So the limit is $\eta = 1 / \text{{reg}} = {tex(1 / reg)}$.",
        ],
        mistakes={
            "the factor only has to pass 0. Down to $-1$ the weights flip but shrink.": 1 / reg / 2,
            "the penalty's gradient lacks its 2.": 2 / reg,
        },
        given={"reg": reg},
    )


def batch_for_noise(dice: Dice) -> Problem:
    """The size of a quieter minibatch."""
    size, times, error = dice.pick([4, 8, 10, 16, 25, 50]), dice.number(2, 5), dice.number(1, 4)
    return Problem(
        f"With minibatches of {size} samples, a slope has a typical error of "
        f"${tex(times * error / 10)}$. How large a minibatch brings that down to "
        f"${tex(error / 10)}$?",
        answer=size * times**2,
        working=[
            rf"The error is $\sigma / \sqrt{{B}}$. To divide it by {times}, $\sqrt{{B}}$ must be "
            rf"{times} times as large, so $B$ becomes ${size} \cdot {times}^2 = {size * times**2}$."
        ],
        mistakes={
            r"the error falls as $1/B$. It falls only as $1/\sqrt{B}$.": size * times,
            "the factor is given, and not the new size.": times**2,
        },
        given={"size": size, "before": times * error / 10, "after": error / 10},
    )


def accuracy_error(dice: Dice) -> Problem:
    """How far to trust an accuracy."""
    # For these shares, the root of p (1 - p) is exact.
    rarer, points = dice.pick([(2, 14), (10, 30), (20, 40), (36, 48), (50, 50)])
    p, spread = Fraction(dice.pick([rarer, 100 - rarer]), 100), Fraction(points, 100)
    root = dice.pick([10, 20, 30, 40, 50, 60, 80, 100])
    error = 100 * spread / root
    return Problem(
        f"A classifier gets {100 * p}% of {root**2:,} validation images right. What is the "
        "standard error of that accuracy, in percentage points? Leave out the % sign.",
        answer=error,
        working=[
            f"One image's result has the variance $p(1 - p) = {tex(p * (1 - p))}$, so its standard "
            f"deviation is ${tex(spread)}$.",
            rf"A mean of $n$ divides that by $\sqrt{{n}} = {root}$. In percentage points it is "
            f"${tex(error)}$.",
        ],
        mistakes={
            "it is left as a share. Multiply by 100 for percentage points.": error / 100,
            "two standard errors are given, which is the usual ± range.": 2 * error,
            "the square root of $p(1 - p)$ is not taken.": error * spread,
        },
        given={"p": p, "N": root**2},
    )


KINDS = [centred_sample, critical_rate, batch_for_noise, accuracy_error]
