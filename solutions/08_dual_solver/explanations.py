"""Why each model answer of lesson 08 works, in Markdown. Only `solution` shows these."""

WHY = {
    "wanted_biases": r"""
        Without its bias, the score of point $i$ is $\sum_j \alpha_j y_j K_{ij}$, which is entry $i$
        of `K @ (alpha * y)`. The point lies on its edge when its whole score equals its label. So
        the bias that it wants is the label minus the rest. We need no $w$, and that is what will
        let any kernel stand in for $K$.
    """,
    "pair_step": r"""
        Moving $\alpha_i$ by $y_i t$ and $\alpha_j$ by $-y_j t$ keeps the balance for every $t$.
        Along that line the objective is a parabola, whose slope is the difference of the two wanted
        biases, and whose curvature is the squared distance between the points. Slope over curvature
        is its top. Each multiplier's bounds allow an interval of $t$, and the best allowed step is
        the nearest to the top that lies in both. We clip $t$, and not the multipliers, so that both
        move equally far.
    """,
    "floors_and_ceilings": r"""
        A point whose multiplier is below the cap must be on its edge or behind it. For a positive
        point that takes a bias of at least the one it wants, and for a negative point at most. A
        multiplier above 0 demands the opposite: on the edge or short of it. So the label swaps the
        two tests, and a free point passes both. The allowance is relative to the largest
        multiplier, because their size depends on the units of the data.
    """,
    "choose_pair": r"""
        A bias exists that suits every point exactly when no floor is above any ceiling. The highest
        floor and the lowest ceiling are the worst clash, and the pair along which the objective
        rises most steeply. Replacing the other points by $\mp\infty$ takes them out of the running,
        and keeps the indices right. `wanted[is_floor].argmax()` would give a position in the
        shorter array.
    """,
    "solve_dual": r"""
        All zeros is feasible, and every pair step stays feasible and raises the objective. The gap
        between the highest floor and the lowest ceiling is the KKT violation, so once it is within
        `tol` we have evidence of the optimum, and have not merely stopped moving. The wanted biases
        change with each step, and are worked out again. Overlapping classes with no cap have no
        optimum, so the loop has a limit, and raises an error there.
    """,
    "recover_bias": r"""
        A free support vector lies exactly on its edge, so the bias is the one that it wants. The
        solver stops a little short of the optimum, and the mean over all the free ones evens out
        their small disagreements. A capped point may be inside the street, so it gives only a
        bound. If none is free, any bias between the highest floor and the lowest ceiling is
        optimal, and we take the middle.
    """,
    "margin_from_alpha": r"""
        The edges are where the score is $\pm 1$, so the margin is $1/\|w\|$. With
        $w = \sum_i \alpha_i y_i x_i$, the squared length is `signed @ K @ signed`. The shortcut
        $\|w\|^2 = \sum_i \alpha_i$ holds only at the optimum of the hard margin, where every
        support vector lies on its edge. This form needs no such condition.
    """,
    "prediction_capped_margin": r"""
        With no cap, the points 0 and 4 each had a multiplier of $\tfrac18$. The negative one now
        stops at 0.1, and by the balance the positive ones share 0.1 too. It all goes to the nearer
        point, 4, which keeps $w$ smallest. So $w = 0.1 \cdot 4 = 0.4$, and the margin is
        $1/0.4 = 2.5$. Points that may push less hard get a wider street, and end up inside it.
    """,
    "second_order_path": r"""
        Along a pair's line the objective is a parabola with slope $g$ and curvature $\eta$, whose
        top is higher by $g^2/(2\eta)$. The plain rule looks only at $g$. This one also prefers a
        near partner, for which $\eta$ is small and the step is long. Squaring hides the slope's
        sign, so only ceilings below the floor may compete. We still stop on the lowest ceiling,
        because that is what measures the KKT violation.
    """,
}
