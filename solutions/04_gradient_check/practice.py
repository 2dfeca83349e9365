"""The by-hand problems of lesson 04."""

from fractions import Fraction

import numpy as np

from autograder.lessons.practice import Dice, Problem, dot, factor, require, tex


def central_difference(dice: Dice) -> Problem:
    """A central difference."""
    x, h = dice.number(-3, 3, zero=False), dice.pick([Fraction(1), Fraction(2)])
    c = dice.number(-5, 5, zero=False)
    below, here, above = (t**3 + c * t for t in (x - h, x, x + h))
    slope, exact = (above - below) / (2 * h), 3 * x**2 + c
    formula = f"x^3 {'+' if c > 0 else '-'} {abs(c) if abs(c) > 1 else ''}x"
    return Problem(
        f"What is the central difference of $f(x) = {formula}$ at $x = {x}$, with $h = {h}$?",
        answer=slope,
        working=[
            f"$f({x + h}) = {above}$ and $f({x - h}) = {below}$. These points are ${2 * h}$ apart, "
            f"so the estimate is $({above} - {factor(below)}) / {2 * h} = {slope}$.",
            f"The true slope is ${exact}$. The error is $h^2 f'''(x) / 6 = {h**2}$, just as "
            "Taylor's theorem says.",
        ],
        mistakes={
            "the difference is divided by $h$. The two points are $2h$ apart.": 2 * slope,
            "the forward difference is taken, from $x$ to $x + h$.": (above - here) / h,
            "$f$ is differentiated exactly. The question asks for the estimate.": exact,
        },
        given={"x": x, "h": h, "c": c},
    )


def largest_relative_error(dice: Dice) -> Problem:
    """The relative error of a gradient."""
    a = np.array(dice.shuffled([dice.number(-4, 4, zero=False), 5 * dice.number(2, 9)]))
    b = a + np.array([dice.number(1, 2) if abs(v) < 10 else 5 * dice.pick((-1, 1)) for v in a])
    gaps, sizes = abs(a - b), abs(a) + abs(b)
    errors = gaps / sizes
    require(errors.argmax() != gaps.argmax())
    return Problem(
        f"An analytic gradient is ${tex(a)}$, and the numerical one is ${tex(b)}$. What is the "
        "largest relative error between an entry of one and the same entry of the other?",
        answer=errors.max(),
        working=[
            "The relative error is $|a - b| / (|a| + |b|)$. For the two entries that is "
            + " and ".join(f"${gap}/{size}$" for gap, size in zip(gaps, sizes, strict=True))
            + f". The larger is ${tex(errors.max())}$.",
            "The other entry differs by more, but by less for its size.",
        ],
        mistakes={
            "the error is not divided by the entries' size.": gaps.max(),
            "the entry with the larger difference is taken. Divide first.": errors.min(),
            "the difference is divided by $|a|$ alone.": (gaps / abs(a)).max(),
        },
        given={"a": a, "b": b},
    )


def slope_along(dice: Dice) -> Problem:
    """A check along one direction."""
    gradient, V = dice.array(-3, 4, 2, 2), dice.array(-2, 2, 2, 2, zero=False)
    slope = (gradient * V).sum()
    return Problem(
        rf"A gradient and a direction are $$\text{{dW}} = {tex(gradient)}, \qquad V = {tex(V)}.$$ "
        "If the gradient is right, what slope will a central difference of the loss along $V$ "
        "find? Use $V$ as it is, without scaling it.",
        answer=slope,
        working=[
            "Each weight moves at the rate that $V$ gives it, and adds its own slope times that "
            "rate. So multiply entry by entry, and add up:",
            f"$${dot(gradient.ravel(), V.ravel())} = {slope}.$$",
        ],
        mistakes={
            "the entries of the matrix product are added up.": (gradient @ V).sum(),
            "the gradient's entries are added up without the direction.": gradient.sum(),
            "the products are averaged. They are added.": slope / 4,
        },
        given={"gradient": gradient, "V": V},
    )


def across_a_kink(dice: Dice) -> Problem:
    """A step across a kink."""
    h, k = dice.pick([Fraction(n, 10) for n in (4, 5, 8, 10)]), dice.number(1, 4)
    z = dice.number(-4, 4, zero=False) / 10
    require(abs(z) < h)
    estimate = k * (z + h) / (2 * h)
    return Problem(
        rf"A hinge is $f(z) = {k if k > 1 else ''}\max(0, z)$. What is its central difference at "
        f"$z = {tex(z)}$, with $h = {tex(h)}$?",
        answer=estimate,
        working=[
            f"The ends lie on either side of the kink: $f({tex(z + h)}) = {tex(k * (z + h))}$ and "
            f"$f({tex(z - h)}) = 0$. The estimate is ${tex(k * (z + h))}$ divided by "
            f"${tex(2 * h)}$, which is ${tex(estimate)}$.",
            f"The true slope is {k if z > 0 else 0}, so a right gradient would fail this check.",
        ],
        mistakes={
            "the step is taken to stay on the sloping side. It crosses the kink.": k,
            "the step is taken to stay on the flat side. It crosses the kink.": 0,
            "the two slopes are averaged. The step is not centred on the kink.": k / 2,
            "the difference is divided by $h$. The two points are $2h$ apart.": 2 * estimate,
        },
        given={"z": z, "h": h, "k": k},
    )


KINDS = [central_difference, largest_relative_error, slope_along, across_a_kink]
