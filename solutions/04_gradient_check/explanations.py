"""Why each model answer of lesson 04 works, in Markdown. Only `solution` shows these."""

WHY = {
    "numerical_gradient": r"""
        Moving one entry while the others stay put measures one partial derivative. Going both ways
        cancels the curvature's effect, so the error shrinks like $h^2$, and the two points are $2h$
        apart. The work is done on a copy in floats, because an integer array would swallow the
        step. Each entry is put back from its saved value, since adding and subtracting $h$ can
        leave it slightly off.
    """,
    "prediction_tiny_step": r"""
        Near 2, neighbouring float32 numbers are about $10^{-7}$ apart. So $2 + 10^{-8}$ and
        $2 - 10^{-8}$ are both stored as exactly 2, the two cubes are equal, and their difference
        is 0. The true slope is 12. A smaller step helps only until rounding swallows it.
    """,
    "relative_error": r"""
        Dividing by $|a| + |b|$ measures each difference against the entries' own size, so the
        verdict is the same in any units. The size is 0 only where both entries are, and there a
        divisor of infinity gives the 0 that we want. Adding a small constant instead would hide any
        disagreement between entries smaller than it. The maximum is taken last, because one wrong
        entry makes a wrong gradient.
    """,
    "directional_derivative": r"""
        Along the line $x + t v$, the function has a single variable $t$, and this is its central
        difference at $t = 0$. By the chain rule that slope is the sum of the gradient's entries
        times those of $v$. So two calls test all the entries together, however many there are.
        `x + h * v` is a new array, and `x` never changes.
    """,
    "count_kinks": r"""
        Along a straight line in the weights, each shortfall changes linearly, so it crosses 0 at
        most once. It has crossed exactly when it is a violation at one end and not at the other,
        and `!=` on the two tables of booleans finds those. The true class's own entry is 1 at both
        ends, so it never differs, and need not be removed.
    """,
    "wrong_suspects": r"""
        B divides the penalty's gradient by $N$. F leaves the bias row out of the penalty. C treats
        every rival as a violation. Gentle settings hide all three: with a tiny `reg` and tiny
        weights the penalty hardly counts, and every rival really is a violation. A test finds a
        fault only if the faulty code affects the result, so it takes a sizeable `reg` and weights
        large enough to meet some margins.
    """,
    "gradient_is_right": r"""
        The slope of a convex function never falls. So every subgradient at $x$ lies between the
        slope of the chord that arrives from the left and that of the chord that leaves to the
        right, wherever the kinks are. On a smooth stretch the two nearly agree, and the test is
        sharp. At a kink they open up to admit just the slopes that the kink allows. The small slack
        covers rounding, and the comparison is written so that nan fails it.
    """,
}
