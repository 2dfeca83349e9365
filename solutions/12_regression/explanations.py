"""Why each model answer of lesson 12 works, in Markdown. Only `solution` shows these."""

WHY = {
    "tube_slacks": r"""
        The error $y - f$ is positive when the target is above the curve, and the first
        $\varepsilon$ of it is free. What is left over, if anything, is the upper slack. The lower
        edge is the same with the error's sign turned round. So these are two hinges, back to back,
        and at most one of them is positive for any point.
    """,
    "tube_lagrangian": r"""
        The recipe is the objective minus price times room, for every constraint. The upper edge has
        the room $\varepsilon + \xi - (y - f)$, and the lower one the same with the error negated.
        The constraints $\xi \ge 0$ have the slacks themselves as their room. Nothing is clipped at
        0, since the Lagrangian must also be defined where the constraints are broken.
    """,
    "tube_slopes": r"""
        The prediction enters the two rooms of a point with opposite signs, so only the difference
        of their prices counts, which is the pull $\beta$. That gives $w - \sum_i \beta_i x_i$ for
        $w$, and $-\sum_i \beta_i$ for $b$. A slack appears three times, at the cost $C$ and under
        each of two prices, which gives $C - \alpha - \mu$. Setting these to 0 yields the weights,
        the balance and the cap.
    """,
    "tube_dual": r"""
        Where there is a lowest value, the terms in $b$ and in the slacks vanish. Putting in
        $w = \sum_i \beta_i x_i$ turns the two terms in $w$ into $-\tfrac12 \beta^\top K \beta$. The
        targets are left with the difference of the prices, and $\varepsilon$ with their sum, as it
        widens both rooms alike. That sum is $|\beta|$ only if one price of each point is 0, which
        need not hold here.
    """,
    "bias_limits": r"""
        `wanted` is the bias that would put the curve through the point. An idle point may lie
        anywhere in the tube, so it accepts $\varepsilon$ to either side of that. A point that pulls
        up lies on the upper edge, so both its limits are `wanted - epsilon`, and one that pulls
        down has `wanted + epsilon`. At the cap a point may also lie beyond its edge, which removes
        the floor at $C$, and the ceiling at $-C$.
    """,
    "solve_regression_dual": r"""
        Raising one pull and lowering another by the same $t$ keeps the balance. For the highest
        floor and the lowest ceiling, the objective then rises at a rate equal to their gap, and gap
        over curvature is the parabola's top. But $\varepsilon|\beta|$ has a kink at 0, where the
        slope changes. So a step stops at 0 as well as at the cap, and a later one may go on from
        there. We finish when no floor is more than `tol` above a ceiling.
    """,
    "regression_bias": r"""
        At the optimum every point accepts the bias, so it lies between the highest floor and the
        lowest ceiling. A free support vector sets both limits at once, and pins it. With none there
        is an interval, any point of which is optimal. The midpoint serves in both cases, and splits
        the small disagreement that the solver's tolerance leaves.
    """,
    "prediction_flat_epsilon": r"""
        With no support vector every pull is 0, so $w = 0$ and the curve is flat. A flat tube holds
        all the targets once it is as tall as their range, $5 - 1 = 4$. It reaches $\varepsilon$ to
        each side, so $\varepsilon = 2$, with $b = 3$. The middle target plays no part, and nor does
        $C$, as there is no slack to pay for.
    """,
    "novelty_ball": r"""
        The dual is lesson 7's, $\sum_i \alpha_i K_{ii} - \alpha^\top K \alpha$ with prices that add
        up to 1, and slack adds the cap $C$. Equal prices are a feasible start. The centre is
        $\sum_i \alpha_i \varphi(x_i)$, so a squared distance from it multiplies out into kernel
        values alone. A point below the cap must be in the ball, which sets a floor on $s$, and one
        with a price must not be strictly inside, which sets a ceiling. SMO moves price from the
        lowest ceiling to the highest floor. The step has a 2 in it because this dual has no
        $\tfrac12$.
    """,
}
