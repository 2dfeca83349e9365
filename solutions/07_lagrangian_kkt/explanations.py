"""Why each model answer of lesson 07 works, in Markdown. Only `solution` shows these."""

WHY = {
    "lagrangian": r"""
        Each constraint has a room, $y_i(w^\top x_i + b) - 1$, which is negative if the constraint
        is broken. Subtracting price times room therefore adds a fine for each broken constraint,
        and gives a refund for room to spare. There is no hinge here. Without one, $L$ is smooth in
        $w$ and $b$, and we can minimise it by setting its slopes to 0.
    """,
    "weights_from_alpha": r"""
        The gradient of $L$ in $w$ is $w - \sum_i \alpha_i y_i x_i$, and $L$ is a bowl in $w$, so it
        is lowest where that is 0. `alpha * y` is the signed weight of each point, and the product
        with `X` adds up the rows with those weights. A point whose multiplier is 0 adds nothing,
        which is why only the support vectors matter.
    """,
    "dual_objective": r"""
        Put $w = \sum_i \alpha_i y_i x_i$ back into $L$. The term in $b$ vanishes when the
        multipliers balance, and the two terms in $w$ combine to $-\tfrac12\|w\|^2$, which leaves
        $\sum_i \alpha_i - \tfrac12\|w\|^2$. That squared length is a sum of
        $\alpha_i y_i\,\alpha_j y_j\,K_{ij}$ over all pairs, or `signed @ K @ signed`. So the points
        enter only through their dot products.
    """,
    "duality_gap": r"""
        Any feasible $(w, b)$ has an objective at or above the optimum, and any feasible $\alpha$
        has a dual value at or below it. Their difference therefore bounds how far either is from
        the best, though we do not know the best. The primal side must use the `w` that was given,
        and the dual side only `alpha`: they are two separate claims. The bias matters only in
        making $w$ feasible.
    """,
    "kkt_residuals": r"""
        Each condition becomes a number that is 0 exactly when it holds. Stationarity and
        complementary slackness are equations, so a miss on either side counts, and we take absolute
        values. Stationarity has two parts, one for $w$ and one for $b$. The two feasibility
        conditions are inequalities, so only a negative room or a negative multiplier counts. We
        take the worst entry, since in a sum errors could cancel.
    """,
    "prediction_third_multiplier": r"""
        The street runs straight up, so $w = (1, 0)$. But $w = \sum_i \alpha_i y_i x_i$, and
        $(2, 1)$ is the only point with a second coordinate, so its multiplier must be 0.
        Complementary slackness says that a point with a positive multiplier lies on its edge. It
        does not say the reverse: a point can touch the street without pushing on it.
    """,
    "ball_dual": r"""
        Here $L = s + \sum_i \alpha_i(\|x_i - c\|^2 - s)$. It is a straight line in $s$, with slope
        $1 - \sum_i \alpha_i$, so it has no lowest value unless the prices add up to 1. When they
        do, $s$ drops out, and the best centre is the weighted mean $c = \sum_i \alpha_i x_i$. What
        remains is $\sum_i \alpha_i \|x_i\|^2 - \|c\|^2$. The first term reads the diagonal of $K$,
        and the second is $\alpha^\top K \alpha$.
    """,
}
